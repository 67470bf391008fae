"""The full engine."""

import contextlib
import random

from sandlot.games.base import Analysis, Value
from sandlot.games.dots.board import Board
from sandlot.games.dots.solver import OutOfTime, Solver


def weigh(board: Board, seconds: float) -> dict[str, Value]:
    solver = Solver(board.cells, seconds)
    values = {m: Value(board.lead + o.worth(0), False) for m, o in board.outcomes.items()}
    if len(values) <= 44:
        with contextlib.suppress(OutOfTime):
            for move in sorted(values, key=lambda move: -values[move].value):
                values[move] = Value(board.lead + solver.solve(board.outcomes[move], 0), True)
    return values


def analyse(board: Board, seconds: float, rng: random.Random) -> Analysis:
    values = weigh(board, seconds)
    moves = board.candidates
    rng.shuffle(moves)
    best = max(moves, key=lambda move: values[move].value)
    return Analysis(best, values[best].value, all(each.exact for each in values.values()))
