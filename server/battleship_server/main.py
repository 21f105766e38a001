"""The `battleship-server` command."""

import asyncio
import contextlib
import logging
import socket
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from battleship_server import address
from battleship_server.banner import banner
from battleship_server.errors import StartupError
from battleship_server.hub.hub import open_hub
from battleship_server.settings import DAY, MAX_TURN_SECONDS, MINUTE, Retention, Settings
from battleship_server.store.embedded import EmbeddedRedis, default_data_dir
from battleship_server.store.endpoint import Endpoint
from battleship_server.web.server import Server

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


def _period(help: str) -> Any:
    def check(value: float) -> float:
        if not 0 < value <= 36_500:
            raise typer.BadParameter("it must be more than 0, and at most 36500.")
        return value

    return typer.Option(help=help, callback=check)


@app.command(context_settings={"auto_envvar_prefix": "BATTLESHIP", "help_option_names": ["-h", "--help"]})
def serve(
    host: Annotated[str | None, typer.Option(help="Address to listen on. [default: 127.0.0.1]")] = None,
    lan: Annotated[bool, typer.Option("--lan", help="Let friends on the same network in.")] = False,
    port: Annotated[
        int, typer.Option(min=0, max=65535, help="Port to listen on; 0 picks a free one.")
    ] = 8000,
    public_url: Annotated[str | None, typer.Option(help="The address that invite links start with.")] = None,
    redis_url: Annotated[
        str | None, typer.Option(help="A Redis or Valkey 7+, or any node of a cluster.")
    ] = None,
    data_dir: Annotated[Path | None, typer.Option(help="Where the embedded Redis keeps its data.")] = None,
    turn_seconds: Annotated[
        int, typer.Option(min=1, max=MAX_TURN_SECONDS, help="A matched game's clock.")
    ] = 30,
    keep_games_days: Annotated[float, _period("How long a finished game is kept.")] = Retention.games / DAY,
    keep_bot_games_days: Annotated[float, _period("The same, between two bots.")] = Retention.bot_games / DAY,
    keep_guests_days: Annotated[float, _period("How long an absent guest is kept.")] = Retention.guests / DAY,
    abandon_idle_days: Annotated[float, _period("End an unclocked game idle for this long.")] = Retention.idle
    / DAY,
    abandon_unattended_minutes: Annotated[
        float, _period("End a clocked game that nobody is connected to, this long after its deadline.")
    ] = Retention.unattended / MINUTE,
) -> None:
    """Run a Battleship server. Without --redis-url it starts a Redis of its own."""
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s")
    retention = Retention(
        games=_milliseconds(keep_games_days, DAY),
        bot_games=_milliseconds(keep_bot_games_days, DAY),
        guests=_milliseconds(keep_guests_days, DAY),
        idle=_milliseconds(abandon_idle_days, DAY),
        unattended=_milliseconds(abandon_unattended_minutes, MINUTE),
    )
    reach = address.choose_reach(host, lan)
    public_url = address.check_public_url(public_url) if public_url else None
    with contextlib.ExitStack() as stack:
        listener = stack.enter_context(address.listen(reach.host, port))
        port = listener.getsockname()[1]
        if redis_url:
            storage = f"Redis at {Endpoint(redis_url).address}"
        else:
            folder = data_dir or default_data_dir()
            storage, redis_url = str(folder), stack.enter_context(EmbeddedRedis(folder)).url
        settings = Settings(turn_seconds, public_url or reach.lan_url(port), retention)
        greeting = banner(reach.local_url(port), settings.public_url, storage)
        with asyncio.Runner(loop_factory=_loop_factory()) as runner:
            runner.run(_run(listener, redis_url, settings, greeting))


async def _run(listener: socket.socket, redis_url: str, settings: Settings, greeting: str) -> None:
    async with open_hub(redis_url, settings) as hub:
        await Server(hub, lambda: print(greeting, flush=True)).serve([listener])


def _milliseconds(count: float, unit: int) -> int:
    return max(1, round(count * unit))


def _loop_factory() -> Callable[[], asyncio.AbstractEventLoop] | None:
    if sys.platform == "win32":
        return None
    import uvloop

    return uvloop.new_event_loop


def main() -> None:
    try:
        app(prog_name="battleship-server")
    except StartupError as fault:
        sys.exit(str(fault))
