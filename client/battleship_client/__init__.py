"""Clients for the Battleship server."""
