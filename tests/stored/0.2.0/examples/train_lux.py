"""Train a Lux policy on the batch with NumPy alone, then enter this same file as a bot.

    python examples/train_lux.py
    fogline play lux examples/train_lux.py house:greedy

Each unit scores its five moves as a weighted sum of features. The weights start at zero, which is
random play, and are learned by the cross-entropy method: try many, and move toward the best.
"""

import argparse

import numpy as np

from fogline_client import Bot
from fogline_engines import get_game, make_batch

WEIGHTS = "lux_weights.npy"
MOVES = np.array([(0, 0), (0, -1), (1, 0), (0, 1), (-1, 0)])
STAYS = np.arange(5) == 0
FEATURES = 9
random = np.random.default_rng(0)


class Policy:
    """Plays one seat of many episodes at once, with a row of weights for each."""

    def __init__(self, weights, seat):
        self.weights, self.seat, n = weights, seat, len(weights)
        self.row = np.arange(n)[:, None, None]
        self.relics = np.full((n, 1, 1, 6, 2), 99, np.int16)  # far away, until seen
        self.points = np.zeros(n)
        self.barren = np.zeros((n, 24, 24), bool)  # tiles held in a step that scored nothing

    def act(self, obs):
        place = obs["unit_position"][:, self.seat].clip(0)
        x, y = np.moveaxis((place[:, :, None] + MOVES).clip(0, 23).astype(np.int16), -1, 0)
        target, here = (self.row, x, y), (self.row, x[..., :1], y[..., :1])
        known = obs["relic_nodes_mask"]
        self.barren[(known & (self.relics[:, 0, 0, :, 0] == 99)).any(1)] = False
        self.relics[:, 0, 0][known] = obs["relic_nodes"][known]
        points = obs["team_points"][:, self.seat]
        self.barren[here] |= (points == self.points)[:, None, None]
        self.points = points.copy()
        crowd = np.zeros(self.barren.shape, np.int8)
        np.add.at(crowd, here, obs["units_mask"][:, self.seat, :, None])
        dx, dy = abs(x[..., None] - self.relics[..., 0]), abs(y[..., None] - self.relics[..., 1])
        distance = (dx + dy).min(-1)
        promising = (np.maximum(dx, dy).min(-1) <= 2) & ~self.barren[target]
        features = [
            obs["map_energy"][target] / 5,
            obs["tile_type"][target] == 2,
            self.barren[target],
            crowd[target] > STAYS,
            np.where(distance < 99, distance.clip(3), 0),
            np.where(distance < 99, 0, abs(x - 11.5) + abs(y - 11.5)),
            promising,
            promising & STAYS,
            STAYS,
        ]
        scores = sum(w[:, None, None] * f for w, f in zip(self.weights.T, features, strict=True))
        actions = np.zeros((len(place), 16, 3), np.int16)
        actions[..., 0] = (scores + random.gumbel(size=scores.shape)).argmax(-1)
        return actions


def play(weights, seeds, steps, opponent):
    """Seat 0 against a house bot. Gives each episode's points and matches won."""
    batch, policy = make_batch("lux", len(weights), seed=seeds), Policy(weights, seat=0)
    obs, points, wins = batch.reset(), 0, 0
    actions = np.zeros(batch.action_shape, np.int16)
    for _ in range(steps):
        before = obs["team_points"][:, 0, 0].copy()
        actions[:, 1] = batch.house_actions(opponent, seat=1)
        actions[:, 0] = policy.act({name: array[:, 0] for name, array in obs.items()})
        step = batch.step(actions)
        obs, wins = step.obs, wins + step.rewards[:, 0]
        points += (obs["team_points"][:, 0, 0] - before).clip(0)
    return points, wins


def train(generations, candidates, maps):
    mean, spread = np.zeros(FEATURES), np.ones(FEATURES)
    for generation in range(generations):
        tried = random.normal(mean, spread, (candidates, FEATURES))
        seeds = np.tile(random.integers(2**32, size=maps), candidates)  # the same maps for all
        points, _ = play(tried.repeat(maps, axis=0), seeds, steps=101, opponent="random")
        best = tried[np.sqrt(points).reshape(candidates, maps).sum(1).argsort()[-candidates // 4 :]]
        mean, spread = best.mean(0), best.std(0) + 0.15
        print(f"generation {generation}: {points.mean():.1f} points a match", flush=True)
    return mean


class Trained(Bot):
    def start(self, match):
        self.policy = Policy(np.load(WEIGHTS)[None], match.seat)

    def act(self, turn):
        # The encoder turns a view into the arrays that the batch gave.
        obs = get_game("lux").encoder(turn.config, turn.seat, turn.view).observation(turn.view)
        return self.policy.act({name: array[None] for name, array in obs.items()})[0]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    for name, default in {"generations": 15, "candidates": 24, "maps": 8, "trials": 100}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    asked = parser.parse_args()
    weights = train(asked.generations, asked.candidates, asked.maps)
    np.save(WEIGHTS, weights)
    print(f"Saved {WEIGHTS}. In {asked.trials} new episodes against house:greedy:")
    for label, tried in {"untrained": 0 * weights, "trained": weights}.items():
        points, wins = play(
            np.tile(tried, (asked.trials, 1)), seeds=1, steps=505, opponent="greedy"
        )
        print(f"{label}: {points.mean() / 5:.1f} points a match, {wins.mean():.2f} of 5 won")
