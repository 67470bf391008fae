import asyncio
import itertools

import pytest
from hypothesis import HealthCheck, settings

from tests.harness import Guest, Redis, Server

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
settings.load_profile("seeded")


def _stop(processes):
    for process in reversed(processes):
        process.stop()
    for process in processes:
        assert not isinstance(process, Server) or "Traceback" not in process.log, process.log


def _launcher(kind, folder, started):
    names = itertools.count()

    def launch(*arguments, **flags):
        started.append(kind(folder / f"{kind.__name__.lower()}{next(names)}", *arguments, **flags))
        return started[-1].start()

    return launch


@pytest.fixture
def processes():
    """Stopped after the test, which fails if any server logged a traceback."""
    started = []
    yield started
    _stop(started)


@pytest.fixture
def start_server(tmp_path, processes):
    """Starts a server of the test's own, with the flags given."""
    return _launcher(Server, tmp_path, processes)


@pytest.fixture
def start_redis(tmp_path, processes):
    return _launcher(Redis, tmp_path, processes)


@pytest.fixture(scope="session")
def nodes(tmp_path_factory):
    """Two servers on one Redis, shared by the tests that do them no harm. Waits are short."""
    folder, started = tmp_path_factory.mktemp("shared"), []
    try:
        url = _launcher(Redis, folder, started)().url
        launch = _launcher(Server, folder, started)
        yield [launch(redis_url=url, bot_after=1, away_after=1) for _ in range(2)]
    finally:
        _stop(started)


@pytest.fixture(scope="session")
def server(nodes):
    return nodes[0]


@pytest.fixture
async def connect():
    """Opens a socket to a server, and says hello with the fields given unless `hello` is False."""
    guests = []

    async def opened(server, *, hello=True, binary=True, settings=None, **fields):
        guest = await Guest().open(server, binary, **(settings or {}))
        guests.append(guest)
        return await guest.hello(**fields) if hello else guest

    yield opened
    await asyncio.gather(*(guest.close() for guest in guests))
    assert not [gap for guest in guests for gap in guest.gaps]


@pytest.fixture
async def ann(connect, nodes):
    return await connect(nodes[0], name="Ann")


@pytest.fixture
async def bo(connect, nodes):
    """On the other node, speaking JSON."""
    return await connect(nodes[1], name="Bo", binary=False)


@pytest.fixture
async def cem(connect, nodes):
    return await connect(nodes[1], name="Cem")
