from tests.harness import FOGLINE, Process, environment


def test_commands_are_forked():
    """If an import changes the environment, each command starts cold and the run takes longer."""
    assert Process.forker.can_run(FOGLINE, environment())
