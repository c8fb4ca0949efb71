"""The expert's judgement, as numbers. Worths are in hundredths of a point."""

from typing import NamedTuple

import numpy as np

POINT = 100


class Style(NamedTuple):
    """The defaults were tuned by self-play. Other values make sparring partners."""

    # What a unit of energy is worth, in planning a route, to a unit that has none, a new one's,
    # or all that it can hold.
    price_empty: float = 8.0
    price_new: float = 7.5
    price_full: float = 1.8
    #: How many times dearer energy is in a fight.
    fight_price: float = 1.6
    #: Energy loses its worth over the last so many steps of a match.
    spend_steps: float = 17.0

    # What a step on a tile is worth.
    #: On top of its point, for a point tile that is as near to the enemy as to us.
    contested: float = 21.0
    #: How many steps before the middle line that begins.
    front_depth: float = 16.0
    #: The share of a point tile's energy that counts, and the further share at the front.
    quiet_need: float = 0.45
    front_need: float = 1.0
    #: How often a unit leaves a tile that may give points, so as to tell it from the others.
    restless: float = 0.44
    #: For keeping to a goal.
    resolve: float = 5.6
    #: A unit is taken to stay at the end of its route until so many steps from now.
    span: float = 42.0
    #: The share of energy's price that is left by then, as the unit will have gained some.
    stay_price: float = 0.6
    #: On top of its chance of a point, for finding out.
    curiosity: float = 25.0
    #: For taking a tile from a weaker enemy, as a share of its point.
    capture: float = 1.6
    #: For relieving a holder under threat, for each unit of energy that it has less.
    relief: float = 0.58
    #: The same for relieving a quiet tile's holder, which has more and could use it elsewhere.
    handover: float = 0.3
    #: The danger from which the stronger unit has the right to a tile, and not the weaker.
    hot: float = 0.6
    #: The energy that a unit wants for the front. With none, a tile there loses this share of
    #: its worth: to a unit on its way, and to its holder.
    ready: float = 210.0
    timidity: float = 1.7
    retreat: float = 0.46
    #: The most that nebula is held to drain on a point tile.
    worst_drain: float = 2.9
    #: For the best place to look for a relic from.
    search: float = 55.0
    #: The further share of that and of `curiosity` as an episode begins, for its later matches.
    foresight: float = 0.5
    #: The chance of a relic in sight at which a place is worth half of that.
    search_half: float = 0.048
    #: The share of it that is lost for each step away.
    search_falloff: float = 0.013
    #: For each enemy in sap range, to a unit with full energy.
    in_range: float = 16.0
    #: Against each step between a spare unit and the front.
    pull: float = 1.3
    #: Against each enemy that can sap the tile, to a unit that one sap would remove.
    exposed: float = 6.5
    #: Against ending up next to a friend, where one sap hits both.
    crowded: float = 9.2
    #: Against standing near a stronger enemy, and for standing near a weaker one.
    shun: float = 76.0
    hunt: float = 17.0

    # Fighting.
    #: A unit of the enemy's energy, in planning prices.
    damage: float = 14.0
    #: The further share of that for a holder, and for an enemy that is nearly drained.
    damage_holder: float = 0.26
    damage_weak: float = 0.28
    #: For each step that a removed holder's successor needs, and the share of it for other units.
    kill: float = 16.0
    kill_spare: float = 0.35
    #: For the points that are lost until a friend takes a removed holder's place.
    vacancy: float = 150.0
    #: A unit of ours, as a multiple of what an enemy in its place is worth.
    self_regard: float = 0.55
    #: The least chance that a stronger enemy is given of ramming a unit within its reach.
    wariness: float = 0.55
    #: A unit takes on an unseen enemy if it has this much more energy than that is thought to.
    margin: float = 18.0
    #: The weight of the void in choosing a move.
    void: float = 1.3
    #: The chance that an enemy in range saps a unit that stands still, and one that was just hit.
    dodge: float = 0.047
    dodge_again: float = 0.2
    #: How often enemies do so, until this one has had about so many chances.
    usual_saps: float = 0.15
    doubt: float = 40.0
    #: The chance that a sap on a tile hits a friend's neighbour too.
    splash: float = 0.28
    #: The weight of a move that a sap puts off.
    delay: float = 2.0
    #: The weight of enemies that are not in sight, as targets.
    blind: float = 0.75
    #: The most that chance adds to a move, so that it is harder to foresee.
    whim: float = 7.3


STYLE = np.dtype([(name, "f8") for name in Style._fields])
