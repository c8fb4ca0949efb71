"""The expert's judgement, as numbers. Worths are in hundredths of a point."""

from typing import NamedTuple

import numpy as np

POINT = 100


class Style(NamedTuple):
    """The defaults were tuned by self-play. Other values make sparring partners."""

    # What a unit of energy is worth, in planning a route, to a unit that has none, a new one's,
    # or all that it can hold.
    price_empty: float = 10.0
    price_new: float = 15.0
    price_full: float = 1.3
    #: How many times dearer energy is in a fight.
    fight_price: float = 1.3
    #: Energy loses its worth over the last so many steps of a match.
    spend_steps: float = 50.0

    # What a step on a tile is worth.
    #: On top of its point, for a point tile at the front.
    contested: float = 6.3
    #: The front lies within this share of sap range of the enemy's tiles. It fades over so many.
    front_reach: float = 0.8
    front_depth: float = 9.8
    #: The share of a point tile's energy that counts, and the further share at the front.
    quiet_need: float = 0.75
    front_need: float = 1.5
    #: How often a unit leaves a tile that may give points, so as to tell it from the others.
    restless: float = 0.36
    #: For keeping to a goal.
    resolve: float = 8.4
    #: A unit is taken to stay at the end of its route until so many steps from now.
    span: float = 34.0
    #: The share of energy's price that is left by then, as the unit will have gained some.
    stay_price: float = 0.51
    #: On top of its chance of a point, for finding out.
    curiosity: float = 28.0
    #: For taking a tile from a weaker enemy, as a share of its point.
    capture: float = 2.6
    #: For relieving a holder under threat, for each unit of energy that it has less.
    relief: float = 0.2
    #: The energy that a unit wants for the front. With none, a tile there loses this share of
    #: its worth: to a unit on its way, and to its holder.
    ready: float = 220.0
    timidity: float = 2.5
    retreat: float = 0.78
    #: The most that nebula is held to drain on a point tile.
    worst_drain: float = 1.9
    #: For the best place to look for a relic from.
    search: float = 47.0
    #: The further share of that and of `curiosity` as an episode begins, for its later matches.
    foresight: float = 0.32
    #: How many times `search`, while no relic is known, or the enemy scores at one that is not.
    urgent_search: float = 2.8
    #: The chance of a relic in sight at which a place is worth half as much.
    search_half: float = 0.059
    #: The share of that worth which is lost for each step away.
    search_falloff: float = 0.06
    #: For each enemy in sap range, to a unit with full energy.
    in_range: float = 45.0
    #: Against each step between a spare unit and the front.
    pull: float = 2.0
    #: Against each enemy that can sap the tile, to a unit that one sap would remove.
    exposed: float = 5.1
    #: Against ending up next to a friend, where one sap hits both.
    crowded: float = 7.6
    #: Against standing near a stronger enemy, and for standing near a weaker one.
    shun: float = 48.0
    hunt: float = 9.8

    # Fighting.
    #: A unit of the enemy's energy, before `fight_price`.
    damage: float = 18.0
    #: The further share of that for a holder, and for an enemy that is nearly drained.
    damage_holder: float = 0.24
    damage_weak: float = 0.2
    #: For each step that a removed holder's successor needs, and the share of it for other units.
    kill: float = 19.0
    kill_spare: float = 0.5
    #: For the points that are lost until a friend takes a removed holder's place.
    vacancy: float = 110.0
    #: A unit of ours, as a multiple of what an enemy in its place is worth.
    self_regard: float = 0.85
    #: The least chance that a stronger enemy is given of ramming a unit within its reach.
    wariness: float = 0.74
    #: A unit takes on an unseen enemy if it has this much more energy than that is thought to.
    margin: float = 15.0
    #: The weight of the void in choosing a move.
    void: float = 0.81
    #: The chance that an enemy in range saps a unit that stands still, and one that was just hit.
    dodge: float = 0.06
    dodge_again: float = 0.17
    #: An enemy's saps for each chance to sap, and for how many chances that is believed.
    usual_saps: float = 0.15
    doubt: float = 40.0
    #: The weight of standing beside a friend under threat, where one sap hits both.
    splash: float = 0.53
    #: The weight of a move that a sap puts off.
    delay: float = 3.7
    #: The weight of enemies that are not in sight, as targets.
    blind: float = 0.99
    #: The most that chance adds to a move, so that it is harder to foresee.
    whim: float = 13.0


STYLE = np.dtype([(name, "f8") for name in Style._fields])
