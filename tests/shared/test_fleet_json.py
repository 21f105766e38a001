import json

import msgspec
import pytest

from battleship_shared import parse_fleet
from battleship_shared.protocol.commands import Join
from tests.shared.examples import CLASSIC, CLASSIC_FLEET, refused

SHIPS = msgspec.to_builtins(CLASSIC_FLEET)
ONE_A_LINE = "[\n" + ",\n".join(map(json.dumps, SHIPS)) + "\n]"

SAME = {
    "a bare fleet": json.dumps(SHIPS),
    "indented": json.dumps(SHIPS, indent=2),
    "a command": msgspec.json.encode(Join("K7QM2XPD", CLASSIC_FLEET)),
    "after the rules' ships": json.dumps({"rules": msgspec.to_builtins(CLASSIC), "fleet": SHIPS}, indent=1),
    "saved by PowerShell": ONE_A_LINE.replace("\n", "\r\n").encode("utf-16"),
    "in a code fence": f"My fleet\n```json\n{ONE_A_LINE}\n```",
}


@pytest.mark.parametrize("form", SAME)
def test_the_protocols_json_is_a_fleet_file(form):
    assert parse_fleet(SAME[form], CLASSIC) == CLASSIC_FLEET


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (ONE_A_LINE.replace("C1", "B2"), "Line 4: The cruiser at B2 overlaps the battleship"),
        (ONE_A_LINE.replace("C1", "K1"), "Line 4: K is not a row"),
        (ONE_A_LINE.replace('"C1"', "9" * 5000), 'Line 4: A ship needs "origin", as a string'),
        (ONE_A_LINE.replace("horizontal", "up"), "Line 2: 'up' is not a direction"),
        (ONE_A_LINE.replace('"C1"', "C1"), "Line 4: This is not valid JSON"),
        (json.dumps(SHIPS[1:]), "The classic fleet is missing: carrier"),
        ('{"fleet": []}', "The classic fleet is missing: carrier"),
        ('{"type": "seek", "fleet": null}', 'Line 1: This JSON must have one "fleet"'),
        (f"{ONE_A_LINE}\n{ONE_A_LINE}", "Line 9: More JSON follows"),
        ('{"a":' + "[" * 250_000, "Line 1: This JSON is nested too deeply"),
    ],
    ids=lambda text: text[:40],
)
def test_a_fault_in_json_names_its_line_and_its_cause(text, message):
    assert refused(parse_fleet, text, CLASSIC).message.startswith(message)
