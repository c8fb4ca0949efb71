"""A bot in any language: `fogline.toml`, and a JSON message a line."""

import asyncio
import json
import logging
import shutil

import pytest

from fogline_client import Client, Player
from fogline_server.errors import BadInput
from fogline_server.runners.bots import open_bot
from fogline_server.runners.drivers import lines
from tests.harness import ROOT
from tests.polling import eventually_async
from tests.server.runners.support import actions_of, needs, play, write

PROGRAM = """
import json, sys
for line in sys.stdin:
    open("lines", "a").write(line)
    message = json.loads(line)
    if message["type"] == "turn":
        act = {{"type": "act", "match": message["match"], "turn": message["turn"]}}
        act["action"] = message["legal"][-1]
        {before_reply}
        print(json.dumps(act), flush=True)
"""


def program(folder, before_reply="pass"):
    write(folder / "fogline.toml", 'run = "python program.py"')
    write(folder / "program.py", PROGRAM.format(before_reply=before_reply))
    return folder


async def test_the_examples_build_and_play(tmp_path):
    needs("node", "cc")
    c_bot = shutil.copytree(ROOT / "examples/pennies_c", tmp_path / "c")
    played = await play(c_bot, ROOT / "examples/pennies_js", config={"rounds": 4})
    assert [actions_of(played, seat) for seat in (0, 1)] == [[0, 1, 0, 1], [0, 0, 1, 0]]


async def test_it_is_sent_the_sockets_messages_with_each_frame_once(tmp_path):
    played = await play(program(tmp_path), game="stage", config={"turn_limit": 2})
    start, *others, end = map(json.loads, (tmp_path / "lines").read_text().splitlines())
    assert (start["type"], start["seat"], start["game"]) == ("start", 0, "stage")
    assert {message["type"] for message in others} == {"view", "turn"}
    assert [message["frame"] for message in (*others, end)] == list(range(len(others) + 1))
    assert end["result"]["reason"] == played.match.result.reason == "played_out"


async def test_a_start_that_was_missed_is_made_as_the_socket_sends_it(server, tmp_path):
    name, token = server.register()
    async with server.socket(token) as socket:
        match = server.start_match("pennies", [name, "house:random"], config={"rounds": 1})
        start = await socket.expect("start")
        await socket.send("resign", match=match)
        await socket.skip_to("end")
    async with (
        open_bot(str(program(tmp_path))) as bot,
        Client(server.url, token) as client,
        Player(client, bot) as player,
    ):
        await player.play_match(match)
    assert json.loads((tmp_path / "lines").read_text().splitlines()[0]) == start


@pytest.mark.parametrize(
    "noise",
    [
        "print('thinking...')",
        'print(\'{"type": "thinking..."}\')',
        'print(\'["type", "thinking..."]\')',
        'print(\'{"type": "act", "turn": 99, "note": "thinking..."}\')',
        "print('thinking...' * 300_000)",
        "sys.stdout.buffer.write(b'thinking...\\xff\\r\\n'); del act['turn'], act['match']",
    ],
)
async def test_a_line_that_is_no_message_is_logged_and_costs_nothing(noise, tmp_path, caplog):
    caplog.set_level(logging.INFO, "fogline")
    assert actions_of(await play(program(tmp_path, noise))) == [1] * 3
    assert caplog.text.count("thinking...") >= 3


@pytest.mark.parametrize(
    ("fault", "actions", "forfeit", "logged"),
    [
        ("act['action'] = 7", [1, 0, 1], None, "illegal_action"),
        ("del act['action']", [1, 0, 1], None, 'the key "action"'),
        ("act = {'type': 'resign'}", [1], "resigned", "sent resign"),
        ("raise KeyError('oops')", [1], "resigned", "KeyError: 'oops'"),
    ],
)
async def test_a_bad_reply_costs_a_turn_and_a_crash_the_match(
    fault, actions, forfeit, logged, tmp_path, caplog
):
    played = await play(program(tmp_path, f"if act['turn'] == 1: {fault}"))
    assert (actions_of(played), played.match.result.forfeits[0]) == (actions, forfeit)
    assert logged in caplog.text


async def test_a_bot_whose_answer_does_not_arrive_is_told_to_flush(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(lines, "SILENCE_WARNING_S", 0)
    playing = asyncio.create_task(play(program(tmp_path, "continue")))
    await eventually_async(lambda: "must end the line and flush stdout" in caplog.text)
    playing.cancel()
    await asyncio.wait([playing])


@pytest.mark.slow
async def test_a_turn_that_it_skips_costs_only_that_turn(tmp_path):
    clock = {"move_ms": 3000, "bank_ms": 0}
    played = await play(program(tmp_path, "if act['turn'] == 1: continue"), clock=clock)
    assert actions_of(played) == [1, 0, 1]


@pytest.mark.parametrize(
    "written",
    [
        b'\xef\xbb\xbfrun = "python program.py"\r\n',
        b'run\xc2\xa0= "python\xc2\xa0program.py"',
        b"RUN = ['python', 'program.py']\nversion = 2",
        b'build = "cp program.py built.py"\nrun = " python built.py "',
    ],
)
async def test_a_manifest_is_read_as_people_write_it(written, tmp_path):
    (program(tmp_path) / "fogline.toml").write_bytes(written)
    assert actions_of(await play(tmp_path)) == [1] * 3


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        (b"", "it needs a command"),
        (b"run = node bot.js", "line 1.*Write it as in"),
        (b'command = "node bot.js"', "command is none of run, build and version"),
        (b'run = ""', "run should be text"),
        (b"run = []", "run should be text"),
        (b'run = ["a", "\\u0000"]', "has no NUL"),
        (b'run = "a\\u0000"', "has no NUL"),
        (b"run = " + b"[" * 5000, "bad fogline.toml"),
        (b"run = " + b"1" * 5000, "bad fogline.toml"),
        ('run = "x"'.encode("utf-16"), "save it as UTF-8"),
        (b"#" * 70_000, "more than 64 KiB"),
        (
            b"run = 'x'\nbuild = 'echo a.c:1: error: no such type; echo 1 failed >&2; exit 2'",
            "could not be built: it exited with status 2: a.c:1: error: no such type",
        ),
    ],
    ids=range(12),
)
async def test_a_bad_manifest_or_build_is_refused_with_the_cause(written, cause, tmp_path):
    (tmp_path / "fogline.toml").write_bytes(written)
    with pytest.raises(BadInput, match=cause):
        await play(tmp_path)
