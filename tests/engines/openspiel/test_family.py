"""Finding OpenSpiel's games, and their options."""

import re
import subprocess
import sys

import pyspiel
import pytest

from fogline_engines import BadConfig, Seed, UnknownGame, game_names, get_game
from fogline_engines.core.registry import is_installed
from fogline_engines.openspiel import FAMILY
from fogline_engines.openspiel.catalog import CATALOG, FEATURED
from fogline_engines.openspiel.family import VERSION, refusals
from fogline_engines.openspiel.options import Between, Flag, NumberList, OneOf
from tests.harness import ROOT


def test_a_game_is_found_by_name_and_never_listed():
    game = get_game("openspiel.kuhn_poker")
    assert game.name == "openspiel.kuhn_poker" and game is get_game(game.name, 1)
    assert is_installed(game.name) and not is_installed("openspiel.py")
    assert not [name for name in game_names() if "openspiel" in name]


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("openspiel", "name one of them, as openspiel.NAME"),
        ("poker", r"there are .*openspiel\.NAME"),
        ("kuhn_poker", r"did you mean openspiel\.kuhn_poker"),
        ("OpenSpiel.Hearts", r"did you mean openspiel\.hearts"),
        ("openspiel.leduc", r"the nearest are .*openspiel\.leduc_poker"),
        ("openspiel.kuhn_poker(players=3)", "OpenSpiel has no game"),
        ("openspiel.blackjack", "it is for one player"),
        ("openspiel.tarok", "it samples its own chance"),
        ("openspiel.efg_game", "it is read from a file"),
        ("openspiel.misere", "it is made from another game"),
    ],
)
def test_another_name_is_refused_with_the_reason(name, cause):
    with pytest.raises(UnknownGame, match=cause):
        get_game(name)


def test_without_the_extra_or_with_another_version_it_says_what_to_install(monkeypatch):
    monkeypatch.setattr(pyspiel, "__version__", "2.1.0")
    with pytest.raises(UnknownGame, match=r"stored matches.* 2\.1\.0.*open-spiel==2\.0\.2"):
        get_game("openspiel.hearts")
    monkeypatch.setitem(sys.modules, "pyspiel", None)
    with pytest.raises(UnknownGame, match=r"pip install 'fogline\[openspiel\]'"):
        get_game("openspiel.hearts")
    assert f'"open-spiel=={VERSION}"' in (ROOT / "pyproject.toml").read_text()


@pytest.mark.slow
def test_openspiel_is_imported_only_for_one_of_its_games():
    program = """if True:
        import sys
        from fogline_server.offered_games import OfferedGames, is_installed
        assert OfferedGames.parse("").names and is_installed("openspiel.chess")
        assert "pyspiel" not in sys.modules"""
    subprocess.run([sys.executable, "-c", program], check=True)


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("bargaining", {"instances_file": "x"}, "instances_file cannot be set, since it names a f"),
        ("dark_chess", {"fen": "8/8"}, "fen cannot be set, since Fogline has no safe bounds"),
        ("hanabi", {"seed": 1}, "seed cannot be set"),
        ("go", {"board_size": 10**6}, "board_size: must be at most 19"),
        ("go", {"komi": float("nan")}, "komi"),
        ("go", {"size": 9}, r"no option 'size' \(options: board_size, komi\)"),
        ("nim", {"pile_sizes": "1;2),game=(x"}, "must be 1 to 10 whole numbers"),
        ("nim", {"pile_sizes": [1] * 11}, "must be 1 to 10 whole numbers"),
        ("nim", {"pile_sizes": [True]}, "must be 1 to 10 whole numbers"),
        ("holdem", {"small_blind": 3}, "small_blind must be at most big_blind"),
        ("holdem", {"betting": "limit", "players": 5}, "a limit game has at most 4 seats"),
        ("universal_poker", {"numPlayers": 3}, "blind must have a number for each seat: 3"),
        ("universal_poker", {"betting": "limit"}, "maxRaises must have a number for each round"),
        ("universal_poker", {"numSuits": 1, "numRanks": 2}, "2 cards are too few"),
        ("battleship", {"board_width": 4}, "no ship may be longer"),
    ],
)
def test_bad_options_never_reach_openspiel(name, options, cause, capfd):
    with pytest.raises(BadConfig, match=cause):
        get_game(f"openspiel.{name}").read_config(options)
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize("typed", ["[2;3]", "2;3", " 2, 3 ", "2 3", "[2.0;3.0]", [2, 3]])
def test_a_list_is_read_however_it_is_typed(typed):
    assert get_game("openspiel.battleship").read_config({"ship_sizes": typed}).ship_sizes == "[2;3]"


def test_the_number_of_players_is_that_of_the_seats_unless_an_option_fixes_it():
    game = get_game("openspiel.hanabi")
    assert game.start(game.config_model(), Seed.of(0), [None] * 4).view(0)["seats"] == 4
    with pytest.raises(BadConfig, match="takes 3 seats, not 4"):
        game.start(game.read_config({"players": 3}), Seed.of(0), [None] * 4)
    with pytest.raises(BadConfig, match="for 5 seats: 20 cards are too few for 5 hands of 4"):
        game.start(game.read_config({"colors": 2}), Seed.of(0), [None] * 5)


def test_no_option_is_free_text_and_every_default_is_within_its_bounds():
    for name, entry in CATALOG.items():
        assert {*map(type, entry.options.values())} <= {Between, Flag, NumberList, OneOf}
        game = get_game(f"openspiel.{name}")
        assert game.read_config(game.config_model().model_dump()) == game.config_model()


def test_the_manual_lists_every_game_and_each_of_the_nine_has_its_rules():
    page = (ROOT / "docs/games/openspiel-games.md").read_text(encoding="utf-8")
    accepted, refused = page.split("## Refused")
    assert re.findall(r"^\| `(\w+)`", accepted, re.MULTILINE) == list(FAMILY.names)
    # Importing parts of OpenSpiel, as other tests do, registers its games in Python too.
    added = {name for name, why in refusals().items() if "not built into" in why}
    built_in = {name for name in refusals().keys() - added if not name.startswith("python_")}
    assert set(re.findall(r"`(\w+)`", refused)) == built_in
    assert all(len(get_game(f"openspiel.{name}").rules_text({})) > 500 for name in FEATURED)
