"""The load tester: bots that play many games at once, and a referee that checks all that they are told."""
