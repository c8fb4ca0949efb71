"""`fogline replay export` and `video`."""

import asyncio
import json
import sys

import av
import numpy as np
import pytest
from typer.testing import CliRunner

from fogline_client import Bot, Resign
from fogline_engines.rendering.pictures import open_painter
from fogline_server.cli import app
from fogline_server.matches.hosting.local import Participant, play_locally
from fogline_server.matches.lobbies.lobby import Proposal
from fogline_server.matches.replays.file import write_replay
from fogline_server.matches.replays.frames import frames

STEPS = 30


class Quitter(Bot):
    def act(self, turn):
        if turn.number == STEPS:
            raise Resign("enough")
        return [[4, 7, 7], [99, 0, 0]] * 8


def saved(path, game, *entrants, **terms):
    transcript = asyncio.run(play_locally(Proposal(game=game, **terms), entrants))
    path.write_bytes(write_replay(transcript))
    return transcript


@pytest.fixture
def lux(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    entrants = Participant("house:greedy", None), Participant("Zoë", Quitter)
    return saved(tmp_path / "lux.fogline", "lux", *entrants, seed=f"{7:032x}")


def run(arguments):
    return CliRunner().invoke(app, ["replay", *arguments.split()], catch_exceptions=False)


def test_an_export_has_the_moves_that_were_played(lux, tmp_path):
    assert run("export lux.fogline --format Lux").stdout == "Wrote lux.json\n"
    replay = json.loads((tmp_path / "lux.json").read_bytes())
    players = {"player_0": "house:greedy", "player_1": "Zoë"}
    assert replay["metadata"] == {"seed": 7, "players": players}
    assert [state["steps"] for state in replay["observations"]] == list(range(STEPS + 1))
    assert len(replay["actions"]) == STEPS
    assert replay["actions"][-1]["player_1"][:2] == [[4, 0, 0], [0, 0, 0]]


def test_a_video_shows_what_its_viewer_saw(lux, tmp_path):
    said = run("video lux.fogline --viewer 1 --fps 5").stdout
    assert said == "Wrote lux-seat1.mp4: 31 pictures, 6.2 s\n"
    with av.open(tmp_path / "lux-seat1.mp4") as video:
        *earlier, last = video.decode(video=0)
        shown = last.to_ndarray(format="rgb24").astype(int)
    assert len(earlier) == STEPS

    def difference(viewer):
        painter = open_painter(lux.match.engine, {}, viewer, lux.match.players)
        return np.abs(shown - painter.paint(list(frames(lux, viewer))[-1].view)).mean()

    assert difference(1) < 3 < min(difference(0), difference("full"), difference("public"))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("export lux.fogline --format csv", "lux has no export format 'csv'; it has lux"),
        ("export pennies.fogline --format lux", "pennies has no export format 'lux'; it has none"),
        ("export lux.fogline --format lux -o ./lux.fogline", "is the replay itself"),
        ("video lux.fogline -o lux.fogline", "is the replay itself"),
        ("video lux.fogline --viewer 2", "a seat from 0 to 1, public or full"),
        ("video pennies.fogline -o nowhere/film.mp4", "cannot write nowhere/film.mp4"),
        ("video missing.fogline", "cannot read missing.fogline"),
    ],
)
def test_a_mistake_is_named_and_changes_no_file(arguments, cause, lux, tmp_path):
    saved(tmp_path / "pennies.fogline", "pennies", *[Participant("house:random", None)] * 3)
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    result = run(arguments)
    assert result.exit_code == 1
    assert cause in result.stderr
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


def test_a_video_without_its_extra_says_what_to_install(lux, monkeypatch):
    monkeypatch.setitem(sys.modules, "av", None)
    assert "pip install 'fogline[video]'" in run("video lux.fogline").stderr
