"""Flags that several commands share. Every flag can also be given as SANDLOT_ and its name."""

import contextlib
import math
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

import click
import platformdirs

from sandlot.server.store import embedded

Decorated = TypeVar("Decorated", bound=Callable[..., Any])


def flag(name: str, help: str, **settings: Any) -> Callable[[Decorated], Decorated]:
    variable = "SANDLOT_" + name.removeprefix("--").replace("-", "_").upper()
    settings.setdefault("show_default", True)
    return click.option(name, envvar=variable, help=help, **settings)


class Seconds(click.FloatRange):
    name = "seconds"

    def __init__(self) -> None:
        super().__init__(0, 86400)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        seconds = float(super().convert(value, param, ctx))
        if math.isnan(seconds):
            self.fail("it is not a number", param, ctx)
        return seconds


def store_flags(command: Decorated) -> Decorated:
    command = flag(
        "--redis-url",
        "redis://, rediss://, unix://, redis+sentinel://HOST:PORT,HOST:PORT/NAME or redis+cluster://HOST:PORT.",
        metavar="URL",
        show_default="an embedded Redis",
    )(command)
    return flag(
        "--data-dir",
        "Where the embedded Redis keeps its files.",
        type=click.Path(path_type=Path, readable=False),
        default=lambda: platformdirs.user_data_path("sandlot"),
        show_default="your data folder",
    )(command)


def notify(line: str) -> None:
    click.echo(line, err=True)


@contextlib.contextmanager
def store_url(redis_url: str | None, data_dir: Path) -> Iterator[str]:
    """The Redis that was named, or the one that a server is running in the folder, or one started for the while."""
    if url := redis_url or embedded.running_url(data_dir):
        yield url
    else:
        with embedded.embedded(data_dir, notify) as url:
            yield url
