"""The guests and registered players that this computer plays as."""
