"""How many Lux view-action pairs a CPU-second `fogline replay dataset` writes, and in what memory.

python -m benchmarks.workbench.dataset_speed
"""

import argparse
import asyncio
import os
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np

from fogline_server.datasets import decisions
from fogline_server.matches.hosting.local import Participant, play_locally
from fogline_server.matches.lobbies.lobby import Proposal
from fogline_server.matches.replays.file import write_replay
from fogline_server.matches.series.members import member_transcript
from tests.harness import FOGLINE, environment

DISTINCT, FEW = 16, 64


def write_replays(folder, count):
    """`greedy` against itself. Nothing is cached between files, so copies cost what others do."""
    players = [Participant("house:greedy", None)] * 2
    series = asyncio.run(play_locally(Proposal(game="lux", games=DISTINCT), players))
    files = [write_replay(member_transcript(*series, number)) for number in range(DISTINCT)]
    for number in range(count):
        (folder / f"{number:05}.fogline").write_bytes(files[number % DISTINCT])
    return sorted(folder.iterdir())


def run(files):
    """Pairs, CPU seconds with the system's share, and peak megabytes."""
    with tempfile.TemporaryDirectory(dir=Path(__file__).parent, prefix=".data-") as out:
        command = [*FOGLINE, "replay", "dataset", *files, "--out", out]
        child = subprocess.Popen(command, env=environment(), stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        assert status == 0
        pairs = len(np.load(Path(out, "action.npy"), mmap_mode="r"))
    return pairs, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=500)
    with tempfile.TemporaryDirectory() as folder:
        files = write_replays(Path(folder), parser.parse_args().matches)
        few, many = run(files[:FEW]), run(files)
        for pairs, seconds, memory in (few, many):
            rate = f"{pairs / seconds:,.0f} a CPU-second with the start"
            print(f"{pairs:,} pairs in {seconds:.1f} s, {rate}, in {memory:.0f} MB")
        print(f"Each further pair: {(many[0] - few[0]) / (many[1] - few[1]):,.0f} a CPU-second")
        began = time.process_time()
        count = sum(1 for _ in decisions(files[:DISTINCT]))
        print(f"The iterator: {count / (time.process_time() - began):,.0f} a CPU-second")


if __name__ == "__main__":
    main()
