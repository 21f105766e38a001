"""What comes in on a socket: limits, decoding and dispatch."""
