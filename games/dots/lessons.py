"""Four positions, one for each of the game's tips. In each the right line wins, and every other loses."""

from sandlot.games.base import Lesson


def _lesson(name: str, size: int, moves: str) -> Lesson:
    return Lesson(name, {"size": size}, tuple(moves.split()))


LESSONS = (
    _lesson("safe", 3, "d1-d2 a2-b2 c3-c4 b3-b4 a2-a3 a1-a2 a3-a4 b1-c1 c3-d3 c2-d2"),
    _lesson("shortest", 3, "d3-d4 a3-b3 c3-c4 b3-c3 c2-c3 d1-d2 c1-c2 a1-b1 a4-b4 b1-b2 a2-a3 d2-d3"),
    _lesson(
        "decline",
        3,
        "a2-b2 a3-a4 c3-c4 b2-b3 a4-b4 c4-d4 c2-c3 b4-c4 a1-a2 d2-d3 b1-c1 d1-d2 c1-c2 c3-d3 d3-d4",
    ),
    _lesson(
        "count",
        4,
        "d4-d5 b2-c2 d3-d4 c1-d1 a2-a3 b3-b4 e4-e5 a3-a4 a2-b2 c3-c4 c2-c3 c4-c5 b1-b2 d1-d2 d2-d3 e3-e4 a5-b5 b4-b5",
    ),
)
