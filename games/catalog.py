"""The games that Sandlot serves."""

from importlib import import_module

from sandlot.games import dara, dots, streaks
from sandlot.games.base import Game, GameError

GAMES: dict[str, Game] = {game.id: game for game in (dara.GAME, dots.GAME, streaks.GAME)}

DAILY_GAME = dots.GAME
DAILY_MODULE = "sandlot.games.dots.puzzle"


def find(game_id: str) -> Game:
    try:
        return GAMES[game_id]
    except KeyError:
        raise GameError("bad_game", f"no such game; there are {', '.join(GAMES)}") from None


def add(module: str) -> None:
    """Serve the `GAME` of a module that lives outside this package."""
    game: Game = import_module(module).GAME
    GAMES[game.id] = game
