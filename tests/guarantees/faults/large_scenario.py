"""A Hexwar scenario that is costly to host."""


def large_scenario(side, units_per_team=50):
    gun = {"name": "gun", "damage": 1, "attack_range": 2, "max_ammo": 1, "strike_types": ["track"]}
    tank = {"agent_type": "tank", "move_type": "track", "switchable_weapons": [gun]}
    tank |= {"max_endurance": 1000, "max_fuel": 1000, "mobility": 6, "defense": 1}
    tank |= {"info_level": 6, "stealth_level": 0}
    return {
        "map": [{"pos": [q, r], "terrain_type": "plain"} for q in range(side) for r in range(side)],
        "units": [
            tank
            | {"agent_id": f"{team}-{n}", "team_id": team, "faction_id": team}
            | {"pos": [2 * n, (side - 1) * team]}
            for team in (0, 1)
            for n in range(units_per_team)
        ],
    }
