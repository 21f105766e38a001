"""Connections to Redis. Nothing here knows of games."""
