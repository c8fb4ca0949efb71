"""A Python bot has a process of its own, and behaves there as under `python bot.py`."""

import asyncio
import os
import re
import subprocess
import sys

import numpy as np
import psutil
import pytest

from fogline_client.wire import to_msgpack
from fogline_server.errors import BadInput
from fogline_server.runners.bots import open_bot
from fogline_server.runners.drivers import base
from fogline_server.runners.programs.recipe import recipe_for
from fogline_server.runners.programs.spec import Spec
from tests.harness import FOGLINE, ROOT, environment, fogline
from tests.polling import eventually_async
from tests.server.runners.support import PATIENT, actions_of, play, write, write_bot


async def test_each_bot_imports_its_own_siblings_at_any_time(tmp_path):
    for pick in "01":
        write(tmp_path / pick / "helper.py", f"PICK = {pick}")
        write_bot(tmp_path / pick / "bot.py", "import helper; return helper.PICK")
    played = await play(tmp_path / "0/bot.py", tmp_path / "1")
    assert [actions_of(played, seat) for seat in (0, 1)] == [[0] * 3, [1] * 3]


async def test_a_bot_has_its_own_random_numbers_arguments_and_signals(tmp_path):
    seeder = write_bot(tmp_path / "seeder.py", "import random; random.seed(turn.number)")
    checks = """
        assert random.random() == twin.random() and sys.argv == [__file__]
        signal.signal(signal.SIGALRM, lambda *_: alarms.append(1))
        signal.raise_signal(signal.SIGALRM)
        assert len(alarms) == turn.number + 1
    """
    before = "import random, signal\nrandom.seed(7)\ntwin, alarms = random.Random(7), []"
    played = await play(write_bot(tmp_path / "bot.py", checks, before), seeder)
    assert actions_of(played) == [1] * 3


async def test_what_a_file_pickles_as_a_script_it_loads_as_a_bot_and_the_reverse(tmp_path):
    before = """
        import pathlib, pickle
        FILE = pathlib.Path(__file__).with_name("policy")
        class Policy:
            pick = 1
        if __name__ == "__main__":
            print(FILE.exists() and pickle.loads(FILE.read_bytes()).trained)
            FILE.write_bytes(pickle.dumps(Policy()))
        policy = pickle.loads(FILE.read_bytes())
    """
    act = "policy.trained = True; FILE.write_bytes(pickle.dumps(policy)); return policy.pick"
    bot = write_bot(tmp_path / "bot.py", act, before)

    def as_script():
        return subprocess.check_output([sys.executable, bot], text=True)

    assert as_script() == "False\n"
    assert actions_of(await play(bot)) == [1] * 3
    assert as_script() == "True\n"


@pytest.mark.slow
@pytest.mark.parametrize("method", ["spawn", "fork", "forkserver"])
async def test_a_pool_finds_the_bots_functions(method, tmp_path):
    before = "import multiprocessing\ndef halve(number):\n    return number // 2"
    act = f"""
        with multiprocessing.get_context({method!r}).Pool(1) as pool:
            return pool.apply(halve, [2])
    """
    played = await play(write_bot(tmp_path / "bot.py", act, before), config={"rounds": 1})
    assert actions_of(played) == [1]


@pytest.mark.parametrize(
    ("before", "cause"),
    [
        ("sys.exit()", "could not be loaded: it raised SystemExit"),
        ("os._exit(0)", "exited with status 0"),
        ("import absent", "ModuleNotFoundError: No module named 'absent'"),
        ("def broken(:", "SyntaxError"),
        ("import ctypes; ctypes.string_at(0)", "was ended by signal 11"),
    ],
)
async def test_a_bot_that_does_not_load_is_named_with_the_cause(before, cause, tmp_path):
    with pytest.raises(BadInput, match=f"quitter.py .*{cause}"):
        await play(write_bot(tmp_path / "quitter.py", before=before))


async def test_an_exception_costs_a_turn_and_an_exit_only_that_bots_match(tmp_path, capfd, caplog):
    raiser = write_bot(tmp_path / "raiser.py", "if turn.number == 1: sys.exit('no more')")
    quitter = write_bot(tmp_path / "quitter.py", "if turn.number == 2: os._exit(3)")
    played = await play(raiser, quitter, write_bot(tmp_path / "bot.py"))
    assert actions_of(played)[:2] == [1, 0]
    assert played.match.result.forfeits == [None, "resigned", None]
    assert "crashed: on turn 2, quitter exited with status 3" in caplog.text
    traceback = capfd.readouterr().err
    assert "SystemExit: no more" in traceback and "fogline_client" not in traceback


async def test_a_file_keeps_the_callers_folder_and_a_folder_has_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "pick", "0")
    write(tmp_path / "mine/pick", "1")
    write_bot(tmp_path / "mine/bot.py", "return int(open('pick').read())")
    played = await play("mine/bot.py", "mine", clock=PATIENT)
    assert [actions_of(played, seat) for seat in (0, 1)] == [[0] * 3, [1] * 3]


async def test_every_hook_is_called_in_order_and_the_file_exits_as_a_script(tmp_path, capfd):
    diarist = """
        import asyncio, atexit
        from fogline_client import Bot
        atexit.register(print, "exit")
        class Diarist(Bot):
            version = "v2"
            def start(self, match):
                print("start", match.game)
            async def observe(self, view):
                await asyncio.sleep(0)
                print("observe", view["round"])
            def act(self, turn):
                print("act", turn.number, turn.legal)
            def end(self, ending):
                print("end", ending.rank)
    """
    bot = write(tmp_path / "bot.py", diarist)
    await play(bot, config={"rounds": 1})
    said = ["start pennies", "observe 0", "act 0 [0, 1]", "observe 1", "end 1", "exit"]
    assert capfd.readouterr().out.splitlines() == said
    async with open_bot(str(bot)) as program:
        assert program.version == "v2"


