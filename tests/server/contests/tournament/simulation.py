"""A tournament run without a server: the test decides who is there and how matches end."""

from datetime import UTC, datetime, timedelta

from fogline_server.contests.tournament.model import Entrant, Tournament
from fogline_server.contests.tournament.scheduler import Scheduler, SchedulerInput
from fogline_server.contests.tournament.settings import TournamentSettings
from tests.server.contests.tournament.support import result


def tournament_of(size, **settings):
    """Running, with entrants called "0", "1" and so on, seeded in that order."""
    usual = {"name": "Cup", "game": "pennies", "seats": 2, "entry_check": "off"}
    tournament = Tournament(TournamentSettings(**usual | settings).resolved())
    tournament.entrants = [Entrant(number, str(number), str(number)) for number in range(size)]
    tournament.header.status, tournament.header.seeds = "running", list(range(size))
    return tournament


def settle(tournament, pairing, ranks):
    nobody = (None,) * len(pairing.seats)
    tournament.update_pairing(pairing, status="played", result=result(ranks), missing=nobody)


class Simulation:
    def __init__(self, tournament):
        self.tournament = tournament
        self.present = {entrant.player for entrant in tournament.entrants}
        self.now = datetime(2031, 5, 4, 19, tzinfo=UTC)
        self.started = []
        self._absent_since = {}

    @property
    def playing(self):
        return [pairing for pairing in self.tournament.pairings if pairing.status == "playing"]

    def step(self, results=(), after_s=0):
        self.now += timedelta(seconds=after_s)
        inputs = SchedulerInput(self.now, self.present, dict(results))
        scheduler = Scheduler(self.tournament, inputs, self._absent_since)
        scheduler.step()
        self.started += scheduler.matches

    def play_on(self, stuck=lambda pairing: False):
        """The lower number wins, until only `stuck` matches are under way."""
        self.step()
        while ending := [pairing for pairing in self.playing if not stuck(pairing)]:
            self.step(
                {p.match: result([1 + sorted(p.seats).index(n) for n in p.seats]) for p in ending}
            )
