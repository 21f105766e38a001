import pytest

from battleship_client.bots import load_bot
from battleship_client.bots.arena.duel import Terms, deal, play_duel
from battleship_client.bots.arena.standings import Standings, average, proportion
from battleship_client.bots.arena.tournament import play_all
from battleship_shared import RULE_SETS

CLASSIC = RULE_SETS["classic"]
SWEEPER = "def aim(view):\n    return view.unshot[0]\n"


def report(specs, terms, processes=1):
    standings = Standings(specs, terms)
    for match, duel in play_all(specs, terms, processes):
        standings.add(match, duel)
    return standings.report()


@pytest.mark.parametrize("rules", RULE_SETS.values(), ids=RULE_SETS)
def test_equal_bots_split_each_two_games_and_the_loser_is_measured_too(write, rules):
    bots, terms = [load_bot(write(SWEEPER)) for _ in range(2)], Terms(rules, games=8, seed=1)
    duels = [play_duel(bots, terms, "match", number) for number in range(8)]
    for first, second in zip(duels[::2], duels[1::2], strict=True):
        assert {first.winner, second.winner} == {0, 1}
        assert first.shots == second.shots[::-1]
        fleets, _ = deal(terms, "match", first.number)
        last = [max(square.number for ship in fleet for square in ship.squares(rules)) for fleet in fleets]
        assert first.shots == (last[1] + 1, last[0] + 1)
    assert len({duel.shots for duel in duels}) > 2


def test_a_bots_own_fleet_is_used_only_when_asked_for(write):
    packed = (
        "def fleet(rules):\n    return [f'{kind.ship} {row}1 h' for kind, row in zip(rules.ships, 'ABCDE')]"
    )
    bots = [load_bot(write(SWEEPER + packed)), load_bot(write(SWEEPER, "other.py"))]
    assert play_duel(bots, Terms(CLASSIC, 1, seed=1, own_fleets=True), "", 0).shots[1] == 42
    assert play_duel(bots, Terms(CLASSIC, 1, seed=1), "", 0).shots[1] != 42


def test_a_seed_gives_the_same_round_robin_on_any_number_of_processes(write):
    path = write("import random\ndef aim(view):\n    return random.choice(list(set(view.unshot)))")
    specs, terms = ["random", path, "medium"], Terms(CLASSIC, games=5, seed=7, move_seconds=60)
    alone = report(specs, terms)
    assert alone == report(specs, terms, processes=2)
    assert alone.complete
    assert [match.games for match in alone.matches] == [5, 5, 5]
    assert (alone.bots[0].name, alone.bots[0].wins, alone.bots[0].games) == ("medium", 10, 10)


def test_raising_cheating_hanging_and_crashing_each_forfeit_one_game(write):
    source = """
        import os, pathlib
        def aim(view):
            if view.shots:
                return view.unshot[0]
            tally = pathlib.Path(__file__).with_name("games")
            with tally.open("a") as file:
                file.write("x")
            game = tally.stat().st_size
            if game == 1: raise ValueError("oops")
            if game == 2: return "Z9"
            while game == 3: pass
            if game == 4: os._exit(9)
            return "A1"
    """
    path = write(source)
    other, faulty = report([path, "medium"], Terms(CLASSIC, games=6, seed=1, move_seconds=1.5)).bots
    assert [(fault.place, fault.games) for fault in faulty.faults] == [
        (f"{path}:9", 1),
        (f"{path}:10", 1),
        (f"{path}:11", 1),
        (path, 1),
    ]
    assert (faulty.games, sum(faulty.histogram.values())) == (6, 2)
    assert (other.wins, sum(other.histogram.values()), other.faults) == (6, 6, [])


def test_no_fleet_is_in_the_memory_of_a_bots_process(write):
    source = """
        import gc
        from battleship_shared import Field, Ship
        def aim(view):
            if not view.shots:
                assert not any(isinstance(each, Field | Ship) for each in gc.get_objects())
            return view.unshot[0]
    """
    results = report([write(source), "random"], Terms(CLASSIC, games=2, seed=1, move_seconds=60))
    assert [bot.faults for bot in results.bots] == [[], []]


def test_the_intervals_are_the_textbook_ones():
    def bounds(estimate):
        return pytest.approx((estimate.low, estimate.high), abs=0.001)

    assert bounds(proportion(81, 263)) == (0.2553, 0.3662)
    assert bounds(proportion(0, 20)) == (0, 0.1611)
    assert bounds(average([1, 3])) == (2 - 12.706, 2 + 12.706)
    assert bounds(average(list(range(1, 31)))) == (12.2127, 18.7873)
    assert (proportion(0, 0), average([]), average([40]).low) == (None, None, None)


def test_bots_of_one_name_are_told_apart():
    specs = ["ada/bot.py", "bob/bot.py", "hard", "hard", "eve/best.py"]
    assert Standings(specs, Terms(CLASSIC, 1, 1)).names == [*specs[:3], "hard (2)", "best"]
