"""The kernel behind a deadline: proofs where they can be had in time, and playouts where they cannot."""

from __future__ import annotations

import time

import numpy as np

from sandlot.games.dots import bits, kernel
from sandlot.games.dots.board import Offer, Outcome

_WORDS = kernel.BUCKETS * kernel.BUCKET
_memory = np.zeros(_WORDS + kernel.BUCKET, np.int64)
_table = _memory[-_memory.ctypes.data % 64 // 8 :][:_WORDS]
_state = np.zeros(kernel.SCRATCH, np.int64)
_state[kernel.PARAM : kernel.PARAM + 8] = [16, 64, 100, 100, 0, 100, 0, 5]


class OutOfTime(Exception):
    """The deadline passed. What was proven until then stays in the table."""


def forget() -> None:
    _table.fill(0)
    _state[kernel.NODES] = 0


class Solver:
    """Answers questions about one size of board for a limited time. Values are net boxes from here on."""

    def __init__(self, cells: int, seconds: float) -> None:
        self.cells = cells
        self.started = time.monotonic_ns()
        self.seconds = seconds
        self.proven: dict[int, tuple[int, int]] = {}
        # Costly entries are never evicted by cheap ones, so in time those of old games would fill the table.
        if _state[kernel.NODES] > _WORDS:
            forget()
        size = cells.bit_length() // bits.ROW + 1
        corners = 1 | 1 << size - 1
        self.tag = size << 60
        _state[kernel.CELLS] = cells
        _state[kernel.TAG] = self.tag
        _state[kernel.TWINS] = corners | corners << bits.ROW * size
        self.allow(1)

    @property
    def spent(self) -> float:
        return (time.monotonic_ns() - self.started) / 1e9

    def allow(self, share: float) -> None:
        """Sets the deadline at a share of the whole time, counted from the start."""
        self.deadline = self.started + int(min(self.seconds * share, 1e6) * 1e9)
        _state[kernel.DEADLINE] = self.deadline

    def bounds(self, rest: int) -> tuple[int, int]:
        """The least and the most that a quiet position can be worth, by what is proven so far."""
        boxes = bits.beside(rest, self.cells).bit_count()
        low, high = self.proven.get(rest, (-boxes, boxes))
        lines, stock = bits.shelve(rest, 0, self.cells)
        least, most = kernel.recall(_table, lines | self.tag, stock)
        return max(low, least), min(high, most)

    def span(self, choice: Offer | Outcome) -> tuple[int, int]:
        """The same for an offer or for a line."""
        low, high = self.bounds(choice.rest)
        worths = [int(choice.worth(onward)) for onward in range(low, high + 1, 2)]
        return min(worths), max(worths)

    def reaches(self, rest: int, goal: int) -> bool:
        low, high = self.bounds(rest)
        goal += (goal - low) % 2
        if low < goal <= high:
            answer = kernel.reaches(_table, _state, *bits.shelve(rest, 0, self.cells), goal, kernel.STACK)
            if answer == kernel.TIMEOUT:
                raise OutOfTime
            low, high = (goal, high) if answer == kernel.YES else (low, goal - 2)
        self.proven[rest] = low, high
        return goal <= low

    def secures(self, choice: Offer | Outcome, goal: int) -> bool:
        """Whether an offer or a line is worth `goal` or more."""
        if isinstance(choice, Outcome):
            if choice.closed:
                return self.secures(choice.offer, goal - choice.closed)
            return not self.secures(choice.offer, 1 - goal)
        boxes, keep, rest = choice
        return self.reaches(rest, goal - boxes) or (
            keep > 0 and not self.reaches(rest, boxes - 2 * keep - goal + 1)
        )

    def solve(self, choice: Offer | Outcome, guess: int) -> int:
        """The exact worth of an offer or a line. The first thing proven is whether it reaches `guess`."""
        low, high = self.span(choice)
        while low < high:
            goal = min(max(guess + (guess - low) % 2, low + 2), high)
            if self.secures(choice, goal):
                low = goal
            else:
                high = goal - 2
        return low

    def playout(self, rest: int, seed: int, horizon: int) -> int:
        """Draws safe lines at random until `horizon` of them are left, and plays perfectly from there."""
        if time.monotonic_ns() > self.deadline:
            raise OutOfTime
        worth = kernel.playout(_table, _state, rest, seed, horizon)
        if worth == kernel.UNFINISHED:
            raise OutOfTime
        return worth
