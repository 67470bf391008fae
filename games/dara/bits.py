"""Dara's moves as arithmetic on bitboards, every stone at once.

These functions run as plain Python for the first levels and the coach, and the kernel compiles the same ones.
A row takes seven bits, the last always clear, so that no shift carries a run from one row into the next.
"""

from sandlot.games.dara import rules

ROW = rules.COLUMNS + 1
WIDTH = ROW * rules.ROWS
BITS = {name: 1 << hole + hole // rules.COLUMNS for name, hole in rules.HOLES.items()}
BOARD = sum(BITS.values())
INNER = sum(bit for name, bit in BITS.items() if name[0] in "bcde" and name[1] in "234")

# One number, the clock, tells the phase. It counts the drops up from -24, then the quiet slides up from 0.
FIRST_DROP = -2 * rules.STONES
TAKING = rules.QUIET_LIMIT + 1

# Where a slide starts, relative to where it ends: to the left, to the right, above, below.
ORIGINS = (-1, 1, -ROW, ROW)

Sides = tuple[int, int, int, int]
"""A set of holes for each of ORIGINS."""


def unpack(position: rules.Position) -> tuple[int, int, int]:
    """The mover's stones, the other side's stones, and the clock."""
    own, other = _padded(position.stones[position.turn]), _padded(position.stones[1 - position.turn])
    return own, other, TAKING if position.line else FIRST_DROP + position.dropped + position.quiet


def _padded(stones: int) -> int:
    row_mask = (1 << rules.COLUMNS) - 1
    return sum((stones >> row * rules.COLUMNS & row_mask) << row * ROW for row in range(rules.ROWS))


def names(holes: int) -> list[str]:
    return [name for name, bit in BITS.items() if holes & bit]


def count(holes: int) -> int:
    return holes.bit_count()


def beside(holes: int, step: int) -> int:
    """The holes next to any of `holes`, along a row (`step` 1) or a column (`step` ROW)."""
    return (holes << step | holes >> step) & BOARD


def around(holes: int) -> int:
    return beside(holes, 1) | beside(holes, ROW)


def union(sides: Sides) -> int:
    return sides[0] | sides[1] | sides[2] | sides[3]


def total(sides: Sides) -> int:
    return count(sides[0]) + count(sides[1]) + count(sides[2]) + count(sides[3])


def gaps_along(stones: int, step: int) -> int:
    """The holes, empty or not, in which one more stone would line up three or more."""
    before, after = stones << step, stones >> step
    return (before & after | before & before << step | after & after >> step) & BOARD


def gaps(stones: int) -> int:
    return gaps_along(stones, 1) | gaps_along(stones, ROW)


def drops(own: int, other: int) -> int:
    empty = BOARD & ~(own | other)
    return empty & ~gaps(own) or empty


def slides(stones: int, holes: int) -> tuple[Sides, Sides]:
    """Those of `holes` that `stones` may slide into, and those in which they would make three."""
    left, right, above, below = stones << 1, stones >> 1, stones << ROW, stones >> ROW
    left2, right2 = left & left << 1, right & right >> 1
    above2, below2 = above & above << ROW, below & below >> ROW
    left3, right3 = left2 & left2 << 1, right2 & right2 >> 1
    above3, below3 = above2 & above2 << ROW, below2 & below2 >> ROW

    # A slide leaves a hole behind it, so along its own way only the stones ahead can join its line.
    row_ok = holes & ~(left3 | right3 | left2 & right | left & right2)
    column_ok = holes & ~(above3 | below3 | above2 & below | above & below2)
    legal = (
        left & column_ok & ~right3,
        right & column_ok & ~left3,
        above & row_ok & ~below3,
        below & row_ok & ~above3,
    )
    in_row, in_column = left2 | right2 | left & right, above2 | below2 | above & below
    scoring = (
        legal[0] & (in_column | right2),
        legal[1] & (in_column | left2),
        legal[2] & (in_row | below2),
        legal[3] & (in_row | above2),
    )
    return legal, scoring


def threats(stones: int, other: int) -> int:
    """The holes in which `stones` could make three with one slide."""
    return union(slides(stones, BOARD & ~(stones | other))[1])


def origins(sides: Sides) -> int:
    """The stones that make these slides."""
    return sides[0] >> 1 | sides[1] << 1 | sides[2] >> ROW | sides[3] << ROW
