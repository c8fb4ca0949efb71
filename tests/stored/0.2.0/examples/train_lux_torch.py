"""Learn Lux from its features with PyTorch: imitation, then PPO self-play. It is also the bot.

    python examples/train_lux_torch.py --minutes 30      # add --device cuda for a GPU
    fogline play lux examples/train_lux_torch.py house:greedy

The weights are saved beside this file. To hand it in, submit a folder with both.
"""

import argparse
import copy
import time
from collections import Counter
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import torch
from torch import nn
from torch.nn import functional

from fogline_client import Bot
from fogline_engines import make_batch
from fogline_engines.lux import PLANES, SCALARS, UNIT_FEATURES, Features

WEIGHTS = Path(__file__).with_name("lux_weights.pt")
FEATURES = ("planes", "scalars", "unit_features", "unit_cells")
SIZE, UNITS, SAP, EPISODE_STEPS = 24, 16, 5, 505
MOVES = [(0, 0), (0, -1), (1, 0), (0, 1), (-1, 0)]
CHANNELS, WIDTH, DECAYS = 16, 96, (0.15, 0.3, 0.5, 0.5, 0.8, 0.8)
REWARDS = {"match_result": 0.5, "point_lead": 0.01}
ROLLOUT, GAMMA, LAMBDA, CLIP, ANCHOR = 32, 0.99, 0.95, 0.2, 0.01


