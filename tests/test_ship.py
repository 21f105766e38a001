import doctest
import inspect
from pathlib import Path

import pytest

from battleship_shared import RULE_SETS, Direction, Field, Ship, Square, Viewer
from tests.shared.examples import CLASSIC_FLEET

HORIZONTAL, VERTICAL = Direction.HORIZONTAL, Direction.VERTICAL
EVERY_SQUARE = [(row, col) for row in "ABCDEFGHIJ" for col in range(1, 11)]
OFF_THE_BOARD = [("K", 1), ("@", 1), ("A", 11), ("A", -1), ("", 1), ("AB", 1), (1, "A"), (None, None)]


@pytest.fixture
def ship():
    """C4, D4 and E4, hit on C4."""
    ship = Ship("C", 4, VERTICAL, 3)
    ship.check_shot("C", 4)
    return ship


def covered(ship):
    return [f"{row}{col}" for row, col in EVERY_SQUARE if ship.has_square(row, col)]


def sink(ship):
    for row, col in EVERY_SQUARE:
        ship.check_shot(row, col)


def test_the_default_ship_is_two_long_across_from_a1_as_its_player_sees_it():
    assert str(Ship()) == "PLAYER[r=A,c=1(o)],[r=A,c=2(o)]"


def test_a_ship_extends_right_or_down_from_its_origin():
    assert covered(Ship("C", 4, HORIZONTAL, 3)) == ["C4", "C5", "C6"]
    assert covered(Ship(row="C", col=4, direction=VERTICAL, length=3)) == ["C4", "D4", "E4"]


@pytest.mark.parametrize("tenth", [0, 10])
def test_the_tenth_column_is_0_or_10_and_prints_as_0(tenth):
    ship = Ship("I", tenth, VERTICAL, 2)
    assert ship.has_square("I", 0)
    assert ship.has_square("I", 10)
    assert ship.check_shot("J", tenth)
    assert ship.get_square("J", tenth) == "+"
    assert str(ship) == "PLAYER[r=I,c=0(o)],[r=J,c=0(+)]"
    ship.set_origin("A", tenth)
    assert covered(ship) == ["A10", "B10"]


@pytest.mark.parametrize(
    "arguments",
    [
        ("A", 7, HORIZONTAL, 5),
        ("A", 0, HORIZONTAL, 2),
        ("A", 10, HORIZONTAL, 2),
        ("G", 1, VERTICAL, 5),
        ("A", 1, VERTICAL, 11),
        *((row, col, HORIZONTAL, 1) for row, col in OFF_THE_BOARD),
    ],
)
def test_a_ship_with_any_part_off_the_grid_is_refused(arguments):
    with pytest.raises(ValueError, match=r"^Ship is off grid$"):
        Ship(*arguments)


@pytest.mark.parametrize("length", [0, -1])
def test_a_length_under_one_is_refused(ship, length):
    with pytest.raises(ValueError, match="at least 1"):
        Ship("A", 1, HORIZONTAL, length)
    with pytest.raises(ValueError, match="at least 1"):
        ship.set_length(length)
    assert str(ship) == "PLAYER[r=C,c=4(+)],[r=D,c=4(o)],[r=E,c=4(o)]"


@pytest.mark.parametrize(
    ("other", "overlaps"),
    [
        (Ship("D", 2, HORIZONTAL, 5), True),
        (Ship("E", 4, VERTICAL, 2), True),
        (Ship("D", 4, HORIZONTAL, 1), True),
        (Ship("F", 4, VERTICAL, 2), False),
        (Ship("C", 5, VERTICAL, 3), False),
    ],
)
def test_ships_overlap_when_they_share_a_square(ship, other, overlaps):
    assert ship.overlaps(other) is other.overlaps(ship) is overlaps


def test_a_shot_hits_only_where_the_ship_is_and_a_repeat_hits_again(ship):
    assert ship.check_shot("C", 5) is False
    assert ship.check_shot("D", 4) is True
    assert ship.check_shot("D", 4) is True
    assert str(ship) == "PLAYER[r=C,c=4(+)],[r=D,c=4(+)],[r=E,c=4(o)]"


def test_a_ship_is_sunk_once_every_square_is_hit(ship):
    for row in "CCDD":
        ship.check_shot(row, 4)
        assert not ship.is_sunk()
    ship.check_shot("E", 4)
    assert ship.is_sunk()


@pytest.mark.parametrize(("viewer", "unhit"), [(Viewer.PLAYER, "o"), (Viewer.OPPONENT, "-")])
def test_each_viewer_gets_their_own_glyphs(ship, viewer, unhit):
    ship.set_viewer(viewer)
    assert [ship.get_square(row, 4) for row in "BCD"] == ["-", "+", unhit]
    assert str(ship) == f"{viewer.name}[r=C,c=4(+)],[r=D,c=4({unhit})],[r=E,c=4({unhit})]"
    sink(ship)
    assert [ship.get_square(row, 4) for row in "BCD"] == ["-", "x", "x"]


