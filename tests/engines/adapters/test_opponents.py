from collections import Counter
from functools import partial

import numpy as np
import pytest
from gymnasium.vector import SyncVectorEnv

from fogline_client import Bot, Resign, Turn
from fogline_engines import BadConfig, HouseBot, IllegalAction, Seed, get_game
from fogline_engines.adapters import GymEnv, OpponentPool, ParallelEnv, make_vector_env
from fogline_engines.core.selfplay import house_chance
from tests.engines.adapters.environments import GAMES, alike, fixed_policy, last_legal

THREE_ROUNDS = {"seats": 3, "config": {"rounds": 3}}


def always(pick):
    return lambda observations: np.full(len(observations["action_mask"]), pick)


class Picks(Bot):
    def __init__(self, pick=1):
        self.pick = pick

    def act(self, turn):
        return self.pick


def one_episode(envs, actions):
    """The sum of its rewards, and the last info."""
    steps = [envs.step(actions) for _ in range(3)]
    return sum(step[1] for step in steps), steps[-1][4]


def in_step(ours, theirs, steps):
    answer = ours.reset(seed=5)
    assert alike(answer, theirs.reset(seed=5))
    for _ in range(steps):
        actions = fixed_policy(answer[0])
        answer = ours.step(actions)
        assert alike(answer, theirs.step(actions))


@pytest.mark.parametrize("game", GAMES)
def test_a_function_is_shown_its_own_seats_observations(game):
    settings = {
        key: value for key, value in GAMES[game].items() if key not in ("opponents", "seat")
    }
    env, both = GymEnv(game, opponents=fixed_policy, **settings), ParallelEnv(game, **settings)
    observation, (observations, infos) = env.reset(seed=2)[0], both.reset(seed=2)
    for _ in range(4):
        while not infos["player_0"]["to_act"]:
            observations, *_, infos = both.step(
                {a: fixed_policy(o) for a, o in observations.items()}
            )
        if game != "doudizhu":  # whose noise moves on with every observation that is made
            assert alike(observation, observations["player_0"])
        assert alike(env.episodes.views[0], both._episodes.views[0])
        observation = env.step(fixed_policy(observation))[0]
        observations, *_, infos = both.step({a: fixed_policy(o) for a, o in observations.items()})


@pytest.mark.parametrize("game", GAMES)
def test_a_vector_asks_a_function_about_all_its_rows_at_once(game):
    sizes = []

    def policy(observations, info):
        sizes.append(len(info["rows"]))
        assert info["seat"] != ours.get_attr("seat")[0] and set(info["rows"]) <= {0, 1}
        return fixed_policy(observations)

    ours = make_vector_env(game, 2, **GAMES[game] | {"opponents": policy})
    single = partial(GymEnv, game, **GAMES[game] | {"opponents": fixed_policy})
    in_step(ours, SyncVectorEnv([single] * 2), 20 if game == "hexwar" else 4)
    assert 2 in sizes


def test_dou_dizhus_function_may_choose_among_the_move_rows():
    def most_cards(observations, info):
        moves = zip(info["legal"], info["z_batch"], strict=True)
        return [legal[rows[:, 0].sum(axis=1).argmax()] for legal, rows in moves]

    single = partial(GymEnv, "doudizhu", opponents=most_cards)
    in_step(make_vector_env("doudizhu", 2, opponents=most_cards), SyncVectorEnv([single] * 2), 3)


@pytest.mark.slow_except("pennies", "stage")
@pytest.mark.parametrize("game", GAMES)
def test_a_bot_plays_in_a_vector_as_the_house_bot_that_it_wraps_plays_alone(game):
    name = GAMES[game].get("opponents", "random")
    seeds = {Seed.of(seed).sha256: Seed.of(seed) for seed in (5, 6)}

    class Wrapped(Bot):
        def start(self, match):
            chance = house_chance(seeds[match.seed_hash], match.seat)
            self.inner = get_game(match.game).house_bot(name)(match.config, match.seat, chance)

        def observe(self, view):
            self.inner.observe(view)

        def act(self, turn):
            return self.inner.act(turn.view, turn.legal)

    ours = make_vector_env(game, 2, **GAMES[game] | {"opponents": Wrapped})
    in_step(
        ours, SyncVectorEnv([partial(GymEnv, game, **GAMES[game])] * 2), 60 if game == "lux" else 3
    )


@pytest.mark.parametrize("game", ["doudizhu", "stage"])
def test_a_house_bot_without_a_kernel_plays_in_a_vector_that_has_them(game, monkeypatch):
    class Counting(HouseBot):
        views = 0

        def observe(self, view):
            self.views += 1

        def act(self, view, legal):
            return legal[(self.views + self.chance.below(2)) % len(legal)]

    engine = type(get_game(game))
    monkeypatch.setattr(engine, "house_bots", {**engine.house_bots, "counting": Counting})
    settings = GAMES[game] | {"opponents": OpponentPool({"counting": 1, "greedy": 1})}
    ours = make_vector_env(game, 3, **settings)
    assert not isinstance(ours, SyncVectorEnv)
    in_step(ours, SyncVectorEnv([partial(GymEnv, game, **settings)] * 3), 25)


