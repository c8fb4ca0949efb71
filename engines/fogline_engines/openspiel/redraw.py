"""For the secrecy tests: another of OpenSpiel's states, which one seat cannot tell apart."""

from typing import Any

import pyspiel

from fogline_engines.core.chance import Chance
from fogline_engines.openspiel.variant import Variant

_TRIES = 40


def why_unchecked(variant: Variant) -> str | None:
    if variant.simultaneous:
        return "its seats move at once, and OpenSpiel cannot resample its states"
    return variant.entry.unchecked


def is_resampled(variant: Variant) -> bool:
    """Whether OpenSpiel redraws its states. Otherwise their history is varied."""
    return variant.seats <= variant.entry.resamples_up_to


def redrawn(variant: Variant, state: Any, seat: int, chance: Chance) -> Any:
    if reason := why_unchecked(variant):
        raise NotImplementedError(reason)
    return (_resampled if is_resampled(variant) else _varied)(variant, state, seat, chance)


def _resampled(variant: Variant, state: Any, seat: int, chance: Chance) -> Any:
    """In Hearts, OpenSpiel may deal a hand from which an earlier play would have been illegal."""
    sampler = pyspiel.UniformProbabilitySampler(chance.below(2**31), 0.0, 1.0)
    for _ in range(_TRIES):
        other = state.resample_from_infostate(seat, sampler)
        if _is_legal(variant, other.history()):
            return other
    return state.clone()


def _is_legal(variant: Variant, history: list[int]) -> bool:
    state = variant.game.new_initial_state()
    for action in history:
        if action not in state.legal_actions():
            return False
        state.apply_action(action)
    return True


def _varied(variant: Variant, state: Any, seat: int, chance: Chance) -> Any:
    """Change one move, such that OpenSpiel's strings for the seat stay as they were all along.

    That shows whether anything else in a view tells more than those strings. If no such change is
    found, the state is given back as it is.
    """
    history = state.history()
    movers = [move.player for move in state.full_history()]
    is_open = variant.entry.display.moves_are_open
    places = [at for at, by in enumerate(movers) if by < 0 or (by != seat and not is_open)]
    earlier = [variant.game.new_initial_state()]
    for action in history:
        earlier.append(earlier[-1].child(action))
    for _ in range(_TRIES if places else 0):
        at = chance.choice(places)
        changed, other = [*history], earlier[at].clone()
        changed[at] = chance.choice(other.legal_actions())
        # A card that is dealt now cannot be dealt later as well.
        later = [each for each in places if each > at and movers[each] == movers[at] < 0]
        if twice := [each for each in later if history[each] == changed[at]]:
            changed[twice[0]] = history[at]
        for action, original in zip(changed[at:], earlier[at + 1 :], strict=True):
            if action not in other.legal_actions():
                break
            other.apply_action(action)
            if _seen(variant, other, seat) != _seen(variant, original, seat):
                break
        else:
            if str(other) != str(state):
                return other
    return state.clone()


def _seen(variant: Variant, state: Any, seat: int) -> tuple[int, object]:
    if (player := state.current_player()) < 0:
        return player, None
    tensors = variant.tensors(state, seat) if variant.entry.tensor_tells_more else {}
    return player, variant.strings(state, seat) | tensors
