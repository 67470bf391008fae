"""The full engine: prove the best line if there is time, and otherwise race the lines in playouts."""

from __future__ import annotations

import math
import random
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress

from sandlot.games.base import Analysis, Value
from sandlot.games.dots import bits
from sandlot.games.dots.board import Board, Offer, Outcome
from sandlot.games.dots.solver import OutOfTime, Solver

PROOF_DEPTH = 17
"""The deepest proof worth trying in one second: 42 open lines on 5×5. Each step doubles the cost."""
FIGHT_DEPTH = 25
"""Deeper than this the chains have yet to take shape, and any safe line will do."""
PROOF_SHARE = 0.88
TASTE_SECONDS = 0.15
"""The most that goes on choosing among lines once the value is proven."""
PLAYOUTS = 3000
HORIZON = 8
"""With a second to spend, a playout turns perfect at this many safe lines. More is truer, and slower."""
DOUBT = 20
"""An estimate starts from this many level playouts, so that a few lucky ones do not justify a sacrifice."""


def provable(board: Board, seconds: float) -> bool:
    return board.depth <= PROOF_DEPTH + _doublings(seconds)


def _doublings(seconds: float) -> int:
    """How many steps deeper than in one second it pays to look. More than two seconds buys nothing more."""
    return round(math.log2(min(max(seconds, 0.01), 2)))


class Study:
    """What can be learnt about one position in a given time."""

    def __init__(self, board: Board, seconds: float, rng: random.Random) -> None:
        self.board = board
        self.rng = rng
        # With no safe line a proof takes no time to speak of, so it is never cut short.
        if board.in_endgame:
            seconds = math.inf
        self.solver = Solver(board.cells, seconds)
        self.solver.allow(seconds * PROOF_SHARE)
        self.winning = 1 - board.lead
        """The net boxes that win the game."""
        self.proven_move: str | None = None
        """A line that is proven to be best, or at least to win."""
        self.provable = provable(board, seconds)
        self._horizon = HORIZON + _doublings(seconds)
        self._samples: Counter[int] = Counter()
        self._totals: Counter[int] = Counter()

    def value(self, choice: Offer | Outcome) -> Value:
        """The mover's final margin: proven, or else what the playouts say within the proven bounds."""
        low, high = self.solver.span(choice)
        if low == high:
            return Value(self.board.lead + low, True)
        onward = self._totals[choice.rest] / (self._samples[choice.rest] + DOUBT)
        return Value(round(self.board.lead + self._within(choice, choice.worth(onward)), 2), False)

    def value_with(self, best: str) -> Value:
        """The position's value, given the best line found. Exact only if that line is proven to keep it."""
        lead, offer, outcome = self.board.lead, self.board.offer, self.board.outcomes[best]
        secured = self.solver.span(outcome)[0]
        if secured == self.solver.span(offer)[1]:
            return Value(lead + secured, True)
        net = self.value(outcome).value - lead
        return Value(round(lead + self._within(offer, net), 2), False)

    def best(self, taste: Callable[[str], tuple[int, ...]]) -> str:
        """The best line that the time allows. Of equals, the least by `taste`, then by boxes given."""
        moves = self.board.candidates
        self.rng.shuffle(moves)
        moves.sort(key=lambda move: self.board.outcomes[move].given)
        if self.provable:
            with suppress(OutOfTime):
                worth = self._prove(moves)
                self.solver.allow(TASTE_SECONDS)
                self.proven_move = self._first_to_secure(sorted(moves, key=taste), worth)
        return self.proven_move or self._race(moves)

    def sample(self, rests: Iterable[int], playouts: int, seconds: float) -> None:
        """Shares playouts evenly among quiet positions."""
        unsolved = [rest for rest in dict.fromkeys(rests) if len(set(self.solver.bounds(rest))) > 1]
        self.solver.allow(seconds)
        with suppress(OutOfTime):
            for turn in range(playouts if unsolved and self.board.depth <= FIGHT_DEPTH else 0):
                rest = unsolved[turn % len(unsolved)]
                self._totals[rest] += self.solver.playout(rest, self.rng.getrandbits(62), self._horizon)
                self._samples[rest] += 1

    def _within(self, choice: Offer | Outcome, estimate: float) -> float:
        low, high = self.solver.span(choice)
        return float(min(max(estimate, low), high))

    def _prove(self, moves: list[str]) -> int:
        """The position's worth. The result is settled before the margin, in case time runs out."""
        solver, offer, outcomes = self.solver, self.board.offer, self.board.outcomes
        while True:
            low, high = solver.span(offer)
            if low >= self.winning or low == high:
                known_first = sorted(moves, key=lambda move: -solver.span(outcomes[move])[0])
                self.proven_move = self._first_to_secure(known_first, low)
            if low == high:
                return low
            solver.secures(offer, min(max(self.winning, low + 2), high))

    def _first_to_secure(self, moves: list[str], goal: int) -> str:
        return next(move for move in moves if self.solver.secures(self.board.outcomes[move], goal))

    def _race(self, moves: list[str]) -> str:
        """Sequential halving: every round drops the worse half, so most playouts go to the best lines."""
        outcomes = self.board.outcomes
        least = min(outcomes[move].given for move in moves)
        # Short sacrifices change who must open the first long chain, so they run with the safe lines.
        field = {
            outcomes[move]: move for move in moves if outcomes[move].given == least or not outcomes[move].offer.keep
        }
        runners = list(field)
        rounds = max((len(runners) - 1).bit_length(), 1)
        for remaining in range(rounds, 0, -1):
            self.sample((each.rest for each in runners), PLAYOUTS // rounds, self.solver.left / remaining)
            runners.sort(key=lambda each: -self.value(each).value)
            del runners[(len(runners) + 1) // 2 :]
        return field[runners[0]]


def choose(board: Board, rng: random.Random, seconds: float) -> str:
    if free := board.free_captures:
        return rng.choice(free)
    study = Study(board, seconds, rng)

    def resistance(move: str) -> tuple[int, ...]:
        """When lost, keep the most safe lines, and so the most ways for the other side to go wrong."""
        if study.value(board.offer).value >= 0:
            return ()
        outcome = board.outcomes[move]
        return outcome.given, -bits.safe_lines(outcome.rest, board.cells).bit_count()

    return study.best(resistance)


def analyse(board: Board, seconds: float) -> Analysis:
    study = Study(board, seconds, random.Random(board.lines))
    best = study.best(lambda _: ())
    return Analysis(best, *study.value_with(best))


def weigh(board: Board, seconds: float) -> dict[str, Value]:
    study = Study(board, seconds, random.Random(board.lines))
    outcomes = sorted(board.outcomes.values(), key=lambda outcome: -outcome.worth(0))
    if study.provable:
        with suppress(OutOfTime):
            for outcome in outcomes:
                study.solver.solve(outcome, study.winning)
    study.sample((outcome.rest for outcome in outcomes), PLAYOUTS, seconds)
    return {move: study.value(outcome) for move, outcome in board.outcomes.items()}
