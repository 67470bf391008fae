"""Minds the embedded Redis: restarts it if it dies, and stops it when Sandlot is gone, even by kill -9.

Run as a script in the data folder, with the standard library alone. Sandlot holds the other end of stdin.

Redis's own `appendfsync everysec` may answer before it has written, while the disk is slow. With `no` it always
writes first, so killing Redis loses nothing; the keeper then flushes to disk once a second for power cuts.
"""

import contextlib
import os
import select
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

LOG = "redis.log"
_FAILED_START_SECONDS = 2


def _flush() -> None:
    for path in Path("appendonlydir").glob("*.incr.aof"):
        with contextlib.suppress(OSError), path.open("rb") as file:
            os.fsync(file.fileno())


def keep(program: str, socket: str, fsync: str) -> None:
    command = [program, "--port", "0", "--unixsocket", socket, "--unixsocketperm", "600", "--dir", "."]
    command += [
        "--appendonly",
        "yes",
        "--appendfsync",
        fsync,
        "--save",
        "",
        "--maxmemory-policy",
        "noeviction",
    ]
    command += ["--logfile", LOG, "--loglevel", "warning"]
    while True:
        started = time.monotonic()
        redis = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        try:
            while redis.poll() is None:
                if select.select([sys.stdin], [], [], 1)[0]:
                    return
                _flush()
        finally:
            redis.terminate()
            redis.wait()
        if redis.returncode > 0 and time.monotonic() - started < _FAILED_START_SECONDS:
            return


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    try:
        keep(*sys.argv[1:])
    finally:
        shutil.rmtree(Path(sys.argv[2]).parent, ignore_errors=True)
