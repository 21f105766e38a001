"""The Battleship server."""
