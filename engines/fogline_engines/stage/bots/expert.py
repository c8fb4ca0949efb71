"""The `expert` house bot: it plays each action out many times, with `greedy` in both seats."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from fogline_engines.core.chance import Chance
from fogline_engines.core.contract import HouseBot, View
from fogline_engines.core.search import best_by_halving
from fogline_engines.kernels.jit import Record, cpu_kernel, wide
from fogline_engines.stage.bots.choices import choose_greedily
from fogline_engines.stage.inference.beliefs import Beliefs
from fogline_engines.stage.rules import moves
from fogline_engines.stage.rules.constants import NOBODY, SEATS
from fogline_engines.stage.rules.draws import shuffle_deck
from fogline_engines.stage.rules.records import EVENT_LIST, SEAT, SHARED
from fogline_engines.stage.ruleset import read_ruleset
from fogline_engines.stage.state import act_on_cpu

#: For one move: how many actions and events its rollouts may have in all.
_WORK = 200_000
#: Guesses at the hidden cards. Every rollout also shuffles both decks.
_SAMPLES = 8
_MAX_CANDIDATES = 32
#: A rollout that is not over after this many rounds is judged by the points.
_HORIZON = 12
#: How much better an action must score than `greedy`'s choice, to be played in its place.
_LEAD = 0.005


class Expert(HouseBot):
    def __init__(self, config: Mapping[str, Any], seat: int, chance: Chance) -> None:
        super().__init__(config, seat, chance)
        self._beliefs = Beliefs(read_ruleset(**config), seat)

    def observe(self, view: View) -> None:
        self._beliefs.observe(view)

    def act(self, view: View, legal: Sequence[int] | None) -> int:
        assert legal is not None
        if len(legal) == 1:
            return legal[0]
        self._beliefs.observe(view)
        shared, seats = zip(
            *(self._beliefs.sample(self.chance) for _ in range(_SAMPLES)), strict=True
        )
        samples = np.concatenate(shared), np.concatenate(seats)
        card_tables = self._beliefs.ruleset.card_table
        scratch = np.zeros(1, SHARED), np.zeros(SEATS, SEAT), np.zeros(1, EVENT_LIST)

        def play(actions: list[int], number: int, rounds: int) -> Any:
            scores, ids = np.zeros(len(actions)), np.array(actions)
            return scores / _play_out(
                samples, card_tables, number, ids, _WORK // rounds, scratch, scores
            )

        me = seats[0][self.seat]
        favourite = int(choose_greedily(shared[0][0], me, card_tables[0]))
        return best_by_halving(_distinct([favourite, *legal], me["hand"].tolist()), play, _LEAD)


def _distinct(actions: list[int], hand: list[int]) -> list[int]:
    """Without those that do the same as an earlier one, with another copy of its card."""
    by_effect: dict[object, int] = {}
    for action in actions:
        effect: object = action
        if action >= moves.SET_LIVE:
            effect = (hand[action - moves.SET_LIVE],)
        elif moves.PLAY <= action < moves.ACTIVATE:
            effect = hand[moves.played_position(action)], moves.played_slot(action)
        by_effect.setdefault(effect, action)
    return list(by_effect.values())[:_MAX_CANDIDATES]


@cpu_kernel
def _play_out(
    samples: Any,
    card_tables: Record,
    number: int,
    actions: Any,
    work: int,
    scratch: Any,
    scores: Any,
) -> int:
    """Play every action out on one deal after another, until the work is done. Gives the deals."""
    (shared_samples, seat_samples), (shared, seats, event_lists) = samples, scratch
    me, last_round = wide(shared_samples[0]["to_act"]), shared_samples[0]["round"] + _HORIZON
    deals = 0
    while work > 0:
        sample = (deals + number) % len(shared_samples)
        for place in range(len(actions)):
            shared[0] = shared_samples[sample]
            shared[0]["key"][0], shared[0]["key"][1] = number, deals
            for seat in range(SEATS):
                seats[seat] = seat_samples[SEATS * sample + seat]
                shuffle_deck(shared[0], seats[seat])
            action, work = actions[place], work - 32  # as much as the shuffles take
            while True:
                act_on_cpu(shared, seats, card_tables, event_lists, action)
                work -= 1 + event_lists[0]["size"]
                if shared[0]["to_act"] == NOBODY or shared[0]["round"] >= last_round:
                    break
                action = choose_greedily(shared[0], seats[shared[0]["to_act"]], card_tables[0])
            lead = wide(seats[me]["points"]) - wide(seats[1 - me]["points"])
            scores[place] += 0.5 + 0.4 * np.sign(lead) + 0.03 * lead
        deals += 1
    return deals
