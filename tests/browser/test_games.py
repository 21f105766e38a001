import asyncio
import re
import sys

from playwright.async_api import expect

from tests.browser.tab import ENEMY, OWN, SHARED_LOOP, Duel
from tests.support.processes import clean_environment
from tests.support.wire import FLEET, HITS, SQUARES

pytestmark = SHARED_LOOP


async def test_two_browsers_play_a_whole_game_while_a_third_watches(visit):
    tabs = {"Ada": await visit(), "Bob": await visit()}
    for name, tab in tabs.items():
        await tab.rename(name)
        await tab.button("Play online").click()
    await expect(tabs["Ada"].heading).to_contain_text("turn")
    winner, loser = tabs if await tabs["Ada"].heading.inner_text() == "Your turn" else reversed(tabs)
    first, second = tabs[winner], tabs[loser]
    await second.reads(f"{winner}’s turn")
    await expect(first.page).to_have_title("● Your turn · Battleship")
    await expect(second.page).to_have_title(f"{winner}’s turn · Battleship")
    fleets = {name: await tab.ships() for name, tab in tabs.items()}
    hits = [square for ship in fleets[loser].values() for square in ship]
    misses = [square for square in SQUARES if all(square not in ship for ship in fleets[winner].values())]

    watcher = await visit(first.page.url)
    await first.sees("1 watching")
    await first.fire(hits[0])
    await watcher.finds(f"{hits[0]}, hit, last shot", f"{loser}’s waters")
    assert await watcher.ships(f"{loser}’s waters") == await first.ships(ENEMY) == {}
    await second.button("Nice shot").click()
    await first.hears(f"{loser} said: Nice shot.")
    for miss, hit in zip(misses, hits[1:], strict=False):
        await second.fire(miss)
        await first.fire(hit)

    await first.reads("You won")
    await second.reads(f"{winner} won")
    await watcher.sees(f"{loser}’s fleet went down in 17 shots.")
    await expect(watcher.page.get_by_role("list", name="Moves").get_by_role("listitem")).to_have_count(33)
    assert await second.ships(ENEMY) == await watcher.ships(f"{winner}’s waters") == fleets[winner]
    await second.sees("Both fleets match the commitments that this browser saw at the start")

    await watcher.button("Keep watching").click()
    await second.button("Rematch").click()
    await first.button("Accept rematch").click()
    for tab in (first, second, watcher):
        await expect(tab.heading).to_contain_text("turn")
    assert first.game == second.game == watcher.game
    assert await first.ships() != fleets[winner]


async def test_a_browser_plays_a_terminal(visit, server, tmp_path):
    tab = await visit()
    await tab.button("Invite a friend").click()
    link = await tab.page.get_by_label("Invite link").input_value()
    (tmp_path / "fleet").write_text("".join(f"{ship['ship']} {ship['origin']} across\n" for ship in FLEET))
    terminal = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "battleship_client", "play", "--plain", "--join", link),
        *("--name", "Terry", "--fleet", tmp_path / "fleet"),
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        env=clean_environment(BATTLESHIP_HOME=str(tmp_path)),
    )
    try:
        await tab.grid(ENEMY).wait_for()
        taken = {square for ship in (await tab.ships()).values() for square in ship}
        terminal.stdin.write("".join(f"{square}\n" for square in SQUARES if square not in taken).encode())
        terminal.stdin.close()
        for square in HITS:
            await tab.fire(square)
        await tab.sees("Terry’s fleet went down in 17 shots.")
        assert "You lose" in (await terminal.stdout.read()).decode()
        assert await terminal.wait() == 0
    finally:
        if terminal.returncode is None:
            terminal.kill()
            await terminal.communicate()


async def test_a_double_click_is_one_shot_and_a_repeat_is_none(new_tab, wire):
    duel = await Duel.begin(tab := await new_tab(), await wire(), ruleset="streak")
    await tab.square("A1").dblclick()
    await tab.finds("A1, hit")
    await tab.square("A1").click(force=True)
    await tab.hears("You have fired at A1 already.")
    await tab.fire("A2")
    fired = [await duel.rival.until("fired", by=1) for _ in "12"]
    assert [event["shots"][0]["square"] for event in fired] == ["A1", "A2"]
    await expect(tab.page.get_by_role("complementary")).to_be_empty()


