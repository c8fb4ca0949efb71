"""`fogline tournament run`: create a tournament, run its local bots, and follow it to the end."""

import asyncio
import re
import tempfile
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Protocol
from urllib.parse import quote, urlencode

from fogline_client import Client, ClientError, Match, Refused
from fogline_client.network.outages import ignoring_outages, persist
from fogline_client.wire import FINAL_ERRORS, Message
from fogline_server.contests.local.file import TournamentFile
from fogline_server.contests.local.tokens_file import tokens_saved
from fogline_server.contests.tournament.corrections.outlook import warnings
from fogline_server.contests.tournament.enrolment.preview import as_read
from fogline_server.contests.tournament.model import ACTIVE
from fogline_server.contests.tournament.roster import Roster
from fogline_server.errors import BadInput
from fogline_server.matches.verdicts import in_words
from fogline_server.runners.faults import Fault
from fogline_server.runners.programs.spec import has_files
from fogline_server.runners.runner import Runner
from fogline_server.store.players import folded

POLL_INTERVAL_S = 0.5
#: At a language model's second outage the run stops, before a pairing has used up its replays.
OUTAGES_TO_STOP = 2
NOT_SANDBOXED = (
    "The local bots are not sandboxed, and can do whatever you can. For other people's code, "
    "put `sandbox = true` in the tournament's file."
)


class Display(Protocol):
    """Where the organizer follows a run."""

    def say(self, text: str) -> None: ...

    def headline(self, tournament: Message) -> str: ...

    def warn(self, warnings: Sequence[str], question: str) -> None:
        """It may raise BadInput, to go no further."""

    def changes(self, changes: Sequence[str], warnings: Sequence[str]) -> None:
        """Called before a changed file is applied. It may raise BadInput, to apply nothing."""

    def may_remove(self, names: Sequence[str]) -> bool:
        """Of the entrants that the file does not list."""

    def played_before(self, tournament: Message) -> None:
        """It may raise BadInput, to play no second one."""

    def roster(self, preview: Message) -> None:
        """Called before anyone is entered. It may raise BadInput, to enter nobody."""

    def credentials(self, admissions: list[Message], file: Path | None) -> None: ...

    def hand_ins(self, server: str, tournament: str, uploads: Message) -> None:
        """Called once, while entrants can still hand in. `uploads` is the site's policy."""

    def progress(self, tournament: Message | None) -> None:
        """Called at each poll, with None while the server does not answer."""


async def try_bots(file: TournamentFile, slots: int) -> dict[str, Fault]:
    """Build and load every local bot, with no server. Gives the faults, by entrant."""
    with tempfile.TemporaryDirectory() as logs:
        async with Runner(file.run_options(), Path(logs), slots) as runner:
            return await runner.load(file.local_bots, file.folder)