def test_clearing_the_deck_refloats_the_ship(ship):
    sink(ship)
    ship.clear_deck()
    assert not ship.is_sunk()
    assert str(ship) == "PLAYER[r=C,c=4(o)],[r=D,c=4(o)],[r=E,c=4(o)]"


@pytest.mark.parametrize(
    ("method", "arguments", "after"),
    [
        ("set_origin", ("B", 4), "PLAYER[r=B,c=4(o)],[r=C,c=4(o)],[r=D,c=4(o)]"),
        ("set_orientation", (HORIZONTAL,), "PLAYER[r=C,c=4(o)],[r=C,c=5(o)],[r=C,c=6(o)]"),
        ("set_length", (1,), "PLAYER[r=C,c=4(o)]"),
    ],
)
def test_moving_a_ship_clears_its_deck(ship, method, arguments, after):
    getattr(ship, method)(*arguments)
    assert str(ship) == after


@pytest.mark.parametrize(
    ("method", "arguments"),
    [
        ("set_origin", ("I", 1)),
        ("set_origin", ("K", 1)),
        ("set_orientation", (HORIZONTAL,)),
        ("set_length", (9,)),
    ],
)
def test_a_move_off_the_grid_leaves_the_ship_and_its_hits_as_they_were(method, arguments):
    ship = Ship("C", 9, VERTICAL, 3)
    ship.check_shot("D", 9)
    with pytest.raises(ValueError, match=r"^Ship is off grid$"):
        getattr(ship, method)(*arguments)
    assert str(ship) == "PLAYER[r=C,c=9(o)],[r=D,c=9(+)],[r=E,c=9(o)]"
    ship.set_origin("A", 1)
    assert covered(ship) == ["A1", "B1", "C1"]


@pytest.mark.parametrize("method", ["has_square", "check_shot", "get_square"])
def test_a_square_that_is_not_on_the_board_is_invalid(ship, method):
    for row, col in OFF_THE_BOARD:
        with pytest.raises(ValueError, match=r"^Invalid coordinates$"):
            getattr(ship, method)(row, col)


def grid(text):
    return "  " + inspect.cleandoc(text).lstrip() + "\n"


def test_the_players_grid_shows_the_whole_ship(ship):
    assert ship.grid_view() == grid("""
          1 2 3 4 5 6 7 8 9 0
        A - - - - - - - - - -
        B - - - - - - - - - -
        C - - - + - - - - - -
        D - - - o - - - - - -
        E - - - o - - - - - -
        F - - - - - - - - - -
        G - - - - - - - - - -
        H - - - - - - - - - -
        I - - - - - - - - - -
        J - - - - - - - - - -""")


def test_the_opponents_grid_shows_only_hits(ship):
    ship.set_viewer(Viewer.OPPONENT)
    assert ship.grid_view() == grid("""
          1 2 3 4 5 6 7 8 9 0
        A - - - - - - - - - -
        B - - - - - - - - - -
        C - - - + - - - - - -
        D - - - - - - - - - -
        E - - - - - - - - - -
        F - - - - - - - - - -
        G - - - - - - - - - -
        H - - - - - - - - - -
        I - - - - - - - - - -
        J - - - - - - - - - -""")


@pytest.mark.parametrize("viewer", Viewer)
def test_both_grids_show_a_sunk_ship(viewer):
    ship = Ship("J", 6, HORIZONTAL, 5)
    ship.set_viewer(viewer)
    sink(ship)
    assert ship.grid_view() == grid("""
          1 2 3 4 5 6 7 8 9 0
        A - - - - - - - - - -
        B - - - - - - - - - -
        C - - - - - - - - - -
        D - - - - - - - - - -
        E - - - - - - - - - -
        F - - - - - - - - - -
        G - - - - - - - - - -
        H - - - - - - - - - -
        I - - - - - - - - - -
        J - - - - - x x x x x""")


def test_games_are_played_with_this_very_class():
    field = Field(RULE_SETS["classic"], CLASSIC_FLEET)
    field.receive(Square.E1)
    destroyer = field.ships[-1]
    assert type(destroyer) is Ship
    assert str(destroyer) == "PLAYER[r=E,c=1(+)],[r=E,c=2(o)]"


def test_the_example_in_the_docs_runs_as_printed():
    page = Path(__file__).parents[1] / "docs" / "ship.md"
    results = doctest.testfile(str(page), module_relative=False, encoding="utf-8", verbose=False)
    assert results.attempted
    assert not results.failed
