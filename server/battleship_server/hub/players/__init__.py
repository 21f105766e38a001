"""Who a socket is, and how to reach all the sockets of a player."""
