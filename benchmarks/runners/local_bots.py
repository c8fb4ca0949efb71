"""Tournaments of local bots, through the command that an organizer would use."""

import json
import re
import subprocess
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import psutil

from tests.harness import ADMIN_TOKEN, FOGLINE, environment


class Played(NamedTuple):
    pairings: list
    wall_s: float
    #: The whole machine's, since no parent is told the time of a sandbox's killed processes.
    cpu_s: float


def machine_cpu_seconds():
    times = psutil.cpu_times()
    return times.user + times.nice + times.system + times.irq + times.softirq


def play_tournament(server, bots, settings, *flags):
    """`bots` are bot programs, and `settings` are lines for the tournament's file."""
    tag = time.monotonic_ns()
    entrants = "".join(
        f'\n[[entrants]]\nname = "b{tag}-{number}"\nbot = {json.dumps(str(bot))}'
        for number, bot in enumerate(bots)
    )
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "cup.toml").write_text(f"seats = 2\n{settings}{entrants}")
        command = ["tournament", "run", "cup.toml", "--server", server.url, "--logs", "logs"]
        began, cpu_before = time.monotonic(), machine_cpu_seconds()
        output = subprocess.check_output(
            [*FOGLINE, *command, *flags],
            cwd=folder,
            env=environment(admin_token=ADMIN_TOKEN),
            text=True,
        )
        wall_s, cpu_s = time.monotonic() - began, machine_cpu_seconds() - cpu_before
    tournament = re.search(r"Created (\w+)", output)[1]
    pairings = server.get(f"/tournaments/{tournament}/pairings")["pairings"]
    assert pairings and all(each["status"] == "played" for each in pairings), output
    return Played(pairings, wall_s, cpu_s)


def assert_no_fault(pairings):
    for each in pairings:
        assert not each["verdicts"] and set(each["causes"]) <= {None, "played_out"}, each
