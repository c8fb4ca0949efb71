"""The pages under docs/ and games' rules as HTML, with links to the site's pages and downloads."""

import logging
import posixpath
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from markdown_it import MarkdownIt
from markdown_it.token import Token
from pydantic import BaseModel

from fogline_client.wire import API_PREFIX
from fogline_engines import Game
from fogline_engines.core.text import Text
from fogline_server.assets import ASSETS, DOCS
from fogline_server.errors import Refusal
from fogline_server.manual.downloads import download_of
from fogline_server.manual.web_files import installed_game, web_files
from fogline_server.manual.wheel import wheel_name

log = logging.getLogger("fogline")

FIRST_PAGE = "start"

_MARKDOWN = MarkdownIt("js-default")  # it has tables, and escapes HTML
_LINKLESS = MarkdownIt("js-default").disable(["link", "image", "autolink"])
_ANY_WHEEL = wheel_name("VERSION")


class Page(BaseModel):
    title: str
    html: str


@cache
def page_files() -> dict[str, Path]:
    """By the page's name, such as `games/lux`."""
    files = {path.relative_to(DOCS).with_suffix("").as_posix(): path for path in DOCS.rglob("*.md")}
    return files | {"about": ASSETS / "README.md"}


def has_rules_page(game: Game[Any]) -> bool:
    name = f"games/{game.name}"
    return name in page_files() or f"{name}.md" in web_files(game) or isinstance(game, Text)


def rendered(name: str) -> Page:
    if name in page_files():
        return _own_page(name)
    game = installed_game(name.removeprefix("games/")) if name.startswith("games/") else None
    if game is None or not has_rules_page(game):
        raise Refusal("not_found", f"the manual has no page {name[:64]!r}")
    try:
        return _rules_page(game)
    except UnicodeDecodeError:
        raise Refusal("not_found", f"the rules in {game.name}.md are not saved as UTF-8") from None
    except Exception as fault:
        log.warning("%s failed to give its rules: %r", game.name, fault)
        cause = f"{game.name} failed to give its rules; the server's log has the cause"
        raise Refusal("not_found", cause) from None


def without_links(markdown: str) -> str:
    """As HTML, for text that may quote what a user wrote, such as a scenario's terrains."""
    return _page(_LINKLESS.parse(markdown), "").html


@cache
def _own_page(name: str) -> Page:
    text = page_files()[name].read_text(encoding="utf-8").replace(_ANY_WHEEL, wheel_name())
    tokens = _MARKDOWN.parse(text)
    _redirect(tokens, lambda link: _address(link, name))
    return _page(tokens, name)


def _rules_page(game: Game[Any]) -> Page:
    """From the game's own file, or else from its text."""
    name, files = f"games/{game.name}", web_files(game)
    if file := files.get(f"{name}.md"):
        text = file.read_text(encoding="utf-8-sig")
    else:
        assert isinstance(game, Text)
        text = game.rules_text(game.public_config(game.config_model()))

    def address(link: str) -> str | None:
        path = posixpath.normpath(f"games/{unquote(link)}")
        return quote(path) if path in files else _address(link, name)

    tokens = _MARKDOWN.parse(text)
    if not any(token.tag == "h1" for token in tokens):
        tokens[:0] = _MARKDOWN.parse(f"# {game.title}")
    _redirect(tokens, address)
    return _page(tokens, game.title)


def _page(tokens: list[Token], untitled: str) -> Page:
    headings = []
    for at, token in enumerate(tokens):
        if token.type == "heading_open":
            headings.append("".join(part.content for part in tokens[at + 1].children or ()))
            token.attrSet("id", re.sub(r"[^\w\- ]", "", headings[-1].lower()).replace(" ", "-"))
        # The site's security policy allows no inline style.
        if style := token.attrs.pop("style", None):
            token.attrSet("class", str(style).removeprefix("text-align:"))
    html = _MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {})
    return Page(title=headings[0] if headings else untitled, html=html)


def _redirect(tokens: list[Token], address_of: Callable[[str], str | None]) -> None:
    for token in (child for block in tokens for child in block.children or ()):
        for attribute in token.attrs.keys() & {"href", "src"}:
            if address := address_of(str(token.attrs.pop(attribute))):
                token.attrSet(attribute, address)


def _address(link: str, page: str) -> str | None:
    """None for what only the repository has. Such a link is shown as its text.

    A game's own page links to the others as if it lay among them.
    """
    parts = urlsplit(link)
    if parts.scheme:
        return link
    file = page_files().get(page, DOCS / f"{page}.md")
    folder = file.parent.relative_to(ASSETS).as_posix()
    path = posixpath.normpath(posixpath.join(folder, unquote(parts.path) or file.name))
    for name, target in (page_files() | {page: file}).items():
        if target == ASSETS / path:
            return f"#/manual/{name}" + (f"?at={parts.fragment}" if parts.fragment else "")
    download = download_of(path)
    return download and f"{API_PREFIX[1:]}/downloads/{quote(download)}"
