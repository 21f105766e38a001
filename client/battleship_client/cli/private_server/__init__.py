"""A server of the command's own, for playing the computer when no other is running."""
