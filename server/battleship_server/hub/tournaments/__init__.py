"""Tournaments on this node. None is its own: each is a log in Redis, as a game is."""
