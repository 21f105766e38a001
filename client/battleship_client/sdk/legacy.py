"""Making an `invite` or a `computer` take effect once on a 1.0 server, which ignores `request_id`.

Only a new socket's welcome can show whether such a request arrived, since it lists the player's games.
"""

from collections import deque

from battleship_client.sdk.games import Games
from battleship_client.sdk.requests import Request, Requests
from battleship_shared import ErrorCode
from battleship_shared.protocol.commands import Command, Computer, Invite
from battleship_shared.protocol.messages import Error, Invited, Message, Snapshot, Unwatched, Welcome

_UNWATCHED_KEPT = 100


class LegacyRequests:
    def __init__(self, requests: Requests, games: Games) -> None:
        self._requests = requests
        self._games = games
        self._player = ""
        self._node_has_ids = True
        self._sent_with_ids = True
        """Whether the node to which the waiting requests last went knows `request_id`."""
        self._discovered: dict[str, Invited | Snapshot | None] = {}
        """The games that a welcome has been the first to tell of, since the connection was last up."""
        self._unwatched: deque[str] = deque(maxlen=_UNWATCHED_KEPT)

    def observe(self, message: Message) -> None:
        """Call it before the pictures take the message in."""
        if isinstance(message, Welcome):
            self._player, self._node_has_ids = message.player.id, "request_id" in message.features
            for game in message.games:
                if game not in self._games and game not in self._unwatched:
                    self._discovered[game] = None
        elif isinstance(message, Invited | Snapshot) and message.game in self._discovered:
            self._discovered[message.game] = message
        elif isinstance(message, Unwatched) and self._games.is_unfinished_for(self._player, message.game):
            self._unwatched.append(message.game)

    def needs_a_new_socket(self, message: Message) -> bool:
        """After `unavailable`, sending the request again might open a second game."""
        return (
            isinstance(message, Error)
            and message.code == ErrorCode.UNAVAILABLE
            and not self._node_has_ids
            and any(request.ref == message.ref for request in self._in_doubt())
        )

    def settle(self) -> None:
        """On a socket that has caught up, answer the request that must not be sent again."""
        if not (self._sent_with_ids and self._node_has_ids):
            for request in self._in_doubt():
                found = [
                    game for game in self._discovered.values() if game and self._fits(request.command, game)
                ]
                # Of two that fit, one is another socket's, and there is no telling which.
                if len(found) == 1:
                    request.answer.set_result(found[0])
                    del self._discovered[found[0].game]
        self._discovered.clear()
        self._sent_with_ids = self._node_has_ids

    def _in_doubt(self) -> list[Request]:
        return [each for each in self._requests.unanswered if isinstance(each.command, Invite | Computer)]

    def _fits(self, command: Command | None, game: Invited | Snapshot) -> bool:
        if isinstance(command, Invite) and isinstance(game, Invited):
            return (game.rules.name, game.turn_seconds) == (command.ruleset, command.turn_seconds)
        if isinstance(command, Computer) and isinstance(game, Snapshot):
            return (
                [player.id for player in game.players] == [self._player, f"computer-{command.level}"]
                and game.rules.name == command.ruleset
                and (command.fleet is None or set(command.fleet) == set(game.fleet or ()))
                and not (game.shots[0] or game.rematch_of)
            )
        return False
