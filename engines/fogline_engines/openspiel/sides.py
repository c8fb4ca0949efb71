"""Who is allied with whom, which OpenSpiel does not declare. Each reads one of its states."""

import re
from typing import Any

from fogline_engines.openspiel.displays.dou_dizhu import landlord_of


def partnerships(state: Any) -> list[int]:
    return [seat % 2 for seat in range(state.num_players())]


def landlord_and_peasants(state: Any) -> list[int]:
    return _one_against_two(landlord_of(state))


def soloist_and_defenders(state: Any) -> list[int]:
    soloist = re.search(r"SoloPl:(\d)", state.observation_string(0))
    return _one_against_two(int(soloist[1]) if soloist else None)


def imposters_and_innocents(state: Any) -> list[int]:
    seats = range(state.num_players())
    return [int("Role: Imposter" in state.observation_string(seat)) for seat in seats]


def _one_against_two(alone: int | None) -> list[int]:
    return [0, 1, 2] if alone is None else [int(seat != alone) for seat in range(3)]
