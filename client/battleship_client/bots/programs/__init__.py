"""Bots in any language: programs that read questions on stdin and answer on stdout."""
