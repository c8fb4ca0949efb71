"""`fogline tournament run`: create a contest, run its local bots, and follow it to the end."""

import asyncio
import os
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn
from rich.table import Column

from fogline_client import Client, ClientError, Refused
from fogline_client.wire import Message
from fogline_server.cli.output import fail, failing_on, say
from fogline_server.cli.tournament import show
from fogline_server.cli.tournament.entrant import riding_out_outages
from fogline_server.cli.tournament.file import ContestFile
from fogline_server.contests.tournament.results.export import to_csv
from fogline_server.runners.local_bots import LocalBot, stop_all
from fogline_server.store.players import folded
from fogline_server.text import printable

LOOK_EVERY_S = 0.5
#: Where there is no terminal to redraw.
REPORT_EVERY_S = 5
MOST_STARTS = 3


class Run:
    def __init__(self, client: Client, file: ContestFile, logs: Path | None) -> None:
        self._client, self._file, self._logs = client, file, logs
        self._bots: list[LocalBot] = []
        self._id = ""
        self._to_resume = False
        self._checks_told: set[str] = set()

    async def to_the_end(self, tokens_file: Path | None) -> None:
        with failing_on(OSError):
            if self._logs:
                self._logs.mkdir(parents=True, exist_ok=True)
        contest = await self._unfinished()
        tokens = await (self._carry_on(contest) if contest else self._create(tokens_file))
        say(f"Follow it at {self._client.server}/#/tournaments/{self._id}")
        try:
            self._start_bots(tokens)
            contest = await self._follow()
        except asyncio.CancelledError:
            await self._wind_down()
            raise
        finally:
            stop_all(self._bots)
        say(show.progress(contest))
        if contest["status"] == "cancelled":
            fail("the contest was cancelled")
        show.show_standings(contest, await self._client.standings(self._id))

    async def _unfinished(self) -> Message | None:
        path = "/tournaments?status=scheduled&status=running&status=paused&limit=200"
        terms = self._file.terms
        for found in (await self._client.request("GET", path))["tournaments"]:
            if (found["name"], found["game"]) == (terms.name, terms.game):
                return await self._client.tournament(found["id"])
        return None

    async def _carry_on(self, contest: Message) -> dict[str, str]:
        self._id = contest["id"]
        say(f"Carrying on with {self._id}: {show.headline(contest)}.")
        say(f"Its terms and entrants stay. To start afresh: fogline tournament cancel {self._id}")
        listed = {folded(name) for name in self._file.local_bots}
        tokens = {}
        for entrant in contest["entrants"]:
            if entrant["kind"] == "local" and folded(entrant["name"]) in listed:
                path = f"/bots/{quote(entrant['name'], safe='')}/token"
                tokens[entrant["name"]] = (await self._client.request("POST", path))["token"]
        self._to_resume = bool(tokens) and contest["status"] == "paused"
        return tokens

    async def _create(self, tokens_file: Path | None) -> dict[str, str]:
        request = self._file.request()
        if tokens_file:
            _claim(tokens_file)
        try:
            contest = await self._client.request("POST", "/tournaments", request)
        except ClientError as error:
            if tokens_file:
                await asyncio.to_thread(tokens_file.unlink)
            fail(self._placed(str(error)))
        self._id, admitted = contest["id"], contest["admissions"]
        say(f"Created {self._id}: {show.headline(contest)}.")
        remote = [each for each in admitted if each["kind"] in ("bot", "person")]
        new = [each for each in remote if each["token"] or each["password"]]
        if tokens_file:
            columns = ("name", "kind", "token", "password")
            rows = [columns, *([each[column] for column in columns] for each in remote)]
            await asyncio.to_thread(tokens_file.write_bytes, to_csv(rows))
            say(f"Wrote {len(new)} new tokens and passwords to {tokens_file}")
        elif new:
            say("Hand these out. They are shown only this once:")
            show.show_admissions(new)
        if known := [each["name"] for each in remote if each not in new]:
            say(f"Already registered, and entered as they are: {', '.join(known)}")
        return {each["name"]: each["token"] for each in admitted if each["kind"] == "local"}

    def _placed(self, refusal: str) -> str:
        """The server counts entrants, and the organizer wants the roster's row."""
        place, _, cause = refusal.partition(": ")
        places = {f"entrant {n}": line.place for n, line in enumerate(self._file.lines, 1)}
        return f"{places[place]}: {cause}" if place in places else refusal

    def _start_bots(self, tokens: dict[str, str]) -> None:
        if not tokens:
            return
        logs = self._logs or Path(tempfile.mkdtemp(prefix=f"fogline-{self._id}-"))
        say(f"Starting {len(tokens)} local bots. Their output is in {logs}")
        specs = {folded(name): spec for name, spec in self._file.local_bots.items()}
        for name, token in tokens.items():
            spec, log = specs[folded(name)], logs / f"{name}.log"
            self._bots.append(
                LocalBot(name, spec, self._file.folder, log, self._client.server, token)
            )
            self._bots[-1].start()

    async def _follow(self) -> Message:
        console = Console()
        text = TextColumn(
            "{task.description}", markup=False, table_column=Column(ratio=1, overflow="fold")
        )
        columns = (BarColumn(20), TimeElapsedColumn(), text)
        told, told_at = "", 0.0
        with Progress(
            *columns, console=console, transient=True, expand=True, disable=not console.is_terminal
        ) as bar:
            task = bar.add_task("", total=None)
            while True:
                line = "The server does not answer. The contest goes on when it is back."
                with riding_out_outages():
                    contest = await self._look()
                    if contest["ended_at"]:
                        return contest
                    line = show.progress(contest)
                    bar.update(task, total=contest["paired"] or None, completed=contest["decided"])
                bar.update(task, description=line)
                is_news = line != told and time.monotonic() > told_at + REPORT_EVERY_S
                if is_news and not console.is_terminal:
                    say(line)
                    told, told_at = line, time.monotonic()
                await asyncio.sleep(LOOK_EVERY_S)

    async def _look(self) -> Message:
        contest = await self._client.tournament(self._id)
        for match, verdict in show.failed_checks(contest).items():
            if match not in self._checks_told:
                self._checks_told.add(match)
                say(verdict)
        for bot in [bot for bot in self._bots if bot.has_exited and not contest["ended_at"]]:
            await self._revive(bot)
        left = [entrant for entrant in contest["entrants"] if not entrant["withdrawn"]]
        all_local = (
            contest["entrants"]
            and self._file.local_bots
            and all(entrant["kind"] in ("local", "house") for entrant in contest["entrants"])
        )
        if all_local and contest["status"] == "scheduled" and len(left) < contest["terms"]["seats"]:
            await self._client.direct_tournament(self._id, "cancel")
            fail(f"it takes {contest['terms']['seats']} entrants, and {len(left)} can take part")
        if self._to_resume and all(e["connected"] for e in left if e["kind"] == "local"):
            await self._client.direct_tournament(self._id, "resume")
            self._to_resume = False
        return contest

    async def _revive(self, bot: LocalBot) -> None:
        async with Client(self._client.server, bot.token) as own:
            try:
                await own.request("GET", "/me")
            except Refused as refusal:
                if refusal.code != "unauthorized":
                    raise
                fail(f"{bot.name}'s token was replaced: another command runs the local bots now")
        if bot.starts < MOST_STARTS:
            bot.start()
            return
        await self._client.withdraw(self._id, bot.name)
        self._bots.remove(bot)
        say(printable(f"{bot.name} exited {bot.starts} times, and is withdrawn:{bot.last_words()}"))

    async def _wind_down(self) -> None:
        """Without its process a local bot would lose every game, so the contest waits for it."""
        if not self._bots:
            say("The contest goes on. Run this command again to follow it.")
            return
        with suppress(ClientError):
            await self._client.direct_tournament(self._id, "pause")
            say("Paused. Waiting for the matches under way; Ctrl-C again stops the bots at once.")
            while (await self._client.tournament(self._id))["playing"]:  # noqa: ASYNC110
                await asyncio.sleep(LOOK_EVERY_S)
        say("Run this command again to carry on.")


def _claim(file: Path) -> None:
    """Tokens are shown once, so their file must be certain before they are made."""
    try:
        os.close(os.open(file, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
    except OSError as error:
        fail(f"cannot create {file}: {error.strerror}")
