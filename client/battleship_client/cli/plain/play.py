"""`battleship play`, line by line: into a game, through it, and on to the rematch."""

import asyncio
from collections.abc import Awaitable
from typing import NoReturn, TypeVar

from battleship_client import ErrorCode, Invited, Picture, Refusal
from battleship_client.cli.concurrency import first
from battleship_client.cli.errors import Problem
from battleship_client.cli.flows import own_games
from battleship_client.cli.identity.guest import Guest, sign_in
from battleship_client.cli.plain.battle import Battle
from battleship_client.cli.plain.commentary import SCRIPT_RECONNECT_SECONDS, Commentary, run_command
from battleship_client.cli.plain.console import Console, InputEnded, Quit
from battleship_client.cli.plain.placing import place_fleet
from battleship_client.cli.play_options import PlayOptions
from battleship_client.cli.private_address import PrivateAddress
from battleship_client.cli.text import hints, sentences
from battleship_client.cli.text.typed_input import Keyword, parse_keyword
from battleship_shared import Fleet, Rules

_T = TypeVar("_T")
_SUGGEST_AFTER_SECONDS = 1


def run(options: PlayOptions) -> None:
    run_command(_play(options), options.server, hints.play_alone())


async def _play(options: PlayOptions) -> None:
    console = Console()
    patience = None if console.interactive else SCRIPT_RECONNECT_SECONDS
    async with sign_in(
        options.server, console.say, name=options.name, join=options.join, give_up_after=patience
    ) as guest:
        where = (
            "a private server on this computer"
            if isinstance(options.server, PrivateAddress)
            else options.server
        )
        console.say(f"You are {guest.client.player.name}, on {where}.")
        sitting = PlaySession(options, guest, Commentary(guest.client, console))
        try:
            await sitting.play()
        except Quit:
            console.say(*sitting.left_open())
        except InputEnded as ended:
            raise Problem(" ".join([str(ended) or "The input ended.", *sitting.left_open()])) from None
        except asyncio.CancelledError:
            console.say("", *sitting.left_open())
            raise


