import re
import runpy
import shutil

import pytest

from tests.harness import ROOT, fogline

pytestmark = pytest.mark.slow


@pytest.fixture
def torch():
    return pytest.importorskip("torch")


@pytest.fixture
def folder(tmp_path):
    shutil.copy(ROOT / "examples" / "train_lux_torch.py", tmp_path)
    return tmp_path


@pytest.fixture
def example(torch, folder):
    torch.set_num_threads(1)
    torch.manual_seed(0)
    return runpy.run_path(str(folder / "train_lux_torch.py"))


def test_imitation_and_ppo_each_favor_the_actions_that_they_should(torch, example):
    network = example["Network"]()
    batch = example["make_batch"]("lux", 4, features=True, rewards=example["REWARDS"])
    batch.reset()

    def learned(samples, imitating, rate):
        """How much likelier each unit's action became."""
        before = network(samples)[0].log_prob(samples["action"])
        optimizer = torch.optim.Adam(network.parameters(), rate)
        for _ in range(5):
            example["learn"](network, optimizer, samples, imitating)
        return (network(samples)[0].log_prob(samples["action"]) - before).detach()

    taught = example["collect"](network, batch, "greedy", None)
    assert learned(taught, True, 3e-3).mean() > 0.01
    played = example["collect"](network, batch, None, network)
    good = played["advantage"] > played["advantage"].median()
    change = learned(played, False, 3e-4)
    assert change[good].mean() > change[~good].mean()


def test_it_trains_and_saves_a_bot_that_plays_from_either_seat(example, folder, capsys):
    small = {"games": 2, "trials": 1, "reports": 1, "device": "cpu", "seed": 0}
    example["train"](minutes=0.001, imitation=0.4, teacher="expert", **small)
    said = capsys.readouterr().out
    assert re.search(r"steps, \w+: wins \d+% of episodes", said) and "learning" in said
    played = fogline("play", "lux", "house:random", "train_lux_torch.py", "--no-clock", cwd=folder)
    assert (played.returncode, played.stderr) == (0, "")
    assert re.search(r"\n\d +1 +train_lux_torch +\d *\n", played.stdout)
