"""The full-screen mode. `sitting` and `touring` say what follows what; each of `pages` is one screen."""
