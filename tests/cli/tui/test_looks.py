import pytest
import segno

from battleship_client import Client
from battleship_client.cli.tui.labels import plain
from battleship_client.cli.tui.pages.waiting import _qr_code
from battleship_shared import RULE_SETS
from tests.cli.tui import person
from tests.cli.tui.person import playing
from tests.sdk.table import FLEET

WIDE = "戦艦大和" * 6
MARKUP = "[b]x[/] [@click=quit]:x:"


async def sees_whole(someone, *texts):
    await someone.sees(*texts)
    screen = someone.app.screen
    for widget in screen.query("Board, Action, Row"):
        if widget.region:
            assert screen.find_widget(widget).visible_region == widget.region, someone.text
    assert {strip.cell_length for strip in someone.strips} == {screen.size.width}


@pytest.mark.parametrize("rules", RULE_SETS)
async def test_every_screen_fits_80_by_24_with_the_widest_names(server, rules):
    async with Client(server.url, name=WIDE) as rival:
        invite = await rival.invite(rules, turn_seconds=600)
        async with playing(server, join=invite.game, name=WIDE[::-1], rules=rules) as ada:
            await ada.sees("invites you")
            await sees_whole(ada, WIDE, "Go to the menu")
            ada.burst("down", "enter")
            await ada.sees("Place your fleet")
            await sees_whole(ada, "Esc: back", RULE_SETS[rules].ships[-1].ship)
            ada.burst("enter")
            game = await rival.wait_for_start(invite)
            await ada.reads(r" \d+:\d\d")
            afloat = " ".join("■" * kind.length for kind in game.rules.ships)
            await sees_whole(ada, "Menu")
            assert ada.text.count(afloat) == ada.text.count(f"{len(game.rules.ships)} afloat") == 2
            await rival.resign(game)
            await ada.sees("Fair play checked")
            await sees_whole(ada, f"You win: {WIDE} resigned.", "Rematch", "Menu")
            ada.burst("escape")
            await ada.sees(" won")
            await sees_whole(ada, "Play online", "Live games")


async def test_a_smaller_window_still_plays_and_a_tiny_one_says_so(duel):
    async with duel(size=(70, 20)) as (ada, _):
        await sees_whole(ada, "Resign")
        await ada.pilot.resize_terminal(60, 15)
        await ada.sees("This window is too small")
        await ada.pilot.resize_terminal(120, 40)
        await ada.sees("Your turn", "you against Bob")
        ada.burst("enter")
        await ada.sees("You fire at E5")


def test_an_invites_qr_code_is_that_of_its_link_or_is_left_out_if_it_cannot_fit():
    link = "https://example.org/battleship/g/K7QM2XPD"
    lines = _qr_code(link).plain.split("\n")
    drawn = [[character not in light for character in line] for line in lines for light in ("█▀", "█▄")]
    assert [row[2:-2] for row in drawn[2:-3]] == [list(row) for row in segno.make_qr(link, error="l").matrix]
    assert len(lines) <= 17
    assert not _qr_code(link * 2)


async def test_a_name_is_never_markup(server):
    async with Client(server.url, name=MARKUP) as rival:
        invite = await rival.invite(listed=True)
        async with playing(server, join=invite.game) as ada:
            await ada.sees(f"{MARKUP} invites you")
            ada.burst("enter")
            await ada.sees(f"you against {MARKUP}")
            ada.burst("escape")
            await ada.sees("[b]x[/] [@cl", "Resume your game")
        await rival.resign(invite)


def test_an_escape_sequence_from_a_strange_server_never_reaches_the_terminal():
    assert plain("\x1b[2J\x9b\u202eAda").plain == "\ufffd[2J\ufffd\ufffdAda"


async def test_no_color_uses_no_colour_and_still_tells_everything_apart(server, bob, duel, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with duel(rules="streak") as (ada, _):
        for square in ("E1", "E2", "A1", "J1", "up"):
            if square == "up":
                ada.burst("up")
            else:
                ada.enters(square)
                await ada.sees(f"You fire at {square}")
        await ada.sees_cell("I1", "[·]")
        marks = [ada.cell(square)[1] for square in ("E1", "A1", "J1", "F5")] + [ada.cell("A2", "left")[1]]
        assert marks == ["×", "●", "○", "·", "■"]
        assert ada.cell("J1") == "(○)"
        await ada.press("tab")
        parts = [part for strip in ada.strips for part in strip]
        colours = {colour for part in parts for colour in (part.style.color, part.style.bgcolor)}
        assert all(colour is None or colour.is_default for colour in colours)
        assert [part.style.reverse for part in parts if "Say..." in part.text] == [True]
        assert not any(part.style.reverse for part in parts if "Resign" in part.text)


async def test_hits_are_highlighted_and_a_name_that_reads_like_one_is_not(server, fleet_file):
    async with (
        Client(server.url, name="B2: hit") as rival,
        person.duel(server, rival, fleet_file, FLEET) as (ada, _),
    ):
        ada.enters("a1")
        await ada.sees("You fire at A1: hit.")
        moves = [part for strip in ada.strips[ada.app.page.moves.region.y :] for part in strip]
        assert [part.text for part in moves if "hit" in part.text and part.style.bold] == ["A1: hit"]


async def test_the_move_list_loses_no_letter_of_a_line_that_fills_it(server):
    async with playing(server, computer="easy", fleet="random") as ada:
        await ada.sees("Your turn")
        moves = ada.app.screen.moves
        moves.tell(f"{'a' * (moves.size.width - 3)} yz")
        await ada.sees("yz")
