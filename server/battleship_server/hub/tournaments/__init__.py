"""Tournaments on this node. No node owns one: each is a log in Redis, as a game is."""
