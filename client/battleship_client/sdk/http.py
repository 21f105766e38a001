"""What a server tells anyone over HTTP, with no guest and no socket."""

import asyncio
import urllib.request
from http.client import HTTPException
from typing import TypeVar
from urllib.error import HTTPError, URLError
from urllib.parse import urlencode

import msgspec

from battleship_client.sdk.address import DEFAULT_SERVER, Address, check_player_id
from battleship_client.sdk.errors import refusal_of, too_old
from battleship_client.sdk.forward_compat import decode_leniently
from battleship_client.sdk.transport import (
    NOT_BATTLESHIP,
    OPEN_SECONDS,
    explain_status,
    failed_to_connect,
    unreachable,
)
from battleship_shared import ErrorCode, Refusal
from battleship_shared.game.rules import DEFAULT_RULE_SET
from battleship_shared.protocol.game_code import check_game_code
from battleship_shared.protocol.listings import LiveGames, Lobby
from battleship_shared.protocol.messages import Error, Invited, PastGames, Snapshot
from battleship_shared.protocol.profiles import Leaderboard, Profile
from battleship_shared.protocol.review import Review
from battleship_shared.record.record import Record

_MAX_BODY_BYTES = 2**22
_Body = TypeVar("_Body")


async def live_games(server: str | Address = DEFAULT_SERVER, cursor: str | None = None) -> LiveGames:
    """A page of the listed games in progress. `cursor` is the `next` of the page before."""
    return await _get(
        Address.parse(server), f"/api/games{_query(cursor=cursor)}", msgspec.json.Decoder(LiveGames)
    )


async def lobby(server: str | Address = DEFAULT_SERVER) -> Lobby:
    """How many people are online, and how many are waiting to be matched."""
    missing = too_old("say who is online")
    return await _get(Address.parse(server), "/api/lobby", msgspec.json.Decoder(Lobby), missing)


async def look_up(game: str, server: str | Address = DEFAULT_SERVER) -> Snapshot | Invited:
    """A game as the public sees it, or an open invite, without following it."""
    decoder: msgspec.json.Decoder[Snapshot | Invited] = msgspec.json.Decoder(Snapshot | Invited)
    return await _get(Address.parse(server), f"/api/games/{check_game_code(game)}", decoder)


async def game_record(game: str, server: str | Address = DEFAULT_SERVER) -> Record:
    """A finished game in full. Until it is over, this raises `game_not_over`."""
    path = f"/api/games/{check_game_code(game)}/record"
    return await _get(Address.parse(server), path, msgspec.json.Decoder(Record))


async def game_review(game: str, server: str | Address = DEFAULT_SERVER) -> Review:
    """The server's estimate of how good and how lucky each shot of a finished game was."""
    path = f"/api/games/{check_game_code(game)}/review"
    return await _get(Address.parse(server), path, msgspec.json.Decoder(Review))


async def player_profile(player: str, server: str | Address = DEFAULT_SERVER) -> Profile:
    """What anyone may see of the player with that id."""
    path = f"/api/players/{check_player_id(player)}"
    return await _get(Address.parse(server), path, msgspec.json.Decoder(Profile), too_old("show profiles"))


async def player_games(
    player: str, server: str | Address = DEFAULT_SERVER, cursor: str | None = None
) -> PastGames:
    """A page of that player's finished games that were listed or rated, newest first."""
    path = f"/api/players/{check_player_id(player)}/games{_query(cursor=cursor)}"
    page = await _get(Address.parse(server), path, msgspec.json.Decoder(LiveGames), too_old("show profiles"))
    return PastGames(page.games, page.next)


async def leaderboard(
    server: str | Address = DEFAULT_SERVER,
    rules: str = DEFAULT_RULE_SET,
    *,
    bots: bool = False,
    cursor: str | None = None,
) -> Leaderboard:
    """A page of the people's ladder under those rules, or of the bots', best first."""
    path = f"/api/leaderboard{_query(ruleset=rules, bots='1' if bots else None, cursor=cursor)}"
    missing = too_old("have a leaderboard")
    return await _get(Address.parse(server), path, msgspec.json.Decoder(Leaderboard), missing)


def _query(**fields: str | None) -> str:
    query = urlencode({name: value for name, value in fields.items() if value is not None})
    return query and f"?{query}"


async def _get(
    address: Address, path: str, decoder: msgspec.json.Decoder[_Body], missing: Refusal | None = None
) -> _Body:
    """`missing` is what a 404 for the route itself means, where not every release has it."""
    try:
        status, body = await asyncio.to_thread(_fetch, address, path)
    except URLError as fault:
        raise failed_to_connect(address, fault.reason) from fault
    except OSError as fault:
        raise failed_to_connect(address, fault) from fault
    except HTTPException as fault:
        raise unreachable(address, NOT_BATTLESHIP) from fault
    if status == 404 and missing is not None and not _names_no_player(body):
        raise missing
    try:
        if status == 200 and (read := decode_leniently(body, decoder.decode)) is not None:
            return read
        error = msgspec.json.decode(body, type=Error)
    except (msgspec.DecodeError, RecursionError) as fault:
        raise unreachable(address, explain_status(status)) from fault
    raise refusal_of(error)


def _names_no_player(body: bytes) -> bool:
    try:
        return msgspec.json.decode(body, type=Error).code == ErrorCode.NO_SUCH_PLAYER
    except (msgspec.DecodeError, RecursionError):
        return False


def _fetch(address: Address, path: str) -> tuple[int, bytes]:
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({} if address.is_local else None))
    try:
        response = opener.open(address.url + path, timeout=OPEN_SECONDS * 2)
    except HTTPError as refused:
        response = refused
    with response:
        return response.status, response.read(_MAX_BODY_BYTES)
