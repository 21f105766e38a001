"""The commands of a player who has a seat."""

from battleship_server.hub.games import endings, moves
from battleship_server.hub.games.create import GameCreator
from battleship_server.hub.rooms.registry import RoomRegistry
from battleship_server.hub.rooms.room import Room
from battleship_server.hub.rooms.subscriber import Subscriber
from battleship_server.hub.services import Services
from battleship_shared import ErrorCode, Refusal
from battleship_shared.protocol import commands, messages
from battleship_shared.protocol.codec import encode


class InGameCommands:
    def __init__(self, services: Services, rooms: RoomRegistry, games: GameCreator) -> None:
        self._store = services.store
        self._now = services.node.now
        self._rooms = rooms
        self._games = games

    async def fire(self, subscriber: Subscriber, command: commands.Fire) -> None:
        room = subscriber.following.get(command.game) or await self._own_room(subscriber, command.game)
        await room.commit(lambda state: moves.fire(state, subscriber.player, command, self._now()))

    async def resign(self, subscriber: Subscriber, command: commands.Resign) -> None:
        room = await self._own_room(subscriber, command.game)
        await room.commit(lambda state: endings.resign(state, subscriber.player, self._now()))

    async def rematch(self, subscriber: Subscriber, command: commands.Rematch) -> None:
        room = await self._own_room(subscriber, command.game)
        seat = moves.seat_of(room.log.state, subscriber.player)
        if all(ask.seat != seat for ask in room.log.state.rematch_asks):
            await self._games.check_game_limit(subscriber.player)
        side = moves.side(subscriber.player, room.log.state.terms.rules, command.fleet)
        if await room.commit(lambda state: moves.rematch(state, side, self._now())):
            return
        state = room.log.state
        if state.next_game is None:
            subscriber.send_message(messages.RematchOffered(room.game, seat))
        else:
            await subscriber.follow_game(state.next_game, command.ref)

    async def say(self, subscriber: Subscriber, command: commands.Say) -> None:
        room = await self._own_room(subscriber, command.game)
        seat = moves.seat_of(room.log.state, subscriber.player)
        if not subscriber.phrases.take():
            raise Refusal(ErrorCode.RATE_LIMITED, "That is enough talk for the moment.")
        frame = encode(messages.Said(room.game, seat, command.phrase))
        await self._store.logs.relay(room.game, frame)
        room.audience.broadcast(frame)

    async def _own_room(self, subscriber: Subscriber, code: str) -> Room:
        """A player may act in a game that this socket does not follow yet. From then on it does."""
        room = subscriber.following.get(code)
        if room is None:
            async with self._rooms.visit(code) as room:
                moves.seat_of(room.log.state, subscriber.player)
                if room.game not in subscriber.following:
                    subscriber.follow(room)
        return room
