import numpy as np
import pytest

from fogline_engines import BadConfig, make_batch
from fogline_engines.core.selfplay import seat_house_bot
from fogline_engines.stage.rules.constants import COLOUR_NAMES
from tests.engines.stage.support import GAME, PASS, encoder, play, starter_with
from tests.gpu.support import assert_same_bytes, assert_same_games, on_host

DECKS = ("Rivals", "Chorus")
CONFIG = GAME.read_config({})
CARDS = {card["id"]: card for card in GAME.public_config(CONFIG)["cards"]["cards"]}


def standard(view, seat, width):
    """The layouts as the rules page gives them, written apart from the kernels."""
    obs, me, foe = np.zeros(8192), view["seats"][seat], view["seats"][1 - seat]
    obs[:3] = me["points"] / 3, foe["points"] / 3, me["energy"] / 12
    obs[3:6] = me["hand_size"] / 60, me["deck_size"] / 60, view["round"] / 100
    for start, side in ((10, me), (70, foe)):
        for slot, member in enumerate(side["stage"]):
            if member:
                card, at = CARDS[member["card"]], start + 20 * slot
                obs[at : at + 4] = 1, card["id"] / 2000, card["cost"] / 10, card["blades"] / 5
                obs[at + 4 : at + 6] = (
                    sum(card["hearts"].values()) / 10,
                    member["tapped"] and side is me,
                )
    for h, card in enumerate(map(CARDS.get, me["hand"][: 19 if width == 512 else 20])):
        kind = 1 + (card["type"] == "live")
        obs[130 + 20 * h :][:4] = 1, card["id"] / 2000, card.get("cost", 0) / 10, kind
    for k, card in enumerate(me["lives"]):
        obs[530 + 10 * k :][:2] = 1, card / 2000
    return obs[:width].astype(np.float32)


def attention(view, seat):
    obs, me, foe = np.zeros(2240), view["seats"][seat], view["seats"][1 - seat]
    for start, zone, location, side, extras in (
        (0, me["hand"][:16], 0.2, 1, "BHG"),
        (1024, me["stage"], 0.4, 1, "BTHG"),
        (1216, me["lives"], 0.6, 1, "H"),
        (1600, foe["stage"], 0.8, -1, "BTH"),
        (1792, foe["history"], 1.0, -1, ""),
    ):
        for position, entry in enumerate(zone):
            if entry is None:
                continue
            card, token = (
                CARDS[entry["card"] if "T" in extras else entry],
                obs[start + 64 * position :],
            )
            token[:3] = 1, 0.5 if card["type"] == "member" else 1, card.get("cost", 0) / 10
            token[[5, 6, 58, 59]] = card["id"] / 2000, location, position / 10, side
            token[3] = card.get("blades", 0) / 5 * ("B" in extras)
            token[4] = "T" in extras and entry["tapped"]
            hearts = (card.get("hearts") or card["needs"]) if "H" in extras else {}
            token[8:15] = [hearts.get(colour, 0) / 5 for colour in COLOUR_NAMES]
            token[22 + card["group"]] = "G" in extras
    obs[2176:2180] = me["points"] / 10, foe["points"] / 10, view["round"] / 20, 0.4
    obs[2180:2183] = me["energy"] / 10, me["deck_size"] / 40, min(me["hand_size"], 16) / 15
    obs[2183:2186] = foe["energy"] / 10, foe["hand_size"] / 10, foe["deck_size"] / 40
    obs[2186] = len(foe["trash"]) / 10
    return obs.astype(np.float32)


def expected(state, seat, layout):
    widths = {"standard": 2304, "standard_512": 512, "standard_8192": 8192}
    view = state.view(seat)
    return attention(view, seat) if layout == "attention" else standard(view, seat, widths[layout])


@pytest.mark.parametrize(
    ("opponent", "layout", "learner"),
    [
        ("heuristic", "standard", "random"),
        ("greedy", "attention", "random"),
        ("greedy", "standard_8192", "greedy"),
        # A hand that is never played outgrows the layouts.
        ("idle", "standard_512", "idle"),
        ("idle", "standard", "idle"),
        ("idle", "attention", "idle"),
    ],
)
def test_a_row_is_the_hosted_match_of_its_seed(opponent, layout, learner):
    batch = make_batch("stage", 2, 3, opponent=opponent, layout=layout, decks=DECKS, turn_limit=20)
    config = GAME.read_config({"turn_limit": 20})
    batch.reset()
    for _ in range(3):
        seed = batch.seeds()[1]
        state, rewards = GAME.start(config, seed, DECKS), []
        bot, tensors = (
            seat_house_bot(GAME, opponent, config, seed, 1),
            encoder(state, layout=layout),
        )

        def answer(state=state, bot=bot):
            while state.to_act == (1,):
                play(state, bot.act(state.view(1), state.legal(1)))

        answer()
        while state.to_act:
            before = state.view(0)
            assert_same_bytes(batch.obs[1], expected(state, 0, layout))
            assert_same_bytes(batch.obs[1], tensors.observation(before))
            assert np.flatnonzero(batch.masks[1]).tolist() == state.legal(0)
            actions = batch.house_actions(learner)
            step = batch.step(actions)
            play(state, actions[1])
            answer()
            rewards.append(tensors.reward(before, state.view(0), acted=True))
            assert (step.rewards[1], step.done[1]) == (np.float32(rewards[-1]), not state.to_act)
        assert_same_bytes(step.final_obs[1], expected(state, 0, layout))
        assert tuple(step.scores[1]) == state.standing().scores
        assert step.truncated[1] == tensors.truncated(state.view(0)) == (max(step.scores[1]) < 3)
        assert step.lengths[1] == len(rewards)
        assert step.returns[1] == pytest.approx(sum(rewards), abs=1e-3)


