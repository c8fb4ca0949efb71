"""How often Lux's `expert` beats `greedy`, and versions of itself that play in other styles.

python -m benchmarks.engines.lux_strength [--episodes 1000] [--seed 7] [--rules final] [RIVAL...]

Without `--seed`, the episodes are new ones.
"""

import argparse
import time
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from fogline_engines import Seed, make_batch
from fogline_engines.core.selfplay import joint_actions, seat_house_bot
from fogline_engines.kernels.device import Records
from fogline_engines.lux import GAME
from fogline_engines.lux.bots.expert.launch import bind_expert
from fogline_engines.lux.bots.expert.records import EXPERT_MEMORY
from fogline_engines.lux.bots.expert.style import Style
from fogline_engines.lux.inference.kernel import bind_inference
from fogline_engines.lux.inference.records import KNOWLEDGE
from fogline_engines.lux.kernels.observations import for_kernels
from fogline_engines.lux.rules.board import EPISODE_STEPS

_HASTY = Style(
    price_empty=1, price_new=1, price_full=1, fight_price=10, damage=1.5, timidity=0, retreat=0
)
SPARRING = {
    "hasty": _HASTY,
    "harvester": _HASTY._replace(delay=1e9, damage=0, kill=0, vacancy=0),
    "sap-happy": Style(damage=3 * Style().damage, blind=2),
    "no-blind-saps": Style(blind=0),
    "no-dodging": Style(dodge=0, dodge_again=0, splash=0, wariness=0, shun=0, whim=0, crowded=0),
}


class Sparrer:
    """The expert in one seat of each row, with styles of its own."""

    def __init__(self, batch, seats: NDArray[np.int64], styles: Sequence[Style], rules: str):
        device, told, self.rows = batch.device, batch.obs["params"], np.arange(batch.n)
        memories, knowledge = (Records(device, batch.n, t) for t in (EXPERT_MEMORY, KNOWLEDGE))
        memories.field("key")[:, 0] = 2 * self.rows + seats
        memories.field("params")[:, : told.shape[2]] = told[:, 0]
        memories.field("team")[:] = self.seats = seats
        self.actions, views = np.zeros(batch.action_shape, np.int16), for_kernels(batch.obs)
        flat = self.actions.reshape(batch.n, 2, -1)
        self.memories, self.knowledge = memories, knowledge
        self.infer = bind_inference(device, knowledge, views, told, seats, rules == "final")
        self.choose = bind_expert(device, memories, knowledge, views, flat, styles)

    def __call__(self) -> NDArray[np.int16]:
        self.infer(self.rows)
        self.choose(self.rows)
        return self.actions[self.rows, self.seats]


def duel(rival: str, episodes: int, seed: Seed, rules: str) -> tuple[NDArray[np.int32], float]:
    """The expert's matches won in each episode, from alternate seats, and its CPU time."""
    batch = make_batch("lux", episodes, seed, auto_reset=False, rules=rules)
    batch.reset()
    rows, joint, spent = np.arange(episodes), np.zeros(batch.action_shape, np.int16), 0.0
    seats = rows % 2
    sparrer = Sparrer(batch, 1 - seats, [SPARRING[rival]], rules) if rival in SPARRING else None
    batch.house_moves("expert", seats)  # loads its kernel
    for _ in range(EPISODE_STEPS):
        began = time.process_time()
        joint[rows, seats] = batch.house_moves("expert", seats)
        spent += time.process_time() - began
        joint[rows, 1 - seats] = sparrer() if sparrer else batch.house_moves(rival, 1 - seats)
        step = batch.step(joint)
    return step.scores[rows, seats], spent


def hosted_move_times(episodes: int) -> NDArray[np.float64]:
    """The CPU seconds that one hosted expert takes over each view, against another."""
    config, times = GAME.read_config({}), []
    for seed in map(Seed.of, range(episodes)):
        state = GAME.start(config, seed, [None, None])
        *bots, timed = (seat_house_bot(GAME, "expert", config, seed, seat) for seat in (0, 1, 0))
        for actions in joint_actions(state, bots):
            view, began = state.view(0), time.process_time()
            timed.observe(view)
            timed.act(view, None)
            times.append(time.process_time() - began)
            state.apply(actions)
    return np.array(times)


def wilson(wins: int, games: int, z: float = 1.96) -> tuple[float, float]:
    middle, spread = wins + z * z / 2, z * (wins * (games - wins) / games + z * z / 4) ** 0.5
    return (middle - spread) / (games + z * z), (middle + spread) / (games + z * z)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rivals", nargs="*", default=["greedy"], help=", ".join(SPARRING))
    parser.add_argument("--episodes", type=int, default=1000)
    parser.add_argument("--seed", type=int)
    parser.add_argument("--rules", default="final")
    options = parser.parse_args()
    seed = Seed.fresh() if options.seed is None else Seed.of(options.seed)
    print("| Rival | Episodes won | 95% interval | Matches won | Moves a second |")
    print("|---" * 5 + "|")
    for rival in options.rivals:
        matches, spent = duel(rival, options.episodes, seed, options.rules)
        wins, games = int((matches >= 3).sum()), len(matches)
        low, high = wilson(wins, games)
        print(
            f"| `{rival}` | {wins:,} of {games:,} | {low:.1%} to {high:.1%} "
            f"| {matches.mean() / 5:.1%} | {games * EPISODE_STEPS / spent:,.0f} |",
            flush=True,
        )
    times = hosted_move_times(10) * 1000
    print(f"\nA hosted move takes {times.mean():.2f} ms, and at most {times.max():.2f} ms.")


if __name__ == "__main__":
    main()
