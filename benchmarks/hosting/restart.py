"""From starting a server with many live Lux matches until it serves, and until all play again.

python -m benchmarks.hosting.restart [--matches 1000] [--step 250] [--cold]

Beside it stands what the engine alone needs for those steps, in one batch. `--cold` starts with no
compiled kernels and no matches, and says when each game is ready.
"""

import argparse
import os
import tempfile
import time
from pathlib import Path

import httpx
import numpy as np

from fogline_engines import make_batch
from tests.harness import Server
from tests.polling import eventually
from tests.server.matches.stored_matches import played, store


def engine_seconds(matches, steps):
    batch, actions = make_batch("lux", matches), np.zeros((matches, 2, 16, 3), np.int16)
    batch.reset(seed=0)
    batch.step(actions)
    began = time.perf_counter()
    for _ in range(steps):
        batch.step(actions)
    return time.perf_counter() - began


def restart(folder, matches, steps):
    server = Server(folder)
    store(server, [played("lux", "random", steps)], matches)
    began = time.perf_counter()
    with server:
        serving = time.perf_counter() - began
        while server.metric("live_matches") < matches:
            time.sleep(0.2)
        playing = time.perf_counter() - began
        assert not server.get("/matches", status="aborted")["matches"]
    print(f"{matches} Lux matches at step {steps}: serving after {serving:.1f} s, all live after")
    print(f"{playing:.1f} s. The engine alone takes {engine_seconds(matches, steps):.2f} s.")


def cold_start(folder):
    os.environ["NUMBA_CACHE_DIR"] = str(folder / "kernels")
    began = time.perf_counter()
    with Server(folder) as server:
        print(f"serving after {time.perf_counter() - began:.1f} s")

        def warming():
            return set(
                httpx.get(f"{server.url}/healthz", verify=False).json().get("warming_up", ())
            )

        left = warming()
        while left:
            eventually(lambda before=left: time.sleep(0.2) or warming() != before, 900)
            ready, left = left - warming(), warming()
            print(f"{', '.join(sorted(ready))} after {time.perf_counter() - began:.1f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=1000)
    parser.add_argument("--step", type=int, default=250)
    parser.add_argument("--cold", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=Path(__file__).parent, prefix=".data-") as folder:
        if options.cold:
            cold_start(Path(folder))
        else:
            restart(Path(folder), options.matches, options.step)


if __name__ == "__main__":
    main()
