"""A tournament as the database has it: its settings, its entrants and its pairings."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Any, Literal, Self, TypeAlias

from pydantic import BaseModel, Field

from fogline_server.contests import scoring
from fogline_server.contests.tournament.settings import TournamentSettings
from fogline_server.errors import Refusal
from fogline_server.matches.model import Result, new_id
from fogline_server.matches.verdicts import Verdict
from fogline_server.store.contests import tournaments
from fogline_server.store.players import folded

Status: TypeAlias = Literal["scheduled", "running", "paused", "finished", "cancelled"]
Kind: TypeAlias = Literal["bot", "uploaded", "local", "person", "house"]
Absence: TypeAlias = Literal["absent", "withdrawn"]
Cause: TypeAlias = Literal["played_out", "time", "resigned", "disqualified"] | Absence
PairingStatus: TypeAlias = Literal[
    "waiting", "playing", "aborted", "played", "walkover", "bye", "void"
]

ACTIVE: tuple[Status, ...] = tournaments.ACTIVE
#: The matches against baselines are outside the stages, which count from 1.
BASELINE_STAGE = 0
_FORFEIT_CAUSES: dict[str | None, Cause] = {"timeout": "time", "resigned": "resigned"}


@dataclass(frozen=True, slots=True)
class EntryCheck:
    match: str
    status: Literal["playing", "passed", "failed"] = "playing"
    message: str = ""


@dataclass(frozen=True, slots=True)
class Failure:
    """What a runner reported of a bot."""

    verdict: Verdict
    #: It may quote the bot's exception, so only the organizer is shown it.
    detail: str = ""

    def shown(self, *, to_organizer: bool) -> "Failure":
        return self if to_organizer else Failure(self.verdict)


@dataclass(frozen=True, slots=True)
class HandIn:
    """An uploaded entrant's last passing submission before its deadline."""

    number: int | None = None
    hash: str | None = None
    submitted_at: datetime | None = None
    #: Why there is none.
    problem: str | None = None
    #: A submission that came in time is still to be checked.
    pending: bool = False
    frozen: bool = False


@dataclass(frozen=True, slots=True)
class Correction:
    """A ruling of the organizer's, which everyone is shown."""

    action: Literal["void", "replay", "disqualify"]
    reason: str
    at: datetime
    #: The one whose result was struck out.
    match: str | None = None


@dataclass(frozen=True, slots=True)
class Entrant:
    number: int
    name: str
    #: Who takes the seat. It differs from `name` for a house bot, which may enter several times.
    player: str
    kind: Kind = "bot"
    setup: Any = field(default=None, repr=False)
    #: On the game's ladder, when it was entered.
    rating: float | None = None
    checked_in: bool = False
    check: EntryCheck | None = None
    withdrawn: bool = False
    #: Before any pairing: as it was built or loaded, or in its entry check.
    failure: Failure | None = None
    hand_in: HandIn | None = None
    #: Its own, later deadline.
    extension: datetime | None = None
    #: Everyone plays it, apart from the format, and it takes no rank.
    baseline: bool = False
    #: Entered after the start, it joins in as soon as it can play.
    joining: bool = False
    #: A disqualified entrant is also withdrawn.
    disqualification: Correction | None = None
    #: Whether its player is, as the scheduler last saw. It then counts as absent.
    suspended: bool = False
    #: A local bot that its runner says is a language model.
    is_model: bool = False

    @property
    def is_program(self) -> bool:
        """Whether the tournament gives it an entry check. A submission has had its own."""
        return self.kind in ("bot", "local")

    @property
    def connects(self) -> bool:
        return self.kind not in ("house", "uploaded")

    def deadline_given(self, common: datetime | None) -> datetime | None:
        return common and max(common, self.extension or common)


