"""A batch's kernels: the rules, with an opponent, rewards and observations around them."""

from typing import Any, NamedTuple

import numpy as np

from fogline_engines.kernels.device import Array
from fogline_engines.kernels.jit import Record, rule, wide
from fogline_engines.kernels.kernel import Kernel
from fogline_engines.kernels.threefry import threefry
from fogline_engines.stage.bots import choices as bots
from fogline_engines.stage.rules import moves, play
from fogline_engines.stage.rules.constants import NOBODY
from fogline_engines.stage.training.features import observe, write_mask
from fogline_engines.stage.training.rewards import reward_index
from fogline_engines.training.seeding import begin_episode, house_bot_key

NO_ACTION = -1

#: How far a row's episode has come. `actions` counts the opponent's too.
PROGRESS = np.dtype([("steps", "i4"), ("actions", "i4"), ("over", "u1")], align=True)


class Rows(NamedTuple):
    chains: Record
    progress: Record
    shared: Record
    firsts: Record
    seconds: Record
    card_tables: Record


class Results(NamedTuple):
    """`rewards`, `returns` and `final_obs` have a column for each seat that the caller plays."""

    obs: Array
    masks: Array
    to_act: Array
    rewards: Array
    done: Array
    truncated: Array
    illegal: Array
    final_obs: Array
    scores: Array
    returns: Array
    lengths: Array


class Settings(NamedTuple):
    #: One of `bots`, or NOBODY.
    opponent: int
    step_limit: int
    auto_reset: bool
    reward_table: Array


@Kernel
def advance(
    row: int, rows: Rows, actions: Array, results: Results, settings: Settings, starting: bool
) -> None:
    """One step, or with `starting` a reset.

    Each call of `play.act` inlines all the rules, and seconds of compiling with them. So a step
    and the reset that may follow it are two passes through the one call here.
    """
    progress, shared, card_table = rows.progress[row], rows.shared[row], rows.card_tables[0]
    first, second = rows.firsts[row], rows.seconds[row]
    if progress["over"] and not starting:
        skip_step(row, results)
        return
    actor, lead = wide(shared["to_act"]), wide(first["points"]) - wide(second["points"])
    while True:
        if starting:
            start_episode(row, rows)
            action = opponents_action(row, rows, settings.opponent)
        else:
            action = wide(actions[row])
            legal = moves.judge(second if actor else first, card_table, action) == moves.ALLOWED
            results.illegal[row] = not legal
            action = action if legal else NO_ACTION
        while action != NO_ACTION:
            play.act(shared, first, second, card_table, None, action)
            progress["actions"] += 1
            action = opponents_action(row, rows, settings.opponent)
        if starting:
            break
        finish_step(row, rows, results, settings, actor, lead)
        if not (progress["over"] and settings.auto_reset):
            break
        starting = True
    _show_turn(row, rows, results)


@Kernel
def show_turn(row: int, rows: Rows, results: Results) -> None:
    progress, shared = rows.progress[row], rows.shared[row]
    results.to_act[row] = NOBODY if progress["over"] else shared["to_act"]
    observe_seat(row, rows, wide(shared["to_act"] == 1), results.obs[row])
    write_mask(results.masks[row], shared, not progress["over"])


_show_turn = show_turn.body


@Kernel
def mark_illegal(row: int, rows: Rows, actions: Array, refused: Array) -> None:
    me = rows.seconds[row] if rows.shared[row]["to_act"] == 1 else rows.firsts[row]
    is_legal = moves.judge(me, rows.card_tables[0], wide(actions[row])) == moves.ALLOWED
    refused[row] = not (is_legal or rows.progress[row]["over"])


@rule
def skip_step(row: int, results: Results) -> None:
    results.illegal[row] = False
    for seat in range(results.rewards.shape[1]):
        results.rewards[row, seat] = np.float32(0)


@rule
def start_episode(row: int, rows: Rows) -> None:
    progress, shared = rows.progress[row], rows.shared[row]
    begin_episode(rows.chains[row])
    for word in range(4):
        shared["key"][word] = rows.chains[row]["key"][word]
    progress["steps"] = progress["actions"] = progress["over"] = 0
    play.deal(shared, rows.firsts[row], rows.seconds[row], rows.card_tables[0])


@rule
def finish_step(
    row: int, rows: Rows, results: Results, settings: Settings, actor: int, earlier_lead: int
) -> None:
    """`earlier_lead` is seat 0's, before the step."""
    progress, first, second = rows.progress[row], rows.firsts[row], rows.seconds[row]
    progress["steps"] += 1
    over = rows.shared[row]["to_act"] == NOBODY or progress["steps"] >= settings.step_limit
    progress["over"] = results.done[row] = over
    results.truncated[row] = over and not (play.has_won(first) or play.has_won(second))
    results.scores[row, 0], results.scores[row, 1] = first["points"], second["points"]
    results.lengths[row] = progress["steps"]
    for seat in range(results.rewards.shape[1]):
        me, foe, lead = (second, first, -earlier_lead) if seat else (first, second, earlier_lead)
        reward = settings.reward_table[reward_index(me, foe, lead, seat == actor)]
        results.rewards[row, seat] = reward
        earlier = results.returns[row, seat] if progress["steps"] > 1 else np.float32(0)
        results.returns[row, seat] = earlier + reward
        if over:
            observe_seat(row, rows, seat, results.final_obs[row, seat])


@rule
def opponents_action(row: int, rows: Rows, opponent: int) -> int:
    if opponent == NOBODY or rows.shared[row]["to_act"] != 1:
        return NO_ACTION
    return bot_action(row, rows, opponent)


@rule
def bot_action(row: int, rows: Rows, bot: int) -> int:
    shared, word = rows.shared[row], 0
    seat = wide(shared["to_act"])
    if bot == bots.RANDOM:
        count = wide(rows.progress[row]["actions"])
        word = threefry(house_bot_key(rows.chains[row]["key"], seat), count, 0, 0, 0)[0]
    me = rows.seconds[row] if seat else rows.firsts[row]
    return bots.choose(bot, shared, me, rows.card_tables[0], word)


@rule
def observe_seat(row: int, rows: Rows, seat: int, out: Any) -> None:
    first, second = rows.firsts[row], rows.seconds[row]
    me, foe = (second, first) if seat else (first, second)
    observe(out, rows.shared[row], me, foe, rows.card_tables[0])


@Kernel
def choose_house_action(row: int, rows: Rows, bot: int, seat: int, actions: Array) -> None:
    """A house bot's action, if `seat` is to act or is NOBODY. Otherwise a pass."""
    to_act = wide(rows.shared[row]["to_act"])
    acts = to_act != NOBODY and seat in (NOBODY, to_act)
    actions[row] = bot_action(row, rows, bot) if acts else moves.PASS


@Kernel
def observe_rows(row: int, rows: Rows, seat: int, obs: Array) -> None:
    observe_seat(row, rows, seat, obs[row])
