"""Packing a bot's folder into the archive that is handed in."""

import shutil
import zipfile
from collections.abc import Iterator
from pathlib import Path

from fogline_server.errors import BadInput
from fogline_server.runners.programs.archives import MAX_FILES

#: What the commands leave in a folder that they are run in: replays, notes and packed bots.
_OUR_OUTPUT = ("*.fogline", "*.fogline.notes", "submission.tar.gz")


def pack_folder(folder: Path, archive: Path, max_bytes: int) -> int:
    """The number of files. The same files give the same bytes, and so the same hash."""
    count = 0
    with zipfile.ZipFile(archive, "w") as packed:
        for count, path in enumerate(files_in(folder), 1):
            member = zipfile.ZipInfo(path.relative_to(folder).as_posix())
            member.compress_type, member.create_system = zipfile.ZIP_DEFLATED, 0
            member.file_size = path.stat().st_size
            with path.open("rb") as source, packed.open(member, "w") as target:
                shutil.copyfileobj(source, target)
            if count > MAX_FILES or archive.stat().st_size > max_bytes:
                limits = f"{max_bytes // 2**20} MB when packed, and {MAX_FILES:,} files"
                raise BadInput(f"{folder} is too large at {member.filename}. It may have {limits}")
    return count


def files_in(folder: Path, above: frozenset[Path] = frozenset()) -> Iterator[Path]:
    """Hidden files often hold secrets, and no bot needs its caches or a virtual environment."""
    if folder.resolve() in above:
        raise BadInput(f"{folder} is a link to a folder that holds it")
    for path in sorted(folder.iterdir()):
        if path.name.startswith(".") or path.name in ("__pycache__", "__MACOSX"):
            continue
        if path.is_file() and not any(map(path.match, _OUR_OUTPUT)):
            yield path
        elif path.is_dir() and not (path / "pyvenv.cfg").exists():
            yield from files_in(path, above | {folder.resolve()})
