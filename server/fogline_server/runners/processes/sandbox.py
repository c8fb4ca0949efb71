"""The bubblewrap command that confines a bot, and the folders that it may write in."""

import hashlib
import os
import shutil
import site
import sys
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from fogline_server.runners.processes.limits import MB, Limits

#: Where a bot finds its own files.
HOME = "/bot"
#: More folders for every bot to read, such as a compiler's, separated as in PATH.
PATHS_VARIABLE = "FOGLINE_SANDBOX_PATHS"
#: A bot is charged for every thread's time, so libraries gain nothing by starting more.
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")

_SOURCE, _KERNELS = "/.source", "/.kernels"
_WRITABLE = (HOME, "/tmp", "/dev/shm")
_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/sys/devices/system/cpu")
_FROM_ETC = ("ld.so.cache", "alternatives", "localtime", "java*", "ssl/openssl.cnf")
_NOBODY = "65534"
_PAGE = 4096
_MAX_OPEN_FILES = 1024
#: It waits for a line, so that the host holds its folders before the bot can run. The bot is the
#: first that the kernel kills if memory runs out before the watch notices.
_LAUNCHER = f"""
cp -RP --preserve=timestamps {_SOURCE}/. {HOME} && echo 1000 >/proc/self/oom_score_adj &&
echo && read -r _ && exec "$@"
"""


def sandboxed(
    command: Sequence[str], files: Path, limits: Limits, seccomp: int | None
) -> list[str]:
    """`files` are copied to `HOME` at each start, so nothing that the bot writes outlasts it."""
    as_root, kernels = os.geteuid() == 0, _compiled_kernels()
    # A little over each limit, so that the watch sees it passed and can name the cause.
    room = (limits.disk_mb + 1) * MB
    rlimits = [f"--nproc={2 * limits.processes}", f"--nofile={_MAX_OPEN_FILES}", "--core=0"]
    arguments = [
        *("bwrap", "--unshare-all", "--unshare-user", "--disable-userns", "--die-with-parent"),
        *("--new-session", "--clearenv", "--hostname", "sandbox"),
        *(() if seccomp is None else ("--seccomp", str(seccomp))),
        *(part for pair in _environment().items() for part in ("--setenv", *pair)),
        *("--proc", "/proc", "--dev", "/dev"),
        *("--size", str(room + (limits.size_mb + 100) * MB), "--tmpfs", HOME),
        *("--size", str(room), "--tmpfs", "/tmp", "--size", str(room), "--tmpfs", "/dev/shm"),
        *_shared_mounts(),
        *(("--setenv", "NUMBA_CACHE_DIR", _KERNELS) if kernels else ()),
        *(("--ro-bind", _KERNELS, _KERNELS) if kernels and as_root else kernels),
        *("--ro-bind", _SOURCE if as_root else str(files), _SOURCE),
        *("--symlink", HOME, "/kaggle_simulations/agent"),  # where Kaggle puts a submission
        *("--remount-ro", "/dev", "--remount-ro", "/", "--chdir", HOME),
        *("/bin/sh", "-c", _LAUNCHER, "launcher", "prlimit", *rlimits, "--", *command),
    ]
    if not as_root:
        return arguments
    # No limit on processes binds root, so the bot runs as nobody. Nobody may be unable to reach
    # Python or the bot's files where they are, so root first mounts them where it can.
    return [
        *("bwrap", "--die-with-parent", "--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID"),
        # This bubblewrap may not signal nobody's processes, so they must end with its namespace.
        *("--unshare-pid", "--proc", "/proc"),
        # The kernel lets the inner one mount /proc only where one is seen with nothing covered.
        *("--bind", "/proc", "/.proc", "--dev", "/dev", "--dir", "/tmp", *_shared_mounts()),
        *(*kernels, "--ro-bind", str(files), _SOURCE, "--chdir", "/"),
        *("setpriv", "--reuid", _NOBODY, "--regid", _NOBODY, "--clear-groups", *arguments),
    ]


