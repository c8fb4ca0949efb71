import asyncio
import io
import json
import logging
import os
import re
import shutil
import signal
import sys
from pathlib import Path

import pytest

from fogline_engines import Clock
from fogline_engines.core.views import plain
from fogline_server.errors import BadInput
from fogline_server.matches.hosting.local import Participant, play_locally
from fogline_server.matches.lobbies.lobby import Proposal
from fogline_server.matches.referee.records import Move
from fogline_server.matches.replays.file import read_replay, write_replay
from fogline_server.matches.replays.frames import frames
from fogline_server.runners.bots import open_bot
from fogline_server.runners.processes.output import LINES_ECHOED
from fogline_server.runners.programs.spec import bot_label
from tests.harness import FOGLINE, Process, fogline, skip_unless
from tests.polling import eventually
from tests.server.runners.support import play

PATIENT = {"move_ms": 60_000, "bank_ms": 60_000}
BRISK = {"move_ms": 1500, "bank_ms": 0}
FAULTS = {
    "exits": "exited with status 3",
    "killed": "was ended by signal 9",
    "hangs": "did not answer within 1.5 s",
    "junk": "printed 'thinking...', which is not JSON",
    "no-action": 'an object with the key "action"',
    "short": "16 rows of [kind, dx, dy], but this one has 15",
    "floats": "row 0: kind must be an integer, not a float",
    "endless-line": "printed a line of more than 128 KiB",
    "never-reads": "did not read its input within 1.5 s",
}


class Kit:
    def __init__(self, parent, fault):
        self.folder = parent / "my kit"
        self.folder.mkdir()
        shutil.copy(Path(__file__).with_name("kit_program.py"), self.folder / "main.py")
        (self.folder / "fault").write_text(fault)
        self.spec = f"kit:{self.folder}"
        self.clock = BRISK if fault in ("hangs", "never-reads") else PATIENT

    @property
    def lines(self):
        return [json.loads(line) for line in (self.folder / "lines").read_text().splitlines()]

    def wait_until_it_waits(self):
        eventually((self.folder / "waiting").exists)
        (self.folder / "waiting").unlink()

    def go_on(self):
        (self.folder / "go").touch()

    def assert_family_ends(self):
        family = [int(pid) for pid in (self.folder / "family").read_text().split()]
        assert len(family) > 3
        # Only Linux lets a process adopt those that left its group.
        for pid in family if sys.platform == "linux" else family[-1:]:
            eventually(lambda pid=pid: not is_running(pid))


