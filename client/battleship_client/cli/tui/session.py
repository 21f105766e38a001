"""A guest's time at the screen: from the menu or the command's options into a game, and back again."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import cast

from battleship_client import Client, ConnectionFailed, ErrorCode, Invited, Picture, Refusal, look_up
from battleship_client.cli.concurrency import first
from battleship_client.cli.errors import BadOption, Problem
from battleship_client.cli.flows import own_games
from battleship_client.cli.flows.setup import GameSetup
from battleship_client.cli.identity.guest import Guest
from battleship_client.cli.options import read_game
from battleship_client.cli.play_options import PlayOptions
from battleship_client.cli.tui.app import BattleshipApp
from battleship_client.cli.tui.pages.menu import Menu
from battleship_client.cli.tui.pages.page import Choice
from battleship_client.cli.tui.pages.waiting import SUGGEST_AFTER_SECONDS, Hosting, Invitation, Seeking
from battleship_client.cli.tui.play import Table, arrange
from battleship_client.cli.tui.watch import Tour
from battleship_shared import Rules
from battleship_shared.game.player import check_name

Step = Callable[[], Awaitable[Picture | None]]
"""A way into a game. None leads to the menu."""


class SwitchServer(Exception):
    """What the player wants is on another server, so the screen has to be opened anew."""

    def __init__(self, options: PlayOptions) -> None:
        self.options = options


class PlaySession:
    def __init__(self, app: BattleshipApp, guest: Guest, options: PlayOptions) -> None:
        self._app = app
        self._guest = guest
        self._client = guest.client
        self._options = options
        self._setup = GameSetup(options.rules, options.turn_seconds, options.computer or GameSetup.level)
        self._known = set(guest.client.games)

    async def run(self, *, menu: bool) -> None:
        if missed := await own_games.missed_ending(self._guest):
            self._app.tell(" ".join(missed))
        step: Step = self._menu if menu else self._as_planned
        while True:
            try:
                game = await first(step(), self._new_game())
                while game is not None:
                    self._known.add(game.game)
                    game = await Table(self._app, self._guest, self._setup, game).sit()
            except (Problem, Refusal, ConnectionFailed) as fault:
                if isinstance(fault, BadOption):
                    raise
                self._app.tell(str(fault), fault=True)
            step = self._menu

    async def _new_game(self) -> Picture:
        """Wherever the player is, a friend may join their invite or accept their rematch."""

        def new() -> list[Picture]:
            games = (game for code, game in self._client.games.items() if code not in self._known)
            return [game for game in games if game.seat is not None and game.outcome is None]

        await self._client.wait_until(new)
        return new()[0]

    async def _as_planned(self) -> Picture | None:
        options = self._options
        if options.join is not None:
            return await self._open(options.join, as_planned=True)
        if game := own_games.unfinished_game(self._client):
            self._app.tell("This is your unfinished game.")
            return game
        if options.invite and (invite := own_games.reusable_invite(self._client, options)):
            self._app.tell("Your earlier invite is still open, with the fleet that you gave then.")
            return await self._host(invite)
        done = "invite" if options.invite else "play"
        if not (
            self._fleet_given(options.rules) or await arrange(self._app, self._setup, options.rules, done)
        ):
            return None
        return await (
            self._invite() if options.invite else self._computer() if options.computer else self._seek()
        )

    def _fleet_given(self, rules: Rules) -> bool:
        if self._options.fleet_file is not None:
            self._setup.fleets[rules] = self._options.fleet_file.fleet(rules)
        return self._options.fleet_file is not None or self._options.random_fleet

    async def _menu(self) -> Picture | None:
        page = await self._app.show(Menu(self._client, self._setup))
        while True:
            choice = await page.choice()
            try:
                await self._rename(page.player_name)
                if choice is Choice.OPEN:
                    return await self._open(self._code_of(page.game))
            except (Refusal, BadOption) as fault:
                if self._app.page is not page:
                    raise Problem(str(fault)) from None
                page.say(str(fault), fault=True)
                continue
            if choice is not Choice.GO_ON:
                return await self._grant(choice)
            page.action_back()
            page.say(f"You are {self._client.player.name}.")

    async def _grant(self, choice: Choice) -> Picture | None:
        match choice:
            case Choice.SEEK:
                return await self._seek()
            case Choice.INVITE:
                return await self._invite()
            case Choice.COMPUTER:
                return await self._computer()
            case Choice.ARRANGE:
                await arrange(self._app, self._setup, self._setup.rules, "done")
            case Choice.WATCH:
                await Tour(self._app, self._client, "Menu", None).run()
        return None

    async def _rename(self, name: str) -> None:
        """A name is given only on connecting, so this connects once to give it and again to use it."""
        client = self._client
        if name.strip() == client.player.name:
            return
        async with Client(client.server, token=client.token, name=check_name(name)):
            client.drop()
        await client.ping()
        unfinished = own_games.unfinished_game(client)
        self._guest.remember(unfinished.game if unfinished else None)

    def _code_of(self, game: str) -> str:
        server, code = read_game(game, self._client.server.url, "Join")
        if server.url != self._client.server.url:
            fresh = replace(
                self._options, asked_rules=None, fleet_file=None, random_fleet=False, computer=None
            )
            raise SwitchServer(replace(fresh, server=server, join=code, name=self._client.player.name))
        return code

    def _chosen_plan(self) -> PlayOptions:
        setup = self._setup
        asked = self._options.asked_rules if setup.rules == self._options.rules else setup.rules
        return replace(self._options, asked_rules=asked, turn_seconds=setup.turn_seconds)

    async def _seek(self) -> Picture | None:
        options, fleet = self._chosen_plan(), self._setup.fleet(self._setup.rules)
        page = await self._app.show(
            Seeking(options.rules, fleet, own_games.matching_command(options, "play"))
        )
        try:
            answer = await first(own_games.seek(self._client, options, fleet), page.choice())
        finally:
            if page.waited > SUGGEST_AFTER_SECONDS and not self._known.issuperset(self._client.games):
                self._app.bell()
        return await self._grant(answer) if isinstance(answer, Choice) else cast(Picture, answer)

    async def _computer(self) -> Picture:
        rules = self._setup.rules
        return await self._client.computer(self._setup.level, rules.name, fleet=self._setup.fleet(rules))

    async def _invite(self) -> Picture | None:
        options = self._chosen_plan()
        invite = await self._client.invite(
            options.rules.name,
            fleet=self._setup.spend(options.rules),
            turn_seconds=options.turn_seconds,
            listed=options.listed,
        )
        return await self._host(invite)

    async def _host(self, invite: Invited) -> Picture | None:
        local = invite.link is None and self._client.server.is_local
        page = await self._app.show(Hosting(invite, self._client.link(invite), local=local))
        try:
            answer = await first(self._client.wait_for_start(invite), page.choice())
        except Refusal as refusal:
            if refusal.code != ErrorCode.GAME_OVER:
                raise
            answer = Choice.WITHDRAW
        if answer is Choice.WITHDRAW:
            await self._client.resign(invite)
            self._app.tell("The invite is withdrawn.")
        return answer if isinstance(answer, Picture) else None

    async def _open(self, code: str, *, as_planned: bool = False) -> Picture | None:
        """One code joins, resumes, watches or shows the ending, whichever applies."""
        client = self._client
        found = client.invites.get(code) or await look_up(code, client.server)
        if not isinstance(found, Invited):
            if any(player.id == client.player.id for player in found.players):
                return await client.wait_for_start(code)
            if as_planned:
                self._app.tell("That game has its two players already, so you are watching it.")
        elif found.host.id == client.player.id:
            return await self._host(found)
        else:
            if as_planned:
                await own_games.invite_to_join(client, self._options, code)
            choice = (
                Choice.GO_ON if as_planned and self._fleet_given(found.rules) else await self._consider(found)
            )
            if choice is Choice.GO_ON:
                return await client.join(found, fleet=self._setup.fleet(found.rules))
            if choice is Choice.BACK:
                return None
        await Tour(self._app, client, "Menu", code).run()
        return None

    async def _consider(self, invite: Invited) -> Choice:
        while True:
            choice = await self._app.ask(Invitation(invite, self._setup.fleet(invite.rules)))
            if choice is not Choice.ARRANGE:
                return choice
            if await arrange(self._app, self._setup, invite.rules, "join"):
                return Choice.GO_ON
