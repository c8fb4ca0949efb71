"""Setups that a player keeps, such as decks. One is checked when it is brought to a seat.

So an unfinished one can be saved, and so can one for other options than the game's usual ones.
"""

import unicodedata
from datetime import UTC, datetime
from typing import Any

import orjson
import sqlalchemy as sa
from pydantic import BaseModel

from fogline_server.errors import Refusal
from fogline_server.store.accounts import saved_setups as stored
from fogline_server.store.database import advisory_lock

MAX_SAVED_SETUPS = 100
MAX_NAME_LENGTH = 60
#: As JSON.
MAX_SETUP_BYTES = 16_384


class SavedSetup(BaseModel):
    game: str
    name: str
    setup: Any
    saved_at: datetime


def saved_by(connection: sa.Connection, player: str, game: str) -> list[SavedSetup]:
    return [SavedSetup(**row) for row in stored.of(connection, player, game)]


def save(connection: sa.Connection, player: str, game: str, name: str, setup: Any) -> SavedSetup:
    """In place of any with that name."""
    saved = SavedSetup(game=game, name=_read_name(name), setup=setup, saved_at=datetime.now(UTC))
    if len(orjson.dumps(setup)) > MAX_SETUP_BYTES:
        raise Refusal("too_large", f"a saved setup may have {MAX_SETUP_BYTES // 1024} KiB")
    advisory_lock(connection, f"saved setups/{player}")
    if stored.count_others(connection, player, game, saved.name) >= MAX_SAVED_SETUPS:
        raise Refusal("conflict", f"you have saved {MAX_SAVED_SETUPS} already; delete one first")
    stored.save(connection, player, saved.model_dump())
    return saved


def remove(connection: sa.Connection, player: str, game: str, name: str) -> None:
    stored.remove(connection, player, game, _read_name(name))


def _read_name(typed: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", typed).split())
    has_controls = any(unicodedata.category(letter) == "Cc" for letter in name)
    if has_controls or not 0 < len(name) <= MAX_NAME_LENGTH:
        raise Refusal("bad_request", f"give it a name of 1 to {MAX_NAME_LENGTH} characters")
    return name