class PlaySession:
    def __init__(self, options: PlayOptions, guest: Guest, commentary: Commentary) -> None:
        self._options = options
        self._guest = guest
        self._commentary = commentary
        self._client = guest.client
        self._console = commentary.console

    async def play(self) -> None:
        await self._commentary.narrate(self._play_games())

    def left_open(self) -> list[str]:
        """How to come back to whatever is unfinished."""
        if game := own_games.unfinished_game(self._client):
            return [sentences.not_over(game, self._play_again())]
        return list(map(self._still_open, own_games.own_invites(self._client)))

    async def _play_games(self) -> None:
        game: Picture | None = await self._enter()
        while game is not None:
            self._guest.remember(game.game)
            battle = Battle(self._commentary, game)
            await battle.play()
            self._guest.remember(None)
            game = await self._rematch(game, battle) if await battle.wants_rematch() else None

    async def _enter(self) -> Picture:
        options = self._options
        self._console.say(*await own_games.missed_ending(self._guest))
        if options.join is not None:
            return await self._join(options.join)
        if game := own_games.unfinished_game(self._client):
            self._console.say("Resuming your unfinished game. To be rid of it, type resign.")
            return game
        if options.computer is not None:
            fleet = await self._fleet(options.rules)
            return await self._client.computer(options.computer, options.rules.name, fleet=fleet)
        if options.invite:
            return await self._invite()
        return await self._seek()

    async def _seek(self) -> Picture:
        options, client = self._options, self._client
        invites = own_games.own_invites(client)
        self._console.say(*map(self._still_open, invites))

        async def seek() -> Picture:
            fleet = await self._fleet(options.rules)
            self._console.say(f"Looking for an opponent ({options.rules.name} rules)...")
            hint = self._commentary.say_later(_SUGGEST_AFTER_SECONDS, self._suggest_an_opponent)
            try:
                return await self._wait(own_games.seek(client, options, fleet))
            finally:
                hint.cancel()

        async def friend_joins() -> Picture:
            await client.wait_until(lambda: any(each.game in client.games for each in invites))
            return next(client.games[each.game] for each in invites if each.game in client.games)

        return await first(seek(), friend_joins())

    def _suggest_an_opponent(self) -> list[str]:
        """A new server is an empty one. Whoever is matched at once need not hear that."""
        if self._options.opponent == "bot":
            return []
        second = own_games.matching_command(self._options, "play")
        return [f"Nobody yet. To play yourself, run this in another terminal:\n  {second}"]

    async def _invite(self) -> Picture:
        options = self._options
        if invite := own_games.reusable_invite(self._client, options):
            self._console.say("Your earlier invite is still open, with the fleet that you gave then.")
        else:
            fleet = await self._fleet(options.rules)
            invite = await self._client.invite(
                options.rules.name, fleet=fleet, turn_seconds=options.turn_seconds, listed=options.listed
            )
        return await self._host(invite)

    async def _host(self, invite: Invited) -> Picture:
        link = self._client.link(invite)
        self._console.say(
            f"Invite {invite.game} is open, for {sentences.rules(invite.rules, invite.turn_seconds)}.",
            f"Link: {link}",
            f"Your friend runs:\n  battleship play --join {link}",
        )
        if invite.link is None and self._client.server.is_local:
            self._console.say("That link works on this computer only: see battleship-server --lan.")
        withdraw = " Type withdraw to take the invite back." if self._console.interactive else ""
        self._console.say(f"Waiting for someone to join...{withdraw}")
        try:
            return await self._wait(self._client.wait_for_start(invite), invite)
        except Refusal as refusal:
            if refusal.code != ErrorCode.GAME_OVER:
                raise
            self._console.say("The invite is withdrawn.")
            raise Quit from None

    async def _join(self, code: str) -> Picture:
        invite = await own_games.invite_to_join(self._client, self._options, code)
        if isinstance(invite, Picture):
            return invite
        if invite.host.id == self._client.player.id:
            self._console.say("That is your own invite.")
            return await self._host(invite)
        terms = sentences.rules(invite.rules, invite.turn_seconds)
        self._console.say(f"{sentences.label(invite.host)} invites you to a game by {terms}.")
        return await self._client.join(invite, fleet=await self._fleet(invite.rules))

    async def _rematch(self, game: Picture, battle: Battle) -> Picture | None:
        async def agree() -> Picture | None:
            # Never the file's fleet again: the ending has shown it to the opponent.
            fleet = None if self._options.random_fleet else await place_fleet(self._console, game.rules)
            if not any(game.rematch_asked):
                self._console.say("You offer a rematch. Waiting for the answer...")
            return await self._wait(self._client.rematch(game, fleet=fleet))

        return await first(agree(), battle.opponent_leaves())

    async def _fleet(self, rules: Rules) -> Fleet | None:
        if self._options.fleet_file is not None:
            return self._options.fleet_file.fleet(rules)
        return None if self._options.random_fleet else await place_fleet(self._console, rules)

    async def _wait(self, result: Awaitable[_T], invite: Invited | None = None) -> _T:
        """On a terminal, answer what is typed meanwhile, or it would be taken for the first shot."""
        return await (first(result, self._listen(invite)) if self._console.interactive else result)

    async def _listen(self, invite: Invited | None) -> NoReturn:
        while True:
            word = parse_keyword(await self._console.ask())
            if word is Keyword.QUIT:
                raise Quit
            if word is Keyword.RESIGN and invite is not None:
                await self._client.resign(invite)
            else:
                self._console.say("Still waiting. Type quit to stop.")

    def _still_open(self, invite: Invited) -> str:
        wait = self._play_again("--join", invite.game)
        return f"Your invite {invite.game} is still open. To wait for it or withdraw it:\n  {wait}"

    def _play_again(self, *flags: str) -> str:
        name = [] if self._guest.is_first else ["--name", self._client.player.name]
        level = ["--computer", self._options.computer] if self._options.computer and not flags else []
        return hints.command("play", *flags, *level, *name, server=self._options.server)
