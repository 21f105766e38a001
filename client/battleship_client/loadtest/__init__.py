"""The load tester: bots that play many games at once, and checks on all that they are told."""
