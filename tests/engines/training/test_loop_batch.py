"""The batch of a game that has none of its own."""

import numpy as np
import pytest

from fogline_engines import BadConfig, Game, IllegalAction, SeatRange, Seed, get_game, make_batch
from fogline_engines.core.selfplay import play_out
from tests.engines.adapters.environments import alike
from tests.engines.adapters.test_turn_taking import Heap, HeapConfig, HeapState, TakeOne

HEXWAR = get_game("hexwar")


class BareHeap(Game):
    """It has no encoder."""

    name = "heap"
    rules_version = 1
    seats = SeatRange(3, 3, 3)
    config_model = HeapConfig
    house_bots = {"random": TakeOne}  # noqa: RUF012

    def start(self, config, seed, setups):
        return HeapState(config)


class EncodedHeap(Heap):
    rules_version = 1


def started(game, n=2, **options):
    batch = make_batch(game, n, **options)
    batch.reset()
    return batch


def test_a_hexwar_row_plays_as_a_match_with_its_seed_does():
    batch = started("hexwar", seed=2, max_episode_steps=6, auto_reset=False)
    seeds, earned, done = batch.seeds(), 0, np.zeros(2, bool)
    while not done.all():
        actions = batch.house_actions("random")
        actions[:, 1] = batch.house_actions("v0", seat=1)
        assert batch.obs["action_mask"].any(axis=2).tolist() == batch.to_act.tolist()
        step = batch.step(actions)
        earned, done = earned + step.rewards, step.done
    config = HEXWAR.read_config({"max_episode_steps": 6})
    for row, seed in enumerate(seeds):
        standing = play_out(HEXWAR, config, seed, ["random", "v0"])
        assert (*step.scores[row], *step.ranks[row]) == (*standing.scores, *standing.ranks)
    assert np.allclose(earned, step.scores) and step.truncated.all()


def test_an_episode_that_ends_gives_its_last_observation_and_starts_the_next():
    batch = started(EncodedHeap(), stones=3)
    seeds = batch.seeds()
    step = batch.step([[3, 9, 9], [1, 9, 9]])
    assert step.rewards.tolist() == [[30, -3, -3], [10, -1, -1]]
    assert (step.done.tolist(), step.truncated.any()) == ([True, False], False)
    assert step.final_obs["observation"][0].tolist() == [[0]] * 3
    assert step.obs["observation"][:, 0, 0].tolist() == [3, 2]
    assert step.to_act.argmax(axis=1).tolist() == [0, 1]
    assert step.obs["action_mask"][1].tolist() == [[0] * 4, [1, 1, 1, 0], [0] * 4]
    assert [new == old for new, old in zip(batch.seeds(), seeds, strict=True)] == [False, True]
    assert seeds == started("pennies").seeds()


def test_a_game_without_an_encoder_gives_views_and_pays_its_scores_at_the_end():
    batch = started(BareHeap(), stones=4)
    assert batch.house_actions("random").tolist() == [[1, None, None]] * 2
    step = batch.step([[3, None, None], [0, None, None]])
    assert step.obs["view"][0, 2] == {"left": 1, "turns": 1} and not step.rewards.any()
    assert step.obs["legal"][0].tolist() == [None, range(2), None]
    step = batch.step(batch.house_actions("random"))
    assert step.rewards.tolist() == [[3, 1, 0], [0, 0, 0]]
    assert step.final_obs["view"][0, 0]["left"] == 0
    with pytest.raises(IllegalAction, match=r"shape \(2, 3\)"):
        batch.step([1, 1])


@pytest.mark.parametrize("game", [BareHeap(), EncodedHeap()])
def test_an_illegal_action_moves_no_row_or_only_spares_its_own(game):
    raising, flagging, bad = started(game), started(game, on_illegal="flag"), [[1] * 3, [7] * 3]
    with pytest.raises(IllegalAction, match="row 1: seat 0: no such number"):
        raising.step(bad)
    assert raising.step([[2] * 3] * 2).scores[:, 0].tolist() == [2, 2]
    step = flagging.step(bad)
    assert (step.illegal.tolist(), step.to_act[:, 0].tolist()) == ([False, True], [False, True])


def test_a_snapshot_keeps_the_episode_and_its_house_bots():
    batch, search = started("hexwar"), make_batch("hexwar", 3)

    def play(each):
        return [each.step(each.house_actions("random")).obs["action_mask"].copy() for _ in range(4)]

    play(batch)
    snapshot = batch.snapshot([1])
    future = np.array(play(batch))[:, [1, 1, 1]]
    for _ in range(2):
        search.restore(snapshot)
        assert np.array_equal(play(search), future)
    with pytest.raises(BadConfig, match="no snapshot of"):
        started("hexwar", war_fog=False).restore(snapshot)


def test_states_load_and_are_left_alone():
    state = HEXWAR.start(HEXWAR.config_model(), Seed.of(0), [None] * 2)
    state.apply({0: state.legal(0)[-1]})
    batch, before = make_batch("hexwar", 2), state.view("full")
    masks = batch.load(state)["action_mask"]
    assert np.flatnonzero(masks[1, 0]).tolist() == list(state.legal(0))
    batch.step(batch.house_actions("random"))
    assert alike(state.view("full"), before)
    coast = HEXWAR.read_config({"scenario": "coast"})
    other = HEXWAR.start(coast, Seed.of(0), [None] * HEXWAR.seat_range(coast).default)
    for misfit, cause in [
        (HeapState(HeapConfig()), "not a state of hexwar"),
        (other, "options differ"),
    ]:
        with pytest.raises(BadConfig, match=f"cannot be loaded: .*{cause}"):
            batch.load(misfit)


@pytest.mark.parametrize(
    ("game", "options", "cause"),
    [
        ("hexwar", {"device": "cuda"}, "must be 'cpu', not 'cuda'"),
        ("hexwar", {"colour": 1}, "colour: no such field"),
        ("hexwar", {"max_episode_steps": 0}, "max_episode_steps: must be at least 1"),
        ("hexwar", {"seats": 5}, "takes 2 seats"),
        (BareHeap(), {"colour": 1}, "no option 'colour'"),
    ],
)
def test_bad_options_are_named(game, options, cause):
    with pytest.raises(BadConfig, match=cause):
        make_batch(game, 1, **options)
