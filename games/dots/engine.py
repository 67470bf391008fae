"""The Dots engine as the server sees it. The compiled search is imported only by what needs it."""

import random

from sandlot.games import marks
from sandlot.games.base import Analysis, Judgement, Value
from sandlot.games.dots import levels
from sandlot.games.dots.board import Board
from sandlot.games.dots.rules import Position, start

PLAIN_LEVELS = {1: levels.easy, 2: levels.medium, 3: levels.hard}


def warm() -> None:
    analyse(start({"size": 3}), 0.05)


def choose(position: Position, level: int, rng: random.Random, seconds: float) -> str:
    if level in PLAIN_LEVELS:
        return PLAIN_LEVELS[level](Board(position), rng)
    from sandlot.games.dots import master

    return master.analyse(Board(position), seconds, rng).best


def analyse(position: Position, seconds: float) -> Analysis:
    from sandlot.games.dots import master

    return master.analyse(Board(position), seconds, random.Random(0))


def weigh(position: Position, seconds: float) -> dict[str, Value]:
    from sandlot.games.dots import master

    return master.weigh(Board(position), seconds)


def judge(position: Position, move: str, seconds: float) -> Judgement:
    values = weigh(position, seconds)
    best = max(values, key=lambda each: (values[each].value, each == move))
    before = Value(values[best].value, all(each.exact for each in values.values()))
    return Judgement(
        best, before, values[move], marks.mark(before, values[move], marks.Thresholds(2, 4, 99)), None
    )
