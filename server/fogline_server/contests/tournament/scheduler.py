"""What a tournament does next. News and the time go in; a changed draft and matches come out."""

from collections import Counter
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field
from datetime import datetime

from fogline_engines import get_game
from fogline_server.contests.seating import Sitter, new_match
from fogline_server.contests.tournament import entry, formats
from fogline_server.contests.tournament.model import Absence, Check, Contest, Entrant, Pairing
from fogline_server.matches.model import HOUSE, Match, Result

#: An aborted match is played again this often before the organizer is asked.
REPLAYS = 2
#: When all who have played are gone at once, the network is the likelier cause.
OUTAGE_GRACES = 10
#: So that one transaction stays short. The rest follow at once.
MOST_STARTS = 32


@dataclass(frozen=True)
class News:
    now: datetime
    #: The players who are connected.
    present: Set[str] = frozenset()
    #: Of the matches that the contest has under way, by id: those that have ended.
    results: Mapping[str, Result] = field(default_factory=dict)
    checks: Mapping[str, Check] = field(default_factory=dict)
    versions: Mapping[str, str] = field(default_factory=dict)


class Scheduler:
    """One step. `missed_since`, kept between steps, has when each absent entrant was first due."""

    def __init__(self, draft: Contest, news: News, missed_since: dict[int, datetime]) -> None:
        self._contest, self._terms, self._news = draft, draft.terms, news
        self._missed_since = missed_since
        self.matches: list[Match] = []
        #: Players, and what to tell them.
        self.notices: list[tuple[str, str]] = []

    def step(self) -> None:
        contest, head = self._contest, self._contest.head
        self._take_results()
        if head.status == "scheduled":
            self._receive_entrants()
            if entry.is_due(contest, self._news.present, self._news.now):
                entry.begin(contest, self._news.now)
        if head.status != "running":
            self._missed_since.clear()
            return
        formats.plan(contest)
        if any(pairing.is_open for pairing in contest.pairings):
            self._call_pairings()
        else:
            head.status, head.ended_at = "finished", self._news.now

    def _take_results(self) -> None:
        contest = self._contest
        for entrant in contest.entrants:
            if check := entrant.check and self._news.checks.get(entrant.check.match):
                contest.amend_entrant(entrant, check=check)
                self.notices.append(
                    (entrant.player, f"Entry check {check.status}. {check.message}")
                )
        for pairing in contest.pairings:
            if pairing.status != "playing" or not pairing.match:
                continue
            if (result := self._news.results.get(pairing.match)) is None:
                continue
            if result.status == "finished":
                contest.amend(pairing, status="played", result=result)
            else:
                status = "waiting" if len(pairing.aborted) < REPLAYS else "aborted"
                aborted = (*pairing.aborted, pairing.match)
                contest.amend(pairing, status=status, match=None, missing=(), aborted=aborted)

    def _receive_entrants(self) -> None:
        contest, terms = self._contest, self._terms
        checking_in = terms.check_in_s and entry.check_in_is_open(terms, self._news.now)
        for entrant in contest.entrants:
            if not entrant.is_program or entrant.withdrawn or not self._is_here(entrant):
                continue
            if checking_in and not entrant.checked_in:
                contest.amend_entrant(entrant, checked_in=True)
                self.notices.append((entrant.player, "Checked in."))
            unchecked = terms.entry_check != "off" and entrant.check is None
            if unchecked and len(self.matches) < MOST_STARTS:
                others = [Sitter(HOUSE + "random")] * (terms.table_size - 1)
                match = self._new_match([_sitter(entrant), *others], rated=False)
                match.id = entry.CHECK_PREFIX + match.id
                contest.amend_entrant(entrant, check=Check(match.id))

    def _call_pairings(self) -> None:
        entrants = self._contest.entrants
        waiting = [pairing for pairing in self._contest.pairings if pairing.status == "waiting"]
        gone = self._find_gone(waiting)
        unready = {e.number for e in entrants if e.withdrawn or not self._is_here(e)}
        load = self._load()
        full = {e.number for e in entrants if load[e.number] >= self._capacity(e)}
        # A forfeit is put off while the others have anything else to play, in case of a return.
        occupied = set(load).union(*(p.seats for p in waiting if unready.isdisjoint(p.seats)))
        for pairing in waiting:
            coming = [number for number in pairing.seats if number not in gone]
            missing = tuple(map(gone.get, pairing.seats))
            if "absent" in missing and self._can_wait(coming, occupied):
                continue
            walks_over = len(coming) < (2 if len(pairing.seats) == 2 else 1)
            if walks_over and ("withdrawn" in missing or unready.isdisjoint(coming)):
                self._contest.amend(pairing, status="walkover", missing=missing)
            elif unready.isdisjoint(coming) and full.isdisjoint(coming):
                if len(self.matches) == MOST_STARTS:
                    return
                self._start(pairing, missing)
                load.update(coming)
                full.update(n for n in coming if load[n] >= self._capacity(entrants[n]))

    def _can_wait(self, coming: Sequence[int], occupied: Set[int]) -> bool:
        if coming:
            return not occupied.isdisjoint(coming)
        return bool(occupied) and self._terms.format != "knockout"

    def _find_gone(self, waiting: Sequence[Pairing]) -> dict[int, Absence]:
        now, gone = self._news.now, dict[int, Absence]()
        due = set[int]().union(*(pairing.seats for pairing in waiting))
        grace_s = self._terms.grace_s * (OUTAGE_GRACES if self._all_were_cut_off() else 1)
        for entrant in self._contest.seeded():
            number = entrant.number
            if entrant.withdrawn:
                gone[number] = "withdrawn"
            elif self._is_here(entrant):
                self._missed_since.pop(number, None)
            elif number in due:
                since = self._missed_since.setdefault(number, now)
                if (now - since).total_seconds() >= grace_s:
                    gone[number] = "absent"
        return gone

    def _all_were_cut_off(self) -> bool:
        remote = [entrant for entrant in self._contest.seeded() if entrant.kind != "house"]
        if any(map(self._is_here, remote)):
            return False
        came = {
            number
            for pairing in self._contest.pairings
            if pairing.match
            for number, gone in zip(pairing.seats, pairing.missing, strict=True)
            if not gone
        }
        return sum(entrant.number in came for entrant in remote) > 1

    def _load(self) -> Counter[int]:
        """How many matches each entrant is playing."""
        load = Counter(
            number
            for pairing in self._contest.pairings
            if pairing.status == "playing"
            for number, gone in zip(pairing.seats, pairing.missing, strict=True)
            if not gone
        )
        entrants = self._contest.entrants
        load.update(e.number for e in entrants if e.check and e.check.status == "playing")
        return load

    def _capacity(self, entrant: Entrant) -> int:
        return 1 if entrant.kind == "person" else self._terms.matches_at_once

    def _is_here(self, entrant: Entrant) -> bool:
        return entrant.kind == "house" or entrant.player in self._news.present

    def _start(self, pairing: Pairing, missing: tuple[Absence | None, ...]) -> None:
        stand_in = Sitter(HOUSE + [*get_game(self._terms.game).house_bots][-1])
        sitters = [
            stand_in if gone else _sitter(self._contest.entrants[number])
            for number, gone in zip(pairing.seats, missing, strict=True)
        ]
        match = self._new_match(sitters, rated=self._terms.rated)
        versions = tuple(self._news.versions.get(player, "") for player in match.players)
        self._contest.amend(
            pairing, status="playing", match=match.id, missing=missing, versions=versions
        )

    def _new_match(self, sitters: Sequence[Sitter], *, rated: bool) -> Match:
        terms = self._terms
        match = new_match(terms.game, sitters, config=terms.config, clock=terms.clock, rated=rated)
        brought = any(sitter.setup is not None for sitter in sitters)
        if terms.sealed and (brought or match.game_config.fixes_hidden_part):
            match.sealed_by = self._contest.head.id
        self.matches.append(match)
        return match


def _sitter(entrant: Entrant) -> Sitter:
    return Sitter(entrant.player, entrant.kind == "person", entrant.setup)
