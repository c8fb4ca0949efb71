"""What only a turn-based game shows, on one small enough to follow by eye."""

import numpy as np
import pytest

from fogline_engines import (
    BadConfig,
    Config,
    Game,
    HouseBot,
    IllegalAction,
    SeatRange,
    Standing,
    State,
)
from fogline_engines.adapters import AECEnv, GymEnv, ParallelEnv, make_vector_env
from fogline_engines.training.tensors import Encoder, Ids, Numbers, Tensors


class HeapConfig(Config):
    stones: int = 7
    turn_limit: int = 99


class HeapState(State):
    """Seats take 0 to 3 stones in turn. Taking none is the default."""

    def __init__(self, config):
        self.config, self.taken = config, []

    @property
    def left(self):
        return self.config.stones - sum(self.taken)

    @property
    def to_act(self):
        going = self.left and len(self.taken) < self.config.turn_limit
        return (len(self.taken) % 3,) if going else ()

    def view(self, viewer):
        return {"left": self.left, "turns": len(self.taken)}

    def legal(self, seat):
        return range(min(self.left, 3) + 1)

    def check(self, seat, action):
        if action not in self.legal(seat):
            raise IllegalAction("no such number")
        return action

    def default_action(self, seat):
        return 0

    def apply(self, actions):
        self.taken.extend(actions.values())

    def standing(self):
        return Standing.by_score([sum(self.taken[seat::3]) for seat in range(3)])

    def redraw_hidden(self, seat, chance):
        return self


class HeapEncoder(Encoder):
    observation_space = Numbers((1,), np.int8, 0, 99)
    action_space = Ids(4)

    def observation(self, view):
        return np.array([view["left"]], np.int8)

    def reward(self, before, after, acted):
        """10 for a stone of one's own, and -1 for another's."""
        return (before["left"] - after["left"]) * (10 if acted else -1)

    def truncated(self, final_view):
        return final_view["left"] > 0

    def info(self, view, legal):
        return {"moves": np.array(legal or [])}


class TakeOne(HouseBot):
    def act(self, view, legal):
        return 1


class Heap(Game, Tensors):
    name = "heap"
    seats = SeatRange(3, 3, 3)
    config_model = HeapConfig
    house_bots = {"random": TakeOne}  # noqa: RUF012
    encoder_class = HeapEncoder

    def start(self, config, seed, setups):
        return HeapState(config)


def test_a_waiting_seat_has_no_mask_and_its_action_is_ignored():
    env = ParallelEnv(Heap())
    env.reset()
    observations, rewards, _, _, infos = env.step({"player_0": 2, "player_1": "anything"})
    assert [each["action_mask"].sum() for each in observations.values()] == [0, 4, 0]
    assert [info["to_act"] for info in infos.values()] == [False, True, False]
    assert list(rewards.values()) == [20, -2, -2]


def test_a_turn_brings_all_that_was_earned_since_the_seats_last():
    env = AECEnv(Heap(), config={"turn_limit": 4})
    env.reset()
    told = []
    for agent in env.agent_iter():
        _, reward, terminated, truncated, _ = env.last()
        told.append((agent[-1], reward, terminated, truncated))
        env.step(None if truncated else 1)
    playing = [("0", 0), ("1", -1), ("2", -2), ("0", 8)]
    leaving = [("0", 10), ("1", 8), ("2", 9)]
    assert told == [(*each, False, False) for each in playing] + [
        (*each, False, True) for each in leaving
    ]


def test_a_masked_id_plays_the_default_and_an_unknown_one_is_refused():
    env = GymEnv(Heap(), seat=1, config={"stones": 3})
    observation, _ = env.reset()
    assert observation["action_mask"].tolist() == [1, 1, 1, 0]
    with pytest.raises(IllegalAction):
        env.step(4)
    _, reward, terminated, _, info = env.step(np.int64(3))
    assert (reward, terminated, info["illegal"], info["score"]) == (-3, True, True, 0)


def test_episodes_that_never_reach_the_learner_are_refused():
    with pytest.raises(BadConfig, match="ends before seat 2 has a turn"):
        GymEnv(Heap(), seat=2, config={"stones": 2}).reset()


def test_a_vector_without_a_batch_keeps_infos_of_unlike_shapes():
    envs = make_vector_env(Heap(), 2)
    envs.reset()
    _, rewards, _, _, infos = envs.step(np.array([3, 0]))
    assert rewards.tolist() == [28, -2]
    assert [moves.tolist() for moves in infos["moves"]] == [[0, 1, 2], [0, 1, 2, 3]]
