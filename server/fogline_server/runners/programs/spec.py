"""What a user types for a bot."""

from dataclasses import dataclass
from pathlib import Path

from fogline_server.errors import BadInput
from fogline_server.runners.programs.archives import archive_stem

HOUSE = "house:"
KIT = "kit:"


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
    if text == KIT:
        raise BadInput("kit: needs a path, as in kit:my-bot/main.py")
    if text.startswith(KIT):
        # A shell leaves a ~ alone after a colon.
        return Spec(folder / Path(text.removeprefix(KIT)).expanduser(), is_kit=True)
    file, _, class_name = text.rpartition(":")
    if file and class_name.isidentifier() and not (folder / text).exists():
        return Spec(folder / file, class_name)
    return Spec(folder / text)


def bot_label(text: str) -> str:
    return text if text.startswith(HOUSE) else parse_spec(text).label
