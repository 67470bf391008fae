"""The seeded games that the standard load plays, worked out before any clock starts."""

import random
from functools import cache
from typing import NamedTuple

from sandlot.games import catalog
from sandlot.games.base import Position

GAME, OPTIONS = "dots", {"size": 5}
_DIFFERENT_GAMES = 256


class Ply(NamedTuple):
    seat: int
    move: str
    after: Position


def script(number: int) -> tuple[Ply, ...]:
    """A whole game of random moves."""
    return _play_out(number % _DIFFERENT_GAMES)


@cache
def _play_out(seed: int) -> tuple[Ply, ...]:
    rng, position, plies = random.Random(seed), catalog.find(GAME).start(OPTIONS), []
    while not position.result:
        seat, move = position.turn, rng.choice(position.legal())
        position = position.play(move)
        plies.append(Ply(seat, move, position))
    return tuple(plies)


GAME_LENGTH = len(script(0))
