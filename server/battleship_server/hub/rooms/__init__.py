"""The games that this node has sockets on, and what those sockets are sent."""
