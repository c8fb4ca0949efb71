import pytest
import sqlalchemy as sa

from fogline_engines import game_names
from fogline_server.errors import CannotStart
from fogline_server.offered_games import OfferedGames
from fogline_server.warm_up import unfinished_games
from tests.harness import ADMIN_TOKEN, Server, fogline

NOT_OFFERED = "this server does not offer pennies; it offers hexwar"


@pytest.mark.parametrize("setting", ["lux,pennies", " Pennies , LUX ", ",lux,,pennies,lux,"])
def test_names_are_read_as_people_type_them(setting):
    assert OfferedGames.parse(setting).names == ("lux", "pennies")


@pytest.mark.parametrize("setting", ["", " ", ", ,"])
def test_no_name_means_every_installed_game(setting):
    assert list(OfferedGames.parse(setting).names) == game_names()


@pytest.mark.parametrize("setting", ["pennies,chess", "lux pennies", "lux;pennies"])
def test_an_unknown_name_is_refused_with_the_installed_ones(setting):
    with pytest.raises(CannotStart, match=f"with commas: {', '.join(game_names())}"):
        OfferedGames.parse(setting)


@pytest.mark.parametrize("command", [["serve", "--port", 0], ["compile"]])
def test_an_unknown_name_stops_the_command(command, tmp_path):
    run = fogline(*command, games="chess", data_dir=tmp_path / "data")
    assert run.returncode == 1 and "FOGLINE_GAMES: no game is called 'chess'" in run.stderr
    assert "Traceback" not in run.stderr and not (tmp_path / "data").exists()


@pytest.mark.slow
def test_only_the_offered_games_are_imported(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    with Server(tmp_path, games="pennies") as server:
        assert [game["name"] for game in server.get("/games")] == ["pennies"]
        assert [ladder["game"] for ladder in server.get("/ladders")] == ["pennies"]
        served = server.process.output
    for imports in (served, fogline("compile", games="pennies").stderr):
        assert [name for name in game_names() if f"fogline_engines.{name}" in imports] == [
            "pennies"
        ]


def games_to_warm_up(server):
    """Those that the next start loads, whatever it offers."""
    engine = sa.create_engine(f"sqlite:///{server.folder}/data/fogline.db", poolclass=sa.NullPool)
    with engine.connect() as connection:
        return unfinished_games(connection)


async def test_a_game_that_is_no_longer_offered_starts_nothing_and_loses_nothing(tmp_path):
    with Server(tmp_path, games="pennies") as server:
        name, token = server.register()
        house = f"house:{server.get('/games/pennies')['house_bots'][0]}"
        options = {"config": {"rounds": 1}, "clock": {"first_move_ms": 600_000}}
        finished = server.wait_until_over(server.start_match("pennies", [house, house]))
        assert games_to_warm_up(server) == set()
        live = server.start_match("pennies", [name, house], **options)
        assert games_to_warm_up(server) == {"pennies"}
        cup = server.post("/tournaments", ADMIN_TOKEN, name="Cup", game="pennies", start="manual")
        lobby = server.post("/lobbies", ADMIN_TOKEN, game="pennies", seats=[None, None])["id"]
        replay = server.request("GET", f"/matches/{finished['id']}/replay").raise_for_status()
        server.settings["games"] = "hexwar"
        server.restart()

        assert server.get("/games/pennies")["title"] == "Pennies"
        assert server.get("/lobbies") == []
        assert [each["id"] for each in server.get("/matches")["matches"]] == [live, finished["id"]]
        again = server.request("GET", f"/matches/{finished['id']}/replay")
        assert again.content[10:] == replay.content[10:]  # gzip's header holds the time
        async with server.socket(token) as socket:
            turn = await socket.skip_to("turn")
            await socket.send("act", match=live, turn=turn["turn"], action=turn["legal"][0])
            await socket.skip_to("end")
            assert server.wait_until_over(live)["status"] == "finished"
            await socket.send("seek", game="pennies")
            assert (await socket.skip_to("error"))["message"] == NOT_OFFERED
        assert server.get(f"/tournaments/{cup['id']}")["status"] == "scheduled"
        assert games_to_warm_up(server) == {"pennies"}
        for path, caller, body in [
            ("/lobbies", token, {"game": "pennies"}),
            ("/lobbies/quick", token, {"game": "pennies"}),
            (f"/lobbies/{lobby}/join", token, {}),
            (f"/matches/{live}/rematch", token, {}),
            ("/exhibitions", None, {"game": "pennies"}),
            ("/tournaments", ADMIN_TOKEN, {"name": "Cup", "game": "pennies"}),
        ]:
            refusal = server.request("POST", path, caller, json=body).json()
            assert refusal == {"code": "bad_config", "message": NOT_OFFERED}, path
