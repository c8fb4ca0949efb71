"""The notes file. It lies beside a replay file, so that the replay can be shared without it."""

import gzip
import zlib
from pathlib import Path
from typing import Annotated, Any, Literal

import orjson
from pydantic import BaseModel, ConfigDict, FailFast, Field, ValidationError

from fogline_client.notes.fields import BadNote
from fogline_client.wire import to_json
from fogline_engines.errors import explain_invalid
from fogline_server.errors import BadInput
from fogline_server.matches.model import Match
from fogline_server.notes.turns import MatchNotes, as_data, checked

FORMAT = "fogline-notes"
VERSION = 1
#: Is added to the replay file's whole name.
SUFFIX = ".notes"
#: Unpacked.
MAX_FILE_BYTES = 256 * 2**20
_COMPRESSION = 3


class _Turn(BaseModel):
    model_config = ConfigDict(extra="allow")

    turn: int = Field(ge=0)


class _Seat(BaseModel):
    seat: int = Field(ge=0)
    turns: Annotated[list[_Turn], FailFast()]


class _Contents(BaseModel):
    format: Literal["fogline-notes"]
    version: Literal[1]
    match: str
    seats: Annotated[list[_Seat], FailFast()]


def notes_path(replay: Path) -> Path:
    return replay.with_name(replay.name + SUFFIX)


def notes_json(match_id: str, notes: MatchNotes) -> bytes:
    seats = [{"seat": seat, "turns": as_data(notes[seat])} for seat in sorted(notes)]
    return to_json({"format": FORMAT, "version": VERSION, "match": match_id, "seats": seats})


def save_notes(replay: Path, match_id: str, notes: MatchNotes) -> Path | None:
    """Without any, the notes of a replay that had this name before are removed."""
    path = notes_path(replay)
    if not notes:
        if path.is_file():
            path.unlink()
        return None
    path.write_bytes(gzip.compress(notes_json(match_id, notes), _COMPRESSION, mtime=0))
    return path


def notes_in(seats: Any) -> MatchNotes:
    """From the `seats` of a file or of the route's answer. Raises ValueError."""
    notes: MatchNotes = {}
    for seat in map(_Seat.model_validate, seats):
        for turn in seat.turns:
            if packed := checked([turn.model_extra or {}]):
                notes.setdefault(seat.seat, {})[turn.turn] = packed
    return notes


def read_notes(path: Path, match: Match) -> MatchNotes:
    """Raises BadInput. The file may have been unpacked to be read, and left so."""
    try:
        with path.open("rb") as file:
            is_packed = file.peek(2)[:2] == b"\x1f\x8b"
            text = (gzip.GzipFile(fileobj=file) if is_packed else file).read(MAX_FILE_BYTES + 1)
        if len(text) > MAX_FILE_BYTES:
            raise BadNote(f"it unpacks to more than {MAX_FILE_BYTES // 2**20} MiB")
        contents = _Contents.model_validate(orjson.loads(text))
        if contents.match != match.id:
            raise BadNote(f"it belongs to match {contents.match[:64]!r}, not {match.id[:64]!r}")
        if any(seat.seat >= len(match.players) for seat in contents.seats):
            raise BadNote(f"the match has seats 0 to {len(match.players) - 1}")
        return notes_in(contents.seats)
    except (EOFError, zlib.error, gzip.BadGzipFile):
        cause = "it is cut short or damaged"
    except OSError as error:
        cause = str(error.strerror)
    except orjson.JSONDecodeError:
        cause = "a notes file is gzipped JSON, and this is not"
    except ValidationError as error:
        cause = explain_invalid(error)
    except BadNote as error:
        cause = str(error)
    raise BadInput(f"{path}: {cause}")
