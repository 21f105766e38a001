import re
from pathlib import Path
from random import Random

import pytest

from battleship_client import Client
from battleship_client.bots import BUILT_IN, BotError, View, load_bot
from battleship_client.bots.arena.duel import Terms
from battleship_shared import RULE_SETS, Chart, Field, Result, Shot, Square, check_fleet, random_fleet
from battleship_shared.game.game import check_aim
from tests.bots.arena import report

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "bots.md").read_text()
HUNTER = ROOT / "examples" / "bots" / "hunter.py"
CLASSIC = RULE_SETS["classic"]


def first_fault(path):
    with pytest.raises(BotError) as caught:
        load_bot(path).new_game()(Chart(CLASSIC, [Shot(Square.A1, Result.MISS)]), 2)
    return str(caught.value).replace(path, "mybot.py")


@pytest.mark.parametrize("rules", RULE_SETS.values(), ids=RULE_SETS)
@pytest.mark.parametrize("spec", [*BUILT_IN, str(HUNTER)], ids=lambda spec: Path(spec).stem)
def test_every_bot_places_a_legal_fleet_and_sinks_one(spec, rules):
    bot = load_bot(spec)
    bot.seed(1)
    check_fleet(rules, bot.fleet(rules))
    field, chart, aim = Field(rules, random_fleet(rules, Random(1))), Chart(rules), bot.new_game()
    while field.afloat:
        due = min(5 if rules.salvo else 1, len(chart.unshot))
        squares = aim(chart, due)
        check_aim(squares, due, chart.shots)
        for square in squares:
            chart.mark(field.receive(square))


def test_the_page_shows_a_whole_bot_a_legal_fleet_and_a_true_message(write):
    bot, fleet = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
    assert bot == HUNTER.read_text()
    assert len(bot.splitlines()) < 15
    placing = load_bot(write(bot + fleet))
    assert str(placing.fleet(CLASSIC)[0]) == "carrier A1 vertical"
    assert len(placing.fleet(RULE_SETS["russian"])) == 10
    assert first_fault(write('def aim(view):\n    return "A1"', "stubborn.py")) in PAGE


def test_the_page_names_all_that_a_view_holds():
    names = {*vars(View(Chart(CLASSIC), [], 1, {})), "unshot", "ruled_out"}
    assert {name for name in names if f"`{name}`" not in PAGE} == set()


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ("'a1'", "You have already fired at A1."),
        ("'B2'", "B2 is in this salvo twice."),
        ("'K3'", "K is not a row"),
        ("'B2 B3'", "is 2 squares"),
        ("(1, 2)", "Return one square"),
        ("None", "Return one square"),
        ("view.unshot", "Return one square"),
    ],
)
def test_an_illegal_answer_points_at_the_return_that_gave_it(write, answer, cause):
    source = f"""
        def aim(view):
            def hunt():
                return view.unshot[0]
            if hunt():
                return {answer}
            return hunt()
    """
    message = first_fault(write(source))
    assert message.startswith("mybot.py:5: aim() returned")
    assert cause in message
    assert message.endswith(f"\n    return {answer}")


@pytest.mark.parametrize(
    ("source", "start"),
    [
        ("import random\ndef aim(view):\n    return random.choice(view.hits)", "mybot.py:3: IndexError"),
        ("def f():\n    1 / 0\ndef aim(view):\n    f()", "mybot.py:2: ZeroDivisionError"),
        ("def aim(view):\n    raise SystemExit", "mybot.py:2: SystemExit"),
        ("def aim(view):\n    return aim(view)", "mybot.py:2: RecursionError"),
        ("\ndef aim(view):\n    view.unshot[0]", "mybot.py:1: aim() returned None"),
        ("x = 1\ndef aim(view)\n    pass", "mybot.py:2: SyntaxError"),
        ("x = 1\nimport no_such_module", "mybot.py:2: ModuleNotFoundError"),
        ("def fire(view): pass", "mybot.py: A bot needs a function `def aim(view):`"),
        ("def aim(view, more): pass", "mybot.py:1: aim takes one argument"),
        ("async def aim(view): pass", "mybot.py:1: Write a plain"),
    ],
)
def test_a_broken_bot_is_shown_its_own_line(write, source, start):
    message = first_fault(write(source))
    assert message.startswith(start)
    assert "battleship_client" not in message
    assert len(message.splitlines()) < 5


def test_an_illegal_fleet_points_at_its_line(write):
    bot = load_bot(write("def aim(view): pass\ndef fleet(rules):\n    return ['carrier A8 across']"))
    with pytest.raises(BotError, match=r"mybot.py:3: fleet\(\) returned .* runs off the grid"):
        bot.fleet(CLASSIC)


@pytest.mark.parametrize(("spec", "cause"), [("hrad", "one of random, easy"), ("nobody.py", "Cannot read")])
def test_a_bot_that_is_not_there_is_explained(spec, cause):
    with pytest.raises(BotError, match=cause):
        load_bot(spec)


def test_a_bot_is_an_ordinary_module(write):
    write("CORNER = 'J10'", "neighbour_of_a_bot.py")
    source = """
        from __future__ import annotations
        from dataclasses import dataclass
        from neighbour_of_a_bot import CORNER

        @dataclass
        class Plan:
            square: str

        aim = lambda view: Plan(CORNER).square
        if __name__ == "__main__":
            raise SystemExit
    """
    assert load_bot(write(source, "random.py")).new_game()(Chart(CLASSIC), 1) == [Square.J10]


def test_a_fault_in_a_helper_is_traced_through_the_authors_own_files(write):
    helper = write("import random\ndef pick(view):\n    return random.choice([])", "raising_helper.py")
    path = write("from raising_helper import pick\ndef aim(view):\n    return pick(view)")
    assert first_fault(path).replace(helper, "helper.py").splitlines() == [
        "helper.py:3: IndexError: Cannot choose from an empty sequence",
        "    return random.choice([])",
        "  called from mybot.py:3, in aim",
    ]
    helper = write("x = 1\nx = (", "unfinished_helper.py")
    assert first_fault(write("import unfinished_helper")).startswith(f"{helper}:2: SyntaxError")


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_bot_can_use_a_pool_of_processes(write, method):
    source = f"""
        import multiprocessing
        def score(square):
            return square.number
        pool = None
        def aim(view):
            global pool
            pool = pool or multiprocessing.get_context({method!r}).Pool(1)
            return max(zip(pool.map(score, view.unshot), view.unshot))[1]
    """
    results = report([write(source), "random"], Terms(CLASSIC, games=1, seed=1, move_seconds=60))
    assert [(bot.faults, sum(bot.histogram.values())) for bot in results.bots] == [([], 1), ([], 1)]


async def test_a_bot_changes_nothing_but_its_memory_which_is_one_games(write, server):
    source = """
        def aim(view):
            view.memory["calls"] = view.memory.get("calls", 0) + 1
            for known in (view.shots, view.hits, view.sinkings, view.afloat, view.chosen):
                known.clear()
            return f"J{view.memory['calls']}"
    """
    bot = load_bot(write(source))
    async with Client(server.url) as client:
        game, other = await client.computer("easy"), await client.computer("easy")
        await client.wait_for_turn(game)
        await client.fire(game, "A1")
        await client.wait_for_turn(game)
        await client.wait_for_turn(other)
        before = repr(vars(game.target))
        assert [bot.aim(game), bot.aim(game), bot.aim(other)] == [["J1"], ["J2"], ["J1"]]
        assert repr(vars(game.target)) == before
