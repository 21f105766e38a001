"""A copy of the embedded Redis, made while it runs, that serves as a data folder."""

import asyncio
import os
import shutil
import tempfile
from pathlib import Path

import click

from battleship_server.store.embedded.data_folder import DataFolder
from battleship_server.store.redis.endpoint import FAILURES, Endpoint, describe, read_info

_POLL_SECONDS = 0.05
_BASE = "appendonly.aof.1.base.rdb"


async def take_snapshot(url: str, folder: DataFolder) -> Path:
    """Of one instant, after this call began."""
    redis = Endpoint(url)

    async def when_idle() -> dict[str, str]:
        while True:
            info = read_info(await redis.ask(redis.address, "INFO", "persistence"))
            if info["rdb_bgsave_in_progress"] == info["aof_rewrite_in_progress"] == "0":
                return info
            await asyncio.sleep(_POLL_SECONDS)

    try:
        await when_idle()
        await redis.ask(redis.address, "BGSAVE")
        saved = (await when_idle())["rdb_last_bgsave_status"] == "ok"
    except FAILURES as fault:
        raise click.ClickException(f"Redis did not take a snapshot: {describe(fault)}.") from None
    if not saved:
        raise click.ClickException(f"Redis could not save a snapshot. Is its disk full? See {folder.log}")
    return folder.files / "dump.rdb"


def check_is_new(target: Path) -> None:
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise click.ClickException(f"{target} already exists, and is left as it is. Name a new folder.")


def write_backup(snapshot: Path, source: DataFolder, target: Path) -> None:
    """It takes its place only once it is whole."""
    target.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="unfinished-", dir=target) as temporary:
        draft = DataFolder(Path(temporary))
        draft.files.mkdir(mode=0o700)
        logs = draft.files / "appendonlydir"
        logs.mkdir()
        shutil.move(snapshot, logs / _BASE)
        (logs / "appendonly.aof.manifest").write_text(f"file {_BASE} seq 1 type b\n")
        if maker := source.maker():
            draft.note_maker(maker)
        for file in logs.iterdir():
            with file.open("rb") as written:
                os.fsync(written.fileno())
        draft.files.rename(DataFolder(target).files)
