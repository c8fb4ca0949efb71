"""A league's results by each bot's hash, and the file that remembers them between runs."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, BinaryIO, Literal

import orjson
from filelock import FileLock, Timeout
from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from fogline_engines.errors import explain_invalid
from fogline_server.duels.outcomes import Pair
from fogline_server.errors import BadInput

FORMAT, VERSION = "fogline-league", 1


class Pairs(BaseModel):
    """Some pairs between two bots."""

    type: Literal["pairs"] = "pairs"
    #: Their hashes, the lower first.
    bots: tuple[str, str]
    #: The number of the first pair's seed.
    first: int = Field(ge=0)
    pairs: list[Pair]
    counts: tuple[dict[str, int], dict[str, int]]


class Finished(BaseModel):
    """A league was played to its end."""

    type: Literal["finished"] = "finished"
    bots: list[str]
    matches_each: float


_ENTRY: TypeAdapter[Pairs | Finished] = TypeAdapter(
    Annotated[Pairs | Finished, Field(discriminator="type")]
)


@dataclass
class Pairing:
    results: Counter[Pair] = field(default_factory=Counter)
    counts: tuple[Counter[str], ...] = field(default_factory=lambda: (Counter(), Counter()))
    #: The first seed's number that has not been used.
    next_number: int = 0


class Results:
    def __init__(self) -> None:
        self.pairings: defaultdict[tuple[str, str], Pairing] = defaultdict(Pairing)
        #: For each bot, the most matches a bot of any league that it has finished.
        self.finished_with: defaultdict[str, float] = defaultdict(float)
        self._file: BinaryIO | None = None

    def add(self, entry: Pairs | Finished) -> None:
        if self._file:
            self._file.write(entry.model_dump_json().encode() + b"\n")
            self._file.flush()
        if isinstance(entry, Finished):
            for bot in entry.bots:
                self.finished_with[bot] = max(self.finished_with[bot], entry.matches_each)
            return
        pairing = self.pairings[entry.bots]
        pairing.results.update(entry.pairs)
        pairing.next_number = max(pairing.next_number, entry.first + len(entry.pairs))
        for total, counts in zip(pairing.counts, entry.counts, strict=True):
            total.update(counts)


@contextmanager
def kept_results(folder: Path, terms: Mapping[str, Any]) -> Iterator[Results]:
    """Results under other terms, such as other options, are in another file of the folder."""
    digest = hashlib.sha256(orjson.dumps(terms, option=orjson.OPT_SORT_KEYS)).hexdigest()
    path = folder / f"{terms['game']}-{digest[:12]}.jsonl"
    lock = FileLock(folder / f".{path.name}.lock", timeout=0)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise BadInput(f"another league is running with {path}") from None
    except OSError as error:
        raise BadInput(f"results cannot be kept in {folder}: {error.strerror}") from None
    try:
        with path.open("a+b") as file:
            results = _read(file, path)
            if not file.tell():
                header = {"format": FORMAT, "version": VERSION, "terms": terms}
                file.write(orjson.dumps(header) + b"\n")
            results._file = file
            yield results
    finally:
        lock.release()


def _read(file: BinaryIO, path: Path) -> Results:
    results, whole = Results(), 0
    file.seek(0)
    for number, line in enumerate(file, 1):
        if not line.endswith(b"\n"):  # the run that wrote it was killed
            file.truncate(whole)
            break
        whole += len(line)
        try:
            if number == 1:
                _check_header(orjson.loads(line))
            elif line.strip():
                results.add(_ENTRY.validate_json(line))
        except ValueError as error:
            cause = explain_invalid(error) if isinstance(error, ValidationError) else error
            raise BadInput(f"{path}, line {number}, is not a league's result: {cause}") from None
    file.seek(0, 2)
    return results


def _check_header(header: object) -> None:
    if not isinstance(header, dict) or header.get("format") != FORMAT:
        raise ValueError("it does not name the format")
    if header.get("version") != VERSION:
        raise ValueError(f"the file is of a later version than this Fogline's, {VERSION}")
