"""Sandlot works when it is installed, away from the checkout. Building fetches setuptools, as it does for a user."""

import re
import shutil
import sys
import sysconfig
import venv

import pytest

from sandlot.games.catalog import GAMES
from tests.deploy.files import image_sources, succeed
from tests.harness import ROOT, SANDLOT, Server, play_out
from tests.tools import need_program

PACKAGES = ("client", "games", "server")


def files_in(root):
    paths = (path for package in PACKAGES for path in (root / package).rglob("[!.]*"))
    return {path.relative_to(root) for path in paths if path.is_file() and "__pycache__" not in path.parts}


def as_wheel(source):
    succeed(sys.executable, "-m", "build", source)  # By way of the sdist, so that must be whole too.
    [wheel] = source.glob("dist/*.whl")
    return wheel


def as_git_url(source):
    git = need_program("git"), "-C", source, "-c", "user.name=Test", "-c", "user.email=test@example.org"
    shutil.copy(ROOT / ".gitignore", source)
    for command in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "--no-verify", "-m", "Sandlot"]):
        succeed(*git, *command)
    return f"git+{source.as_uri()}"


class Installed(Server):
    """The `sandlot` command of another environment."""

    def __init__(self, folder, prefix):
        super().__init__(folder, {"PYTHONPATH": "", "XDG_CACHE_HOME": str(folder / "cache")})
        self.prefix = prefix

    @property
    def command(self):
        return [self.prefix / "bin/sandlot", *super().command[len(SANDLOT) :]]


def install(requirement, prefix):
    """Install into a new environment, and return its site-packages."""
    venv.create(prefix, symlinks=True)
    succeed(sys.executable, "-m", "pip", "--python", prefix / "bin/python", "install", "--no-deps", requirement)
    [packages] = prefix.glob("lib/python*/site-packages")
    # The dependencies are borrowed. A folder added like this has its own .pth files ignored, so the checkout is not.
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    return packages


@pytest.mark.parametrize("packaged", [as_wheel, as_git_url])
async def test_the_installed_command_serves_the_page_and_the_bots(tmp_path, processes, connect, packaged):
    source, prefix = tmp_path / "source", tmp_path / "environment"
    source.mkdir()
    for name in image_sources():
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, source / name)
    expected = files_in(source)
    installed = install(packaged(source), prefix) / "sandlot"
    shutil.rmtree(source)
    assert files_in(installed) == expected

    (installed / "client/static/mark.js").write_text("export const copy = 'installed';\n")
    processes.append(server := Installed(tmp_path / "elsewhere", prefix))
    server.start()
    assert "installed" in await server.get("/static/mark.js"), "another copy of Sandlot is running"

    modules = re.findall(r'href="(/static/[^"]+\.js)"', await server.get("/"))
    assert modules
    for path in modules:
        await server.get(path)

    guest = await connect(server)
    for game in GAMES:
        room = await guest.enter("create", game=game, opponent="bot", level=1)
        assert (await play_out(room["id"], {0: guest}))["state"]["result"]
