"""The pages under docs/ as HTML, with links that lead to the site's own pages and downloads."""

import posixpath
import re
from functools import cache
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from markdown_it import MarkdownIt
from markdown_it.token import Token
from pydantic import BaseModel

from fogline_client.wire import API_PREFIX
from fogline_server.assets import ASSETS, DOCS
from fogline_server.errors import Refusal
from fogline_server.manual.downloads import download_of
from fogline_server.manual.wheel import wheel_name

FIRST_PAGE = "start"

_MARKDOWN = MarkdownIt("js-default")  # it has tables, and escapes HTML
_ANY_WHEEL = wheel_name("VERSION")


class Page(BaseModel):
    title: str
    html: str


@cache
def page_files() -> dict[str, Path]:
    """By the page's name, such as `games/lux`."""
    files = {path.relative_to(DOCS).with_suffix("").as_posix(): path for path in DOCS.rglob("*.md")}
    return files | {"about": ASSETS / "README.md"}


@cache
def rendered(name: str) -> Page:
    if name not in page_files():
        raise Refusal("not_found", f"the manual has no page {name[:64]!r}")
    file = page_files()[name]
    tokens = _MARKDOWN.parse(file.read_text(encoding="utf-8").replace(_ANY_WHEEL, wheel_name()))
    headings = []
    for at, token in enumerate(tokens):
        if token.type == "heading_open":
            headings.append("".join(part.content for part in tokens[at + 1].children or ()))
            token.attrSet("id", re.sub(r"[^\w\- ]", "", headings[-1].lower()).replace(" ", "-"))
        # The site's security policy allows no inline style.
        if style := token.attrs.pop("style", None):
            token.attrSet("class", str(style).removeprefix("text-align:"))
        _redirect(token.children or [], file)
    return Page(title=headings[0], html=_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}))


def _redirect(tokens: list[Token], file: Path) -> None:
    for token in tokens:
        for attribute in token.attrs.keys() & {"href", "src"}:
            if address := _address(str(token.attrs.pop(attribute)), file):
                token.attrSet(attribute, address)


def _address(link: str, file: Path) -> str | None:
    """None for what only the repository has. Such a link is shown as its text."""
    parts = urlsplit(link)
    if parts.scheme:
        return link
    folder = file.parent.relative_to(ASSETS).as_posix()
    path = posixpath.normpath(posixpath.join(folder, unquote(parts.path) or file.name))
    for name, page in page_files().items():
        if page == ASSETS / path:
            return f"#/manual/{name}" + (f"?at={parts.fragment}" if parts.fragment else "")
    download = download_of(path)
    return download and f"{API_PREFIX[1:]}/downloads/{quote(download)}"
