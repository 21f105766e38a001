"""Text for both modes: sentences about a game, their layout, and what a player types."""
