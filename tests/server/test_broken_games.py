"""A game package that fails to load, or hangs, harms neither the other games nor any command."""

import asyncio
import os
import threading
from importlib.metadata import EntryPoint, EntryPoints

import pytest

from fogline_engines import UnknownGame, get_game
from fogline_engines.core import registry
from fogline_server import warm_up
from fogline_server.offered_games import READINESS
from fogline_server.workers.pools import Workers
from tests.harness import fogline
from tests.server.runners.support import write


@pytest.fixture
def broken_games(tmp_path, monkeypatch):
    entries = "[fogline.games]\nabsent = no_such_module:GAME\nno_game = os:sep\n"
    write(tmp_path / "odd-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: odd\nVersion: 1\n")
    write(tmp_path / "odd-1.dist-info/entry_points.txt", entries)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)


@pytest.mark.slow
def test_the_commands_go_on_without_it(server, broken_games):
    options = ["--name", "among-broken", "--game", "pennies", "--against", "house:random"]
    played = fogline("bot", "house:random", "--server", server.url, *options)
    assert played.returncode == 0, played.stderr
    refused = fogline("play", "no_game", "house:random", "house:random")
    assert refused.stderr.startswith("error: no_game is installed, but fails to load")
    compiled = fogline("compile", games="absent,pennies")
    assert compiled.returncode == 1 and "No module named 'no_such_module'" in compiled.stderr
    assert "Traceback" not in played.stderr + compiled.stderr


def test_a_slip_in_an_entry_point_is_named(monkeypatch, caplog):
    targets = {"a_class": "pennies.game:Pennies", "old_name": "pennies:GAME"}
    entries = [EntryPoint(name, f"fogline_engines.{it}", "") for name, it in targets.items()]
    monkeypatch.setattr(registry, "_entries", lambda: EntryPoints(entries))
    with pytest.raises(UnknownGame, match=r"point it at GAME = Pennies\(\)"):
        get_game("a_class")
    assert get_game("old_name").name == "pennies"
    assert "the entry point old_name has a game named 'pennies'" in caplog.text


async def test_a_game_that_hangs_as_it_loads_keeps_no_other_waiting(monkeypatch):
    gate = threading.Event()
    monkeypatch.setattr(warm_up, "MAX_LOAD_WAIT_S", 0.01)
    monkeypatch.setattr(warm_up, "_load", lambda name, _: name == "sound" or gate.wait())
    monkeypatch.setattr(warm_up, "freeze_startup_objects", lambda **_: None)
    READINESS.expect(["stuck", "sound"])
    sound = READINESS.warming["sound"]
    with Workers.on_threads() as workers:
        warming = asyncio.create_task(warm_up.warm_up_games(workers, "cpu"))
        try:
            await asyncio.wait_for(sound.wait(), 30)
            assert list(READINESS.warming) == ["stuck"]
        finally:
            gate.set()
            await warming
    assert not READINESS.warming