class Run:
    def __init__(self, client: Client, file: TournamentFile, slots: int, display: Display) -> None:
        self._client, self._file, self._slots, self._display = client, file, slots, display
        self._id = ""
        self._has_local_bots = self._to_resume = False
        #: By entrant, and then by match.
        self._faults: dict[str, dict[str, Fault]] = {}
        self._outages: Counter[str] = Counter()
        self._lasting_outage = ""

    async def to_the_end(
        self,
        tokens_file: Path | None,
        logs: Path | None,
        *,
        wait: bool = True,
        again: bool = False,
        keep: bool = False,
    ) -> Message:
        """With `keep`, an unfinished tournament goes on as it is, whatever the file now says."""
        unfinished = await self._latest(*ACTIVE)
        if not unfinished and not again and (finished := await self._latest("finished")):
            self._display.played_before(finished)
        if logs:
            logs.mkdir(parents=True, exist_ok=True)  # noqa: ASYNC240
        elif self._file.local_bots:
            logs = Path(tempfile.mkdtemp(prefix="fogline-logs-"))
        options = self._file.run_options(*filter(None, (tokens_file, logs)))
        self._runner = Runner(options, logs or Path(), self._slots, self._report, self._abort)
        async with self._runner:
            unrunnable = await self._load_bots(logs)
            if unfinished:
                tokens = await self._carry_on(unfinished, tokens_file, keep=keep)
            else:
                tokens = await self._create(tokens_file)
            self._display.say(f"Follow it at {self._client.server}/#/tournaments/{self._id}")
            try:
                await self._enter_bots(tokens, unrunnable)
                tournament = await persist(self._client.tournament, self._id)
                await self._explain_hand_ins(tournament)
                if not wait:
                    return tournament
                tournament = await self._follow()
            except asyncio.CancelledError:
                await self._pause()
                raise
            if self._lasting_outage and not tournament["ended_at"]:
                await self._pause()
                raise BadInput(self._lasting_outage)
        self._sum_up_faults()
        return tournament

    async def _explain_hand_ins(self, tournament: Message) -> None:
        kinds = {entrant["kind"] for entrant in tournament["entrants"]}
        if "uploaded" in kinds and tournament["status"] == "scheduled":
            uploads = await persist(self._client.request, "GET", "/uploads")
            self._display.hand_ins(self._client.server, self._id, uploads)
            if not self._has_local_bots:
                self._display.say("The server runs it from here on, also without this command.")

    async def _latest(self, *statuses: str) -> Message | None:
        """Of the file's name and game."""
        settings, query = self._file.settings, {"status": statuses, "limit": 200}
        while True:
            page = await self._client.request("GET", f"/tournaments?{urlencode(query, doseq=True)}")
            for found in page["tournaments"]:
                if (folded(found["name"]), found["game"]) == (folded(settings.name), settings.game):
                    return await self._client.tournament(found["id"])
            if page["next"] is None:
                return None
            query["before"] = page["next"]

    async def _load_bots(self, logs: Path | None) -> dict[str, Fault]:
        if specs := self._file.local_bots:
            self._display.say(f"Loading {len(specs)} local bots. Their output is in {logs}")
            if not self._file.sandbox and any(map(has_files, specs.values())):
                self._display.say(NOT_SANDBOXED)
        unrunnable = await self._runner.load(specs, self._file.folder)
        if models := self._runner.models:
            self._display.say(f"These ask a language model, with your key: {', '.join(models)}.")
        return unrunnable

    async def _carry_on(
        self, tournament: Message, tokens_file: Path | None, *, keep: bool
    ) -> dict[str, str]:
        self._id = tournament["id"]
        self._display.say(f"Carrying on with {self._id}: {self._display.headline(tournament)}.")
        if not keep:
            await self._apply_changes(tournament, tokens_file)
        tournament = await self._client.tournament(self._id)
        if any(entrant["kind"] not in ("local", "house") for entrant in tournament["entrants"]):
            self._display.say(f"If its tokens are lost: fogline tournament tokens {self._id}")
        listed = {folded(name) for name in self._file.local_bots}
        tokens = {}
        for entrant in tournament["entrants"]:
            if entrant["kind"] == "local" and folded(entrant["name"]) in listed:
                path = f"/bots/{quote(entrant['name'], safe='')}/token"
                tokens[entrant["name"]] = (await self._client.request("POST", path))["token"]
        self._to_resume = bool(tokens) and tournament["status"] == "paused"
        return tokens

    async def _apply_changes(self, tournament: Message, tokens_file: Path | None) -> None:
        request, path = self._file.request(), f"/tournaments/{self._id}"
        try:
            found = await self._client.request("POST", f"{path}/preview", request)
            changes, unlisted = found["consequences"], found["unlisted"]
            for note in found["notes"]:
                self._display.say(note)
            if changes:
                self._display.changes(changes, found["warnings"])
            roster = self._file.roster and self._rows_of(self._file.roster, found["entering"])
            if roster and roster["entrants"]:
                self._display.roster(roster)
            is_early = tournament["status"] == "scheduled"
            remove = bool(unlisted) and is_early and self._display.may_remove(unlisted)
            if unlisted and not remove:
                self._display.say(f"Not in the file, and still entered: {', '.join(unlisted)}.")
            if not (changes or remove):
                return
            query = urlencode({"site": self._client.server, "remove_unlisted": remove})
            # Only new entrants have tokens, and the first run's file may well be there.
            with tokens_saved(tokens_file if found["entering"] else None, numbered=True) as save:
                written = save(
                    reply := await self._client.request("PUT", f"{path}?{query}", request)
                )
        except Refused as refusal:
            raise BadInput(
                f"the file differs from {self._id}, and cannot be applied: "
                f"{self._with_roster_rows(str(refusal))}\n"
                "To carry on without the changes, add --keep. "
                f"To start afresh: fogline tournament cancel {self._id}"
            ) from None
        self._display.say("Applied.")
        if reply["admissions"]:
            self._display.credentials(reply["admissions"], written)

    def _rows_of(self, roster: Roster, entering: Sequence[int]) -> Message:
        """The roster's entries come first in the request."""
        preview = as_read(roster).model_dump()
        rows = [row for at, row in enumerate(preview["entrants"]) if at in entering]
        return preview | {"entrants": rows}

    async def _create(self, tokens_file: Path | None) -> dict[str, str]:
        request = self._file.request()
        self._display.warn(warnings(self._file.settings), "Create it all the same?")
        if self._file.roster:
            self._display.roster(as_read(self._file.roster).model_dump())
        with tokens_saved(tokens_file) as save:
            try:
                path = f"/tournaments?{urlencode({'site': self._client.server})}"
                tournament = await self._client.request("POST", path, request)
            except ClientError as error:
                raise BadInput(self._with_roster_rows(str(error))) from None
            save(tournament)
        self._id, admitted = tournament["id"], tournament["admissions"]
        self._display.say(f"Created {self._id}: {self._display.headline(tournament)}.")
        self._display.credentials(admitted, tokens_file)
        return {each["name"]: each["token"] for each in admitted if each["kind"] == "local"}

    def _with_roster_rows(self, refusal: str) -> str:
        """The server counts entrants, and the organizer wants the roster's row."""
        places = {f"entrant {n}": entry.place for n, entry in enumerate(self._file.entries, 1)}
        return re.sub(
            r"(?m)^entrant \d+|(?<=in )entrant \d+$", lambda m: places.get(m[0], m[0]), refusal
        )

    async def _enter_bots(self, tokens: dict[str, str], unrunnable: dict[str, Fault]) -> None:
        if not tokens:
            return
        self._has_local_bots = True
        listed = {folded(name): name for name in self._file.local_bots}
        entered = {listed[folded(name)]: token for name, token in tokens.items()}
        models = [name for name in self._runner.models if name in entered]
        await self._put("runner", {"slots": self._slots} | ({"models": models} if models else {}))
        # Before any bot connects, or the tournament might start with these.
        for name in filter(entered.__contains__, unrunnable):
            await self._store_verdict(name, None, fault := unrunnable[name])
            with suppress(Refused):  # an earlier run has withdrawn it
                await persist(self._client.withdraw, self._id, name)
            self._display.say(f"{name} is withdrawn: {in_words(fault.verdict)}. It {fault.detail}")
        for name, token in entered.items():
            if name not in unrunnable:
                self._runner.connect(name, token, self._client)

    async def _report(self, name: str, match: str, fault: Fault) -> None:
        earlier = self._faults.setdefault(name, {})
        if all(each.verdict != fault.verdict for each in earlier.values()):
            verdict = in_words(fault.verdict)
            self._display.say(f"{name}, in match {match}: {verdict}. It {fault.detail}")
        earlier[match] = fault
        with suppress(Refused):  # the match is none of this tournament's
            await self._store_verdict(name, match, fault)

    async def _abort(self, match: Match, cause: str) -> None:
        """The tournament then plays the pairing again."""
        name = match.players[match.seat]
        self._display.say(f"Match {match.id} is aborted, since {name} cannot be asked: {cause}")
        self._outages[name] += 1
        if self._outages[name] >= OUTAGES_TO_STOP:
            with suppress(Refused):  # it has not started
                await persist(self._client.direct_tournament, self._id, "pause")
            self._lasting_outage = f"{name} cannot be asked: {cause}"
        # Everyone is shown the reason, so it has nothing of the endpoint's.
        reason = {"reason": "A language model's endpoint failed."}
        with suppress(Refused):  # it is over
            await persist(self._client.request, "POST", f"/matches/{match.id}/abort", reason)

    async def _store_verdict(self, name: str, match: str | None, fault: Fault) -> None:
        verdict = {"match": match, "verdict": fault.verdict, "detail": fault.detail}
        await self._put(f"entrants/{quote(name, safe='')}/verdict", verdict)

    async def _put(self, path: str, body: Message) -> None:
        await persist(self._client.request, "PUT", f"/tournaments/{self._id}/{path}", body)

    def _sum_up_faults(self) -> None:
        for name, faults in self._faults.items():
            counts = Counter(in_words(fault.verdict) for fault in faults.values())
            parts = (f"{verdict} in {n} match{'es' * (n > 1)}" for verdict, n in counts.items())
            self._display.say(f"{name}: {', '.join(parts)}.")

    async def _follow(self) -> Message:
        while True:
            tournament = None
            with ignoring_outages():
                tournament = await self._poll()
            self._display.progress(tournament)
            if tournament and (tournament["ended_at"] or self._lasting_outage):
                return tournament
            await asyncio.sleep(POLL_INTERVAL_S)

    async def _poll(self) -> Message:
        tournament = await self._client.tournament(self._id)
        if not tournament["ended_at"]:
            self._check_connections()
        entrants, seats = tournament["entrants"], tournament["terms"]["seats"]
        left = [entrant for entrant in entrants if not entrant["withdrawn"]]
        ranked = sum(not entrant["baseline"] for entrant in left)
        all_local = self._has_local_bots and all(e["kind"] in ("local", "house") for e in entrants)
        if all_local and tournament["status"] == "scheduled" and ranked < seats:
            await self._client.direct_tournament(self._id, "cancel")
            raise BadInput(f"it takes {seats} entrants, and {ranked} can take part")
        if self._to_resume and all(e["connected"] for e in left if e["kind"] == "local"):
            await self._client.direct_tournament(self._id, "resume")
            self._to_resume = False
        return tournament

    def _check_connections(self) -> None:
        try:
            self._runner.check_connections()
        except Refused as refusal:
            if refusal.code not in (*FINAL_ERRORS, "unauthorized"):
                raise
            cause = "another command runs the local bots now"
            raise BadInput(f"a bot's token was replaced: {cause}") from None

    async def _pause(self) -> None:
        """The local bots finish their matches, so that no other entrant is left waiting in one."""
        if not self._has_local_bots:
            self._display.say("The tournament goes on. Run this command again to follow it.")
            return
        with suppress(ClientError):
            await self._client.direct_tournament(self._id, "pause")
            self._display.say("Paused. Waiting for the matches under way; Ctrl-C again stops now.")
            while (await self._client.tournament(self._id))["playing"]:  # noqa: ASYNC110
                await asyncio.sleep(POLL_INTERVAL_S)
        self._display.say("Run this command again to carry on.")
