"""The commands that start, play and watch games."""
