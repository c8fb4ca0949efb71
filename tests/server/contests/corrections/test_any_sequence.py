"""After any sequence of corrections, standings and ratings are those computed afresh.

The database, the service, the scheduler's loop and the rater are the real ones. The test hosts the
matches, and keeps its own record of which of them the organizer has struck out.
"""

from collections import Counter
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from random import Random

import pytest
import sqlalchemy as sa

from fogline_server.contests.ladder import rater
from fogline_server.contests.ladder.ratings import RatedMatch, RatingTable
from fogline_server.contests.tournament import commands, repository
from fogline_server.contests.tournament.corrections import results
from fogline_server.contests.tournament.formats.knockout import bracket
from fogline_server.contests.tournament.results import strength
from fogline_server.contests.tournament.results.standings import standings
from fogline_server.contests.tournament.roster import RosterEntry
from fogline_server.contests.tournament.scheduler_loop import SchedulerLoop
from fogline_server.contests.tournament.service import Tournaments
from fogline_server.contests.tournament.settings import TournamentSettings
from fogline_server.errors import Refusal
from fogline_server.matches.bus import NEW_MATCHES, Bus, match_address, player_address
from fogline_server.matches.commands import Fail
from fogline_server.matches.model import Result
from fogline_server.runners.dispatch.slots import Slots
from fogline_server.store import log
from fogline_server.store.contests import ratings, versions
from fogline_server.store.database import open_database
from fogline_server.store.matches import EndRow
from tests.server.contests.tournament.support import result

FORMATS = {
    "round_robin": {},
    "swiss": {"format": "swiss", "rounds": 3},
    "knockout": {"format": "knockout", "best_of": 3},
    "tables": {"seats": 3, "rounds": 2},
    "groups": {"groups": 2, "knockout_of": 4},
    "swiss_then_knockout": {"format": "swiss", "rounds": 2, "knockout_of": 3, "best_of": 2},
}


class Site:
    def __init__(self, database, chance):
        self.database, self.chance, self.bus = database, chance, Bus()
        self.live, self.orders, self.ended, self.struck = {}, {}, {}, set()
        self.players, self.made = [], Counter()
        self.bus.subscribe(NEW_MATCHES, self._adopt)
        self.restart()

    def restart(self):
        self.service = Tournaments(self.database, self.bus)
        self.loop = SchedulerLoop(self.database, self.bus)

    def _adopt(self, match):
        self.live[match.id] = match
        self.bus.subscribe(match_address(match.id), partial(self.orders.__setitem__, match.id))

    def newcomer(self):
        self.players.append(name := f"bot {len(self.players)}")
        self.bus.subscribe(player_address(name), lambda _: None)
        return RosterEntry(name, name)

    async def play(self, share):
        await self.loop.step_all(await self.database.read(Slots))
        for match in [each for each in self.live.values() if self.chance.random() < share]:
            self.ended[match.id] = outcome = self._outcome(self.live.pop(match.id))
            end = EndRow(match.id, outcome.status, outcome.model_dump(), datetime.now(UTC))
            await self.database.write(log.append, [], [end])
        if self.chance.random() < 0.7:
            await rater.rate_finished(self.database)

    def _outcome(self, match):
        seats, order = range(len(match.players)), self.orders.get(match.id)
        if order is None:
            return result([self.chance.choice([1, 1, 2, 3]) for _ in seats])
        if isinstance(order.command, Fail):
            return Result(reason="aborted")
        gone = [seat == order.caller.given.seat for seat in seats]
        return result(
            [1 + each for each in gone], None, [["", "resigned"][g] or None for g in gone]
        )

    async def play_out(self, cup):
        for _ in range(200):
            await self.play(1)
            if (await self.service.get(cup)).header.status == "finished":
                return
        raise AssertionError("it does not end")

    async def correct(self, cup):
        known, chance = await self.service.get(cup), self.chance
        pairing, name = chance.choice(known.pairings), chance.choice(known.entrants).name
        remedies = {
            "void": lambda t: results.void(t, pairing.number, "An appeal."),
            "replay": lambda t: results.replay(t, pairing.number, "An appeal."),
            "disqualify": lambda t: results.disqualify(t, t.entrant(name), "Copied."),
            "reinstate": lambda t: commands.reinstate(t, t.entrant(self._one_out(t) or name)),
            "withdraw": lambda t: commands.withdraw(t, t.entrant(name)),
        }
        kinds = [*remedies, "enter", "version", "restart"]
        (kind,) = chance.choices(kinds, [5, 6, 2, 2, 1, 1, 3, 1])
        with suppress(Refusal):
            if kind == "enter":
                await self.service.enrol(cup, [self.newcomer()])
            elif kind == "version" and name.startswith("bot"):
                await self.database.write(versions.declare, name, chance.choice("abc"))
            elif kind == "restart":
                self.restart()
            elif kind in remedies:
                await self.service.change(cup, remedies[kind])
                self.struck |= {pairing.match} if kind in ("void", "replay") else set()
            self.made[kind] += 1

    def _one_out(self, tournament):
        return next((each.name for each in tournament.entrants if each.withdrawn), None)


