"""Why a move in Streaks threw away a win."""

from sandlot.games.base import Reason
from sandlot.games.streaks import solver
from sandlot.games.streaks.rules import ARMS, Position

REASONS = tuple(
    f"coach.streaks.{name}" for name in ("filled", "missed_trap", "allowed_trap", "wrong_count", "forced_win")
)


def explain(position: Position, move: str, best: str) -> Reason:
    """The reason against a losing `move`, where `best` wins."""
    if solver.fills(position, move):
        return _reason("filled", best)
    if solver.is_trap(position, best):
        return _reason("missed_trap", best)
    after = position.play(move)
    reply = solver.best_moves(after)[0]
    if solver.is_trap(after, reply):
        return _reason("allowed_trap", reply)
    return _reason("wrong_count" if move[0] == best[0] else "forced_win", best)


def _reason(name: str, move: str) -> Reason:
    arm = next(arm for arm in ARMS if arm[0] == move[0])
    return Reason(f"coach.streaks.{name}", {"arm": arm, "count": int(move[1])})
