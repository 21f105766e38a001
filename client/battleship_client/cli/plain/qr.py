"""Printing a link's QR code."""

import shutil

import typer

from battleship_client.cli.plain.console import can_draw
from battleship_client.cli.text.qr import qr_lines

_BLACK, _WHITE = 16, 231


def print_qr_code(link: str) -> bool:
    """False if the terminal cannot show it. It is black on white in any theme, as scanners expect."""
    if not can_draw():
        return False
    lines = qr_lines(link, border=4)
    if len(lines[0]) > shutil.get_terminal_size().columns:
        return False
    typer.echo("\n".join(typer.style(line, fg=_BLACK, bg=_WHITE) for line in lines))
    return True
