"""The expert's judgement, as numbers. Worths are in hundredths of a point."""

from typing import NamedTuple

import numpy as np

POINT = 100


class Style(NamedTuple):
    """The defaults were tuned by self-play. Other values make sparring partners."""

    # What a unit of energy is worth, in planning a route, to a unit that has none, a new one's,
    # or all that it can hold.
    price_empty: float = 11.0
    price_new: float = 12.0
    price_full: float = 1.2
    #: How many times dearer energy is in a fight.
    fight_price: float = 1.4
    #: Energy loses its worth over the last so many steps of a match.
    spend_steps: float = 28.0

    # What a step on a tile is worth.
    #: On top of its point, for a point tile at the front.
    contested: float = 14.0
    #: The front is within this share of sap range of the enemy's tiles, and fades over so many more.
    front_reach: float = 0.5
    front_depth: float = 6.0
    #: The share of a point tile's energy that counts, and the further share at the front.
    quiet_need: float = 0.3
    front_need: float = 1.0
    #: How often a unit leaves a tile that may give points, so as to tell it from the others.
    restless: float = 0.4
    #: For keeping to a goal.
    resolve: float = 8.6
    #: A unit is taken to stay at the end of its route until so many steps from now.
    span: float = 36.0
    #: The share of energy's price that is left by then, as the unit will have gained some.
    stay_price: float = 0.41
    #: On top of its chance of a point, for finding out.
    curiosity: float = 28.0
    #: For taking a tile from a weaker enemy, as a share of its point.
    capture: float = 2.0
    #: For relieving a holder under threat, for each unit of energy that it has less.
    relief: float = 0.35
    #: The energy that a unit wants for the front. With none, a tile there loses this share of
    #: its worth: to a unit on its way, and to its holder.
    ready: float = 190.0
    timidity: float = 2.5
    retreat: float = 0.74
    #: The most that nebula is held to drain on a point tile.
    worst_drain: float = 1.7
    #: For the best place to look for a relic from.
    search: float = 36.0
    #: The further share of that and of `curiosity` as an episode begins, for its later matches.
    foresight: float = 0.37
    #: How many times that, while no relic is known, or the enemy scores at one that is not.
    urgent_search: float = 3.0
    #: The chance of a relic in sight at which a place is worth half of that.
    search_half: float = 0.041
    #: The share of it that is lost for each step away.
    search_falloff: float = 0.033
    #: For each enemy in sap range, to a unit with full energy.
    in_range: float = 26.0
    #: Against each step between a spare unit and the front.
    pull: float = 1.3
    #: Against each enemy that can sap the tile, to a unit that one sap would remove.
    exposed: float = 10.0
    #: Against ending up next to a friend, where one sap hits both.
    crowded: float = 7.7
    #: Against standing near a stronger enemy, and for standing near a weaker one.
    shun: float = 69.0
    hunt: float = 9.5

    # Fighting.
    #: A unit of the enemy's energy, in planning prices.
    damage: float = 18.0
    #: The further share of that for a holder, and for an enemy that is nearly drained.
    damage_holder: float = 0.24
    damage_weak: float = 0.22
    #: For each step that a removed holder's successor needs, and the share of it for other units.
    kill: float = 18.0
    kill_spare: float = 0.18
    #: For the points that are lost until a friend takes a removed holder's place.
    vacancy: float = 76.0
    #: A unit of ours, as a multiple of what an enemy in its place is worth.
    self_regard: float = 0.84
    #: The least chance that a stronger enemy is given of ramming a unit within its reach.
    wariness: float = 0.7
    #: A unit takes on an unseen enemy if it has this much more energy than that is thought to.
    margin: float = 21.0
    #: The weight of the void in choosing a move.
    void: float = 1.1
    #: The chance that an enemy in range saps a unit that stands still, and one that was just hit.
    dodge: float = 0.029
    dodge_again: float = 0.19
    #: How often enemies do so, until this one has had about so many chances.
    usual_saps: float = 0.15
    doubt: float = 40.0
    #: The chance that a sap on a tile hits a friend's neighbour too.
    splash: float = 0.44
    #: The weight of a move that a sap puts off.
    delay: float = 2.7
    #: The weight of enemies that are not in sight, as targets.
    blind: float = 0.74
    #: The most that chance adds to a move, so that it is harder to foresee.
    whim: float = 9.7


STYLE = np.dtype([(name, "f8") for name in Style._fields])
