"""The daily puzzle: an endgame that greed cannot solve, made from the date alone.

Players compare results and replay past days, so a date's puzzle must never change. It rests on SHA-256, the
order of the lines and exact values, and on nothing that a bot decides. Every constant here is part of it.
"""

from __future__ import annotations

import datetime
import hashlib
import itertools
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Literal, TypeVar

from sandlot.games.base import Puzzle
from sandlot.games.dots import bits, endgame
from sandlot.games.dots.board import Offer, layout, offer_in
from sandlot.games.dots.rules import Position

Idea = Literal["decline", "loop", "take", "split", "order"]
"""Something that a solver has to see: leave two boxes; leave four; take all although more is to come; open
a pair down the middle; or pick the right string among the cheapest, or a dearer one."""

THEMES: tuple[frozenset[Idea], ...] = (
    frozenset({"decline"}),
    frozenset({"decline", "split"}),
    frozenset({"take"}),
    frozenset({"order"}),
    frozenset({"loop", "decline"}),
    frozenset({"take", "decline"}),
    frozenset({"order", "split"}),
)
"""The ideas that each weekday asks for, from Monday."""
FRIDAY = 4
TRIES = 50
"""After this many endgames, the richest sound puzzle so far will do."""
MOST_STRINGS = 8
SACRIFICE_ODDS = 12

T = TypeVar("T")


def puzzle(day: datetime.date) -> Puzzle:
    size = 4 if day.weekday() < FRIDAY else 5
    theme = THEMES[day.weekday()]
    dice = _Dice(day.toordinal())
    while True:
        drafts = []
        for _ in range(TRIES):
            game = _Game(size, dice)
            if not game.reach_puzzle():
                continue
            ideas = set(_ideas(game.offer, game.cells))
            if not theme <= ideas:
                drafts.append((len(theme & ideas), len(ideas), game))
            elif game.punishes_greed():
                return game.puzzle()
        for *_, game in sorted(drafts, key=lambda draft: draft[:2], reverse=True):
            if game.punishes_greed():
                return game.puzzle()


def reachable(position: Position, seat: int, target: int) -> bool:
    """Whether `seat` can still finish with `target` boxes against perfect play. No safe line may be left."""
    cells, bit = layout(position.grid.size)
    offer = offer_in(sum(bit[move] for move in position.open), cells)
    if bits.safe_lines(offer.rest, cells):
        raise ValueError("a puzzle has no safe line left")
    net = _worth(offer, cells) * (1 if position.turn == seat else -1)
    return position.score(seat) + (position.boxes.count(".") + net) // 2 >= target


class _Dice:
    def __init__(self, seed: int) -> None:
        self.bytes = itertools.chain.from_iterable(
            hashlib.sha256(f"clover {seed} {block}".encode()).digest() for block in itertools.count()
        )

    def pick(self, choices: Sequence[T]) -> T:
        return choices[next(self.bytes) * len(choices) >> 8]


class _Game:
    """A plausible game, played up to the puzzle."""

    def __init__(self, size: int, dice: _Dice) -> None:
        self.size = size
        self.dice = dice
        self.cells, bit = layout(size)
        self.names = {line: name for name, line in bit.items()}
        self.lines = sum(self.names)
        self.moves: list[str] = []
        self.mover, self.waiter = 0, 0

    @property
    def offer(self) -> Offer:
        return offer_in(self.lines, self.cells)

    def reach_puzzle(self) -> bool:
        """Plays into an endgame, until the winner is to move. False for a draw, or too much to read."""
        self._use_up_safe_lines()
        if not 0 < len({offer.rest for _, offer in _openings(self.lines, self.cells)}) <= MOST_STRINGS:
            return False
        if self._margin() < 0:
            self._draw(self.dice.pick([line for line, _ in _best_openings(self.lines, self.cells)]))
        return self._margin() > 0

    def punishes_greed(self) -> bool:
        return not _greed_suffices(self.offer, self.cells, True, set())

    def puzzle(self) -> Puzzle:
        return Puzzle({"size": self.size}, tuple(self.moves), (self.size**2 + self._margin()) // 2)

    def _use_up_safe_lines(self) -> None:
        """Now and then a box or two is sacrificed near the end, as strong players do."""
        while safe := bits.safe_lines(self.lines, self.cells):
            if safe.bit_count() < 10 and self.dice.pick(range(SACRIFICE_ODDS)) == 0:
                cheap = [line for line, offer in _openings(self.lines, self.cells) if not offer.keep]
                safe = sum(cheap) or safe
            self._draw(self.dice.pick(_each(safe)))
            while ones := bits.by_open_sides(self.lines, self.cells)[0]:
                self._draw(_each(bits.sides(ones) & self.lines)[0])

    def _margin(self) -> int:
        return self.mover - self.waiter + _worth(self.offer, self.cells)

    def _draw(self, line: int) -> None:
        closed = bits.beside(line, bits.by_open_sides(self.lines, self.cells)[0]).bit_count()
        self.lines ^= line
        self.moves.append(self.names[line])
        self.mover += closed
        if not closed:
            self.mover, self.waiter = self.waiter, self.mover


def _each(lines: int) -> list[int]:
    each = []
    while lines:
        each.append(lines & -lines)
        lines &= lines - 1
    return each


def _worth(offer: Offer, cells: int) -> int:
    return int(offer.worth(endgame.value(offer.rest, cells)))


@lru_cache(maxsize=64)
def _openings(lines: int, cells: int) -> list[tuple[int, Offer]]:
    return [(line, offer_in(lines ^ line, cells)) for line in _each(lines)]


@lru_cache(maxsize=64)
def _best_openings(lines: int, cells: int) -> list[tuple[int, Offer]]:
    openings = _openings(lines, cells)
    cost = {offer: _worth(offer, cells) for offer in {offer for _, offer in openings}}
    least = min(cost.values())
    return [(line, offer) for line, offer in openings if cost[offer] == least]


def _greed_suffices(offer: Offer, cells: int, to_solver: bool, seen: set[tuple[int, bool]]) -> bool:
    """Whether any perfectly played game from here has the solver taking every box on offer."""
    if not offer.rest:
        return True
    onward = endgame.value(offer.rest, cells)
    solver_opens = []
    if offer.taking(onward) == offer.worth(onward):
        solver_opens.append(to_solver)
    if not to_solver and offer.keep and offer.declining(onward) == offer.worth(onward):
        solver_opens.append(True)
    for opens in solver_opens:
        if (offer.rest, opens) not in seen:
            seen.add((offer.rest, opens))
            following = {each for _, each in _best_openings(offer.rest, cells)}
            if any(_greed_suffices(each, cells, not opens, seen) for each in following):
                return True
    return False


def _ideas(offer: Offer, cells: int) -> Iterator[Idea]:
    """What the solver has to see along one perfectly played game."""
    solver = True
    while offer.rest:
        onward = endgame.value(offer.rest, cells)
        if offer.keep and offer.declining(onward) > offer.taking(onward):
            if solver:
                yield "decline" if offer.keep == 2 else "loop"
            solver = not solver
        elif solver and offer.keep and offer.declining(onward) < offer.taking(onward):
            yield "take"
        best = [each for _, each in _best_openings(offer.rest, cells)]
        if solver:
            every = [each for _, each in _openings(offer.rest, cells)]
            least = min(each.boxes for each in every)
            good = {each.rest for each in best}
            if any(each.boxes == least and each.rest not in good for each in every):
                yield "order"
            if any(each.rest in good and each not in best for each in every):
                yield "split"
        offer, solver = min(best), not solver
