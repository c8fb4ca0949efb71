"""A line-protocol program for the tests, run as `main.py` in a folder of its own.

It notes its lines, its environment and its family in that folder, and on step 3 does what the file
`fault` there names.
"""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

GO_RIGHT = [[2, 0, 0]] * 16
#: Each generation prints its id; the second is in a session of its own and loses its parent.
FAMILY = """
import os, time
for _ in range(2):
    if os.fork() == 0:
        os.setsid()
        if os.fork():
            os._exit(0)
    os.write(1, b"%d " % os.getpid())
os.close(1)
time.sleep(120)
"""


def reply(action):
    print(json.dumps({"action": action}), flush=True)


def flood():
    while True:
        sys.stdout.write("x" * 4096)


def never_read():
    for _ in range(505):
        reply(GO_RIGHT)
    time.sleep(120)


def wait_for_the_test():
    Path("waiting").touch()
    while not Path("go").exists():
        time.sleep(0.02)


FAULTS = {
    "none": lambda: None,
    "exits": lambda: sys.exit(3),
    "killed": lambda: os.kill(os.getpid(), signal.SIGKILL),
    "hangs": lambda: time.sleep(120),
    "junk": lambda: print("thinking..."),
    "no-action": lambda: print("[]"),
    "short": lambda: reply(GO_RIGHT[1:]),
    "floats": lambda: reply([[2.0, 0, 0]] * 16),
    "endless-line": flood,
    "never-reads": never_read,
    "noisy": lambda: sys.stderr.write("x" * 2**22 + "\n" + "noise\n" * 2**19),
    "waits": wait_for_the_test,
}

if __name__ == "__main__":
    Path("environment").write_text(json.dumps(dict(os.environ)))
    family = subprocess.Popen([sys.executable, "-S", "-c", FAMILY], stdout=subprocess.PIPE)
    Path("family").write_bytes(family.stdout.read() + b"%d" % os.getpid())
    for step, line in enumerate(sys.stdin):
        with Path("lines").open("a") as lines:
            lines.write(line)
        if step == 3:
            print("last \x1b[2Jwords", file=sys.stderr)
            FAULTS[Path("fault").read_text()]()
        reply(GO_RIGHT)