@pytest.mark.parametrize("make", [GymEnv, partial(make_vector_env, n=1)])
def test_a_bot_is_told_what_a_server_would_tell_it(make):
    told = []

    class Listener(Bot):
        async def start(self, match):
            told.append((match.game, match.seat, match.config, len(match.players)))

        def observe(self, view):
            told.append(view["round"])
            view["picks"].append("scribble")

        async def act(self, turn):
            turn.log("notes go nowhere")
            told.append((type(turn), turn.number, turn.legal, len(turn.view["picks"])))

        def end(self, ending):
            told.append((ending.rank, ending.result["scores"], ending.seed))

    envs = make("pennies", seats=3, config={"rounds": 2}, opponents=[Listener, Picks])
    envs.reset(seed=1)
    for _ in range(2):
        envs.step(np.ones(envs.action_space.shape, int))
    turns = [0, (Turn, 0, [0, 1], 0), 1, (Turn, 1, [0, 1], 1), 2]
    assert told == [("pennies", 1, {"rounds": 2}, 3), *turns, (3, [0, -2, 0], Seed.of(1).hex)]


class InBatches(Bot):
    def act_batch(self, turn):
        return np.ones(turn.games, int)


class GivesUp(Bot):
    def act(self, turn):
        if turn.number:
            raise Resign
        return 1


class Counts(Bot):
    def __init__(self):
        self.turns = []

    def act(self, turn):
        self.turns.append(turn.number)
        return int(len(self.turns) <= 2)


@pytest.mark.parametrize(
    ("bot", "earned"),
    [
        (Picks, 3),
        (Picks(0), -3),
        (partial(Picks, 0), -3),
        (InBatches, 3),
        (GivesUp, -1),
        (Counts(), 1),
    ],
)
def test_each_episode_has_a_bot_of_its_own_in_any_form(bot, earned):
    envs = make_vector_env("pennies", 2, opponents=bot, autoreset_mode="SameStep", **THREE_ROUNDS)
    envs.reset()
    for _ in range(2):
        assert one_episode(envs, [1, 1])[0].tolist() == [earned] * 2


def test_a_pool_draws_by_its_weights_which_may_change():
    pool = OpponentPool()
    pool.add("ones", always(1), 3)
    pool.add("zeros", Picks(0))
    envs = make_vector_env("pennies", 200, opponents=pool, **THREE_ROUNDS)
    ones = np.ones(200, int)
    envs.reset(seed=0)
    pool.remove("ones")  # too late for these episodes
    pool.weights |= {"zeros": 0, "random": 0.5}
    earned, info = one_episode(envs, ones)
    assert earned.tolist() == [{"ones": 3, "zeros": -3}[name] for name in info["opponent"]]
    assert 130 < Counter(info["opponent"])["ones"] < 170
    assert "opponent" not in envs.step(ones)[4]
    assert set(one_episode(envs, ones)[1]["opponent"]) == {"random"}


@pytest.mark.parametrize("render_mode", [None, "rgb_array"])
def test_new_opponents_play_from_the_next_episode(render_mode):
    settings = THREE_ROUNDS | {"render_mode": render_mode, "autoreset_mode": "SameStep"}
    envs, twin = (make_vector_env("pennies", 2, **settings) for _ in range(2))
    envs.reset(seed=0), twin.reset(seed=0)
    envs.set_attr("opponents", always(0))
    assert alike(one_episode(envs, [1, 1]), one_episode(twin, [1, 1]))
    assert one_episode(envs, [1, 1])[0].tolist() == [-3, -3]


@pytest.mark.parametrize("make", [GymEnv, partial(make_vector_env, n=2)])
@pytest.mark.parametrize(
    ("opponents", "error", "cause"),
    [
        (7, BadConfig, "an opponent is a house bot's name, a Bot, or a function"),
        (None, BadConfig, "an opponent is"),
        (HouseBot, BadConfig, "an opponent is"),
        ({"random": 1}, BadConfig, "go in a pool"),
        (OpponentPool({"genius": 1}), BadConfig, "no house bot 'genius'"),
        (OpponentPool({"random": 0}), BadConfig, "no member whose weight is above 0"),
        (lambda observations: 1, IllegalAction, r"seat 1 must return an array of shape \(\d,\)"),
        (always(0.5), IllegalAction, "and type float64"),
        (always(2), IllegalAction, "0 or 1"),
        (Picks(2), IllegalAction, "the bot in seat 1: a pick is"),
    ],
)
def test_a_bad_opponent_is_named(make, opponents, error, cause):
    with pytest.raises(error, match=cause):
        envs = make("pennies", opponents=opponents)
        envs.reset()
        envs.step(np.ones(envs.action_space.shape, int))


def test_a_pool_refuses_what_it_cannot_draw():
    pool = OpponentPool({"random": 1})
    for misuse, cause in [
        (lambda: pool.add("a", last_legal, -1), "weight of 'a' must be a number from 0 up"),
        (lambda: pool.add("a", last_legal, float("nan")), "must be a number"),
        (lambda: pool.add(last_legal, 2), "have names"),
        (lambda: pool.add("a", 2), "an opponent is"),
        (lambda: pool.remove("a"), "no member 'a'"),
    ]:
        with pytest.raises(BadConfig, match=cause):
            misuse()
    assert pool.weights == {"random": 1}
