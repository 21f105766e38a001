import pytest
from hypothesis import given
from hypothesis import strategies as st

from battleship_client.cli.tui.scene import Scene, draw
from battleship_shared import Chart, Field, Refusal, parse_fleet, random_fleet
from battleship_shared.game.grid import draw_grid
from battleship_shared.game.square import SQUARES
from tests.shared.examples import CLASSIC, RUSSIAN, board, generators, refused, rule_sets

FLEET = parse_fleet("carrier A1 h\nbattleship C1 v\ncruiser C5 h\nsubmarine H10 v\ndestroyer J1 h", CLASSIC)
OURS = board("""
    A o o + o o
    B - - - - - - *
    C o - - - x x x
    D o
    E +
    F o - *
    H - - - - - - - - - o
    I - - - - - - - - - o
    J o o - - - - - - - o""")
LINES = OURS.splitlines()


def drawn(marks="ABCSD", water=".", gap=" ", labels=None):
    at = {square: mark for mark, ship in zip(marks, FLEET, strict=True) for square in ship.squares(CLASSIC)}
    rows = [[at.get(square, water) for square in SQUARES[row * 10 : row * 10 + 10]] for row in range(10)]
    if labels:
        rows = [[str(label), *row] for label, row in zip(labels, rows, strict=True)]
    return "\n".join(map(gap.join, rows))


def hulls(fleet, rules):
    return {ship.squares(rules) for ship in fleet}


SAME = {
    "ours": OURS,
    "ours with no labels": "\n".join(line[2:] for line in LINES[1:]),
    "ours with a key": "\n".join(f"{line}      -  water, or unknown" for line in LINES),
    "ours beside the enemy's": "Your fleet      Enemy waters\n"
    + "\n".join(
        f"{mine}      {theirs}" for mine, theirs in zip(LINES, board("A x x").splitlines(), strict=True)
    )
    + "\n4 ships afloat      4 ships afloat",
    "ours with comments": f"# my own fleet\n{OURS}  # the last row".encode("utf-16"),
    "letters": drawn(),
    "packed, with a title": "Battleship\n==========\n" + drawn(gap=""),
    "one letter for two ships": drawn("CBCSD", "~"),
    "lengths": drawn("54332", "0", ","),
    "hashes": drawn("#####", gap=""),
    "stars": drawn("*****"),
    "crosses among noughts": drawn("XXXXX", "O"),
    "letters with hits and misses": drawn().replace("A A A A A . .", "A X A A X o *"),
    "emoji": drawn("🚢" * 5, "🌊", ""),
    "numbered rows": "   A B C D E F G H I J\n" + drawn(labels=range(1, 11)),
    "a spreadsheet": ";1;2;3;4;5;6;7;8;9;10\n"
    + drawn(water="", gap=";", labels="ABCDEFGHIJ")
    + "\n;;;;;;;;;;",
    "a spreadsheet with a spare column": ",,1,2,3,4,5,6,7,8,9,10\n"
    + drawn(water="", gap=",", labels=[f"{row}," for row in "ABCDEFGHIJ"]),
    "a spreadsheet with no labels": drawn(water="", gap="\t"),
    "a table": "\n+---+---+\n".join(f"| {row} |" for row in drawn(water=" ", gap=" | ").split("\n")),
}


@pytest.mark.parametrize("form", SAME)
def test_a_grid_reads_the_same_however_it_was_drawn(form):
    assert parse_fleet(SAME[form], CLASSIC) == FLEET


def test_an_initial_tells_ships_of_one_length_apart():
    assert "submarine C5 horizontal" in map(str, parse_fleet(drawn("ABSRD"), CLASSIC))


def test_ships_that_touch_are_read_if_they_can_lie_only_one_way():
    grid = board("A o o o o o\nB o\nC o\nE o o o o\nG o o o\nI o o o")
    assert "destroyer B1 vertical" in map(str, parse_fleet(grid, CLASSIC))


@pytest.mark.parametrize(
    ("grid", "message"),
    [
        (
            board("A o o o o o\nC o o o o o o\nE o o o\nG o o o"),
            "Line 4: Ships touch, so the grid could mean C1-C4, C5-C6 or else C1-C2, C3-C6. Draw each",
        ),
        (OURS.replace("D o -", "D o"), "Line 5: This row of the grid has 9 squares, not 10."),
        (OURS.replace("D o -", "D o - -"), "Line 5: This row of the grid has 11 squares, not 10."),
        (OURS.replace("D o", "E o"), "Line 5: The grid has row E where row D belongs."),
        ("\n".join(LINES[:4]), "Line 2: The grid that starts here has 3 rows, not 10."),
        (f"{OURS}\n{OURS}", "Line 2: The grid that starts here has 20 rows, not 10."),
        (OURS.replace("J o o", "J o -"), "16 squares (A1-A5; C1-F1; C5-C7; H10-J10; J1), but a classic"),
        (board("A o o o o\nB o\nD o o o o\nF o o o\nH o o o\nJ o o"), "17 squares (5 joined to A1; D1-D4"),
    ],
    ids=lambda text: text[-40:],
)
def test_a_fault_in_a_grid_names_its_line_and_its_cause(grid, message):
    assert message in refused(parse_fleet, grid, CLASSIC).message


def test_ships_that_may_not_touch_are_shown_where_they_do():
    assert refused(parse_fleet, board("A o o\nB - - o"), RUSSIAN).message.startswith("Line 2: A2 touches B3")


@given(rule_sets, generators, st.integers(0, 100))
def test_a_grid_from_either_terminal_is_read_rightly_or_called_ambiguous(rules, rng, shots):
    fleet = random_fleet(rules, rng)
    chart = Chart(rules, map(Field(rules, fleet).receive, rng.sample(SQUARES, shots)))
    ships = hulls(fleet, rules)
    covered = set().union(*ships)
    plain = draw_grid(lambda at: "o" if at in covered and at not in chart.shots else chart.glyph(at))
    scene = draw(Scene(list(ships), chart, last=list(chart.shots)[-1:]))
    full_screen = "\n".join("".join(part.text for part in line).rstrip() for line in scene)
    for grid in (plain, full_screen):
        try:
            outcome = hulls(parse_fleet(grid, rules), rules)
        except Refusal as refusal:
            outcome = refusal.message
        assert outcome == ships or (rules.touching and "could mean" in outcome)


@given(generators)
def test_ships_with_a_letter_each_are_never_ambiguous(rng):
    fleet = random_fleet(CLASSIC, rng)
    at = {square: mark for mark, ship in zip("CBcSD", fleet, strict=True) for square in ship.squares(CLASSIC)}
    assert parse_fleet(draw_grid(lambda square: at.get(square, ".")), CLASSIC) == fleet
