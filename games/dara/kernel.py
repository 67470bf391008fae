"""Dara's alpha-beta search, compiled with numba.

A score beyond PROVEN is a proof. Reductions only make a line shallower, a skipped move never lets a loss
stand, the table matches whole positions, and it hands on a proof only at the same count of quiet slides.
"""

import zlib
from pathlib import Path
from typing import Any, Protocol, TypeVar

import numpy as np
from numba import from_dtype, int64, njit, types
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import intrinsic, overload, register_jitable

from sandlot.games.dara import bits, evaluation
from sandlot.games.dara.bits import BOARD, ORIGINS, TAKING, WIDTH, count, drops, slides, threats, union
from sandlot.games.dara.evaluation import CALM, CEILING, FEATURES, STAGES, UNIT, evaluate
from sandlot.games.dara.rules import QUIET_LIMIT

WIN = 30_000
"""A win that is n turns away scores WIN - n."""
PROVEN = WIN - 1000
MAX_DEPTH = 60

# Quiescence adds a turn for each stone that can still be taken.
_PLIES = MAX_DEPTH + 24
_POLL_NODES = 2048

# A move is its hole, plus 64 times its kind: an index into ORIGINS, a drop or a take.
_DROP, _TAKE = 4, 5
_MOVE_BITS = 9
_MOVE_MASK = (1 << _MOVE_BITS) - 1
_SCORES = 1 << _MOVE_BITS
_RANK = _SCORES << 1
_FIRST, _KILLER = 1 << 40, 1 << 30
_LOWER, _UPPER = 1, 2

WORK = np.dtype(
    [
        ("nodes", "i8"),
        ("node_limit", "i8"),
        ("deadline", "f8"),
        ("timer", "i8"),  # the POSIX clock that the deadline is on
        ("now", "i8", 2),
        ("stopped", "i8"),
        ("selective", "i8"),  # whether unpromising moves are searched less deeply
        ("draw", "i8"),  # 1 or -1 counts a draw as a win or a loss for the side to move at ply 0
        ("salt", "i8"),  # seeds a slight blur of the estimates; 0 for none
        ("weights", "i8", (STAGES, 2 * len(FEATURES) + 1)),
        ("history", "i8", (2, 1 << _MOVE_BITS)),
        ("killers", "i8", _PLIES),
        ("moves", "i8", (2 * _PLIES, 48)),
    ],
    align=True,
)

_clock_gettime = types.ExternalFunction("clock_gettime", types.int32(types.int32, types.uintp))


_Function = TypeVar("_Function")


class _Decorator(Protocol):
    def __call__(self, function: _Function, /) -> _Function: ...


def _entry(signature: Any) -> _Decorator:
    """Compile a function for Python to call, now, or load it from numba's cache."""
    decorator: _Decorator = njit(signature, cache=True, _nrt=False)
    return decorator


@intrinsic  # type: ignore[untyped-decorator]
def _popcount(context: Any, holes: Any) -> Any:
    return int64(int64), lambda context, builder, signature, values: builder.ctpop(values[0])


overload(bits.count, strict=False)(lambda holes: lambda holes: _popcount(holes))

# Nothing here allocates, so reference counts would be pure cost.
compiled: _Decorator = register_jitable(_nrt=False, forceinline=True)
for _function in (
    *(bits.beside, bits.around, bits.union, bits.total, bits.gaps_along, bits.gaps),
    *(bits.drops, bits.slides, bits.threats, bits.origins, evaluation.features, evaluation.stage),
):
    compiled(_function)
register_jitable(_nrt=False)(evaluate)


@compiled
def _is_spent(work: Any) -> bool:
    _clock_gettime(np.int32(work.timer), work.now.ctypes.data)
    return bool(work.now[0] + work.now[1] / 1e9 >= work.deadline)


@compiled
def _mix(own: int, other: int, extra: int) -> int:
    mixed = own * 0x2545F4914F6CDD1D + other * 0x5851F42D4C957F2D + extra * 0x14057B7EF767814F
    return (mixed ^ mixed >> 29) * 0x369DEA0F31A53F85 >> 32


