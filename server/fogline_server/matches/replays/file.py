"""The replay file: a match and its records as gzipped JSON, checked by playing it again."""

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
from fogline_engines.core.selfplay import warm_up_once
from fogline_engines.core.views import plain
from fogline_engines.errors import explain_invalid
from fogline_server.matches.model import Match, Result
from fogline_server.matches.referee.progress import BrokenLog, MatchProgress
from fogline_server.matches.referee.records import Claim, Record, Transcript
from fogline_server.matches.replays.frames import at_start
from fogline_server.nesting import MAX_DEPTH, nested_too_deeply

FORMAT = "fogline-replay"
VERSION = 1
SUFFIX = ".fogline"
MEDIA_TYPE = "application/gzip"
#: Unpacked.
MAX_REPLAY_BYTES = 64 * 2**20
#: A record has a value for each ten bytes. Denser ones would take gigabytes to parse.
_BYTES_PER_VALUE = 8
_NOT_GZIPPED_JSON = f"it is not a Fogline replay, which is gzipped JSON and ends in {SUFFIX}"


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
        "match": transcript.match.model_dump(mode="json", exclude={"sealed_by", "submissions"}),
        "records": [record for record in transcript.records if not isinstance(record, Claim)],
        "final_view": _replayed(transcript).state.view("full"),
    }
    document = orjson.loads(to_json(contents))
    for record in document["records"]:
        record.pop("sent", None)  # only a live match needs it, and it would not compress
    return gzip.compress(orjson.dumps(document | {"checksum": _checksum(document)}), mtime=0)


def read_replay(
    file: io.BufferedIOBase,
    *,
    max_bytes: int = MAX_REPLAY_BYTES,
    max_cpu_s: float = math.inf,
    warm_up: bool = False,
) -> Transcript:
    """Read a file, play its moves again, and compare the outcome with what it claims.

    With `warm_up`, loading or compiling the game does not count towards `max_cpu_s`.
    """
    contents = _parse(file, max_bytes)
    transcript = Transcript(contents.match, contents.records)
    try:
        _check_match(contents.match)
        if warm_up:
            warm_up_once(contents.match.engine)
        progress = _replayed(transcript, max_cpu_s)
    except (EngineError, BrokenLog) as error:
        raise BadReplay(str(error)) from None
    check_result(contents.match, progress.result)
    if not _matches_claim(plain(progress.state.view("full")), contents.final_view):
        raise BadReplay("its moves do not lead to the final position that it claims")
    return transcript


def reread_replay(file: io.BufferedIOBase) -> Transcript:
    """Read a file that has passed `read_replay` before."""
    contents = _parse(file)
    return Transcript(contents.match, contents.records)


def read_unplayed(file: io.BufferedIOBase) -> Transcript:
    """For a caller that plays the moves itself, and then calls `check_result`."""
    transcript = reread_replay(file)
    _check_finished(transcript.match)
    return transcript


def skim_replay(file: io.BufferedIOBase) -> tuple[Match, Any]:
    """The match, and its records as unchecked JSON data, with each action that is a list left as
    its text. Making those lists would take longer than playing them.

    This takes only a file as Fogline wrote it. If it raises BadReplay, try `read_unplayed`.
    """
    text = _inflate(file, MAX_REPLAY_BYTES)
    document = _document(text.replace(b'"action":[', b'"action":"[').replace(b'],"ms"', b']","ms"'))
    claimed = document.pop("checksum", None)
    text = (
        _canonical(document).replace(b'"action":"[', b'"action":[').replace(b']","by"', b'],"by"')
    )
    if claimed != hashlib.sha256(text).hexdigest():
        raise BadReplay("its checksum is wrong, or its layout is unusual")
    match = _contents(document | {"records": []}).match
    _check_finished(match)
    return match, document.get("records")


