"""The compiled search: a yes-or-no proof search over quiet positions, and playouts that end in it.

A position is its open lines and its stock (see `bits`). Score and turn do not matter to what the remaining
boxes are worth, so one table serves every game and board size.
"""

import numpy as np
from numpy.typing import NDArray

from sandlot.games.dots import bits
from sandlot.games.dots.bits import (
    beside,
    by_open_sides,
    count,
    open_stock,
    open_string,
    outline,
    safe_lines,
    shelve,
    sides,
    spread,
)
from sandlot.games.dots.machine import bit_length, compiled, now, prefetch

Words = NDArray[np.int64]

NO, YES, TIMEOUT = 0, 1, -1
UNFINISHED = 99

BUCKETS = 1 << 19
BUCKET = 8
LOW, HIGH, WORK = 39, 45, 51
STOCK = (1 << bits.STOCK_BITS) - 1
BIAS = 32

CELLS, TAG, TWINS, DEADLINE, NODES, SEED, PARAM = 0, 1, 2, 3, 4, 5, 8
HISTORY = 32
STACK = HISTORY + 256
MOVE = 6
FRAME = 64 * MOVE
SCRATCH = STACK + 64 * FRAME


@compiled("i8(i8, i8)")
def _bucket(key: int, stock: int) -> int:
    mixed = (key ^ key >> 29) * 0x2545F4914F6CDD1D + stock * 0x5851F42D4C957F2D
    mixed = (mixed ^ mixed >> 32) * 0x2545F4914F6CDD1D
    return (mixed >> 40 & BUCKETS - 1) * BUCKET


@compiled("UniTuple(i8, 2)(i8[::1], i8, i8)")
def recall(table: Words, key: int, stock: int) -> tuple[int, int]:
    at = _bucket(key, stock)
    for slot in range(at, at + BUCKET, 2):
        entry = table[slot + 1]
        if table[slot] == key and entry & STOCK == stock:
            return (entry >> LOW & 63) - BIAS, (entry >> HIGH & 63) - BIAS
    return -BIAS + 1, BIAS - 1


@compiled("void(i8[::1], i8, i8, i8, i8, i8)")
def _record(table: Words, key: int, stock: int, low: int, high: int, work: int) -> None:
    at = victim = _bucket(key, stock)
    for slot in range(at, at + BUCKET, 2):
        entry = table[slot + 1]
        if table[slot] == key and entry & STOCK == stock:
            victim = slot
            work = max(work, entry >> WORK)
            break
        if entry < table[victim + 1]:
            victim = slot
    table[victim] = key
    table[victim + 1] = stock | low + BIAS << LOW | high + BIAS << HIGH | work << WORK


@compiled("i8(i8[::1], i8[::1], i8, i8, i8, i8, i8, i8)")
def _push(
    table: Words, state: Words, at: int, lines: int, stock: int, given: int, keep: int, slot: int
) -> int:
    lines, stock = shelve(lines, stock, state[CELLS])
    prefetch(table, _bucket(lines | state[TAG], stock))
    state[at], state[at + 1], state[at + 2], state[at + 3], state[at + 4] = lines, stock, given, keep, slot
    return at + MOVE


