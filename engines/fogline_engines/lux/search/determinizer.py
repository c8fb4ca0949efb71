"""A sample starts as a new episode. What the seat knows is written over it."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from fogline_engines.core.chance import Chance, Seed
from fogline_engines.core.contract import State, View
from fogline_engines.core.search import GuardedDeterminizer
from fogline_engines.kernels.jit import Record
from fogline_engines.lux.episodes import Episodes
from fogline_engines.lux.inference.records import NODE_SPEEDS, TILE_SPEEDS
from fogline_engines.lux.inference.seat import SeatKnowledge
from fogline_engines.lux.redraw import show_as_sensed, stand_nodes
from fogline_engines.lux.rules.board import ASTEROID, CELLS, EMPTY, NEBULA, TEAMS
from fogline_engines.lux.rules.draws import draw_ahead
from fogline_engines.lux.rules.parameters import (
    NODE_DRIFT_SPEED,
    PARAMETERS,
    SENSOR_RANGE,
    TILE_DRIFT_SPEED,
    EpisodeConfig,
)
from fogline_engines.lux.rules.world import drift_nodes
from fogline_engines.lux.search.relics import draw_relics
from fogline_engines.lux.search.units import draw_units
from fogline_engines.lux.state import LuxState


class LuxDeterminizer(GuardedDeterminizer):
    def __init__(self, config: Mapping[str, Any], seat: int) -> None:
        super().__init__(seat, TEAMS)
        self._rules = config["rules"]
        self._sensor_range = config[PARAMETERS[SENSOR_RANGE].name]
        self._knowledge = SeatKnowledge(config, self.seat)

    def _is_own(self, view: View) -> bool:
        """A view names no seat, but all that it senses is in range of that seat's units."""
        if "sensor_mask" not in view and "match_steps" in view:
            return False
        own = np.asarray(view["units_mask"][self.seat], dtype=bool)
        positions = np.asarray(view["units"]["position"][self.seat])[own]
        apart = abs(np.argwhere(view["sensor_mask"])[:, None] - positions).max(axis=2)
        return bool((apart <= self._sensor_range).any(axis=1).all())

    def _moment(self, view: View) -> int:
        return int(view["steps"])

    def _observe(self, view: View) -> None:
        self._knowledge.observe(view)

    def _sample(self, seed: Seed) -> State:
        known, chance = self._knowledge.record, Chance(seed.derive("hidden"))
        sensed = self._knowledge.observations.sensor_mask[0, self.seat].astype(bool)
        episodes = Episodes.single()
        episodes.reset(0, EpisodeConfig(self._rules, self._draw_parameters(chance)), seed)
        episode = episodes.records[0]
        if known["steps"] > 0:
            for name in ("steps", "match_steps", "team_points", "team_wins"):
                episode[name] = known[name]
            _draw_terrain(episode, known)
            draw_relics(episode, known, sensed, chance)
            _draw_nodes(episode, known, chance)
            draw_units(episode, known, sensed, chance)
            show_as_sensed(episodes, self.seat, sensed)
        return LuxState(episodes, 0)

    def _draw_parameters(self, chance: Chance) -> tuple[int, ...]:
        """Each from the values that are left. The best guess stands in for one fixed at another."""
        known, values = self._knowledge.record, []
        speeds = {
            TILE_DRIFT_SPEED: _members(TILE_SPEEDS, known["tile_speeds"]),
            NODE_DRIFT_SPEED: _members(NODE_SPEEDS, known["node_speeds"]),
        }
        for index, each in enumerate(PARAMETERS):
            allowed = range(known["params_low"][index], int(known["params_high"][index]) + 1)
            left = [v for v in getattr(each, self._rules) if v in speeds.get(index, allowed)]
            values.append(chance.choice(left) if left else int(known["params"][index]))
        return tuple(values)


def _members(values: tuple[int, ...], bits: int) -> list[int]:
    return [value for index, value in enumerate(values) if bits >> index & 1]


def _draw_terrain(episode: Record, known: Record) -> None:
    """The tiles seen, where the sample's own drift has taken them. The rest stay as drawn."""
    speed = TILE_SPEEDS.index(episode["params"][TILE_DRIFT_SPEED])
    seen = known["terrain_if"][speed * CELLS : (speed + 1) * CELLS]
    for tile in (EMPTY, NEBULA, ASTEROID):
        episode["tile_type"][seen == 1 << tile] = tile


def _draw_nodes(episode: Record, known: Record, chance: Chance) -> None:
    fields = np.flatnonzero(np.unpackbits(known["fields"].view(np.uint8), bitorder="little"))
    stand_nodes(episode, int(chance.choice(fields.tolist())))
    # Nodes that moved in the last step show in the field only after the next.
    episode["steps"] -= 1
    drift_nodes(episode)
    episode["steps"] += 1
    draw_ahead(episode, int(episode["steps"]))
