"""Ratings: the Glicko-2 system, and how games and time move a rating by it."""
