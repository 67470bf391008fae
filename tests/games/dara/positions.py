"""Dara positions for tests, and slow, plain answers about them that use the rules module alone."""

import random
from functools import cache

from sandlot.games.dara import engine
from sandlot.games.dara.rules import Position


def board(rows, turn=0, **state):
    """A position from its rows, top first, with O for seat 0 and @ for seat 1. The drops are over."""
    holes = "".join(rows.split())
    stones = tuple(sum(1 << hole for hole, sign in enumerate(holes) if sign == side) for side in "O@")
    return Position(stones, turn, **{"dropped": 24, **state})


def scattered(rng, light, dark, quiet=0):
    """An unfinished sliding position with this many stones, placed at random."""
    while True:
        holes = [1 << hole for hole in rng.sample(range(30), light + dark)]
        position = Position((sum(holes[:light]), sum(holes[light:])), rng.randrange(2), 24, quiet=quiet)
        if position.legal():
            return position


@cache
def game(level, seed):
    """Each position and move of a game that a level plays against itself; level 0 moves at random."""
    position, rng, steps = Position(), random.Random(seed), []
    while not position.result:
        move = engine.choose(position, level, rng, 1) if level else rng.choice(position.legal())
        steps.append((position, move))
        position = position.play(move)
    return steps


@cache
def forces(position, seat, turns, goal=1):
    """Whether `seat` can end the game within so many turns with at least `goal`: 1 a win, 0 a draw."""
    if position.result:
        return position.result.winner == seat or (goal == 0 and position.result.winner is None)
    if turns == 0:
        return False
    following = map(position.play, position.legal())
    answers = (forces(after, seat, turns - (not after.line), goal) for after in following)
    return any(answers) if position.turn == seat else all(answers)


def solved(position, seat):
    """The exact value for `seat` with three stones a side, where the first take or the counter ends it."""
    turns = 41 - position.quiet if not position.line else 1
    return 1 if forces(position, seat, turns) else 0 if forces(position, seat, turns, 0) else -1
