"""The websocket, from its frames to the hub."""
