"""The one rule by which every game's review marks a move."""

from typing import NamedTuple

from sandlot.games.base import Mark, Value


class Thresholds(NamedTuple):
    """The least loss of value, in a game's own unit, that earns each mark."""

    inaccuracy: float
    mistake: float
    blunder: float


def mark(before: Value, after: Value, thresholds: Thresholds) -> Mark | None:
    """The mark of a move worth `after` in a position worth `before`, both to the mover.

    Where both are proven, the result alone decides a blunder: giving up a win or a draw is one
    however little it costs, and nothing else is, however much.
    """
    loss = before.value - after.value
    proven = before.exact and after.exact
    if proven and _outcome(after) < _outcome(before):
        return "blunder"
    if loss <= 0 or loss < thresholds.inaccuracy:
        return None
    if loss >= thresholds.blunder and not proven:
        return "blunder"
    return "mistake" if loss >= thresholds.mistake else "inaccuracy"


def _outcome(worth: Value) -> int:
    return (worth.value > 0) - (worth.value < 0)
