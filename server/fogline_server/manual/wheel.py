"""The installed Fogline as a wheel again, so that a site's address is all that an author needs."""

import base64
import csv
import hashlib
import io
from collections.abc import Collection
from importlib.metadata import distribution, version
from importlib.resources import files
from pathlib import Path

from fogline_server.assets import ASSETS
from fogline_server.zipping import folder_contents, zipped

_PACKAGES = ("fogline_engines", "fogline_client", "fogline_server")
#: What Fogline is made of. An install may also hold what was left in the checkout, such as tokens.
_SOURCES = ("*.py", "py.typed", "formats/*.txt", "templates/*.txt", "templates/*/*.txt")
_SITE = ("*.md", "*.html", "*.css", "*.js", "*.svg")


def wheel_name(release: str | None = None) -> str:
    return f"fogline-{release or version('fogline')}-py3-none-any.whl"


def wheel(offered: Collection[Path]) -> bytes:
    """`offered` are the files and folders that are downloads anyway, such as a card set."""

    def is_public(path: Path) -> bool:
        is_offered = any(map(path.is_relative_to, offered))
        return is_offered or any(map(path.match, _SOURCES + _SITE))

    installed = distribution("fogline")
    contents: dict[str, bytes] = {}
    for folder in (ASSETS, *(Path(str(files(package))) for package in _PACKAGES)):
        contents |= folder_contents(folder, is_public)
    about = f"fogline-{installed.version}.dist-info"
    for name in ("METADATA", "WHEEL", "entry_points.txt"):
        contents[f"{about}/{name}"] = str(installed.read_text(name)).encode()
    record = io.StringIO()
    rows = [(name, f"sha256={_digest(data)}", len(data)) for name, data in contents.items()]
    csv.writer(record, lineterminator="\n").writerows([*rows, (f"{about}/RECORD", "", "")])
    return zipped(contents | {f"{about}/RECORD": record.getvalue().encode()})


def _digest(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
