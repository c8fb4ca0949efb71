"""The engine equals the recordings in tests/vectors/doudizhu/."""

import hashlib
import json
import re

import numpy as np
import pytest

from fogline_engines import IllegalAction
from fogline_engines.doudizhu import ENCODINGS, MOVES, Encoder, Env
from fogline_engines.doudizhu.actions import read_id
from fogline_engines.doudizhu.rules.moves import id_of_text
from fogline_engines.doudizhu.rules.play import POSITIONS
from fogline_engines.doudizhu.table import Table
from tests.engines.doudizhu.support import play, stack, stacked
from tests.vectors import each_vector

ARRAYS = ("x_no_action", "z", "x_batch", "z_batch")


def lines(path):
    records = [json.loads(line) for line in path.read_text("utf-8-sig").splitlines() if line]
    assert records, f"{path} is empty"
    return records


def views_at_levels(path):
    """For each game: its digests, and the mover's view of each turn at the recorded level."""
    games = {game["game"]: game for game in lines(path.with_name("games.jsonl"))}
    for recorded in lines(path.with_name("observations.jsonl")):
        game, views = games[recorded["game"]], []
        state = stacked(game["hands"], game["bottom"])
        for move, level in zip(game["moves"], recorded["face_up"], strict=True):
            state._table.record["face_up"] = level
            views.append(json.loads(json.dumps(state.view(state.to_act[0]))))
            play(state, move)
        yield recorded, views


def check_actions(path):
    assert [move.cards for move in MOVES] == path.read_text("utf-8-sig").split()


def check_classify(path):
    for case in lines(path):
        if case["action"] is None:
            with pytest.raises(IllegalAction, match=r"not a combination|the decks hold"):
                read_id(case["cards"])
        else:
            move = MOVES[read_id(case["cards"])]
            assert (move.id, move.type) == (case["action"], case["type"]), case


def check_hands(path):
    for case in lines(path):
        table = Table()
        table.begin(0)
        if case["to_beat"]:
            table.record_moves([id_of_text(case["to_beat"])])
        table.record["went_out"] = -1  # the move to beat may be a whole hand
        stack(table, [case["hand"]] * 4)
        assert table.legal == case["legal"], (case["hand"], case["to_beat"])


def check_games(path):
    for game in lines(path):
        state = stacked(game["hands"], game["bottom"])
        for turn, (move, legal) in enumerate(zip(game["moves"], game["legal"], strict=True)):
            assert state.to_act == (turn % 4,)
            assert state.legal(turn % 4) == legal, (game["game"], turn)
            play(state, move)
        view = state.view("public")
        assert (view["winner"], view["bombs"]) == (game["winner"], game["bombs"])
        assert state._table.record["seat_bombs"].tolist() == game["seat_bombs"]
        for objective, raw in game["raw_reward"].items():
            env = Env(objective, encoding=None)
            env.reset()
            stack(env._table, game["hands"], game["bottom"])
            *earlier, (_, rewards, done, info) = map(env.step, game["moves"])
            assert not any(step[2] or any(step[1].values()) for step in earlier)
            assert (done, info) == (True, {"winner": game["winner"]})
            own = [raw[0], *(-value for value in raw[1:])]
            assert [rewards[position] for position in POSITIONS] == pytest.approx(own, rel=1e-9)


def check_observations(path):
    encoders = {name: Encoder(name, hidden_fill="zeros") for name in ENCODINGS}
    for recorded, views in views_at_levels(path):
        assert recorded["digests"].keys() == encoders.keys()
        for name, encoder in encoders.items():
            digests = [digest(encoder.encode(view)) for view in views]
            assert digests == recorded["digests"][name], (recorded["game"], name)


def digest(observation):
    cells = b"".join(observation[array].astype(np.int8).tobytes() for array in ARRAYS)
    return hashlib.sha256(cells).hexdigest()[:8]


def check_samples(path):
    views = {recorded["game"]: views for recorded, views in views_at_levels(path)}
    with np.load(path) as samples:
        assert samples.files
        for key in samples.files:
            game, turn, name, array = re.fullmatch(
                rf"g(\d+)_t(\d+)_(\w+?)_({'|'.join(ARRAYS)})", key
            ).groups()
            ours = Encoder(name, hidden_fill="zeros").encode(views[int(game)][int(turn)])[array]
            np.testing.assert_array_equal(ours, samples[key], err_msg=key, strict=True)


CHECKS = {
    "actions.txt": check_actions,
    "classify.jsonl": check_classify,
    "hands.jsonl": check_hands,
    "games.jsonl": check_games,
    "observations.jsonl": check_observations,
    "observation_samples.npz": check_samples,
}


@each_vector("doudizhu")
def test_engine_equals_recording(path):
    assert path.name in CHECKS, f"a recording is one of {', '.join(CHECKS)}"
    CHECKS[path.name](path)