def _environment() -> dict[str, str]:
    programs = [Path(sys.executable).parent, *(path / "bin" for path in _extra_paths())]
    programs += [Path(found).resolve().parent for found in _interpreters()]
    path = [*map(str, programs), "/usr/local/bin", "/usr/bin", "/bin"]
    return ONE_THREAD | {"PATH": ":".join(path), "HOME": "/tmp", "USER": "bot", "LANG": "C.UTF-8"}


def _extra_paths() -> list[Path]:
    listed = os.environ.get(PATHS_VARIABLE, "").split(os.pathsep)
    return [Path(path).expanduser().absolute() for path in listed if path]


def _interpreters() -> list[str]:
    return [found for name in ("node", "java") if (found := shutil.which(name))]


def _readable_paths() -> Iterator[Path]:
    yield from map(Path, _SYSTEM)
    for pattern in _FROM_ETC:
        yield from Path("/etc").glob(pattern)
    # Not a whole prefix, which may be somebody's project or home.
    for prefix in {sys.prefix, sys.base_prefix}:
        yield from (Path(prefix, part) for part in ("bin", "lib", "lib64", "pyvenv.cfg"))
    yield from map(Path, site.getsitepackages())
    for package in filter(None, map(find_spec, ("fogline_client", "fogline_engines"))):
        yield from map(Path, package.submodule_search_locations or ())
    for program in (Path(found).resolve() for found in _interpreters()):
        is_in_a_jdk = program.parent.with_name("release").is_file()
        yield program.parents[1] if is_in_a_jdk else program
    yield from _extra_paths()


@cache
def _shared_mounts() -> list[str]:
    mounts: list[str] = []
    mounted: list[Path] = []
    for path in sorted(set(_readable_paths())):
        if not path.exists() or any(map(path.is_relative_to, mounted)):
            continue
        mounted.append(path)
        if path.is_symlink() and str(path) in _SYSTEM:
            mounts += ["--symlink", str(path.readlink()), str(path)]
        else:  # `--dir` opens the folders above it to everyone
            mounts += ["--dir", str(path.parent), "--ro-bind", str(path), str(path)]
    return mounts


def _compiled_kernels() -> list[str]:
    """Mounts for the engines' part of Numba's cache, where that does not lie beside their files."""
    users = os.environ.get("XDG_CACHE_HOME") or Path(os.environ.get("HOME", "/"), ".cache")
    root, mounts = Path(os.environ.get("NUMBA_CACHE_DIR") or Path(users, "numba")).absolute(), []
    for name in _cache_folder_names():
        if os.access(root / name, os.R_OK):
            mounts += ["--ro-bind", str(root / name), f"{_KERNELS}/{name}"]
    return ["--dir", _KERNELS, *mounts] if mounts else []


@cache
def _cache_folder_names() -> list[str]:
    """Numba names one after each folder of source files."""
    package = find_spec("fogline_engines")
    assert package and package.origin
    folders = [file.parent for file in Path(package.origin).parent.rglob("__init__.py")]
    return [f"{each.name}_{hashlib.sha1(bytes(each)).hexdigest()}" for each in folders]


class Scratch:
    """The writable folders of a running sandbox. They can still be read after it has ended."""

    def __init__(self, pid: int) -> None:
        self._folders = [os.open(f"/proc/{pid}/root{path}", os.O_RDONLY) for path in _WRITABLE]
        self._at_first = 0
        self._at_first = self.bytes_written()

    @property
    def home(self) -> Path:
        return Path(f"/proc/self/fd/{self._folders[0]}/")

    def bytes_written(self) -> int:
        """An empty file takes memory too, and counts as a page."""
        usages = map(os.fstatvfs, self._folders)
        used = sum(
            (each.f_blocks - each.f_bfree) * each.f_frsize + (each.f_files - each.f_ffree) * _PAGE
            for each in usages
        )
        return used - self._at_first

    def close(self) -> None:
        while self._folders:
            os.close(self._folders.pop())
