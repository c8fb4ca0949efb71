"""Removing an entrant, renaming a house bot, and making an entrant a baseline."""

from collections.abc import Iterable
from dataclasses import replace

from fogline_server.accounts.credentials import validate_name
from fogline_server.contests.tournament.formats import baselines
from fogline_server.contests.tournament.model import Entrant, Tournament
from fogline_server.errors import Refusal
from fogline_server.store.players import folded


def remove(tournament: Tournament, entrant: Entrant) -> None:
    """Its player stays registered."""
    if tournament.header.status != "scheduled":
        raise Refusal("conflict", f"the tournament has started; withdraw {entrant.name} instead")
    forget_check(tournament, entrant)
    renumber(tournament, (e for e in tournament.entrants if e.number != entrant.number))


def renumber(tournament: Tournament, entrants: Iterable[Entrant]) -> None:
    """Only before the start, when nothing refers to an entrant by its number."""
    tournament.entrants = [
        entrant if entrant.number == number else replace(entrant, number=number)
        for number, entrant in enumerate(entrants)
    ]


def forget_check(tournament: Tournament, entrant: Entrant) -> None:
    if entrant.check:
        if entrant.check.status == "playing":
            tournament.stop_match(entrant.check.match)
        tournament.update_entrant(entrant, check=None, failure=None)


def rename_house_bot(tournament: Tournament, entrant: Entrant, typed: str) -> None:
    """Any other entrant has its player's name."""
    name = validate_name(typed)
    for other in tournament.entrants:
        if other.number != entrant.number and folded(other.name) == folded(name):
            raise Refusal("conflict", f"{other.name} is already entered")
    tournament.update_entrant(entrant, name=name)


def set_baseline(tournament: Tournament, entrant: Entrant, *, baseline: bool) -> None:
    if baseline == entrant.baseline:
        return
    if tournament.header.status != "scheduled":
        raise Refusal("conflict", "who is a baseline was settled at the start")
    tournament.update_entrant(entrant, baseline=baseline)
    check_field(tournament)


def check_field(tournament: Tournament) -> None:
    """That the entrants as a whole suit the settings."""
    own = [entrant for entrant in tournament.entrants if entrant.baseline]
    for entrant in own:
        baselines.check_kind(tournament.settings, entrant.kind)
    tournament.settings.check_size(len(tournament.entrants), len(own))