def test_self_play_shows_the_seat_that_is_to_act_and_pays_both():
    batch = make_batch("stage", 1, 5, opponent=None, layout="attention", scale=7, win=20, lose=-1)
    batch.reset()
    state, acted = GAME.start(CONFIG, batch.seeds()[0], [None, None]), np.zeros(2)
    while state.to_act:
        (seat,) = state.to_act
        assert batch.to_act[0] == seat
        assert_same_bytes(batch.obs[0], expected(state, seat, "attention"))
        assert_same_bytes(batch.observe(1 - seat)[0], expected(state, 1 - seat, "attention"))
        assert batch.house_actions("greedy", 1 - seat)[0] == PASS
        action = batch.house_actions("greedy", seat)
        step = batch.step(action)
        play(state, action[0])
        acted[seat] += 1
    points = step.scores[0]
    owed = 7 * (points - points[::-1]) - 0.05 * acted + 20 * (points >= 3) - (points[::-1] >= 3)
    assert step.done[0] and step.returns[0] == pytest.approx(owed, abs=1e-3)
    for seat in (0, 1):
        assert_same_bytes(step.final_obs[0, seat], expected(state, seat, "attention"))


def test_an_illegal_id_changes_nothing_but_counts_as_a_step():
    batch = make_batch("stage", 5, step_limit=2)
    before = batch.reset().copy()
    actions = np.array([-1, 199, 459, 2000, 2**40])
    step = batch.step(actions)
    assert step.illegal.all() and not step.done.any()
    assert (step.rewards == np.float32(-0.05)).all() and (step.obs == before).all()
    step = batch.step(actions)
    assert step.done.all() and step.truncated.all() and (step.final_obs == before).all()
    assert not batch.step(np.zeros(5, int)).illegal.any()


def test_without_auto_reset_a_finished_episode_waits():
    batch = make_batch("stage", 2, step_limit=1, auto_reset=False)
    batch.reset()
    ended = on_host(batch.step([PASS, PASS]))
    step = batch.step([PASS, 1999])
    assert step.done.all() and not (step.rewards.any() or step.masks.any() or step.illegal.any())
    assert_same_bytes(step.obs, ended["final_obs"])
    batch.reset([1])
    assert batch.to_act.tolist() == [-1, 0]


def steps(batch, count):
    for _ in range(count):
        step = batch.step(batch.house_actions("random"))
    return on_host(step)


def test_an_episode_depends_on_neither_batch_size_nor_threads():
    options = {"opponent": "random", "pool": True}
    small, large = (
        make_batch("stage", 3, 9, **options),
        make_batch("stage", 80, 9, threads=2, **options),
    )
    small.reset(), large.reset()
    assert_same_bytes(steps(small, 150), {k: v[:3] for k, v in steps(large, 150).items()})
    assert len(set(large.seeds())) == 80


def test_a_snapshot_goes_on_alike_but_only_under_its_own_ruleset():
    first, second = (make_batch("stage", 4, seed, layout="attention") for seed in (1, 2))
    first.reset(), steps(first, 9), second.reset(), steps(second, 30)
    second.restore(first.snapshot())
    steps(first, 60), steps(second, 60)
    assert_same_games(first, second)
    with pytest.raises(BadConfig, match="no snapshot of"):
        make_batch("stage", 4, layout="attention", cards=starter_with()).restore(first.snapshot())


def test_observations_cannot_be_written_to():
    with pytest.raises(ValueError, match="read-only"):
        make_batch("stage", 1).reset()[0, 7] = 1


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"opponent": "clever"}, "opponent must be heuristic, random, idle, greedy or None"),
        ({"opponent": True}, "opponent must be"),
        ({"layout": 512}, "layout must be one of"),
        ({"decks": "Rivals"}, "decks must be a list"),
        ({"decks": ["Rivals"]}, "each of the two seats"),
        ({"win": float("nan")}, "win must be a number"),
        ({"step_limit": 0}, "step_limit must be"),
        ({"rounds": 3}, "no option 'rounds'"),
    ],
)
def test_a_bad_option_is_refused(options, cause):
    with pytest.raises(BadConfig, match=cause):
        make_batch("stage", 1, **options)
