"""The order of a step. Each rule is applied to both teams before the next begins."""

from fogline_engines.lux.rules import combat, energy, scoring, units, vision, world

STEP_ORDER = (
    energy.update_field,
    world.reveal_relics,
    units.clear,
    units.move,
    # Combat is judged on the energy that units have at this point, whatever they lose in it.
    combat.aim_sap,
    combat.pay_for_sap,
    combat.suffer_saps,
    combat.collide,
    combat.void,
    units.recharge,
    units.spawn,
    # Teams see before the drift, so their sensor masks go by where the nebula was.
    vision.sense,
    world.drift_tile,
    world.drift_nodes,
    scoring.score,
    scoring.end_step,
)
