"""A link as a QR code. Making one takes milliseconds, so do it in a slot of the CPU queue."""

import segno

MAX_LINK_LENGTH = 300
_LONGEST_WITH_BEST_MASK = 64
"""Any mask can be scanned. Trying all eight takes four times as long, which for a long link is too long."""


def make_qr(link: str) -> segno.QRCode:
    return segno.make_qr(link, error="m", mask=None if len(link) <= _LONGEST_WITH_BEST_MASK else 2)


def make_qr_rows(link: str) -> tuple[str, ...]:
    """A string for each row, with `1` for a dark module."""
    return tuple("".join(map(str, row)) for row in make_qr(link).matrix)
