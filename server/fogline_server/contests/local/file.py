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
from fogline_server.runners.options import RunOptions
from fogline_server.runners.processes.limits import Limits, read_limits
from fogline_server.runners.programs.spec import parse_spec


class _Entrant(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, str_strip_whitespace=True)

    name: str = ""
    kind: str = ""
    bot: str = ""
    setup: Any = None


class _FileContents(TournamentSettings):
    sandbox: bool = False
    limits: dict[str, Any] = {}  # noqa: RUF012
    roster: str | None = None
    entrants: list[_Entrant] = []  # noqa: RUF012


@dataclass(frozen=True)
class TournamentFile:
    path: Path
    settings: TournamentSettings
    entries: list[RosterEntry]
    sandbox: bool
    limits: Limits

    @property
    def folder(self) -> Path:
        """Where the paths in it start from."""
        return self.path.parent

    def run_options(self, *private: Path) -> RunOptions:
        """`private` are more paths that no bot may see."""
        bots = [parse_spec(spec, self.folder).path for spec in self.local_bots.values()]
        sandbox = self.sandbox and bool(bots)
        return RunOptions(self.limits, sandbox, private=[Path(), self.path, *bots, *private])

    @property
    def local_bots(self) -> dict[str, str]:
        return {entry.name: entry.bot for entry in self.entries if entry.bot and not entry.is_house}

    def request(self) -> dict[str, Any]:
        entrants = []
        with chdir(self.folder):
            for entry in self.entries:
                setup = entry.setup
                if isinstance(setup, str):
                    setup = game_setup(self.settings.game, setup)
                entrants.append(
                    {"name": entry.name, "kind": entry.kind, "bot": entry.bot, "setup": setup}
                )
        return self.settings.model_dump(mode="json") | {"entrants": entrants}


def read_tournament_file(file: Path, *, sandbox: bool = False) -> TournamentFile:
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
        settings = TournamentSettings(
            **contents.model_dump(include=set(TournamentSettings.model_fields))
        ).resolved()
        listed = [
            parse_entry(f"entrant {number}", each.name, each.kind, each.bot, each.setup)
            for number, each in enumerate(contents.entrants, 1)
        ]
        entries = [*(_roster(folder, contents.roster) if contents.roster else ()), *listed]
        check_distinct(entries)
        for entry in entries:
            _check_bot(entry, folder, sandbox or contents.sandbox)
    except UnicodeDecodeError:
        raise BadInput(f"{file}: save it as UTF-8") from None
    except ValidationError as error:
        raise BadInput(f"{file}: {explain(error.errors())}") from None
    except (tomllib.TOMLDecodeError, Refusal, EngineError) as error:
        raise BadInput(f"{file}: {error}") from None
    limits = read_limits(contents.limits)
    return TournamentFile(file.absolute(), settings, entries, sandbox or contents.sandbox, limits)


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


def _check_bot(entry: RosterEntry, folder: Path, sandbox: bool) -> None:
    if not entry.bot or entry.is_house:
        return
    path = parse_spec(entry.bot, folder).path
    if not path.exists():
        raise entry.refusal(f"there is no file {path}")
    if sandbox and folder.resolve().is_relative_to(path.resolve()):
        raise entry.refusal(f"{path} holds the tournament's own files; give the bot its own folder")