@dataclass(frozen=True, slots=True)
class Pairing:
    """One match that is to be played. Those with the same round and table are a matchup's legs."""

    number: int
    round: int
    table: int
    leg: int
    #: Entrants' numbers.
    seats: tuple[int, ...]
    status: PairingStatus = "waiting"
    match: str | None = None
    #: By seat, who was not there to play. Empty until that is known.
    missing: tuple[Absence | None, ...] = ()
    versions: tuple[str, ...] = ()
    #: By seat. Empty until there is one.
    failures: tuple[Failure | None, ...] = ()
    #: Earlier attempts.
    aborted: tuple[str, ...] = ()
    stage: int = 1
    #: Earlier matches whose results were struck out.
    voided: tuple[str, ...] = ()
    corrections: tuple[Correction, ...] = ()
    #: Void for good, since a corrected earlier result gave its place in a knockout to another.
    superseded: bool = False
    #: The entrants who forfeit it, whatever its result.
    disqualified: tuple[int, ...] = ()
    #: Read from the match, and never stored here.
    result: Result | None = None

    @property
    def is_open(self) -> bool:
        return self.status in ("waiting", "playing", "aborted")

    @property
    def points(self) -> list[float] | None:
        if self.status == "bye":
            return [float(not self.disqualified)]
        if self.status not in ("played", "walkover"):
            return None
        result = self._counted_result()
        earned = scoring.points(result) if result else [1.0] * len(self.seats)
        return [0.0 if gone else own for own, gone in zip(earned, self._gone, strict=True)]

    @property
    def _gone(self) -> Sequence[Cause | None]:
        if not self.disqualified:
            return self.missing
        missing = zip(self.seats, self.missing or [None], strict=True)
        return ["disqualified" if number in self.disqualified else own for number, own in missing]

    def _counted_result(self) -> Result | None:
        """A disqualified entrant comes last at a table, and leaves its one opponent a walkover."""
        if not (self.disqualified and self.result):
            return self.result
        if len(self.seats) == 2:
            return None
        ranks = zip(self.seats, self.result.ranks or (), strict=True)
        last = len(self.seats) + 1
        counted = [last if number in self.disqualified else rank for number, rank in ranks]
        # Where the score counts, only a forfeit's is set aside.
        seats = zip(self.seats, self.result.forfeits or (), strict=True)
        forfeits = ["resigned" if number in self.disqualified else own for number, own in seats]
        return self.result.model_copy(update={"ranks": counted, "forfeits": forfeits})

    @property
    def scores(self) -> list[float]:
        if self.result is None or self.result.scores is None:
            return [0] * len(self.seats)
        return [0 if gone else s for s, gone in zip(self.result.scores, self._gone, strict=True)]

    @property
    def causes(self) -> list[Cause | None]:
        """Why each seat that lost did so."""
        causes: list[Cause | None] = [None] * len(self.seats)
        forfeits = self.result and self.result.forfeits
        for seat, earned in enumerate(self.points or ()):
            if scoring.verdict(earned) == "loss":
                in_play = _FORFEIT_CAUSES.get(forfeits[seat] if forfeits else None, "played_out")
                causes[seat] = self._gone[seat] or in_play
        return causes


class Header(BaseModel):
    """A tournament's identity and progress. Copies share its lists, so replace those whole."""

    id: str = Field(default_factory=new_id)
    status: Status = "scheduled"
    revision: int = 0
    created_at: datetime = Field(default_factory=lambda: datetime.now(UTC))
    started_at: datetime | None = None
    ended_at: datetime | None = None
    #: The numbers of the entrants who take part, top seed first. Set at the start.
    seeds: list[int] = []
    #: The baselines that take part, which have no seed.
    baselines: list[int] = []
    #: Who is in each group, if there are several.
    groups: list[list[int]] = []
    #: The seeds of the second stage, once the first is over.
    finalists: list[int] = []
    #: A result of the first stage has been corrected since they were chosen.
    finalists_in_doubt: bool = False
    #: Live matches that no longer count, and are to be aborted.
    stopping: list[str] = []
    #: Set once a runner runs the local bots: how many of their matches it can hold at once.
    slots: int | None = None
    #: The revision that last changed the settings.
    settings_revision: int = 0


