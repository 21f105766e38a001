"""`Client`, which joins the calls of every subject in one class."""

from battleship_client.sdk.calls.games import GameCalls
from battleship_client.sdk.calls.players import PlayerCalls
from battleship_client.sdk.calls.tournaments import TournamentCalls


class Client(GameCalls, PlayerCalls, TournamentCalls):
    """One player: `async with Client(server) as client`.

    A call outlasts a lost connection: it waits, takes effect once, and returns the true result. What the
    server refuses raises `Refusal`. Given several nodes of one server, the client moves on to the next
    whenever one fails. docs/sdk.md describes the options.
    """
