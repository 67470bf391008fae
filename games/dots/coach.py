"""Puts a mistake into one sentence. Each states only what the board shows or the search has proven."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from sandlot.games.base import Reason, Value
from sandlot.games.dots.board import Board

_BLANKS = {
    "missed_box": (),
    "missed_boxes": ("count",),
    "keep_control": ("count",),
    "pass_the_move": ("count",),
    "capture_order": ("count",),
    "needless_decline": ("count",),
    "third_side": (),
    "third_side_many": ("count",),
    "split_pair": (),
    "single_first": ("count",),
    "longer_chain": ("count", "fewer"),
    "loop_first": (),
    "chain_fight": (),
    "chain_fight_sacrifice": (),
    "fewer_boxes": ("better", "worse"),
    "proven_worse": (),
    "looks_worse": (),
}
"""Each sentence's blanks, besides `best`, which they all have."""
REASONS = tuple(f"coach.dots.{name}" for name in _BLANKS)


class Verdict(NamedTuple):
    """`move` is worse than `best`: for certain if `proven`, and otherwise by estimate."""

    move: str
    best: str
    before: Value
    after: Value
    proven: bool


Finding = tuple[str, tuple[int, ...]]
"""A sentence's name, and what goes in its blanks after `best`."""

OpensFirst = Callable[[str], bool | None]
"""Whether best play after a line has its mover open the first long chain. None if nobody does, or unknown."""


def explain(board: Board, verdict: Verdict, opens_first: OpensFirst) -> Reason:
    found = _about_offer(board, verdict) if board.offer.boxes else _about_opening(board, verdict, opens_first)
    name, blanks = found or _by_value(board, verdict)
    return Reason(f"coach.dots.{name}", {"best": verdict.best, **dict(zip(_BLANKS[name], blanks, strict=True))})


def _about_offer(board: Board, verdict: Verdict) -> Finding | None:
    boxes, keep, _ = board.offer
    took, declined = board.outcomes[verdict.move].closed, board.declines(verdict.move)
    if board.outcomes[verdict.best].closed and not took and not declined:
        return ("missed_boxes", (boxes,)) if boxes > 1 else ("missed_box", ())
    if not verdict.proven:
        return None
    if board.declines(verdict.best):
        return "keep_control" if board.in_endgame else "pass_the_move", (keep,)
    return "capture_order" if took else "needless_decline", (keep,)


def _about_opening(board: Board, verdict: Verdict, opens_first: OpensFirst) -> Finding | None:
    opened, better = board.outcomes[verdict.move].offer, board.outcomes[verdict.best].offer
    if opened.boxes and not better.boxes:
        return ("third_side_many", (opened.boxes,)) if opened.boxes > 1 else ("third_side", ())
    if verdict.proven:
        if opened.rest == better.rest:
            return "split_pair", ()
        short = max(opened.boxes, better.boxes) <= 2
        if short and opens_first(verdict.move) and opens_first(verdict.best) is False:
            return "chain_fight_sacrifice" if better.boxes and not opened.boxes else "chain_fight", ()
        if opened.boxes > 2 and (opened.keep, better.keep) == (2, 4):
            return "loop_first", ()
        if opened.boxes > better.boxes > 1 and 4 not in (opened.keep, better.keep):
            return "longer_chain", (opened.boxes, better.boxes)
    return ("single_first", (opened.boxes,)) if opened.boxes > better.boxes == 1 else None


def _by_value(board: Board, verdict: Verdict) -> Finding:
    margins = verdict.before, verdict.after
    if all(margin.exact for margin in margins):
        return "fewer_boxes", tuple((board.cells.bit_count() + int(margin.value)) // 2 for margin in margins)
    return "proven_worse" if verdict.proven else "looks_worse", ()
