"""JSON Schema of the protocol, generated from the message types."""

from typing import Any

import msgspec

from battleship_shared.protocol.commands import VERSION, Command
from battleship_shared.protocol.listings import LiveGames, Lobby, RuleSets
from battleship_shared.protocol.messages import Message
from battleship_shared.protocol.review import Review
from battleship_shared.record.record import Record


def json_schema() -> dict[str, Any]:
    """Any frame is valid against the whole; `$defs/Command` and `$defs/Message` are the two directions."""
    (command, message, *_), definitions = msgspec.json.schema_components(
        [Command, Message, LiveGames, Lobby, RuleSets, Record, Review]
    )
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"Battleship protocol, version {VERSION}",
        "anyOf": [{"$ref": "#/$defs/Command"}, {"$ref": "#/$defs/Message"}],
        "$defs": {"Command": command, "Message": message, **definitions},
    }
