"""A contest directed without a server: the test decides who is there and how matches end."""

from datetime import UTC, datetime, timedelta

from fogline_server.contests.tournament.model import Contest, Entrant
from fogline_server.contests.tournament.scheduler import News, Scheduler
from fogline_server.contests.tournament.settings import TournamentSettings
from tests.server.contests.tournament.support import result


def contest_of(size, **terms):
    """Running, with entrants called "0", "1" and so on, seeded in that order."""
    usual = {"name": "Cup", "game": "pennies", "seats": 2, "entry_check": "off"}
    contest = Contest(TournamentSettings(**usual | terms).settled())
    contest.entrants = [Entrant(number, str(number), str(number)) for number in range(size)]
    contest.head.status, contest.head.seeds = "running", list(range(size))
    return contest


def settle(contest, pairing, ranks):
    nobody = (None,) * len(pairing.seats)
    contest.amend(pairing, status="played", result=result(ranks), missing=nobody)


class Evening:
    def __init__(self, contest):
        self.contest = contest
        self.present = {entrant.player for entrant in contest.entrants}
        self.now = datetime(2031, 5, 4, 19, tzinfo=UTC)
        self.started = []
        self._missed_since = {}

    @property
    def playing(self):
        return [pairing for pairing in self.contest.pairings if pairing.status == "playing"]

    def step(self, results=(), after_s=0):
        self.now += timedelta(seconds=after_s)
        news = News(self.now, self.present, dict(results))
        direction = Scheduler(self.contest, news, self._missed_since)
        direction.step()
        self.started += direction.matches

    def play_on(self, stuck=lambda pairing: False):
        """The lower number wins, until only `stuck` matches are under way."""
        self.step()
        while ending := [pairing for pairing in self.playing if not stuck(pairing)]:
            self.step(
                {p.match: result([1 + sorted(p.seats).index(n) for n in p.seats]) for p in ending}
            )
