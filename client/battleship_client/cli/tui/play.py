"""Playing on the full screen: a page for each step of the flow."""

from typing import NoReturn

from battleship_client import Client, Invited, Picture, Refusal
from battleship_client.cli.concurrency import first
from battleship_client.cli.flows import own_games
from battleship_client.cli.flows.game import until_over
from battleship_client.cli.flows.setup import GameSetup
from battleship_client.cli.flows.ui import Alternative, Back, FleetPurpose
from battleship_client.cli.play_options import PlayOptions
from battleship_client.cli.text import sentences
from battleship_client.cli.tui.app import BattleshipApp
from battleship_client.cli.tui.pages.battle import Battle
from battleship_client.cli.tui.pages.page import Choice
from battleship_client.cli.tui.pages.placing import Placing
from battleship_client.cli.tui.pages.waiting import SUGGEST_AFTER_SECONDS, Hosting, Invitation, Seeking
from battleship_shared import Fleet, Rules


class WatchInstead(Exception):
    """The player would rather watch the invite's game than join it."""

    def __init__(self, game: str) -> None:
        self.game = game


class ScreenPlayUI:
    """See `flows.ui.PlayUI`."""

    leaves_with_opponent = False

    def __init__(self, app: BattleshipApp, client: Client, setup: GameSetup) -> None:
        self._app = app
        self._client = client
        self._setup = setup
        self._seen_live = False

    def notify(self, *lines: str) -> None:
        self._app.tell(*lines)

    def note_open_invites(self, invites: list[Invited]) -> None:
        """The menu lists them."""

    def announce_other_game(self, game: Picture) -> None:
        self._app.bell()
        self._app.tell_now(f"{sentences.OTHER_GAME} Esc takes you to it.")

    async def place_fleet(self, rules: Rules, purpose: FleetPurpose | None) -> Fleet:
        page = await self._app.show(Placing(rules, self._setup.fleet(rules), purpose or "done"))
        await page.choice()
        return page.fleet

    async def arrange(self, rules: Rules, purpose: FleetPurpose | None) -> bool:
        """Let the player move their next fleet about. False if they went back instead."""
        try:
            self._setup.fleets[rules] = await self.place_fleet(rules, purpose)
        except Back:
            return False
        return True

    async def accept_invite(self, invite: Invited, *, needs_fleet: bool) -> None:
        while needs_fleet:
            page = await self._app.show(Invitation(invite, self._setup.fleet(invite.rules)))
            choice = await page.choice()
            if choice is Choice.WATCH:
                raise WatchInstead(invite.game)
            if choice is Choice.GO_ON or await self.arrange(invite.rules, FleetPurpose.JOIN):
                return

    async def seeking(self, options: PlayOptions, fleet: Fleet) -> Alternative:
        known = set(self._client.games)
        page = await self._app.show(
            Seeking(options.rules, fleet, own_games.matching_command(options, "play"))
        )
        try:
            return Alternative.INVITE if await page.choice() is Choice.INVITE else Alternative.COMPUTER
        finally:
            if page.waited > SUGGEST_AFTER_SECONDS and not known.issuperset(self._client.games):
                self._app.bell()

    async def hosting(self, invite: Invited) -> None:
        local = invite.link is None and self._client.server.is_local
        page = await self._app.show(Hosting(invite, self._client.link(invite), local=local))
        await page.choice()

    async def play(self, game: Picture) -> None:
        self._seen_live = game.outcome is None
        await self._open(game)
        await first(until_over(self._client, game), self._app.until_left())

    async def ask_for_rematch(self, game: Picture) -> bool:
        while await self._app.choice() is Choice.ARRANGE:
            agreed = await self.arrange(game.rules, FleetPurpose.REMATCH)
            await self._open(game)
            if agreed:
                break
        return True

    async def wait_for_rematch(self, game: Picture) -> NoReturn:
        await self._app.until_left()

    def rematch_refused(self, refusal: Refusal) -> None:
        self._app.tell_now(str(refusal), fault=True)

    async def _open(self, game: Picture) -> None:
        await self._app.show(Battle(self._client, game, seen_live=self._seen_live))
