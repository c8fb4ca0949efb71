"""The `expert` house bot: it plays each action out many times, with `greedy` in both seats."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fogline_engines.core.chance import Chance
from fogline_engines.core.contract import HouseBot, View
from fogline_engines.core.search import best_by_halving
from fogline_engines.kernels.jit import Record, cpu_kernel, rule, wide
from fogline_engines.stage.bots.choices import choose_greedily
from fogline_engines.stage.formats.card_sets import CardSet
from fogline_engines.stage.inference.beliefs import Beliefs
from fogline_engines.stage.rules import moves, opcodes
from fogline_engines.stage.rules.constants import CARD_IDS, MAX_INSTRUCTIONS_PER_RUN, NOBODY, SEATS
from fogline_engines.stage.rules.draws import shuffle_deck
from fogline_engines.stage.rules.records import EVENT_LIST, SEAT, SHARED
from fogline_engines.stage.ruleset import read_ruleset
from fogline_engines.stage.state import act_on_cpu
from fogline_engines.stage.views import known_seat, known_shared

#: For one move, in the units of `_work_of_action`.
_WORK = 2_000_000
_WORK_OF_SHUFFLES = 300
#: A match can have 1,000 rounds. After this one it plays as `greedy`, which bounds a match's work.
_LAST_ROUND_OF_SEARCH = 30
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
        self._longest_runs = _longest_runs(self._beliefs.ruleset.cards)

    def observe(self, view: View) -> None:
        self._beliefs.observe(view)

    def act(self, view: View, legal: Sequence[int] | None) -> int:
        assert legal is not None
        if len(legal) == 1:
            return legal[0]
        card_tables, me = self._beliefs.ruleset.card_table, known_seat(view, self.seat)
        favourite = int(choose_greedily(known_shared(view, legal), me, card_tables[0]))
        if view["round"] > _LAST_ROUND_OF_SEARCH:
            return favourite
        self._beliefs.observe(view)
        shared, seats = zip(
            *(self._beliefs.sample(self.chance) for _ in range(_SAMPLES)), strict=True
        )
        samples = np.concatenate(shared), np.concatenate(seats)
        cards = card_tables, self._longest_runs
        scratch = np.zeros(1, SHARED), np.zeros(SEATS, SEAT), np.zeros(1, EVENT_LIST)

        def play(actions: list[int], number: int, rounds: int) -> Any:
            scores, ids = np.zeros(len(actions)), np.array(actions)
            return scores / _play_out(samples, cards, number, ids, _WORK // rounds, scratch, scores)

        # Plays come last, since only they can be too many.
        actions = [favourite, moves.PASS, *reversed(legal)]
        return best_by_halving(_distinct(actions, me["hand"].tolist()), play, _LEAD)


def _longest_runs(cards: CardSet) -> NDArray[np.int64]:
    """By card: the most instructions that one of its abilities can run."""
    runs, jumps = np.zeros(CARD_IDS, np.int64), (opcodes.JUMP, opcodes.JUMP_UNLESS)
    for card in cards.cards.values():
        for ability in card.abilities.values():
            loops = any(op in jumps and by <= 0 for op, by, _, _ in ability.program)
            run = MAX_INSTRUCTIONS_PER_RUN if loops else len(ability.program)
            runs[card.id] = max(runs[card.id], run)
    return runs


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


@rule
def _work_of_action(me: Record, action: int, longest_runs: Any) -> int:
    """With its events, a count that grows with the time taken, whatever the cards do."""
    work = 2 + 3 * wide(me["hand_size"])
    if moves.PLAY <= action < moves.ACTIVATE:
        work += longest_runs[me["hand"][moves.played_position(action)]]
    elif moves.ACTIVATE <= action < moves.SET_LIVE:
        work += longest_runs[me["stage"][action - moves.ACTIVATE]]
    return work


@cpu_kernel
def _play_out(
    samples: Any,
    cards: Any,
    number: int,
    actions: Any,
    work: int,
    scratch: Any,
    scores: Any,
) -> int:
    """Play every action out on one deal after another, until the work is done. Gives the deals."""
    (shared_samples, seat_samples), (shared, seats, event_lists) = samples, scratch
    card_tables, longest_runs = cards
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
            action, work = actions[place], work - _WORK_OF_SHUFFLES
            while True:
                work -= _work_of_action(seats[shared[0]["to_act"]], action, longest_runs)
                act_on_cpu(shared, seats, card_tables, event_lists, action)
                work -= 2 * event_lists[0]["size"]
                if shared[0]["to_act"] == NOBODY or shared[0]["round"] >= last_round:
                    break
                action = choose_greedily(shared[0], seats[shared[0]["to_act"]], card_tables[0])
            lead = wide(seats[me]["points"]) - wide(seats[1 - me]["points"])
            scores[place] += 0.5 + 0.4 * np.sign(lead) + 0.03 * lead
        deals += 1
    return deals
