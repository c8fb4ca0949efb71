"""Ladder ratings as a function of the results so far, with no I/O."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from copy import deepcopy
from datetime import datetime
from statistics import fmean

from openskill.models import PlackettLuce, PlackettLuceRating
from pydantic import BaseModel, computed_field

from fogline_server.contests.scoring import Verdict, points, share, verdict
from fogline_server.matches.lobbies.lobby import PEOPLE_CLOCK
from fogline_server.matches.model import Match, Result, house_bot_name
from fogline_server.store.contests.ratings import Arranger

INITIAL_MU, INITIAL_SIGMA = 25.0, 25 / 3
#: Added to the uncertainty before each match, so that a rating never freezes.
DRIFT = 25 / 300
#: A new version starts from the last one's strength, and at least this unsure of it.
NEW_VERSION_SIGMA = INITIAL_SIGMA / 2
PROVISIONAL_MATCHES = 10
MAX_RECENT_RATINGS = 30
#: Of matches against opponents of its own choosing, a player has this many counted...
INITIAL_CHOSEN_MATCHES = 3
#: ...and one more for this many others.
MATCHES_PER_CHOSEN = 20

_WIN_AND_LOSS = [1.0, 2.0], [2.0, 1.0]
_MODEL = PlackettLuce(mu=INITIAL_MU, sigma=INITIAL_SIGMA, tau=0.0)


class Rating(BaseModel):
    """Of one version of one player."""

    player: str
    version: str = ""
    current: bool = True
    mu: float = INITIAL_MU
    sigma: float = INITIAL_SIGMA
    matches: int = 0
    wins: int = 0
    draws: int = 0
    losses: int = 0
    #: The matches in which the players chose each other.
    chosen: int = 0
    recent: list[float] = []
    last_played: datetime | None = None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def rating(self) -> float:
        """What the strength is almost surely above, so that a lucky start tops no ladder."""
        return self.mu - 3 * self.sigma

    @computed_field  # type: ignore[prop-decorator]
    @property
    def provisional(self) -> bool:
        return self.matches < PROVISIONAL_MATCHES


class Change(BaseModel):
    sequence: int
    match: str
    at: datetime | None
    player: str
    version: str
    verdict: Verdict
    mu: float
    sigma: float
    rating: float
    change: float


class RatedMatch(Match):
    sequence: int
    arranged_by: Arranger
    versions: list[str]
    objection: str | None = None
    shared_author: bool = False
    struck: str | None = None


class RatingTable:
    """Some players' ratings in one game, to which matches are applied in order."""

    def __init__(self, ratings: Iterable[Rating]) -> None:
        self._versions: dict[str, dict[str, Rating]] = defaultdict(dict)
        for rating in ratings:
            self._versions[rating.player][rating.version] = rating
        self.changed: dict[tuple[str, str], Rating] = {}

    def objection(self, match: RatedMatch) -> str | None:
        """Why a match must move no rating, if there is a reason."""
        if match.struck:
            return match.struck
        if match.status == "aborted":
            return "the match was aborted"
        if match.arranged_by != "players":
            return None
        if any(map(house_bot_name, match.players)):
            return "a house bot played"
        if match.shared_author:
            return "two of the players have one owner"
        if not _has_default_rules(match):
            return "the options, the clock or the number of seats are not the game's usual ones"
        for name in match.players:
            chosen = sum(each.chosen for each in self._versions[name].values())
            others = sum(each.matches for each in self._versions[name].values()) - chosen
            if chosen >= INITIAL_CHOSEN_MATCHES + others // MATCHES_PER_CHOSEN:
                return f"{name} has had its share of rated matches against chosen opponents"
        return None

    def apply(self, match: RatedMatch) -> list[Change]:
        assert match.result is not None
        seated = [self._seat(*each) for each in zip(match.players, match.versions, strict=True)]
        changes = []
        outcomes = zip(seated, updated(seated, match.result), points(match.result), strict=True)
        for rating, (mu, sigma), earned in outcomes:
            if match.players.count(rating.player) > 1:
                continue  # a house bot in several seats shows nothing of its own strength
            before = rating.rating
            rating.mu, rating.sigma = mu, sigma
            _tally(rating, verdict(earned), match)
            facts = {"sequence": match.sequence, "match": match.id, "at": match.ended_at}
            moved = {"verdict": verdict(earned), "change": rating.rating - before}
            changes.append(Change.model_validate(rating.model_dump() | facts | moved))
            self._make_current(rating)
        return changes

    def _seat(self, player: str, version: str) -> Rating:
        known = self._versions[player]
        if version in known:
            return known[version]
        return new_version(player, version, next((r for r in known.values() if r.current), None))

    def _make_current(self, rating: Rating) -> None:
        known = self._versions[rating.player]
        known[rating.version] = rating
        for each in known.values():
            if each.current or each is rating:
                each.current = each is rating
                self.changed[each.player, each.version] = each


