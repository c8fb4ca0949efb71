"""The tree stays easy to read."""

import ast
from pathlib import Path

ROOT = Path(__file__).parent.parent
SOURCE_FOLDERS = ("engines", "client", "server", "web", "benchmarks", "tests")
#: These hold data, not source.
DATA_FOLDERS = ("tests/vectors/*", "tests/stored/[0-9]*", "node_modules", "__pycache__")
MAX_FILES = 15


def only_re_exports(path):
    """True of a module with a docstring, imports and `__all__` at most."""

    def is_plumbing(node):
        is_all = isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == "__all__"
        is_text = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        return is_all or is_text or isinstance(node, ast.ImportFrom)

    return path.suffix == ".py" and all(map(is_plumbing, ast.parse(path.read_bytes()).body))


def crowded_folders(folder):
    if any(map(folder.match, DATA_FOLDERS)):
        return {}
    entries = [entry for entry in folder.iterdir() if not entry.name.startswith(".")]
    files = sum(entry.is_file() and not only_re_exports(entry) for entry in entries)
    crowded = {folder: files} if files > MAX_FILES else {}
    for entry in filter(Path.is_dir, entries):
        crowded |= crowded_folders(entry)
    return crowded


def test_no_source_folder_is_crowded():
    assert [found for name in SOURCE_FOLDERS if (found := crowded_folders(ROOT / name))] == []


def test_a_crowded_folder_is_found_and_re_exports_do_not_count(tmp_path):
    inner = tmp_path / "inner"
    inner.mkdir()
    for number in range(MAX_FILES):
        (inner / f"module{number}.py").write_text("x = 1")
    (inner / "old_name.py").write_text('"""Moved."""\nfrom module0 import x\n__all__ = ["x"]')
    assert crowded_folders(tmp_path) == {}
    (inner / "one_more.js").write_text("")
    assert crowded_folders(tmp_path) == {inner: MAX_FILES + 1}
