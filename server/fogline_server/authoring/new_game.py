"""A package with a game that plays, its table and its test."""

import re
from importlib.util import find_spec
from pathlib import Path

from fogline_engines import game_names
from fogline_server.assets import DOCS
from fogline_server.errors import BadInput

MAX_NAME_LENGTH = 32

_NAME = re.compile(r"[a-z][a-z0-9]*([-_][a-z0-9]+)*")
_TEMPLATES = Path(__file__).with_name("templates") / "game"
#: Where each template goes.
_PLACES = {
    "README.md": "README.md",
    "pyproject.toml": "pyproject.toml",
    "gitignore": ".gitignore",
    "test_conformance.py": "tests/test_conformance.py",
    "init.py": "@MODULE@/__init__.py",
    "game.py": "@MODULE@/game.py",
    "state.py": "@MODULE@/state.py",
    "bots.py": "@MODULE@/bots.py",
    "text.py": "@MODULE@/text.py",
    "table.js": "@MODULE@/web/@NAME@.js",
    "table.css": "@MODULE@/web/@NAME@.css",
    "picture.svg": "@MODULE@/web/@NAME@.svg",
    "rules.md": "@MODULE@/web/@NAME@.md",
}


def write_new_game(name: str, folder: Path) -> None:
    """The folder must be new or empty."""
    _check_name(name)
    parts = re.split("[-_]", name)
    # With a suffix, so that a game called `chess` or `random` hides no other module.
    words = {"NAME": name, "MODULE": "_".join([*parts, "game"]), "TITLE": " ".join(parts).title()}
    if _is_taken(name):
        raise BadInput(f"the name {name} is taken here; choose another")
    if find_spec(words["MODULE"]):
        raise BadInput(f"there is already a module {words['MODULE']}; choose another name")
    if folder.exists() and not (folder.is_dir() and not any(folder.iterdir())):
        raise BadInput(f"there is already a ./{folder}; choose another name, or move it away")

    def filled(text: str) -> str:
        return re.sub(f"@({'|'.join(words)})@", lambda found: words[found[1]], text)

    for template, place in _PLACES.items():
        file = folder / filled(place)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(filled((_TEMPLATES / f"{template}.txt").read_text("utf-8")), "utf-8")


def _check_name(name: str) -> None:
    if len(name) > MAX_NAME_LENGTH:
        raise BadInput(f"a game's name has at most {MAX_NAME_LENGTH} characters")
    if not _NAME.fullmatch(name):
        near = "-".join(re.findall(r"\w+", name.lower().replace("'", "")))
        raise BadInput(
            f"{name!r} cannot be a game's name, which has small letters from a to z, digits, and - "
            "or _ between words, and starts with a letter"
            + (f"; try {near}" if _NAME.fullmatch(near) and not _is_taken(near) else "")
        )


def _is_taken(name: str) -> bool:
    """By a game, or by a page of the manual, which would hide this game's rules."""
    return name in game_names() or (DOCS / "games" / f"{name}.md").exists()
