"""A tournament on the full screen: its page, and watching its games from there."""

import contextlib

from battleship_client import Client
from battleship_client.cli.concurrency import first
from battleship_client.cli.flows.tournament import latest
from battleship_client.cli.flows.ui import Back
from battleship_client.cli.flows.watch import WatchFlow
from battleship_client.cli.text.tournaments import due_by
from battleship_client.cli.tui.app import BattleshipApp
from battleship_client.cli.tui.pages.page import Choice
from battleship_client.cli.tui.pages.tournament import TournamentPage
from battleship_client.cli.tui.watch import ScreenWatchUI


async def show_tournament(app: BattleshipApp, client: Client, code: str, *, playing: bool) -> Choice:
    """Return an entrant's next choice. A spectator has none, and ends by going back."""
    while True:
        page = app.page
        if not (isinstance(page, TournamentPage) and page.tournament.tournament == code):
            leave = "Menu" if playing else "Quit"
            page = await app.show(TournamentPage(client, latest(client, code), leave, playing=playing))
        choice = await page.choice()
        if choice not in (Choice.OPEN, Choice.WATCH):
            return choice
        watching = WatchFlow(client, ScreenWatchUI(app, client, "Standings"), tournament=code)
        with contextlib.suppress(Back):
            await first(watching.run(page.game if choice is Choice.OPEN else None), _until_due(client, code))


async def _until_due(client: Client, code: str) -> None:
    """Somebody who is watching while they wait comes back when it is time to get ready."""

    def is_due() -> bool:
        return due_by(latest(client, code)) is not None

    await client.wait_until(lambda: not is_due())
    await client.wait_until(is_due)
