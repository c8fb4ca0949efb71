"""Every kind of caller, around one bot and what belongs to it. Each thing is made on first use."""

from functools import cached_property

from tests.harness import ADMIN_TOKEN
from tests.polling import eventually

#: `player` is a person, and the bot's opponent. `their_bot` is that person's. `owner` owns `bot`.
CALLERS = ("nobody", "guest", "player", "their_bot", "bot", "owner", "organizer")
DAY_LONG_CLOCK = {"move_ms": 86_400_000, "first_move_ms": 86_400_000}


def read_table(text):
    """The first line names callers. Each other is a request, and then what each of them gets."""
    callers, *rows = [line.split() for line in text.splitlines() if line.strip()]
    return [
        (row[: -len(callers)], dict(zip(callers, row[-len(callers) :], strict=True)))
        for row in rows
    ]


class Callers:
    def __init__(self, server):
        self.server, self._players, self._tournaments = server, {}, []

    def __getitem__(self, thing):
        return self._player(thing)[0] if thing in CALLERS else getattr(self, thing)

    def token(self, caller):
        fixed = {"nobody": None, "organizer": ADMIN_TOKEN}
        return fixed[caller] if caller in fixed else self._player(caller)[1]

    def _player(self, caller):
        if caller not in self._players:
            if owner := {"bot": "owner", "their_bot": "player"}.get(caller):
                made = self.server.post("/bots", self.token(owner), name=f"{self[owner]}.bot")
                self._players[caller] = made["name"], made["token"]
            else:
                self._players[caller] = self.server.guest(caller)
        return self._players[caller]

    @property
    def new_name(self):
        return f"{self['guest']}.new"

    @cached_property
    def team(self):
        """The bot, with the guest as a member."""
        path = f"/bots/{self['bot']}/members/{self['guest']}"
        self.server.request("PUT", path, ADMIN_TOKEN).raise_for_status()
        return self["bot"]

    @cached_property
    def lobby(self):
        """The bot made it and sits in it, beside a seat that is open."""
        return self.server.post("/lobbies", self.token("bot"), game="pennies")["id"]

    @cached_property
    def reserved(self):
        """A lobby whose one free seat is kept for the bot."""
        seats = [self["player"], self["bot"]]
        return self.server.post("/lobbies", self.token("player"), game="pennies", seats=seats)["id"]

    @cached_property
    def live(self):
        return self.server.start_match("doudizhu", self._table(4), clock=DAY_LONG_CLOCK)

    @cached_property
    def over(self):
        clock = {"first_move_ms": 1, "bank_ms": 0}
        match = self.server.start_match(
            "pennies", self._table(2), config={"rounds": 1}, clock=clock
        )
        return self.server.wait_until_over(match)["id"]

    @cached_property
    def replay(self):
        return self.server.request("GET", f"/matches/{self.over}/replay").content

    @cached_property
    def cup(self):
        """A tournament that has yet to start."""
        settings = {"name": "Cup", "game": "pennies", "seats": 2, "start": "manual", "rated": False}
        made = self.server.post("/tournaments", ADMIN_TOKEN, **settings, entrants=self._table(2))
        self._tournaments.append(made["id"])
        return made["id"]

    @cached_property
    def running(self):
        """The tournament, with its one pairing waiting for entrants who are not connected."""
        self.server.post(f"/tournaments/{self.cup}/start", ADMIN_TOKEN)
        eventually(lambda: self.server.get(f"/tournaments/{self.cup}/pairings")["pairings"])
        return self.cup

    @cached_property
    def voided(self):
        self.server.post(f"/tournaments/{self.running}/pairings/0/void", ADMIN_TOKEN)
        return self.cup

    def cancel_tournaments(self):
        """The server is shared, and would go on scheduling the tournaments."""
        for tournament in self._tournaments:
            self.server.request("POST", f"/tournaments/{tournament}/cancel", ADMIN_TOKEN)

    def _table(self, seats):
        return [self["bot"], self["player"], *["house:random"] * (seats - 2)]
