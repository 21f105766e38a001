"""Each of the referee's checks, tripped by a faulty proxy. A test also holds that no other check trips."""

import pytest

from battleship_client.bots import Bot, load_bot
from battleship_client.loadtest.report.stats import Count
from battleship_shared import Square

SHORT = 1.5
"""A stall threshold for tests that have to wait it out."""


class InOrder(Bot):
    """Never aims at a square twice, even if that shot did not land."""

    def __init__(self):
        super().__init__("in order")

    def new_game(self):
        squares = iter(Square)
        return lambda chart, count: [next(squares)]


def once(matches, change):
    """Tamper with the first message that matches. `done` says whether one has."""

    def tamper(link, message):
        if not tamper.done and matches(link, message):
            tamper.done = True
            return change(link, message)
        return None

    tamper.done = False
    return tamper


def shot_for_spectator(result=None):
    return lambda link, message: (
        link.watching and message["type"] == "fired" and result in (None, message["shots"][0]["result"])
    )


def with_shot(message, **changes):
    return message | {"shots": [message["shots"][0] | changes]}


async def faults_after(trial, tamper):
    await trial.until(lambda: tamper.done)
    await trial.play(4)
    return await trial.finish()


@pytest.mark.parametrize("rules", ["classic", "salvo", "russian"])
async def test_a_sound_server_trips_nothing_though_sockets_drop(begin, server, other_server, rules):
    trial = begin(
        [server.url, other_server.url],
        games=2,
        spectators=3,
        drop_rate=0.03,
        rules=rules,
        bot=load_bot("medium"),
    )
    counts = trial.stats.counts
    await trial.until(lambda: trial.stats.endings["sunk"] and trial.stats.own_resume.count)
    assert await trial.finish() == {}
    assert counts[Count.GAMES_REFEREED] == counts[Count.GAMES_STARTED]
    assert counts[Count.SHOTS_REFEREED] == counts[Count.SHOTS_ANNOUNCED]
    assert counts[Count.CLIENTS_CHECKED] > 2 * counts[Count.GAMES_REFEREED]
    assert (counts[Count.OTHER_DROPS], trial.stats.other_resume.count) == (0, 0)
    assert not trial.stats.unknown_fields


async def test_a_miss_called_a_hit_is_a_wrong_shot(begin, proxy):
    proxy.down = once(shot_for_spectator("miss"), lambda _, fired: [with_shot(fired, result="hit")])
    assert await faults_after(begin(spectators=1), proxy.down) == {"wrong_shots": 1, "disagreeing_clients": 1}


async def test_a_lie_told_to_everyone_is_caught_by_the_fleet_and_counted_once(begin, proxy):
    hit = []

    def lie(link, message):
        if message["type"] == "fired" and message["shots"][0]["result"] == "hit":
            hit.append(message["seq"])
            if message["seq"] == hit[0]:
                return [with_shot(message, result="miss")]
        return None

    proxy.down = lie
    trial = begin()
    await trial.until(lambda: trial.faults)
    assert trial.stats.counts[Count.GAMES_REFEREED] == 0
    assert await trial.finish() == {"wrong_shots": 1, "disagreeing_clients": 2}


async def test_a_shot_at_a_square_that_was_not_sent_is_wrong(begin, proxy):
    proxy.up = once(
        lambda _, command: command["type"] == "fire",
        lambda _, fire: [fire | {"squares": ["A1" if fire["squares"] != ["A1"] else "A2"]}],
    )
    assert await faults_after(begin(), proxy.up) == {"wrong_shots": 1}


async def test_a_shot_announced_twice_is_doubled(begin, proxy):
    proxy.down = once(shot_for_spectator(), lambda _, fired: [fired, fired])
    assert await faults_after(begin(spectators=1), proxy.down) == {"doubled_shots": 1}


