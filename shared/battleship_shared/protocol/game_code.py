"""A game's code: short enough to read out, and without the characters that people mix up."""

from random import Random

from battleship_shared.errors import ErrorCode, Refusal, quoted

ALPHABET = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"
LENGTH = 8


def new_game_code(rng: Random) -> str:
    return "".join(rng.choices(ALPHABET, k=LENGTH))


def check_game_code(text: str) -> str:
    """Return the code in capitals, or refuse what cannot be one."""
    code = text.strip().upper()
    if len(code) != LENGTH:
        cause = f"its length is {len(code)}, not {LENGTH}"
    elif stray := code.strip(ALPHABET):
        cause = f"no code has {quoted(stray[0])} in it"
    else:
        return code
    raise Refusal(
        ErrorCode.NO_SUCH_GAME, f"{quoted(text)} is not a game's code: {cause}. Codes look like K7QM2XPD."
    )
