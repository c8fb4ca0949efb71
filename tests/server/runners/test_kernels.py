"""A sandboxed bot loads the kernels that its host has compiled, and sees no others."""

import os
import subprocess
import sys

import pytest

from fogline_engines import get_game
from fogline_engines.core.selfplay import warm_up_once
from fogline_server.runners.sandbox_check import run_script
from tests.server.runners.support import needs

pytestmark = pytest.mark.slow

USE_FEATURES = """
from fogline_engines.kernels.cached_only import cached_only
from fogline_engines.lux import GAME, Features
from fogline_engines import Seed
config, seed = GAME.read_config({"rules": "launch"}), Seed.of(1)
with cached_only():
    features = Features(GAME.public_config(config, seed), [1, 1])
    features.observe(GAME.start(config, seed, [None] * 2).view(1))
    features.action_masks()
    print(features.turn_back([[[1, 0, 0]] * 16] * 2)[0, 0])
"""
DRAW = "from fogline_engines import Chance, Seed; Chance(Seed.of(0)).word()"
SHOW_CACHE = "import os; os.environ['NUMBA_DEBUG_CACHE'] = '1'; print(os.listdir('/.kernels'))"


async def test_features_need_no_compiling_once_lux_is_warm():
    needs("bwrap")
    warm_up_once(get_game("lux"))
    assert await run_script(USE_FEATURES) == "[2 0 0]\n"


async def test_of_a_cache_elsewhere_it_gets_only_the_engines_part(tmp_path, monkeypatch):
    needs("bwrap")
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    subprocess.run([sys.executable, "-c", DRAW], env=os.environ, check=True)  # noqa: ASYNC221
    (own,) = tmp_path.iterdir()
    (tmp_path / "other_project").mkdir()
    printed = await run_script(f"{SHOW_CACHE}; {DRAW}")
    assert printed.startswith(f"{[own.name]}\n")
    assert f"data loaded from '/.kernels/{own.name}/" in printed and "saved" not in printed