def points_by_hand(site, tournament):
    """From the matches' own results: the share of the others beaten, the disqualified last."""
    totals = Counter()
    for pairing in tournament.of_stage(1):
        if pairing.status == "void":
            continue
        assert pairing.match is None or pairing.match not in site.struck
        out = [bool(tournament.entrants[n].disqualification) for n in pairing.seats]
        if tournament.settings.format == "knockout":
            out = [False] * len(out)
        gone = [a or bool(b) for a, b in zip(out, pairing.missing or [None], strict=True)]
        is_played = pairing.match and not (len(out) == 2 and any(out))
        played = site.ended[pairing.match] if is_played else None
        for seat, number in enumerate(pairing.seats):
            if gone[seat] or (played and played.forfeits[seat]):
                continue
            ranks = [(o, r) for o, r in zip(out, played.ranks, strict=True)] if played else []
            others = ranks[:seat] + ranks[seat + 1 :]
            won = [(ranks[seat] < other) + (ranks[seat] <= other) for other in others]
            totals[tournament.entrants[number].name] += sum(won) / 2 / len(won) if won else 1
    return totals


def ratings_by_hand(connection, counted):
    table, changes = RatingTable([]), []
    for row in ratings.following(connection, "pennies", 0, 10_000):
        if row["id"] in counted:
            changes += table.apply(RatedMatch.model_validate(row))
    return table.changed.values(), changes


def as_set(documents):
    return {repr(sorted(document.items())) for document in documents}


@pytest.mark.slow_except("-0")
@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("kind", FORMATS)
async def test_standings_and_ratings_equal_those_computed_afresh(kind, seed, tmp_path, monkeypatch):
    monkeypatch.setattr(rater, "MAX_UNDONE_PER_TRANSACTION", 4)
    monkeypatch.setattr(strength, "_DRAWS", 100)
    usual = {"name": "Cup", "game": "pennies", "seats": 2, "entry_check": "off"}
    with open_database(sa.make_url(f"sqlite:///{tmp_path}/fogline.db")) as database:
        site = Site(database, chance := Random(f"{kind} {seed}"))
        entries = [site.newcomer() for _ in range(chance.randint(4, 7))]
        entries += [RosterEntry("", "Base", "baseline", "house:random")] * (seed % 2)
        cup, _ = await site.service.create(TournamentSettings(**usual | FORMATS[kind]), entries)
        await site.play(0)
        for corrections in (5, 4, 3):  # while it runs, and twice after its end
            for _ in range(corrections):
                await site.correct(cup)
                await site.play(0.6)
            await site.play_out(cup)
        while await rater.rate_finished(database):
            pass
        assert site.made.total() >= 6 and not site.live

        fresh = await database.read(repository.load, cup, None)
        table = await site.service.standings(cup)
        assert table == standings(fresh)
        by_hand = points_by_hand(site, fresh)
        assert {row.name: row.points for row in table.standings} == pytest.approx(
            {e.name: by_hand[e.name] for e in fresh.entrants if not e.baseline}
        )
        ranked = [row.disqualified for row in table.standings if not row.left_out]
        assert ranked == sorted(ranked)
        if table.bracket:
            check_the_bracket(fresh)

        out = {entrant.number for entrant in fresh.entrants if entrant.disqualification}
        counted = {p.match for p in fresh.pairings if out.isdisjoint(p.seats)} - site.struck
        expected, changes = await database.read(ratings_by_hand, counted)
        names = [*site.players, "house:random"]
        stored = await database.read(ratings.of_players, "pennies", names)
        assert as_set(stored) == as_set(each.model_dump(mode="json") for each in expected)
        history = [await database.read(ratings.history, "pennies", n, None, 999) for n in names]
        assert as_set(each for own in history for each in own) == as_set(
            change.model_dump(mode="json") for change in changes
        )


def check_the_bracket(tournament):
    """Every match that still counts is between two who had won their way there."""
    rounds, seen = bracket(tournament), set()
    for matchup in (each for in_round in rounds for each in in_round):
        assert matchup.winner in matchup.entrants and matchup.winner is not None
        assert all(set(match.seats) == set(matchup.entrants) for match in matchup.matches)
        assert [match.leg for match in matchup.matches] == list(range(len(matchup.matches)))
        seen |= {match.number for match in matchup.matches}
    for pairing in tournament.of_stage(tournament.settings.knockout_stage):
        assert pairing.number in seen or (pairing.status, pairing.match) == ("void", None)