async def test_the_view_of_a_turn_that_closed_unplayed_arrives_with_its_arrays(tmp_path):
    observer = """
        from fogline_client import Bot
        class Observer(Bot):
            seen = []
            def observe(self, view):
                self.seen.append(view["grid"])
            def act(self, turn):
                return self.seen
    """
    about = {"match": "m", "viewer": 0, "move_ms": 1, "bank_ms": 1}
    start = dict.fromkeys(("game", "seat", "players", "config", "seed_hash"))
    async with open_bot(str(write(tmp_path / "bot.py", observer))) as program:
        driver = program.driver(start | {"type": "start", "match": "m", "clock": {}})
        await driver.start()
        for number in range(2):
            turn = {"type": "turn", "turn": number, "frame": number, **about}
            turn = program.unpack(to_msgpack(turn | {"view": {"grid": np.full(2, number)}}))
            await driver.observe(turn)
        assert np.array_equal(await driver.act(turn), [[0, 0], [1, 1]])
        driver.close()


async def test_matches_share_a_process_until_one_leaves_it_stuck(server, tmp_path, monkeypatch):
    monkeypatch.setattr(base, "OWN_BOTS_END_TIMEOUT_S", 0.05)
    act = f"""
        open({str(tmp_path / "pid")!r}, "w").write(str(os.getpid()))
        if turn.config["rounds"] == 4:
            time.sleep(120)
        if turn.config["rounds"] == 2:  # two matches must be in `act` at once
            meeting.wait(60)
    """
    bot = write_bot(tmp_path / "bot.py", act, "import threading\nmeeting = threading.Barrier(2)")
    async with open_bot(str(bot)) as program, server.player(program) as (_, player):

        async def pid_in_match(rounds, clock=PATIENT):
            seats, config = [player.name, "house:random"], {"rounds": rounds}
            match = server.start_match("pennies", seats, config=config, clock=clock)
            await player.play_match(match)
            return int((tmp_path / "pid").read_text())

        first = await pid_in_match(1)
        assert await asyncio.gather(pid_in_match(2), pid_in_match(2)) == [first, first]
        brisk = {"move_ms": 200, "first_move_ms": 1000, "bank_ms": 0}
        assert await pid_in_match(4, brisk) == first != os.getpid()
        await eventually_async(lambda: not psutil.pid_exists(first))
        assert await pid_in_match(1) != first


@pytest.mark.slow
async def test_a_bot_keeps_its_process_and_sees_each_view_once_over_a_restart(own_server, tmp_path):
    historian = """
        import os, time
        from fogline_client import Bot
        class Historian(Bot):
            rounds = []
            def observe(self, view):
                self.rounds.append(view["round"])
            def act(self, turn):
                while turn.number == 2 and not os.path.exists("go"):
                    open("waiting", "w").close()
                    time.sleep(0.02)
                return int(self.rounds == list(range(turn.number + 1)))
    """
    write(tmp_path / "bot/bot.py", historian)
    async with open_bot(str(tmp_path / "bot")) as bot, own_server.player(bot) as (_, player):
        seats = [player.name, "house:random"]
        match = own_server.start_match("pennies", seats, config={"rounds": 5}, clock=PATIENT)
        await eventually_async((tmp_path / "bot/waiting").exists)
        own_server.kill()
        (tmp_path / "bot/go").touch()
        await asyncio.to_thread(own_server.start)
        ending = await player.play_match(match)
    assert [picks[0] for picks in ending.view["picks"]] == [1] * 5


@pytest.mark.parametrize(
    "example", ["lux_batch_bot.py", pytest.param("lux_bot.py", marks=pytest.mark.slow)]
)
async def test_a_series_is_played_in_the_bots_process(example):
    played = await play(ROOT / "examples" / example, game="lux", games=2)
    result = played.match.result
    assert (result.reason, np.shape(result.games)) == ("played_out", (2, 2))


@pytest.mark.slow
def test_a_bot_can_sit_in_the_debugger(tmp_path):
    write_bot(tmp_path / "bot.py", "secret = 6 * 7\nbreakpoint()")
    command = [
        *FOGLINE,
        "play",
        "pennies",
        "bot.py",
        "house:random",
        "--set=rounds=1",
        "--no-clock",
    ]
    run = subprocess.run(
        command,
        cwd=tmp_path,
        env=environment(),
        input="p secret\nc\n",
        text=True,
        capture_output=True,
    )
    assert "(Pdb) 42" in run.stdout and "resigned" not in run.stdout, run.stderr


def test_a_duel_keeps_what_bots_print_out_of_its_result(tmp_path):
    write_bot(tmp_path / "bot.py", "print('thinking')")
    arguments = ("pennies", "bot.py", "house:random", "--games", 2, "--json", "--set", "rounds=1")
    run = fogline("duel", *arguments, cwd=tmp_path)
    assert re.fullmatch(r"\{.*\}\n", run.stdout) and "thinking" in run.stderr


def test_a_bot_whose_command_is_gone_exits_without_a_traceback(tmp_path):
    bot = write_bot(tmp_path / "bot.py")
    command = recipe_for(bot, str(bot), Spec(bot)).command
    reading, writing = os.pipe()
    os.close(reading)
    run = subprocess.run(command, input=b"", stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (run.returncode, run.stderr) == (1, b"")


def test_a_bots_process_starts_without_the_slow_imports():
    code = "import sys, fogline_client.process.main; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "asyncio", "httpx", "websockets", "logging"} & set(loaded)
