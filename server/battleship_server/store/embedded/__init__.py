"""A Redis of the server's own, as a child process."""
