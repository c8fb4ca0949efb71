"""What a user types for a bot."""

import os
from dataclasses import dataclass
from pathlib import Path

from fogline_server.errors import BadInput
from fogline_server.runners.programs.archives import archive_stem

HOUSE = "house:"
KIT = "kit:"
LLM = "llm:"


@dataclass(frozen=True)
class Spec:
    path: Path
    class_name: str = ""
    is_kit: bool = False

    @property
    def label(self) -> str:
        path = self.path.resolve() if self.is_kit or self.path.is_dir() else self.path
        if self.class_name or path.is_dir():
            return self.class_name or path.name
        # Most kits' entries have one of these names, so the folder's says more.
        if path.name == "fogline.toml" or (self.is_kit and path.stem.lower() in ("main", "agent")):
            return path.resolve().parent.name
        return archive_stem(path) or path.stem


def parse_spec(text: str, folder: Path = Path()) -> Spec:
    """A path starts from `folder`."""

    def path_of(typed: str) -> Path:
        # No shell expands a ~ in a file or after a colon. `Path.expanduser` raises for `~old.py`.
        return folder / os.path.expanduser(typed)  # noqa: PTH111

    if text.startswith(LLM):
        raise BadInput(f"a language model has no files; to name a file, write ./{LLM}...")
    if text == KIT:
        raise BadInput("kit: needs a path, as in kit:my-bot/main.py")
    if text.startswith(KIT):
        return Spec(path_of(text.removeprefix(KIT)), is_kit=True)
    file, _, class_name = text.rpartition(":")
    if file and class_name.isidentifier() and not path_of(text).exists():
        return Spec(path_of(file), class_name)
    return Spec(path_of(text))


def has_files(text: str) -> bool:
    return not text.startswith((HOUSE, LLM))


def bot_label(text: str) -> str:
    return parse_spec(text).label if has_files(text) else text
