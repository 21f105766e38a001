"""Connecting, reconnecting and resuming: what every Python client is built on."""
