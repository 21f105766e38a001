"""The full-screen mode. `play` and `watch` give the flows their screens, each of which is one of `pages`."""
