"""A game, a worker or a user that goes wrong harms nothing else, and the organizer can step in."""

import os

import httpx
import psutil
import pytest

from tests.guarantees.faults.large_scenario import large_scenario
from tests.guarantees.in_process import serving, shared_app
from tests.harness import ADMIN_TOKEN, Server, await_exit
from tests.polling import eventually
from tests.server.runners.support import write

DAY_LONG = {"move_ms": 86_400_000, "first_move_ms": 86_400_000}
ODD_GAMES = """
    import os, time
    from fogline_engines import Config, Game, RandomBot, SeatRange, Standing, State

    class OddState(State):
        to_act = (0, 1)
        def view(self, viewer): return {}
        def legal(self, seat): return [0]
        def check(self, seat, action): return 0
        def default_action(self, seat): return object()
        def apply(self, actions): self.to_act = ()
        def standing(self): return Standing.by_score([float("-inf"), 0])
        def redraw_hidden(self, seat, chance): return self

    class Odd(Game):
        name, title, summary, rules_version = "odd", "Odd", "", 1
        seats, config_model, action_model = SeatRange(2, 2, 2), Config, int
        house_bots = {"random": RandomBot}
        def start(self, config, seed, setups): return OddState()

    class Crashing(Odd):
        name = "crashing"
        def start(self, config, seed, setups): raise KeyError("no board")

    class Tardy(Odd):
        name = "tardy"
        def start(self, config, seed, setups):
            while not os.path.exists(os.environ["TARDY_GATE"]):
                time.sleep(0.05)
            return OddState()

    ODD, CRASHING, TARDY = Odd(), Crashing(), Tardy()
"""


@pytest.mark.slow
@pytest.mark.parametrize("database", ["sqlite", "postgres"])
def test_faulty_and_slow_games_keep_to_themselves(request, database, tmp_path, monkeypatch):
    write(tmp_path / "odd_games.py", ODD_GAMES)
    write(tmp_path / "odd-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: odd\nVersion: 1\n")
    entries = [f"{name} = odd_games:{name.upper()}" for name in ("odd", "crashing", "tardy")]
    listing = "\n".join(["[fogline.games]", "missing = no_such_module:GAME", *entries])
    write(tmp_path / "odd-1.dist-info/entry_points.txt", listing)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setenv("TARDY_GATE", str(tmp_path / "gate"))
    url = request.getfixturevalue("postgres").new_database() if database == "postgres" else ""
    server = Server(tmp_path, games="crashing,missing,odd,pennies,tardy", database_url=url).start()
    try:
        health = {"status": "ok", "warming_up": ["tardy"], "left_out": ["crashing", "missing"]}
        eventually(lambda: httpx.get(f"{server.url}/healthz", verify=False).json() == health)
        offered = {game["name"]: game["warming_up"] for game in server.get("/games")}
        assert offered == {"odd": False, "pennies": False, "tardy": True}
        assert "No module named 'no_such_module'" in server.process.output
        refused = server.request("POST", "/lobbies", ADMIN_TOKEN, json={"game": "crashing"})
        assert "failed to load here" in refused.json()["message"]

        absent = [server.register()[0] for _ in range(2)]
        quick = {"move_ms": 20, "first_move_ms": 20, "bank_ms": 0}
        for seats in (absent, ["house:random"] * 2):
            match = server.start_match("odd", seats, clock=quick if seats is absent else None)
            assert server.wait_until_over(match)["status"] == "aborted"
        match = server.start_match("pennies", absent, clock=quick)
        assert server.wait_until_over(match)["result"]["reason"] == "timeout"
        (tmp_path / "gate").touch()
        assert server.start_match("tardy", absent)
    finally:
        (tmp_path / "gate").touch()
        server.kill()


@pytest.mark.slow
async def test_play_and_replays_go_on_after_the_workers_are_killed(own_server):
    name, token = own_server.register()
    match = own_server.start_match("pennies", [name, "house:random"], config={"rounds": 3})
    server = psutil.Process(own_server.process.popen.pid)
    async with own_server.socket(token) as socket:
        for turn in range(3):
            await socket.skip_to("turn")
            eventually(
                lambda t=turn: len(own_server.get(f"/matches/{match}/moves", ADMIN_TOKEN)) > 2 * t
            )
            for worker in server.children() if turn == 1 else ():
                worker.kill()
                await_exit(worker)
            await socket.send("act", match=match, turn=turn, action=1)
        assert (await socket.skip_to("end"))["result"]["reason"] == "played_out"
    assert len(own_server.get(f"/matches/{match}/frames")["frames"]) == 4
    workers = server.children()
    own_server.kill()
    await_exit(*workers)


@pytest.mark.every_site
async def test_the_organizer_aborts_one_match_or_all_of_a_players(server):
    (pest, token), (other, others_token) = server.register(), server.register()
    seated = server.start_match("pennies", [pest, other], clock=DAY_LONG)
    spared, single = (
        server.start_match("pennies", [other, "house:random"], clock=DAY_LONG) for _ in range(2)
    )
    endless = {"seats": ["house:random"] * 2, "config": {"max_episode_steps": 100_000}}
    created = server.post("/lobbies", token, game="hexwar", **endless)["match"]
    lobby = server.post("/lobbies", token, game="pennies")["id"]
    async with server.socket(others_token) as socket:
        await socket.skip_to("turn")
        aborted = server.post(f"/matches/{single}/abort", ADMIN_TOKEN, reason=" a <b>test</b> ")
        assert (aborted["status"], aborted["abort_reason"]) == ("aborted", "a <b>test</b>")
        assert (await socket.skip_to("end"))["match"] == single
    again = server.request("POST", f"/matches/{single}/abort", ADMIN_TOKEN, json={"reason": "x"})
    assert again.status_code == 409
    all_of_them = server.post(f"/players/{pest}/abort", ADMIN_TOKEN, reason="too many")["matches"]
    assert seated in all_of_them and spared not in all_of_them
    assert [server.get(f"/matches/{m}")["status"] != "live" for m in (seated, created, spared)] == [
        True,
        True,
        False,
    ]
    assert server.get(f"/lobbies/{lobby}")["status"] == "closed"


async def test_one_players_live_matches_may_hold_only_so_much_in_options(tmp_path, monkeypatch):
    monkeypatch.setattr("fogline_server.matches.lobbies.service.MAX_LIVE_OPTIONS_BYTES", 70_000)
    large = {"scenario": large_scenario(24, units_per_team=2)}
    async with serving(shared_app(), tmp_path) as site:
        tokens = {name: (await site.post("/bots", name=name))["token"] for name in ("ada", "bob")}

        async def status(name, config):
            lobby = {"game": "hexwar", "seats": [name, "house:random"], "config": config}
            return (
                await site.request("POST", "/api/v1/lobbies", tokens[name], json=lobby)
            ).status_code

        assert [await status("ada", large) for _ in range(3)] == [201, 201, 429]
        assert [await status("ada", {}), await status("bob", large)] == [201, 201]
