"""PlaySession at one game, until the player leaves it or its rematch begins."""

from typing import NoReturn, cast

from battleship_client import Picture, Refusal
from battleship_client.cli.concurrency import first
from battleship_client.cli.flows import own_games
from battleship_client.cli.flows.setup import GameSetup
from battleship_client.cli.identity.guest import Guest
from battleship_client.cli.tui.app import BattleshipApp
from battleship_client.cli.tui.pages.battle import Battle
from battleship_client.cli.tui.pages.page import Choice
from battleship_client.cli.tui.pages.placing import Placing
from battleship_client.cli.tui.watch import until_over
from battleship_shared import Rules


class Quit(Exception):
    """The player asked to leave."""


async def arrange(app: BattleshipApp, setup: GameSetup, rules: Rules, done: str) -> bool:
    """Let the player move their fleet about. False if they went back instead."""
    page = Placing(rules, setup.fleet(rules), done)
    if await app.ask(page) is not Choice.GO_ON:
        return False
    setup.fleets[rules] = page.fleet
    return True


class Table:
    def __init__(self, app: BattleshipApp, guest: Guest, setup: GameSetup, game: Picture) -> None:
        self._app = app
        self._guest = guest
        self._client = guest.client
        self._setup = setup
        self._game = game
        self._seen_live = game.outcome is None

    async def sit(self) -> Picture | None:
        """The rematch, or None for the menu."""
        return await first(self._play(), self._keep_track())

    async def _play(self) -> Picture | None:
        page = await self._open()
        choice = await page.choice()
        while choice in (Choice.ARRANGE, Choice.REMATCH):
            agreed = True
            if choice is Choice.ARRANGE:
                agreed = await arrange(self._app, self._setup, self._game.rules, "rematch")
                page = await self._open()
            try:
                answer = await (first(self._rematch(), page.choice()) if agreed else page.choice())
            except Refusal as refusal:
                page.say(str(refusal), fault=True)
                answer = await page.choice()
            if isinstance(answer, Picture):
                return answer
            choice = cast(Choice, answer)
        if choice is Choice.QUIT:
            raise Quit
        return None

    async def _open(self) -> Battle:
        return await self._app.show(Battle(self._client, self._game, seen_live=self._seen_live))

    async def _rematch(self) -> Picture:
        return await self._client.rematch(self._game, fleet=self._setup.spend(self._game.rules))

    async def _keep_track(self) -> Picture:
        """Note the game for the next `play`, and notice a rematch that was offered on an earlier visit."""
        client, game = self._client, self._game
        if game.outcome is None:
            # The ending will reveal this fleet, so the next game gets another.
            self._setup.fleets.pop(game.rules, None)
            self._guest.remember(game.game)
            await first(until_over(client, game), self._announce_other_games())
            other = own_games.unfinished_game(client)
            self._guest.remember(other.game if other else None)
        known = set(client.games)

        def rematches() -> list[Picture]:
            new = (each for code, each in client.games.items() if code not in known)
            return [each for each in new if each.rematch_of == game.game]

        await client.wait_until(rematches)
        return rematches()[0]

    async def _announce_other_games(self) -> NoReturn:
        client, known = self._client, set(self._client.games)
        while True:
            await client.wait_until(lambda: not known.issuperset(client.games))
            known.update(client.games)
            if self._app.page is not None:
                self._app.bell()
                self._app.page.say("Another game of yours has begun. Esc takes you to it.")
