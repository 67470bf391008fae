"""What every game must hold to."""

import json
import random

import pytest

from sandlot.games.base import IllegalMove


def check_contract(game, options, games=12):
    """Over seeded random playouts."""
    rng = random.Random(1)
    seen = set()
    for _ in range(games):
        position = game.start(options)
        assert position.turn == 0
        for _ in range(1000):
            legal, view = position.legal(), position.view()
            assert json.loads(json.dumps(view)) == view
            assert position.picture()
            assert len(set(legal)) == len(legal)
            assert bool(legal) == (position.result is None)
            for move in rng.sample(sorted(seen - set(legal)), min(8, len(seen - set(legal)))):
                with pytest.raises(IllegalMove, match=r"\w+ \w+"):
                    position.play(move)
            if position.result:
                break
            seen.update(legal)
            move = rng.choice(legal)
            assert game.spell(f" {move.upper()} ") == move
            after = position.play(move)
            assert after == position.play(move) != position
            assert (position.legal(), position.view()) == (legal, view)
            assert after.turn in (0, 1)
            position = after
        assert position.result.winner in (0, 1, None)
