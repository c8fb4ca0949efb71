"""Submissions' and runners' routes and messages, against every kind of caller."""

import json

import pytest
from websockets import InvalidStatus

from fogline_server.matches.commands import FOR_LADDERS, FROM_CLIENTS
from tests.guarantees.access.callers import read_table
from tests.guarantees.access.hand_ins import HAND_IN_TABLE, RUNNER_TABLE, HandInCallers
from tests.guarantees.access.test_messages import WORDS, answer_to
from tests.guarantees.access.test_routes import TABLE, check_row, send  # noqa: F401
from tests.harness import Server
from tests.server.submissions.support import ScriptedRunner

ROWS = [*HAND_IN_TABLE, *RUNNER_TABLE]
# The bot's submission has seat 0 of `held`, and is to act. The bot itself has seat 0 of `live`.
MESSAGES = read_table("""
                                      bot     owner   organizer runner
held watch                            ok      ok      ok      ok
held watch viewer=0                   hidden  hidden  ok      ok
held watch viewer=1                   hidden  hidden  ok      hidden
held watch viewer="full"              hidden  hidden  ok      hidden
held unwatch                          ok      ok      ok      ok
held ask question="hints"             no_turn no_turn no_turn unknown
held act turn=0 action=1 ms=0         no_turn no_turn no_turn ok
held resign                           no_turn no_turn no_turn ok
held seek game="doudizhu"             ok      ok      hidden  hidden
held unseek game="doudizhu"           ok      ok      hidden  hidden
held notes turn=0 text="hi"           no_seat no_seat no_seat ok
held fail                             unknown unknown unknown unknown
live watch                            ok      ok      ok      hidden
live act turn=0 action=null           ok      no_turn no_turn hidden
live notes turn=0 text="hi"           ok      no_seat no_seat no_seat
live resign                           ok      no_turn no_turn hidden
""")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """One of its own, since a runner takes every check on its server."""
    with Server(tmp_path_factory.mktemp("hand-ins"), runner_timeout_s=3600) as running:
        running.runner = ScriptedRunner(running)
        yield running


@pytest.fixture
def new_callers(server):
    made = []

    def make():
        made.append(HandInCallers(server, server.runner))
        return made[-1]

    yield make
    for callers in made:
        callers.cancel_tournaments()


@pytest.mark.slow_except("GET")
@pytest.mark.parametrize(("words", "expected"), ROWS, ids=[" ".join(words) for words, _ in ROWS])
def test_who_may_use_a_route(words, expected, new_callers, send):  # noqa: F811
    check_row(words, expected, new_callers, send)


def test_a_runners_token_opens_no_route_but_its_own(new_callers, send):  # noqa: F811
    callers = new_callers()
    assert callers.held
    statuses = {
        " ".join(words): send(words, callers, callers.token("runner")).status_code
        for words, _ in (*TABLE, *HAND_IN_TABLE)
    }
    assert {line: code for line, code in statuses.items() if code != 401} == {"GET //healthz": 200}


async def test_a_seats_socket_opens_for_its_runner_alone(server, new_callers):
    callers = new_callers()
    others = ("nobody", "bot", "owner", "organizer", "other_runner")
    tries = [callers.runner.seat(callers.held, token=callers.token(each)) for each in others]
    tries += [callers.runner.seat(callers.held, 1), callers.runner.seat(callers.live, 0)]
    for opening in (*tries, server.socket(callers.token("runner"))):
        with pytest.raises(InvalidStatus, match="401"):
            async with opening:
                pass


@pytest.mark.slow_except("act")
@pytest.mark.parametrize(("words", "expected"), MESSAGES, ids=[" ".join(w) for w, _ in MESSAGES])
async def test_who_may_send_a_message(server, words, expected, new_callers):
    callers, got = new_callers(), {}
    match = callers[words[0]]
    fields = {name: json.loads(value) for name, value in (word.split("=") for word in words[2:])}
    for caller in sorted(expected, key=lambda caller: expected[caller] == "ok"):
        is_runner = caller == "runner"
        opening = (
            callers.runner.seat(callers.held) if is_runner else server.socket(callers.token(caller))
        )
        async with opening as socket:
            if socket.welcome["matches"]:
                await socket.skip_to("turn")
            code = (await answer_to(socket, words[1], match=match, **fields)).get("code")
            got[caller] = WORDS[code]
            if words[1] == "seek":
                await answer_to(socket, "unseek", **fields)
    assert got == expected


def test_the_table_has_every_type():
    assert {words[1] for words, _ in MESSAGES} >= {*FROM_CLIENTS, *FOR_LADDERS}


async def test_a_player_cannot_report_its_own_time(server, new_callers):
    callers = new_callers()
    async with server.socket(callers.token("bot")) as socket:
        match = callers.live
        await socket.skip_to("turn")
        await answer_to(socket, "act", match=match, turn=0, action=None, ms=86_000_000)
    first = server.get(f"/matches/{match}/moves", callers.token("organizer"))[0]
    assert first["by"] == "player" and first["ms"] < 86_000_000
