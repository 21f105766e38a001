"""What a run counts and times, and its summary."""
