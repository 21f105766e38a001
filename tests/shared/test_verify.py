import json
from random import Random

import msgspec
import pytest
from msgspec.structs import replace

from battleship_shared import Picture, Refusal
from battleship_shared.protocol import views
from battleship_shared.record.entries import Reason
from battleship_shared.record.verify import read_record, verify, verify_ending
from tests.shared.examples import CLASSIC_FLEET, EVERY_RULE_SET, SKIRMISH, Log, refused

GONE = object()


def saved(log):
    return msgspec.json.encode(views.record(log.state))


RESIGNED = saved(Log().fire("E1", "J1", "E2", "J2", "J3").end(0, Reason.RESIGNED))
WON = saved(Log(SKIRMISH).fire("A1 A2 A3", "C1 C3 J1"))
TIMED_OUT = saved(Log().fire("J1", "J1", "J2", "J2", auto=True).end(1, Reason.TIMEOUT))
ABORTED = saved(Log().fire("J1").end(None, Reason.ABORTED))
ABANDONED = saved(Log().end(None, Reason.ABANDONED))


def tampered(data, path, value):
    """A saved record with the value at a path such as `turns.0.by` changed, added or removed."""
    fields = holder = json.loads(data)
    *steps, last = [int(step) if step.isdigit() else step for step in path.split(".")]
    for step in steps:
        holder = holder[step]
    if value is GONE:
        del holder[last]
    elif last == len(holder):
        holder.append(value)
    else:
        holder[last] = value
    return json.dumps(fields).encode()


@pytest.mark.parametrize("winner", [0, 1])
def test_either_seat_can_lose_on_time_before_the_first_shot(winner):
    assert verify(read_record(saved(Log().end(winner, Reason.TIMEOUT)))) == []


@pytest.mark.parametrize("rules", EVERY_RULE_SET, ids=lambda rules: rules.name)
def test_a_true_game_has_no_faults(rules):
    for rng in map(Random, range(4)):
        log = Log.drawn(rules, rng)
        while not log.state.over:
            log.fire_at_random(rng)
        assert verify(read_record(saved(log))) == []


def test_every_true_ending_has_no_faults():
    for data in RESIGNED, WON, TIMED_OUT, ABORTED, ABANDONED:
        assert verify(read_record(data)) == []


TAMPERINGS = [
    (RESIGNED, "outcome.fleets.1.0.origin", "A2", "Seat 1's fleet and salt do not match"),
    (RESIGNED, "outcome.salts.0", "pepper", "Seat 0's fleet and salt do not match"),
    (RESIGNED, "commitments.1", "0" * 64, "Seat 1's fleet and salt do not match"),
    (RESIGNED, "outcome.salts.0", "salt\ncarrier A1 horizontal", "not printable"),
    (
        RESIGNED,
        "outcome.fleets.0.0.origin",
        "B1",
        "Seat 0's fleet is not legal. The battleship at B1 overlaps",
    ),
    (RESIGNED, "outcome.fleets.1.4", GONE, "missing: destroyer"),
    (RESIGNED, "outcome.fleets.1", GONE, "2 fleets, but this one has 1"),
    (RESIGNED, "outcome.salts", [], "2 salts, but this one has 0"),
    (RESIGNED, "commitments.2", "", "2 commitments, but this one has 3"),
    (RESIGNED, "players.1", GONE, "2 players, but the record names 1"),
    (RESIGNED, "turns.0.shots.0.result", "miss", "In turn 1, E1 was called a miss, but was a hit."),
    (RESIGNED, "turns.1.shots.0.result", "hit", "In turn 2, J1 was called a hit, but was a miss."),
    (RESIGNED, "turns.0.shots.0.ship", "carrier", "a hit that names a ship"),
    (RESIGNED, "turns.2.shots.0.ship", "cruiser", "called the sinking of 'cruiser' on E1 E2"),
    (RESIGNED, "turns.2.shots.0.squares.0", "E3", "on E3 E2, but was the sinking of 'destroyer' on E1 E2"),
    (RESIGNED, "turns.1", GONE, "Turn 2 was seat 1's"),
    (RESIGNED, "turns.0.by", -1, "Turn 1 was seat 0's"),
    (RESIGNED, "turns.3.shots.0.square", "J1", "Turn 4 fires at J1 a second time"),
    (WON, "turns.0.shots.1.square", "A1", "Turn 1 fires at A1 a second time"),
    (WON, "turns.1.shots.2", GONE, "wrong number of shots: 2, not 3"),
    (WON, "turns.2", {"by": 1, "shots": [], "auto": False}, "Turn 3 comes after a whole fleet was sunk"),
    (WON, "outcome.winner", 1, "Seat 0 won by sinking"),
    (WON, "outcome.reason", "resigned", "Seat 0 won by sinking"),
    (WON, "turns.1", GONE, "both have ships afloat"),
    (RESIGNED, "outcome.winner", None, "needs seat 0 or 1"),
    (ABANDONED, "outcome.winner", 0, "An abandoned game has no winner"),
    (
        ABORTED,
        "turns.1",
        {"by": 1, "shots": [{"square": "J1", "result": "miss"}], "auto": False},
        "had fired",
    ),
    (TIMED_OUT, "outcome.winner", 0, "had not missed three turns"),
    (TIMED_OUT, "turns.0.auto", False, "had not missed three turns"),
    (TIMED_OUT, "turn_seconds", None, "had no clock"),
    (RESIGNED, "rules.shoot_again", True, "called classic, but differ"),
    (WON, "rules.name", "\x1b[2J", "not printable"),
    (WON, "rules.ships.0.length", 0, "not 1 to 10 squares long"),
    (WON, "rules.ships", [], "no ships"),
    (WON, "rules.ships", [{"ship": "raft", "length": 1}] * 101, "more than the grid holds"),
    (WON, "rules.ships.1.length", 2, "two lengths"),
]


