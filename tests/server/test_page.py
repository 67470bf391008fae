"""The page's HTML and files as a browser receives them."""

import base64
import hashlib
import json
import re
import shutil
from collections.abc import AsyncIterator
from pathlib import Path

import pytest
from aiohttp import web
from aiohttp.test_utils import TestClient, TestServer

from sandlot.server.web import assets
from sandlot.server.web.page import STATIC, Page, Preview

PAGE = Page()
HOSTILE = '"><script>alert(1)</script> $base'


@pytest.fixture
async def http() -> AsyncIterator[TestClient]:
    async def html(request: web.Request) -> web.Response:
        preview = Preview(HOSTILE, HOSTILE, HOSTILE, "https://example.org/") if "preview" in request.query else None
        return PAGE.html(request, base=request.query.get("base", "/"), preview=preview)

    app = web.Application()
    app.router.add_get("/static/{path:.+}", PAGE.asset)
    app.router.add_get("/manifest.webmanifest", PAGE.asset)
    for route in ("/", "/solo/{game}", "/lobby"):
        app.router.add_get(route, html)
    async with TestClient(TestServer(app)) as client:
        yield client


async def text_of(http: TestClient, path: str, **headers: str) -> str:
    return await (await http.get(path, headers=headers)).text()


async def test_the_policy_allows_only_the_inline_code_that_is_there(http):
    response = await http.get("/")
    policy, html = response.headers["Content-Security-Policy"], await response.text()
    inline = re.findall(r"<(?:script|style)>(.*?)</(?:script|style)>", html, re.DOTALL)
    hashes = {base64.b64encode(hashlib.sha256(code.encode()).digest()).decode() for code in inline}
    assert set(re.findall(r"'sha256-(\S+?)'", policy)) == hashes
    assert len(hashes) == 2
    assert policy.startswith("default-src 'none'")
    assert "unsafe" not in policy and "*" not in policy and "frame-ancestors 'none'" in policy


async def test_every_address_in_the_html_is_under_the_prefix_and_is_served(http):
    addresses = re.findall(r'(?:href|src)="([^"]+)"', await text_of(http, "/solo/dara?base=/games/"))
    assert len(addresses) > 10
    for address in addresses:
        assert address.startswith("/games/")
        assert (await http.get(address.removeprefix("/games"))).status == 200


async def test_a_screen_preloads_its_own_modules_and_only_its_own_board(http):
    solo, lobby = await text_of(http, "/solo/dara"), await text_of(http, "/lobby")
    assert "boards/dara.js" in solo and "boards/kit.js" in solo and "boards/dots.js" not in solo
    assert "screens/lobby.js" in lobby and "boards/dara.js" not in lobby


async def test_a_preview_is_escaped(http):
    html = await text_of(http, "/?preview")
    assert "<script>alert" not in html
    assert 'og:title" content="&quot;&gt;&lt;script&gt;alert(1)&lt;/script&gt; $base"' in html
    assert 'content="https://example.org/static/art/preview.png"' in html


@pytest.mark.parametrize(
    ("accepted", "language"),
    [("tr-TR,en;q=0.5", "tr"), ("de, TR", "tr"), ("de", "en"), ("", "en"), (",;", "en")],
)
async def test_the_html_carries_the_browsers_language(http, accepted, language):
    html = await text_of(http, "/", **{"Accept-Language": accepted})
    carried = re.search(r'type="application/json">(.*?)</script>', html)
    assert f'<html lang="{language}"' in html
    assert json.loads(carried[1]) == json.loads((STATIC / f"locales/{language}.json").read_text())


async def test_only_this_builds_files_are_cached_for_good(http):
    own, other = (
        await http.get(f"/static/{PAGE.build}/js/router.js"),
        await http.get("/static/0123456789/js/router.js"),
    )
    assert "immutable" in own.headers["Cache-Control"]
    assert own.headers["Content-Encoding"] == "gzip"
    assert (other.status, other.headers["Cache-Control"]) == (200, "no-cache")


async def test_a_client_without_gzip_gets_plain_text(http):
    response = await http.get("/manifest.webmanifest", headers={"Accept-Encoding": "identity"})
    assert "Content-Encoding" not in response.headers
    for icon in json.loads(await response.read())["icons"]:
        assert (await http.get(f"/{icon['src']}")).content_type == "image/png"


@pytest.mark.parametrize("path", ["nothing.js", "index.html", "js", "..%2F__init__.py", "0123456789", "%00"])
async def test_other_files_are_not_found(http, path):
    assert (await http.get(f"/static/{path}")).status == 404


def test_the_build_changes_with_any_file(tmp_path: Path):
    folder = Path(shutil.copytree(STATIC, tmp_path / "static"))
    assert Page(folder).build == PAGE.build
    with (folder / "boards/dara.js").open("a") as board:
        board.write("export const more = 1;\n")
    assert Page(folder).build != PAGE.build


def test_slimming_a_script_leaves_its_strings_alone():
    source = "/** Doc. */\n  // Why.\n  const url = 'http://a//b';\n\n  f(/** @type {X} */ (x));\n"
    assert assets.slim(".js", source) == "const url = 'http://a//b';\nf((x));"


def test_all_that_the_page_can_load_is_under_100_kb():
    """The PNG files are for home screens and chat apps, which fetch them themselves."""
    loadable = [asset for name, asset in PAGE.assets.items() if not name.endswith(".png")]
    assert sum(len(asset.gzipped) for asset in loadable) < 100_000
