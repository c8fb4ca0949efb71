import json

import pytest

from fogline_engines import BadConfig
from fogline_engines.hexwar import GAME, HexwarEnv
from fogline_engines.hexwar.formats.scenario import read_scenario
from fogline_engines.hexwar.formats.scenario_files import load_scenario
from tests.engines.hexwar.support import GUN, carrier, enemy, own, save, scenario, tank


@pytest.mark.parametrize(
    ("unit", "refusal"),
    [
        (tank("X", (2, 2)), r"entry 2 \('X'\), pos: 'A' already stands on \(2, 2\)"),
        (tank("X", (7, 0)), r"pos: \(7, 0\) is not on the map"),
        (tank("X", (0, 0), move_type="ship"), "pos: ship cannot enter the plain"),
        (tank("X"), "pos: give either pos or carried_by"),
        (tank("X", (0, 0), carried_by="A"), "pos: give either pos or carried_by"),
        (tank("X", (0, 0), move_type="hover"), "move_type: 'hover' is not one of: foot, wheel"),
        (tank("X", (0, 0), faction_id=1), "faction_id: team 0 is already in faction 0"),
        (tank("X", (0, 0), team=8), "team_id: must be less than 8"),
        (tank("X", (0, 0), defense=1.5), "defense: must be a whole number"),
        (tank("X", (0, 0), defense=True), "defense: should be a number"),
        (tank("X", (0, 0), max_fuel=1001), "max_fuel: must be at most 1000"),
        (tank("X", (0, 0), max_fuel=float("nan")), "max_fuel"),
        (tank("X", (0, 0), mobility=None), "mobility: Field required"),
        (tank("X", (0, 0), mobility=500), "mobility: .* limit of 100,000 action ids"),
        (tank("X", (0, 0), endurance=0), "endurance: must be above 0"),
        (tank("X", (0, 0), fuel=11), "fuel: 11 is more than its maximum of 10"),
        (tank("X", (0, 0), current_weapon="laser"), "current_weapon: 'laser' is not one of"),
        (tank("X", (0, 0), switchable_weapons=[GUN, GUN]), "two weapons have one name"),
        (
            tank("X", (0, 0), switchable_weapons=[GUN | {"strike_types": ["tank"]}]),
            "switchable_weapons.0.strike_types: 'tank' is not one of",
        ),
        (tank("X", carried_by="nobody"), "carried_by: there is no unit 'nobody'"),
        (tank("X", carried_by="X"), "carried_by: 'X' does not stand on the map"),
        (tank("X", carried_by="A"), "carried_by: 'A' is not a friendly carrier for a tank"),
    ],
)
def test_a_bad_unit_is_refused_with_file_entry_and_field(unit, refusal):
    with pytest.raises(BadConfig, match=refusal) as error:
        GAME.read_config({"scenario": scenario(unit)})
    assert "AgentsInfo.json, entry 2 ('X'), " in str(error.value)


def plain_at(*places):
    return [{"pos": place, "terrain_type": "plain"} for place in places]


@pytest.mark.parametrize(
    ("changes", "refusal"),
    [
        ({"units": [own(), own((0, 0)), enemy()]}, r"entry 2 \('A'\), agent_id: an earlier"),
        ({"units": [own()]}, "AgentsInfo.json, faction_id: .* at least two factions"),
        ({"units": [own(), enemy((-1, -1))]}, "team 1 has no unit in play"),
        ({"units": [own(), tank("X", (0, 0), team=3)]}, "team 1 has no unit in play"),
        ({"units": [own(None, carried_by="C"), carrier(capacity=0), enemy()]}, "'C' is full"),
        ({"units": [own(), 7]}, "AgentsInfo.json, entry 2, should be an object"),
        ({"units": [own()] * 1001}, "AgentsInfo.json: has 1,001 entries, and the limit is 1,000"),
        ({"map": plain_at([0, 0], {"q": 0, "r": 0})}, r"MapInfo.json, entry 2, pos: .* twice"),
        ({"map": plain_at([0, -1])}, "MapInfo.json, entry 1, pos: q and r run from 0 to 255"),
        ({"map": plain_at([0, 0]) * 16385}, "the limit is 16,384"),
        ({"map": [{"pos": [0, 0], "terrain_type": "lava"}]}, "entry 1, terrain_type: 'lava'"),
        ({"map": []}, "MapInfo.json: lists no hexes"),
        ({"map": "/a/path"}, "MapInfo.json: should be a list"),
        ({"terrain": {"plain": {"track": 0.5}}}, "Terrain.json, plain.track: .* whole number"),
        ({"terrain": {"plain": {"track": 1}, "Plain": {}}}, "Terrain.json: two names differ"),
        ({"data_path": "/a/path"}, "a scenario has map, units and terrain, not 'data_path'"),
    ],
)
def test_a_bad_scenario_is_refused(changes, refusal):
    with pytest.raises(BadConfig, match=refusal):
        GAME.read_config({"scenario": scenario() | changes})


