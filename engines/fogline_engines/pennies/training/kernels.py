"""What a batch does to each of its rows."""

from typing import Any

from fogline_engines.kernels.device import Array
from fogline_engines.kernels.jit import Record, wide
from fogline_engines.kernels.kernel import Kernel
from fogline_engines.kernels.threefry import below, threefry
from fogline_engines.pennies.rules.play import reward
from fogline_engines.training.seeding import begin_episode, house_bot_key


@Kernel
def start_episode(row: int, chains: Record, played: Array, totals: Array) -> None:
    begin_episode(chains[row])
    played[row] = 0
    for seat in range(totals.shape[1]):
        totals[row, seat] = 0


_start_episode = start_episode.body


@Kernel
def play_round(
    row: int, state: Any, picks: Array, results: Any, rounds: int, auto_reset: bool
) -> None:
    _, played, totals = state
    rewards, done, scores, illegal = results
    seats, ones, legal = picks.shape[1], 0, True
    for seat in range(seats):
        ones += wide(picks[row, seat])
        legal &= 0 <= picks[row, seat] <= 1
    plays = legal and played[row] < rounds
    for seat in range(seats):
        gain = reward(wide(picks[row, seat]), ones, seats) if plays else 0
        rewards[row, seat] = gain
        totals[row, seat] += gain
        scores[row, seat] = totals[row, seat]
    played[row] += wide(plays)
    done[row], illegal[row] = played[row] == rounds, not legal
    if done[row] and auto_reset:
        _start_episode(row, *state)


@Kernel
def pick_randomly(row: int, chains: Record, played: Array, picks: Array) -> None:
    for seat in range(picks.shape[1]):
        words = threefry(house_bot_key(chains[row]["key"], seat), wide(played[row]), 0, 0, 0)
        picks[row, seat] = below(words[0], 2)
