"""The Dots engine as the server sees it. Only what needs the compiled search imports it."""

import random

from sandlot.games.base import Analysis, Judgement, Value
from sandlot.games.dots import levels
from sandlot.games.dots.board import Board
from sandlot.games.dots.rules import Position, start

PLAIN_LEVELS = {1: levels.easy, 2: levels.medium, 3: levels.hard}


def warm() -> None:
    """Importing compiles the kernels; a first search then pays for what numba leaves until it runs."""
    judge(start({"size": 3}), "a1-b1", 0.1)


def choose(position: Position, level: int, rng: random.Random, seconds: float) -> str:
    if level in PLAIN_LEVELS:
        return PLAIN_LEVELS[level](Board(position), rng)
    from sandlot.games.dots import master

    return master.choose(Board(position), rng, seconds)


def analyse(position: Position, seconds: float) -> Analysis:
    from sandlot.games.dots import master

    return master.analyse(Board(position), seconds)


def weigh(position: Position, seconds: float) -> dict[str, Value]:
    from sandlot.games.dots import master

    return master.weigh(Board(position), seconds)


def judge(position: Position, move: str, seconds: float) -> Judgement:
    from sandlot.games.dots import review

    return review.judge(position, move, seconds)
