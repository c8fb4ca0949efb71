"""Reading a tournament's file, and the files that it names, into the request that creates it."""

import tomllib
from contextlib import chdir
from dataclasses import dataclass
from datetime import date, datetime, time
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError

from fogline_engines import EngineError
from fogline_engines.errors import explain
from fogline_server.contests.tournament.roster import (
    MAX_ROSTER_BYTES,
    RosterEntry,
    check_distinct,
    parse_entry,
    read_roster,
)
from fogline_server.contests.tournament.settings import TournamentSettings
from fogline_server.errors import BadInput, Refusal
from fogline_server.game_options import game_config, game_setup
from fogline_server.runners.loading import bot_path


class _Entrant(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, str_strip_whitespace=True)

    name: str = ""
    kind: str = ""
    bot: str = ""
    setup: Any = None


class _FileContents(TournamentSettings):
    roster: str | None = None
    entrants: list[_Entrant] = []  # noqa: RUF012


@dataclass(frozen=True)
class TournamentFile:
    #: Where the paths in it start from.
    folder: Path
    terms: TournamentSettings
    lines: list[RosterEntry]

    @property
    def local_bots(self) -> dict[str, str]:
        return {line.name: line.bot for line in self.lines if line.bot and not line.is_house}

    def request(self) -> dict[str, Any]:
        entrants = []
        with chdir(self.folder):
            for line in self.lines:
                setup = line.setup
                if isinstance(setup, str):
                    setup = game_setup(self.terms.game, setup)
                entrants.append(
                    {"name": line.name, "kind": line.kind, "bot": line.bot, "setup": setup}
                )
        return self.terms.model_dump(mode="json") | {"entrants": entrants}


def read_tournament_file(file: Path) -> TournamentFile:
    folder = file.absolute().parent
    try:
        written = tomllib.loads(_read(file).decode("utf-8-sig"))
        if "start" in written:
            written["start"] = _with_zone(written["start"])
        contents = _FileContents.model_validate({"name": file.stem, **written})
        with chdir(folder):
            for name, value in contents.config.items():
                if isinstance(value, str) and value.startswith("@"):
                    contents.config |= game_config(contents.game, [f"{name}={value}"])
        terms = TournamentSettings(**contents.model_dump(exclude={"roster", "entrants"})).resolved()
        listed = [
            parse_entry(f"entrant {number}", each.name, each.kind, each.bot, each.setup)
            for number, each in enumerate(contents.entrants, 1)
        ]
        lines = [*(_roster(folder, contents.roster) if contents.roster else ()), *listed]
        check_distinct(lines)
        for line in lines:
            _check_bot(line, folder)
    except UnicodeDecodeError:
        raise BadInput(f"{file}: save it as UTF-8") from None
    except ValidationError as error:
        raise BadInput(f"{file}: {explain(error.errors())}") from None
    except (tomllib.TOMLDecodeError, Refusal, EngineError) as error:
        raise BadInput(f"{file}: {error}") from None
    return TournamentFile(folder, terms, lines)


def _read(file: Path) -> bytes:
    try:
        with file.open("rb") as opened:
            contents = opened.read(MAX_ROSTER_BYTES + 1)
    except OSError as error:
        raise BadInput(f"cannot read {file}: {error.strerror}") from None
    if len(contents) > MAX_ROSTER_BYTES:
        raise BadInput(f"{file} is larger than {MAX_ROSTER_BYTES // 2**20} MiB")
    return contents


def _with_zone(start: object) -> object:
    """A time with no zone is this machine's, and one with no date is today's."""
    if isinstance(start, time):
        start = datetime.combine(date.today(), start)
    return start.astimezone() if isinstance(start, datetime) else start


def _roster(folder: Path, name: str) -> list[RosterEntry]:
    try:
        return read_roster(_read(folder / Path(name).expanduser()))
    except Refusal as refusal:
        raise BadInput(f"{name}: {refusal}") from None


def _check_bot(line: RosterEntry, folder: Path) -> None:
    if line.bot and not line.is_house and not (folder / bot_path(line.bot)).exists():
        raise line.refusal(f"there is no file {folder / bot_path(line.bot)}")
