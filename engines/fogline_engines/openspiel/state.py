"""A hosted match of one of OpenSpiel's games. Its chance comes from Fogline's seed."""

import copy
from bisect import bisect_right
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import accumulate
from statistics import fmean
from typing import Any, NamedTuple, Self

from fogline_engines.core.chance import Chance
from fogline_engines.core.contract import Standing, State, View, Viewer
from fogline_engines.core.guarded import GuardedState
from fogline_engines.core.guards import quote, read_action_id
from fogline_engines.errors import IllegalAction
from fogline_engines.openspiel.redraw import redrawn
from fogline_engines.openspiel.variant import Variant


class Move(NamedTuple):
    #: None for chance.
    seat: int | None
    action: int
    label: str


class OpenSpielState(GuardedState):
    #: The ids of each seat that is to act.
    _legal: dict[int, tuple[int, ...]]
    #: The latest step's moves, then its chance outcomes.
    _last: list[Move]

    def __init__(self, variant: Variant, chance: Chance) -> None:
        self.seat_count = variant.seats
        self._variant, self._display, self._chance = variant, variant.entry.display, chance
        self._begin()
        self._go_on()

    @property
    def to_act(self) -> tuple[int, ...]:
        return tuple(self._legal)

    def legal(self, seat: int) -> Sequence[int]:
        return self._legal.get(seat, ())

    def _check(self, seat: int, action: object) -> int:
        if (chosen := read_action_id(action)) not in self._legal[seat]:
            raise IllegalAction(f"{quote(chosen)} is not one of the legal ids")
        return chosen

    def default_action(self, seat: int) -> int:
        return self._legal[seat][0]

    def _apply(self, actions: Mapping[int, int]) -> None:
        self._step += 1
        self._last = []
        if self.spiel.is_simultaneous_node():
            self._last += [self._named(seat, actions[seat]) for seat in self._legal]
            self.spiel.apply_actions([actions.get(seat, 0) for seat in range(self.seat_count)])
        else:
            self._play(*actions.values())
        self._go_on()

    def standing(self) -> Standing:
        scores, seats = self.spiel.returns(), range(self.seat_count)
        allies = self._variant.entry.sides
        sides = [0 for _ in seats] if self._variant.cooperative else [*seats]
        sides = [*allies(self.spiel)] if allies else sides
        means = [fmean(scores[each] for each in seats if sides[each] == side) for side in sides]
        ranks = Standing.by_score(means).ranks
        return Standing(ranks, tuple(scores), tuple(sides), score_range=self._variant.score_range)

    def _view(self, viewer: Viewer) -> View:
        """Whose turn it is, and how many steps were taken, can be secrets too."""
        variant, state = self._variant, self.spiel
        view: View = variant.facts | {"over": not self._legal}
        if not self._legal:
            view |= {"returns": state.returns(), "cut_short": not state.is_terminal()}
        if viewer == "full" or not variant.hidden:
            last = [move._asdict() for move in self._last]
            view |= {"state": str(state), "step": self._step, "last": last}
        if viewer == "public":
            if variant.public_string:
                view["public"] = variant.public_string(state)
            return view
        seat = None if viewer == "full" else viewer
        if self._display.moves_are_open:
            view["moves"] = [[*move] for move in self._moves]
        view |= self._display.facts(state, seat)
        if seat is not None:
            view |= variant.strings(state, seat) | variant.tensors(state, seat)
            is_told = variant.rewards_on_the_way or not self._legal
            view["score"] = state.returns()[seat] if is_told else 0.0
            view["labels"] = {str(action): label for action, label in self._labels(seat).items()}
        return view

    def clone(self) -> Self:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        twin.spiel, twin._chance = self.spiel.clone(), copy.deepcopy(self._chance)
        twin._last, twin._moves, twin._labelled = [*self._last], [*self._moves], {**self._labelled}
        return twin

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self.clone()

    def __getstate__(self) -> dict[str, Any]:
        """OpenSpiel's own pickle loads the game again, which can take a second."""
        return vars(self) | {"spiel": self.spiel.serialize()}

    def __setstate__(self, kept: dict[str, Any]) -> None:
        vars(self).update(kept)
        self.spiel = self._variant.game.deserialize_state(kept["spiel"])

    def redraw_hidden(self, seat: int, chance: Chance) -> State:
        twin = self.clone()
        if not self._variant.hidden:
            return twin
        other = redrawn(self._variant, self.spiel, seat, chance)
        if other.history() == self.spiel.history():  # it may have changed the cards in place
            twin.spiel = other
        else:
            # Played again, so that all that this class keeps follows from the other history too.
            twin._begin()
            twin._step = self._step
            for action in other.history():
                twin._list_legal()
                twin._play(action)
        twin._list_legal()
        return twin

    def _begin(self) -> None:
        #: OpenSpiel's own state.
        self.spiel = self._variant.game.new_initial_state()
        self._step = 0
        self._last = []
        #: The seats' moves so far, in a game in which all see them.
        self._moves: list[tuple[int, str]] = []

    def _go_on(self) -> None:
        """Resolve chance, until some seat is to act or the match is over."""
        while self.spiel.is_chance_node():
            outcomes, odds = zip(*self.spiel.chance_outcomes(), strict=True)
            bounds = list(accumulate(odds))
            self._play(outcomes[bisect_right(bounds, self._chance.word() / 2**32 * bounds[-1])])
        self._list_legal()

    def _play(self, action: int) -> None:
        if self.spiel.is_chance_node():
            self._last.append(Move(None, action, self.spiel.action_to_string(action)))
        else:
            self._last.append(move := self._named(seat := self.spiel.current_player(), action))
            if self._display.moves_are_open:
                self._moves.append((seat, self._display.reported(self.spiel, seat, move.label)))
        self.spiel.apply_action(action)

    def _list_legal(self) -> None:
        state = self.spiel
        seats = range(self.seat_count) if state.is_simultaneous_node() else [state.current_player()]
        legal = {seat: sorted(set(state.legal_actions(seat))) for seat in seats if seat >= 0}
        has_time = self._step < self._variant.max_steps
        self._legal = {seat: tuple(ids) for seat, ids in legal.items() if ids and has_time}
        self._labelled: dict[int, dict[int, str]] = {}

    def _named(self, seat: int, action: int) -> Move:
        return Move(seat, action, self._labels(seat)[action])

    def _labels(self, seat: int) -> dict[int, str]:
        if seat not in self._legal:
            return {}
        if seat not in self._labelled:
            legal = self._legal[seat]
            labels = [" ".join(it.split()) for it in self._display.labels(self.spiel, seat, legal)]
            uses = Counter(labels)
            self._labelled[seat] = {
                action: label if label and uses[label] == 1 else f"{label} #{action}".strip()
                for action, label in zip(legal, labels, strict=True)
            }
        return self._labelled[seat]