def is_running(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    return True


async def play_here(spec, clock=PATIENT, game="lux"):
    async with open_bot(spec) as kit:
        participants = [Participant("house:random", None), Participant("kit", kit)]
        return await play_locally(Proposal(game=game, clock=Clock(**clock)), participants)


def replay_of(server, match):
    return read_replay(io.BytesIO(server.request("GET", f"/matches/{match}/replay").content))


def assert_lost_for(fault, kit, transcript, log):
    result = transcript.match.result
    assert (result.ranks, result.forfeits[0]) == ([1, 2], None)
    assert result.forfeits[1] is not None
    assert FAULTS[fault] in log
    assert "Its stderr ended:\n    last \\x1b[2Jwords" in log
    assert "Traceback" not in log
    assert sum(isinstance(record, Move) for record in transcript.records) >= 6
    kit.assert_family_ends()


def assert_told_every_step(kit, transcript):
    views = [plain(frame.view) for frame in frames(transcript, 1)]
    assert [line["obs"] for line in kit.lines[-505:]] == views[:-1]
    assert transcript.match.result.reason == "played_out"


@pytest.mark.slow_except("exits", "junk")
@pytest.mark.parametrize("fault", FAULTS)
async def test_a_faulty_kit_loses_its_local_match(fault, tmp_path, caplog):
    kit = Kit(tmp_path, fault)
    played = await play_here(kit.spec, kit.clock)
    assert_lost_for(fault, kit, read_replay(io.BytesIO(write_replay(played))), caplog.text)


@pytest.mark.slow_except("exits")
@pytest.mark.parametrize("fault", FAULTS)
async def test_a_faulty_kit_loses_its_match_on_a_server(fault, server, tmp_path, caplog):
    kit = Kit(tmp_path, fault)
    async with open_bot(kit.spec) as bot, server.player(bot) as (_, player):
        match = server.start_match("lux", ["house:random", player.name], clock=kit.clock)
        await player.play_match(match)
        assert_lost_for(fault, kit, replay_of(server, match), caplog.text)


async def test_a_kit_is_sent_the_official_lines_and_may_flood_stderr(tmp_path, caplog):
    caplog.set_level(logging.INFO, "fogline")
    kit = Kit(tmp_path, "noisy")
    transcript = await play_here(kit.spec)
    assert_told_every_step(kit, transcript)
    first, *later = lines = kit.lines
    assert first["remainingOverageTime"] == 60
    assert first["info"]["env_cfg"].keys() == {
        *("max_units", "match_count_per_episode", "max_steps_in_match", "map_height", "map_width"),
        *("num_teams", "unit_move_cost", "unit_sap_cost", "unit_sap_range", "unit_sensor_range"),
    }
    assert all(line["info"] == {} for line in later)
    assert [(line["step"], line["player"], line["reward"]) for line in lines] == [
        (step, "player_1", line["obs"]["team_wins"][1]) for step, line in enumerate(lines)
    ]
    last_move = [move for move in transcript.records if move.seat == 1][-1]
    assert (last_move.by, last_move.action[0]) == ("player", [2, 0, 0])
    assert sum(text.startswith("my kit") for text in caplog.messages) == LINES_ECHOED + 1
    assert max(map(len, caplog.messages)) < 600
    kit.assert_family_ends()


@pytest.mark.slow
async def test_a_kit_rides_out_a_restart_of_the_server(own_server, tmp_path):
    kit = Kit(tmp_path, "waits")
    async with open_bot(kit.spec) as bot, own_server.player(bot) as (_, player):
        match = own_server.start_match("lux", ["house:random", player.name], clock=PATIENT)
        await asyncio.to_thread(kit.wait_until_it_waits)
        own_server.kill()
        kit.go_on()
        await asyncio.to_thread(own_server.start)
        await player.play_match(match)
    assert len(kit.lines) == 505
    assert_told_every_step(kit, replay_of(own_server, match))


@pytest.mark.slow
def test_a_killed_command_leaves_no_process_and_the_next_catches_the_kit_up(server, tmp_path):
    kit, (name, token) = Kit(tmp_path, "waits"), server.register()
    command = ["bot", kit.spec, "--server", server.url, "--matches", 1]
    with Process([*FOGLINE, *command], tmp_path / "log", token=token, secret="s") as first:
        first.wait_for("(Connected)")
        match = server.start_match("lux", ["house:random", name], clock=PATIENT)
        kit.wait_until_it_waits()
        first.stop(signal.SIGKILL)
    kit.assert_family_ends()
    environment = json.loads((kit.folder / "environment").read_text())
    assert "PATH" in environment
    assert not [name for name in environment if name.startswith("FOGLINE_")]
    kit.go_on()
    assert fogline(*command, token=token).returncode == 0
    assert [line["step"] for line in kit.lines] == [*range(4), *range(505)]
    assert_told_every_step(kit, replay_of(server, match))


async def test_a_player_that_leaves_in_mid_match_ends_its_kit(server, tmp_path):
    kit = Kit(tmp_path, "waits")
    async with open_bot(kit.spec) as bot, server.player(bot) as (_, player):
        server.start_match("lux", ["house:random", player.name], clock=BRISK)
        await asyncio.to_thread(kit.wait_until_it_waits)
        await player.__aexit__()
        await asyncio.to_thread(kit.assert_family_ends)


@pytest.mark.slow
def test_the_command_plays_a_javascript_kit_against_an_executable(tmp_path):
    skip_unless(shutil.which("node"), "needs Node.js")
    reply = json.dumps({"action": [[0, 0, 0]] * 16, "ignored": True})
    lines = "require('readline').createInterface(process.stdin)"
    (tmp_path / "still.JS").write_text(f"{lines}.on('line', () => console.log('{reply}'))")
    program = tmp_path / "-quits.out"
    program.write_text(f"#!/bin/sh\nread line\nprintf '%s\\r\\n' '{reply}'\nprintf oops >&2\n")
    program.chmod(0o755)
    played = fogline("play", "lux", "kit:still.JS", "kit:-quits.out", cwd=tmp_path)
    assert played.returncode == 0
    assert re.search(r"2 +1 +-quits +0 +resigned", played.stdout)
    assert "on turn 1, -quits exited with status 0. Its stderr ended:\n    oops" in played.stderr
    assert len(list(tmp_path.glob("*.fogline"))) == 1


async def test_a_kit_that_cannot_start_or_has_the_wrong_game_says_so(tmp_path, caplog):
    program = tmp_path / "bot.exe"
    program.write_bytes(b"MZ for another system")
    program.chmod(0o755)
    for game, cause in [("lux", "Exec format error"), ("pennies", "pennies has no starter kits")]:
        transcript = await play_here(f"kit:{program}", game=game)
        assert transcript.match.result.forfeits == [None, "resigned"]
        assert cause in caplog.text


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("kit:", "needs a path"),
        ("kit:.", "main.py"),
        ("kit:missing.py", "there is no file"),
        ("kit:bot.cpp", "is not executable"),
        ("kit:bot.js", "needs node, which is not on the PATH"),
    ],
)
async def test_a_wrong_path_is_refused_before_play(spec, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(tmp_path))
    for name in ("bot.cpp", "bot.js"):
        (tmp_path / name).touch()
    with pytest.raises(BadInput) as refusal:
        await play_here(spec)
    assert cause in str(refusal.value)


def test_a_kit_is_named_after_its_folder_unless_its_file_says_more(tmp_path):
    (folder := tmp_path / "v1.2").mkdir()
    paths = (folder, folder / "main.py", folder / "agent.js", folder / "rush.py")
    assert [bot_label(f"kit:{path}") for path in paths] == ["v1.2", "v1.2", "v1.2", "rush"]


@pytest.mark.slow
async def test_a_kit_plays_a_series_with_a_process_for_each_match(tmp_path):
    kit = Kit(tmp_path, "none")
    played = await play(kit.spec, game="lux", games=2)
    assert played.match.result.reason == "played_out"
    assert sorted(line["player"] for line in kit.lines) == ["player_0"] * 505 + ["player_1"] * 505
