"""Rows from chosen deals."""

import pytest

from fogline_engines import IllegalAction, Seed
from fogline_engines.doudizhu import GAME, MOVES
from fogline_engines.doudizhu.rules.cards import from_text


def start(seed=0, **config):
    return GAME.start(GAME.read_config(config), Seed.of(seed), [None] * 4)


def stack(table, hands, bottom=""):
    """Put chosen cards in place of a table's deal. Hands may be short."""
    table.record["hands"] = [from_text(hand) for hand in hands]
    table.record["sizes"] = [len(hand) for hand in hands]
    table.record["bottom"] = from_text(bottom)
    table.list_legal()


def stacked(hands, bottom="", **config):
    state = start(**config)
    stack(state._table, hands, bottom)
    return state


def play(state, *actions):
    for action in actions:
        [seat] = state.to_act
        state.apply({seat: state.check(seat, action)})
    return state


def refusal(state, action):
    with pytest.raises(IllegalAction) as refused:
        state.check(state.to_act[0], action)
    return str(refused.value)


def legal_cards(state):
    return [MOVES[move].cards for move in state.legal(state.to_act[0])]
