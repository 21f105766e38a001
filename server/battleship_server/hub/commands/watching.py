"""The commands that choose which games a socket follows."""

from battleship_server.hub.rooms.subscriber import Subscriber
from battleship_shared.protocol import commands, messages


async def watch(subscriber: Subscriber, command: commands.Watch) -> None:
    await subscriber.follow_game(command.game, command.ref)


async def unwatch(subscriber: Subscriber, command: commands.Unwatch) -> None:
    game = command.game.strip().upper()
    subscriber.unwatch(game)
    subscriber.send_message(messages.Unwatched(game, ref=command.ref))
