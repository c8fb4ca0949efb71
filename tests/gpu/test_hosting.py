"""FOGLINE_DEVICE=cuda. Unlike the tests beside them, these need the server's packages."""

import re
from importlib.util import find_spec

import pytest

from tests.gpu.support import needs_gpu

pytestmark = pytest.mark.skipif(not find_spec("fogline_server"), reason="Fogline is not installed")


def hosted_lux(folder, device):
    """The result and the full views of one seeded match between house bots."""
    from tests.harness import Server

    folder.mkdir()
    with Server(folder, device=device) as server:
        match = server.start_match("lux", ["house:greedy"] * 2, seed="5" * 32, rated=False)
        result, views, start = server.wait_until_over(match)["result"], [], 0
        while start is not None:
            page = server.get(f"/matches/{match}/frames", viewer="full", **{"from": start})
            views += [frame["view"] for frame in page["frames"]]
            start = page["next"]
    return result, views


@pytest.mark.gpu
def test_a_match_hosted_on_the_gpu_is_the_one_hosted_on_the_cpu(tmp_path):
    """House bots act on the host's views, so a wrong view there changes the moves stored."""
    needs_gpu()
    result, views = hosted_lux(tmp_path / "cuda", "cuda")
    assert (result["reason"], len(views)) == ("played_out", 506)
    assert (result, views) == hosted_lux(tmp_path / "cpu", "cpu")


@pytest.mark.slow
def test_a_server_without_a_gpu_says_what_is_missing_and_does_not_start(tmp_path, monkeypatch):
    from tests.harness import fogline

    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    run = fogline("serve", "--port", 0, data_dir=tmp_path, device="cuda")
    assert run.returncode == 1
    missing = r"(CuPy|numba-cuda).*fogline\[gpu\]|an NVIDIA GPU"
    assert re.search(f"^error: the device 'cuda' needs ({missing})", run.stderr, re.MULTILINE)
    assert "Traceback" not in run.stderr
    assert "serving" not in run.stdout
