"""Unpacking a .zip or .tar.gz, or copying a folder, that somebody else made."""

import lzma
import os
import shutil
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Collection
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import IO, Any, NoReturn

from fogline_server.runners.faults import Fault

MAX_FILES = 20_000

_SUFFIXES = (".zip", ".tar.gz", ".tgz", ".tar")
#: What operating systems and tools leave in a folder, and no bot needs.
_CLUTTER = ("__MACOSX", ".DS_Store", ".git", ".venv")
_MAX_TAR_HEADER_BYTES = 65_536
_DAMAGE = (
    *(tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError),
    *(EOFError, RuntimeError, ValueError, OSError),
)


def archive_stem(path: Path | str) -> str | None:
    """The name without its suffix, if it is an archive's."""
    name = Path(path).name
    return next((name[: -len(s)] for s in _SUFFIXES if name.lower().endswith(s)), None)


def unpack(archive: Path, target: Path, max_bytes: int) -> None:
    try:
        (_unpack_zip if zipfile.is_zipfile(archive) else _unpack_tar)(archive, target, max_bytes)
    except _DAMAGE as error:
        cause = str(error).partition("\n")[0].rstrip(":")
        _refuse(f"is no .zip or .tar.gz that can be read: {cause}")


def copy_folder(
    source: Path, target: Path, max_bytes: int, leave_out: Collection[Path] = ()
) -> None:
    """Links are copied as links, so that none brings in a file from elsewhere."""
    budget, files = _Budget(max_bytes), []
    for parent, folders, names in os.walk(source):
        for listed in (folders, names):
            listed[:] = [
                n for n in listed if n not in _CLUTTER and Path(parent, n) not in leave_out
            ]
        for path in (Path(parent, name) for name in (*folders, *names)):
            budget.spend((status := path.lstat()).st_size)
            files.append((path, status.st_mode))
    _make_folder(target)
    for path, mode in files:
        copy = target / path.relative_to(source)
        if stat.S_ISDIR(mode):
            _make_folder(copy)
        elif stat.S_ISLNK(mode):
            copy.symlink_to(path.readlink())
        elif stat.S_ISREG(mode):
            shutil.copy2(path, copy)
            copy.chmod(0o755)


class _Budget:
    def __init__(self, max_bytes: int) -> None:
        self._max_bytes, self._bytes, self._files = max_bytes, 0, 0

    def spend(self, size: int) -> None:
        self._bytes, self._files = self._bytes + size, self._files + 1
        if self._bytes > self._max_bytes:
            _refuse(f"has more than {self._max_bytes // 2**20} MB of files")
        if self._files > MAX_FILES:
            _refuse(f"has more than {MAX_FILES:,} files")


def _unpack_zip(file: Path, target: Path, max_bytes: int) -> None:
    with zipfile.ZipFile(file) as archive:
        budget = _Budget(max_bytes)
        # No more is ever read than a member declares, so all can be checked first.
        for member in archive.infolist():
            budget.spend(member.file_size)
            _place_of(member.filename, is_link=stat.S_ISLNK(member.external_attr >> 16))
        for member in archive.infolist():
            is_folder = member.filename.endswith(("/", "\\"))
            if (place := _place_of(member.filename)) is not None:
                _write(target, place, None if is_folder else archive.open(member))


def _unpack_tar(file: Path, target: Path, max_bytes: int) -> None:
    budget = _Budget(max_bytes)

    class Member(tarfile.TarInfo):
        def _proc_member(self, archive: Any) -> Any:
            # tarfile's entry point for subclasses. It reads a long name's header into memory.
            if not self.isreg() and self.size > _MAX_TAR_HEADER_BYTES:
                _refuse("has a header of more than 64 KiB")
            return super()._proc_member(archive)  # type: ignore[misc]

    with tarfile.open(file, tarinfo=Member) as archive:
        for member in archive:
            budget.spend(member.size)
            place = _place_of(member.name, is_link=not (member.isreg() or member.isdir()))
            if place is not None:
                _write(target, place, archive.extractfile(member))


def _place_of(name: str, *, is_link: bool = False) -> PurePosixPath | None:
    """Where a member goes, or None for clutter."""
    place = PurePosixPath(name.replace("\\", "/"))
    if ".." in place.parts or place.is_absolute() or PureWindowsPath(name).drive:
        _refuse(f"has a file outside its own folder: {name[:200]}")
    if any(part in _CLUTTER or part.startswith("._") for part in place.parts):
        return None
    if is_link:
        _refuse(f"has a link or a device, where only files and folders may be: {name[:200]}")
    return place


def _write(target: Path, place: PurePosixPath, contents: IO[bytes] | None) -> None:
    for folder in (*reversed(place.parents), *([] if contents else [place])):
        _make_folder(target / folder)
    if contents:
        with contents, (target / place).open("wb") as file:
            shutil.copyfileobj(contents, file)
        (target / place).chmod(0o755)  # an archive from Windows does not say what is executable


def _make_folder(folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    folder.chmod(0o755)  # a sandbox's user must be able to read it


def _refuse(cause: str) -> NoReturn:
    raise Fault("could_not_build", cause)
