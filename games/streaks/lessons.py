"""Positions that teach, from the last move back to the first."""

from sandlot.games.base import Lesson

LESSONS: tuple[Lesson, ...] = (
    Lesson("trap", {}, ("t1", "r2", "t1", "l2", "t1", "l2")),
    Lesson("odd", {}, ("t2", "r1", "t2", "l2")),
    Lesson("twins", {}, ("t2", "r2", "t1", "l2")),
    Lesson("opening", {}, ()),
)
