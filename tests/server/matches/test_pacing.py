import pytest

from fogline_server.matches.hosting.pacing import MAX_INTERVAL_S, WINDOW_S, Pacing


@pytest.mark.parametrize(
    ("moving", "shares", "waits"),
    [
        (1, [1, 1], [False, False]),
        (1000, [0.5, 0.9, 0.5, 0.2, 0.5], [False, True, True, False, False]),
    ],
)
def test_a_commit_waits_only_while_many_matches_keep_the_server_busy(moving, shares, waits):
    seconds, cpu_seconds, waited = [0.0], [0.0], []
    pacing = Pacing(lambda: seconds[0], lambda: cpu_seconds[0])
    for share in shares:
        seconds[0] += 1.01 * WINDOW_S
        cpu_seconds[0] += share * WINDOW_S
        pacing.committing(range(moving))
        waited.append(pacing.wait_s())
    assert waited == pytest.approx([MAX_INTERVAL_S * each for each in waits])
