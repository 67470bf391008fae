import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sandlot.games import records
from sandlot.games.base import GameError
from sandlot.games.catalog import GAMES
from tests.known import vectors

FACTS = {"First": "Game: dara, a1-b1 {", "Second": "Size 5 # x", "Result": "1-0 (boxes)"}
STYLES = {
    "as written": lambda text, moves: text,
    "Windows": lambda text, moves: "\ufeff" + text.replace("\n", "\r\n"),
    "old Mac": lambda text, moves: text.replace("\n", "\r"),
    "shouted": lambda text, moves: text.upper(),
    "word processor": lambda text, moves: text.replace("-", "–").replace(" ", "\u00a0"),
    "quoted in a mail": lambda text, moves: "".join(f"> {line}\n" for line in text.splitlines()),
    "bare": lambda text, moves: " ".join(moves),
    "commas": lambda text, moves: ",".join(moves),
    "semicolons and a result": lambda text, moves: "; ".join(moves) + " 0-1",
    "a line each": lambda text, moves: "\n".join(f"{n})\t{move}" for n, move in enumerate(moves, 1)),
    "a spreadsheet": lambda text, moves: "\n".join(f'{n},"{move}"' for n, move in enumerate(moves, 1)),
    "tight numbers": lambda text, moves: " ".join(f"{n}.{move}" for n, move in enumerate(moves, 1)),
    "bare numbers": lambda text, moves: " ".join(f"{n} {move}" for n, move in enumerate(moves, 1)),
    "in pairs": lambda text, moves: " ".join(f"{n // 2 + 1}. {m}" if n % 2 == 0 else m for n, m in enumerate(moves)),
    "spaces for dashes": lambda text, moves: " ".join(moves).replace("-", " ").replace("x", "x "),
    "no dashes": lambda text, moves: " ".join(moves).replace("-", ""),
    "arrows and remarks": lambda text, moves: " {good} ".join(moves).replace("-", " -> ") + " # the end",
    "full stops": lambda text, moves: ". ".join(moves) + ".",
    "a dashed list": lambda text, moves: "".join(f"- {move}\n" for move in moves),
}


@pytest.mark.parametrize("style", STYLES)
def test_a_record_reads_back_however_it_is_typed(style):
    for known in vectors("games")[::3]:
        game, moves = GAMES[known["game"]], known["moves"]
        record = records.read(STYLES[style](records.write(game, known["options"], moves, FACTS), moves))
        assert (record.game, record.options, list(record.moves)) == (game, known["options"], moves)


@pytest.mark.parametrize(
    ("text", "game", "options", "moves"),
    [
        ("Streaks: Top 2, left 1, R 2", "streaks", {}, ["t2", "l1", "r2"]),
        ("t1-r2-l1", "streaks", {}, ["t1", "r2", "l1"]),
        ("Dots and Boxes 4x4\nB1 to A1", "dots", {"size": 4}, ["a1-b1"]),
        ("game=dots; size=5; moves=a1a2", "dots", {"size": 5}, ["a1-a2"]),
        ("Game: dara", "dara", {}, []),
        (
            '```json\n{"game": " Dots", "options": {"size": "4"}, "moves": ["a1-b1",],}\n```',
            "dots",
            {"size": 4},
            ["a1-b1"],
        ),
        (json.dumps({"game": "dots", "moves": ["A2 a1"]}), "dots", {"size": 3}, ["a1-a2"]),
    ],
)
def test_short_records(text, game, options, moves):
    record = records.read(text)
    assert (record.game.id, record.options, list(record.moves)) == (game, options, moves)


def test_the_record_outranks_what_the_caller_suggests():
    assert records.read("a1-b1", "dots", {"size": 4}).options == {"size": 4}
    assert records.read("Size: 5\na1-b1", "dots", {"size": 4}).options == {"size": 5}
    assert records.read("Game: streaks\nt1", "dots", {"size": 4}).game.id == "streaks"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Game: dara\n1. a1 2. f5 3. b1 4. f4 5. c1 6. zz", r"move 5 \(c1\): c1 would make three in a row"),
        ("Game: dara\nc3-c4", r"move 1 \(c3-c4\)"),
        ("Game: dara\nc3 c44", r"move 2 \(c44\)"),
        ("t1 r1 oops l1", r"move 3 \(oops\)"),
        ("Game: dots\nSize: 3\na1-b1 b1 a1", r"move 2 \(a1-b1\): a1-b1 is already drawn"),
        ("a1-b1 a1-a2", "more than one board"),
        ("Game: chess\ne4", "no such game"),
        ("Game: dots\nSize: 9", "size must be one of"),
        (" \n", "no moves"),
        ('{"game": "dara", "moves": [3]}', "JSON record needs"),
    ],
)
def test_a_bad_record_is_refused_by_its_first_fault(text, message):
    with pytest.raises(GameError, match=message):
        records.read(text)


@given(
    st.text() | st.lists(st.sampled_from([*'{}"-.:,\n x', "a1", "b1", "t1", "game", "dots", "size", "3"])).map("".join)
)
def test_any_text_is_read_or_refused(text):
    try:
        record = records.read(text)
    except GameError as error:
        assert error.message
    else:
        assert record.positions[-1] == record.game.replay(record.options, record.moves)
