from random import Random

import msgspec
import pytest

from battleship_shared import Chart, Square
from battleship_shared.protocol import views
from battleship_shared.protocol.review import PlayerReview, Review
from battleship_shared.protocol.schema import json_schema
from battleship_shared.record.entries import Reason
from battleship_shared.strategy.levels import STRATEGIES, Level
from battleship_shared.strategy.probability import hit_probabilities
from battleship_shared.strategy.review import assemble_review, review, review_steps
from tests.shared.examples import CLASSIC, EVERY_RULE_SET, Log
from tests.strategy.positions import SALVO, played

PAIR = (STRATEGIES[Level.EASY], STRATEGIES[Level.HARD])


def reviewed(log):
    return review(views.record(log.end(0, Reason.RESIGNED).state))


@pytest.mark.parametrize("rules", EVERY_RULE_SET, ids=lambda rules: rules.name)
def test_a_review_follows_its_record_shot_for_shot(rules):
    record = played(rules, PAIR, Random(1))
    whole = review(record)
    for turn, step in zip(record.turns, whole.turns, strict=True):
        assert (step.by, len(step.heatmap)) == (turn.by, 100)
        for shot, judged in zip(turn.shots, step.shots, strict=True):
            assert (judged.square, judged.result) == (shot.square, shot.result)
            assert 0 <= judged.probability <= judged.best_probability <= 1
            assert step.heatmap[shot.square.number] == pytest.approx(100 * judged.probability, abs=1)
        assert 100 * max(shot.best_probability for shot in step.shots) == pytest.approx(
            max(step.heatmap), abs=1
        )
    for player in whole.players:
        assert player.luck == pytest.approx(player.hits - player.expected_hits, abs=1e-3)
    assert whole.players[record.outcome.winner].hits == sum(kind.length for kind in rules.ships)
    assert whole.players[0].accuracy < whole.players[1].accuracy


def test_the_steps_make_the_same_review_which_survives_the_wire():
    record = played(SALVO, PAIR, Random(2))
    whole = assemble_review(record, list(review_steps(record)))
    assert msgspec.json.decode(msgspec.json.encode(whole), type=Review) == review(record)
    assert "Review" in json_schema()["$defs"]


def test_a_shot_is_judged_by_what_was_known_before_it():
    lucky, unlucky = (turn.shots[0] for turn in reviewed(Log().fire("A1", "J10")).turns)
    assert lucky.probability == unlucky.probability == round(hit_probabilities(Chart(CLASSIC))[Square.A1], 4)
    assert lucky.accuracy == unlucky.accuracy < 0.5
    assert (lucky.luck, unlucky.luck) == pytest.approx((1 - lucky.probability, -lucky.probability))


def test_any_of_the_equally_best_squares_is_perfect():
    for turn in reviewed(Log().fire("E5", "F6")).turns:
        assert (turn.shots[0].best, turn.shots[0].accuracy) == (turn.shots[0].square, 1)


def test_the_order_of_a_salvo_does_not_matter():
    players = reviewed(Log(SALVO).fire("A1 A2 J1 E5 F6", "F6 E5 J1 A2 A1")).players
    assert players[0] == players[1]


def test_the_clocks_shots_count_for_luck_but_not_for_accuracy():
    player = reviewed(Log().fire("A1", auto=True)).players[0]
    assert player.accuracy is None
    assert player.luck > 0.9


def test_a_game_without_a_shot_has_an_empty_review():
    whole = reviewed(Log())
    assert (whole.turns, whole.players) == ((), (PlayerReview(0, 0, 0, None, 0),) * 2)
