"""Play the same games on this server and on three peers, and print our shots per CPU-second over theirs.

Needs Linux, two idle cores, node, npm and redis-server.
"""

import argparse
import contextlib
import json
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import rig

PEERS = ["colyseus", "colyseus+redis", "boardgameio"]


def install() -> Path:
    """The peers are installed outside the checkout."""
    kit = Path(tempfile.gettempdir()) / "battleship-peers"
    shutil.copytree(Path(__file__).with_name("peers"), kit, dirs_exist_ok=True, copy_function=shutil.copyfile)
    if not (kit / "node_modules").exists():
        subprocess.run(["npm", "install", "--silent"], cwd=kit, check=True)
    return kit


def measure(name: str, kit: Path, options: argparse.Namespace) -> dict[str, Any]:
    """`name` is that of a peer, or `battleship`, or the path of a Python that has this server."""
    ours = name not in PEERS
    driver = "battleship" if ours else name.removesuffix("+redis")
    with contextlib.ExitStack() as stack:
        stores = [stack.enter_context(rig.redis())] if ours or name == "colyseus+redis" else []
        if ours:
            python = sys.executable if name == "battleship" else name
            server = stack.enter_context(rig.server(stores[0], command=(python, *rig.SERVER[1:])))
        else:
            port, urls = rig.free_port(), [f"redis://127.0.0.1:{store.port}" for store in stores]
            server = stack.enter_context(rig.listening(port, "node", kit / f"{driver}.mjs", port, *urls))
        pids = ",".join(str(each.process.pid) for each in [*stores, server])
        load = options.games, options.seconds, pids, options.think
        drive = ["taskset", "-c", 1, "node", "drive.mjs", driver, server.port, *load]
        output = subprocess.check_output(list(map(str, drive)), cwd=kit)
    return dict(json.loads(output.splitlines()[-1]), peer=name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seconds", type=int, default=6)
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--think", type=float, default=0, help="the mean pause before a shot, in seconds")
    parser.add_argument("--peer", action="append", choices=PEERS, help="compare with these only")
    parser.add_argument(
        "--python", action="append", default=[], help="also run the server of this virtualenv's Python"
    )
    parser.add_argument("--chart", type=Path, help="also draw the medians, as SVG, into this file")
    options = parser.parse_args()
    kit, peers = install(), options.peer or PEERS
    costs: dict[str, list[float]] = {name: [] for name in ["battleship", *peers, *options.python]}
    for _ in range(options.rounds):
        for name, each in costs.items():
            run = measure(name, kit, options)
            print(json.dumps(run), flush=True)
            each.append(run["cpu_us_per_shot"])
    medians = {name: statistics.median(each) for name, each in costs.items()}
    for name in "battleship", *options.python:
        print(f"{name}: {medians[name]:.0f} us a shot")
        for peer in peers:
            ratios = [theirs / ours for theirs, ours in zip(costs[peer], costs[name], strict=True)]
            ratio = f"{statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"
            print(f"  {peer}: {medians[peer]:.0f} us; ours over theirs {ratio}")
    if options.chart:
        options.chart.write_text(
            chart({name: medians[name] for name in ("battleship", *peers)}), encoding="utf-8"
        )


def chart(costs: dict[str, float]) -> str:
    labels = {
        "colyseus": "Colyseus, in memory",
        "colyseus+redis": "Colyseus, saving each shot",
        "battleship": "This server, saving each shot",
        "boardgameio": "boardgame.io, in memory",
    }
    parts = [
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 640 180" style="font: 14px sans-serif">',
        '<rect width="640" height="180" rx="6" fill="#fff"/>',
        '<text x="16" y="26" font-weight="bold">CPU time for a shot, in microseconds (less is better)</text>',
    ]
    for row, name in enumerate(sorted(costs, key=costs.__getitem__)):
        top, width = 44 + 32 * row, round(360 * costs[name] / max(costs.values()))
        colour = "#c2410c" if name == "battleship" else "#64809b"
        parts += [
            f'<text x="216" y="{top + 17}" text-anchor="end">{labels[name]}</text>',
            f'<rect x="226" y="{top}" width="{width}" height="24" fill="{colour}"/>',
            f'<text x="{232 + width}" y="{top + 17}">{costs[name]:.0f}</text>',
        ]
    return "\n".join([*parts, "</svg>\n"])


if __name__ == "__main__":
    main()
