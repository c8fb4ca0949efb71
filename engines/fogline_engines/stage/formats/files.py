"""Card files and deck lists on disk. Only commands and people's own programs read these."""

from pathlib import Path
from typing import Any

from fogline_engines.core.json_files import read_json
from fogline_engines.errors import BadConfig
from fogline_engines.stage.formats.card_sets import read_card_set
from fogline_engines.stage.formats.deck_lists import MAX_LIST_LENGTH
from fogline_engines.stage.formats.fields import within

LARGEST_CARD_FILE = 8 * 2**20


def load_cards(path: str | Path) -> Any:
    """A card file's contents, checked, for the option `cards`."""
    data = read_json(str(path), _contents(path, LARGEST_CARD_FILE))
    with within(str(path)):
        read_card_set(data)
    return data


def load_deck(path: str | Path) -> str:
    """A deck list's text, for a seat's setup. It is checked against the match's card set."""
    try:
        return _contents(path, MAX_LIST_LENGTH).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise BadConfig(f"{path}: it is not UTF-8 text; save it as UTF-8") from None


def _contents(path: str | Path, most_bytes: int) -> bytes:
    try:
        with Path(path).open("rb") as file:
            raw = file.read(most_bytes + 1)
    except OSError as error:
        raise BadConfig(f"{path}: {error.strerror or 'it cannot be read'}") from None
    if len(raw) > most_bytes:
        raise BadConfig(f"{path}: it is larger than {most_bytes // 1024} KiB")
    return raw
