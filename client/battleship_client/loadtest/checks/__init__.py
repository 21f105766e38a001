"""Checking every frame that the actors get against what was sent and against the final record."""
