"""Computer players, hit probabilities and the review of a game: all from what an opponent may see."""
