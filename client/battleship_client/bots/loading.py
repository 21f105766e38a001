"""From what someone typed to a bot."""

from pathlib import Path

from battleship_client.bots.bot import Bot, BotError, LevelBot, RandomBot
from battleship_client.bots.file_bot import FileBot
from battleship_shared.errors import quoted
from battleship_shared.strategy import STRATEGIES, Level

BUILT_IN = ("random", *map(str, Level))


def load_bot(spec: str) -> Bot:
    """A built-in bot by name, or the bot in a Python file, whose code this runs."""
    if spec == "random":
        return RandomBot(spec)
    if spec in BUILT_IN:
        return LevelBot(spec, STRATEGIES[Level(spec)])
    return FileBot(bot_file(spec))


def bot_file(spec: str) -> Path:
    path = Path(spec)
    if not path.suffix and len(path.parts) <= 1 and not path.is_file():
        raise BotError(f"{quoted(spec)} is not a bot: give a Python file, or one of {', '.join(BUILT_IN)}.")
    return path
