"""`fogline tournament run` as the runner of its local bots."""

import json
import os
import pty
import re
import signal
import subprocess
import sys
from contextlib import suppress
from datetime import datetime
from itertools import pairwise

import psutil
import pytest

from fogline_client.wire import RUNNER_HEADER
from tests.harness import ADMIN_TOKEN, FOGLINE, Process, await_exit, environment, fogline
from tests.polling import eventually
from tests.server.runners.support import (
    exported,
    moves_of,
    needs,
    write,
    write_bot,
    write_tournament,
)

WORK = """
    def work(seconds):
        until = time.thread_time() + seconds
        while time.thread_time() < until:
            pass
"""


def command(server, file, *flags):
    return [
        "tournament",
        "run",
        file,
        "--server",
        server.url,
        "--logs",
        file.parent / "logs",
        *flags,
    ]


def run_to_the_end(server, file, *flags):
    ran = fogline(*command(server, file, *flags), admin_token=ADMIN_TOKEN)
    unexpected = ran.stderr.replace("Warning: With 2 seats, every match of Pennies is a tie.\n", "")
    assert (ran.returncode, unexpected) == (0, ""), ran.stdout
    return re.search(r"#/tournaments/(\w+)", ran.stdout)[1], ran.stdout


@pytest.mark.slow
@pytest.mark.every_site
def test_each_failure_has_its_verdict_in_the_terminal_and_in_the_export(server, tmp_path):
    write(tmp_path / "good/weights.txt", "1")
    write_bot(tmp_path / "good/bot.py", "return int(open('weights.txt').read())")
    write(tmp_path / "unbuilt/fogline.toml", "build = 'echo error: no main >&2; false'\nrun = 'x'")
    write_bot(tmp_path / "unloaded.py", before="import absent_library")
    write_bot(tmp_path / "crasher.py", "raise KeyError('=secret card')")
    write_bot(tmp_path / "slow.py", "work(60)", WORK)
    write_bot(tmp_path / "wrong.py", "return 7")
    expected = {
        "unbuilt": ("could_not_build", "error: no main"),
        "unloaded.py": ("crashed", "ModuleNotFoundError: No module named 'absent_library'"),
        "crasher.py": ("crashed", "KeyError: '=secret card'"),
        "slow.py": ("out_of_time", "used more than its 60 ms"),
        "wrong.py": ("bad_reply", "a pick is the integer 0 or 1, not 7"),
    }
    bots = {name.removesuffix(".py"): name for name in expected} | {"good": "good/bot.py"}
    settings = (
        "format = 'swiss'\nrounds = 1\nclock = {move_ms = 60, first_move_ms = 60, bank_ms = 0}"
    )
    file, names = write_tournament(tmp_path, bots, settings)
    tournament, terminal = run_to_the_end(server, file)
    rows = {row["name"]: row for row in exported(server, tournament)}
    for bot, (verdict, detail) in expected.items():
        name = names[bot.removesuffix(".py")]
        assert rows[name]["verdicts"].startswith(verdict) and detail in rows[name]["detail"]
        assert re.search(f"{name}.*{verdict.replace('_', ' ')}.*{re.escape(detail)}", terminal)
    assert (rows[names["good"]]["verdicts"], rows[names["slow"]]["lost_time"]) == ("", "1")
    assert re.search(f"{names['crasher']} failed the entry check.*secret card", terminal)
    assert terminal.count("not sandboxed") == 1
    assert "KeyError" in (tmp_path / "logs" / f"{names['crasher']}.log").read_text()

    site = (tournament, "--server", server.url, "--table", "results")
    assert "secret card" in fogline("tournament", "export", *site, admin_token=ADMIN_TOKEN).stdout
    public = [fogline("tournament", "export", *site, admin_token="another server's").stdout]
    for route in ("", "/pairings", "/standings", "/export"):
        public.append(server.request("GET", f"/tournaments/{tournament}{route}").text)
    assert "crashed" in public[0] and not [text for text in public if "secret card" in text]


def test_a_dry_run_loads_each_bot_and_creates_nothing(tmp_path):
    write_bot(tmp_path / "good.py")
    write_bot(tmp_path / "bad.py", before="import absent_library")
    for name, run in {"waits": "read line", "quits": "echo no model >&2; exit 3"}.items():
        write(tmp_path / name / "fogline.toml", f"run = '{run}'")
    bots = {"good": "good.py", "bad": "bad.py", "waits": "waits", "quits": "quits"}
    file, names = write_tournament(tmp_path, bots)
    ran = fogline("tournament", "run", file, "--dry-run")
    assert (ran.returncode, len(json.loads(ran.stdout)["entrants"])) == (1, 4)
    failed = dict(re.findall(r"\n  (\S+): (.*)", ran.stderr))
    assert failed.keys() == {names["bad"], names["quits"]}
    assert "absent_library" in failed[names["bad"]] and "no model" in failed[names["quits"]]


