"""The replay file: a match's terms and records as gzipped JSON, checked by playing it again."""

import gzip
import hashlib
import io
import math
import time
import zlib
from typing import Annotated, Any

import orjson
from pydantic import BaseModel, FailFast, ValidationError

from fogline_client.wire import to_json
from fogline_engines import EngineError, View
from fogline_engines.core.views import plain
from fogline_engines.errors import explain_invalid
from fogline_server.matches.model import Match
from fogline_server.matches.referee.progress import BrokenLog, MatchProgress
from fogline_server.matches.referee.records import Claim, Record
from fogline_server.matches.replays.frames import Transcript
from fogline_server.nesting import MAX_DEPTH, nested_too_deeply

FORMAT = "fogline-replay"
VERSION = 1
SUFFIX = ".fogline"
MEDIA_TYPE = "application/gzip"
#: In bytes, unpacked.
MAX_REPLAY_BYTES = 64 * 2**20
#: A record has a value for each ten bytes. Denser ones would take gigabytes to parse.
_BYTES_A_VALUE = 8


class BadReplay(ValueError):
    """A file that is not a replay, or whose moves do not lead to what it claims."""


class _Contents(BaseModel):
    match: Match
    records: Annotated[list[Record], FailFast()]
    final_view: View


def write_replay(transcript: Transcript) -> bytes:
    """The file for a match that is over. This plays it again, so keep it off the event loop."""
    contents = {
        "format": FORMAT,
        "version": VERSION,
        "match": transcript.match.model_dump(mode="json", exclude={"sealed_by"}),
        "records": [record for record in transcript.records if not isinstance(record, Claim)],
        "final_view": _retraced(transcript).state.view("full"),
    }
    document = orjson.loads(to_json(contents))
    for record in document["records"]:
        record.pop("sent", None)  # only a live match needs it, and it would not compress
    return gzip.compress(orjson.dumps(document | {"checksum": _checksum(document)}), mtime=0)


def read_replay(
    file: io.BufferedIOBase, *, largest: int = MAX_REPLAY_BYTES, longest_s: float = math.inf
) -> Transcript:
    """Read a file, play its moves again, and hold the outcome against what it claims."""
    contents = _parse(file, largest)
    transcript = Transcript(contents.match, contents.records)
    try:
        _check_terms(contents.match)
        progress = _retraced(transcript, longest_s)
    except (EngineError, BrokenLog) as error:
        raise BadReplay(str(error)) from None
    if progress.result is None or progress.result != contents.match.result:
        raise BadReplay("its moves do not lead to the result that it claims")
    if not _holds(plain(progress.state.view("full")), contents.final_view):
        raise BadReplay("its moves do not lead to the final position that it claims")
    return transcript


def reread_replay(file: io.BufferedIOBase) -> Transcript:
    """Read a file that has passed `read_replay` before."""
    contents = _parse(file)
    return Transcript(contents.match, contents.records)


def _parse(file: io.BufferedIOBase, largest: int = MAX_REPLAY_BYTES) -> _Contents:
    document = _unpack(file, largest)
    if document.pop("checksum", None) != _checksum(document):
        raise BadReplay("its checksum is wrong: it was edited or damaged")
    if nested_too_deeply(document.get("match")):
        raise BadReplay(f"its terms are nested more than {MAX_DEPTH} deep")
    try:
        return _Contents.model_validate(document)
    except ValidationError as error:
        raise BadReplay(explain_invalid(error)) from None


def _unpack(file: io.BufferedIOBase, largest: int) -> dict[str, Any]:
    try:
        text = gzip.GzipFile(fileobj=file).read(largest + 1)
        if len(text) > largest:
            raise BadReplay(f"it unpacks to more than {largest // 2**20} MiB")
        if sum(map(text.count, b",[{")) > (most := largest // _BYTES_A_VALUE):
            raise BadReplay(f"it holds more than {most:,} values")
        document = orjson.loads(text)
    except (EOFError, zlib.error):
        raise BadReplay("it is cut short or damaged") from None
    except (gzip.BadGzipFile, orjson.JSONDecodeError) as error:
        raise BadReplay(f"a replay file is gzipped JSON, and this is not: {error}") from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise BadReplay("it is not a Fogline replay")
    if document.get("version") != VERSION:
        version = repr(document.get("version"))[:20]
        raise BadReplay(f"its format is version {version}, and this Fogline reads {VERSION}")
    return document


def _checksum(document: dict[str, Any]) -> str:
    try:
        return hashlib.sha256(orjson.dumps(document, option=orjson.OPT_SORT_KEYS)).hexdigest()
    except TypeError:
        raise BadReplay("it is nested too deeply") from None


def _check_terms(match: Match) -> None:
    if match.games is not None:
        raise BadReplay("a replay holds one game, and this claims to be a series")
    match.engine.check_seat_count(match.game_config, len(match.players))
    if not len(match.setups) == len(match.clocks) == len(match.players):
        raise BadReplay("it does not have one setup and one clock for each player")
    for setup in match.setups:
        match.engine.check_setup(match.game_config, setup)


def _retraced(transcript: Transcript, longest_s: float = math.inf) -> MatchProgress:
    deadline = time.thread_time() + longest_s
    progress = MatchProgress(transcript.match.start(), len(transcript.match.players))
    for _ in progress.retrace(transcript.records):
        if time.thread_time() > deadline:
            raise BadReplay(f"playing it takes more than {longest_s} s; use `fogline replay view`")
    return progress


def _holds(actual: Any, claimed: Any) -> bool:
    """Equality, except that views may have gained fields since the file was written."""
    if isinstance(actual, dict) and isinstance(claimed, dict):
        return all(key in actual and _holds(actual[key], claimed[key]) for key in claimed)
    if isinstance(actual, list) and isinstance(claimed, list):
        return len(actual) == len(claimed) and all(map(_holds, actual, claimed))
    return bool(actual == claimed)
