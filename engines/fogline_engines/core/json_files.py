"""The one reader of the JSON files that people write, from a disk or from a browser."""

import json
from typing import Any

from fogline_engines.core.guards import quote
from fogline_engines.errors import BadConfig


def read_json(name: str, contents: bytes, *, allow_repeats: bool = False) -> Any:
    """Raises BadConfig, with the file's `name` and the place."""
    try:
        return json.loads(contents, object_pairs_hook=None if allow_repeats else _without_repeats)
    except UnicodeDecodeError:
        raise BadConfig(f"{name}: it is not Unicode text; save it as UTF-8") from None
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        raise BadConfig(f"{name}, {where}: not valid JSON: {error.msg}") from None
    except RecursionError:
        raise BadConfig(f"{name}: it is nested too deeply") from None
    except ValueError as error:
        raise BadConfig(f"{name}: {error}") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for key, value in pairs:
        if key in fields:
            first, its_value = pairs[0]
            place = f"the object that starts with {quote(first)}: {quote(its_value)}"
            raise BadConfig(f"the field {quote(key)} is given twice, in {place}")
        fields[key] = value
    return fields
