"""Known answers, made by a separate program."""

import json
from pathlib import Path


def vectors(name):
    lines = (Path(__file__).parent / "vectors" / f"{name}.jsonl").read_text().splitlines()
    return [json.loads(line) for line in lines]
