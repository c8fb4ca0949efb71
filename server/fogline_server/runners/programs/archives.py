"""Unpacking a .zip or .tar.gz, or copying a folder, that somebody else made."""

import io
import lzma
import os
import shutil
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Collection
from itertools import chain
from pathlib import Path, PurePath, PurePosixPath, PureWindowsPath
from typing import IO, Any, NoReturn

from fogline_server.runners.faults import Fault

MAX_FILES = 20_000
#: Python walks and removes folders by recursion.
MAX_DEPTH = 100

_SUFFIXES = (".zip", ".tar.gz", ".tgz", ".tar")
#: What operating systems and tools leave in a folder, and no bot needs.
_CLUTTER = ("__MACOSX", ".DS_Store", ".git", ".venv")
_MAX_TAR_HEADER_BYTES = 65_536
#: A zip's table of contents, or all of a tar's long headers. Both are kept in memory.
_MAX_LISTING_BYTES = 8 * 2**20
#: zipfile unpacks a piece of any other kind whole, whatever size its member declares.
_ZIP_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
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
        # A zip is known by its end, which is also how a tar with a model inside may end.
        with archive.open("rb") as file:
            is_zip = file.read(2) == b"PK" and zipfile.is_zipfile(file)
        (_unpack_zip if is_zip else _unpack_tar)(archive, target, max_bytes)
    except _DAMAGE as error:
        cause = str(error).partition("\n")[0].rstrip(":")
        _refuse(f"is no .zip or .tar.gz that can be read: {cause}")


def copy_folder(
    source: Path, target: Path, max_bytes: int, leave_out: Collection[Path] = ()
) -> None:
    """Links are copied as links, so that none brings in a file from elsewhere."""
    budget, files = _Budget(max_bytes), []
    for parent, folders, names in os.walk(source):
        _check_depth(Path(parent).relative_to(source))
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


class _ZipSource(io.FileIO):
    """zipfile reads the table of contents in one piece, and all else in small ones."""

    def read(self, size: int | None = -1) -> bytes:
        _check_listing(size or 0)
        return super().read(size)


def _unpack_zip(file: Path, target: Path, max_bytes: int) -> None:
    with _ZipSource(file) as source, zipfile.ZipFile(source) as archive:
        budget = _Budget(max_bytes)
        # No more is ever read than a member declares, so all can be checked first.
        for member in archive.infolist():
            budget.spend(member.file_size)
            if member.compress_type not in _ZIP_METHODS:
                _refuse("is a .zip with an unusual compression. Choose Deflate, or make a .tar.gz")
            _place_of(member.filename, is_link=stat.S_ISLNK(member.external_attr >> 16))
        for member in archive.infolist():
            is_folder = member.filename.endswith(("/", "\\"))
            if (place := _place_of(member.filename)) is not None:
                _write(target, place, None if is_folder else archive.open(member))


def _unpack_tar(file: Path, target: Path, max_bytes: int) -> None:
    budget, listing_bytes = _Budget(max_bytes), 0

    class Member(tarfile.TarInfo):
        def _proc_member(self, archive: Any) -> Any:
            # tarfile's entry point for subclasses. It reads a long name's header into memory.
            nonlocal listing_bytes
            if not self.isreg():
                if not 0 <= self.size <= _MAX_TAR_HEADER_BYTES:
                    _refuse("has a header of more than 64 KiB")
                listing_bytes += self.size
            listing_bytes += sum(map(len, chain(*archive.pax_headers.items())))  # each has a copy
            _check_listing(listing_bytes)
            return super()._proc_member(archive)  # type: ignore[misc]

        def _proc_sparse(self, *_: object) -> NoReturn:
            # tarfile would read its map of holes, however long that is.
            _refuse("has a sparse file. Make a .zip of it instead")

        _proc_gnusparse_10 = _proc_sparse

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
    _check_depth(place.parent)
    return place


def _check_depth(folder: PurePath) -> None:
    if len(folder.parts) > MAX_DEPTH:
        _refuse(f"has folders that are nested more than {MAX_DEPTH} deep")


def _check_listing(size: int) -> None:
    if size > _MAX_LISTING_BYTES:
        _refuse(f"has a list of files of more than {_MAX_LISTING_BYTES // 2**20} MB")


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
