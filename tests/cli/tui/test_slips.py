"""Double presses, other keyboards, and work that must not be thrown away."""

import asyncio

import pytest
from textual import events

from battleship_client import Client
from battleship_client.cli.tui.pages import menu
from tests.cli.tui.person import playing
from tests.sdk.table import begin
from tests.support.players import second_device


def types(ada, character):
    ada.app.post_message(events.Key(character, character))


def taps(ada, label):
    """Through the application, as a terminal's mouse reports come."""
    y, line = next(each for each in enumerate(ada.text.split("\n")) if label in each[1])
    for kind in (events.MouseDown, events.MouseUp):
        ada.app.post_message(kind(None, line.index(label), y, 0, 0, 1, False, False, False))


async def arranged(ada):
    await ada.clicks("Arrange your fleet")
    await ada.sees("Place your fleet")
    before = ada.ships("fleet")
    await ada.press("s")
    await ada.until(lambda: ada.ships("fleet") != before)
    return ada.ships("fleet")


@pytest.mark.parametrize(("shuffle", "rotate", "leave"), ["ыкй", "ІКЙ", "σρ;", "SRQ"])  # noqa: RUF001
async def test_letter_shortcuts_go_by_the_key_on_any_layout(server, fleet_file, shuffle, rotate, leave):
    async with playing(server, fleet=fleet_file) as ada:
        await ada.clicks("Cancel")
        await ada.clicks("Arrange your fleet")
        await ada.sees("A1  across")
        types(ada, rotate)
        await ada.sees("A1  down")
        before = ada.ships("fleet")
        types(ada, shuffle)
        await ada.until(lambda: ada.ships("fleet") != before)
        await ada.press("enter")
        await ada.sees("Play online")
        types(ada, leave)
        await ada.leaves()


async def test_a_second_enter_does_not_act_on_the_next_screen(server, double_press):
    async with playing(server, invite=True, fleet="random") as ada:
        await ada.sees("Withdraw")
        double_press()
        await ada.press("down", "enter")
        await ada.sees("The invite is withdrawn.")
        await ada.press("enter", "down", "down", "enter")
        await ada.sees("Medium", "Your turn")
        await ada.press("enter")
        ada.enters("j1")
        await ada.sees("You fire at J1")
        assert "E5" not in [turn.shots[0].square for turn in ada.app.page.game.turns if turn.by == 0]


async def test_a_second_click_does_not_act_on_the_next_screen(server, pool, double_press):
    async with playing(server, fleet="random", pool=pool) as ada:
        await ada.sees("Cancel")
        double_press()
        taps(ada, "Cancel")
        await ada.sees("Play online")
        taps(ada, "Play online")
        await ada.press("down", "enter")
        await ada.sees("Waiting for your friend")


async def test_an_arranged_fleet_outlasts_esc_other_rules_and_a_withdrawn_invite(server):
    async with playing(server, menu=True) as ada:
        fleet = await arranged(ada)
        await ada.press("escape")
        await ada.clicks("Rules")
        await ada.sees("streak")
        assert ada.ships("fleet") == fleet
        await ada.clicks("Invite a friend")
        await ada.clicks("Withdraw")
        await ada.sees("The invite is withdrawn.")
        assert ada.ships("fleet") == fleet


async def test_a_game_that_opens_by_itself_keeps_the_fleet_and_the_name_in_hand(server, home, bob):
    async with playing(server, menu=True) as ada:
        fleet = await arranged(ada)
        await ada.press("enter")
        await ada.sees("Play online")
        ada.app.screen.query_one("#name").focus()
        await ada.press("ctrl+u", *"Grace")
        async with second_device(server, home) as phone:
            await phone.join(await bob.invite())
            await ada.sees("you against Bob")
        await ada.press("escape")
        await ada.sees("Play online", "Grace")
        assert ada.ships("fleet") == fleet


async def test_the_live_list_does_not_shift_under_the_pointer(start_server, monkeypatch):
    monkeypatch.setattr(menu, "_REFRESH_SECONDS", 0.2)
    server = start_server()
    async with (
        Client(server.url, name="Bob") as bob,
        Client(server.url, name="Zed") as zed,
        playing(server, menu=True) as ada,
    ):
        first, _ = await begin(bob, zed, listed=True)
        await ada.sees("Bob v Zed")
        await ada.pilot.hover("#live")
        await bob.resign(first)
        for _ in range(2):
            await begin(zed, bob, listed=True)
        await ada.sees("Zed v Bob")
        assert ada.text.index("Bob v Zed") < ada.text.index("Zed v Bob")
        await ada.pilot.hover("#name")
        await ada.no_longer_sees("Bob v Zed")


async def test_a_pages_job_stops_before_its_widgets_are_taken_away(server):
    screens = set()
    async with playing(server, menu=True) as ada:
        await ada.sees("a friend's code or link")
        menu = ada.app.screen

        async def use_a_widget():
            while True:
                screens.add(menu.bar.screen)
                await asyncio.sleep(0)

        menu.start(use_a_widget)
        await ada.until(lambda: screens)
    assert screens == {menu}
