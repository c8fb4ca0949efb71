import os

import pytest

from tests.harness import FOGLINE, Process, environment


def test_commands_are_forked():
    """If an import changes the environment, each command starts cold and the run takes longer."""
    assert Process.forker.can_run(FOGLINE, environment())


@pytest.mark.parametrize("repeat", range(3))
def test_a_variable_that_one_test_adds_is_gone_by_the_next(repeat):
    assert "ADDED_ON_IMPORT" not in os.environ
    os.environ["ADDED_ON_IMPORT"] = "1"
