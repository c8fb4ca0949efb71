"""The same work at every turn."""

from fogline_client import Bot


def work():
    return sum(number * number % 7 for number in range(1_500_000))


class FixedWork(Bot):
    def act(self, turn):
        return work() % 2
