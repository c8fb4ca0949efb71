"""Reading a tournament's file, and the files that it names, into the request that creates it."""

import json
import re
import tomllib
from collections.abc import Iterator
from contextlib import chdir
from dataclasses import dataclass
from datetime import date, time
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from fogline_engines import EngineError
from fogline_engines.errors import explain
from fogline_server.contests.local.times import parse_time
from fogline_server.contests.tournament.roster import (
    MAX_ROSTER_BYTES,
    Roster,
    RosterEntry,
    check_distinct,
    parse_entry,
    read_roster,
)
from fogline_server.contests.tournament.roster.entries import refuse_for
from fogline_server.contests.tournament.settings import TournamentSettings, as_keyword
from fogline_server.errors import BadInput, Refusal
from fogline_server.game_options import game_config, game_setup
from fogline_server.runners.options import RunOptions
from fogline_server.runners.processes.limits import Limits, read_limits
from fogline_server.runners.programs.models import key_variables, model_settings
from fogline_server.runners.programs.spec import LLM, has_files, parse_spec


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
    columns: dict[str, str] = {}  # noqa: RUF012
    header_row: int | None = Field(default=None, ge=0)
    entrants: list[_Entrant] = []  # noqa: RUF012


@dataclass(frozen=True)
class TournamentFile:
    path: Path
    settings: TournamentSettings
    entries: list[RosterEntry]
    sandbox: bool
    limits: Limits
    roster: Roster | None = None

    @property
    def folder(self) -> Path:
        """Where the paths in it start from."""
        return self.path.parent

    def run_options(self, *private: Path) -> RunOptions:
        """`private` are more paths that no bot may see."""
        specs = self.local_bots.values()
        bots = [parse_spec(spec, self.folder).path for spec in specs if has_files(spec)]
        return RunOptions(
            self.limits,
            self.sandbox and bool(bots),
            private=[Path(), self.path, *bots, *private],
            key_variables=key_variables(specs, self.folder),
            game=self.settings.game,
        )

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
                own = {"name": entry.name, "kind": entry.kind, "bot": entry.bot, "setup": setup}
                if entry.members or entry.details:
                    own |= {"members": [*map(vars, entry.members)], "details": vars(entry.details)}
                entrants.append(own)
        return self.settings.model_dump(mode="json") | {"entrants": entrants}


def read_tournament_file(file: Path, *, sandbox: bool = False) -> TournamentFile:
    folder = file.absolute().parent
    try:
        text = read_limited(file).decode("utf-8-sig")
        # A line that was copied from a web page may have no-break spaces before its value.
        text = re.sub(r"""(?m)^[^"'\n]+""", lambda start: start[0].replace("\xa0", " "), text)
        written = as_meant(tomllib.loads(text))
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
        sandbox = sandbox or contents.sandbox
        roster = _roster(folder, contents, sandbox) if contents.roster else None
        entries = [*(roster.entries if roster else ()), *listed]
        check_distinct(entries)
        refuse_for(list(_bot_problems(listed, folder, sandbox)))
    except UnicodeDecodeError:
        raise BadInput(f"{file}: save it as UTF-8") from None
    except ValidationError as error:
        raise BadInput(f"{file}: {explain(error.errors())}") from None
    except (tomllib.TOMLDecodeError, Refusal, EngineError) as error:
        raise BadInput(f"{file}: {error}") from None
    limits = read_limits(contents.limits)
    return TournamentFile(file.absolute(), settings, entries, sandbox, limits, roster)


def read_limited(file: Path) -> bytes:
    try:
        with file.open("rb") as opened:
            contents = opened.read(MAX_ROSTER_BYTES + 1)
    except OSError as error:
        raise BadInput(f"cannot read {file}: {error.strerror}") from None
    if len(contents) > MAX_ROSTER_BYTES:
        raise BadInput(f"{file} is larger than {MAX_ROSTER_BYTES // 2**20} MiB")
    return contents


def as_meant(written: dict[str, Any]) -> dict[str, Any]:
    """Settings as someone wrote them in TOML, with names in any letter case."""
    meant: dict[str, Any] = {}
    for key, value in written.items():
        if (name := key.casefold()) in meant:
            raise Refusal("bad_config", f"{name} is set twice")
        if name in ("start", "deadline"):
            value = _as_time(name, value)
        elif name in ("clock", "limits") and isinstance(value, dict):
            value = as_meant(value)
        elif name == "entrants" and isinstance(value, list):
            value = [as_meant(each) if isinstance(each, dict) else each for each in value]
        meant[name] = value
    return meant


def _as_time(name: str, written: object) -> object:
    if not isinstance(written, str | date | time) or as_keyword(written) in (
        "when_ready",
        "manual",
    ):
        return written
    try:
        return parse_time(str(written))
    except BadInput as error:
        words = " should be when_ready, manual, or a time" * (name == "start")
        raise Refusal("bad_config", f"{name}{words}: {error}") from None


def _roster(folder: Path, contents: _FileContents, sandbox: bool) -> Roster:
    name, roster = str(contents.roster), None
    try:
        file = read_limited(folder / Path(name).expanduser())
        roster = read_roster(file, contents.columns, contents.header_row)
        roster.problems += _bot_problems(roster.entries, folder, sandbox)
        roster.checked()
    except Refusal as refusal:
        how = ""
        if roster and roster.question and roster.question.answers:
            chosen = roster.question.answers[0].columns.items()
            example = ", ".join(
                f'{json.dumps(key, ensure_ascii=False)} = "{role}"' for key, role in chosen
            )
            how = f"\nIn the tournament's file, the first is: columns = {{ {example} }}"
        raise BadInput(f"{name}: {refusal}{how}") from None
    return roster


def _bot_problems(entries: list[RosterEntry], folder: Path, sandbox: bool) -> Iterator[str]:
    for entry in entries:
        if entry.bot.startswith(LLM):
            try:
                model_settings(entry.bot)
            except BadInput as error:
                yield f"{entry.place}: {error}"
        if not entry.bot or not has_files(entry.bot):
            continue
        path = parse_spec(entry.bot, folder).path
        if not path.exists():
            yield f"{entry.place}: there is no file {path}"
        elif sandbox and folder.resolve().is_relative_to(path.resolve()):
            cause = f"{path} holds the tournament's own files; give the bot its own folder"
            yield f"{entry.place}: {cause}"
