"""Turns a Redis URL into open connections. redis-py does the dialling, so TLS and ACLs work as it documents."""

import asyncio
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from redis.asyncio.connection import AbstractConnection, Connection, parse_url
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.crc import key_slot
from redis.exceptions import RedisError

from sandlot.server.errors import Fatal
from sandlot.server.store import keys

Host = tuple[str, int]
DIAL_ERRORS = (RedisError, OSError, TimeoutError)
_DIAL_SECONDS = 1.5
_FORMS = "redis://, rediss://, unix://, redis+sentinel://HOST:PORT,HOST:PORT/NAME or redis+cluster://HOST:PORT"


@dataclass
class Address:
    kind: str
    """ "", "sentinel" or "cluster"."""
    seeds: list[Host]
    service: str
    settings: dict[str, Any]
    sentinel_password: str | None
    shown: str
    """The URL without its secrets."""

    @classmethod
    def parse(cls, url: str) -> "Address":
        try:
            return cls._parse(url)
        except ValueError:
            raise Fatal(f"--redis-url must be {_FORMS}") from None

    @classmethod
    def _parse(cls, url: str) -> "Address":
        scheme, _, rest = url.partition("://")
        plain, _, kind = scheme.partition("+")
        rest, _, query = rest.partition("?")
        authority, slash, path = rest.partition("/")
        login, at, hosts = authority.rpartition("@")
        seeds, service = [], ""
        if kind:
            default_port = 26379 if kind == "sentinel" else 6379
            parts = [urlsplit(f"//{host}") for host in hosts.split(",")]
            seeds = [(part.hostname or "", part.port or default_port) for part in parts]
            service, _, database = path.partition("/")
            if kind not in ("sentinel", "cluster") or (kind == "sentinel" and not service):
                raise ValueError(kind)
            url = f"{plain}://{login}{at}seed/{database}?{query}"
        settings = dict[str, Any](parse_url(url))
        shown = f"{scheme}://{hosts}{slash}{path}"
        return cls(kind, seeds, service, settings, settings.pop("sentinel_password", None), shown)

    @property
    def database(self) -> int:
        return int(self.settings.get("db", 0))

    async def locate(self) -> list[Host | None]:
        """Where each group of keys is now. None stands for the URL's own server."""
        if not self.kind:
            return [None] * len(keys.GROUPS)
        failure: Exception = RedisError("no server is named")
        for seed in list(self.seeds):
            try:
                found = await (self._ask_sentinel(seed) if self.kind == "sentinel" else self._ask_cluster(seed))
            except DIAL_ERRORS as error:
                failure = error
            else:
                self.seeds.sort(key=seed.__ne__)
                return list(found)
        raise failure

    async def dial(self, host: Host | None, **overrides: Any) -> AbstractConnection:
        settings: dict[str, Any] = self.settings | overrides
        if host:
            settings["host"], settings["port"] = host
        # Retries could run a script twice, and replies are read as RESP2 by Link.
        settings |= {"retry": Retry(NoBackoff(), 0), "protocol": 2, "decode_responses": False}
        try:
            connection: AbstractConnection = settings.pop("connection_class", Connection)(**settings)
        except TypeError as error:
            raise Fatal(f"--redis-url has an option that is not known: {error}") from None
        try:
            async with asyncio.timeout(_DIAL_SECONDS):
                await connection.connect()  # type: ignore[no-untyped-call]
        except BaseException:
            await connection.disconnect(nowait=True)
            raise
        return connection

    async def _ask(self, host: Host, *command: str, **overrides: Any) -> Any:
        connection = await self.dial(host, **overrides)
        try:
            async with asyncio.timeout(_DIAL_SECONDS):
                await connection.send_command(*command)
                return await connection.read_response()
        finally:
            await connection.disconnect(nowait=True)

    async def _ask_sentinel(self, seed: Host) -> list[Host]:
        login = {"db": 0, "username": None, "password": self.sentinel_password}
        primary = await self._ask(seed, "SENTINEL", "GET-MASTER-ADDR-BY-NAME", self.service, **login)
        if not primary:
            raise RedisError(f"Sentinel knows no service named {self.service}")
        return [(primary[0].decode(), int(primary[1]))] * len(keys.GROUPS)

    async def _ask_cluster(self, seed: Host) -> list[Host]:
        ranges = [
            (first, last, [((server[0] or b"").decode() or seed[0], server[1]) for server in servers])
            for first, last, *servers in await self._ask(seed, "CLUSTER", "SLOTS")
        ]
        self.seeds += {server for _, _, servers in ranges for server in servers} - set(self.seeds)
        slots = [key_slot(tag.encode()) for tag in keys.TAGS]
        found = [servers[0] for slot in slots for first, last, servers in ranges if first <= slot <= last]
        if len(found) != len(slots):
            raise RedisError("the cluster does not cover all slots")
        return found
