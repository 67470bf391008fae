"""Runs a module as `python -m` does, and stops it when the bench is gone, even by kill -9."""

import os
import runpy
import signal
import sys
import threading


def _follow(pipe: int) -> None:
    os.read(pipe, 1)  # The bench never writes, so this returns when it is gone.
    os.kill(os.getpid(), signal.SIGTERM)


if __name__ == "__main__":
    threading.Thread(target=_follow, args=(int(sys.argv.pop(1)),), daemon=True).start()
    runpy.run_module(sys.argv.pop(1), run_name="__main__", alter_sys=True)
