from random import Random

import pytest

from battleship_shared.game.player import check_name
from battleship_shared.protocol.game_code import check_game_code, new_game_code
from tests.shared.examples import refused


@pytest.mark.parametrize(
    "name",
    [
        "A",
        "x" * 24,
        "李小龙",
        "Ада",
        "अनुष्का",
        "\u0639\u0644\u06cc\u200c\u0631\u0636\u0627",
        "\U0001f3f4\u200d\u2620\ufe0f",
        "<b>[red]O'Neil",
    ],
)
def test_a_name_may_be_in_any_script(name):
    assert check_name(name) == name


def test_a_name_is_trimmed_and_composed_before_it_is_counted():
    assert check_name("  " + "e\u0301" * 24 + " ") == "é" * 24
    assert check_name(" " * 100 + "\u03b1\u0313\u0300\u0345" * 24) == "\u1f82" * 24


def test_a_name_that_is_too_long_however_it_composes_is_refused_as_it_came():
    """Composing this one would take a tenth of a second, and leave 8,000 characters."""
    assert "not 8001" in refused(check_name, "a" + "\u0301" * 4000 + "\u0316" * 4000).message


@pytest.mark.parametrize("character", "\x00\t\n\x1b\x7f\x85\x9b\u2028\u061c\u200f\u202e\u2066\ud800", ids=ord)
def test_a_control_or_direction_override_is_refused_by_its_number(character):
    refusal = refused(check_name, f"Ada{character}")
    assert refusal.code == "bad_name"
    assert f"U+{ord(character):04X}" in refusal.message


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("", "not 0"),
        ("  ", "not 0"),
        ("x" * 25, "not 25"),
        ("\u200b", "visible"),
        *[(blank, "visible") for blank in "\ufffc\ufff0\u2065\U0001d159\U000e0002\ufdd0\uffff\U0010fffe"],
        ("\u3164\u0301", "visible"),
    ],
)
def test_an_empty_long_or_invisible_name_is_refused(name, cause):
    assert cause in refused(check_name, name).message


def test_a_game_code_may_be_typed_in_either_case():
    code = new_game_code(Random(1))
    assert check_game_code(f" {code.lower()}\n") == code


@pytest.mark.parametrize("text", ["", "K7QM2XP", "K7QM2XPDD", "K7QM0XPD", "K7Q{}XPD"])
def test_what_cannot_be_a_game_code_is_no_such_game(text):
    assert refused(check_game_code, text).code == "no_such_game"
