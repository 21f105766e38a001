"""Every bot against every other, shared out among referee processes."""

import contextlib
import os
from collections.abc import Generator, Iterator, Sequence
from itertools import combinations, islice
from multiprocessing.connection import wait

from battleship_client.bots.arena.children import Child, Line, hold_on, leave
from battleship_client.bots.arena.duel import Duel, Terms, play_duel
from battleship_client.bots.arena.process_bot import ProcessBot
from battleship_client.bots.bot import Bot, BotError
from battleship_client.bots.loading import BUILT_IN, bot_file, load_bot

Match = tuple[int, int]
"""Two bots, by their places in the list of entrants."""

_LARGEST_BATCH = 20


def cores() -> int:
    allowed = getattr(os, "sched_getaffinity", None)
    return len(allowed(0)) if allowed else os.cpu_count() or 1


def examine(spec: str) -> Bot:
    """Find out whether a bot loads, without running its code in this process."""
    bot = _entrant(spec, move_seconds=0)
    if isinstance(bot, ProcessBot):
        with contextlib.closing(bot):
            bot.load()
    return bot


def play_all(specs: Sequence[str], terms: Terms, processes: int) -> Generator[tuple[Match, Duel], None, None]:
    """Each game as it ends. The results depend on the seed, and not on how the work was shared."""
    batches = _batches(len(specs), terms.games, processes)
    referees: list[Child] = []
    try:
        for batch in islice(batches, processes):
            referees.append(Child(_referee, specs, terms))
            referees[-1].line.send(batch)
        busy: list[Line] = [referee.line for referee in referees]
        while busy:
            # With a timeout, because on Windows nothing else lets Ctrl-C in.
            ready: list[Line] = wait(busy, timeout=0.5)
            for line in ready:
                if (played := line.recv()) is not None:
                    yield played
                elif following := next(batches, None):
                    line.send(following)
                else:
                    busy.remove(line)
    except (EOFError, ConnectionError):
        raise BotError("One of the arena's processes died, perhaps for want of memory.") from None
    finally:
        for referee in referees:
            referee.stop()


def _batches(entrants: int, games: int, processes: int) -> Iterator[tuple[Match, range]]:
    size = max(1, min(_LARGEST_BATCH, games // (4 * processes)))
    for match in combinations(range(entrants), 2):
        for start in range(0, games, size):
            yield match, range(start, min(start + size, games))


def _entrant(spec: str, move_seconds: float) -> Bot:
    return load_bot(spec) if spec in BUILT_IN else ProcessBot(bot_file(spec), move_seconds)


def _referee(line: Line, lifeline: Line, specs: Sequence[str], terms: Terms) -> None:
    hold_on(lifeline)
    # For the bots' processes: a set of squares then has the same order in every run.
    os.environ["PYTHONHASHSEED"] = "0"
    bots = [_entrant(spec, terms.move_seconds) for spec in specs]
    with contextlib.suppress(EOFError, OSError):
        while True:
            match, numbers = line.recv()
            for place, bot in enumerate(bots):
                if place not in match and isinstance(bot, ProcessBot):
                    bot.close()
            for number in numbers:
                line.send((match, play_duel([bots[place] for place in match], terms, str(match), number)))
            line.send(None)
    leave()