@compiled("i8(i8[::1], i8[::1], i8, i8, i8, i8)")
def reaches(table: Words, state: Words, lines: int, stock: int, goal: int, first: int) -> int:
    cells = state[CELLS]
    _, twos, junctions = by_open_sides(lines, cells)
    boxes = count(twos | junctions) + (stock & 3) + bit_length(stock >> bits.CHAINS_AT & bits.CHAINS)
    boxes += 2 * bit_length(stock >> bits.LOOPS_AT)
    goal += goal + boxes & 1
    if goal <= -boxes:
        return YES
    if goal > boxes:
        return NO
    key = lines | state[TAG]
    low, high = recall(table, key, stock)
    if goal <= low:
        return YES
    if goal > high:
        return NO
    started = state[NODES]
    state[NODES] += 1
    if started & 511 == 511 and now() > state[DEADLINE]:
        return TIMEOUT

    end = first
    safe = lines & ~sides(twos)
    safe &= ~(sides(beside(safe & state[TWINS], cells)) & outline(cells) & ~state[TWINS])
    while safe:
        line = safe & -safe
        safe ^= line
        end = _push(table, state, end, lines ^ line, stock, 0, 0, bit_length(line))
    while twos:
        string = spread(twos & -twos, lines, twos)
        twos ^= string
        given, keep, rest = open_string(string, lines, cells)
        if not keep or keep - given >= goal:
            end = _push(table, state, end, rest, stock, given, keep, 64 + bit_length(string))
    for kind in range(3):
        given, keep, rest = open_stock(stock, kind)
        if given and (not keep or keep - given >= goal):
            end = _push(table, state, end, lines, rest, given, keep, 124 + kind)

    answer = NO
    at = first
    while at < end:
        given, keep = state[at + 2], state[at + 3]
        least, most = recall(table, state[at] | state[TAG], state[at + 1])
        ceiling = -goal - given
        floor = goal + given - 2 * keep if keep else -BIAS
        if most <= ceiling and least >= floor:
            answer = YES
            break
        if least > ceiling or most < floor:
            end -= MOVE
            for field in range(MOVE):
                state[at + field] = state[end + field]
            continue
        state[at + 5] = (
            state[HISTORY + state[at + 4]] * state[PARAM] // 1024
            - state[PARAM + 1] * count(safe_lines(state[at], cells))
            - state[PARAM + 2] * given
            - state[PARAM + 3] * keep
            - state[PARAM + 4] * count(state[at])
            + (state[PARAM + 5] if most < BIAS - 1 else 0)
            - (state[PARAM + 6] if least > -BIAS + 1 else 0)
        )
        at += MOVE

    while answer == NO and end > first:
        best = first
        for at in range(first + MOVE, end, MOVE):
            if state[at + 5] > state[best + 5]:
                best = at
        rest, stocked, given, keep, slot = (
            state[best],
            state[best + 1],
            state[best + 2],
            state[best + 3],
            state[best + 4],
        )
        end -= MOVE
        for field in range(MOVE):
            state[best + field] = state[end + field]
        reply = reaches(table, state, rest, stocked, 1 - goal - given, end)
        if reply == TIMEOUT:
            return TIMEOUT
        if reply == NO:
            answer = reaches(table, state, rest, stocked, goal + given - 2 * keep, end) if keep else YES
            if answer == TIMEOUT:
                return TIMEOUT
        state[HISTORY + slot] += ((65536 if answer == YES else 0) - state[HISTORY + slot]) >> state[PARAM + 7]

    if answer == YES:
        low = goal
    else:
        high = goal - 2
    _record(table, key, stock, low, high, bit_length(state[NODES] - started))
    return answer


@compiled("i8(i8[::1], i8[::1], i8, i8, i8)")
def playout(table: Words, state: Words, lines: int, seed: int, horizon: int) -> int:
    cells, sign = state[CELLS], 1
    safe = safe_lines(lines, cells)
    while count(safe) > horizon:
        seed = seed * 0x5851F42D4C957F2D + 1
        for _ in range((seed >> 40 & 0xFFFF) * count(safe) >> 16):
            safe &= safe - 1
        lines ^= safe & -safe
        safe = safe_lines(lines, cells)
        sign = -sign
    low, high = -count(beside(lines, cells)), count(beside(lines, cells))
    lines, stock = shelve(lines, 0, cells)
    goal = high & 1
    while low < high:
        answer = reaches(table, state, lines, stock, goal, STACK)
        if answer == TIMEOUT:
            return UNFINISHED
        if answer == YES:
            low, goal = goal, goal + 2
        else:
            high = goal = goal - 2
    return sign * low
