"""The `battleship` command."""
