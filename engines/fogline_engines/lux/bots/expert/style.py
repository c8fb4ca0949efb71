"""The expert's judgement, as numbers. Worths are in hundredths of a point."""

from typing import NamedTuple

import numpy as np

from fogline_engines.kernels.jit import Record, rule
from fogline_engines.lux.rules.board import MAX_ENERGY, SPAWN_ENERGY

POINT = 100


class Style(NamedTuple):
    """The defaults were tuned by self-play. Other values make sparring partners."""

    # What a unit of energy is worth, in planning a route, to a unit that has none, a new one's,
    # or all that it can hold.
    price_empty: float = 4.0
    price_new: float = 2.5
    price_full: float = 0.8
    #: How many times dearer energy is in a fight.
    fight_price: float = 3.0
    #: Energy loses its worth over the last so many steps of a match.
    spend_steps: float = 20.0

    # What a step on a tile is worth.
    #: On top of its point, for a point tile that is as near to the enemy as to us.
    contested: float = 15.0
    #: How many steps before the middle line that begins.
    front_depth: float = 12.0
    #: The share of a point tile's energy that counts, and the further share at the front.
    quiet_need: float = 0.25
    front_need: float = 0.5
    #: How often a unit leaves a tile that may give points, so as to tell it from the others.
    restless: float = 0.5
    #: For keeping to a goal.
    resolve: float = 3.0
    #: A unit is taken to stay at the end of its route until so many steps from now.
    span: float = 42.0
    #: On top of its chance of a point, for finding out.
    curiosity: float = 50.0
    #: For taking a tile from a weaker enemy, as a share of its point.
    capture: float = 1.3
    #: For relieving a holder under threat, for each unit of energy that it has less.
    relief: float = 0.3
    #: The same for relieving a quiet tile's holder, which has more and could use it elsewhere.
    handover: float = 0.0
    #: The danger from which the stronger unit has the right to a tile, and not the weaker.
    hot: float = -1.0
    #: The energy that a unit wants for the front. With none, a tile there loses this share of
    #: its worth: to a unit on its way, and to its holder.
    ready: float = 200.0
    timidity: float = 0.0
    retreat: float = 0.0
    #: The most that nebula is held to drain on a point tile.
    worst_drain: float = 4.0
    #: For the best place to look for a relic from.
    search: float = 80.0
    #: The chance of a relic in sight at which a place is worth half of that.
    search_half: float = 0.03
    #: The share of it that is lost for each step away.
    search_falloff: float = 0.02
    #: For each enemy in sap range, to a unit with full energy.
    in_range: float = 12.0
    #: Against each step between a spare unit and the front.
    pull: float = 1.5
    #: Against each enemy that can sap the tile, to a unit that one sap would remove.
    exposed: float = 12.0
    #: Against ending up next to a friend, where one sap hits both.
    crowded: float = 12.0
    #: Against standing near a stronger enemy, and for standing near a weaker one.
    shun: float = 40.0
    hunt: float = 15.0

    # Fighting.
    #: A unit of the enemy's energy, in planning prices.
    damage: float = 2.2
    #: The further share of that for a holder, and for an enemy that is nearly drained.
    damage_holder: float = 0.0
    damage_weak: float = 0.0
    #: For each step that a removed holder's successor needs, and the share of it for other units.
    kill: float = 35.0
    kill_spare: float = 0.5
    #: A unit of ours, as a multiple of what an enemy in its place is worth.
    self_regard: float = 1.0
    #: The least chance that a stronger enemy is given of ramming a unit within its reach.
    wariness: float = 0.3
    #: A unit takes on an unseen enemy if it has this much more energy than that is thought to.
    margin: float = 40.0
    #: The weight of the void in choosing a move.
    void: float = 1.0
    #: The chance that an enemy in range saps a unit that stands still, and one that was just hit.
    dodge: float = 0.1
    dodge_again: float = 0.3
    #: How often enemies do so, until this one has had about so many chances.
    usual_saps: float = 0.15
    doubt: float = 1e9
    #: The chance that a sap on a tile hits a friend's neighbour too.
    splash: float = 0.1
    #: The weight of a move that a sap puts off.
    delay: float = 1.0
    #: The weight of enemies that are not in sight, as targets.
    blind: float = 1.0
    #: The most that chance adds to a move, so that it is harder to foresee.
    whim: float = 10.0


STYLE = np.dtype([(name, "f8") for name in Style._fields])


@rule
def energy_price(style: Record, board: Record, energy: int) -> float:
    """Energy is dear to a unit that has little, and worthless as a match ends."""
    if energy < SPAWN_ENERGY:
        low, high, share = style["price_empty"], style["price_new"], energy / SPAWN_ENERGY
    else:
        low, high = style["price_new"], style["price_full"]
        share = (energy - SPAWN_ENERGY) / (MAX_ENERGY - SPAWN_ENERGY)
    return float((low + (high - low) * share) * board["future"])
