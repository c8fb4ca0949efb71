import time

from fogline_server.matches.model import Result


def result(ranks, sides=None, forfeits=None):
    return Result(
        ranks=list(ranks),
        scores=[-rank for rank in ranks],
        sides=sides or list(range(len(ranks))),
        forfeits=forfeits or [None] * len(ranks),
        reason="played_out",
    )


def eventually(look, within_s=120):
    """The first true value of `look()`."""
    deadline = time.monotonic() + within_s
    while not (found := look()):
        assert time.monotonic() < deadline, "it never came to pass"
        time.sleep(0.1)
    return found
