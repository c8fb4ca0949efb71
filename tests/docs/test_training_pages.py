"""The code on the training pages runs."""

import os

import pytest

from tests.harness import ROOT


def block_with(text, page):
    blocks = (ROOT / "docs" / "training" / page).read_text().split("```python\n")[1:]
    [block] = [code for each in blocks if text in (code := each.partition("```")[0])]
    return block


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "page", "result"),
    [
        ("class LastLegal", "adapters.md", "pool.weights['myself'] == 5"),
        ("MaskablePPO(", "adapters.md", "len(model.ep_info_buffer) > 0"),
        ('make_batch("hexwar"', "batches.md", "step.to_act.sum() == 4"),
    ],
)
def test_an_example_runs(text, page, result, tmp_path, monkeypatch):
    if "PPO" in text and not os.environ.get("CI"):
        pytest.importorskip("sb3_contrib", reason="needs the sb3 extra")
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(f"from fogline_engines import make_batch\n{block_with(text, page)}", names)
    assert eval(result, names)
