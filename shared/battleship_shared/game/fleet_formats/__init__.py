"""The ways in which a fleet may be written, one module each."""