@pytest.mark.parametrize(("data", "path", "value", "fault"), TAMPERINGS, ids=[row[1] for row in TAMPERINGS])
def test_a_tampered_record_is_told_its_fault(data, path, value, fault):
    assert fault in " ".join(verify(read_record(tampered(data, path, value))))


def test_a_record_of_another_format_is_not_judged():
    assert "format 2" in refused(read_record, b'{"format": 2}').message
    assert "format 2" in verify(replace(read_record(WON), format=2))[0]


def test_a_client_catches_a_fleet_that_was_swapped_along_with_its_commitment():
    picture = Picture(views.view(Log().state, "id-ada", views.Attendance()))
    moved = (replace(CLASSIC_FLEET[0], origin=CLASSIC_FLEET[0].origin.neighbours[0]), *CLASSIC_FLEET[1:])
    for fleet, faults in (CLASSIC_FLEET, 0), (moved, 1):
        state = Log(fleets=[CLASSIC_FLEET, fleet]).fire("J1").end(1, Reason.RESIGNED).state
        picture.reset(views.view(state, "id-ada", views.Attendance()))
        assert verify(views.record(state)) == []
        assert (
            len(verify_ending(picture.rules, picture.commitments, picture.turns, picture.outcome)) == faults
        )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_a_record_is_read_however_an_editor_saved_it(encoding):
    text = json.dumps(json.loads(WON), indent=4, sort_keys=True).replace("\n", "\r\n") + "\r\n"
    assert read_record(text.encode(encoding)) == read_record(WON)


UNREADABLE = [
    (b" \n", "empty"),
    (WON[:-20], "not valid JSON"),
    (b"<!doctype html>", "not valid JSON"),
    (b"\x89PNG\r\n", "not text"),
    (b"[" * 100_000, "nested too deeply"),
    (b" " * 1_000_001, "over 1,000,000 bytes"),
    (b"[]", "Expected `object`"),
    (b'{"code": "game_not_over", "message": "The game is not over yet."}', "not over yet"),
    (b'{"format": 1' + b"0" * 5000 + b"}", "not a game record"),
    (tampered(WON, "turns.0.shots.0.square", "K11"), "$.turns[0].shots[0].square"),
    (tampered(WON, "outcome", GONE), "missing required field `outcome`"),
]


@pytest.mark.parametrize(("data", "cause"), UNREADABLE, ids=[cause for _, cause in UNREADABLE])
def test_a_file_that_is_no_record_is_refused_with_the_cause(data, cause):
    assert cause in refused(read_record, data).message


def paths(value, path=()):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield ".".join(map(str, (*path, key)))
            yield from paths(value[key], (*path, key))


def test_no_value_in_any_place_gives_more_than_short_printable_sentences():
    hostile = [GONE, None, True, -1, 2, 10**30, 0.5, "", "\x1b[2J\u202e" * 200, "\ud800", [], {}]
    for path in paths(json.loads(WON)):
        for value in hostile:
            try:
                sentences = verify(read_record(tampered(WON, path, value)))
            except Refusal as refusal:
                sentences = [refusal.message]
            assert all(text.isprintable() and len(text) < 300 for text in sentences), (path, value)
