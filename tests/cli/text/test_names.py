# ruff: noqa: RUF001
import pytest

from battleship_client.cli.text import names
from battleship_shared import Player

ADA = Player("1", "Ada", False)


@pytest.mark.parametrize(
    "name",
    [
        *["You", "yOU", "Ｙｏｕ", "Y0u", "Уоu", "Υου", "Yоս", "Yóu", "Y\u200dou", "Y o u", "You.", "𝐘𝐨𝐮"],
        *["You win", "Your fleet", "Hard", "Наrd", "Hard (bot)", "Computer", "Cornputer", "The computer"],
        *["Server", "Server: restarting", "Ada", "ada", "Аdа"],
    ],
)
def test_no_name_passes_for_the_reader_the_computer_or_the_server(name):
    assert names.shown(Player("2", name, False), ADA) == f'Player "{name}"'


@pytest.mark.parametrize("name", ["Bob", "Young", "Hardy", "Adam", "Оля", "Иван", "山田太", "Zoë", "🚢"])
def test_any_other_name_is_shown_as_it_is(name):
    assert names.shown(Player("2", name, False), ADA) == name


def test_the_computer_and_the_reader_keep_their_names():
    assert names.label(Player("computer-hard", "Hard", True), ADA) == "Hard (bot)"
    assert names.shown(ADA, ADA) == "Ada"