async def test_a_salvo_is_picked_and_then_fired_as_one(new_tab, wire):
    duel = await Duel.begin(tab := await new_tab(), await wire(), ruleset="salvo")
    await tab.reads("Your turn: 5 shots")
    for square in ("E1", "E2", "J1", "A1", "J1"):
        await tab.square(square).click()
    await tab.finds("A1, picked")
    await expect(tab.button("Fire salvo: pick 2 more")).to_be_disabled()
    for square in ("J9", "J10"):
        await tab.square(square).click()
    await tab.button("Fire salvo").click()
    await tab.hears("You fired at E1: hit, E2: destroyer sunk, A1: hit, J9: miss, J10: miss.")
    await tab.sees("Destroyer, 2 long, sunk")
    await duel.answer(shots=4)
    await tab.reads("Your turn: 5 shots")


async def test_squares_beside_hits_and_wrecks_are_ruled_out_where_ships_may_not_touch(new_tab, wire):
    places = {"battleship": "A1", "cruiser": "C1 C5", "destroyer": "E1 E4 E7", "submarine": "G1 G3 G5 I9"}
    fleet = [
        {"ship": ship, "origin": origin, "direction": "horizontal"}
        for ship in places
        for origin in places[ship].split()
    ]
    duel = await Duel.begin(tab := await new_tab(), await wire(), fleet=fleet, ruleset="russian")
    await tab.fire("A2")
    await tab.fire("I9")
    ruled_out = [name.partition(",")[0] for name in await tab.names(ENEMY) if "ruled out" in name]
    assert ruled_out == ["B1", "B3", "H8", "H9", "H10", "I8", "I10", "J8", "J9", "J10"]

    await tab.square("B1").click(force=True)
    await tab.sees("No ship can be at B1, since ships may not touch. It is still your turn.")
    await tab.fire("A1")
    fired = [(await duel.rival.until("fired", by=1))["shots"][0]["square"] for _ in range(3)]
    assert fired == ["A2", "I9", "A1"]


async def test_the_clock_counts_down_by_the_servers_time_and_an_absent_opponent_is_shown(new_tab, wire):
    tab = await new_tab(prepare=lambda page: page.clock.install(time="2001-01-01"))
    duel = await Duel.begin(tab, await wire(), turn_seconds=600)
    await expect(tab.page.get_by_role("timer")).to_have_text(re.compile(r"^5[4-9]\d$"))
    await duel.rival.close()
    await tab.sees("away")


async def test_resigning_asks_first(new_tab, wire):
    duel = await Duel.begin(tab := await new_tab(), await wire())
    await tab.button("Resign").click()
    await tab.button("Keep playing").click()
    await duel.exchange("A1")
    await tab.resign()
    await tab.reads("Bob won")
    assert (await tab.ships(ENEMY))["destroyer"] == ["E1", "E2"]

    await tab.button("Place ships for a rematch").click()
    await tab.button("Shuffle").click()
    chosen = await tab.ships()
    await tab.button("Rematch").click()
    await tab.sees("Waiting for Bob.")
    await duel.rival.send("rematch", game=duel.game)
    await expect(tab.heading).to_contain_text("turn")
    assert await tab.ships(OWN) == chosen


async def test_shots_make_a_sound_until_it_is_muted(new_tab, wire):
    count = """
        window.voices = 0;
        const start = OscillatorNode.prototype.start;
        OscillatorNode.prototype.start = function (when) { voices++; start.call(this, when); };
    """
    duel = await Duel.begin(
        tab := await new_tab(prepare=lambda page: page.add_init_script(count)), await wire()
    )
    await duel.exchange("A1", "A2")
    assert await tab.page.evaluate("voices") > 0
    await tab.button("Mute").click()
    await tab.page.reload()
    await duel.exchange("A3", "A4")
    assert await tab.page.evaluate("voices") == 0
