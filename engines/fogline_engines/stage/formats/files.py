"""Card files and deck lists on disk. Only commands and people's own programs read these."""

import json
from pathlib import Path
from typing import Any

from fogline_engines.core.guards import quote
from fogline_engines.errors import BadConfig
from fogline_engines.stage.formats.card_sets import read_card_set
from fogline_engines.stage.formats.deck_lists import MAX_LIST_LENGTH
from fogline_engines.stage.formats.fields import within

LARGEST_CARD_FILE = 8 * 2**20


def load_cards(path: str | Path) -> Any:
    """A card file's contents, checked, for the option `cards`."""
    with within(str(path)):
        try:
            data = json.loads(_text(path, LARGEST_CARD_FILE), object_pairs_hook=_without_repeats)
        except json.JSONDecodeError as error:
            raise BadConfig(f"line {error.lineno}, column {error.colno}: {error.msg}") from None
        except RecursionError:
            raise BadConfig("it is nested too deeply") from None
        except ValueError as error:
            raise BadConfig(str(error)) from None
        read_card_set(data)
        return data


def load_deck(path: str | Path) -> str:
    """A deck list's text, for a seat's setup. It is checked against the match's card set."""
    with within(str(path)):
        return _text(path, MAX_LIST_LENGTH)


def _text(path: str | Path, most_bytes: int) -> str:
    try:
        with Path(path).open("rb") as file:
            raw = file.read(most_bytes + 1)
        if len(raw) > most_bytes:
            raise BadConfig(f"it is larger than {most_bytes // 1024} KiB")
        return raw.decode("utf-8-sig")
    except OSError as error:
        raise BadConfig(error.strerror or "it cannot be read") from None
    except UnicodeDecodeError:
        raise BadConfig("it is not UTF-8 text; save it as UTF-8") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for key, value in pairs:
        if key in fields:
            card = f"card {quote(fields['id'])}: " if "id" in fields else ""
            raise BadConfig(f"{card}the field {quote(key)} is given twice")
        fields[key] = value
    return fields
