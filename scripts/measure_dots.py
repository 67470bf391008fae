"""Measures the Dots engine: python scripts/measure_dots.py {proofs,playouts,review,quick}"""

import random
import resource
import statistics
import sys
import time
from collections.abc import Callable
from datetime import date, timedelta
from functools import partial
from typing import TypeVar

from sandlot.games.dots import GAME, engine, master, solver
from sandlot.games.dots.board import Board
from sandlot.games.dots.puzzle import puzzle
from sandlot.games.dots.rules import Position, start

T = TypeVar("T")


def timed(work: Callable[[], T]) -> tuple[T, float]:
    started = time.process_time()
    return work(), time.process_time() - started


def spread(seconds: list[float]) -> str:
    return f"median {statistics.median(seconds):.4f} s, most {max(seconds):.4f} s"


def game(size: int, levels: tuple[int, int], seed: int) -> list[tuple[Position, str]]:
    rng, position, record = random.Random(seed), start({"size": size}), []
    while not position.result:
        record.append((position, engine.choose(position, levels[position.turn], rng, 1)))
        position = position.play(record[-1][1])
    return record


def position_with(size: int, open_lines: int, seed: int) -> Position:
    """A moment of a game between two Medium bots."""
    return game(size, (2, 2), seed)[-open_lines][0]


def proofs() -> None:
    """How often one second proves the margin, starting from an empty table."""
    for size, open_lines, count in [
        *[(3, 24, 1), (4, 28, 50), (4, 30, 50), (4, 32, 30)],
        *[(5, 36, 100), (5, 38, 100), (5, 40, 100), (5, 42, 30)],
    ]:
        runs = []
        for seed in range(count):
            solver.forget()
            runs.append(timed(partial(engine.analyse, position_with(size, open_lines, 1000 + seed), 1)))
        exact = sum(analysis.exact for analysis, _ in runs)
        print(f"{size}x{size}, {open_lines} open: {exact}/{count} exact, {spread([s for _, s in runs])}")


def playouts() -> None:
    """How often playouts alone keep a won 5×5 position with 42 open lines, against a random safe line."""
    won = kept = lucky = 0
    for seed in range(2000, 2060):
        board, rng = Board(position_with(5, 42, seed)), random.Random(seed)
        solver.forget()
        study = master.Study(board, 1, rng)
        study.provable = False
        move, oracle = study.best(lambda _: ()), solver.Solver(board.cells, 600)
        keeps = oracle.secures(board.outcomes[move], 1)
        if keeps or oracle.secures(board.offer, 1):
            won, kept = won + 1, kept + keeps
            lucky += oracle.secures(board.outcomes[rng.choice(board.cheapest)], 1)
    print(f"of {won} won positions, playouts keep {kept}, and a random safe line keeps {lucky}")


def review() -> None:
    """Whole 5×5 reviews, between careless bots and between careful ones."""
    totals, calls = [], []
    for seed in range(12):
        record = game(5, (1 + seed % 3, 1 + seed // 3 % 3), seed)
        solver.forget()
        seconds = [timed(partial(engine.judge, *step, 16 / len(record)))[1] for step in record]
        totals.append(sum(seconds))
        calls += seconds
    print(f"a review: {spread(totals)}; one move: most {max(calls):.2f} s")


def quick() -> None:
    """The parts that are plain Python."""
    steps = [position for seed in range(300) for position, _ in game(5, (2, 2), seed)]
    for level in range(1, GAME.plain_levels + 1):
        moves = [timed(partial(engine.choose, each, level, random.Random(0), 0))[1] for each in steps]
        print(f"{GAME.levels[level - 1]}: {spread(moves)}")
    days = [date(2026, 1, 1) + timedelta(days) for days in range(1000)]
    print(f"a puzzle: {spread([timed(partial(puzzle, day))[1] for day in days])}")


if __name__ == "__main__":
    measures = {measure.__name__: measure for measure in (proofs, playouts, review, quick)}
    if len(sys.argv) != 2 or sys.argv[1] not in measures:
        sys.exit(__doc__)
    # Deadlines run on processor time here, so that other work on the machine does not change the figures.
    time.monotonic, time.monotonic_ns = time.process_time, time.process_time_ns
    engine.warm()
    measures[sys.argv[1]]()
    print(f"peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB")
