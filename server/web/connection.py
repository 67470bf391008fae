"""One client's websocket, as the request handlers and the services see it."""

import asyncio
import secrets
import time
from typing import Literal

from aiohttp import web

from sandlot.server import limits
from sandlot.server.core.player import Player
from sandlot.server.web.outbox import PING, Outbox
from sandlot.server.web.throttle import Bucket

DISMISSED = 4001
_CLOSE_SECONDS = 2


class Connection:
    __slots__ = (
        *(
            "_closing",
            "_ping",
            "_transport",
            "address",
            "bucket",
            "busy",
            "greeted",
            "heard",
            "lag",
            "opened",
        ),
        *("outbox", "parting", "player", "refused", "rooms", "send", "socket"),
    )

    def __init__(
        self,
        socket: web.WebSocketResponse[Literal[False]],
        transport: asyncio.Transport,
        outbox: Outbox,
        address: str,
    ) -> None:
        self.socket = socket
        self.outbox = outbox
        self.send = outbox.send
        self.address = address
        self.player: Player
        """Set by `hello`."""
        self.greeted = False
        self.rooms: set[str] = set()
        self.opened = self.heard = time.monotonic()
        self.lag = 0.0
        """The round trip as this server measures it, which a clock makes up for."""
        self.bucket = Bucket(limits.MESSAGES)
        self.refused = 0
        self.busy = False
        self.parting: int | None = None
        """The code to close with once the request in hand is answered."""
        self._transport = transport
        self._ping: tuple[bytes, float] | None = None
        self._closing: asyncio.Task[None] | None = None

    def ping(self) -> None:
        self._ping = secrets.token_bytes(4), time.monotonic()
        self.outbox.control(PING, self._ping[0])

    def ponged(self, payload: bytes) -> None:
        if self._ping and self._ping[0] == payload:
            sample = min(time.monotonic() - self._ping[1], limits.LAG_CAP)
            self.lag = (self.lag + sample) / 2 if self.lag else sample
            self._ping = None

    def dismiss(self) -> None:
        self.close(DISMISSED)

    def close(self, code: int) -> None:
        self.parting = code
        if not self.busy and not self._closing:
            self.outbox.seal()
            self._closing = asyncio.create_task(self._close(code))

    async def closed(self) -> None:
        if self._closing:
            await self._closing

    async def _close(self, code: int) -> None:
        try:
            async with asyncio.timeout(_CLOSE_SECONDS):
                await self.socket.close(code=code, drain=False)
        except TimeoutError:
            self._transport.abort()