def test_a_config_never_reads_a_path(tmp_path):
    with pytest.raises(BadConfig, match="no built-in scenario is called"):
        GAME.read_config({"scenario": str(save(tmp_path, scenario()))})


def test_only_a_scenario_of_ones_own_is_hidden_config(tmp_path):
    data = GAME.load_option("scenario", save(tmp_path, scenario(enemy(name="Secret"))))
    custom, built_in = (GAME.read_config({"scenario": each}) for each in (data, "front"))
    assert (custom.fixes_hidden_part, built_in.fixes_hidden_part) == (True, False)
    assert "Secret" in json.dumps(custom.model_dump(mode="json"))
    assert GAME.read_config(custom.model_dump(mode="json")) == custom
    public = GAME.public_config(custom)
    assert set(public) == {"scenario", "team_id", "max_episode_steps", "war_fog", "factions", "map"}
    assert (public["scenario"], public["max_episode_steps"]) == ("custom", 1000)
    assert GAME.seat_range(built_in) == (4, 4, 4)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_as_people_save_them_load_like_clean_ones(tmp_path, encoding):
    clean = scenario(own(name="Танк 戦車 🛡", current_weapon="flak"), carrier())
    for part, name in {"map": "mapinfo.JSON", "units": "AgentsInfo.json"}.items():
        text = json.dumps(clean[part], indent=2, ensure_ascii=False).replace("\n", "\r\n")
        for rounded, typed in {
            '"plain"': '"Plain "',
            '"track"': '"TRACK"',
            '"air"': '"ａｉｒ"',
            "Танк ": "Танк\xa0\\u0000",
            '"agent_type": "tank"': '"Agent_Type": "Tank", "colour": "green"',
            '"current_weapon": "flak"': '"current_weapon": "Flak"',
            '"defense": 1': '"defense": 1.0, "fuel": null',
            '"mobility": 2': '"mobility": "2"',
        }.items():
            text = text.replace(rounded, typed)
        (tmp_path / name).write_bytes(text.encode(encoding))
    loaded, expected = load_scenario(tmp_path), read_scenario(clean)
    assert (loaded.units, loaded.board.terrain) == (expected.units, expected.board.terrain)


@pytest.mark.parametrize(
    ("content", "refusal"),
    [
        (b'[\n{"pos": [0, 0],}]', "MapInfo.json, line 2, column 1[56]: not valid JSON"),
        ('["é"]'.encode("cp1252"), "MapInfo.json: it is not Unicode text; save it as UTF-8"),
        (b"[" * 100_000, "MapInfo.json: it is nested too deeply"),
        (b" " * (8 * 2**20 + 1), "MapInfo.json: is larger than the limit of 8 MiB"),
        (None, "has no MapInfo.json"),
    ],
    ids=["comma", "code page", "deep", "large", "missing"],
)
def test_an_unreadable_file_is_named(tmp_path, content, refusal):
    path = save(tmp_path, scenario()) / "MapInfo.json"
    path.unlink()
    if content:
        path.write_bytes(content)
    with pytest.raises(BadConfig, match=refusal):
        load_scenario(tmp_path)


def test_a_terrain_file_replaces_the_table_and_codes_match_as_text(tmp_path):
    coded = {"move_type": 7, "switchable_weapons": [GUN | {"strike_types": [7]}]}
    data = scenario(own(**coded), enemy(**coded))
    data["map"] = [each | {"terrain_type": 1} for each in data["map"]]
    env = HexwarEnv(save(tmp_path, data | {"terrain": {"1": {"7": 2}}}))
    assert env.legal_action_ids == list(range(7))


def test_a_folder_with_a_repeated_key_opens_as_it_always_has(tmp_path):
    save(tmp_path, scenario(tank("X", (0, 0))))
    clean, units = load_scenario(tmp_path), tmp_path / "AgentsInfo.json"
    text = units.read_text(encoding="utf-8")
    units.write_text(text.replace('"defense"', '"defense": "old", "defense"'), encoding="utf-8")
    assert '"defense"' in text and load_scenario(tmp_path).units == clean.units
