"""The access table's lines about submissions and runners, and the things that they name."""

import asyncio
from functools import cached_property

from tests.guarantees.access.callers import Callers, read_table
from tests.harness import ADMIN_TOKEN
from tests.polling import eventually
from tests.server.submissions.support import ENVIRONMENT, Author, bot_source, in_seconds

HAND_IN_TABLE = read_table("""
                                               nobody guest player their_bot bot owner organizer
GET    /uploads                                          200  200  200  200  200  200  200
PATCH  /uploads nothing                                  401  403  403  403  403  403  200
POST   /runners name                                     401  403  403  403  403  403  201
GET    /runners                                          401  403  403  403  403  403  200
DELETE /runners/{spare_runner}                           401  403  403  403  403  403  204
POST   /bots/{bot}/submissions?{upload} source           401  403  403  403  201  201  201
POST   /bots/{team}/submissions?{upload} source          401  201  403  403  201  201  201
POST   /bots/{owner}/submissions?{upload} source         401  404  404  404  404  404  404
GET    /bots/{bot}/submissions                           401  403  403  403  200  200  200
GET    /bots/{team}/submissions                          401  200  403  403  200  200  200
GET    /bots/{bot}/submissions/{submission}              401  403  403  403  200  200  200
GET    /bots/{bot}/submissions/{submission}/file         401  403  403  403  200  200  200
DELETE /bots/{bot}/submissions/{failed}/file             401  403  403  403  204  204  204
PATCH  /bots/{bot}/games/pennies nothing                 401  403  403  403  200  200  200
GET    /bots/{bot}/matches                               401  403  403  403  200  200  200
GET    /games/pennies/uploaded-bots                      200  200  200  200  200  200  200
GET    /matches/{held}/logs                              401  200  200  200  200  200  200
GET    /matches/{held}/frames?viewer=0                   403  403  403  403  403  403  200
PUT    /tournaments/{final}/deadline deadline            401  403  403  403  403  403  200
PUT    /tournaments/{final}/entrants/{bot}/extension day 401  403  403  403  403  403  200
GET    /tournaments/{final}/hand-ins                     401  403  403  403  403  403  200
""")

# The runner was given seat 0 of `held` and of `played`. The table above and the main one have no
# column for it, since it gets 401 on every line of them.
RUNNER_TABLE = read_table("""
                                                nobody bot owner organizer other_runner runner
PUT    /runner/{instance} registration                                  401 401 401 401 403 204
DELETE /runner/{instance}                                               401 401 401 401 404 204
GET    /runner/{instance}/work                                          401 401 401 401 404 200
GET    /runner/{instance}/matches/{held}/seats/0/file                   401 401 401 401 401 200
GET    /runner/{instance}/matches/{held}/seats/1/file                   401 401 401 401 401 401
PUT    /runner/{instance}/matches/{held}/seats/0/verdict verdict        401 401 401 401 401 204
PUT    /runner/{instance}/matches/{held}/seats/1/verdict verdict        401 401 401 401 401 401
PUT    /runner/{instance}/matches/{held}/seats/0/logs/build source      401 401 401 401 401 204
PUT    /runner/{instance}/matches/{held}/seats/0/logs/match source      401 401 401 401 401 204
PUT    /runner/{instance}/matches/{held}/seats/1/logs/match source      401 401 401 401 401 401
GET    /runner/{instance}/matches/{held}/frames?viewer=0                401 401 401 401 401 200
GET    /runner/{instance}/matches/{held}/frames?viewer=1                401 401 401 401 401 401
GET    /runner/{instance}/matches/{held}/frames?viewer=full             401 401 401 401 422 422
GET    /runner/{instance}/matches/{live}/frames?viewer=0                401 401 401 401 401 401
GET    /runner/{instance}/matches/{released}/seats/0/file               401 401 401 401 401 401
POST   /runner/{instance}/matches/{held}/abort                          401 401 401 401 401 202
POST   /runner/{instance}/matches/{live}/abort                          401 401 401 401 401 401
DELETE /runner/{instance}/matches/{held}                                401 401 401 401 401 409
DELETE /runner/{instance}/matches/{played}                              401 401 401 401 401 204
""")

SLOTS = 1000
HAND_IN_BODIES = {
    "source": lambda _: bot_source(),
    "deadline": lambda _: {"deadline": in_seconds(3600)},
    "day": lambda _: {"until": in_seconds(86_400)},
    "registration": lambda _: {"slots": SLOTS, "environment": ENVIRONMENT},
}


class HandInCallers(Callers):
    """They share one runner, which has a slot for every check."""

    upload = "game=pennies&filename=bot.py"

    def __init__(self, server, runner):
        super().__init__(server)
        self.runner, self.instance = runner, runner.instance
        runner.register(SLOTS)

    def token(self, caller):
        if caller == "other_runner":
            return self._spare["token"]
        return self.runner.token if caller == "runner" else super().token(caller)

    @cached_property
    def _spare(self):
        return self.server.post("/runners", ADMIN_TOKEN, name=f"{self['guest']}.runner")

    @property
    def spare_runner(self):
        return self._spare["name"]

    @cached_property
    def author(self):
        return Author(self.server, self["bot"], self.token("bot"))

    @cached_property
    def submission(self):
        return self.author.submit()

    @cached_property
    def held(self):
        """The submission's entry check."""
        path = f"/submissions/{self.submission}"
        match = eventually(lambda: self.runner.work() and self.author.get(path)["check_match"])
        assert match in [each["match"] for each in self.runner.work()]
        return match

    @cached_property
    def played(self):
        async def resign():
            async with self.runner.seat(self.held) as socket:
                await socket.send("resign", match=self.held)
                await socket.skip_to("end")

        asyncio.run(resign())
        return self.held

    @cached_property
    def released(self):
        self.runner.request("DELETE", f"/matches/{self.played}").raise_for_status()
        return self.held

    @cached_property
    def failed(self):
        assert self.released and self.author.checked(self.submission)["status"] == "failed"
        return self.submission

    @cached_property
    def final(self):
        settings = {"name": "Final", "game": "pennies", "deadline": in_seconds(3600)}
        made = self.server.post("/tournaments", ADMIN_TOKEN, **settings, entrants=[self["bot"]])
        self._tournaments.append(made["id"])
        return made["id"]
