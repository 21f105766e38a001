"""A game as it is stored: a log of entries, and the state that they fold into."""
