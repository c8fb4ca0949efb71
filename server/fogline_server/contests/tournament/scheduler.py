"""What a tournament does next, with no I/O: it records results, pairs, and creates matches."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from datetime import datetime

from fogline_engines import get_game
from fogline_server.contests.seating import SeatedPlayer
from fogline_server.contests.tournament import eligibility, formats
from fogline_server.contests.tournament.model import (
    Absence,
    Entrant,
    EntryCheck,
    Failure,
    HandIn,
    Pairing,
    Tournament,
)
from fogline_server.contests.tournament.seats import check_table, seated, tournament_match
from fogline_server.matches.model import HOUSE, Match, Result
from fogline_server.store.contests.versions import of_submission

#: An aborted match is played again this often before the organizer is asked.
MAX_REPLAYS = 2
#: When all who have played are gone at once, the network is the likelier cause.
OUTAGE_GRACE_FACTOR = 10
#: So that one transaction stays short. The rest follow at once.
MAX_STARTS_PER_STEP = 32


@dataclass(frozen=True)
class SchedulerInput:
    now: datetime
    #: The players who are connected.
    present: Set[str] = frozenset()
    #: Of the matches that the tournament has under way, by id: those that have ended.
    results: Mapping[str, Result] = field(default_factory=dict)
    checks: Mapping[str, EntryCheck] = field(default_factory=dict)
    versions: Mapping[str, str] = field(default_factory=dict)
    #: Of the uploaded bots in the matches that have ended, by match and seat.
    failures: Mapping[tuple[str, int], Failure] = field(default_factory=dict)
    #: By entrant.
    hand_ins: Mapping[int, HandIn] = field(default_factory=dict)
    #: Those that are free on the runners of uploaded bots.
    runner_slots: int = 0
    #: The players whom the organizer has suspended.
    suspended: Set[str] = frozenset()


class Scheduler:
    """One step. `absent_since`, kept between steps, has when each absent entrant was first due."""

    def __init__(
        self, tournament: Tournament, inputs: SchedulerInput, absent_since: dict[int, datetime]
    ) -> None:
        self._tournament, self._settings, self._inputs = tournament, tournament.settings, inputs
        self._absent_since = absent_since
        self.matches: list[Match] = []
        #: By match, its pairing. An entry check has none.
        self.pairing_of: dict[str, int] = {}
        #: Players, and what to tell them.
        self.notices: list[tuple[str, str]] = []
        #: For the local bots, and for the uploaded ones.
        self._free_slots = {"local": 0, "uploaded": inputs.runner_slots}

    def step(self) -> None:
        tournament, header = self._tournament, self._tournament.header
        self._record_results()
        self._free_slots["local"] = (header.slots or 0) - self._local_slots_in_use()
        for number, hand_in in self._inputs.hand_ins.items():
            if hand_in != tournament.entrants[number].hand_in:
                tournament.update_entrant(tournament.entrants[number], hand_in=hand_in)
        for entrant in tournament.entrants:
            if entrant.suspended != (entrant.player in self._inputs.suspended):
                tournament.update_entrant(entrant, suspended=not entrant.suspended)
        if header.status == "scheduled":
            self._check_entrants()
            if eligibility.is_due(tournament, self._inputs.present, self._inputs.now):
                eligibility.start(tournament, self._inputs.now)
        if header.status != "running":
            self._absent_since.clear()
            return
        self._admit_late_entrants()
        formats.plan(tournament)
        if any(pairing.is_open for pairing in tournament.pairings):
            self._start_pairings()
        elif not header.stopping:
            header.status, header.ended_at = "finished", self._inputs.now

    def _admit_late_entrants(self) -> None:
        tournament = self._tournament
        for entrant in filter(lambda each: each.joining, tournament.entrants):
            if formats.why_closed(tournament, baseline=entrant.baseline):
                tournament.update_entrant(entrant, joining=False)
            elif not eligibility.joining_problem(entrant, self._inputs.present):
                hand_in = entrant.hand_in and replace(entrant.hand_in, frozen=True)
                tournament.update_entrant(entrant, joining=False, hand_in=hand_in)
                formats.add(tournament, entrant)

    def _record_results(self) -> None:
        tournament, header = self._tournament, self._tournament.header
        header.stopping = [match for match in header.stopping if match not in self._inputs.results]
        for entrant in tournament.entrants:
            if check := entrant.check and self._inputs.checks.get(entrant.check.match):
                if tournament.has_runner(entrant) and self._was_aborted(check.match):
                    tournament.update_entrant(entrant, check=None)  # it is checked again
                    continue
                tournament.update_entrant(entrant, check=check)
                self.notices.append(
                    (entrant.player, f"Entry check {check.status}. {check.message}")
                )
        for pairing in tournament.pairings:
            if pairing.status != "playing" or not pairing.match:
                continue
            if (result := self._inputs.results.get(pairing.match)) is None:
                continue
            if result.status == "finished":
                tournament.update_pairing(
                    pairing,
                    status="played",
                    result=result,
                    failures=self._failures(pairing),
                    missing=self._missing_by_the_end(pairing, result),
                )
            else:
                status = "waiting" if len(pairing.aborted) < MAX_REPLAYS else "aborted"
                aborted = (*pairing.aborted, pairing.match)
                tournament.update_pairing(
                    pairing, status=status, match=None, missing=(), failures=(), aborted=aborted
                )

    def _missing_by_the_end(self, pairing: Pairing, result: Result) -> tuple[Absence | None, ...]:
        """The seat of an entrant who is withdrawn in mid-match is resigned for it."""
        seats = zip(pairing.seats, pairing.missing, result.forfeits or (), strict=True)
        entrants = self._tournament.entrants
        return tuple(
            "withdrawn" if forfeit == "resigned" and entrants[number].withdrawn else gone
            for number, gone, forfeit in seats
        )

    def _failures(self, pairing: Pairing) -> tuple[Failure | None, ...]:
        known = pairing.failures or [None] * len(pairing.seats)
        reported = self._inputs.failures
        merged = tuple(reported.get((str(pairing.match), n), own) for n, own in enumerate(known))
        return merged if any(merged) else ()

    def _check_entrants(self) -> None:
        tournament, settings = self._tournament, self._settings
        checking_in = settings.check_in_s and eligibility.check_in_is_open(
            settings, self._inputs.now
        )
        for entrant in tournament.entrants:
            if not entrant.is_program or entrant.withdrawn or not self._is_connected(entrant):
                continue
            if checking_in and not entrant.checked_in:
                tournament.update_entrant(entrant, checked_in=True)
                self.notices.append((entrant.player, "Checked in."))
            unchecked = settings.entry_check != "off" and entrant.check is None
            if unchecked and len(self.matches) < MAX_STARTS_PER_STEP and self._take_slot([entrant]):
                table = check_table(seated(tournament, entrant), settings.table_size)
                match = self._new_match(table, rated=False)
                tournament.update_entrant(entrant, check=EntryCheck(match.id))

    def _start_pairings(self) -> None:
        entrants = self._tournament.entrants
        waiting = [pairing for pairing in self._tournament.pairings if pairing.status == "waiting"]
        gone = self._find_missing(waiting)
        unready = {e.number for e in entrants if e.withdrawn or not self._is_connected(e)}
        load = self._load()
        full = {e.number for e in entrants if load[e.number] >= self._capacity(e)}
        # A forfeit is put off while the others have anything else to play, in case of a return.
        occupied = set(load).union(*(p.seats for p in waiting if unready.isdisjoint(p.seats)))
        for pairing in waiting:
            coming = [number for number in pairing.seats if number not in gone]
            missing = tuple(map(gone.get, pairing.seats))
            if "absent" in missing and self._can_wait(pairing, coming, occupied):
                continue
            walks_over = len(coming) < (2 if len(pairing.seats) == 2 else 1)
            if walks_over and ("withdrawn" in missing or unready.isdisjoint(coming)):
                self._tournament.update_pairing(pairing, status="walkover", missing=missing)
            elif unready.isdisjoint(coming) and full.isdisjoint(coming):
                if len(self.matches) == MAX_STARTS_PER_STEP:
                    return
                if not self._take_slot([entrants[number] for number in coming]):
                    continue
                self._start(pairing, missing)
                load.update(coming)
                full.update(n for n in coming if load[n] >= self._capacity(entrants[n]))

    def _can_wait(self, pairing: Pairing, coming: Sequence[int], occupied: Set[int]) -> bool:
        if coming:
            return not occupied.isdisjoint(coming)
        return bool(occupied) and pairing.stage != self._settings.knockout_stage

    def _find_missing(self, waiting: Sequence[Pairing]) -> dict[int, Absence]:
        now, gone = self._inputs.now, dict[int, Absence]()
        due = set[int]().union(*(pairing.seats for pairing in waiting))
        grace_s = self._settings.grace_s * (OUTAGE_GRACE_FACTOR if self._all_were_cut_off() else 1)
        for entrant in self._tournament.taking_part():
            number = entrant.number
            if entrant.withdrawn:
                gone[number] = "withdrawn"
            elif self._is_connected(entrant):
                self._absent_since.pop(number, None)
            elif number in due and (entrant.suspended or not self._tournament.has_runner(entrant)):
                since = self._absent_since.setdefault(number, now)
                if (now - since).total_seconds() >= grace_s:
                    gone[number] = "absent"
        return gone

    def _all_were_cut_off(self) -> bool:
        remote = [entrant for entrant in self._tournament.taking_part() if entrant.connects]
        if any(map(self._is_connected, remote)):
            return False
        came = {
            number
            for pairing in self._tournament.pairings
            if pairing.match
            for number, gone in zip(pairing.seats, pairing.missing, strict=True)
            if not gone
        }
        return sum(entrant.number in came for entrant in remote) > 1

    def _load(self) -> Counter[int]:
        """How many matches each entrant is playing."""
        load = Counter(
            number
            for pairing in self._tournament.pairings
            if pairing.status == "playing"
            for number, gone in zip(pairing.seats, pairing.missing, strict=True)
            if not gone
        )
        entrants = self._tournament.entrants
        load.update(e.number for e in entrants if e.check and e.check.status == "playing")
        return load

    def _local_slots_in_use(self) -> int:
        tournament = self._tournament
        local = {e.number: e for e in tournament.entrants if e.kind == "local"}
        checks = sum(bool(e.check and e.check.status == "playing") for e in local.values())
        playing = (pairing for pairing in tournament.pairings if pairing.status == "playing")
        return checks + sum(not local.keys().isdisjoint(pairing.seats) for pairing in playing)

    def _take_slot(self, entrants: Sequence[Entrant]) -> bool:
        """Whether these may start a match. One slot holds all its bots of one kind."""
        kinds = {entrant.kind for entrant in entrants if self._tournament.has_runner(entrant)}
        if any(self._free_slots[kind] <= 0 for kind in kinds):
            return False
        for kind in kinds:
            self._free_slots[kind] -= 1
        return True

    def _was_aborted(self, match: str) -> bool:
        return match in self._inputs.results and self._inputs.results[match].status == "aborted"

    def _capacity(self, entrant: Entrant) -> float:
        if entrant.baseline and entrant.kind == "house":
            return math.inf  # everyone must play it, and would queue for it
        return 1 if entrant.kind == "person" else self._settings.matches_at_once

    def _is_connected(self, entrant: Entrant) -> bool:
        is_there = not entrant.connects or entrant.player in self._inputs.present
        return is_there and not entrant.suspended

    def _start(self, pairing: Pairing, missing: tuple[Absence | None, ...]) -> None:
        stand_in = SeatedPlayer(HOUSE + get_game(self._settings.game).default_house_bot)
        players = [
            stand_in if gone else seated(self._tournament, self._tournament.entrants[number])
            for number, gone in zip(pairing.seats, missing, strict=True)
        ]
        match = self._new_match(players, rated=self._settings.rated)
        self.pairing_of[match.id] = pairing.number
        versions = tuple(
            of_submission(each.submission)
            if each.submission
            else self._inputs.versions.get(each.player, "")
            for each in players
        )
        self._tournament.update_pairing(
            pairing, status="playing", match=match.id, missing=missing, versions=versions
        )

    def _new_match(self, players: Sequence[SeatedPlayer], *, rated: bool) -> Match:
        self.matches.append(match := tournament_match(self._tournament, players, rated=rated))
        return match
