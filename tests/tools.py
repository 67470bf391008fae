"""The programs that tests need besides Python. `scripts/test` installs them."""

import os
import shutil

import pytest


def need_program(name, *other_names):
    """The path of a program on PATH. Without it the test skips, but in CI it fails: nothing may go untested there."""
    if program := next(filter(None, map(shutil.which, (name, *other_names))), None):
        return program
    give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
    return give_up(f"{name} is not on PATH; scripts/test installs it where the system has it")
