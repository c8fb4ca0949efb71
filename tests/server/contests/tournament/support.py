from itertools import count

from fogline_server.matches.model import Result
from tests.harness import ADMIN_TOKEN
from tests.polling import eventually

_numbers = count(100)


def result(ranks, sides=None, forfeits=None):
    return Result(
        ranks=list(ranks),
        scores=[-rank for rank in ranks],
        sides=sides or list(range(len(ranks))),
        forfeits=forfeits or [None] * len(ranks),
        reason="played_out",
    )


def names(how_many):
    """New on a shared server, and in alphabetical order."""
    return [f"Zoë 李 {next(_numbers)}" for _ in range(how_many)]


def create(server, **settings):
    """By default a round robin of short matches of Pennies, without the entry check."""
    usual = {"name": "Test Cup", "game": "pennies", "config": {"rounds": 3}, "seats": 2}
    return server.post("/tournaments", ADMIN_TOKEN, **usual | {"entry_check": "off"} | settings)


def order(server, tournament, route):
    return server.post(f"/tournaments/{tournament['id']}/{route}", ADMIN_TOKEN)


def finished(server, tournament):
    def look():
        found = server.get(f"/tournaments/{tournament['id']}")
        return found["status"] == "finished" and found

    return eventually(look)