@compiled
def _estimate(work: Any, own: int, other: int, clock: int) -> int:
    score = evaluate(work.weights, own, other, clock)
    if work.salt:
        score += (_mix(own, other, work.salt) & 15) - 8
    # Only a draw on the counter scores 0, which tells the caller when one is worth proving.
    return score or 1


@compiled
def _counted_out(work: Any, own: int, other: int, ply: int) -> int:
    lead = count(own) - count(other) or (-work.draw if ply & 1 else work.draw)
    return ((lead > 0) - (lead < 0)) * (WIN - ply)


@compiled
def _era(clock: int) -> int:
    """Positions that differ only in a counter too low to matter share an entry of the table."""
    return 0 if 0 <= clock <= CALM else clock


@compiled
def _shifted(score: int, plies: int) -> int:
    """A proof's score as seen from `plies` nearer to its end. The table counts from the position itself."""
    return score + plies if score > PROVEN else score - plies if score < -PROVEN else score


@compiled
def _list_takes(work: Any, moves: Any, own: int, other: int) -> int:
    victims = other
    for index in range(count(other)):
        hole = trailing_zeros(victims)
        victims &= victims - 1
        moves[index] = -evaluate(work.weights, other ^ 1 << hole, own, int64(0)) * _RANK + _TAKE * 64 + hole
    return count(other)


@compiled
def _list_moves(work: Any, moves: Any, own: int, other: int, clock: int, depth: int, ply: int) -> int:
    """Fill `moves` with the drops or slides, each with its rank; past the horizon, only those that score."""
    legal, scoring = slides(own, BOARD & ~(own | other))
    plugs = threats(other, own)
    listed = 0
    for kind in range(_DROP if clock < 0 else 0, _TAKE if clock < 0 else _DROP):
        holes = drops(own, other) if clock < 0 else legal[kind] if depth > 0 else scoring[kind]
        while holes:
            hole = trailing_zeros(holes)
            holes &= holes - 1
            move = kind * 64 + hole
            rank = work.history[ply & 1, move] + _KILLER * ((move == work.killers[ply]) + 2 * (plugs >> hole & 1))
            if clock >= 0 and scoring[kind] >> hole & 1:
                rank += 4 * _KILLER
                move += _SCORES
            moves[listed] = rank * _RANK + move
            listed += 1
    return listed


@compiled
def _pick(moves: Any, start: int, end: int) -> int:
    """Take the move of highest rank out of moves[start:end]."""
    top = start
    for index in range(start + 1, end):
        if moves[index] > moves[top]:
            top = index
    move: int = moves[top]
    moves[top] = moves[start]
    return move


@compiled
def _played(own: int, other: int, clock: int, move: int) -> tuple[int, int, int]:
    kind, hole = (move & _MOVE_MASK) >> 6, move & 63
    if kind == _TAKE:
        return other ^ 1 << hole, own, 0
    own ^= 1 << hole
    if kind != _DROP:
        own ^= 1 << hole + ORIGINS[kind]
    return (own, other, TAKING) if move & _SCORES else (other, own, clock + 1)


@compiled
def _reduction(clock: int, depth: int, tried: int, move: int) -> int:
    if depth < 3 or tried < 2 or move & _SCORES:
        return 0
    return 1 + (tried >= 5 and depth >= 4) + (tried >= 10 and depth >= 6)


