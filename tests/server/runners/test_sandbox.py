"""What a sandboxed bot cannot do, whether root or an ordinary user runs it.

The bots try only files, processes and listeners of the test's own, and each runaway has a bound.
"""

import json
import os
import re
import shutil
import socket
import stat
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import psutil
import pytest

from fogline_server.errors import BadInput
from fogline_server.runners.options import options_for_command
from tests.harness import ADMIN_TOKEN, FOGLINE, ROOT, await_exit, environment, fogline, skip_unless
from tests.server.runners.support import (
    actions_of,
    exported,
    moves_of,
    needs,
    play,
    write,
    write_bot,
    write_tournament,
)

NOBODY = 65534
SNOOP = """
    import json, socket
    def can(attempt):
        try:
            attempt()
        except OSError:
            return False
        return True
    def connect(family, address):
        with socket.socket(family) as client:
            client.connect(address)
"""
ATTEMPTS = """
    told = json.load(open("told.json"))
    print("found", json.dumps({
        "read": [path for path in told["files"] if can(lambda: open(path).read())],
        "signal": can(lambda: os.kill(told["pid"], 0)),
        "see": sum(name.isdecimal() for name in os.listdir("/proc")) > 2,
        "connect": [
            can(lambda: connect(socket.AF_INET, ("127.0.0.1", told["port"]))),
            can(lambda: connect(socket.AF_UNIX, told["abstract"])),
        ],
        "token": any("sesame" in value for value in os.environ.values()),
        "write": [path for path in told["outside"] if can(lambda: open(path, "w"))],
        "remember": [path for path in told["own"] if os.path.exists(path)],
        "hide memory": can(lambda: os.memfd_create("x")),
        "be root": os.getuid() == 0,
    }))
    for path in told["own"]:
        open(path, "w").write("a secret of this match")
    if os.fork() == 0:
        os.setsid()
        os.execlp("sleep", told["daemon"], "60")
"""
RUNAWAYS = {
    "out_of_memory": "held = [b'x' * 2**20 for _ in range(600)]",
    "too_many_processes": "[os.fork() or (time.sleep(30), os._exit(0)) for _ in range(200)]",
    "out_of_disk": "[open(f'/tmp/{n}', 'w').write('x' * 2**20) for n in range(100)]",
    "too_much_output": "[print('x' * 2**16) for _ in range(1600)]",
}


@pytest.fixture(autouse=True)
def bubblewrap():
    needs("bwrap")


@pytest.fixture(params=["root", "user"])
def run(request, tmp_path):
    """Runs the command in `tmp_path`, as root or as an ordinary user."""
    is_root = os.geteuid() == 0
    skip_unless(is_root or request.param == "user", "needs to be run as root")

    def run_command(*arguments, **settings):
        if request.param == "root" or not is_root:
            return fogline(*arguments, cwd=tmp_path, **settings)
        for path in (tmp_path, *tmp_path.rglob("*")):
            os.chown(path, NOBODY, NOBODY)
        command = [*as_nobody(tmp_path), *FOGLINE, *map(str, arguments)]
        env = environment(**settings) | {"HOME": str(tmp_path), "TMPDIR": str(tmp_path)}
        return subprocess.run(command, env=env, capture_output=True, text=True)

    return run_command


def as_nobody(folder):
    """Python may lie in root's home, so nobody is given a view in which it can be reached."""
    needed = sorted({Path(sys.base_prefix), Path(sys.prefix), ROOT, folder})
    closed = {
        above
        for path in needed
        for above in path.parents
        if not above.stat().st_mode & stat.S_IXOTH
    }
    view = [part for path in sorted(closed) for part in ("--tmpfs", path)]
    view += [part for path in needed for part in ("--dir", path, "--bind", path, path)]
    drop = ["setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"]
    return ["bwrap", "--dev-bind", "/", "/", *view, "--cap-add", "ALL", "--chdir", folder, *drop]


