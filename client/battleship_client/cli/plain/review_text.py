"""A review as text: the heatmap of a move, and the summary of a game."""

from collections.abc import Iterable

import typer

from battleship_client import Picture, Record, Review
from battleship_client.cli.flows import records
from battleship_client.cli.plain.plot import plot
from battleship_client.cli.text import sentences
from battleship_client.cli.text.layout import printable, table
from battleship_shared import Square
from battleship_shared.game.square import ROWS, SIZE, SQUARES
from battleship_shared.protocol.review import ShotReview, TurnReview

LEGEND = """\
Left: each square's estimated chance of a hit before the move, in percent;
[ ] was fired at, and ( ) was likelier. Right: where the ships were.
Key: o ship, + hit, x sunk, * miss."""
_MEANINGS = """\
Accuracy: the hits to be expected from the shots, over those from the likeliest
squares. Luck: the hits made, less those expected. Both are estimates."""
_CELL = 5
# From deep blue to yellow, among a terminal's 256 colours. The last three need dark text.
_HEAT = (17, 18, 25, 31, 36, 71, 149, 226)
_MARKS = "ox"
_WORST_SHOWN = 3


def move(record: Record, review: Review, index: int, *, colour: bool) -> str:
    game, turn = records.picture_before(record, index), review.turns[index]
    truth = records.picture_before(record, index + 1).grid(1 - turn.by).split("\n")
    last = turn.shots[-1]
    told = [
        *_comparison(turn),
        f"{sentences.name(game, turn.by)} so far: accuracy {_percent(last.accuracy)}, luck {last.luck:+.1f}.",
    ]
    return "\n".join(
        [
            printable(
                f"\nMove {index + 1} of {len(review.turns)}. {sentences.turn(game, record.turns[index])}\n"
            ),
            *(f"{left}    {right}" for left, right in zip(_heatmap(game, turn, colour), truth, strict=True)),
            "",
            printable("\n".join(told)),
        ]
    )


def summary(record: Record, review: Review) -> str:
    game = records.picture_before(record, len(record.turns))
    rows = [["", "player", "shots", "hits", "expected", "accuracy", "luck"]]
    for seat, player in enumerate(review.players):
        counts = [str(player.shots), str(player.hits), f"{player.expected_hits:.1f}"]
        estimates = [_percent(player.accuracy), f"{player.luck:+.1f}"]
        rows.append([_MARKS[seat], sentences.name(game, seat), *counts, *estimates])
    parts = [f"\n{sentences.ending(game, record.outcome)}", table(rows), _MEANINGS]
    shots = [[shot for turn in review.turns if turn.by == seat for shot in turn.shots] for seat in (0, 1)]
    if any(shots):
        accuracy = [[shot.accuracy for shot in own] for own in shots]
        parts.append("Estimated accuracy so far\n" + plot(accuracy, _MARKS, "{:.0%}", including=1))
        luck = [[shot.luck for shot in own] for own in shots]
        parts.append("Estimated luck so far, in hits\n" + plot(luck, _MARKS, "{:+.1f}", including=0))
    if worst := worst_moves(review)[:_WORST_SHOWN]:
        lines = (
            f"  Move {index + 1}, {sentences.name(game, review.turns[index].by)}. "
            + "\n    ".join(_comparison(review.turns[index]))
            for index in worst
        )
        parts.append("\n".join(["The largest chances passed up:", *lines]))
    return printable("\n\n".join(parts))


def worst_moves(review: Review) -> list[int]:
    """The moves that a player could have bettered, by how much."""
    losses = {index: sum(map(_loss, turn.shots)) for index, turn in enumerate(review.turns) if not turn.auto}
    return sorted((index for index, loss in losses.items() if loss > 0), key=lambda index: -losses[index])


def _loss(shot: ShotReview) -> float:
    return shot.best_probability - shot.probability


def _comparison(turn: TurnReview) -> list[str]:
    """Every percentage is the heatmap's, so that a sentence never differs from the board above it."""
    if len(turn.shots) > 1:
        return _salvo_comparison(turn)
    [shot] = turn.shots
    heat, best_heat = turn.heatmap[shot.square.number], turn.heatmap[shot.best.number]
    chance = f"{shot.square}: an estimated {heat}%"
    if shot.best == shot.square:
        return [f"{chance}, and no square was likelier."]
    if heat == best_heat:
        return [f"{chance}, all but equal to the best, {shot.best}."]
    return [f"{chance}; the best was {shot.best}, at {best_heat}%."]


def _salvo_comparison(turn: TurnReview) -> list[str]:
    def described(squares: Iterable[Square]) -> str:
        heats = {square: turn.heatmap[square.number] for square in squares}
        chances = ", ".join(f"{square} {heat}%" for square, heat in heats.items())
        return f"{chances}; {sum(heats.values()) / 100:.2f} hits expected."

    fired, best = [shot.square for shot in turn.shots], {shot.best for shot in turn.shots}
    salvo = f"The salvo: {described(fired)}"
    if best == set(fired):
        return [salvo, "No salvo was better."]
    likeliest_first = sorted(best, key=lambda square: (-turn.heatmap[square.number], square.number))
    return [salvo, f"The best:  {described(likeliest_first)}"]


def _percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.0%}"


def _heatmap(game: Picture, turn: TurnReview, colour: bool) -> list[str]:
    chart, hottest = game.charts[1 - turn.by], max(turn.heatmap) or 1
    brackets = {shot.best: "({})" for shot in turn.shots} | {shot.square: "[{}]" for shot in turn.shots}

    def cell(square: Square) -> str:
        if square in chart.shots:
            return f"{chart.glyph(square):>{_CELL - 1}} "
        heat = turn.heatmap[square.number]
        text = brackets.get(square, "{} ").format(heat).rjust(_CELL)
        if not (colour and heat):
            return text
        level = round((len(_HEAT) - 1) * heat / hottest)
        ink = 16 if level >= len(_HEAT) - 3 else 231
        return typer.style(text, fg=ink, bg=_HEAT[level], bold=square in brackets)

    header = " " + "".join(f"{column:>{_CELL - 1}} " for column in range(1, SIZE + 1))
    rows = (letter + "".join(map(cell, SQUARES[row * SIZE :][:SIZE])) for row, letter in enumerate(ROWS))
    return [header, *rows]
