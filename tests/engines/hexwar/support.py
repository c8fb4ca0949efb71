"""The setting of the worked examples: tanks on a plain of 7 by 7."""

import json

from fogline_engines import Chance, Seed
from fogline_engines.hexwar import GAME, HexwarEnv

GROUND = ["foot", "wheel", "track"]
GUN = {"name": "gun", "damage": 5, "attack_range": 2, "max_ammo": 3, "strike_types": GROUND}
FLAK = {"name": "flak", "damage": 4, "attack_range": 1, "max_ammo": 2, "strike_types": ["air"]}


def tank(agent_id, pos=None, team=0, **changes):
    return {
        "agent_id": agent_id,
        "name": "Tank",
        "team_id": team,
        "faction_id": team % 2,
        "agent_type": "tank",
        "move_type": "track",
        "pos": pos and list(pos),
        "max_endurance": 10,
        "max_fuel": 10,
        "mobility": 2,
        "defense": 1,
        "info_level": 3,
        "stealth_level": 0,
        "switchable_weapons": [GUN, FLAK],
    } | changes


def own(pos=(2, 2), **changes):
    return tank("A", pos, **changes)


def enemy(pos=(6, 6), **changes):
    return tank("E", pos, team=1, **changes)


def carrier(pos=(3, 2), capacity=1, gives=None, agent_id="C", **changes):
    hangar = {"capacity": capacity, "available_types": ["tank"], **(gives or {})}
    return tank(
        agent_id, pos, **{"mobility": 1, "switchable_weapons": [], "hangar": hangar} | changes
    )


def supplier(pos=(3, 2), agent_id="S", team=0, **amounts):
    return tank(agent_id, pos, team, supply=amounts, mobility=0, switchable_weapons=[])


def scenario(*units, ground=None, size=7):
    """A and E are there unless others take their ids."""
    given = {unit["agent_id"] for unit in units}
    first, last = ([] if unit["agent_id"] in given else [unit] for unit in (own(), enemy()))
    hexes = [
        {"pos": [q, r], "terrain_type": terrain}
        for q in range(size)
        for r in range(size)
        if (terrain := (ground or {}).get((q, r), "plain"))
    ]
    return {"map": hexes, "units": [*first, *units, *last]}


def field(*units, ground=None, **options):
    return HexwarEnv(scenario=scenario(*units, ground=ground), **options)


def hosted(data, **options):
    config = GAME.read_config({"scenario": data, **options})
    return GAME.start(config, Seed.of(0), [None] * GAME.seat_range(config).default)


def order(kind, agent_id="A", **fields):
    return {"action_type": kind, "agent_id": agent_id, **fields}


def play(env, *actions):
    """Take legal actions, and return the last one's outcome."""
    for action in actions:
        outcome = env.step(action)
        assert "exception" not in outcome[4], outcome[4]
    return outcome


def facts(env, agent_id, *names):
    card = env.get_agent(agent_id)
    return tuple(card[name] for name in names)


def report(agent_id, pos, **changes):
    return {
        "agent_id": agent_id,
        "pos": {"q": pos[0], "r": pos[1]},
        "fuel": 10,
        "endurance": 10,
        "commenced_action": False,
        "current_weapon": "gun",
        "ammo": 3,
    } | changes


def save(folder, data):
    names = {"map": "MapInfo.json", "units": "AgentsInfo.json", "terrain": "Terrain.json"}
    for part, content in data.items():
        (folder / names[part]).write_text(json.dumps(content), encoding="utf-8")
    return folder


def melee(seed):
    """Three crowded factions, with fractions, carriers, suppliers and rough ground."""
    chance = Chance(Seed.of(seed))
    places = [(q, r) for q in range(7) for r in range(7)]
    chance.shuffle(places)
    rough = {place: chance.choice(["forest", "swamp", "sea", None]) for place in places[-12:]}
    units = []
    for number, place in enumerate(places[:16]):
        team = number % 4
        extras = [
            {},
            {"move_type": "air", "max_endurance": 3.3},
            {"supply": {"add_fuel": 1.5, "add_ammo": 1}},
            {"hangar": {"capacity": 2, "available_types": ["tank"], "add_fuel": 0}},
        ]
        changes = {
            "faction_id": team % 3,
            "mobility": chance.choice([1, 2, 2.5, 3]),
            "stealth_level": chance.below(4),
            "info_level": chance.below(4),
            "switchable_weapons": [GUN | {"damage": 4.1}, FLAK],
        }
        agent_id = {0: "A", 1: "E"}.get(number, f"u{number}")
        units.append(tank(agent_id, place, team, **changes | chance.choice(extras)))
    return scenario(*units, ground=rough)
