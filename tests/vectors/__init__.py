"""Finds a game's recordings: every file under `$FOGLINE_VECTORS/<game>/`, by default this folder.

@each_vector("lux")
def test_engine_equals_recording(path): ...
"""

import os
from pathlib import Path

import pytest

from fogline_engines import game_names


def vector_folder(game):
    return Path(os.environ.get("FOGLINE_VECTORS") or Path(__file__).parent).expanduser() / game


def vector_files(game):
    """All files at any depth, but for notes and hidden files. One of the wrong kind must fail."""
    folder = vector_folder(game)
    return sorted(
        path
        for path in folder.rglob("*")
        if path.is_file() and path.suffix != ".md" and not path.name.startswith(".")
    )


def each_vector(game):
    """Run a test once for each recording, as `path`. If no game has any, it fails."""
    folder, paths = vector_folder(game), vector_files(game)

    def decorate(test):
        if paths:
            names = [path.relative_to(folder).as_posix() for path in paths]
            return pytest.mark.vectors(pytest.mark.parametrize("path", paths, ids=names)(test))

        def nothing_to_check():
            if any(vector_files(other) for other in game_names()):
                pytest.skip(f"only other games have recordings beside {folder}")
            cause = "holds no recordings" if folder.is_dir() else "is not a folder"
            pytest.fail(f"{folder} {cause}; FOGLINE_VECTORS names its parent", pytrace=False)

        return pytest.mark.vectors(nothing_to_check)

    return decorate
