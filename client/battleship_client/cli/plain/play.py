"""`battleship play`, line by line."""

import asyncio
from typing import NoReturn

from battleship_client import Invited, Picture, Refusal
from battleship_client.cli.concurrency import forever
from battleship_client.cli.errors import Problem
from battleship_client.cli.flows import own_games
from battleship_client.cli.flows.play import PlayFlow
from battleship_client.cli.flows.resuming import ResumeHints
from battleship_client.cli.flows.setup import GameSetup
from battleship_client.cli.flows.ui import Back, FleetPurpose, Quit
from battleship_client.cli.identity.guest import sign_in
from battleship_client.cli.plain.battle import Battle
from battleship_client.cli.plain.commentary import SUGGEST_AFTER_SECONDS, Commentary
from battleship_client.cli.plain.console import Console, InputEnded
from battleship_client.cli.plain.placing import place_fleet
from battleship_client.cli.plain.runner import SCRIPT_RECONNECT_SECONDS, run_command
from battleship_client.cli.play_options import PlayOptions
from battleship_client.cli.private_address import PrivateAddress
from battleship_client.cli.text import hints, rule_text, sentences
from battleship_client.cli.text.typed_input import Keyword, parse_keyword
from battleship_shared import Fleet, Rules

_STILL_WAITING = "Still waiting. Type quit to stop."


def run(options: PlayOptions) -> None:
    run_command(_play(options), options.server, hints.play_alone())


async def _play(options: PlayOptions) -> None:
    console = Console()
    patience = None if console.interactive else SCRIPT_RECONNECT_SECONDS
    async with sign_in(
        options.server, console.say, name=options.name, join=options.join, give_up_after=patience
    ) as guest:
        where = sentences.PRIVATE_SERVER if isinstance(options.server, PrivateAddress) else options.server
        console.say(f"You are {guest.client.player.name}, on {where}.")
        commentary, setup = Commentary(guest.client, console), GameSetup.of(options)
        resume = ResumeHints(guest, options, setup)
        flow = PlayFlow(guest, options, setup, PlainPlayUI(commentary, options, setup, resume))

        async def play() -> None:
            await flow.report_missed_ending()
            await flow.run(flow.start_as_asked)

        try:
            await commentary.narrate(play())
        except (Back, Quit):
            console.say(*resume.left_open(flow.current))
        except InputEnded as ended:
            left_open = resume.left_open(flow.current)
            raise Problem(" ".join([str(ended) or "The input ended.", *left_open])) from None
        except asyncio.CancelledError:
            console.say("", *resume.left_open(flow.current))
            raise


class PlainPlayUI:
    """See `flows.ui.PlayUI`."""

    leaves_with_opponent = True

    def __init__(
        self, commentary: Commentary, options: PlayOptions, setup: GameSetup, resume: ResumeHints
    ) -> None:
        self._commentary = commentary
        self._client = commentary.client
        self._console = commentary.console
        self._options = options
        self._setup = setup
        self._resume = resume

    def notify(self, *lines: str) -> None:
        self._console.say(*lines)

    def note_open_invites(self, invites: list[Invited]) -> None:
        self.notify(*map(self._resume.still_open, invites))

    def announce_other_game(self, game: Picture) -> None:
        self.notify(f"{sentences.OTHER_GAME} To play it, quit and run:\n  {self._resume.join(game.game)}")

    async def place_fleet(self, rules: Rules, purpose: FleetPurpose) -> Fleet:
        return await place_fleet(self._console, rules)

    async def accept_invite(self, invite: Invited, *, needs_fleet: bool) -> None:
        terms = rule_text.inline(invite.rules, invite.turn_seconds)
        self.notify(f"{sentences.label(invite.host)} invites you to a game by {terms}.")
        if needs_fleet:
            self._setup.fleets[invite.rules] = await place_fleet(self._console, invite.rules)

    async def seeking(self, options: PlayOptions, fleet: Fleet) -> NoReturn:
        def suggest() -> list[str]:
            """A new server is an empty one. Whoever is matched at once need not hear that."""
            if options.opponent == "bot":
                return []
            second = own_games.matching_command(options, "play")
            return [f"Nobody yet. To play yourself, run this in another terminal:\n  {second}"]

        self.notify(f"Looking for an opponent ({options.rules.name} rules)...")
        hint = self._commentary.say_later(SUGGEST_AFTER_SECONDS, suggest)
        try:
            await self._wait()
        finally:
            hint.cancel()

    async def hosting(self, invite: Invited) -> None:
        link = self._client.link(invite)
        self.notify(
            f"Invite {invite.game} is open, for {rule_text.inline(invite.rules, invite.turn_seconds)}.",
            f"Link: {link}",
            f"Your friend runs:\n  battleship play --join {link}",
        )
        if invite.link is None and self._client.server.is_local:
            self.notify("That link works on this computer only: see battleship-server --lan.")
        withdraw = " Type withdraw to take the invite back." if self._console.interactive else ""
        self.notify(f"Waiting for someone to join...{withdraw}")
        while await self._read_keyword() is not Keyword.RESIGN:
            self.notify(_STILL_WAITING)

    async def play(self, game: Picture) -> None:
        await Battle(self._commentary, game).play()

    async def ask_for_rematch(self, game: Picture) -> bool:
        if not await Battle(self._commentary, game).wants_rematch():
            return False
        # Never the file's fleet again: the ending has shown it to the opponent.
        if not self._options.random_fleet:
            self._setup.fleets[game.rules] = await place_fleet(self._console, game.rules)
        return True

    async def wait_for_rematch(self, game: Picture) -> NoReturn:
        if not any(game.rematch_asked):
            self.notify(sentences.REMATCH_OFFERED)
        await self._wait()

    def rematch_refused(self, refusal: Refusal) -> None:
        raise refusal

    async def _wait(self) -> NoReturn:
        while True:
            await self._read_keyword()
            self.notify(_STILL_WAITING)

    async def _read_keyword(self) -> Keyword | None:
        """A terminal is read during a wait, or what is typed then would be taken for the first shot."""
        if not self._console.interactive:
            await forever()
        keyword = parse_keyword(await self._console.ask())
        if keyword is Keyword.QUIT:
            raise Quit
        return keyword
