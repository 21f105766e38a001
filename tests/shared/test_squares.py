import pytest
from hypothesis import given
from hypothesis import strategies as st

from battleship_shared import Refusal, Square, parse_square, parse_squares
from tests.shared.examples import refused


def test_a_square_is_named_row_first_and_is_its_own_name():
    assert (Square.F7.row, Square.F7.column, Square.F7.number) == (5, 6, 56)
    assert list(Square) == [f"{row}{column}" for row in "ABCDEFGHIJ" for column in range(1, 11)]
    assert all(Square.at(square.row, square.column) is square for square in Square)


def test_nothing_wraps_around_an_edge():
    assert {Square.at(-1, 0), Square.at(0, -1), Square.at(10, 0), Square.at(0, 10)} == {None}
    assert set(Square.B10.neighbours) == {"A10", "B9", "C10"}
    assert set(Square.B1.diagonals) == {"A2", "C2"}
    assert set(Square.E5.neighbours) == {"D5", "F5", "E4", "E6"}


@pytest.mark.parametrize(
    "text", ["J10", "j10", "J0", "j 10", "J-10", "j,10", "10J", " J10 ", "Ｊ１０", "j10\r\n"]
)
def test_every_usual_spelling_means_the_same_square(text):
    assert parse_square(text) is Square.J10


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("K1", "K is not a row: rows are A to J"),
        ("k1", "K is not a row"),
        ("AB1", "AB is not a row"),
        ("\u04101", "\u0410 is not a row"),
        ("\u01311", "\u0131 is not a row"),
        ("A11", "11 is not a column: columns are 1 to 10"),
        ("A00", "00 is not a column"),
        pytest.param("A" + "9" * 5000, "is not a column", id="a huge number"),
        (" ", "No square was given"),
        ("A", "'A' is not a square"),
        ("5 5", "'5 5' is not a square"),
        ("A1.5", "is not a square"),
        ("A1!", "is not a square"),
        ("A1 B2", "is 2 squares"),
    ],
)
def test_anything_else_gets_its_cause(text, cause):
    refusal = refused(parse_square, text)
    assert refusal.code == "bad_square"
    assert cause in refusal.message


@given(
    st.lists(st.sampled_from(Square), min_size=1, max_size=5),
    st.sampled_from(["{0}{1}", "{0} {1}", "{0}-{1}", "{1}{0}"]),
    st.sampled_from([" ", ",", ", ", ";", "\t"]),
)
def test_a_salvo_is_read_in_order(squares, spelling, gap):
    assert parse_squares(gap.join(spelling.format(s[0].lower(), s[1:]) for s in squares)) == squares


@given(st.text() | st.text("aJk019 ,-\x1b\u202e"))
def test_any_text_gives_a_square_or_a_short_printable_sentence(text):
    try:
        result = parse_square(text)
    except Refusal as refusal:
        result = refusal.message
    assert result.isprintable()
    assert len(result) < 400
