"""Keeps a Link to every primary, and finds the primaries again whenever one link fails."""

import asyncio
import contextlib
import logging
from collections.abc import Awaitable, Callable
from typing import Any

import hiredis

from sandlot.server.errors import Unavailable
from sandlot.server.store.address import DIAL_ERRORS, Address, Host
from sandlot.server.store.link import Argument, Link

log = logging.getLogger(__name__)

# Silence is counted in checks rather than seconds, so that a pause of this process is not blamed on Redis.
_CHECK_SECONDS = 0.25
_SILENT_CHECKS = 6
_RETRY_SECONDS = 0.2
_GRACE_SECONDS = 1.0
OPEN_ERRORS = (*DIAL_ERRORS, Unavailable, hiredis.ReplyError)


class Mesh:
    def __init__(
        self,
        address: Address,
        prepare: Callable[[Link], Awaitable[None]] | None = None,
        on_message: Callable[[bytes, bytes], None] | None = None,
    ) -> None:
        self._address = address
        self._prepare = prepare
        self._on_message = on_message
        self._links: list[Link] = []
        """By group; empty while there is no connection."""
        self._lost = asyncio.Event()
        self._settled = asyncio.Event()
        """Clear only during the first try after a loss, which callers wait for. After it they fail at once."""
        self._task: asyncio.Task[None] | None = None
        self.on_reopen: Callable[[], None] = lambda: None

    async def start(self) -> None:
        await self._open()
        self._task = asyncio.create_task(self._keep())

    async def close(self) -> None:
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])
        self.drop()
        self._settled.set()

    def call(self, group: int, *command: Argument) -> Awaitable[Any]:
        if self._links:
            return self._links[group].call(command)
        return asyncio.ensure_future(self._call_when_open(group, command))

    def primaries(self) -> list[int]:
        """One group on each primary."""
        return list({link: group for group, link in enumerate(self._links)}.values()) or [0]

    def drop(self) -> None:
        links, self._links = self._links, []
        for link in links:
            link.close()
        if links:
            self._settled.clear()
            self._lost.set()

    async def _call_when_open(self, group: int, command: tuple[Argument, ...]) -> Any:
        try:
            await asyncio.wait_for(self._settled.wait(), _GRACE_SECONDS)
        except TimeoutError:
            self._settled.set()
        if not self._links:
            raise Unavailable
        return await self._links[group].call(command)

    async def _open(self) -> None:
        hosts = await self._address.locate()
        links: dict[Host | None, Link] = {}
        try:
            for host in set(hosts):
                links[host] = Link(await self._address.dial(host), self.drop, self._on_message)
                if self._prepare:
                    await asyncio.wait_for(self._prepare(links[host]), _CHECK_SECONDS * _SILENT_CHECKS)
        except BaseException:
            for link in links.values():
                link.close()
            raise
        self._links = [links[host] for host in hosts]
        self._lost.clear()
        self._settled.set()

    async def _keep(self) -> None:
        which = {"link": "subscriptions" if self._on_message else "commands"}
        while True:
            while self._links:
                with contextlib.suppress(TimeoutError):
                    async with asyncio.timeout(_CHECK_SECONDS):
                        await self._lost.wait()
                self._check()
            log.warning("lost a connection to Redis", extra=which)
            while not self._links:
                try:
                    await self._open()
                except OPEN_ERRORS:
                    self._settled.set()
                    await asyncio.sleep(_RETRY_SECONDS)
            log.info("connected to Redis again", extra=which)
            self.on_reopen()

    def _check(self) -> None:
        for link in set(self._links):
            link.silent_checks = link.silent_checks + 1 if link.busy else 0
            if link.closed:  # It was lost while others were still being opened.
                self.drop()
            elif link.silent_checks >= _SILENT_CHECKS:
                self.drop()
                self._settled.set()