@_entry(int64(from_dtype(WORK), int64[::1], *[int64] * 7))
def search(work: Any, table: Any, own: int, other: int, clock: int, depth: int, ply: int, alpha: int, beta: int) -> int:
    """The score for the side to move, `depth` turns deep; meaningless once `work.stopped` is set.

    A slide and its take are two nodes but one turn. `table` has two words an entry, a power of two in all.
    """
    work.nodes += 1
    if work.nodes >= work.node_limit or (work.nodes % _POLL_NODES == 0 and _is_spent(work)):
        work.stopped = 1
        return 0
    taking = clock == TAKING
    can_score = False
    if clock >= 0 and not taking:
        legal, scoring = slides(own, BOARD & ~(own | other))
        if count(own) <= 2 or not union(legal):
            return ply - WIN
        if clock == QUIET_LIMIT:
            return _counted_out(work, own, other, ply)
        can_score = union(scoring) != 0
    if WIN - ply - 1 <= alpha:
        return WIN - ply - 1
    if ply + 1 - WIN >= beta:
        return ply + 1 - WIN

    if depth <= 0 and not taking:
        estimate = _estimate(work, own, other, clock)
        if not can_score or estimate >= beta + UNIT:
            return estimate

    slot = 2 * _mix(own, other, _era(clock)) & len(table) - 1
    hint = -1
    if depth > 0:
        first, second = table[slot], table[slot + 1]
        stored_clock = (second >> WIDTH & 127) - 32
        if first & BOARD == own and second & BOARD == other and _era(stored_clock) == _era(clock):
            hint, bound = first >> WIDTH & _MOVE_MASK, first >> WIDTH + _MOVE_BITS & 3
            score = _shifted(second >> WIDTH + 7, -ply)
            usable = first >> WIDTH + _MOVE_BITS + 2 >= depth and (stored_clock == clock or abs(score) < PROVEN)
            if usable and ((bound & _LOWER and score >= beta) or (bound & _UPPER and score <= alpha)):
                return score
        if work.selective and depth <= 3 and not taking and beta == alpha + 1 and abs(beta) < PROVEN:
            estimate = _estimate(work, own, other, clock)
            if estimate >= beta + depth * UNIT:
                return estimate

    moves = work.moves[2 * ply + taking]
    listed = _list_takes(work, moves, own, other) if taking else _list_moves(work, moves, own, other, clock, depth, ply)
    for index in range(listed):
        if moves[index] & _MOVE_MASK == hint:
            moves[index] += _FIRST * _RANK

    best, best_move, bound = -WIN, 0, _UPPER
    for tried in range(listed):
        if taking and best > -PROVEN and (depth <= 0 or (work.selective and tried > depth)):
            break
        move = _pick(moves, tried, listed)
        mine, theirs, then = _played(own, other, clock, move)
        if then == TAKING:
            score = search(work, table, mine, theirs, then, depth, ply, alpha, beta)
        else:
            # Later moves need only be refuted: first by a shallow search, then by one with a null window.
            less = _reduction(clock, depth, tried, move) if work.selective else 0
            edge = alpha + 1 if tried else beta
            while True:
                score = -search(work, table, mine, theirs, then, depth - 1 - less, ply + 1, -edge, -alpha)
                if work.stopped or score <= alpha or not (less or edge <= score < beta):
                    break
                less, edge = 0, edge if less else beta
        if work.stopped:
            return 0
        if score > best:
            best, best_move = score, move & _MOVE_MASK
        if score >= beta:
            bound = _LOWER
            if depth > 0 and not taking and then != TAKING:
                work.history[ply & 1, best_move] += depth * depth
                work.killers[ply] = best_move
            break
        if score > alpha:
            alpha, bound = score, _LOWER | _UPPER

    if depth <= 0:
        # The quiet slides were not tried, so a loss here is no proof.
        return max(best, -CEILING)
    if depth + 2 >= table[slot] >> WIDTH + _MOVE_BITS + 2:
        table[slot] = own | (best_move | (bound | depth << 2) << _MOVE_BITS) << WIDTH
        table[slot + 1] = other | (clock + 32 | _shifted(best, ply) << 7) << WIDTH
    return best


_SOURCES = zlib.crc32(b"".join(Path(str(module.__file__)).read_bytes() for module in (bits, evaluation)))


@_entry(int64())
def _compiled_from() -> int:
    return _SOURCES


# numba's cache notices a change to this file, but not to the others that are compiled into it.
if _compiled_from() != _SOURCES:
    search.recompile()  # type: ignore[attr-defined]
    _compiled_from.recompile()  # type: ignore[attr-defined]