def new_version(player: str, version: str, last: Rating | None) -> Rating:
    fresh = Rating(player=player, version=version)
    if last:
        fresh.mu, fresh.sigma = last.mu, max(last.sigma, NEW_VERSION_SIGMA)
    return fresh


def updated(seated: Sequence[Rating], result: Result) -> list[tuple[float, float]]:
    """Each seat's `mu` and `sigma` after a match."""
    teams = defaultdict(list)
    for seat, side_and_rank in enumerate(zip(result.sides or (), result.ranks or (), strict=True)):
        teams[side_and_rank].append(seat)
    # openskill adds up a team, which would make one against three hopeless. Scaled, it averages.
    before = [
        [
            _MODEL.rating(seated[s].mu / len(team), math.hypot(seated[s].sigma, DRIFT) / len(team))
            for s in team
        ]
        for team in teams.values()
    ]
    if len(teams) == 1:
        after = before
    elif result.score_range:
        after = _rated_by_score(before, list(teams.values()), result)
    else:
        after = _MODEL.rate(before, [float(rank) for _, rank in teams])
    by_seat = {
        seat: (member.mu * len(team), member.sigma * len(team))
        for team, members in zip(teams.values(), after, strict=True)
        for seat, member in zip(team, members, strict=True)
    }
    return [by_seat[seat] for seat in range(len(seated))]


def _rated_by_score(
    before: list[list[PlackettLuceRating]], teams: list[list[int]], result: Result
) -> list[list[PlackettLuceRating]]:
    """Against each other team, a team has won by its share and lost by the rest."""
    after = []
    for own, seats in zip(before, teams, strict=True):
        outcomes, weights = [], []
        for rivals, others in zip(before, teams, strict=True):
            if others is not seats:
                won = share(result, seats, others)
                outcomes += [_MODEL.rate(deepcopy([own, rivals]), r)[0] for r in _WIN_AND_LOSS]
                weights += [won, 1 - won]
        after.append(
            [
                _MODEL.rating(
                    fmean([each.mu for each in member], weights),
                    fmean([each.sigma for each in member], weights),
                )
                for member in zip(*outcomes, strict=True)
            ]
        )
    return after


def _tally(rating: Rating, outcome: Verdict, match: RatedMatch) -> None:
    rating.matches += 1
    rating.wins += outcome == "win"
    rating.draws += outcome == "draw"
    rating.losses += outcome == "loss"
    rating.chosen += match.arranged_by == "players"
    rating.recent = [*rating.recent, round(rating.rating, 2)][-MAX_RECENT_RATINGS:]
    rating.last_played = match.ended_at


def untally(rating: Rating, change: Change, *, chosen: bool) -> None:
    """Take back the counts of a match. `restore` sets the rest."""
    rating.matches -= 1
    rating.wins -= change.verdict == "win"
    rating.draws -= change.verdict == "draw"
    rating.losses -= change.verdict == "loss"
    rating.chosen -= chosen


def restore(rating: Rating, latest_first: Sequence[Change]) -> None:
    last = latest_first[0]
    rating.mu, rating.sigma, rating.last_played = last.mu, last.sigma, last.at
    rating.recent = [round(change.rating, 2) for change in reversed(latest_first)]


def _has_default_rules(match: Match) -> bool:
    game = match.engine
    usual = game.config_model()
    return (
        match.config == usual.model_dump(mode="json")
        and len(match.players) == game.seat_range(usual).default
        and all(clock in (game.clock, PEOPLE_CLOCK) for clock in match.clocks)
    )
