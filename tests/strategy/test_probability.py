from collections import Counter
from itertools import product
from random import Random

import pytest

from battleship_shared import Chart, Square
from battleship_shared.game.fleet import positions, surroundings
from battleship_shared.strategy import covers
from battleship_shared.strategy.probability import hit_probabilities
from battleship_shared.strategy.survey import Survey
from tests.shared.examples import CLASSIC, RUSSIAN, SKIRMISH
from tests.strategy.positions import chart_after, made_up, scattered


def counted(chart):
    """The true probabilities, by listing every fleet that fits the chart."""
    unshot, hits = set(chart.unshot), set(chart.hits)
    room = unshot | hits
    berths = [
        [hull for _, hull in positions(kind.length) if room.issuperset(hull) and not hits.issuperset(hull)]
        for kind in chart.afloat
    ]
    sunk = tuple(shot.squares for shot in chart.sinkings)
    fleets, crossing = 0, Counter()
    for hulls in product(*berths):
        taken = [square for hull in hulls for square in hull]
        legal = len(set(taken)) == len(taken) and hits.issubset(taken)
        if legal and (chart.rules.touching or all(surroundings(h).isdisjoint(taken) for h in hulls + sunk)):
            fleets += 1
            crossing.update(taken)
    return {square: crossing[square] / fleets for square in unshot}


@pytest.mark.parametrize("touching", [True, False])
@pytest.mark.parametrize(("lengths", "error"), [((4,), 1e-9), ((4, 2), 0.04), ((3, 3), 0.04)])
def test_the_estimate_is_close_to_a_count_of_every_fleet(touching, lengths, error):
    for seed in range(8):
        chart, _ = scattered(made_up(*lengths, touching=touching), Random(seed), 35)
        assert hit_probabilities(chart) == pytest.approx(counted(chart), abs=error)


@pytest.mark.parametrize("rules", [CLASSIC, RUSSIAN, SKIRMISH], ids=lambda rules: rules.name)
def test_squares_hold_ships_as_often_as_estimated(rules):
    rng, bands = Random(1), [[], [], []]
    for _ in range(150):
        chart, ships = scattered(rules, rng, rng.randrange(70))
        for square, chance in hit_probabilities(chart).items():
            assert 0 <= chance <= 1
            assert chance or square not in ships
            bands[(chance > 0.15) + (chance > 0.5)].append((chance, square in ships))
    for band in bands:
        deviation = sum(chance * (1 - chance) for chance, _ in band) ** 0.5
        assert abs(sum(hit - chance for chance, hit in band)) < 3.5 * deviation


@pytest.mark.parametrize(("rules", "squares"), [(CLASSIC, 17), (RUSSIAN, 20)])
def test_an_empty_chart_is_symmetric_and_sums_to_the_fleet(rules, squares):
    chances = hit_probabilities(Chart(rules))
    assert sum(chances.values()) == pytest.approx(squares)
    for square, chance in chances.items():
        assert chances[Square.at(square.column, 9 - square.row)] == pytest.approx(chance)


def test_the_only_way_on_is_certain():
    assert hit_probabilities(chart_after("A1 B1", RUSSIAN))[Square.A2] == pytest.approx(1)


def test_squares_that_no_ship_may_touch_have_no_chance():
    chart = chart_after("C6 E2", RUSSIAN)
    chances = hit_probabilities(chart)
    assert {square for square in chances if not chances[square]} == chart.ruled_out


def test_a_sunk_fleet_leaves_no_chance_anywhere():
    assert set(hit_probabilities(chart_after("A1 A2 A3 C1 C3", SKIRMISH)).values()) == {0}


def test_a_search_among_many_open_hits_is_bounded_and_still_explains_them_all():
    survey = Survey(chart_after("A2 A4 B2 B3 C2 D2 E2"))
    found = covers.covers(survey, dict.fromkeys(survey.afloat, 100))
    assert 0 < len(found) < 3000
    assert all(reach & survey.hits == survey.hits for _, _, reach, _ in found)


def test_a_search_that_finds_no_whole_cover_still_points_at_the_ships(monkeypatch):
    monkeypatch.setattr(covers, "thinned", lambda *_: [])
    chances = hit_probabilities(chart_after("A2 A3 A4"))
    assert max(chances, key=chances.get) in (Square.A1, Square.A5)
    assert chances[Square.H8] > 0
