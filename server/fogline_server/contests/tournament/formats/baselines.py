"""Everyone's matches against the baselines, which are the same whatever the format."""

from collections.abc import Sequence
from itertools import product

from fogline_server.contests.tournament.model import BASELINE_STAGE, Kind, Tournament
from fogline_server.contests.tournament.settings import TournamentSettings
from fogline_server.errors import Refusal

RULES = (
    "Everyone also plays each baseline, from each seat in turn. "
    "A baseline takes no rank, and those matches give no points."
)


def check_kind(settings: TournamentSettings, kind: Kind) -> None:
    if settings.table_size > 2 and kind != "house":
        cause = "a baseline takes all the other seats of a table, which only a house bot can"
        raise Refusal("conflict", cause)


def plan(tournament: Tournament, entrants: Sequence[int], baselines: Sequence[int]) -> None:
    size = tournament.settings.table_size
    first = 1 + max((pairing.table for pairing in tournament.of_stage(BASELINE_STAGE)), default=0)
    for table, (baseline, entrant) in enumerate(product(baselines, entrants), first):
        for leg in range(tournament.settings.baseline_legs):
            seats = [entrant if seat == leg % size else baseline for seat in range(size)]
            tournament.pair(1, table, leg, seats, BASELINE_STAGE)
