"""The commands that concern one game."""

from battleship_server.hub.games import computer, moves
from battleship_server.hub.games.create import GameCreator
from battleship_server.hub.rooms.registry import RoomRegistry
from battleship_server.hub.rooms.room import Room
from battleship_server.hub.rooms.subscriber import Subscriber
from battleship_server.hub.services import Services
from battleship_server.store.redis.router import Unavailable
from battleship_shared import ErrorCode, Refusal, rules_named
from battleship_shared.protocol import commands, messages
from battleship_shared.protocol.codec import encode
from battleship_shared.record.entries import GameOpened, Terms


class InGameCommands:
    def __init__(self, services: Services, rooms: RoomRegistry, games: GameCreator) -> None:
        self._store = services.store
        self._now = services.node.now
        self._rooms = rooms
        self._games = games

    async def fire(self, subscriber: Subscriber, command: commands.Fire) -> None:
        room = subscriber.following.get(command.game) or await self._own_room(subscriber, command.game)
        await room.log.commit(lambda state: moves.fire(state, subscriber.player, command, self._now()))

    async def resign(self, subscriber: Subscriber, command: commands.Resign) -> None:
        room = await self._own_room(subscriber, command.game)
        await room.log.commit(lambda state: moves.resign(state, subscriber.player, self._now()))

    async def rematch(self, subscriber: Subscriber, command: commands.Rematch) -> None:
        room = await self._own_room(subscriber, command.game)
        seat = moves.seat_of(room.log.state, subscriber.player)
        if all(ask.seat != seat for ask in room.log.state.rematch_asks):
            await self._games.check_game_limit(subscriber.player)
        side = moves.side(subscriber.player, room.log.state.terms.rules, command.fleet)
        if await room.log.commit(lambda state: moves.rematch(state, side, self._now())):
            return
        state = room.log.state
        if state.next_game is None:
            subscriber.send_message(messages.RematchOffered(room.game, seat))
        else:
            await self._follow(subscriber, state.next_game, command.ref)

    async def say(self, subscriber: Subscriber, command: commands.Say) -> None:
        room = await self._own_room(subscriber, command.game)
        seat = moves.seat_of(room.log.state, subscriber.player)
        if not subscriber.phrases.take():
            raise Refusal(ErrorCode.RATE_LIMITED, "That is enough talk for the moment.")
        frame = encode(messages.Said(room.game, seat, command.phrase))
        await self._store.logs.relay(room.game, frame)
        room.audience.broadcast(frame)

    async def invite(self, subscriber: Subscriber, command: commands.Invite) -> None:
        rules = rules_named(command.ruleset)
        terms = Terms(rules, command.turn_seconds, command.listed, invited=True)
        opening = moves.opening(terms, (moves.side(subscriber.player, rules, command.fleet),), self._now())
        await self._open(subscriber, opening, command.ref)

    async def computer(self, subscriber: Subscriber, command: commands.Computer) -> None:
        rules = rules_named(command.ruleset)
        sides = (moves.side(subscriber.player, rules, command.fleet), computer.side(command.level, rules))
        opening = moves.opening(Terms(rules, None, listed=False, invited=False), sides, self._now())
        await self._open(subscriber, opening, command.ref)

    async def join(self, subscriber: Subscriber, command: commands.Join) -> None:
        async with self._rooms.visit(command.game) as room:
            if moves.needs_seat(room.log.state, subscriber.player):
                await self._take_seat(subscriber, room, command)
            subscriber.follow(room, command.ref)

    async def watch(self, subscriber: Subscriber, command: commands.Watch) -> None:
        async with self._rooms.visit(command.game) as room:
            if room.log.state.seat_of(subscriber.player_id) is None:
                subscriber.check_watch_limit(room.game)
            subscriber.follow(room, command.ref)

    async def unwatch(self, subscriber: Subscriber, command: commands.Unwatch) -> None:
        game = command.game.strip().upper()
        subscriber.unfollow(game)
        subscriber.send_message(messages.Unwatched(game, ref=command.ref))

    async def _open(self, subscriber: Subscriber, opening: GameOpened, ref: str | None) -> None:
        await self._games.check_game_limit(subscriber.player)
        await self._follow(subscriber, await self._games.create(opening), ref)

    async def _follow(self, subscriber: Subscriber, code: str, ref: str | None) -> None:
        async with self._rooms.visit(code) as room:
            subscriber.follow(room, ref)

    async def _take_seat(self, subscriber: Subscriber, room: Room, command: commands.Join) -> None:
        terms = room.log.state.terms
        side = moves.side(subscriber.player, terms.rules, command.fleet)
        await self._games.check_game_limit(subscriber.player)
        await self._games.enlist(room.game, [subscriber.player_id], terms.listed)
        try:
            await room.log.commit(
                lambda state: moves.join(state, side, room.presence.connected(state).online[0], self._now())
            )
        except Unavailable:
            raise
        except Refusal:
            await self._store.indexes.forget_for_player(subscriber.player_id, room.game)
            raise

    async def _own_room(self, subscriber: Subscriber, code: str) -> Room:
        """A player may act in a game that this socket does not follow yet. From then on it does."""
        room = subscriber.following.get(code)
        if room is None:
            async with self._rooms.visit(code) as room:
                moves.seat_of(room.log.state, subscriber.player)
                if room.game not in subscriber.following:
                    subscriber.follow(room)
        return room
