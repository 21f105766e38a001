"""Every Redis key and command."""
