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
Cause: TypeAlias = Literal["played_out", "time", "resigned"] | Absence
PairingStatus: TypeAlias = Literal[
    "waiting", "playing", "aborted", "played", "walkover", "bye", "void"
]

ACTIVE: tuple[Status, ...] = tournaments.ACTIVE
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
    #: Read from the match, and never stored here.
    result: Result | None = None

    @property
    def is_open(self) -> bool:
        return self.status in ("waiting", "playing", "aborted")

    @property
    def points(self) -> list[float] | None:
        if self.status == "bye":
            return [1.0]
        if self.status not in ("played", "walkover"):
            return None
        earned = scoring.points(self.result) if self.result else [1.0] * len(self.seats)
        return [0.0 if gone else own for own, gone in zip(earned, self.missing, strict=True)]

    @property
    def scores(self) -> list[float]:
        if self.result is None or self.result.scores is None:
            return [0] * len(self.seats)
        return [0 if gone else s for s, gone in zip(self.result.scores, self.missing, strict=True)]

    @property
    def causes(self) -> list[Cause | None]:
        """Why each seat that lost did so."""
        causes: list[Cause | None] = [None] * len(self.seats)
        forfeits = self.result and self.result.forfeits
        for seat, earned in enumerate(self.points or ()):
            if scoring.verdict(earned) == "loss":
                in_play = _FORFEIT_CAUSES.get(forfeits[seat] if forfeits else None, "played_out")
                causes[seat] = self.missing[seat] or in_play
        return causes


class Header(BaseModel):
    """A tournament's identity and progress."""

    id: str = Field(default_factory=new_id)
    status: Status = "scheduled"
    revision: int = 0
    created_at: datetime = Field(default_factory=lambda: datetime.now(UTC))
    started_at: datetime | None = None
    ended_at: datetime | None = None
    #: The numbers of the entrants who take part, top seed first. Fixed at the start.
    seeds: list[int] = []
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
        for entrant in self.entrants:
            if folded(entrant.name) == folded(name):
                return entrant
        raise Refusal("not_found", f"{name[:64]!r} is not an entrant")

    def has_runner(self, entrant: Entrant) -> bool:
        """A runner answers for its bots' time, and for their absence."""
        is_local = entrant.kind == "local" and self.header.slots is not None
        return is_local or entrant.kind == "uploaded"

    def deadline_of(self, entrant: Entrant) -> datetime | None:
        return entrant.deadline_given(self.settings.deadline)

    def seeded(self) -> Iterator[Entrant]:
        return (self.entrants[number] for number in self.header.seeds)

    def update_entrant(self, entrant: Entrant, **changes: Any) -> None:
        self.entrants[entrant.number] = replace(self.entrants[entrant.number], **changes)

    def update_pairing(self, pairing: Pairing, **changes: Any) -> None:
        self.pairings[pairing.number] = replace(self.pairings[pairing.number], **changes)

    def pair(self, round_: int, table: int, leg: int, seats: Sequence[int]) -> None:
        status: PairingStatus = "bye" if len(seats) == 1 else "waiting"
        self.pairings.append(Pairing(len(self.pairings), round_, table, leg, tuple(seats), status))

    def pair_matchup(self, round_: int, table: int, seats: Sequence[int]) -> None:
        """All the matches of two entrants, who change seats after each."""
        for leg in range(self.settings.games):
            self.pair(round_, table, leg, seats[::-1] if leg % 2 else seats)
