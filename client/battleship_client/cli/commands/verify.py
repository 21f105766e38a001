"""`battleship verify`"""

from typing import Annotated

from typer import Argument


def verify(
    file: Annotated[str, Argument(metavar="FILE", help="A record that replay --save wrote; - reads stdin.")],
) -> None:
    """Check a saved game offline: no ship moved, and every answer was true."""
    from battleship_client.cli.plain import verify as mode

    mode.run(file)
