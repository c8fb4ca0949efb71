"""The installed Fogline as a wheel again, so that a site's address is all that an author needs."""

import base64
import csv
import hashlib
import io
from importlib.metadata import distribution, version
from importlib.resources import files
from pathlib import Path

from fogline_server.assets import ASSETS
from fogline_server.zipping import folder_contents, zipped

_PACKAGES = ("fogline_engines", "fogline_client", "fogline_server")


def wheel_name(release: str | None = None) -> str:
    return f"fogline-{release or version('fogline')}-py3-none-any.whl"


def wheel() -> bytes:
    installed = distribution("fogline")
    contents: dict[str, bytes] = {}
    for folder in (ASSETS, *(Path(str(files(package))) for package in _PACKAGES)):
        contents |= folder_contents(folder)
    about = f"fogline-{installed.version}.dist-info"
    for name in ("METADATA", "WHEEL", "entry_points.txt"):
        contents[f"{about}/{name}"] = str(installed.read_text(name)).encode()
    record = io.StringIO()
    rows = [(name, f"sha256={_digest(data)}", len(data)) for name, data in contents.items()]
    csv.writer(record, lineterminator="\n").writerows([*rows, (f"{about}/RECORD", "", "")])
    return zipped(contents | {f"{about}/RECORD": record.getvalue().encode()})


def _digest(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