class Network(nn.Module):
    """Rates each tile, and lets each unit feel the pull of good tiles. A CPU can afford that."""

    def __init__(self):
        super().__init__()
        self.context = nn.Sequential(nn.Linear(len(SCALARS), WIDTH), nn.ReLU())
        self.tile = nn.Linear(len(PLANES), CHANNELS, bias=False)
        self.tile_bias = nn.Linear(WIDTH, CHANNELS)
        self.rate = nn.Linear(CHANNELS, len(DECAYS) + 2, bias=False)
        inputs = len(MOVES) * (CHANNELS + len(DECAYS)) + len(DECAYS) + len(UNIT_FEATURES)
        self.unit, self.unit_bias = nn.Linear(inputs, WIDTH), nn.Linear(WIDTH, WIDTH)
        self.kind = nn.Sequential(nn.ReLU(), nn.Linear(WIDTH, 48), nn.ReLU(), nn.Linear(48, 6))
        self.value = nn.Sequential(nn.Linear(2 * WIDTH, WIDTH), nn.ReLU(), nn.Linear(WIDTH, 1))
        line = torch.arange(SIZE)
        apart = (line[:, None] - line).abs()
        self.line, self.moves = nn.Buffer(line), nn.Buffer(torch.tensor(MOVES))
        self.beside = nn.Buffer((apart <= 1) / 3)
        self.decay = nn.Buffer(torch.exp(-torch.tensor(DECAYS)[:, None, None] * apart))

    def forward(self, obs, sharpness=2):
        """It imitates at a sharpness of 1. To play, it keeps closer to its favourites."""
        context = self.context(obs["scalars"] / 100)
        rows, planes = len(context), obs["planes"].flatten(2).float()
        mix, bias = (self.tile.weight / 100).expand(rows, -1, -1), self.tile_bias(context)
        tiles = torch.baddbmm(bias[..., None], mix, planes).relu_()
        ratings = (3 * self.rate.weight).expand(rows, -1, -1).bmm(tiles).clamp_(-20, 20)
        direct, splash, worth = ratings.unflatten(2, (SIZE, SIZE)).split([1, 1, len(DECAYS)], 1)
        aim = (direct + self.beside @ splash @ self.beside)[:, 0].exp()
        # A soft maximum, over all tiles, of the worth less the distance times the decay.
        pulls = (self.decay @ worth.exp() @ self.decay).flatten(2)

        cell = obs["unit_cells"][:, :UNITS].long().clamp(0)
        place = torch.stack([cell // SIZE, cell % SIZE], -1)
        x, y = (place[:, :, None] + self.moves).clamp(0, SIZE - 1).unbind(-1)

        def around_units(maps):
            found = maps.gather(2, (SIZE * x + y).flatten(1)[:, None].expand(-1, maps.shape[1], -1))
            return found.transpose(1, 2).unflatten(1, (UNITS, len(MOVES)))

        pull = around_units(pulls).log()
        near = torch.cat([around_units(tiles), 2 * (pull - pull[:, :, :1])], -1).flatten(2)
        own = torch.cat([near, pull[:, :, 0] / 5, obs["unit_features"][:, :UNITS] / 100], -1)
        units = self.unit(own) + self.unit_bias(context)[:, None]

        # A unit is as keen to sap as the targets in its range are good.
        reach = obs["scalars"][:, SCALARS.index("sap_range"), None, None, None] // 10
        along_x, along_y = ((place[..., None] - self.line).abs() <= reach).float().unbind(2)

        def in_range(values):
            return ((along_x @ values) * along_y).sum(-1).log()

        logits = self.kind(units) + functional.pad(in_range(aim)[..., None], (SAP, 0))
        aim = aim**sharpness
        kinds = (sharpness * logits).masked_fill(~obs["mask"], -1e4).log_softmax(-1)
        fleet = (units.relu() * obs["mask"][..., 1:].any(-1, keepdim=True)).mean(1)
        value = self.value(torch.cat([context, fleet], -1).detach())[:, 0]
        return Policy(kinds, place, aim, along_x, along_y, in_range(aim)), value


class Policy(NamedTuple):
    """For each unit, the chance of each kind of action, and of each target if it saps."""

    kinds: torch.Tensor
    place: torch.Tensor
    aim: torch.Tensor
    along_x: torch.Tensor
    along_y: torch.Tensor
    in_range: torch.Tensor

    def choose(self):
        def draw(logits):  # the Gumbel-max trick
            return (logits - torch.empty_like(logits).exponential_().log()).argmax(-1)

        kind, offset = draw(self.kinds), torch.zeros_like(self.place)
        saps = (kind == SAP).nonzero(as_tuple=True)
        window = self.along_x[saps][:, :, None] * self.along_y[saps][:, None]
        target = draw((self.aim[saps[0]] * window).flatten(1).log())
        offset[saps] = torch.stack([target // SIZE, target % SIZE], -1) - self.place[saps]
        return torch.cat([kind[..., None], offset], -1)

    def log_prob(self, actions):
        x, y = (self.place + actions[..., 1:]).clamp(0, SIZE - 1).unbind(-1)
        target = self.aim.flatten(1).gather(1, SIZE * x + y).log() - self.in_range
        return self.kinds.gather(-1, actions[..., :1])[..., 0] + (actions[..., 0] == SAP) * target


def observe(batch, seats=slice(None)):
    """A copy of the features, with a row for each seat of each game."""
    arrays = {name: batch.obs[name] for name in FEATURES} | {"mask": batch.action_masks()["kind"]}
    return {k: torch.from_dlpack(v)[:, seats].flatten(0, 1).clone() for k, v in arrays.items()}


def house_actions(batch, name):
    return torch.from_dlpack(batch.house_actions(name)).long()


SECONDS = Counter()


@contextmanager
def timed(part):
    began = time.perf_counter()
    yield
    SECONDS[part] += time.perf_counter() - began


@torch.no_grad()
def collect(network, batch, teacher, anchor):
    """Self-play. A teacher gives its own actions, and an anchor its odds of those played."""
    steps = []
    for _ in range(ROLLOUT):
        with timed("choosing"):
            policy, value = network(obs := observe(batch))
            actions = policy.choose()
            obs |= {"action": actions, "log_prob": policy.log_prob(actions), "value": value}
            if anchor:
                obs["anchor"] = anchor(obs)[0].log_prob(actions)
        if teacher:
            with timed("teacher"):
                obs["action"] = house_actions(batch, teacher).flatten(0, 1)
        with timed("engine and features"):
            step = batch.step(actions.view(batch.action_shape))
        done = torch.from_dlpack(step.done).repeat_interleave(2)
        steps.append((obs, torch.from_dlpack(step.rewards).flatten().clone(), GAMMA * ~done))
    following, advantage = network(observe(batch))[1], 0
    for obs, reward, discount in reversed(steps):
        advantage = reward + discount * (following + LAMBDA * advantage) - obs["value"]
        obs["advantage"], following = advantage, obs["value"]
    return {name: torch.cat([obs[name] for obs, _, _ in steps]) for name in steps[0][0]}


def learn(network, optimizer, samples, imitating):
    for rows in torch.randperm(len(samples["value"])).split(256 if imitating else 1024):
        some = {name: tensor[rows] for name, tensor in samples.items()}
        policy, value = network(some, 1) if imitating else network(some)
        log_prob, advantage = policy.log_prob(some["action"]), some["advantage"]
        if imitating:
            gain = log_prob
        else:  # each unit has its own ratio, and all share their fleet's advantage
            ratio = (log_prob - some["log_prob"]).exp()
            shared = ((advantage - advantage.mean()) / (advantage.std() + 1e-6))[:, None]
            gain = torch.minimum(ratio * shared, ratio.clamp(1 - CLIP, 1 + CLIP) * shared)
            gain -= ANCHOR * (log_prob - some["anchor"]).square()  # or it forgets its teacher
        counts = some["mask"][..., 1:].any(-1) & (log_prob > -1e3)  # it had a choice, and made one
        loss = -(gain * counts).sum() / counts.sum().clamp(1)
        loss += 0.2 * functional.smooth_l1_loss(value, some["value"] + advantage)
        optimizer.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimizer.step()


@torch.no_grad()
def evaluate(network, episodes, device):
    """The shares of episodes and of matches won against `greedy`, on maps never trained on."""
    batch = make_batch("lux", episodes, seed=2**32, device=device, features=True)
    batch.reset()
    for _ in range(EPISODE_STEPS):
        actions = house_actions(batch, "greedy")
        actions[:, 0] = network(observe(batch, slice(1)))[0].choose()
        step = batch.step(actions)
    won = torch.from_dlpack(step.scores)[:, 0].float()
    return f"wins {(won >= 3).float().mean():.0%} of episodes and {won.mean() / 5:.0%} of matches"


def train(minutes, imitation, teacher, games, trials, reports, device, seed):
    torch.manual_seed(seed)
    network = Network().to(device)
    optimizer = torch.optim.Adam(network.parameters(), fused=True)
    batch = make_batch("lux", games, seed=seed, device=device, features=True, rewards=REWARDS)
    batch.reset()
    for step in range(EPISODE_STEPS):  # so that a rollout holds every stage of an episode
        batch.step(house_actions(batch, teacher))
        batch.reset(range(step * games // EPISODE_STEPS, (step + 1) * games // EPISODE_STEPS))
    progress, steps, anchor = 0.0, 0, None
    for report in range(1, reports + 1):
        while progress < report / reports:
            imitating = progress < imitation
            left = 1 - progress / imitation if imitating else (1 - progress) / (1 - imitation)
            optimizer.param_groups[0]["lr"] = (3e-3 if imitating else 1.5e-4) * (0.1 + left)
            anchor = None if imitating else anchor or copy.deepcopy(network)
            samples = collect(network, batch, imitating and teacher, anchor)
            with timed("learning"):
                learn(network, optimizer, samples, imitating)
            progress, steps = SECONDS.total() / (60 * minutes), steps + ROLLOUT * games
        torch.save(network.state_dict(), WEIGHTS)
        stage, result = "imitation" if imitating else "PPO", evaluate(network, trials, device)
        print(f"{progress * minutes:4.1f} min, {steps:,} steps, {stage}: {result}", flush=True)
    print(", ".join(f"{part} {s / SECONDS.total():.0%}" for part, s in SECONDS.most_common()))


class Trained(Bot):
    def start(self, match):
        torch.set_num_threads(1)
        self.network, self.features = Network(), None
        self.network.load_state_dict(torch.load(WEIGHTS, "cpu"))

    @torch.no_grad()
    def act_batch(self, turn):
        self.features = self.features or Features(turn.config, turn.seats)
        arrays = self.features.observe(turn.view) | {"mask": self.features.action_masks()["kind"]}
        policy, _ = self.network({name: torch.from_numpy(it) for name, it in arrays.items()})
        return self.features.turn_back(policy.choose().numpy())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    for name, default, meaning in [
        ("minutes", 30.0, "of training, not counting the trials"),
        ("imitation", 0.4, "the share of that time before PPO takes over"),
        ("teacher", "expert", "the house bot to imitate"),
        ("games", 128, "played at once"),
        ("trials", 200, "episodes against greedy for each report"),
        ("reports", 10, "how often it is tried and saved"),
        ("device", "cpu", "cpu or cuda"),
        ("seed", 0, "of the maps and the first weights"),
    ]:
        parser.add_argument(f"--{name}", type=type(default), default=default, help=meaning)
    torch.set_flush_denormal(True)  # far tiles pull so weakly that a CPU would slow down on them
    train(**vars(parser.parse_args()))
