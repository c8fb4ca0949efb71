"""The walk-throughs work as written. Their files, commands and output are read from the pages.

A block with a `title` is a file. A `sh` block is run to its end, or left running if it is marked
`background`. A `text` block has lines that the last command must print, in order. In it, `…` is
any text, and `<name>` is a word that later blocks use.
"""

import csv
import os
import re
import shlex
import signal
import subprocess
import sysconfig
from contextlib import ExitStack, suppress

import pytest

from tests.harness import ROOT, environment
from tests.polling import eventually
from tests.ports import free_port

pytestmark = pytest.mark.slow

#: The first run of all compiles the game.
COMMAND_TIMEOUT_S = 200


class Terminal:
    def __init__(self, script, folder, log):
        for command in re.findall(r"fogline (?:serve|bot|tournament) .*", script):
            assert {"--port", "--server"} & {*shlex.split(command)}, "it would use port 8000"
        env = environment()
        env["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), env["PATH"]])
        self._log = log
        with log.open("w") as output:
            streams = {"stdout": output, "stderr": output}
            self._shell = subprocess.Popen(
                ["sh", "-ec", script], cwd=folder, env=env, start_new_session=True, **streams
            )

    @property
    def output(self):
        return self._log.read_text()

    def finish(self):
        assert self._shell.wait(COMMAND_TIMEOUT_S) == 0, self.output

    def expect(self, text):
        """The words that stood for each `<name>`, once the text has been printed."""
        lines = [" +".join(map(re.escape, line.split())) for line in text.splitlines()]
        pattern = r"\s(?s:.*?)".join(lines).replace("…", ".*") + r"\s"
        names = re.findall(r"<[\w-]+>", text)
        pattern = re.sub(r"<[\w\\-]+>", lambda _: r"(\S+)", pattern)

        def printed():
            running = self._shell.poll() is None
            found = re.search(pattern, self.output)
            assert found or running, f"{text}is not in:\n{self.output}"
            return found

        try:
            return dict(zip(names, eventually(printed, COMMAND_TIMEOUT_S).groups(), strict=True))
        except TimeoutError:
            pytest.fail(f"{text}is not in:\n{self.output}")

    def close(self):
        if self._shell.poll() is None:
            with suppress(ProcessLookupError):
                os.killpg(self._shell.pid, signal.SIGKILL)
            self._shell.wait()


@pytest.fixture
def follow(tmp_path):
    """Does all that a page says, in `tmp_path`. Gives a terminal for each `sh` block."""

    def follow(page):
        terminals, words = [], {"8000": str(free_port())}
        text = (ROOT / "docs" / page).read_text(encoding="utf-8")
        for info, block in re.findall(r"^```(.+?)\n(.*?)^```", text, re.DOTALL | re.MULTILINE):
            block = re.sub(r"8000|<[\w-]+>", lambda each: words.get(each[0], each[0]), block)
            if title := re.search(r'title="(.+)"', info):
                (tmp_path / title[1]).write_text(block, encoding="utf-8")
            elif info == "text":
                words.update(terminals[-1].expect(block))
            else:
                assert info in ("sh", "sh background")
                terminals.append(Terminal(block, tmp_path, tmp_path / f"{len(terminals)}.log"))
                stack.callback(terminals[-1].close)
                if info == "sh":
                    terminals[-1].finish()
        assert not [each.output for each in terminals if "Traceback" in each.output]
        return terminals

    with ExitStack() as stack:
        yield follow


def test_a_first_bot(follow, tmp_path):
    follow("bots/first-bot.md")
    assert (tmp_path / "first.fogline").exists()
    assert list((tmp_path / "losses").glob("*.fogline"))


def test_a_first_tournament(follow, tmp_path):
    _, organizer, entrant, _ = follow("organizing/first-tournament.md")
    organizer.finish()
    with (tmp_path / "standings.csv").open(encoding="utf-8-sig") as file:
        names = {row["name"] for row in csv.DictReader(file)}
    assert names == {"Ada", "Linus", "Greedy", "Random"}
    for terminal in (organizer, entrant):
        assert all(re.search(rf"\n\d +{name} ", terminal.output) for name in names)
    assert "failed the entry check" not in organizer.output
