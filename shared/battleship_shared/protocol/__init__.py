"""The wire protocol: every message, who may see what, and the picture that a client builds."""