def _check_finished(match: Match) -> None:
    try:
        _check_match(match)
    except EngineError as error:
        raise BadReplay(str(error)) from None
    if (result := match.result) is None or result.status == "finished":
        parts = (result.ranks, result.scores, result.sides, result.forfeits) if result else [None]
        if any(len(part or ()) != len(match.players) for part in parts):
            raise BadReplay("it does not have a result for each player")


def check_result(match: Match, reached: Result | None) -> None:
    if reached is None or reached != match.result:
        raise BadReplay("its moves do not lead to the result that it claims")


def _parse(file: io.BufferedIOBase, max_bytes: int = MAX_REPLAY_BYTES) -> _Contents:
    document = _document(_inflate(file, max_bytes))
    if document.pop("checksum", None) != _checksum(document):
        raise BadReplay("its checksum is wrong: it was edited or damaged")
    return _contents(document)


def _contents(document: dict[str, Any]) -> _Contents:
    if nested_too_deeply(document.get("match")):
        raise BadReplay(f"its match is nested more than {MAX_DEPTH} deep")
    try:
        return _Contents.model_validate(document)
    except ValidationError as error:
        raise BadReplay(explain_invalid(error)) from None


def _inflate(file: io.BufferedIOBase, max_bytes: int) -> bytes:
    try:
        text = gzip.GzipFile(fileobj=file).read(max_bytes + 1)
    except (EOFError, zlib.error):
        raise BadReplay("it is cut short or damaged") from None
    except gzip.BadGzipFile:
        raise BadReplay(_NOT_GZIPPED_JSON) from None
    if len(text) > max_bytes:
        raise BadReplay(f"it unpacks to more than {max_bytes // 2**20} MiB")
    limit = max_bytes // _BYTES_PER_VALUE
    if len(text) > limit and sum(map(text.count, b",[{")) > limit:
        raise BadReplay(f"it holds more than {limit:,} values")
    return text


def _document(text: bytes) -> dict[str, Any]:
    try:
        document = orjson.loads(text)
    except orjson.JSONDecodeError:
        raise BadReplay(_NOT_GZIPPED_JSON) from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise BadReplay("it is not a Fogline replay")
    if document.get("version") != VERSION:
        version = repr(document.get("version"))[:20]
        raise BadReplay(f"its format is version {version}, and this Fogline reads {VERSION}")
    return document


def _checksum(document: dict[str, Any]) -> str:
    return hashlib.sha256(_canonical(document)).hexdigest()


def _canonical(document: dict[str, Any]) -> bytes:
    try:
        return orjson.dumps(document, option=orjson.OPT_SORT_KEYS)
    except TypeError:
        raise BadReplay("it is nested too deeply") from None


def _check_match(match: Match) -> None:
    if match.games is not None:
        raise BadReplay("a replay holds one match, and this claims to be a series")
    match.engine.check_seat_count(match.game_config, len(match.players))
    if not len(match.setups) == len(match.clocks) == len(match.players):
        raise BadReplay("it does not have one setup and one clock for each player")
    for setup in match.setups:
        match.engine.check_setup(match.game_config, setup)


def _replayed(transcript: Transcript, max_cpu_s: float = math.inf) -> MatchProgress:
    deadline = time.thread_time() + max_cpu_s
    progress = at_start(transcript.match)
    for _ in progress.replay(transcript.records):
        if time.thread_time() > deadline:
            raise BadReplay(f"playing it takes more than {max_cpu_s} s; use `fogline replay view`")
    return progress


def _matches_claim(actual: Any, claimed: Any) -> bool:
    """Equality, except that views may have gained fields since the file was written."""
    if isinstance(actual, dict) and isinstance(claimed, dict):
        return all(key in actual and _matches_claim(actual[key], claimed[key]) for key in claimed)
    if isinstance(actual, list) and isinstance(claimed, list):
        return len(actual) == len(claimed) and all(map(_matches_claim, actual, claimed))
    return bool(actual == claimed)
