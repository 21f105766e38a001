"""Opening the full screen for a command, and what is left on the terminal when it closes."""

import asyncio
import contextlib
import os
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial
from typing import TypeVar

import typer

from battleship_client import Address, Client, ConnectionFailed, ErrorCode, Refusal, live_games
from battleship_client.cli import entering, hints, private_server, wording
from battleship_client.cli.errors import ServerForgot
from battleship_client.cli.guests import Guest, sign_in
from battleship_client.cli.plan import Plan
from battleship_client.cli.private_address import PrivateAddress
from battleship_client.cli.text import printable
from battleship_client.cli.tui.app import BattleshipApp
from battleship_client.cli.tui.choices import Choices
from battleship_client.cli.tui.pages.page import Wish
from battleship_client.cli.tui.pages.waiting import Message
from battleship_client.cli.tui.sitting import Elsewhere, Sitting
from battleship_client.cli.tui.table import Quit
from battleship_client.cli.tui.touring import Tour
from battleship_client.cli.waiting import first

_T = TypeVar("_T")
_RETRY_SECONDS = 1.5
_SLOW_SECONDS = 0.5


def play(plan: Plan, *, menu: bool = False) -> None:
    with contextlib.ExitStack() as servers:
        while True:
            try:
                return _run(playing(plan, menu=menu))
            except Elsewhere as elsewhere:
                plan = elsewhere.plan
            # Someone who came for the menu has yet to choose a level and the rules.
            menu = menu and plan.computer is not None
            if plan.computer is not None:
                print("Starting a private server...")
                plan = servers.enter_context(private_server.if_needed(plan, server_named=False))


def watch(server: Address, game: str | None) -> None:
    _run(watching(server, game))


def playing(plan: Plan, *, menu: bool = False) -> BattleshipApp:
    async def script(app: BattleshipApp) -> None:
        async with contextlib.AsyncExitStack() as stack:
            connect = partial(sign_in, plan.server, app.tell, name=plan.name, join=plan.join)
            guest = await _reach(app, plan.server, lambda: stack.enter_async_context(connect()), plan)
            try:
                await app.attend(guest.client, Sitting(app, guest, plan).run(menu=menu))
            finally:
                app.farewell = [*_last_result(guest.client), *_left_open(guest)]

    return _app(script)


def watching(server: Address, game: str | None) -> BattleshipApp:
    async def script(app: BattleshipApp) -> None:
        async with contextlib.AsyncExitStack() as stack:
            # Always a new guest: a player's token would show their ships to whoever is at this screen.
            client = await _reach(app, server, lambda: stack.enter_async_context(Client(server)), None)
            await app.attend(client, Tour(app, client, "Quit", game).run())

    return _app(script)


def _app(script: Callable[[BattleshipApp], Awaitable[None]]) -> BattleshipApp:
    if os.environ.get("NO_COLOR") == "":
        # By the convention an empty value means nothing, but Textual would act on it.
        del os.environ["NO_COLOR"]
    return BattleshipApp(script, colour="NO_COLOR" not in os.environ)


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


async def _reach(
    app: BattleshipApp, server: Address, connect: Callable[[], Awaitable[_T]], plan: Plan | None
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
        offers = {"computer": ("Play the computer instead", Wish.COMPUTER)} if plan else {}
        page = Message("No server", f"{failure}\n\n{advice}", **offers, quit=("Quit", Wish.QUIT))
        page.hint = "This goes on by itself as soon as the server answers."
        await app.show(page)
        wish = await first(page.wish(), _comes_up(server))
        if wish is Wish.COMPUTER and plan is not None:
            alone = replace(plan, invite=False, join=None, turn_seconds=None)
            raise Elsewhere(replace(alone, computer=plan.computer or Choices.level))
        if wish is not None:
            raise failure


async def _comes_up(server: Address) -> None:
    while True:
        await asyncio.sleep(_RETRY_SECONDS)
        with contextlib.suppress(ConnectionFailed, Refusal):
            await live_games(server)
            return


def _last_result(client: Client) -> list[str]:
    """The screen leaves no trace of its own in the terminal."""
    for game in reversed(list(client.games.values())):
        if game.seat is not None and game.outcome is not None and game.turns:
            review = hints.command("replay", game.game, server=client.server)
            return [f"{wording.ending(game, game.outcome)} To review game {game.game}:\n  {review}"]
    return []


def _left_open(guest: Guest) -> list[str]:
    """How to come back to whatever is unfinished."""
    client = guest.client
    name = [] if guest.is_first else ["--name", client.player.name]
    if game := entering.unfinished_game(client):
        private = isinstance(client.server, PrivateAddress)
        level = ["--computer", game.players[1].id.removeprefix("computer-")] if private else []
        return [wording.not_over(game, hints.command("play", *level, *name, server=client.server))]
    return [
        f"Your invite {client.link(invite)} is still open. To wait for it or withdraw it:\n  "
        + hints.command("play", "--join", invite.game, *name, server=client.server)
        for invite in entering.own_invites(client)
    ]
