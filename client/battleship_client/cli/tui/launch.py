"""Opening the full screen for a command, and what is left on the terminal when it closes."""

import asyncio
import contextlib
import os
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial
from typing import TypeVar

import typer

from battleship_client import Address, Client, ConnectionFailed, ErrorCode, Record, Refusal, live_games
from battleship_client.cli.concurrency import first
from battleship_client.cli.errors import ServerForgot
from battleship_client.cli.flows.setup import GameSetup
from battleship_client.cli.flows.ui import Back, Quit
from battleship_client.cli.flows.watch import WatchFlow
from battleship_client.cli.identity.guest import sign_in
from battleship_client.cli.play_options import PlayOptions
from battleship_client.cli.private_server import launch as private_server
from battleship_client.cli.text import hints
from battleship_client.cli.text.layout import printable
from battleship_client.cli.tui.app import BattleshipApp
from battleship_client.cli.tui.pages.page import Choice
from battleship_client.cli.tui.pages.review import ReviewPage
from battleship_client.cli.tui.pages.waiting import Message
from battleship_client.cli.tui.session import PlaySession, SwitchServer
from battleship_client.cli.tui.watch import ScreenWatchUI

_T = TypeVar("_T")
_RETRY_SECONDS = 1.5
_SLOW_SECONDS = 0.5


def play(options: PlayOptions, *, menu: bool = False) -> None:
    earlier = None
    with contextlib.ExitStack() as servers:
        while True:
            try:
                return _run(playing(options, menu=menu, earlier=earlier))
            except SwitchServer as switch:
                options, earlier = switch.options, switch.setup
            # Someone who came for the menu has yet to choose a level and the rules.
            menu = menu and options.computer is not None
            if options.computer is not None:
                print("Starting a private server...")
                options = servers.enter_context(private_server.if_needed(options, server_named=False))


def watch(server: Address, game: str | None) -> None:
    _run(watching(server, game))


def replay(record: Record) -> None:
    _run(replaying(record))


def playing(options: PlayOptions, *, menu: bool = False, earlier: GameSetup | None = None) -> BattleshipApp:
    async def flow(app: BattleshipApp) -> None:
        async with contextlib.AsyncExitStack() as stack:
            connect = partial(sign_in, options.server, app.tell, name=options.name, join=options.join)
            guest = await _connect(app, options.server, lambda: stack.enter_async_context(connect()), options)
            session = PlaySession(app, guest, options, earlier)
            try:
                await app.with_events(guest.client, session.run(menu=menu))
            finally:
                app.farewell = session.farewell()

    return _app(flow)


def watching(server: Address, game: str | None) -> BattleshipApp:
    async def flow(app: BattleshipApp) -> None:
        async with contextlib.AsyncExitStack() as stack:
            # Always a new guest: a player's token would show their ships to whoever is at this screen.
            client = await _connect(app, server, lambda: stack.enter_async_context(Client(server)), None)
            with contextlib.suppress(Back):
                await app.with_events(client, WatchFlow(client, ScreenWatchUI(app, client, "Quit")).run(game))

    return _app(flow)


def replaying(record: Record) -> BattleshipApp:
    async def load() -> Record:
        return record

    async def flow(app: BattleshipApp) -> None:
        await app.show(ReviewPage(load, leave="Quit"))
        with contextlib.suppress(Back):
            await app.until_left()

    return _app(flow)


def _app(flow: Callable[[BattleshipApp], Awaitable[None]]) -> BattleshipApp:
    if os.environ.get("NO_COLOR") == "":
        # By the convention an empty value means nothing, but Textual would act on it.
        del os.environ["NO_COLOR"]
    return BattleshipApp(flow, colour="NO_COLOR" not in os.environ)


def _run(app: BattleshipApp) -> None:
    app.run()
    if isinstance(app.fault, Refusal) and app.fault.code == ErrorCode.BAD_TOKEN:
        raise ServerForgot
    for line in app.farewell:
        print(printable(line))
    if app.fault is not None and not isinstance(app.fault, Quit):
        raise app.fault
    if app.interrupted or app.return_code:
        raise typer.Exit(app.return_code or 130)


async def _connect(
    app: BattleshipApp, server: Address, connect: Callable[[], Awaitable[_T]], options: PlayOptions | None
) -> _T:
    """Connect. If the server is not there, say why and wait for it, offering the computer meanwhile."""
    while True:
        slow = app.set_timer(_SLOW_SECONDS, lambda: app.show(Message(f"Connecting to {server}...", "")))
        try:
            return await connect()
        except ConnectionFailed as fault:
            failure = fault
        finally:
            slow.stop()
        advice = hints.START_A_SERVER if server.is_local else "Check the address and your network."
        offers = {"computer": ("Play the computer instead", Choice.COMPUTER)} if options else {}
        page = Message("No server", f"{failure}\n\n{advice}", **offers, quit=("Quit", Choice.QUIT))
        page.hint = "This goes on by itself as soon as the server answers."
        await app.show(page)
        try:
            choice = await first(page.choice(), _wait_for_server(server))
        except (Back, Quit):
            raise failure from None
        if choice is Choice.COMPUTER and options is not None:
            alone = replace(options, invite=False, join=None, turn_seconds=None)
            raise SwitchServer(replace(alone, computer=options.computer or GameSetup.level))


async def _wait_for_server(server: Address) -> None:
    while True:
        await asyncio.sleep(_RETRY_SECONDS)
        with contextlib.suppress(ConnectionFailed, Refusal):
            await live_games(server)
            return
