"""`expert` against `greedy` in Dou Dizhu or Stage, on paired deals, and the time of its moves.

python -m benchmarks.engines.experts doudizhu [--deals 200] [--seed 7]

Every deal is played twice, with the sides swapped. In Dou Dizhu `expert` is once the landlord and
once all three farmers. A draw counts half, so `greedy` would score exactly 50%. The deal is also
played by `greedy` alone, to show what each side is worth. Without `--seed`, the deals are new ones.
"""

import argparse
import gc
import secrets
import time
from typing import Any

import numpy as np

from fogline_engines import Game, Seed, get_game
from fogline_engines.core.selfplay import joint_actions, seat_house_bot, warm_up_once

#: For each game, the two ways to seat `expert`.
SIDES = {
    "doudizhu": {"the landlord": (0,), "the farmers": (1, 2, 3)},
    "stage": {"seat 0": (0,), "seat 1": (1,)},
}


class Timed:
    """A house bot whose CPU time for each move, with the views since its last, is noted."""

    def __init__(self, bot: Any, times: list[float]) -> None:
        self._bot, self._times, self._spent = bot, times, 0.0

    def observe(self, view: Any) -> None:
        began = time.thread_time()
        self._bot.observe(view)
        self._spent += time.thread_time() - began

    def act(self, view: Any, legal: Any) -> Any:
        began = time.thread_time()
        action = self._bot.act(view, legal)
        if len(legal) > 1:
            self._times.append(1000 * (self._spent + time.thread_time() - began))
        self._spent = 0.0
        return action


def result(
    game: Game[Any], seed: Seed, experts: tuple[int, ...], deck: str | None, times: list[float]
) -> float:
    """What seat 0 scores."""
    config, seats = game.config_model(), game.seats.default
    state = game.start(config, seed, [deck] * seats)
    bots: list[Any] = [
        Timed(seat_house_bot(game, "expert", config, seed, seat), times)
        if seat in experts
        else seat_house_bot(game, "greedy", config, seed, seat)
        for seat in range(seats)
    ]
    for actions in joint_actions(state, bots):
        state.apply(actions)
    ranks = state.standing().ranks
    return 0.5 if len(set(ranks)) == 1 else float(ranks[0] == 1)


def with_interval(results: Any) -> str:
    return f"{results.mean():.1%} ± {196 * results.std(ddof=1) / len(results) ** 0.5:.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("game", choices=SIDES)
    parser.add_argument("--deals", type=int, default=200)
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**9))
    parser.add_argument("--deck", help="in Stage, the deck that both seats bring")
    arguments = parser.parse_args()
    game, sides, times = get_game(arguments.game), SIDES[arguments.game], list[float]()
    seed = Seed.of(arguments.seed)
    warm_up_once(game)
    gc.freeze()  # as a server does, or a full collection of Numba's objects falls in some move
    first, second, alone = np.array(
        [
            [
                result(game, seed.derive(str(deal)), at, arguments.deck, times)
                for at in (*sides.values(), ())
            ]
            for deal in range(arguments.deals)
        ]
    ).T
    print(f"{arguments.deals} deals from seed {arguments.seed}; intervals are at 95%, over deals")
    print(f"`expert` scores {with_interval((first + 1 - second) / 2)}")
    for side, its, greedys in zip(sides, (first, 1 - second), (alone, 1 - alone), strict=True):
        print(f"  as {side}: {with_interval(its)}, where `greedy` scores {greedys.mean():.1%}")
    mean, high, most = np.mean(times), np.percentile(times, 99), max(times)
    print(f"CPU time of its {len(times):,} moves with a choice: ", end="")
    print(f"{mean:.1f} ms on average, {high:.1f} at the 99th percentile, {most:.1f} at most")


if __name__ == "__main__":
    main()
