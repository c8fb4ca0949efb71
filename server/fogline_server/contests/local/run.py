"""`fogline tournament run`: create a tournament, run its local bots, and follow it to the end."""

import asyncio
import os
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Protocol
from urllib.parse import quote

from fogline_client import Client, ClientError, Refused
from fogline_client.wire import Message
from fogline_server.contests.local.file import TournamentFile
from fogline_server.contests.local.outages import ignoring_outages
from fogline_server.contests.tournament.results.export import to_csv
from fogline_server.errors import BadInput
from fogline_server.runners.local_bots import LocalBot, stop_all
from fogline_server.store.players import folded

POLL_INTERVAL_S = 0.5
MAX_STARTS = 3


class Display(Protocol):
    """Where the organizer follows a run."""

    def say(self, text: str) -> None: ...

    def headline(self, tournament: Message) -> str: ...

    def credentials(self, admissions: list[Message]) -> None: ...

    def progress(self, tournament: Message | None) -> None:
        """Called at each poll, with None while the server does not answer."""


class Run:
    def __init__(
        self, client: Client, file: TournamentFile, logs: Path | None, display: Display
    ) -> None:
        self._display = display
        self._client, self._file, self._logs = client, file, logs
        self._bots: list[LocalBot] = []
        self._id = ""
        self._to_resume = False

    async def to_the_end(self, tokens_file: Path | None) -> Message:
        if self._logs:
            self._logs.mkdir(parents=True, exist_ok=True)
        tournament = await self._unfinished()
        tokens = await (self._carry_on(tournament) if tournament else self._create(tokens_file))
        self._display.say(f"Follow it at {self._client.server}/#/tournaments/{self._id}")
        try:
            self._start_bots(tokens)
            tournament = await self._follow()
        except asyncio.CancelledError:
            await self._pause()
            raise
        finally:
            stop_all(self._bots)
        return tournament

    async def _unfinished(self) -> Message | None:
        path = "/tournaments?status=scheduled&status=running&status=paused&limit=200"
        terms = self._file.terms
        for found in (await self._client.request("GET", path))["tournaments"]:
            if (found["name"], found["game"]) == (terms.name, terms.game):
                return await self._client.tournament(found["id"])
        return None

    async def _carry_on(self, tournament: Message) -> dict[str, str]:
        self._id = tournament["id"]
        self._display.say(f"Carrying on with {self._id}: {self._display.headline(tournament)}.")
        afresh = f"fogline tournament cancel {self._id}"
        self._display.say(f"Its settings and entrants stay. To start afresh: {afresh}")
        listed = {folded(name) for name in self._file.local_bots}
        tokens = {}
        for entrant in tournament["entrants"]:
            if entrant["kind"] == "local" and folded(entrant["name"]) in listed:
                path = f"/bots/{quote(entrant['name'], safe='')}/token"
                tokens[entrant["name"]] = (await self._client.request("POST", path))["token"]
        self._to_resume = bool(tokens) and tournament["status"] == "paused"
        return tokens

    async def _create(self, tokens_file: Path | None) -> dict[str, str]:
        request = self._file.request()
        if tokens_file:
            _create_private(tokens_file)
        try:
            tournament = await self._client.request("POST", "/tournaments", request)
        except ClientError as error:
            if tokens_file:
                await asyncio.to_thread(tokens_file.unlink)
            raise BadInput(self._with_roster_row(str(error))) from None
        self._id, admitted = tournament["id"], tournament["admissions"]
        self._display.say(f"Created {self._id}: {self._display.headline(tournament)}.")
        remote = [each for each in admitted if each["kind"] in ("bot", "person")]
        new = [each for each in remote if each["token"] or each["password"]]
        if tokens_file:
            columns = ("name", "kind", "token", "password")
            rows = [columns, *([each[column] for column in columns] for each in remote)]
            await asyncio.to_thread(tokens_file.write_bytes, to_csv(rows))
            self._display.say(f"Wrote {len(new)} new tokens and passwords to {tokens_file}")
        elif new:
            self._display.say("Hand these out. They are shown only this once:")
            self._display.credentials(new)
        if known := [each["name"] for each in remote if each not in new]:
            self._display.say(f"Already registered, and entered as they are: {', '.join(known)}")
        return {each["name"]: each["token"] for each in admitted if each["kind"] == "local"}

    def _with_roster_row(self, refusal: str) -> str:
        """The server counts entrants, and the organizer wants the roster's row."""
        place, _, cause = refusal.partition(": ")
        places = {f"entrant {n}": line.place for n, line in enumerate(self._file.lines, 1)}
        return f"{places[place]}: {cause}" if place in places else refusal

    def _start_bots(self, tokens: dict[str, str]) -> None:
        if not tokens:
            return
        logs = self._logs or Path(tempfile.mkdtemp(prefix=f"fogline-{self._id}-"))
        self._display.say(f"Starting {len(tokens)} local bots. Their output is in {logs}")
        specs = {folded(name): spec for name, spec in self._file.local_bots.items()}
        for name, token in tokens.items():
            spec, log = specs[folded(name)], logs / f"{name}.log"
            self._bots.append(
                LocalBot(name, spec, self._file.folder, log, self._client.server, token)
            )
            self._bots[-1].start()

    async def _follow(self) -> Message:
        while True:
            tournament = None
            with ignoring_outages():
                tournament = await self._poll()
            self._display.progress(tournament)
            if tournament and tournament["ended_at"]:
                return tournament
            await asyncio.sleep(POLL_INTERVAL_S)

    async def _poll(self) -> Message:
        tournament = await self._client.tournament(self._id)
        for bot in [bot for bot in self._bots if bot.has_exited and not tournament["ended_at"]]:
            await self._restart(bot)
        left = [entrant for entrant in tournament["entrants"] if not entrant["withdrawn"]]
        all_local = (
            tournament["entrants"]
            and self._file.local_bots
            and all(entrant["kind"] in ("local", "house") for entrant in tournament["entrants"])
        )
        seats = tournament["terms"]["seats"]
        if all_local and tournament["status"] == "scheduled" and len(left) < seats:
            await self._client.direct_tournament(self._id, "cancel")
            raise BadInput(f"it takes {seats} entrants, and {len(left)} can take part")
        if self._to_resume and all(e["connected"] for e in left if e["kind"] == "local"):
            await self._client.direct_tournament(self._id, "resume")
            self._to_resume = False
        return tournament

    async def _restart(self, bot: LocalBot) -> None:
        async with Client(self._client.server, bot.token) as own:
            try:
                await own.request("GET", "/me")
            except Refused as refusal:
                if refusal.code != "unauthorized":
                    raise
                raise BadInput(
                    f"{bot.name}'s token was replaced: another command runs the local bots now"
                ) from None
        if bot.starts < MAX_STARTS:
            bot.start()
            return
        await self._client.withdraw(self._id, bot.name)
        self._bots.remove(bot)
        self._display.say(
            f"{bot.name} exited {bot.starts} times, and is withdrawn:{bot.last_words()}"
        )

    async def _pause(self) -> None:
        """Without its process a local bot would lose every game, so the tournament waits for it."""
        if not self._bots:
            self._display.say("The tournament goes on. Run this command again to follow it.")
            return
        with suppress(ClientError):
            await self._client.direct_tournament(self._id, "pause")
            self._display.say(
                "Paused. Waiting for the matches under way; Ctrl-C again stops the bots at once."
            )
            while (await self._client.tournament(self._id))["playing"]:  # noqa: ASYNC110
                await asyncio.sleep(POLL_INTERVAL_S)
        self._display.say("Run this command again to carry on.")


def _create_private(file: Path) -> None:
    """Tokens are shown once, so their file must be certain before they are made."""
    try:
        os.close(os.open(file, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
    except OSError as error:
        raise BadInput(f"cannot create {file}: {error.strerror}") from None
