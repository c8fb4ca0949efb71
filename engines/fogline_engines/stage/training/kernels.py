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
from fogline_engines.stage.training.observations import observe, write_mask
from fogline_engines.stage.training.rewards import place_in_table
from fogline_engines.training.seeding import begin_episode, house_bot_key

NO_ACTION = -1

#: How far a row's game has come. `actions` counts the opponent's too.
EPISODE = np.dtype([("steps", "i4"), ("actions", "i4"), ("over", "u1")], align=True)


class Games(NamedTuple):
    chains: Record
    episodes: Record
    games: Record
    firsts: Record
    seconds: Record
    books: Record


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
    row: int, games: Games, actions: Array, results: Results, settings: Settings, starting: bool
) -> None:
    """One step, or with `starting` a reset.

    Each call of `play.act` inlines all the rules, and seconds of compiling with them. So a step
    and the reset that may follow it are two passes through the one call here.
    """
    episode, game, book = games.episodes[row], games.games[row], games.books[0]
    first, second = games.firsts[row], games.seconds[row]
    if episode["over"] and not starting:
        stand_still(row, results)
        return
    actor, lead = wide(game["to_act"]), wide(first["points"]) - wide(second["points"])
    while True:
        if starting:
            start_game(row, games)
            action = opponents_action(row, games, settings.opponent)
        else:
            action = wide(actions[row])
            legal = moves.judge(second if actor else first, book, action) == moves.ALLOWED
            results.illegal[row] = not legal
            action = action if legal else NO_ACTION
        while action != NO_ACTION:
            play.act(game, first, second, book, None, action)
            episode["actions"] += 1
            action = opponents_action(row, games, settings.opponent)
        if starting:
            break
        close_step(row, games, results, settings, actor, lead)
        if not (episode["over"] and settings.auto_reset):
            break
        starting = True
    results.to_act[row] = NOBODY if episode["over"] else game["to_act"]
    observe_seat(row, games, wide(game["to_act"] == 1), results.obs[row])
    write_mask(results.masks[row], game, not episode["over"])


@rule
def stand_still(row: int, results: Results) -> None:
    results.illegal[row] = False
    for seat in range(results.rewards.shape[1]):
        results.rewards[row, seat] = np.float32(0)


@rule
def start_game(row: int, games: Games) -> None:
    episode, game = games.episodes[row], games.games[row]
    begin_episode(games.chains[row])
    for word in range(4):
        game["key"][word] = games.chains[row]["key"][word]
    episode["steps"] = episode["actions"] = episode["over"] = 0
    play.deal(game, games.firsts[row], games.seconds[row], games.books[0])


@rule
def close_step(
    row: int, games: Games, results: Results, settings: Settings, actor: int, earlier_lead: int
) -> None:
    """`earlier_lead` is seat 0's, before the step."""
    episode, first, second = games.episodes[row], games.firsts[row], games.seconds[row]
    episode["steps"] += 1
    over = games.games[row]["to_act"] == NOBODY or episode["steps"] >= settings.step_limit
    episode["over"] = results.done[row] = over
    results.truncated[row] = over and not (play.has_won(first) or play.has_won(second))
    results.scores[row, 0], results.scores[row, 1] = first["points"], second["points"]
    results.lengths[row] = episode["steps"]
    for seat in range(results.rewards.shape[1]):
        me, foe, lead = (second, first, -earlier_lead) if seat else (first, second, earlier_lead)
        reward = settings.reward_table[place_in_table(me, foe, lead, seat == actor)]
        results.rewards[row, seat] = reward
        earlier = results.returns[row, seat] if episode["steps"] > 1 else np.float32(0)
        results.returns[row, seat] = earlier + reward
        if over:
            observe_seat(row, games, seat, results.final_obs[row, seat])


@rule
def opponents_action(row: int, games: Games, opponent: int) -> int:
    if opponent == NOBODY or games.games[row]["to_act"] != 1:
        return NO_ACTION
    return bot_action(row, games, opponent)


@rule
def bot_action(row: int, games: Games, bot: int) -> int:
    game, word = games.games[row], 0
    seat = wide(game["to_act"])
    if bot == bots.RANDOM:
        count = wide(games.episodes[row]["actions"])
        word = threefry(house_bot_key(game["key"], seat), count, 0, 0, 0)[0]
    me = games.seconds[row] if seat else games.firsts[row]
    return bots.choose(bot, game, me, games.books[0], word)


@rule
def observe_seat(row: int, games: Games, seat: int, out: Any) -> None:
    first, second = games.firsts[row], games.seconds[row]
    me, foe = (second, first) if seat else (first, second)
    observe(out, games.games[row], me, foe, games.books[0])


@Kernel
def suggest(row: int, games: Games, bot: int, seat: int, actions: Array) -> None:
    """A house bot's action, if `seat` is to act or is NOBODY. Otherwise a pass."""
    to_act = wide(games.games[row]["to_act"])
    acts = to_act != NOBODY and seat in (NOBODY, to_act)
    actions[row] = bot_action(row, games, bot) if acts else moves.PASS


@Kernel
def look(row: int, games: Games, seat: int, obs: Array) -> None:
    observe_seat(row, games, seat, obs[row])
