"""What is legal in a game, and what follows from it."""
