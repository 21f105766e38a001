import pytest
from playwright.async_api import expect

from tests.browser.tab import PHONE, SHARED_LOOP, Duel

pytestmark = SHARED_LOOP


@pytest.mark.parametrize(
    "device",
    [{"color_scheme": "light"}, {"color_scheme": "dark", **PHONE}],
    ids=["light desktop", "dark phone"],
)
async def test_no_screen_has_an_axe_violation_or_scrolls_sideways(visit, wire, server, audit, device):
    async def join(tab):
        await audit(tab, "invites you")
        await tab.button("Join").click()

    tab = await visit(**device)
    await tab.button("Play online").click()
    await audit(tab, "Waiting for")
    await tab.button("Cancel").click()
    await tab.button("Invite a friend").click()
    await audit(tab, "Withdraw invite")
    await tab.button("Withdraw invite").click()
    await tab.button("Play online").wait_for()

    duel = await Duel.begin(tab, await wire("W" * 24), join, turn_seconds=600)
    await duel.exchange("E1", "E2", "A1")
    await audit(tab, "Your turn")
    await audit(watcher := await visit(tab.page.url, **device), "Keep watching")
    await watcher.page.goto(f"{server.url}/g/22222222")
    await audit(watcher, "Nothing in these waters.")
    await watcher.page.goto(f"{server.url}/no/such/page")
    await audit(watcher, "There is no page at this address.")
    await tab.button("Resign").click()
    await audit(tab, "Resign this game?")
    await duel.concede()
    await tab.button("Review").click()
    await audit(tab, "All of these are estimates.")
    await tab.page.get_by_role("link", name="New game").click()
    await tab.text("More options").click()
    await audit(tab, "Won")


async def test_a_shot_is_animated_unless_motion_is_reduced(new_tab, wire):
    record = (
        "window.played = []; addEventListener('animationstart', (event) => played.push(event.animationName))"
    )
    tab = await new_tab(prepare=lambda page: page.add_init_script(record))
    await Duel.begin(tab, await wire(), ruleset="streak")
    frames = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => done(played))))"
    await tab.fire("E1")
    assert await tab.page.evaluate(frames) == []
    await tab.page.emulate_media(reduced_motion="no-preference")
    await tab.fire("E2")
    await expect(tab.square("E2")).to_have_accessible_name("E2, sunk, destroyer, last shot")
    assert {"land", "ripple", "sink"} <= set(await tab.page.evaluate(frames))
