"""Playing: into a game, through it, and on to its rematches."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import NoReturn

from battleship_client import ErrorCode, Invited, Picture, Refusal
from battleship_client.cli.concurrency import first
from battleship_client.cli.flows import own_games
from battleship_client.cli.flows.game import someone_leaves
from battleship_client.cli.flows.setup import GameSetup
from battleship_client.cli.flows.ui import Alternative, Back, FleetPurpose, PlayUI
from battleship_client.cli.identity.guest import Guest
from battleship_client.cli.play_options import PlayOptions
from battleship_client.cli.text import sentences
from battleship_shared import Rules

Start = Callable[[], Awaitable[Picture]]
"""A way into a game."""


class PlayFlow:
    """The server tells it of every game of the player's, also of those begun on another device.

    Only a game that comes of an offer made here interrupts the player. Any other is announced.
    """

    def __init__(self, guest: Guest, options: PlayOptions, setup: GameSetup, ui: PlayUI) -> None:
        self.current: Picture | None = None
        self.last_finished: Picture | None = None
        self._guest = guest
        self._client = guest.client
        self._options = options
        self._setup = setup
        self._ui = ui
        self._opened = set(guest.client.games)
        self._announced: set[str] = set()
        self._invites = {invite.game for invite in own_games.own_invites(guest.client)}
        self._seek_abandoned = False

    async def report_missed_ending(self) -> None:
        self._ui.notify(*await own_games.missed_ending(self._guest))

    async def run(self, start: Start) -> None:
        try:
            game: Picture | None = await first(start(), self.new_game(self._was_offered_here))
        finally:
            self._seek_abandoned = False
        while game is not None:
            self._opened.add(game.game)
            self.current = game
            game = await first(self._play(game), self._announce_other_games(game))

    async def new_game(self, wanted: Callable[[Picture], bool] = lambda _: True) -> Picture:
        """Wait for an unfinished game of the player's that began during this run and has not been opened."""

        def found() -> list[Picture]:
            games = own_games.unfinished_games(self._client)
            return [game for game in games if game.game not in self._opened and wanted(game)]

        await self._client.wait_until(found)
        return found()[0]

    async def start_as_asked(self) -> Picture:
        """Go by the command's options."""
        options, client = self._options, self._client
        if options.join is not None:
            return await self.join(options.join, as_asked=True)
        if game := own_games.unfinished_game(client):
            self._ui.notify("Resuming your unfinished game. To be rid of it, type resign.")
            return game
        if options.invite and (invite := own_games.reusable_invite(client, options)):
            self._ui.notify("Your earlier invite is still open, with the fleet that you gave then.")
            return await self._host(invite)
        if options.invite:
            await self._prepare_fleet(options.rules, FleetPurpose.INVITE)
            return await self.invite()
        if options.computer is None:
            self._ui.note_open_invites(own_games.own_invites(client))
        await self._prepare_fleet(options.rules, FleetPurpose.PLAY)
        return await (self.seek() if options.computer is None else self.computer())

    async def seek(self) -> Picture:
        options, fleet = self._chosen_options(), self._setup.fleet(self._setup.rules)
        self._seek_abandoned = False
        try:
            answer = await first(
                own_games.seek(self._client, options, fleet), self._ui.seeking(options, fleet)
            )
        finally:
            # If the player gave up just as the server matched them, that game is still to come.
            self._seek_abandoned = True
        if isinstance(answer, Picture):
            return answer
        return await (self.invite() if answer is Alternative.INVITE else self.computer())

    async def computer(self) -> Picture:
        setup = self._setup
        return await self._client.computer(setup.level, setup.rules.name, fleet=setup.fleet(setup.rules))

    async def invite(self) -> Picture:
        fleet = self._setup.spend(self._setup.rules)
        return await self._host(await own_games.open_invite(self._client, self._chosen_options(), fleet))

    async def join(self, code: str, *, as_asked: bool = False) -> Picture:
        """Join an invite, or go back to one's own invite or game. `as_asked` applies --rules and --fleet."""
        options = self._options
        found = await own_games.invite_to_join(self._client, code, options.asked_rules if as_asked else None)
        if isinstance(found, Picture):
            return found
        if found.host.id == self._client.player.id:
            self._ui.notify("That is your own invite.")
            return await self._host(found)
        given = as_asked and options.has_fleet
        await self._ui.accept_invite(found, needs_fleet=not given)
        if given:
            await self._prepare_fleet(found.rules, FleetPurpose.JOIN)
        return await self._client.join(found, fleet=self._setup.fleet(found.rules))

    def _chosen_options(self) -> PlayOptions:
        """The command's, with what was changed in the menu since."""
        options, setup = self._options, self._setup
        asked = options.asked_rules if setup.rules == options.rules else setup.rules
        return replace(options, asked_rules=asked, turn_seconds=setup.turn_seconds)

    async def _prepare_fleet(self, rules: Rules, purpose: FleetPurpose) -> None:
        if self._options.fleet_file is not None:
            self._setup.fleets[rules] = self._options.fleet_file.fleet(rules)
        elif not self._options.random_fleet:
            self._setup.fleets[rules] = await self._ui.place_fleet(rules, purpose)

    async def _host(self, invite: Invited) -> Picture:
        self._invites.add(invite.game)
        try:
            if game := await first(self._client.wait_for_start(invite), self._ui.hosting(invite)):
                return game
            await self._client.resign(invite)
        except Refusal as refusal:
            if refusal.code != ErrorCode.GAME_OVER:
                raise
        self._ui.notify("The invite is withdrawn.")
        raise Back

    def _was_offered_here(self, game: Picture) -> bool:
        if game.rematch_of is not None:
            return game.rematch_of in self._opened
        return game.game in self._invites or (self._seek_abandoned and not sentences.against_computer(game))

    async def _play(self, game: Picture) -> Picture | None:
        """Gives the rematch, if there is one."""
        if game.outcome is None:
            # The ending will reveal this fleet, so the next game gets another.
            self._setup.fleets.pop(game.rules, None)
            self._guest.remember(game.game)
        try:
            await self._ui.play(game)
        finally:
            if game.outcome is not None:
                self.last_finished = game
                own_games.remember_unfinished(self._guest)
        # The player may have asked on an earlier visit, or on another device.
        begun = self.new_game(lambda other: other.rematch_of == game.game)
        left = [someone_leaves(self._client, game)] if self._ui.leaves_with_opponent else []
        return await first(self._agree_rematch(game), begun, *left)

    async def _agree_rematch(self, game: Picture) -> Picture | None:
        while await self._ui.ask_for_rematch(game):
            try:
                asking = self._client.rematch(game, fleet=self._setup.spend(game.rules))
                return await first(asking, self._ui.wait_for_rematch(game))
            except Refusal as refusal:
                self._ui.rematch_refused(refusal)
        return None

    async def _announce_other_games(self, current: Picture) -> NoReturn:
        def is_news(game: Picture) -> bool:
            return game.game not in self._announced and game.rematch_of != current.game

        while True:
            other = await self.new_game(is_news)
            self._announced.add(other.game)
            self._ui.announce_other_game(other)
