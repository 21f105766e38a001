"""Bots against each other, offline and on every core."""
