"""`battleship play`, line by line: into a game, through it, and on to the rematch."""

import asyncio
from collections.abc import Awaitable
from typing import NoReturn, TypeVar

from battleship_client import ErrorCode, Invited, Picture, Refusal
from battleship_client.cli import entering, hints, wording
from battleship_client.cli.errors import Problem
from battleship_client.cli.guests import Guest, sign_in
from battleship_client.cli.orders import Word, read_word
from battleship_client.cli.plain.battle import Battle
from battleship_client.cli.plain.console import Console, InputEnded, Quit
from battleship_client.cli.plain.placing import place_fleet
from battleship_client.cli.plain.stage import SCRIPT_PATIENCE_SECONDS, Stage, run_command
from battleship_client.cli.plan import Plan
from battleship_client.cli.private_address import PrivateAddress
from battleship_client.cli.waiting import first
from battleship_shared import Fleet, Rules

_T = TypeVar("_T")
_LONELY_SECONDS = 1


def run(plan: Plan) -> None:
    run_command(_play(plan), plan.server, hints.play_alone())


async def _play(plan: Plan) -> None:
    console = Console()
    patience = None if console.interactive else SCRIPT_PATIENCE_SECONDS
    async with sign_in(
        plan.server, console.say, name=plan.name, join=plan.join, give_up_after=patience
    ) as guest:
        where = (
            "a private server on this computer" if isinstance(plan.server, PrivateAddress) else plan.server
        )
        console.say(f"You are {guest.client.player.name}, on {where}.")
        sitting = Sitting(plan, guest, Stage(guest.client, console))
        try:
            await sitting.play()
        except Quit:
            console.say(*sitting.left_open())
        except InputEnded as ended:
            raise Problem(" ".join([str(ended) or "The input ended.", *sitting.left_open()])) from None
        except asyncio.CancelledError:
            console.say("", *sitting.left_open())
            raise


class Sitting:
    def __init__(self, plan: Plan, guest: Guest, stage: Stage) -> None:
        self._plan = plan
        self._guest = guest
        self._stage = stage
        self._client = guest.client
        self._console = stage.console

    async def play(self) -> None:
        await self._stage.narrate(self._play_games())

    def left_open(self) -> list[str]:
        """How to come back to whatever is unfinished."""
        if game := entering.unfinished_game(self._client):
            return [wording.not_over(game, self._play_again())]
        return list(map(self._still_open, entering.own_invites(self._client)))

    async def _play_games(self) -> None:
        game: Picture | None = await self._enter()
        while game is not None:
            self._guest.remember(game.game)
            battle = Battle(self._stage, game)
            await battle.play()
            self._guest.remember(None)
            game = await self._rematch(game, battle) if await battle.wants_rematch() else None

    async def _enter(self) -> Picture:
        plan = self._plan
        self._console.say(*await entering.missed_ending(self._guest))
        if plan.join is not None:
            return await self._join(plan.join)
        if game := entering.unfinished_game(self._client):
            self._console.say("Resuming your unfinished game. To be rid of it, type resign.")
            return game
        if plan.computer is not None:
            fleet = await self._fleet(plan.rules)
            return await self._client.computer(plan.computer, plan.rules.name, fleet=fleet)
        if plan.invite:
            return await self._invite()
        return await self._seek()

    async def _seek(self) -> Picture:
        plan, client = self._plan, self._client
        invites = entering.own_invites(client)
        self._console.say(*map(self._still_open, invites))

        async def seek() -> Picture:
            fleet = await self._fleet(plan.rules)
            self._console.say(f"Looking for an opponent ({plan.rules.name} rules)...")
            hint = self._stage.say_later(_LONELY_SECONDS, self._suggest_an_opponent)
            try:
                return await self._wait(entering.seek(client, plan, fleet))
            finally:
                hint.cancel()

        async def friend_joins() -> Picture:
            await client.wait_until(lambda: any(each.game in client.games for each in invites))
            return next(client.games[each.game] for each in invites if each.game in client.games)

        return await first(seek(), friend_joins())

    def _suggest_an_opponent(self) -> list[str]:
        """A new server is an empty one. Whoever is matched at once need not hear that."""
        if self._plan.opponent == "bot":
            return []
        second = entering.matching_command(self._plan, "play")
        return [f"Nobody yet. To play yourself, run this in another terminal:\n  {second}"]

    async def _invite(self) -> Picture:
        plan = self._plan
        if invite := entering.reusable_invite(self._client, plan):
            self._console.say("Your earlier invite is still open, with the fleet that you gave then.")
        else:
            fleet = await self._fleet(plan.rules)
            invite = await self._client.invite(
                plan.rules.name, fleet=fleet, turn_seconds=plan.turn_seconds, listed=plan.listed
            )
        return await self._host(invite)

    async def _host(self, invite: Invited) -> Picture:
        link = self._client.link(invite)
        self._console.say(
            f"Invite {invite.game} is open, for {wording.rules(invite.rules, invite.turn_seconds)}.",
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
        invite = await entering.invite_to_join(self._client, self._plan, code)
        if isinstance(invite, Picture):
            return invite
        if invite.host.id == self._client.player.id:
            self._console.say("That is your own invite.")
            return await self._host(invite)
        terms = wording.rules(invite.rules, invite.turn_seconds)
        self._console.say(f"{wording.label(invite.host)} invites you to a game by {terms}.")
        return await self._client.join(invite, fleet=await self._fleet(invite.rules))

    async def _rematch(self, game: Picture, battle: Battle) -> Picture | None:
        async def agree() -> Picture | None:
            # Never the file's fleet again: the ending has shown it to the opponent.
            fleet = None if self._plan.random_fleet else await place_fleet(self._console, game.rules)
            if not any(game.rematch_asked):
                self._console.say("You offer a rematch. Waiting for the answer...")
            return await self._wait(self._client.rematch(game, fleet=fleet))

        return await first(agree(), battle.opponent_leaves())

    async def _fleet(self, rules: Rules) -> Fleet | None:
        if self._plan.fleet_file is not None:
            return self._plan.fleet_file.fleet(rules)
        return None if self._plan.random_fleet else await place_fleet(self._console, rules)

    async def _wait(self, result: Awaitable[_T], invite: Invited | None = None) -> _T:
        """On a terminal, answer what is typed meanwhile, or it would be taken for the first shot."""
        return await (first(result, self._listen(invite)) if self._console.interactive else result)

    async def _listen(self, invite: Invited | None) -> NoReturn:
        while True:
            word = read_word(await self._console.ask())
            if word is Word.QUIT:
                raise Quit
            if word is Word.RESIGN and invite is not None:
                await self._client.resign(invite)
            else:
                self._console.say("Still waiting. Type quit to stop.")

    def _still_open(self, invite: Invited) -> str:
        wait = self._play_again("--join", invite.game)
        return f"Your invite {invite.game} is still open. To wait for it or withdraw it:\n  {wait}"

    def _play_again(self, *options: str) -> str:
        name = [] if self._guest.is_first else ["--name", self._client.player.name]
        level = ["--computer", self._plan.computer] if self._plan.computer and not options else []
        return hints.command("play", *options, *level, *name, server=self._plan.server)