@pytest.mark.slow_except("root")
def test_a_bot_reaches_nothing_outside_and_leaves_nothing_behind(run, tmp_path):
    own, marker = tmp_path / "snoop", f"fogline-test-{os.urandom(6).hex()}"
    files = [write(tmp_path / "tokens.csv", "x"), write_bot(tmp_path / "rival/bot.py")]
    write_bot(own / "bot.py", ATTEMPTS, SNOOP)
    (own / "link").symlink_to(files[0])
    with socket.create_server(("127.0.0.1", 0)) as tcp, socket.socket(socket.AF_UNIX) as unix:
        unix.bind(f"\0{marker}")
        unix.listen()
        told = {
            "files": [*map(str, files), "link", "../tokens.csv", f"/proc/{os.getpid()}/cmdline"],
            "pid": os.getpid(),
            "port": tcp.getsockname()[1],
            "abstract": f"\0{marker}",
            "outside": [
                str(tmp_path / marker),
                f"/{marker}",
                f"/dev/{marker}",
                f"/.source/{marker}",
            ],
            "own": [marker, f"/tmp/{marker}", f"/dev/shm/{marker}"],
            "daemon": marker,
        }
        write(own / "told.json", json.dumps(told))
        arguments = ("pennies", "snoop", "rival", "--set=rounds=1", "--sandbox")
        played = run("play", *arguments, token="sesame")
    found = json.loads(re.search(r"found (.*)", played.stderr)[1])
    assert found.pop("connect") == [False, False]
    assert {attempt: result for attempt, result in found.items() if result} == {}
    assert "resigned" not in played.stdout and "crashed" not in played.stderr
    assert not [path for path in (own / marker, *map(Path, told["own"][1:])) if path.exists()]
    everyone = psutil.process_iter(["cmdline"])
    await_exit(*(each for each in everyone if marker in (each.info["cmdline"] or ())))
    assert not list(tmp_path.glob("fogline-bot-*"))


def test_the_second_match_of_a_pair_remembers_nothing_of_the_first(tmp_path):
    act = """
        assert not seen and not any(map(os.path.exists, places))
        seen.append([open(place, "w") for place in places])
    """
    write_bot(tmp_path / "a/bot.py", act, "seen, places = [], ['notes', '/tmp/notes']")
    arguments = ("pennies", "a", "house:random", "--games=2", "--set=rounds=1", "--sandbox")
    run = fogline("duel", *arguments, cwd=tmp_path)
    assert (run.returncode, run.stderr) == (0, "")


@pytest.mark.slow_except("root")
def test_a_runaway_is_stopped_at_its_limit_and_the_matches_beside_it_lose_no_move(
    run, server, tmp_path
):
    for verdict, runaway in RUNAWAYS.items():
        write_bot(tmp_path / verdict / "bot.py", f"{runaway}\ntime.sleep(30)")
    write_bot(tmp_path / "steady/bot.py", "time.sleep(0.02)")
    bots = {verdict: verdict for verdict in RUNAWAYS} | {"one": "steady", "two": "steady"}
    settings = """
        sandbox = true
        entry_check = "off"
        format = "swiss"
        rounds = 1
        limits = {memory_mb = 100, processes = 20, disk_mb = 10, output_mb = 5}
    """
    # Each runaway meets a house bot, and the steady two each other.
    houses = {f"house{n}": "house:random" for n in range(4)}
    order = [*RUNAWAYS, "one", *houses, "two"]
    file, names = write_tournament(tmp_path, {k: (bots | houses)[k] for k in order}, settings, 60)
    arguments = (file, "--server", server.url, "--slots=5", "--logs=logs")
    ran = run("tournament", "run", *arguments, admin_token=ADMIN_TOKEN)
    assert ran.returncode == 0 and "not sandboxed" not in ran.stdout, ran.stdout + ran.stderr
    tournament = re.search(r"Created (\w+)", ran.stdout)[1]
    verdicts = {row["name"]: row["verdicts"] for row in exported(server, tournament)}
    for verdict in RUNAWAYS:
        assert verdicts[names[verdict]] == f"{verdict} (1)"
        assert re.search(f"{names[verdict]}, in match .*: {verdict.replace('_', ' ')}", ran.stdout)
    steady = [
        m for m in moves_of(server, tournament) if m["player"] in (names["one"], names["two"])
    ]
    assert [move["by"] for move in steady] == ["player"] * 120


@pytest.mark.slow
@pytest.mark.parametrize(
    ("runaway", "cause"),
    [
        ("[open(f'/dev/shm/{n}', 'w') for n in range(20_000) if n]", "out of disk"),
        ("os.execlp('dd', 'dd', 'if=/dev/zero', 'of=here', 'bs=1M', 'count=900')", "out of disk"),
        ("[os.fork() for _ in range(2)]; held = b'x' * 40 * 2**20", "out of memory"),
        (
            "[Thread(target=time.sleep, args=[30]).start() for _ in range(200)]",
            "too many processes",
        ),
    ],
)
async def test_a_limit_holds_however_it_is_reached(runaway, cause, tmp_path, monkeypatch, caplog):
    for name, value in {"MEMORY_MB": 100, "DISK_MB": 2, "PROCESSES": 20}.items():
        monkeypatch.setenv(f"FOGLINE_BOT_{name}", str(value))
    write_bot(tmp_path / "bot.py", f"{runaway}\ntime.sleep(30)", "from threading import Thread")
    await play(tmp_path, options=await options_for_command([], sandbox=True))
    assert f"resigning: {cause}" in caplog.text


