"""The commands that concern one game."""

from battleship_server.hub.games import computer, moves
from battleship_server.hub.games.create import Games
from battleship_server.hub.rooms.registry import Rooms
from battleship_server.hub.rooms.room import Room
from battleship_server.hub.rooms.subscriber import Client
from battleship_server.hub.services import Services
from battleship_server.store.redis.router import Unavailable
from battleship_shared import ErrorCode, Refusal, rules_named
from battleship_shared.protocol import commands, messages
from battleship_shared.protocol.codec import encode
from battleship_shared.record.entries import GameOpened, Terms


class Play:
    def __init__(self, services: Services, rooms: Rooms, games: Games) -> None:
        self._store = services.store
        self._now = services.node.now
        self._rooms = rooms
        self._games = games

    async def fire(self, client: Client, command: commands.Fire) -> None:
        room = client.following.get(command.game) or await self._own_room(client, command.game)
        await room.log.commit(lambda state: moves.fire(state, client.player, command, self._now()))

    async def resign(self, client: Client, command: commands.Resign) -> None:
        room = await self._own_room(client, command.game)
        await room.log.commit(lambda state: moves.resign(state, client.player, self._now()))

    async def rematch(self, client: Client, command: commands.Rematch) -> None:
        room = await self._own_room(client, command.game)
        seat = moves.seat_of(room.log.state, client.player)
        if all(ask.seat != seat for ask in room.log.state.rematch_asks):
            await self._games.check_room_for(client.player)
        side = moves.side(client.player, room.log.state.terms.rules, command.fleet)
        if await room.log.commit(lambda state: moves.rematch(state, side, self._now())):
            return
        state = room.log.state
        if state.next_game is None:
            client.tell(messages.RematchOffered(room.game, seat))
        else:
            await self._follow(client, state.next_game, command.ref)

    async def say(self, client: Client, command: commands.Say) -> None:
        room = await self._own_room(client, command.game)
        seat = moves.seat_of(room.log.state, client.player)
        if not client.phrases.take():
            raise Refusal(ErrorCode.RATE_LIMITED, "That is enough talk for the moment.")
        frame = encode(messages.Said(room.game, seat, command.phrase))
        await self._store.logs.relay(room.game, frame)
        room.audience.tell_all(frame)

    async def invite(self, client: Client, command: commands.Invite) -> None:
        rules = rules_named(command.ruleset)
        terms = Terms(rules, command.turn_seconds, command.listed, invited=True)
        opening = moves.opening(terms, (moves.side(client.player, rules, command.fleet),), self._now())
        await self._open(client, opening, command.ref)

    async def computer(self, client: Client, command: commands.Computer) -> None:
        rules = rules_named(command.ruleset)
        sides = (moves.side(client.player, rules, command.fleet), computer.side(command.level, rules))
        opening = moves.opening(Terms(rules, None, listed=False, invited=False), sides, self._now())
        await self._open(client, opening, command.ref)

    async def join(self, client: Client, command: commands.Join) -> None:
        async with self._rooms.visit(command.game) as room:
            if moves.needs_seat(room.log.state, client.player):
                await self._take_the_seat(client, room, command)
            client.follow(room, command.ref)

    async def watch(self, client: Client, command: commands.Watch) -> None:
        async with self._rooms.visit(command.game) as room:
            if room.log.state.seat_of(client.player_id) is None:
                client.check_room_to_watch(room.game)
            client.follow(room, command.ref)

    async def unwatch(self, client: Client, command: commands.Unwatch) -> None:
        game = command.game.strip().upper()
        client.let_go(game)
        client.tell(messages.Unwatched(game, ref=command.ref))

    async def _open(self, client: Client, opening: GameOpened, ref: str | None) -> None:
        await self._games.check_room_for(client.player)
        await self._follow(client, await self._games.create(opening), ref)

    async def _follow(self, client: Client, code: str, ref: str | None) -> None:
        async with self._rooms.visit(code) as room:
            client.follow(room, ref)

    async def _take_the_seat(self, client: Client, room: Room, command: commands.Join) -> None:
        terms = room.log.state.terms
        side = moves.side(client.player, terms.rules, command.fleet)
        await self._games.check_room_for(client.player)
        await self._games.enlist(room.game, [client.player_id], terms.listed)
        try:
            await room.log.commit(
                lambda state: moves.join(state, side, room.presence.connected(state).online[0], self._now())
            )
        except Unavailable:
            raise
        except Refusal:
            await self._store.indexes.forget_for_player(client.player_id, room.game)
            raise

    async def _own_room(self, client: Client, code: str) -> Room:
        """A player may act in a game that this socket does not follow yet. From then on it does."""
        room = client.following.get(code)
        if room is None:
            async with self._rooms.visit(code) as room:
                moves.seat_of(room.log.state, client.player)
                if room.game not in client.following:
                    client.follow(room)
        return room
