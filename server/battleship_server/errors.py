"""Why the server cannot start."""


class StartupError(Exception):
    """A fault that the host can put right. Its message names the cause, and is all that they are shown."""