async def test_a_shot_that_lands_again_on_a_later_turn_is_doubled(begin, proxy):
    seen = {}

    def repeat(link, fired):
        return [fired | {"shots": seen[fired["seq"] - 2]}]

    def is_third(link, message):
        if shot_for_spectator()(link, message):
            seen[message["seq"]] = message["shots"]
        return len(seen) == 3

    proxy.down = once(is_third, repeat)
    assert await faults_after(begin(spectators=1), proxy.down) == {
        "doubled_shots": 1,
        "disagreeing_clients": 1,
    }


async def test_a_shot_that_lands_on_a_turn_it_was_not_sent_for_is_misplaced(begin, proxy):
    def delay(link, command):
        """The first shot, at A1, is held back for a turn, and another is fired in its place."""
        if command["type"] == "fire" and command["seq"] in (0, 2):
            return [command | {"squares": ["A1" if command["seq"] else "J10"]}]
        return None

    proxy.up = delay
    trial = begin(bot=InOrder())
    await trial.play(6)
    assert await trial.finish() == {"misplaced_shots": 1, "wrong_shots": 1}


async def test_a_shot_announced_but_never_stored_is_lost(begin, proxy):
    def pretend(link, fire):
        link.tell(
            {
                "type": "fired",
                "game": fire["game"],
                "seq": fire["seq"] + 1,
                "by": link.seat,
                "shots": [{"square": fire["squares"][0], "result": "miss"}],
                "turn": 1 - link.seat,
                "shots_due": 1,
                "deadline": None,
                "auto": False,
            }
        )
        return [{"type": "resign", "game": fire["game"]}]

    def misses(link, command):
        if command["type"] != "fire" or command["seq"] < 2:
            return False
        (square,) = command["squares"]
        origins = [ship["origin"] for ship in proxy.fleets[command["game"], 1 - link.seat]]
        return all(origin[0] != square[0] and origin[1:] != square[1:] for origin in origins)

    proxy.up = once(misses, pretend)
    faults = await faults_after(begin(), proxy.up)
    # The shooter asks for a snapshot, which may put it right before the verdict or after.
    faults.pop("disagreeing_clients", None)
    assert faults == {"lost_shots": 1}


async def test_a_shot_that_one_socket_never_gets_is_undelivered(begin, proxy):
    proxy.down = once(shot_for_spectator(), lambda *_: [])
    assert await faults_after(begin(spectators=1), proxy.down) == {"undelivered_events": 1}


async def test_a_spectator_who_never_hears_the_end_disagrees_with_the_record(begin, proxy):
    proxy.down = lambda link, message: [] if link.watching and message["type"] == "ended" else None
    trial = begin(spectators=1, stall=SHORT, think=0.01)
    await trial.until(lambda: trial.stats.arrived == 3)
    assert await trial.finish() == {"disagreeing_clients": 1}


LEAKS = {
    "an unknown field": (5, lambda fired, fleet: [fired | {"debug": {"state": [{"fleet": fleet}]}}]),
    "an unknown message": (5, lambda fired, fleet: [fired, {"type": "trace", "ships": fleet}]),
    "a field of a shot": (1, lambda fired, fleet: [with_shot(fired, near=fleet[0])]),
    "a known field of a shot": (1, lambda fired, fleet: [with_shot(fired, ship="carrier")]),
}


@pytest.mark.parametrize("place", LEAKS)
async def test_a_ship_is_leaked_wherever_in_a_frame_it_is(begin, proxy, place):
    ships, leak = LEAKS[place]
    proxy.down = once(
        lambda link, message: (
            message["type"] == "fired"
            and message["by"] == link.seat
            and message["seq"] > 1
            and (place != "a known field of a shot" or message["shots"][0]["result"] == "hit")
        ),
        lambda link, fired: leak(fired, proxy.fleets[fired["game"], 1 - link.seat]),
    )
    faults = await faults_after(begin(), proxy.down)
    faults.pop("disagreeing_clients", None)
    assert faults == {"leaked_ships": ships}


