"""What the SDK raises besides `Refusal`."""


class ConnectionFailed(ConnectionError):
    """The server cannot be reached, or this client has stopped trying. Its text names the cause."""


class SeekCancelled(Exception):
    """`cancel` withdrew the seek that this call was waiting on."""
