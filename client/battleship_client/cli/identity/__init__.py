"""The guests that this computer plays as."""
