"""A guest's time at the screen: from the menu or the command's options into a game, and back again."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import cast

from battleship_client import Client, ConnectionFailed, ErrorCode, Invited, Picture, Refusal, look_up
from battleship_client.cli import entering
from battleship_client.cli.errors import BadOption, Problem
from battleship_client.cli.guests import Guest
from battleship_client.cli.options import read_game
from battleship_client.cli.plan import Plan
from battleship_client.cli.tui.app import BattleshipApp
from battleship_client.cli.tui.choices import Choices
from battleship_client.cli.tui.pages.menu import Menu
from battleship_client.cli.tui.pages.page import Wish
from battleship_client.cli.tui.pages.waiting import LONELY_SECONDS, Hosting, Invitation, Seeking
from battleship_client.cli.tui.table import Table, arrange
from battleship_client.cli.tui.touring import Tour
from battleship_client.cli.waiting import first
from battleship_shared import Rules
from battleship_shared.game.player import check_name

Step = Callable[[], Awaitable[Picture | None]]
"""A way into a game. None leads to the menu."""


class Elsewhere(Exception):
    """What the player wants is on another server, so the screen has to be opened anew."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan


class Sitting:
    def __init__(self, app: BattleshipApp, guest: Guest, plan: Plan) -> None:
        self._app = app
        self._guest = guest
        self._client = guest.client
        self._plan = plan
        self._choices = Choices(plan.rules, plan.turn_seconds, plan.computer or Choices.level)
        self._known = set(guest.client.games)

    async def run(self, *, menu: bool) -> None:
        if missed := await entering.missed_ending(self._guest):
            self._app.tell(" ".join(missed))
        step: Step = self._menu if menu else self._as_planned
        while True:
            try:
                game = await first(step(), self._new_game())
                while game is not None:
                    self._known.add(game.game)
                    game = await Table(self._app, self._guest, self._choices, game).sit()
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
        plan = self._plan
        if plan.join is not None:
            return await self._open(plan.join, as_planned=True)
        if game := entering.unfinished_game(self._client):
            self._app.tell("This is your unfinished game.")
            return game
        if plan.invite and (invite := entering.reusable_invite(self._client, plan)):
            self._app.tell("Your earlier invite is still open, with the fleet that you gave then.")
            return await self._host(invite)
        done = "invite" if plan.invite else "play"
        if not (self._fleet_given(plan.rules) or await arrange(self._app, self._choices, plan.rules, done)):
            return None
        return await (self._invite() if plan.invite else self._computer() if plan.computer else self._seek())

    def _fleet_given(self, rules: Rules) -> bool:
        if self._plan.fleet_file is not None:
            self._choices.fleets[rules] = self._plan.fleet_file.fleet(rules)
        return self._plan.fleet_file is not None or self._plan.random_fleet

    async def _menu(self) -> Picture | None:
        page = await self._app.show(Menu(self._client, self._choices))
        while True:
            wish = await page.wish()
            try:
                await self._rename(page.player_name)
                if wish is Wish.OPEN:
                    return await self._open(self._code_of(page.game))
            except (Refusal, BadOption) as fault:
                if self._app.page is not page:
                    raise Problem(str(fault)) from None
                page.say(str(fault), fault=True)
                continue
            if wish is not Wish.GO_ON:
                return await self._grant(wish)
            page.action_back()
            page.say(f"You are {self._client.player.name}.")

    async def _grant(self, wish: Wish) -> Picture | None:
        match wish:
            case Wish.SEEK:
                return await self._seek()
            case Wish.INVITE:
                return await self._invite()
            case Wish.COMPUTER:
                return await self._computer()
            case Wish.ARRANGE:
                await arrange(self._app, self._choices, self._choices.rules, "done")
            case Wish.WATCH:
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
        unfinished = entering.unfinished_game(client)
        self._guest.remember(unfinished.game if unfinished else None)

    def _code_of(self, game: str) -> str:
        server, code = read_game(game, self._client.server.url, "Join")
        if server.url != self._client.server.url:
            fresh = replace(self._plan, asked_rules=None, fleet_file=None, random_fleet=False, computer=None)
            raise Elsewhere(replace(fresh, server=server, join=code, name=self._client.player.name))
        return code

    def _chosen_plan(self) -> Plan:
        choices = self._choices
        asked = self._plan.asked_rules if choices.rules == self._plan.rules else choices.rules
        return replace(self._plan, asked_rules=asked, turn_seconds=choices.turn_seconds)

    async def _seek(self) -> Picture | None:
        plan, fleet = self._chosen_plan(), self._choices.fleet(self._choices.rules)
        page = await self._app.show(Seeking(plan.rules, fleet, entering.matching_command(plan, "play")))
        try:
            answer = await first(entering.seek(self._client, plan, fleet), page.wish())
        finally:
            if page.waited > LONELY_SECONDS and not self._known.issuperset(self._client.games):
                self._app.bell()
        return await self._grant(answer) if isinstance(answer, Wish) else cast(Picture, answer)

    async def _computer(self) -> Picture:
        rules = self._choices.rules
        return await self._client.computer(self._choices.level, rules.name, fleet=self._choices.fleet(rules))

    async def _invite(self) -> Picture | None:
        plan = self._chosen_plan()
        invite = await self._client.invite(
            plan.rules.name,
            fleet=self._choices.spend(plan.rules),
            turn_seconds=plan.turn_seconds,
            listed=plan.listed,
        )
        return await self._host(invite)

    async def _host(self, invite: Invited) -> Picture | None:
        local = invite.link is None and self._client.server.is_local
        page = await self._app.show(Hosting(invite, self._client.link(invite), local=local))
        try:
            answer = await first(self._client.wait_for_start(invite), page.wish())
        except Refusal as refusal:
            if refusal.code != ErrorCode.GAME_OVER:
                raise
            answer = Wish.WITHDRAW
        if answer is Wish.WITHDRAW:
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
                await entering.invite_to_join(client, self._plan, code)
            wish = (
                Wish.GO_ON if as_planned and self._fleet_given(found.rules) else await self._consider(found)
            )
            if wish is Wish.GO_ON:
                return await client.join(found, fleet=self._choices.fleet(found.rules))
            if wish is Wish.BACK:
                return None
        await Tour(self._app, client, "Menu", code).run()
        return None

    async def _consider(self, invite: Invited) -> Wish:
        while True:
            wish = await self._app.ask(Invitation(invite, self._choices.fleet(invite.rules)))
            if wish is not Wish.ARRANGE:
                return wish
            if await arrange(self._app, self._choices, invite.rules, "join"):
                return Wish.GO_ON
