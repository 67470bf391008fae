"""Games as short text: written tidily, and read back however people retype them."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from typing import NamedTuple

import msgspec

from sandlot.games import catalog
from sandlot.games.base import Game, GameError, IllegalMove, Options, Position

_PER_LINE = 8
_LONGEST_MOVE = 3
"""In words: "x d 2" and "a1 to b1" are each one move."""

_DASHES = str.maketrans(dict.fromkeys("‐‑‒–—−→>", "-") | {"×": "x", "ı": "i"})
_REMARKS = re.compile(
    r"^[^\w\n]*(?:first|second|result|date|link)\b.*$"  # These hold users' names, which may look like anything.
    r"|#.*$|\{[^{}]*\}|(?<![\w-])(?:1-0|0-1|1/2-1/2|1⁄2-1⁄2)(?![\w-])|\b(?:sandlot|moves?)\b",
    re.MULTILINE,
)
_PLACE = r"[a-z]+ *\d(?!\d|[.):] *[a-z])|[a-z]+\d+"
_WORD = re.compile(rf"(?:{_PLACE})(?: *-+ *(?:{_PLACE}))?|[^\W\d_]+|[^\w\s!-/:-@\[-`{{-~‘’“”«»•·…\ufeff\u200b]")


class Record(NamedTuple):
    game: Game
    options: dict[str, int]
    moves: tuple[str, ...]
    positions: list[Position]


class _JsonRecord(msgspec.Struct):
    game: str
    moves: list[str]
    options: dict[str, int] | None = None


def write(game: Game, options: Options, moves: Sequence[str], facts: Mapping[str, str]) -> str:
    """`facts` may hold First, Second, Result, Date and Link, each on one line."""
    head = {"Game": game.id, **{name.title(): value for name, value in options.items()}, **facts}
    numbered = [f"{number}. {move}" for number, move in enumerate(moves, 1)]
    rows = ["  ".join(numbered[at : at + _PER_LINE]) for at in range(0, len(moves), _PER_LINE)]
    return "\n".join([*(f"{name}: {value}" for name, value in head.items()), "", *rows]) + "\n"


def read(text: str, game_id: str | None = None, options: Options | None = None) -> Record:
    """Read a text or JSON record. `game_id` and `options` serve where it names none; failing those too, it is
    read as whatever it fits, provided that is one thing."""
    text = text.strip("\ufeff \t\r\n")
    braced = text[: text.rfind("}") + 1]
    if found := re.search(r'^[ \t]*\{\s*"', braced, re.MULTILINE):
        return _read_json(braced[found.start() :])
    text, named = _take_game(_REMARKS.sub(" ", _plain(text)))
    games = [catalog.find(chosen)] if (chosen := named or game_id) else list(catalog.GAMES.values())
    text, stated = _take_options(text, games)
    if named in (None, game_id):
        stated = {**(options or {}), **stated}
    words = [word for word in _WORD.findall(re.sub(" +", " ", text)) if word != "to"]
    if not words and not named:
        raise GameError("empty_record", "the record has no moves")
    return _best([(game, setup) for game in games for setup in _setups(game, stated)], words)


def _plain(text: str) -> str:
    # A character at a time, since normalising a run of accents takes quadratic time.
    text = "".join(unicodedata.normalize("NFKC", character) for character in "\n".join(text.splitlines()))
    return text.lower().replace("i̇", "i").translate(_DASHES)


def _read_json(text: str) -> Record:
    try:
        found = msgspec.json.decode(re.sub(r",\s*(?=[}\]])", "", text), type=_JsonRecord, strict=False)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise GameError("bad_record", f"a JSON record needs `game` and a list of `moves`: {error}") from None
    game = catalog.find(found.game.strip().lower())
    options = game.configure(found.options or {})
    return Record(game, options, *game.follow(options, found.moves))


def _take_game(text: str) -> tuple[str, str | None]:
    for game in catalog.GAMES.values():
        name = game.name.lower()
        spellings = "|".join(map(re.escape, (name, name.partition(" ")[2] or name, game.id)))
        text, count = re.subn(rf"(?:\bgame\W+)?\b(?:{spellings})\b", " ", text)
        if count:
            return text, game.id
    if unknown := re.search(r"\bgame\W+(\w+)", text):
        catalog.find(unknown[1])
    return text, None


def _take_options(text: str, games: Iterable[Game]) -> tuple[str, dict[str, int]]:
    stated = {}
    for name in {name for game in games for name in game.options}:
        square = r"|\b(\d) ?x ?\2\b" if name == "size" else ""
        if found := re.search(rf"\b{name}\W+(\d{{1,4}})(?: ?x ?\1\b)?{square}", text):
            stated[name] = int(found[1] or found[2])
            text = text.replace(found[0], " ", 1)
    return text, stated


def _setups(game: Game, stated: Options) -> list[dict[str, int]]:
    choices = [(stated[name],) if name in stated else values for name, values in game.options.items()]
    return [game.configure(dict(zip(game.options, values, strict=True))) for values in product(*choices)]


def _best(setups: list[tuple[Game, dict[str, int]]], words: list[str]) -> Record:
    readings = [(game, options, *_split(game, options, words)) for game, options in setups]
    whole = [Record(game, options, *game.follow(options, moves)) for game, options, moves, good in readings if good]
    if not whole:
        game, options, moves, _ = max(readings, key=lambda reading: len(reading[2]))
        game.follow(options, moves)  # Raises, naming the last of them.
    finished = [record for record in whole if record.positions[-1].result]
    if len(finished or whole) > 1:
        first = whole[0]
        lines = ", ".join([f"Game: {first.game.id}", *(f"{k.title()}: {v}" for k, v in first.options.items())])
        raise GameError(
            "ambiguous_record", f"these moves fit more than one board; start with, say, {lines}", lines=lines
        )
    return (finished or whole)[0]


def _split(game: Game, options: Options, words: list[str]) -> tuple[list[str], bool]:
    """Group words into moves, and say whether all were legal; if not, the last is the bad one.

    Only the position can tell whether "c3 c4" is two drops or one slide.
    """
    position, moves, rest = game.start(options), [], list(words)
    while rest:
        spelled = {size: _spelled(game, " ".join(rest[:size])) for size in range(1, _LONGEST_MOVE + 1)}
        size = next((size for size, move in spelled.items() if move in position.legal()), None)
        if size:
            moves.append(spelled[size])
            position, rest = position.play(moves[-1]), rest[size:]
        elif "-" in rest[0] and not spelled[1]:
            rest[:1] = re.split(" *-+ *", rest[0])
        else:
            return [*moves, next(filter(None, spelled.values()), rest[0])], False
    return moves, True


def _spelled(game: Game, text: str) -> str:
    try:
        return game.spell(re.sub("-+", "-", text))
    except IllegalMove:
        return ""
