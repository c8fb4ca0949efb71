import csv
import io
from itertools import count

from tests.harness import ADMIN_TOKEN, Person
from tests.server.contests.tournament.support import create

PASSWORD = "a long password"
_classes = count(1000)


class Course:
    """Two teams that are new on a shared server: Zoë and José, and Li alone."""

    def __init__(self, server):
        self.server, n = server, next(_classes)
        self.owls, self.nulls = f"O'Wls & Co. #{n}", f"Null, Pointers? {n}"
        self.rows = [
            [f"00{n}1", "Zoë Müller", f"zoe{n}@example.edu", self.owls],
            [f"00{n}2", "=José Núñez", f"jose{n}@example.edu", self.owls],
            [f"00{n}3", "Li Wei", f"li{n}@example.edu", self.nulls],
        ]

    @property
    def roster(self):
        text = io.StringIO()
        csv.writer(text).writerows([["Student ID", "Name", "E-Mail", "Team"], *self.rows])
        return text.getvalue().encode()

    def send(self, route="roster", **settings):
        """To a new tournament."""
        self.id = create(self.server, start="manual", **settings)["id"]
        path = f"/tournaments/{self.id}/{route}"
        return self.server.request("POST", path, ADMIN_TOKEN, content=self.roster)

    def enter(self, **settings):
        """The rows of tokens.csv."""
        return rows_of(self.send(**settings).raise_for_status().json()["tokens_csv"])


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))


def use_link(server, link, **body):
    body = {"secret": link.rpartition("/")[2], "password": PASSWORD} | body
    return server.request("POST", "/password-links/use", json=body)


def join(server, row):
    """The cookie of the member in a row of tokens.csv."""
    return Person.of(use_link(server, row["link"]))
