import hashlib
import json

import pytest
from playwright.async_api import expect

from tests.browser.tab import ENEMY, SHARED_LOOP, Duel
from tests.support.wire import SQUARES, fleet_in_rows, invite

pytestmark = SHARED_LOOP


async def test_the_computer_answers_at_once_but_is_shown_at_a_human_pace(visit, server):
    tab = await visit(prepare=lambda page: page.clock.install())
    await tab.page.get_by_label("Computer’s level").select_option("Hard")
    await tab.button("Play the computer").click()
    await tab.reads("Your turn")
    await tab.page.clock.pause_at(await tab.page.evaluate("Date.now() / 1000 + 2"))
    await tab.fire("E5")
    await tab.button("Mute").click()
    assert server.get(f"/api/games/{tab.game}")[1]["moves"][-1]["by"] == 1
    await tab.reads("Hard’s turn")
    await tab.page.clock.run_for(1000)
    await tab.reads("Your turn")

    await tab.page.clock.resume()
    await tab.resign()
    await tab.sees("Fair play checked.")
    await tab.button("Rematch").click()
    await tab.reads("Your turn")


async def test_a_finished_game_is_stepped_through_and_reviewed_at_its_link(visit, wire, server):
    table = await invite(await wire("Ada"), await wire("Bob"))
    for shooter, square in ((table.first, "E1"), (table.second, "J10"), (table.first, "E2")):
        await table.fire(shooter, square)
    await table.resign(table.second)
    shooter, target = ("Ada", "Bob")[table.first_seat], ("Bob’s waters", "Ada’s waters")[table.first_seat]
    tab = await visit(f"{server.url}/g/{table.game}")
    await tab.sees("This browser did not see the commitments while the game ran.")
    await tab.finds("E1, sunk", target)
    await tab.button("Previous shot").click()
    await tab.finds("E1, hit", target)
    await tab.button("Start").click()
    await tab.finds("E1, destroyer", target)
    await tab.page.keyboard.press("ArrowRight")
    await tab.hears(f"Shot 1. {shooter} fired at E1: hit.")

    await tab.button("Review").click()
    review = server.get(f"/api/games/{table.game}/review")[1]
    [shot] = review["turns"][0]["shots"]
    await tab.sees(f"an estimated {shot['probability']:.0%} chance. The best shot was {shot['best']}")
    await tab.button("End").click()
    await tab.finds("E1, hit", target)
    names = await tab.names(target)
    for name, square, chance in zip(names, SQUARES, review["turns"][2]["heatmap"], strict=True):
        assert (f"about {chance}%" in name) == (square != "E1")
    accuracy = review["players"][table.first_seat]["accuracy"]
    await expect(tab.page.get_by_role("row", name=shooter)).to_contain_text(f"2/2{accuracy:.0%}+")
    for chart in ("accuracy", "luck"):
        await expect(tab.page.get_by_role("img", name=f"Estimated {chart}")).to_be_visible()


def commitment(salt, fleet):
    return hashlib.sha256(
        "\n".join([salt, *(" ".join(ship.values()) for ship in fleet)]).encode()
    ).hexdigest()


def move_the_fleet(message):
    """A server that cheats thoroughly: once the game is over it commits to the fleet that it shows."""
    if outcome := message.get("outcome"):
        outcome["fleets"][0] = fleet = fleet_in_rows("ABCDJ")
        if "commitments" in message:
            message["commitments"][0] = commitment(outcome["salts"][0], fleet)


def leave_a_ship_out(message):
    fleet = fleet_in_rows("ABCDE")[:4]
    if "commitments" in message:
        message["commitments"][0] = commitment("salt", fleet)
    if outcome := message.get("outcome"):
        outcome["fleets"][0], outcome["salts"][0] = fleet, "salt"


def deny_a_hit(message):
    for shot in message["shots"] if message["type"] == "fired" else message.get("shots", [[], []])[1]:
        shot["result"] = "miss"


@pytest.mark.parametrize(
    ("cheat", "verdict"),
    [
        (move_the_fleet, "Bob’s fleet does not match the commitment that this browser saw at the start."),
        (leave_a_ship_out, "Bob’s fleet breaks the rules."),
        (deny_a_hit, "The answer at A1 does not fit Bob’s fleet."),
    ],
    ids=["a moved ship", "a missing ship", "a false answer"],
)
async def test_a_cheating_server_is_caught_also_after_a_reload(new_tab, wire, cheat, verdict):
    def relay(socket):
        def pass_on(frame):
            cheat(message := json.loads(frame))
            socket.send(json.dumps(message))

        socket.connect_to_server().on_message(pass_on)

    tab = await new_tab(prepare=lambda page: page.route_web_socket("**/ws", relay))
    duel = await Duel.begin(tab, await wire())
    await duel.exchange("A1")
    await duel.concede()
    await tab.sees(f"Fair play check failed. {verdict}")
    await tab.page.reload()
    await tab.grid(ENEMY).wait_for()
    await tab.sees(f"Fair play check failed. {verdict}")


async def test_the_clients_sha256_agrees_with_pythons_at_every_padding(visit):
    texts = ["x" * length for length in range(200)] + ["é船🚢" * 40]
    hashes = await (await visit()).page.evaluate(
        """async (texts) => {
            const { sha256 } = await import(document.querySelector("[href$='/sha256.js']").href);
            return texts.map(sha256);
        }""",
        texts,
    )
    assert hashes == [hashlib.sha256(text.encode()).hexdigest() for text in texts]