@pytest.mark.slow
def test_one_slot_holds_one_match_and_no_bot_outlives_its_match(server, tmp_path):
    act = f"""
        for pid in os.listdir({str(tmp_path / "spinners")!r}):
            assert turn.number < 50 or not os.path.exists(f"/proc/{{pid}}")
        time.sleep(0.05 * (turn.number < 50))
        print("x" * 50_000)
    """
    (tmp_path / "spinners").mkdir()
    write_bot(tmp_path / "loud.py", act)
    mark = f"open(f'{tmp_path}/spinners/{{os.getpid()}}', 'w')"
    write_bot(tmp_path / "spinner.py", f"{mark}; work(120)", WORK)
    bots = {"spinner": "spinner.py", "loud": "loud.py", "a": "house:random", "b": "house:random"}
    settings = "entry_check = 'off'\nclock = {move_ms = 200, first_move_ms = 200, bank_ms = 0}"
    file, names = write_tournament(tmp_path, bots, settings, rounds=52)
    tournament, _ = run_to_the_end(server, file, "--slots", 1)
    spans = sorted(
        [datetime.fromisoformat(match[time]) for time in ("created_at", "ended_at")]
        for pairing in server.get(f"/tournaments/{tournament}/pairings")["pairings"]
        if {names["spinner"], names["loud"]} & set(pairing["seats"])
        for match in [server.get(f"/matches/{pairing['match']}")]
    )
    assert len(spans) == 5 and all(a[1] <= b[0] for a, b in pairwise(spans))
    assert {row["name"]: row for row in exported(server, tournament)}[names["loud"]][
        "verdicts"
    ] == ""
    assert 2e6 < (tmp_path / "logs" / f"{names['loud']}.log").stat().st_size < 3.2e6


@pytest.mark.slow
def test_a_busy_machine_moves_no_clock(server, tmp_path):
    core = min(os.sched_getaffinity(0))
    write_bot(tmp_path / "steady.py", "work(0.1)", f"{WORK}\n    os.sched_setaffinity(0, [{core}])")
    settings = "entry_check = 'off'\nclock = {move_ms = 300, first_move_ms = 300, bank_ms = 0}"
    file, _ = write_tournament(tmp_path, {"a": "steady.py", "b": "steady.py"}, settings)
    spin = f"import os, time\nos.sched_setaffinity(0, [{core}])\nend = time.time() + 90\n"
    spin += "while time.time() < end: pass"
    spinners = [
        subprocess.Popen([sys.executable, "-c", spin], start_new_session=True) for _ in range(6)
    ]
    try:
        tournament, _ = run_to_the_end(server, file)
    finally:
        for spinner in spinners:
            spinner.kill()
            spinner.wait()
    moves = moves_of(server, tournament)
    assert [(move["by"], 100 <= move["ms"] < 200) for move in moves] == [("player", True)] * 6


@pytest.mark.slow_except("cpu")
@pytest.mark.parametrize(("measure", "by"), [("cpu", "player"), ("wall", "timeout")])
def test_sleeping_is_charged_only_by_the_wall(measure, by, server, tmp_path):
    write_bot(tmp_path / "sleeper.py", "time.sleep(0.5)")
    clock = f"clock = {{first_move_ms = 200, bank_ms = 0, measure = '{measure}'}}"
    bots = {"sleeper": "sleeper.py", "house": "house:random"}
    file, names = write_tournament(tmp_path, bots, f"entry_check = 'off'\n{clock}", rounds=1)
    moves = moves_of(server, run_to_the_end(server, file)[0])
    assert [move["by"] for move in moves if move["player"] == names["sleeper"]] == [by]


@pytest.mark.slow
def test_a_bot_that_blocks_for_ever_runs_out_of_time(server, tmp_path):
    write_bot(tmp_path / "stuck.py", "time.sleep(120)")
    settings = "entry_check = 'off'\nclock = {first_move_ms = 50, bank_ms = 0}"
    file, _ = write_tournament(tmp_path, {"stuck": "stuck.py", "h": "house:random"}, settings, 1)
    assert "out of time in 1 match" in run_to_the_end(server, file)[1]


def gated_tournament(folder):
    """Its bots stop at their second turn until there is a file `go`."""
    act = """
        if turn.number == 1:
            open("waiting", "w").close()
            while not os.path.exists("go"):
                time.sleep(0.02)
    """
    write_bot(folder / "bot.py", act)
    settings = "entry_check = 'off'\ngrace_s = 0\nclock = {move_ms = 60_000, bank_ms = 0}"
    return write_tournament(folder, dict.fromkeys("abc", "bot.py"), settings)[0]


def assert_nobody_lost_anything(server, file):
    tournament, _ = run_to_the_end(server, file)
    assert [move["by"] for move in moves_of(server, tournament)] == ["player"] * 18
    pairings = server.get(f"/tournaments/{tournament}/pairings")["pairings"]
    assert [each["verdicts"] for each in pairings] == [[]] * len(pairings)


