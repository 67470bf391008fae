"""Serves the page and its files.

A slow link pays for each round trip, so the HTML carries the styles, one language's sentences and the script
that opens the socket, and names every module that its screen will need.
"""

import base64
import hashlib
import re
from functools import lru_cache
from html import escape
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import NamedTuple

from aiohttp import web

from sandlot.games.catalog import DAILY_GAME
from sandlot.server.web import assets
from sandlot.server.web.assets import Asset

STATIC = Path(str(files("sandlot.client"))) / "static"
STYLES = (
    *(f"css/{name}.css" for name in ("base", "controls", "screens", "game", "panels", "wide")),
    "boards/boards.css",
)
DEFAULT_LANGUAGE = "en"
FOR_EVER = "public, max-age=31536000, immutable"

GAME_SCREENS = ("r", "g", "solo", "daily")
SCREEN_NAMES = {"": "home", "u": "profile"}


class Preview(NamedTuple):
    """What a chat app shows for a link. `root` is the site's absolute address, with a trailing slash."""

    title: str
    description: str
    url: str
    root: str


class Page:
    def __init__(self, folder: Path = STATIC) -> None:
        self.assets = assets.load(folder)
        self.build = assets.fingerprint(self.assets)
        self._languages = [Path(name).stem for name in self.assets if name.startswith("locales/")]
        self._style = "".join(self.assets[name].text for name in STYLES)
        self._script = self.assets["js/boot.js"].text
        self._headers = _security_headers(self._script, self._style)
        self._document = lru_cache(maxsize=64)(self._render)

    def html(
        self, request: web.Request, *, base: str, preview: Preview | None, game: str | None = None
    ) -> web.Response:
        """The page under the path prefix `base`. `game` names the board that it is about to need."""
        screen = request.path.removeprefix(base).lstrip("/").split("/")[0]
        entries = _entries(screen, game or request.match_info.get("game"))
        document = self._document(base, self._language(request), entries, preview)
        response = self._respond(request, document, "no-cache")
        response.headers["Vary"] = "Accept-Encoding, Accept-Language"
        return response

    async def asset(self, request: web.Request) -> web.StreamResponse:
        """A file. Under this build's own folder it never changes; by any other address it may."""
        name = request.match_info.get("path") or request.path.rpartition("/")[2]
        folder, _, rest = name.partition("/")
        if re.fullmatch("[0-9a-f]{10}", folder):
            name = rest
        if name not in self.assets or name == "index.html":
            raise web.HTTPNotFound
        return self._respond(request, self.assets[name], FOR_EVER if folder == self.build else "no-cache")

    def _language(self, request: web.Request) -> str:
        wanted = (part.strip()[:2].lower() for part in request.headers.get("Accept-Language", "").split(","))
        return next((code for code in wanted if code in self._languages), DEFAULT_LANGUAGE)

    def _render(self, base: str, language: str, entries: tuple[str, ...], preview: Preview | None) -> Asset:
        static = escape(f"{base}static/{self.build}/")
        modules = assets.with_imports(self.assets, entries)
        preloads = [f'<link rel="modulepreload" href="{static}{name}">' for name in modules]
        if "js/screens/home.js" in modules:
            preloads.insert(0, f'<link rel="preload" as="fetch" crossorigin href="{escape(base)}api/games">')
        template = self.assets["index.html"]
        text = Template(template.text).substitute(
            base=escape(base),
            static=static,
            build=self.build,
            language=language,
            languages=" ".join(self._languages),
            title=escape(preview.title if preview else "Sandlot"),
            preview=_preview_tags(preview) if preview else "",
            script=self._script,
            preloads="".join(preloads),
            style=self._style,
            catalogue=self.assets[f"locales/{language}.json"].text.replace("<", "\\u003c"),
        )
        return Asset(text.encode(), template.content_type)

    def _respond(self, request: web.Request, asset: Asset, caching: str) -> web.Response:
        headers = {
            **self._headers,
            "Content-Type": asset.content_type,
            "Cache-Control": caching,
            "Vary": "Accept-Encoding",
        }
        if not asset.content_type.startswith("text/html"):
            # The page's whole policy on each of twenty modules would be a tenth of a cold load.
            headers["Content-Security-Policy"] = "default-src 'self'"
        if "gzip" in request.headers.get("Accept-Encoding", "") and len(asset.gzipped) < len(asset.body):
            return web.Response(body=asset.gzipped, headers={**headers, "Content-Encoding": "gzip"})
        return web.Response(body=asset.body, headers=headers)


def _entries(screen: str, game: str | None) -> tuple[str, ...]:
    """The modules that draw the screen whose path begins with `screen`, the most urgent first.

    Six connections bring seven files in the first round trip and six in the second. For a game, the first
    seven are enough to ask for the room, and the next six to draw it.
    """
    if screen not in GAME_SCREENS:
        return "js/router.js", f"js/screens/{SCREEN_NAMES.get(screen, screen)}.js", "js/frame.js"
    board = f"boards/{DAILY_GAME.id if screen == 'daily' else game}.js"
    return "js/router.js", "js/screens/game.js", board, "js/game/view.js", "js/game/seats.js", "js/frame.js"


def _preview_tags(preview: Preview) -> str:
    tags = {
        "type": "website",
        "site_name": "Sandlot",
        "title": preview.title,
        "description": preview.description,
        "url": preview.url,
        "image": f"{preview.root}static/art/preview.png",
    }
    return "".join(f'<meta property="og:{name}" content="{escape(text)}">' for name, text in tags.items())


def _security_headers(script: str, style: str) -> dict[str, str]:
    def allow(inline: str) -> str:
        return f"'self' 'sha256-{base64.b64encode(hashlib.sha256(inline.encode()).digest()).decode()}'"

    policy = (
        f"default-src 'none'; script-src {allow(script)}; style-src {allow(style)}; img-src 'self'; "
        "connect-src 'self'; manifest-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    )
    return {
        "Content-Security-Policy": policy,
        "X-Content-Type-Options": "nosniff",
        # A room's address is its invitation, so it must not leak to another site.
        "Referrer-Policy": "same-origin",
    }
