"""Schemathesis on the OpenAPI document: whoever sends whatever, the server does not fail."""

from collections import Counter

import httpx
import pytest
import requests
import schemathesis
from hypothesis import Phase, given
from hypothesis import strategies as st

from fogline_engines import game_names
from tests.fuzzing import FUZZ, effort
from tests.harness import ADMIN_TOKEN, Server, bearer
from tests.server.contests.tournament.support import create
from tests.server.submissions.support import Author, ScriptedRunner

pytestmark = FUZZ


@schemathesis.serializer("application/gzip", "application/octet-stream", "text/csv")
def as_a_file(_, value):
    return value if isinstance(value, bytes) else str(value).encode(errors="replace")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A server of its own, since the fuzz leaves all kinds of things behind."""
    with Server(tmp_path_factory.mktemp("fuzzed"), runner_timeout_s=3600) as server:
        yield server


def real_values(server, bot, runner):
    """Without these, nearly every request would end at 404."""
    over = server.start_match("pennies", ["house:random"] * 2, config={"rounds": 2})
    server.wait_until_over(over)
    lobby = server.post("/lobbies", ADMIN_TOKEN, game="pennies", seats=[bot, None, None])
    tournament = create(server, entrants=[bot, "house:random"], start="manual")
    runner.work()
    submission = Author(server, bot, ADMIN_TOKEN).submit()
    held = runner.next_match()["match"]
    return {
        "match_id": [over, held, server.start_match("pennies", [bot, "house:random"])],
        "instance": [runner.instance],
        "seat": [0],
        "number": [submission],
        "filename": ["bot.py"],
        "lobby_id": [lobby["id"]],
        "tournament": [tournament["id"]],
        "game": game_names(),
        "name": [bot, "hexwar"],
        "player": [bot],
    }


@pytest.mark.slow
def test_no_request_makes_the_server_fail(site):
    schema = schemathesis.openapi.from_dict(
        httpx.get(f"{site.url}/openapi.json", timeout=120).json()
    )
    bot, _ = site.register()
    runner = ScriptedRunner(site, slots=100)
    real, statuses = real_values(site, bot, runner), Counter()

    def new_token():
        """The fuzz revokes the bot's token, and may rename or delete the bot."""
        renewed = site.request("POST", f"/bots/{real['player'][0]}/token", ADMIN_TOKEN)
        if renewed.is_success:
            return renewed.json()["token"]
        name, token = site.register(by=ADMIN_TOKEN)
        real["name"][0] = real["player"][0] = name
        return token

    def fuzz(operation):
        cases = st.one_of([operation.as_strategy(mode) for mode in schemathesis.GenerationMode])
        token = new_token()
        is_a_runners = operation.path.startswith("/api/v1/runner/")
        if is_a_runners:  # and unregisters this
            runner.register(slots=100)

        @effort(5, phases=[Phase.generate])
        @given(cases, st.data())
        def send(case, data):
            for part in (case.path_parameters, case.query, case.body):
                for field in sorted(real.keys() & part) if isinstance(part, dict) else ():
                    part[field] = data.draw(st.sampled_from([*real[field] * 3, part[field]]))
            if isinstance(case.headers, dict | requests.structures.CaseInsensitiveDict):
                case.headers.pop("Authorization", None)
            for caller in (None, runner.token if is_a_runners else token, ADMIN_TOKEN):
                response = case.call(site.url, session, bearer(caller), timeout=120)
                statuses[response.status_code] += 1
                assert response.status_code < 500, site.process.output[-3000:]
                if response.status_code >= 400:
                    assert response.json().keys() == {"code", "message"}
                session.cookies.clear()

        send()

    with requests.Session() as session:
        session.trust_env = False
        operations = [operation.ok() for operation in schema.get_all_operations()]
        # These delete what the others are aimed at.
        operations.sort(key=lambda each: each.method == "delete")
        for operation in operations:
            fuzz(operation)
    assert statuses.keys() >= {200, 201, 401, 403, 404, 422}, statuses
    assert statuses[200] > statuses.total() / 10, statuses
