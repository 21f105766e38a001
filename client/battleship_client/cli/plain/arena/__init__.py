"""`battleship arena`: playing, reporting, and running a bot again on a position."""
