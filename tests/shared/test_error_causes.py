"""A refusal carries what a client needs to word it in another language."""

import json
from pathlib import Path

import pytest

from battleship_shared import Cause, Refusal
from battleship_shared.game.player import check_name
from battleship_shared.protocol.codec import encode
from battleship_shared.protocol.messages import Error


@pytest.mark.parametrize(
    ("name", "details"),
    [
        ("x" * 30, {"cause": "name_length", "params": {"limit": 24, "length": 30}}),
        ("a\nb", {"cause": "name_control"}),
    ],
)
def test_an_error_has_the_cause_and_any_parameters_of_its_refusal(name, details):
    with pytest.raises(Refusal) as refused:
        check_name(name)
    plain = {"type": "error", "code": "bad_name", "message": refused.value.message, "game": None}
    assert json.loads(encode(Error.of(refused.value))) == plain | details


def test_every_cause_is_in_the_protocol_reference():
    reference = (Path(__file__).parents[2] / "docs/protocol.md").read_text(encoding="utf-8")
    assert [cause for cause in Cause if f"`{cause}`" not in reference.partition("## Errors")[2]] == []
