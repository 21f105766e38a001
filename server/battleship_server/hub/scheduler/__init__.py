"""What the server does unasked: timeouts, the computer's moves and the sweep."""