@pytest.mark.slow
def test_killing_the_command_costs_its_bots_nothing(server, tmp_path):
    file = gated_tournament(tmp_path)
    started = [*FOGLINE, *command(server, file)]
    with Process(started, tmp_path / "log", admin_token=ADMIN_TOKEN) as first:
        eventually((tmp_path / "waiting").exists)
        family = psutil.Process(first.popen.pid).children(recursive=True)
        first.stop(signal.SIGKILL)
    assert family
    await_exit(*family)
    (tmp_path / "go").touch()
    assert_nobody_lost_anything(server, file)


@pytest.mark.slow
@pytest.mark.parametrize("sandbox", ["false", "true"])
def test_suspended_bots_end_with_a_killed_command(sandbox, server, tmp_path):
    needs("bwrap")
    write_bot(tmp_path / "quick/bot.py", "os.fork() or (os.setsid(), time.sleep(120), os._exit(0))")
    write_bot(tmp_path / "slow/bot.py", "print('thinking'); time.sleep(120)")
    settings = f"entry_check = 'off'\nsandbox = {sandbox}"
    file, _ = write_tournament(tmp_path, {"quick": "quick", "slow": "slow"}, settings)
    started = [*FOGLINE, *command(server, file)]
    with Process(started, tmp_path / "log", admin_token=ADMIN_TOKEN) as run:

        def family_once_two_are_stopped():
            with suppress(psutil.NoSuchProcess):
                family = psutil.Process(run.popen.pid).children(recursive=True)
                return sum(each.status() == "stopped" for each in family) == 2 and family

        family = eventually(family_once_two_are_stopped)
        run.stop(signal.SIGKILL)
    await_exit(*family)


@pytest.mark.slow
def test_closing_its_terminal_pauses_the_tournament(server, tmp_path):
    file, (terminal, screen) = gated_tournament(tmp_path), pty.openpty()
    in_a_terminal = ["setsid", "--ctty", "env", "--default-signal=HUP"]  # also under nohup
    started = [*in_a_terminal, *FOGLINE, *map(str, command(server, file, "--yes"))]
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), screen)
    shown = bytearray()
    os.set_blocking(terminal, False)

    def created_and_waiting():
        """The progress bar soon prints more than one read gives, or a terminal holds."""
        with suppress(BlockingIOError):
            shown.extend(os.read(terminal, 65_536))
        return (tmp_path / "waiting").exists() and re.search(rb"Created (\w+):", shown)

    with subprocess.Popen(started, env=environment(admin_token=ADMIN_TOKEN), **streams) as first:
        try:
            os.close(screen)
            tournament = eventually(created_and_waiting)[1].decode()
            os.close(terminal)
            first.send_signal(signal.SIGHUP)  # a shell passes it on as well
            eventually(lambda: server.get(f"/tournaments/{tournament}")["status"] == "paused")
            (tmp_path / "go").touch()
            assert first.wait(60) == 130
        finally:
            first.kill()
    paused = server.get(f"/tournaments/{tournament}")
    assert (paused["status"], paused["decided"], paused["playing"]) == ("paused", 1, 0)
    assert_nobody_lost_anything(server, file)


async def test_only_a_runner_is_believed_about_time(server):
    name = f"local-{os.urandom(4).hex()}"
    entrants = [{"name": name, "bot": "bot.py"}, {"name": "House", "bot": "house:random"}]
    settings = {"name": name, "game": "pennies", "seats": 2, "config": {"rounds": 3}}
    created = server.post(
        "/tournaments", ADMIN_TOKEN, entrants=entrants, entry_check="off", **settings
    )
    path, token = f"/tournaments/{created['id']}", created["admissions"][0]["token"]
    server.request("PUT", f"{path}/runner", ADMIN_TOKEN, json={"slots": 1}).raise_for_status()
    assert server.request("GET", "/me", token, headers={RUNNER_HEADER: token}).status_code == 401
    for headers, ms in (({}, 50_000), ({}, "soon"), ({RUNNER_HEADER: ADMIN_TOKEN}, 50_001)):
        async with server.socket(token, headers=headers) as socket:
            turn = await socket.skip_to("turn")
            await socket.send("act", match=turn["match"], turn=turn["turn"], action=1, ms=ms, id=1)
            await socket.skip_to("ack")
    server.wait_until_over(turn["match"])
    charged = [m["ms"] for m in server.get(f"/matches/{turn['match']}/moves") if m["seat"] == 0]
    assert [ms >= 50_000 for ms in charged] == [False, False, True]
    refused = server.request(
        "POST", "/lobbies", token, json={"game": "pennies", "clock": {"measure": "cpu"}}
    )
    assert "only the bots that a runner runs" in refused.json()["message"]
