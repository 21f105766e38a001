"""`hello` and `rename`: who a socket is, and which games it comes back to."""

from contextlib import AsyncExitStack

from battleship_server.hub.games.finish import Finisher
from battleship_server.hub.games.log import Unreadable
from battleship_server.hub.players.devices import Devices
from battleship_server.hub.players.names import random_name
from battleship_server.hub.rooms.registry import RoomRegistry
from battleship_server.hub.rooms.room import Room
from battleship_server.hub.rooms.subscriber import Socket, Subscriber
from battleship_server.hub.services import Services
from battleship_server.hub.work_budget import Cost, WorkBudget
from battleship_server.settings import MINUTE
from battleship_server.store.redis.router import Unavailable
from battleship_shared import ErrorCode, Player, Refusal
from battleship_shared.game.player import check_name
from battleship_shared.protocol.codec import unsupported_version
from battleship_shared.protocol.commands import VERSION, Hello, Rename
from battleship_shared.protocol.messages import Welcome

FEATURES = ("request_id", "rename", "claim", "withdraw", "cancel_by_id")


class SignIn:
    def __init__(self, services: Services, rooms: RoomRegistry, finisher: Finisher, devices: Devices) -> None:
        self._services = services
        self._store = services.store
        self._rooms = rooms
        self._finisher = finisher
        self._devices = devices

    async def hello(self, hello: Hello, socket: Socket) -> Subscriber:
        if hello.version != VERSION:
            raise unsupported_version()
        player, token = await self._identify(hello)
        subscriber = Subscriber(self._services, self._rooms, player, socket)
        async with AsyncExitStack() as visits:
            rooms = await self._open_games(player, visits, socket.budget) if hello.token else []
            rooms = [room for room in rooms if not room.log.state.over]
            games = tuple(room.game for room in rooms)
            subscriber.send_message(
                Welcome(player, token, games, self._services.node.now(), FEATURES, ref=hello.ref)
            )
            for room in rooms:
                subscriber.follow(room)
        self._devices.add(subscriber, is_new=hello.token is None)
        if hello.token and hello.name:
            self._devices.announce_name(player.id)
        return subscriber

    async def rename(self, subscriber: Subscriber, command: Rename) -> None:
        name = check_name(command.name)
        if not await self._store.guests.rename(subscriber.player_id, name):
            raise Refusal(ErrorCode.BAD_TOKEN, "This server no longer knows you. Connect again.")
        subscriber.take_name(name, command.ref)
        self._devices.announce_name(subscriber.player_id)

    async def _identify(self, hello: Hello) -> tuple[Player, str]:
        name = None if hello.name is None else check_name(hello.name)
        if hello.token is None:
            return await self._store.guests.create(name or random_name(), hello.bot)
        player = await self._store.guests.resume(hello.token, name)
        if player is None:
            raise Refusal(ErrorCode.BAD_TOKEN, "This server does not know that token. Say hello without one.")
        return player, hello.token

    async def _open_games(self, player: Player, visits: AsyncExitStack, budget: WorkBudget) -> list[Room]:
        """The games that the player's list names, which is mended wherever a crash left it wrong."""
        rooms = []
        for game, listed_at in (await self._store.indexes.open_games(player.id)).items():
            await budget.turn(Cost.COMMAND)
            try:
                room = await visits.enter_async_context(self._rooms.visit(game))
            except Unavailable:
                raise
            except Unreadable:
                continue
            except Refusal:
                room = None
            if room and room.log.state.seat_of(player.id) is not None:
                rooms.append(room)
                if room.log.state.over:
                    self._finisher.finish_soon(room.log.state)
            # A fresh entry may belong to a game that is being created this instant.
            elif self._services.node.now() - listed_at > MINUTE:
                await self._store.indexes.forget_for_player(player.id, game)
        return rooms
