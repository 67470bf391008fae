"""Seeded positions, and a solver that knows the rules and nothing else."""

import numpy as np

from sandlot.games.dots import GAME, engine
from sandlot.games.dots.rules import SAFE

AMPLE = 600
"""Seconds that no test comes near, so that none depends on the machine's speed."""


def after(size, moves):
    return GAME.replay({"size": size}, moves.split())


def played(size, open_lines, rng, level=2):
    """A game between two bots of one level, stopped with this many lines open."""
    position = after(size, "")
    while len(position.open) > open_lines:
        position = position.play(engine.choose(position, level, rng, AMPLE))
    return position


def safe(position):
    return [name for name, mark in zip(position.grid.names, position.lines, strict=True) if mark == SAFE]


def without_safe_lines(size, rng):
    position = after(size, "")
    while lines := safe(position):
        position = position.play(rng.choice(lines))
    return position


def tangled(size, open_lines, rng):
    """Random lines, safe ones for choice, with every offer taken: junctions and loops in a small position."""
    while True:
        position = without_safe_lines(size, rng) if rng.random() < 0.5 else played(size, open_lines + 8, rng)
        while len(position.open) > open_lines:
            position = position.play(engine.choose(position, 2, rng, AMPLE))
        if position.boxes.count(".") > 4:
            return position


def lead(position):
    return position.score(position.turn) - position.score(1 - position.turn)


class Brute:
    """Minimax over every subset of a position's open lines."""

    def __init__(self, position):
        grid = position.grid
        self.bit = {name: 1 << at for at, name in enumerate(position.open)}
        boxes = [sum(self.bit.get(grid.names[line], 0) for line in four) for four in grid.sides]
        subsets = np.arange(1 << len(self.bit))
        sizes = np.bitwise_count(subsets)
        self.net = np.where(sizes, -99, 0)
        for size in range(1, len(self.bit) + 1):
            layer = subsets[sizes == size]
            for bit in self.bit.values():
                here = layer[layer & bit > 0]
                closed = sum((here & box == bit).astype(int) for box in boxes if box & bit)
                onward = self.net[here ^ bit]
                self.net[here] = np.maximum(self.net[here], np.where(closed, closed + onward, -onward))

    def value(self, position):
        return lead(position) + int(self.net[sum(self.bit[name] for name in position.open)])

    def values(self, position):
        following = {move: position.play(move) for move in position.open}
        return {
            move: self.value(each) if each.turn == position.turn else -self.value(each)
            for move, each in following.items()
        }


def solved_positions(rng, games, open_lines=17):
    """Positions from sloppy games on all three boards, interleaved, each with the true value of every line."""
    for game in range(games):
        start = tangled(3 + game % 3, open_lines, rng)
        brute = Brute(start)
        for _ in range(3):
            position = start
            while not position.result:
                yield position, brute.values(position)
                position = position.play(engine.choose(position, rng.choice((1, 1, 2, 3)), rng, AMPLE))
