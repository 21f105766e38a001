"""One game on one node: its log, its followers, and what they are told."""

from collections.abc import Callable

from msgspec.structs import replace

from battleship_server.hub.games.create import GameCreator
from battleship_server.hub.games.log import GameLog
from battleship_server.hub.rooms.audience import Audience, Follower
from battleship_server.hub.rooms.presence import Presence
from battleship_server.hub.services import Services
from battleship_server.store.redis.router import Unavailable
from battleship_shared import Refusal
from battleship_shared.protocol import messages, views
from battleship_shared.protocol.codec import encode
from battleship_shared.record import entries


class Room:
    def __init__(
        self, services: Services, games: GameCreator, game: str, on_change: "Callable[[Room], None]"
    ) -> None:
        self.game = game
        self.log = GameLog(services, game, self._announce, games.file_away_soon)
        self.audience = Audience(services.background)
        self.presence = Presence(services, game, self.audience)
        self.users = 0
        """How many commands and chores are working on the room just now."""
        self.auto_moving = False
        self._services = services
        self._on_change = on_change
        self._check_due = self._checking = False
        self._stop_listening = services.store.logs.listen(game, self)

    async def load(self) -> None:
        # In this order: other nodes publish their entries only once this one is known to hold the game.
        await self.presence.report()
        await self.log.refresh()

    def close(self) -> None:
        self._stop_listening()
        self.presence.stop()
        self._check_due = False
        # This was the room's one reference cycle, so it is now freed without the garbage collector.
        self.log.on_change = lambda _: None

    def admit(self, follower: Follower, ref: str | None = None, seek_id: str | None = None) -> None:
        """Send a follower the game as they may see it, and from now on every event after that."""
        self.log.state.check_viewable()
        self.audience.add(follower, self.log.state.seat_of(follower.player_id))
        view = replace(self._view(follower.player_id), ref=ref)
        follower.send(encode(replace(view, seek_id=seek_id) if seek_id else view))
        self.presence.changed()
        self._on_change(self)

    def dismiss(self, follower: Follower) -> None:
        self.audience.remove(follower)
        self.presence.changed()

    def check(self) -> None:
        """Compare notes with Redis soon, because a hint may have been lost."""
        self._check_due = True
        if not self._checking:
            self._checking = True
            self._services.background.spawn(self._check_until_current())

    def on_entry(self, previous: bytes, entry: bytes) -> None:
        if not self.log.offer(previous, entry):
            self.check()

    def on_attendance(self) -> None:
        self.presence.changed()

    def on_frame(self, frame: bytes) -> None:
        self.audience.broadcast(frame)

    def on_subscribed(self) -> None:
        self.check()

    async def _check_until_current(self) -> None:
        try:
            while self._check_due:
                self._check_due = False
                await self.load()
        except Unavailable:
            self.log.confirmed_at = 0
        except Refusal as gone:
            self._drop_followers(gone)
        finally:
            self._checking = False

    def _announce(self, entry: entries.Entry | None) -> None:
        state, audience = self.log.state, self.audience
        match entry:
            case entries.ShotsFired():
                audience.broadcast(encode(views.fired(state)))
                if state.over:
                    audience.broadcast(encode(views.ended(state)))
            case entries.GameEnded():
                audience.broadcast(encode(views.ended(state)))
            case entries.RematchAsked():
                audience.broadcast(encode(messages.RematchOffered(self.game, entry.seat)))
            case entries.RematchOpened():
                audience.broadcast_to_spectators(encode(messages.NextGame(self.game, entry.next_game)))
                for player in audience.players:
                    player.follow_soon(entry.next_game)
            case _ if audience:
                self._send_views()
        self._on_change(self)

    def _send_views(self) -> None:
        state, audience = self.log.state, self.audience
        try:
            state.check_viewable()
        except Refusal as withdrawn:
            self._drop_followers(withdrawn)
            return
        for follower in audience.everyone:
            seat = state.seat_of(follower.player_id)
            if seat != audience.players.get(follower):
                audience.add(follower, seat)
                self.presence.changed()
        for player in audience.players:
            player.send(encode(self._view(player.player_id)))
        if audience.spectators:
            audience.broadcast_to_spectators(encode(self._view(None)))

    def _view(self, viewer: str | None) -> messages.Snapshot | messages.Invited:
        state = self.log.state
        return views.view(state, viewer, self.presence.show(state), self._services.settings.public_url)

    def _drop_followers(self, cause: Refusal) -> None:
        frame = encode(messages.Error(cause.code, cause.message, self.game))
        for follower in self.audience.everyone:
            follower.send(frame)
            follower.unfollow(self.game)
