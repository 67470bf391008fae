"""Positions that teach."""

from sandlot.games.base import Lesson

LESSONS: tuple[Lesson, ...] = ()
