import subprocess
import sys
from itertools import islice

import av
import numpy as np
import pytest

from fogline_engines import Seed, all_games
from fogline_engines.core.optional import MissingExtra
from fogline_engines.core.selfplay import joint_actions, seat_house_bot
from fogline_engines.rendering.pictures import Painter, Pictures, open_painter
from fogline_engines.rendering.video import write_video

DRAWN = [game for game in all_games() if isinstance(game, Pictures)]


@pytest.mark.parametrize("viewer", [0, 1, "public", "full"])
@pytest.mark.parametrize("game", DRAWN, ids=lambda game: game.name)
def test_a_film_keeps_its_size_and_shows_the_game_moving(game, viewer):
    config, seed = game.config_model(), Seed.of(1)
    seats = range(game.seat_range(config).default)
    state = game.start(config, seed, [None for _ in seats])
    bots = [seat_house_bot(game, "random", config, seed, seat) for seat in seats]
    views = [state.view(viewer)]
    for actions in islice(joint_actions(state, bots), 30):
        state.apply(actions)
        views.append(state.view(viewer))
    players = ["a very long name\n" * 40, "", *("李雷" for _ in seats[2:])]
    film = list(open_painter(game, game.public_config(config, seed), viewer, players).film(views))
    assert len(film) >= len(views)
    assert {(each.shape, each.dtype.name) for each in film} == {((*film[0].shape[:2], 3), "uint8")}
    assert (film[0] != film[-1]).any()


def test_a_painter_may_add_pictures_between_views():
    class Counter(Painter):
        def paint(self, view):
            return view["at"]

        def between(self, before, after):
            return range(before["at"] + 1, after["at"])

    assert list(Counter({}, 0, []).film([{"at": 1}, {"at": 4}, {"at": 5}])) == [1, 2, 3, 4, 5]


def test_a_video_plays_back_its_pictures_whatever_its_name_and_size(tmp_path):
    colours = [(200, 30, 30), (30, 200, 30), (30, 30, 200)]
    path = tmp_path / "odd: 李.name"
    assert write_video(path, (np.full((33, 51, 3), rgb, np.uint8) for rgb in colours), 4) == 3
    with path.open("rb") as file, av.open(file) as video:
        assert video.streams.video[0].average_rate == 4
        played = [frame.to_ndarray(format="rgb24") for frame in video.decode(video=0)]
    assert played[0].shape == (34, 52, 3)
    assert np.allclose([frame.mean((0, 1)) for frame in played], colours, atol=6)


def test_a_missing_extra_is_named(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "av", None)
    with pytest.raises(MissingExtra, match=r"fogline\[video\]"):
        write_video(tmp_path / "film.mp4", [], 4)


@pytest.mark.slow
def test_games_load_without_the_extras_and_say_what_they_lack():
    script = """
import sys
sys.modules.update(dict.fromkeys(["PIL", "av", "gymnasium", "pettingzoo"]))
from fogline_engines import all_games, get_game
from fogline_engines.rendering.pictures import open_painter
all_games()
for attempt in (
    lambda: open_painter(get_game("pennies"), {}, 0, ["a", "b"]),
    lambda: __import__("fogline_engines.adapters"),
):
    try:
        attempt()
    except ImportError as error:
        print(error)
"""
    said = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    drawing, training = said.stdout.splitlines()
    assert "fogline[video]" in drawing
    assert "fogline[train]" in training
