import math

import pytest
from click.testing import CliRunner

from sandlot.games import arena
from sandlot.games.arena import Score
from sandlot.games.streaks import engine
from sandlot.games.streaks.rules import Position
from sandlot.server.commands.arena import arena as command

EASY, MEDIUM, HARD = (arena.bot(engine, level, 1) for level in (1, 2, 3))


def test_seats_swap_after_every_game():
    assert list(arena.match(Position(), HARD, HARD, 4, seed=1)) == [1, 0, 1, 0]


def test_the_seed_decides_the_games():
    first, again, other = (list(arena.match(Position(), MEDIUM, EASY, 60, seed)) for seed in (1, 1, 2))
    assert first == again != other


def test_a_score_counts_draws_as_halves():
    score = Score.of([1, 1, 0.5, 0])
    assert (score, score.games, score.share) == ((2, 1, 1), 4, 0.625)


def test_elo_and_its_error_bars():
    assert arena.elo(0.5) == 0
    assert arena.elo(10 / 11) == pytest.approx(400)
    assert Score(50, 0, 50).interval == pytest.approx((0.4038, 0.5962), abs=1e-4)
    assert Score(10, 0, 0).interval == pytest.approx((0.7225, 1), abs=1e-4)
    assert [arena.elo(share) for share in (0, 1)] == [-math.inf, math.inf]
    assert str(Score(10, 0, 0)).endswith("100.0%  Elo  +inf (+166 to +inf)")


@pytest.mark.parametrize(
    ("line", "matches"),
    [
        ("streaks -n 4", ["Medium v Easy", "Hard v Medium"]),
        ("streaks 1 3 -n 4", ["Hard v Easy"]),
        ("dots 1 2 -o size=4 -n 2", ["Medium v Easy"]),
        ("dara 1 2 -n 2", ["Level 2 v Level 1"]),
    ],
)
def test_the_command_prints_a_line_for_each_match(line, matches):
    result = CliRunner().invoke(command, line.split())
    assert result.exit_code == 0
    assert [row.split("+")[0].strip() for row in result.output.splitlines()] == matches


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("chess", "no such game"),
        ("dara 1 11", "levels 1 to 10"),
        ("dara 3", "at least two levels"),
        ("dots -o size=9", "size must be one of"),
        ("dots -o size", "like size=5"),
        ("streaks -n 3", "must be even"),
        ("streaks --seconds nan", "not a number"),
    ],
)
def test_the_command_refuses_bad_input_plainly(line, complaint):
    result = CliRunner().invoke(command, line.split())
    assert result.exit_code == 2
    assert complaint in result.output
