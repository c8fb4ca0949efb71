"""The luxai-s3 half of `series_speed.py`, which runs it in luxai-s3's own environment.

It plays episodes as the `luxai-s3` command does, but saves no replay, and keeps one environment so
that only the first episode, which is not counted, compiles.
"""

import asyncio
import json
import os
import statistics
import sys
import time
from pathlib import Path

from luxai_runner.episode import Episode, EpisodeConfig
from luxai_s3.wrappers import LuxAIS3GymEnv, RecordEpisode

KIT = str(Path(__file__).resolve().parent / "random_lux" / "main.py")


def timed(episode):
    wall, cpu = time.perf_counter(), sum(os.times()[:4])
    rewards = asyncio.run(episode.run()).rewards
    assert sum(map(int, rewards.values())) == 5, "the episode was not played out"
    return time.perf_counter() - wall, sum(os.times()[:4]) - cpu


def main(episodes):
    environment = LuxAIS3GymEnv(numpy_output=True)
    config = EpisodeConfig(
        players=[KIT, KIT],
        env_cls=lambda: RecordEpisode(environment, save_on_close=False),
        env_cfg={},
        verbosity=0,
        render=False,
    )
    timed(Episode(config))
    walls, cpus = zip(*(timed(Episode(config)) for _ in range(episodes)), strict=True)
    print(json.dumps({"wall": statistics.median(walls), "cpu": statistics.median(cpus)}))


if __name__ == "__main__":
    main(int(sys.argv[1]))
