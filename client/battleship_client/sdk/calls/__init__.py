"""What a `Client` can do, by subject."""
