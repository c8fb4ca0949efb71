import re
import signal

import pytest

from fogline_engines import game_names, get_game
from tests.harness import ADMIN_TOKEN, FOGLINE, ROOT, Process, fogline

pytestmark = pytest.mark.every_site

EXAMPLES = ROOT / "examples"
PICKER = """from fogline_client import Bot
from helper import PICK

class Picker(Bot):
    def act(self, turn):
        return PICK
"""


@pytest.mark.slow_except("pennies")
@pytest.mark.parametrize("game", game_names())
def test_each_games_example_plays_and_its_replay_verifies(game, tmp_path):
    house = ["house:random"] * (get_game(game).seats.default - 1)
    played = fogline("play", game, EXAMPLES / f"{game}_bot.py", *house, cwd=tmp_path)
    assert (played.returncode, played.stderr) == (0, "")
    assert re.search(rf"\d +0 +{game}_bot +-?[\d.]+ *\n", played.stdout)
    (file,) = tmp_path.glob("*.fogline")
    verified = fogline("replay", "verify", file)
    assert (verified.returncode, "Verified" in verified.stdout) == (0, True)
    file.write_bytes(file.read_bytes()[:-20])
    assert "cut short" in fogline("replay", "verify", file).stderr


def test_two_bots_each_get_their_own_helper_module(tmp_path):
    for pick in "01":
        (tmp_path / pick).mkdir()
        (tmp_path / pick / "helper.py").write_text(f"PICK = {pick}")
        (tmp_path / pick / "bot.py").write_text(PICKER, encoding="utf-8-sig", newline="\r\n")
    played = fogline("play", "pennies", "0/bot.py", "1/bot.py", "--set", "rounds=7", cwd=tmp_path)
    assert re.findall(r"bot \(\d\) +(\S+)", played.stdout) == ["-7", "-7"], played.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("play chess house:random house:random", "no game is called 'chess'"),
        ("play lux house:random", "2 seats, not 1"),
        ("play lux house:random house:genius", "no house bot 'genius'"),
        ("play lux house:random house:random --set rules=beta", "rules: "),
        ("play lux house:random missing.py", "there is no file missing.py"),
        ("play lux house:random empty.py", "no subclass of fogline_client.Bot"),
        ("play lux house:random two.py", "pick one, as in two.py:A"),
        ("bot two.py:A", "FOGLINE_TOKEN"),
        ("replay verify empty.py", "gzipped JSON"),
    ],
)
def test_mistakes_get_one_clear_line(arguments, cause, tmp_path):
    (tmp_path / "empty.py").write_text("x = 1")
    two = "from fogline_client import Bot\nclass A(Bot):\n    act = print\nclass B(A): pass"
    (tmp_path / "two.py").write_text(two)
    run = fogline(*arguments.split(), cwd=tmp_path)
    assert run.returncode == 1
    assert re.fullmatch(f"error: .*{re.escape(cause)}.*\n", run.stderr)


@pytest.mark.slow
def test_two_bot_commands_meet_and_play(server, cold_starts, tmp_path):
    command = [*FOGLINE, "bot", EXAMPLES / "lux_bot.py", "--server", server.url, "--game", "lux"]
    with Process([*command, "--name", "quitter"], tmp_path / "quitter.log") as quitter:
        lobby = quitter.wait_for(r"Waiting in lobby (\w+)")
        quitter.stop(signal.SIGTERM)
        assert server.get(f"/lobbies/{lobby}")["status"] == "closed"
        assert "Traceback" not in quitter.output
    with Process([*command, "--name", "example"], tmp_path / "example.log") as example:
        example.wait_for(r"Waiting in lobby (\w+)")
        _, token = server.register()
        house = fogline("bot", "house:greedy", "--server", server.url, "--game", "lux", token=token)
        assert house.returncode == example.popen.wait(30) == 0
        match = example.wait_for(r"#/matches/(\w+)")
    assert match in house.stdout
    assert server.get(f"/matches/{match}")["result"]["reason"] == "played_out"


@pytest.mark.postgres_alone
def test_a_server_says_why_it_cannot_start(server, tmp_path):
    same_data = server.settings | {"nats_url": ""}
    for arguments, settings, cause in [
        (["--port", server.port], {"data_dir": tmp_path}, "cannot listen"),
        (["--port", 0], same_data, "another Fogline server"),
        (["--port", 0], {"registration": "ajar"}, "FOGLINE_REGISTRATION"),
    ]:
        run = fogline("serve", *arguments, cwd=tmp_path, **settings)
        assert run.returncode == 1
        assert re.fullmatch(f"error: .*{cause}.*\n", run.stderr)


@pytest.mark.one_site
@pytest.mark.parametrize("command", ["bot house:random --game pennies", "tournament run cup.toml"])
def test_sigterm_stops_a_command_that_a_script_put_in_the_background(command, server, tmp_path):
    (tmp_path / "cup.toml").write_text(f'name = "{tmp_path.name}"\ngame = "pennies"')
    arguments = command.replace("cup.toml", str(tmp_path / "cup.toml")).split()
    without_sigint = ["sh", "-c", 'trap "" INT; exec "$@"', "sh"]
    tokens = {"token": server.register()[1], "admin_token": ADMIN_TOKEN}
    started = [*without_sigint, *FOGLINE, *arguments, "--server", server.url]
    with Process(started, tmp_path / "log", **tokens) as process:
        process.wait_for("(Waiting in lobby|Follow it at)")
        assert process.stop(signal.SIGTERM) == 130
    assert "Traceback" not in process.output