async def test_a_hidden_square_in_an_error_is_a_leak(begin, proxy):
    def gossip(link, fired):
        taken = fired["shots"][0]["square"]
        origins = " ".join(
            ship["origin"] for ship in proxy.fleets[fired["game"], 0] if ship["origin"] != taken
        )
        return [fired, {"type": "error", "code": "oops", "message": f"Not {origins}.", "game": None}]

    proxy.down = once(shot_for_spectator(), gossip)
    trial = begin(spectators=1, think=0.02)
    assert set(await faults_after(trial, proxy.down)) == {"leaked_ships"}
    assert trial.stats.errors == {"oops": 1}


async def test_a_spectator_given_a_players_snapshot_sees_five_leaked_ships(begin, proxy):
    proxy.down = once(
        lambda link, message: link.watching and message["type"] == "snapshot",
        lambda _, snapshot: [
            snapshot | {"seat": seat, "fleet": proxy.fleets[snapshot["game"], seat]}
            for seat in (0, 1)
            if (snapshot["game"], seat) in proxy.fleets
        ][:1],
    )
    assert await faults_after(begin(spectators=1), proxy.down) == {"leaked_ships": 5, "bad_frames": 1}


async def test_a_harmless_new_field_is_named_but_is_no_leak(begin, proxy):
    def add(link, message):
        if message["type"] == "fired" and link.seat is not None:
            return [
                message
                | {"last": message["shots"][0]["square"], "yours": proxy.fleets[message["game"], link.seat]}
            ]
        return None

    proxy.down = add
    trial = begin()
    await trial.play(60)
    assert await trial.finish() == {}
    assert set(trial.stats.unknown_fields) == {"fired.last", "fired.yours"}


async def test_a_frame_that_breaks_the_protocol_is_bad(begin, proxy):
    proxy.down = once(shot_for_spectator(), lambda _, fired: [fired | {"shots": "many"}, fired])
    assert await faults_after(begin(spectators=1), proxy.down) == {"bad_frames": 1}


async def test_a_record_in_which_a_ship_has_moved_is_false(begin, proxy):
    def swap(status, record):
        record["outcome"]["fleets"].reverse()
        return status, record

    proxy.http = swap
    trial = begin(think=0.01)
    await trial.play(4)
    assert await trial.finish() == {"false_records": 1}


async def test_a_record_that_lacks_the_last_shots_has_lost_them(begin, proxy):
    proxy.http = lambda status, record: (status, record | {"turns": record["turns"][:-2]})
    trial = begin(think=0.01)
    await trial.play(6)
    assert await trial.finish() == {"lost_shots": 2, "disagreeing_clients": 2}


async def test_a_game_whose_record_is_gone_has_vanished_with_its_shots(begin, proxy):
    proxy.http = lambda *_: (404, {"type": "error", "code": "no_such_game", "message": "", "game": None})
    trial = begin(think=0.01)
    await trial.play(4)
    assert await trial.finish() == {"vanished_games": 1, "lost_shots": trial.shots}


async def test_a_game_whose_record_never_comes_is_unrefereed(begin, proxy):
    proxy.http = lambda *_: (503, {"type": "error", "code": "unavailable", "message": "", "game": None})
    trial = begin(stall=SHORT / 2, think=0.01)
    await trial.play(2)
    assert await trial.finish() == {"unrefereed_games": 1}


async def test_a_shot_that_is_never_answered_stalls_its_game_even_as_the_run_ends(begin, proxy):
    proxy.up = once(lambda _, command: command["type"] == "fire" and command["seq"] == 3, lambda *_: [])
    trial = begin(stall=SHORT)
    await trial.until(lambda: proxy.up.done)
    assert await trial.finish() == {"stalled_games": 1}
    assert trial.stats.counts[Count.GAMES_REFEREED] == 1
    assert trial.stats.window.latency["shooter"].longest >= SHORT * 1000


async def test_seeks_that_are_never_answered_stall(begin, proxy):
    swallowed = []
    proxy.up = lambda _, command: (
        swallowed.append(command) or [] if command["type"] == "seek" and len(swallowed) < 2 else None
    )
    trial = begin(stall=SHORT)
    await trial.until(lambda: trial.faults)
    assert set(await trial.finish()) == {"stalled_seeks"}
