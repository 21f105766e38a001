"""Bringing a bot back to a position."""

from dataclasses import dataclass

from battleship_client.bots.arena.position import Position
from battleship_client.bots.bot import Aimer, Bot, BotError
from battleship_shared import Chart, Field


@dataclass(frozen=True)
class Replayed:
    """`strayed_at` is the first move that the bot did not repeat. Its memory is then wiped."""

    chart: Chart
    aim: Aimer
    strayed_at: int | None


def replay_to(bot: Bot, position: Position) -> Replayed:
    """Ask for every earlier move again, so that the bot's memory and its random numbers are as they were."""
    bot.seed(position.seed)
    aim, strayed_at = bot.new_game(), None
    if position.placed and position.due:
        bot.fleet(position.rules)
    field, chart = Field(position.rules, position.target), Chart(position.rules)
    for number, move in enumerate(position.moves, 1):
        if strayed_at is None and _ask(aim, chart, len(move)) != move:
            aim, strayed_at = bot.new_game(), number
        for square in move:
            chart.mark(field.receive(square))
    return Replayed(chart, aim, strayed_at)


def _ask(aim: Aimer, chart: Chart, count: int) -> object:
    try:
        return tuple(aim(chart, count))
    except BotError:
        return None
