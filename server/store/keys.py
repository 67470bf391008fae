"""The name of every key and channel. docs/storage.md says what each holds and for how long.

Rooms and players fall into SHARDS groups by id. A group shares a hash tag, so it lives on one Cluster
primary and one script may touch any of it. No script spans two groups.
"""

from functools import lru_cache
from zlib import crc32

SHARDS = 16
COMMON = SHARDS
"""The group of what belongs to no room or player: heartbeats, the queue and the format version."""
GROUPS = range(SHARDS + 1)

PREFIX = "sandlot:"
TAGS = (*(f"{PREFIX}{{s{shard}}}:" for shard in range(SHARDS)), f"{PREFIX}{{common}}:")

FORMAT = TAGS[COMMON] + "format"
PULSE = TAGS[COMMON] + "pulse"
NODES = TAGS[COMMON] + "nodes"
PROGRAMS = TAGS[COMMON] + "programs"
EVERYONE = TAGS[COMMON] + "everyone"


def shard_of(name: str) -> int:
    return crc32(name.encode()) % SHARDS


def group_of(key: str) -> int:
    return TAGS.index(key[: key.index("}") + 2])


@lru_cache(maxsize=1 << 14)
def key(kind: str, name: str) -> tuple[int, str]:
    """The shard and key of something that belongs to one room, player or code."""
    shard = shard_of(name)
    return shard, f"{TAGS[shard]}{kind}:{name}"


def index(shard: int, kind: str) -> str:
    return TAGS[shard] + kind


def ticket(player: str) -> str:
    return f"{TAGS[COMMON]}ticket:{player}"


def pool(name: str) -> str:
    return f"{TAGS[COMMON]}pool:{name}"


def node(node_id: str) -> str:
    return f"{TAGS[COMMON]}node:{node_id}"


def in_order(time: float, name: str) -> str:
    """A member of a list that sorts by time, and so serves as a page's cursor."""
    return f"{int(time * 1e6):017}:{name}"
