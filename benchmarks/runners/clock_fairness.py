"""What a local bot is charged for a fixed piece of work, on a quiet machine and on a busy one.

python -m benchmarks.runners.clock_fairness        (needs bubblewrap)
"""

import argparse
import runpy
import statistics
import subprocess
import sys
import timeit
from contextlib import ExitStack, contextmanager
from pathlib import Path

from benchmarks.runners.local_bots import play_tournament
from benchmarks.server.support import fresh_server

BOT = Path(__file__).resolve().parent / "pennies_bots" / "fixed_work.py"
BOTS = 4
#: A move may take this many times what the work takes.
HEADROOM = 3
MOVES_IN_A_MATCH = 11
#: A spinner ends by itself, should this process be killed.
SPINNER = "import signal\nsignal.alarm(300)\nwhile True: pass"


@contextmanager
def spinning(count):
    """Each has a session of its own, or the scheduler would give them one share between them."""
    with ExitStack() as running:
        spinners = []
        for _ in range(count):
            spinner = subprocess.Popen([sys.executable, "-c", SPINNER], start_new_session=True)
            spinners.append(running.enter_context(spinner))
            running.callback(spinner.kill)
        yield
        assert all(each.poll() is None for each in spinners), "the load ended too soon"


def moves_of_a_round_robin(server, measure, move_ms):
    # A time-out would hide how long the move took, so the wall clock has a bank to draw on.
    settings = f"""
        game = "pennies"
        config.rounds = {MOVES_IN_A_MATCH}
        entry_check = "off"
        sandbox = true
        clock.measure = "{measure}"
        clock.move_ms = {move_ms}
        clock.bank_ms = {0 if measure == "cpu" else 600_000}
    """
    pairings = play_tournament(server, [BOT] * BOTS, settings).pairings
    moves = [move for each in pairings for move in server.get(f"/matches/{each['match']}/moves")]
    return [move for move in moves if move["step"] > 0]  # a first move has a longer limit


def compare(server, measure, move_ms, spinners, rounds):
    """Quiet and busy take turns, since a virtual machine's own speed drifts."""
    moves = {0: [], spinners: []}
    for _ in range(rounds):
        for count in moves:
            with spinning(count):
                moves[count] += moves_of_a_round_robin(server, measure, move_ms)
    medians = {count: statistics.median(move["ms"] for move in moves[count]) for count in moves}
    for count, played in moves.items():
        late = sum(move["by"] == "timeout" or move["ms"] > move_ms for move in played)
        print(
            f"{measure:4} beside {count:2} spinners: median {medians[count]:5.1f} ms, "
            f"{medians[count] / medians[0]:.2f} of the quiet one; "
            f"{late} of {len(played)} moves over the limit",
            flush=True,
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--spinners", type=int, default=10)
    parser.add_argument("--rounds", type=int, default=2, help="for the CPU clock")
    options = parser.parse_args()
    work_ms = 1000 * min(timeit.repeat(runpy.run_path(str(BOT))["work"], number=1, repeat=9))
    move_ms = round(HEADROOM * work_ms)
    print(f"The work takes {work_ms:.0f} ms, and a move may take {move_ms} ms")
    with fresh_server(games="pennies") as server:
        compare(server, "cpu", move_ms, options.spinners, options.rounds)
        compare(server, "wall", move_ms, options.spinners, rounds=1)


if __name__ == "__main__":
    main()
