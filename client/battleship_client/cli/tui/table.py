"""Sitting at one game, until the player leaves it or its rematch begins."""

from typing import NoReturn, cast

from battleship_client import Picture, Refusal
from battleship_client.cli import entering
from battleship_client.cli.guests import Guest
from battleship_client.cli.tui.app import BattleshipApp
from battleship_client.cli.tui.choices import Choices
from battleship_client.cli.tui.pages.battle import Battle
from battleship_client.cli.tui.pages.page import Wish
from battleship_client.cli.tui.pages.placing import Placing
from battleship_client.cli.tui.touring import until_over
from battleship_client.cli.waiting import first
from battleship_shared import Rules


class Quit(Exception):
    """The player asked to leave."""


async def arrange(app: BattleshipApp, choices: Choices, rules: Rules, done: str) -> bool:
    """Let the player move their fleet about. False if they went back instead."""
    page = Placing(rules, choices.fleet(rules), done)
    if await app.ask(page) is not Wish.GO_ON:
        return False
    choices.fleets[rules] = page.fleet
    return True


class Table:
    def __init__(self, app: BattleshipApp, guest: Guest, choices: Choices, game: Picture) -> None:
        self._app = app
        self._guest = guest
        self._client = guest.client
        self._choices = choices
        self._game = game
        self._seen_live = game.outcome is None

    async def sit(self) -> Picture | None:
        """The rematch, or None for the menu."""
        return await first(self._play(), self._keep_track())

    async def _play(self) -> Picture | None:
        page = await self._open()
        wish = await page.wish()
        while wish in (Wish.ARRANGE, Wish.REMATCH):
            agreed = True
            if wish is Wish.ARRANGE:
                agreed = await arrange(self._app, self._choices, self._game.rules, "rematch")
                page = await self._open()
            try:
                answer = await (first(self._rematch(), page.wish()) if agreed else page.wish())
            except Refusal as refusal:
                page.say(str(refusal), fault=True)
                answer = await page.wish()
            if isinstance(answer, Picture):
                return answer
            wish = cast(Wish, answer)
        if wish is Wish.QUIT:
            raise Quit
        return None

    async def _open(self) -> Battle:
        return await self._app.show(Battle(self._client, self._game, seen_live=self._seen_live))

    async def _rematch(self) -> Picture:
        return await self._client.rematch(self._game, fleet=self._choices.spend(self._game.rules))

    async def _keep_track(self) -> Picture:
        """Note the game for the next `play`, and notice a rematch that was offered on an earlier visit."""
        client, game = self._client, self._game
        if game.outcome is None:
            # The ending will reveal this fleet, so the next game gets another.
            self._choices.fleets.pop(game.rules, None)
            self._guest.remember(game.game)
            await first(until_over(client, game), self._announce_other_games())
            other = entering.unfinished_game(client)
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
