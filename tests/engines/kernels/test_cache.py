"""A kernel is loaded from the cache only while nothing that it was built from has changed."""

import compileall
import importlib
import os
import subprocess
import sys

import pytest

from fogline_engines.kernels.fingerprint import fingerprint

#: A game in a package of its own, whose rules come from other folders and another package.
FILES = {
    "mygame/__init__.py": "",
    "mygame/rules/__init__.py": "",
    "mygame/rules/scoring.py": """
import numpy as np
from numba import njit
from fogline_engines.kernels.jit import rule
from mygame.rules import limits
from mygame.rules.limits import Suit
from otherlib import BONUS, doubled

@rule
def score(row, offset=limits.OFFSET):
    return doubled(row) + BONUS + limits.TABLE[1] + trumps() + offset + 1

@njit
def trumps():
    return Suit.HEARTS.value
""",
    "mygame/rules/limits.py": """
import enum, pathlib
import numpy as np
from otherlib import HEARTS

TABLE = np.array([0, int(pathlib.Path(__file__).with_name("table.txt").read_text())])
OFFSET = 0
Suit = enum.IntEnum("Suit", {"HEARTS": HEARTS})
""",
    "mygame/rules/table.txt": "100",
    "mygame/unrelated.py": "NOTE = 1",
    "otherlib.py": """
from fogline_engines.kernels.jit import rule

BONUS, HEARTS = 10, 1000

@rule
def doubled(number):
    return 2 * number
""",
    "mygame/batch.py": """
import numpy as np
from fogline_engines.kernels.selection import open_device
from fogline_engines.kernels.jit import cpu_kernel, rule
from fogline_engines.kernels.kernel import Kernel
from mygame import unrelated
from mygame.rules.scoring import score

@Kernel
def score_row(row, scores):
    scores[row] = score(row)

@cpu_kernel
def score_one(row):
    return defined_later(row)

@rule
def defined_later(row):
    return score(row)

def report():
    scores = np.zeros(2, np.int64)
    open_device("cpu").bind(score_row, scores)(np.arange(2))
    results = scores[1], score_one(1)
    print(*results, *(len(kernel.stats.cache_hits) for kernel in (score_row.on_cpu, score_one)))
""",
}


@pytest.fixture
def package(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    return tmp_path


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


@pytest.mark.slow
def test_an_edit_in_another_package_is_compiled_and_no_edit_loads_the_cache(package):
    def run():
        command = [sys.executable, "-B", "-c", "import mygame.batch; mygame.batch.report()"]
        env = os.environ | {"NUMBA_CACHE_DIR": str(package / "cache")}
        return subprocess.check_output(command, cwd=package, env=env, text=True).split()

    assert run() == ["1113", "1113", "0", "0"]
    assert run() == ["1113", "1113", "1", "1"]
    edit(package / "otherlib.py", "2 * number", "3 * number")
    assert run() == ["1114", "1114", "0", "0"]


@pytest.mark.slow
def test_the_cache_is_loaded_however_the_rules_were_imported(package):
    def run(first):
        code = f"{first}; import mygame.batch; mygame.batch.report()"
        env = os.environ | {"NUMBA_CACHE_DIR": str(package / "cache")}
        command = [sys.executable, "-B", "-c", code]
        return subprocess.check_output(command, cwd=package, env=env, text=True).split()

    assert run("pass")[2:] == ["0", "0"]
    compileall.compile_dir(package, quiet=1)
    assert run("import sys; sys.path.insert(0, '.')")[2:] == ["1", "1"]


@pytest.mark.parametrize(
    ("file", "old", "new", "matters"),
    [
        ("mygame/rules/scoring.py", "+ 1", "+ 2", True),
        ("mygame/rules/scoring.py", "@njit", "@njit(fastmath=True)", True),
        ("mygame/rules/limits.py", "OFFSET = 0", "OFFSET = 1", True),
        ("mygame/rules/table.txt", "100", "200", True),
        ("otherlib.py", "2 * number", "3 * number", True),
        ("otherlib.py", "10, 1000", "20, 1000", True),
        ("otherlib.py", "10, 1000", "10, 2000", True),
        ("mygame/unrelated.py", "1", "2", False),
    ],
)
def test_the_fingerprint_follows_what_a_kernel_reads(package, monkeypatch, file, old, new, matters):
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def of_a_copy(name):
        copy = package.rename(package.with_name(f"{package.name}-{name}"))
        with monkeypatch.context() as patch:
            patch.syspath_prepend(copy)
            try:
                return fingerprint(importlib.import_module("mygame.batch").score_one)
            finally:
                copy.rename(package)
                for module in [m for m in sys.modules if m.startswith(("mygame", "otherlib"))]:
                    del sys.modules[module]

    before = of_a_copy("before")
    edit(package / file, old, new)
    assert (of_a_copy("after") != before) == matters
