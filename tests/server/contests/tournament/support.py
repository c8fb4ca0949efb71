import time
from itertools import count

from fogline_server.matches.model import Result
from tests.harness import ADMIN_TOKEN

_numbers = count(100)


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


def names(how_many):
    """New on a shared server, and in alphabetical order."""
    return [f"Zoë 李 {next(_numbers)}" for _ in range(how_many)]


def create(server, **terms):
    """By default a round robin of short games of Pennies, without the entry check."""
    usual = {"name": "Test Cup", "game": "pennies", "config": {"rounds": 3}, "seats": 2}
    return server.post("/tournaments", ADMIN_TOKEN, **usual | {"entry_check": "off"} | terms)


def order(server, contest, route):
    return server.post(f"/tournaments/{contest['id']}/{route}", ADMIN_TOKEN)


def finished(server, contest):
    def look():
        found = server.get(f"/tournaments/{contest['id']}")
        return found["status"] == "finished" and found

    return eventually(look)
