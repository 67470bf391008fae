"""How a beginner plays Dara, in plain Python: by stones and ready threats, a turn or two ahead."""

import random
from collections.abc import Iterator

from sandlot.games.dara import bits
from sandlot.games.dara.bits import BOARD, INNER, TAKING, count
from sandlot.games.dara.rules import QUIET_LIMIT, Position

_WON = 10_000
_STONE = 100
_THREAT = 25
_GAP = 4
_INNER_STONE = 6
# By sight, how far off a move may be judged. The shortest can overlook a threat of its own, but not a take.
_WHIM = (130, 20, 8)


def choose(position: Position, sight: int, rng: random.Random) -> str:
    """The move that looks best to a player with this much `sight`.

    0 sees only its own lines and takes any stone. 1 also sees the threats that its move leaves.
    2 also sees the reply.
    """
    scores = {move: _look(position.play(move), position.turn, sight) for move in position.legal()}
    return max(scores, key=lambda move: scores[move] + rng.uniform(0, _WHIM[sight]))


def _look(after: Position, seat: int, sight: int) -> int:
    if after.result:
        return 0 if after.result.winner is None else _WON if after.result.winner == seat else -_WON
    own, other, clock = bits.unpack(after)
    if sight == 0:
        return 2 * _STONE if clock == TAKING else _promise(other, own)
    if clock == TAKING:
        return _search(own, other, clock, sight, _WON)
    return -_search(own, other, clock, sight - 1, _WON)


def _search(own: int, other: int, clock: int, turns: int, enough: int) -> int:
    """The score for the side to move. The search stops at the first move that scores `enough`."""
    lead = count(own) - count(other)
    if count(own) <= 2 and clock >= 0:
        return -_WON
    if clock == QUIET_LIMIT:
        return _WON * ((lead > 0) - (lead < 0))
    if turns == 0:
        about_to_take = clock >= 0 and bits.threats(own, other) != 0
        chances = 2 * _THREAT * about_to_take + 2 * _promise(own, other) - _promise(other, own)
        return _STONE * lead + chances + _INNER_STONE * (count(own & INNER) - count(other & INNER))
    best = -_WON
    for mine, theirs, then in successors(own, other, clock):
        if then == TAKING:
            best = max(best, _search(mine, theirs, then, turns, enough))
        else:
            best = max(best, -_search(mine, theirs, then, turns - 1, -best))
        if best >= enough:
            break
    return best


def _promise(stones: int, other: int) -> int:
    open_gaps = bits.gaps(stones) & ~(stones | other)
    return _THREAT * min(count(bits.threats(stones, other)), 2) + _GAP * min(count(open_gaps), 3)


def successors(own: int, other: int, clock: int) -> Iterator[tuple[int, int, int]]:
    """The position after each legal move, in the form of `bits.unpack`."""
    if clock == TAKING:
        yield from ((other ^ stone, own, 0) for stone in _each(other))
    elif clock < 0:
        yield from ((other, own | hole, clock + 1) for hole in _each(bits.drops(own, other)))
    else:
        for step, holes, scoring in zip(bits.ORIGINS, *bits.slides(own, BOARD & ~(own | other)), strict=True):
            for hole in _each(holes):
                moved = own ^ hole ^ 1 << hole.bit_length() - 1 + step
                yield (moved, other, TAKING) if hole & scoring else (other, moved, clock + 1)


def _each(holes: int) -> Iterator[int]:
    while holes:
        yield holes & -holes
        holes &= holes - 1
