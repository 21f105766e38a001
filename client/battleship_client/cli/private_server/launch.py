"""When a private server is needed, and which folder it gets."""

import asyncio
import contextlib
import itertools
from collections.abc import Generator, Iterator
from dataclasses import replace
from pathlib import Path

from filelock import FileLock, Timeout

from battleship_client import Address, ConnectionFailed, Refusal, live_games
from battleship_client.cli.errors import cannot_write_home
from battleship_client.cli.identity import guest_files
from battleship_client.cli.play_options import PlayOptions
from battleship_client.cli.private_address import PrivateAddress
from battleship_client.cli.private_server.process import serve


@contextlib.contextmanager
def if_needed(options: PlayOptions, *, server_named: bool) -> Iterator[PlayOptions]:
    """The options, moved to a private server for a computer game if no other server is named or running.

    An unfinished private game comes first, even if a server has been started since.
    """
    if options.computer is None or server_named:
        yield options
        return
    unfinished = [folder for folder in _folders() if guest_files.has_unfinished_game(folder / "guests")]
    with contextlib.ExitStack() as stack:
        folder = _claim_first(iter(unfinished), stack)
        if folder is None and not _answers(options.server):
            folder = _claim_first((_root() / str(number) for number in itertools.count(1)), stack)
        yield options if folder is None else replace(options, server=stack.enter_context(serve(folder)))


@contextlib.contextmanager
def if_absent(server: Address, *, allowed: bool) -> Iterator[Address]:
    """The server, or if it does not answer, the first private one that has been played on."""
    if not (allowed and _folders()) or _answers(server):
        yield server
        return
    with contextlib.closing(each_with_games()) as servers:
        yield next(servers, server)


def each_with_games() -> Generator[Address, None, None]:
    """Every private server that has been played on, each running until the next is asked for."""
    for folder in _folders():
        with contextlib.ExitStack() as stack:
            if _claim_first(iter([folder]), stack):
                yield stack.enter_context(serve(folder))
            elif (note := folder / "port").exists() and (port := note.read_text()).isdecimal():
                yield PrivateAddress("127.0.0.1", int(port), folder=folder)


def _root() -> Path:
    """Apart from a normal server's data folder, so that neither keeps the other out."""
    return guest_files.home() / "private"


def _folders() -> list[Path]:
    return sorted(path.parent for path in _root().glob("*/guests"))


def _answers(server: Address) -> bool:
    try:
        asyncio.run(live_games(server))
    except ConnectionFailed:
        return False
    except Refusal:
        pass
    return True


def _claim_first(folders: Iterator[Path], stack: contextlib.ExitStack) -> Path | None:
    """The first folder that no other command is using, locked until the stack closes."""
    for folder in folders:
        lock = FileLock(folder / "private.lock")
        try:
            _root().mkdir(mode=0o700, parents=True, exist_ok=True)
            folder.mkdir(mode=0o700, exist_ok=True)
            lock.acquire(blocking=False)
            stack.callback(lock.release)
        except Timeout:
            continue
        except OSError as fault:
            raise cannot_write_home("keep a private server's games", folder, fault) from None
        return folder
    return None
