"""A hosted match of Hexwar."""

import copy
from collections.abc import Mapping, Sequence
from typing import Self

from fogline_engines.core.chance import Chance
from fogline_engines.core.contract import Standing, State, View, Viewer
from fogline_engines.core.guarded import GuardedState
from fogline_engines.hexwar.actions import checked_id
from fogline_engines.hexwar.redraw import redraw
from fogline_engines.hexwar.rules.action_ids import END_OF_TURN_ID
from fogline_engines.hexwar.rules.legality import legal_ids
from fogline_engines.hexwar.rules.play import Battle
from fogline_engines.hexwar.views import Views


class HexwarState(GuardedState):
    def __init__(self, battle: Battle, views: Views) -> None:
        self.seat_count = len(battle.factions)
        self._battle = battle
        self._views = views

    @property
    def to_act(self) -> tuple[int, ...]:
        return () if self._battle.done_reason else (self._battle.team,)

    def _view(self, viewer: Viewer) -> View:
        return self._views.view(viewer)

    def legal(self, seat: int) -> Sequence[int]:
        return legal_ids(self._battle.knowledge(seat))

    def check(self, seat: int, action: object) -> int:
        """The rules refuse a seat that is not to act themselves, with a reason's code."""
        return checked_id(self._battle.knowledge(seat), action)

    def default_action(self, seat: int) -> int:
        return END_OF_TURN_ID

    def _apply(self, actions: Mapping[int, int]) -> None:
        self._battle.play(actions[self._battle.team])
        self._views.update()

    def standing(self) -> Standing:
        """The factions that still have units share first place. A score is the damage dealt."""
        battle = self._battle
        sides = tuple(faction for _, faction in sorted(battle.factions.items()))
        living = battle.living_factions
        behind = 1 + sum(side in living for side in sides)
        ranks = tuple(1 if side in living else behind for side in sides)
        return Standing(ranks, tuple(battle.accum_reward), sides)

    def clone(self) -> Self:
        other = copy.copy(self)
        other._battle = self._battle.copy()
        other._views = self._views.for_copy(other._battle)
        return other

    def redraw_hidden(self, seat: int, chance: Chance) -> State:
        other = redraw(self._battle, self._battle.factions[seat], chance)
        return HexwarState(other, self._views.for_battle(other))
