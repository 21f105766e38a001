"""`battleship-admin`: what a host can do to players and games while the server runs."""
