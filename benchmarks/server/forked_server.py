"""`fogline serve`, forked from a process that has its imports and kernels loaded already."""

import multiprocessing
import os
from types import SimpleNamespace

import fogline_server.serving  # noqa: F401
from fogline_engines import all_games
from fogline_engines.core.selfplay import warm_up
from fogline_server.cli import app
from tests.harness import ROOT, Process, Server, environment

for game in all_games():
    warm_up(game)

os.environ["PYTHONPATH"] = str(ROOT)
_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload([__name__, "tests.guarantees.faults.kills", "tests.services"])


def _serve(arguments, log, settings):
    os.environ.update(environment(**settings))
    with log.open("a") as output:
        for stream in (1, 2):
            os.dup2(output.fileno(), stream)
    app(arguments)


class _Forked(Process):
    def __init__(self, command, log, **settings):
        self._log = log
        log.touch()
        self._child = _FORKS.Process(target=_serve, args=(list(map(str, command)), log, settings))
        self._child.start()
        self.popen = SimpleNamespace(poll=lambda: self._child.exitcode)

    def stop(self, how):
        os.kill(self._child.pid, how)
        self._child.join()


class ForkedServer(Server):
    fogline, process_type = (), _Forked
