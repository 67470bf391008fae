"""`sandlot arena`: play a game's bot levels against each other."""

import math
import sys
from importlib import import_module
from itertools import pairwise
from typing import cast

import click

from sandlot.games import catalog
from sandlot.games.arena import Score, bot, match
from sandlot.games.base import Engine, GameError

MAX_GAMES = 100_000
MAX_SECONDS = 60


def _options(context: click.Context, parameter: click.Parameter, given: tuple[str, ...]) -> dict[str, int]:
    try:
        return {name: int(value) for name, value in (text.split("=") for text in given)}
    except ValueError:
        raise click.BadParameter("write an option like size=5") from None


def _number(context: click.Context, parameter: click.Parameter, given: float) -> float:
    if math.isnan(given):
        raise click.BadParameter("that is not a number")
    return given


@click.command(context_settings={"show_default": True})
@click.argument("game_id", metavar="GAME")
@click.argument("levels", nargs=-1, type=int)
@click.option("--option", "-o", "options", multiple=True, callback=_options, help="A game option, like size=5.")
@click.option("--games", "-n", type=click.IntRange(2, MAX_GAMES), default=100, help="Games in each match.")
@click.option(
    "--seconds",
    type=click.FloatRange(0, MAX_SECONDS, min_open=True),
    default=0.1,
    callback=_number,
    help="The top level's time for a move.",
)
@click.option("--seed", default=1, help="Levels below the top play the same games for the same seed.")
def arena(
    game_id: str, levels: tuple[int, ...], options: dict[str, int], games: int, seconds: float, seed: int
) -> None:
    """Play each of LEVELS against the one before it; with none given, the whole ladder of GAME.

    Prints wins, draws and losses, the score, and the Elo difference with its 95% interval.
    """
    try:
        game = catalog.find(game_id)
        start = game.start(game.configure(options))
        ladder = [game.level(level) for level in levels or range(1, len(game.levels) + 1)]
    except GameError as error:
        raise click.UsageError(error.message) from None
    if len(ladder) < 2:
        raise click.UsageError("a match needs at least two levels")
    if games % 2:
        raise click.UsageError("--games must be even, so that both sides start equally often")

    engine = cast(Engine, import_module(game.engine))
    if max(ladder) > game.plain_levels:
        engine.warm()
    for opponent, level in pairwise(ladder):
        label = f"{game.levels[level - 1]} v {game.levels[opponent - 1]}".ljust(20)
        points = match(start, bot(engine, level, seconds), bot(engine, opponent, seconds), games, seed)
        hidden = not sys.stderr.isatty()
        with click.progressbar(points, games, label, hidden=hidden, show_pos=True, file=sys.stderr) as bar:
            score = Score.of(bar)
        click.echo(f"{label}{score}")


if __name__ == "__main__":
    arena()