async def test_a_file_brings_its_folder_only_if_that_is_its_own(tmp_path):
    write(tmp_path / "ada/helper.py", "")
    ada = write_bot(tmp_path / "ada/bot.py", before="import helper")
    options = await options_for_command([str(ada)], sandbox=True)
    assert actions_of(await play(ada, options=options)) == [1] * 3
    rival = write_bot(tmp_path / "ada/rival.py")
    options = await options_for_command([str(ada), str(rival)], sandbox=True)
    with pytest.raises(BadInput, match=r"No module named 'helper'.*a folder of its own"):
        await play(ada, options=options)


async def test_a_build_is_confined_and_its_result_is_kept(tmp_path):
    needs("cc")
    folder = shutil.copytree(ROOT / "examples/pennies_c", tmp_path / "c")
    (folder / "bot").unlink(missing_ok=True)
    build = (
        f"cc -o bot bot.c; ln -s {write(tmp_path / 'secret', '')} link; touch {tmp_path}/mark; true"
    )
    write(folder / "fogline.toml", f'build = "{build}"\nrun = "test ! -e link && ./bot"')
    played = await play(folder, options=await options_for_command([], sandbox=True))
    assert actions_of(played) == [0, 1, 0]
    assert not (folder / "bot").exists() and not (tmp_path / "mark").exists()


JAVA = r"""
import java.util.Scanner;
public class Main {
    public static void main(String[] arguments) {
        for (Scanner lines = new Scanner(System.in); lines.hasNextLine(); )
            if (lines.nextLine().contains("\"type\":\"turn\""))
                System.out.println("{\"type\":\"act\",\"action\":1}");
    }
}
"""
LIBRARIES = {
    "numpy": "import numpy; return numpy.linalg.matrix_rank(numpy.ones((50, 50)))",
    "scipy": "import scipy.linalg; return round(scipy.linalg.det([[1, 0], [0, 1]]))",
    "torch": "import torch; return torch.nn.Softmax(0)(torch.arange(2.0)).argmax()",
}


@pytest.mark.slow
@pytest.mark.parametrize("tool", [*LIBRARIES, "node", "java"])
def test_the_usual_libraries_and_languages_run_inside(tool, run, tmp_path):
    if tool in LIBRARIES:
        skip_unless(find_spec(tool), f"needs {tool}")
        write_bot(tmp_path / "bot/bot.py", LIBRARIES[tool])
    elif tool == "node":
        needs("node")
        shutil.copytree(ROOT / "examples/pennies_js", tmp_path / "bot")
    else:
        needs("javac")
        write(tmp_path / "bot/Main.java", JAVA)
        write(tmp_path / "bot/fogline.toml", 'build = "javac Main.java"\nrun = "java Main"')
    write_bot(tmp_path / "ones/bot.py")
    played = run("play", "pennies", "bot", "ones", "ones", "--set=rounds=5", "--sandbox")
    assert re.search(r"\d +0 +bot +[35] *\n", played.stdout), played.stdout + played.stderr


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        (None, "needs bwrap. Install it"),
        (
            "echo 'bwrap: setting up uid map: Permission denied' >&2; exit 1",
            "uid map.*Ubuntu.*Docker",
        ),
        ("echo 'bwrap: Unknown option --disable-userns' >&2; exit 1", "bubblewrap 0.8 or later"),
    ],
)
@pytest.mark.slow_except("uid map")
def test_without_a_working_sandbox_nothing_runs(script, cause, tmp_path, monkeypatch):
    assert fogline("runner", "--check").stdout == "The sandbox works.\n"
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/prlimit").symlink_to(shutil.which("prlimit"))
    if script:
        write(tmp_path / "bin/bwrap", f"#!/bin/sh\n{script}").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    write_bot(tmp_path / "bot.py", before=f"open({str(tmp_path / 'ran')!r}, 'w')")
    for command in (["runner", "--check"], ["play", "pennies", "bot.py", "bot.py", "--sandbox"]):
        refused = fogline(*command, cwd=tmp_path)
        assert refused.returncode == 1 and re.fullmatch(f"error: .*{cause}.*\n", refused.stderr)
    assert not (tmp_path / "ran").exists()