@dataclass
class Tournament:
    """Shared between threads, so only a `copy` of it is ever changed."""

    settings: TournamentSettings
    header: Header = field(default_factory=Header)
    entrants: list[Entrant] = field(default_factory=list)
    pairings: list[Pairing] = field(default_factory=list)
    #: By pairing, the revision that last changed it.
    pairing_revisions: dict[int, int] = field(default_factory=dict)

    def copy(self) -> Self:
        header = self.header.model_copy()
        return type(self)(
            self.settings, header, [*self.entrants], [*self.pairings], {**self.pairing_revisions}
        )

    def entrant(self, name: str) -> Entrant:
        return self.entrants_called([name])[0]

    def entrants_called(self, names: Sequence[str]) -> list[Entrant]:
        known = {folded(entrant.name): entrant for entrant in self.entrants}
        for name in names:
            if folded(name) not in known:
                raise Refusal("not_found", f"{name[:64]!r} is not an entrant")
        return [known[folded(name)] for name in names]

    def has_runner(self, entrant: Entrant) -> bool:
        """A runner answers for its bots' time, and for their absence."""
        is_local = entrant.kind == "local" and self.header.slots is not None
        return is_local or entrant.kind == "uploaded"

    def deadline_of(self, entrant: Entrant) -> datetime | None:
        return entrant.deadline_given(self.settings.deadline)

    def seeded(self) -> Iterator[Entrant]:
        return (self.entrants[number] for number in self.header.seeds)

    def taking_part(self) -> Iterator[Entrant]:
        return (self.entrants[number] for number in (*self.header.seeds, *self.header.baselines))

    @property
    def groups(self) -> list[list[int]]:
        return self.header.groups or [self.header.seeds]

    def of_stage(self, stage: int) -> list[Pairing]:
        return [pairing for pairing in self.pairings if pairing.stage == stage]

    def struck_matches(self) -> dict[str, str]:
        """Those that count on no ladder, and why."""
        struck = {m: "the organizer struck out its result" for p in self.pairings for m in p.voided}
        if out := {entrant.number for entrant in self.entrants if entrant.disqualification}:
            theirs = (p.match for p in self.pairings if p.match and not out.isdisjoint(p.seats))
            struck |= dict.fromkeys(theirs, "one of its entrants was disqualified")
        return struck

    def stop_match(self, match: str) -> None:
        self.header.stopping = [*self.header.stopping, match]

    def strike_out(self, pairing: Pairing, status: PairingStatus, **changes: Any) -> None:
        """Forget its result, or stop its match."""
        pairing = self.pairings[pairing.number]
        if pairing.match and pairing.status == "playing":
            self.stop_match(pairing.match)
        voided = (*pairing.voided, pairing.match) if pairing.match else pairing.voided
        unplayed = {"match": None, "result": None, "missing": (), "failures": (), "versions": ()}
        self.update_pairing(pairing, status=status, voided=voided, **unplayed, **changes)

    def update_entrant(self, entrant: Entrant, **changes: Any) -> None:
        self.entrants[entrant.number] = replace(self.entrants[entrant.number], **changes)

    def update_pairing(self, pairing: Pairing, **changes: Any) -> None:
        self.pairings[pairing.number] = replace(self.pairings[pairing.number], **changes)

    def pair(self, round_: int, table: int, leg: int, seats: Sequence[int], stage: int = 1) -> None:
        status: PairingStatus = "bye" if len(seats) == 1 else "waiting"
        place = (len(self.pairings), round_, table, leg)
        out = self.disqualified_among(seats, stage)
        self.pairings.append(Pairing(*place, tuple(seats), status, stage=stage, disqualified=out))

    def pair_matchup(self, round_: int, table: int, seats: Sequence[int]) -> None:
        """All the matches of two entrants, who change seats after each."""
        for leg in range(self.settings.games):
            self.pair(round_, table, leg, seats[::-1] if leg % 2 else seats)

    def disqualified_among(self, seats: Sequence[int], stage: int) -> tuple[int, ...]:
        """None in a knockout, where all the later rounds would have to be played again."""
        if stage == self.settings.knockout_stage:
            return ()
        return tuple(number for number in seats if self.entrants[number].disqualification)
