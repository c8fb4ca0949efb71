"""Every HTTP route against every kind of caller. A new route needs a line in the table."""

import json
import re

import httpx
import pytest

from tests.guarantees.access.callers import read_table
from tests.guarantees.access.hand_ins import HAND_IN_BODIES, HAND_IN_TABLE, RUNNER_TABLE
from tests.harness import Server, bearer

# Paths are under /api/v1, but for those after "//". A third word names a body.
TABLE = read_table("""
                                               nobody guest player their_bot bot owner organizer
GET    //healthz                                         200  200  200  200  200  200  200
GET    //metrics                                         401  403  403  403  403  403  200
GET    /games                                            200  200  200  200  200  200  200
GET    /games/lux                                        200  200  200  200  200  200  200
POST   /games/lux/preview nothing                        200  200  200  200  200  200  200
POST   /option-files nothing                             200  200  200  200  200  200  200
GET    /manual                                           200  200  200  200  200  200  200
GET    /downloads/lux_bot.py                             200  200  200  200  200  200  200
GET    /games/stage/setups                               401  200  200  200  200  200  403
PUT    /games/stage/setups saved_deck                    401  200  200  200  200  200  403
DELETE /games/stage/setups?name=Mine                     401  204  204  204  204  204  403
POST   /games/stage/setups/preview no_setup              200  200  200  200  200  200  200

POST   /bots name                                        201  201  201  201  201  201  201
GET    /bots                                             401  200  200  200  200  200  403
POST   /bots/{bot}/token                                 401  403  403  403  200  200  200
DELETE /bots/{bot}/token                                 401  403  403  403  204  204  204
POST   /bots/{owner}/token                               401  404  404  404  404  404  404
GET    /me                                               401  200  200  200  200  200  200
PUT    /me/password short_password                       401  422  422  403  403  422  403
POST   /guests                                           201  201  201  201  201  201  201
GET    /session                                          200  200  200  200  200  200  200
POST   /session as_a_guest                               401  401  401  401  401  401  401
DELETE /session                                          200  200  200  200  200  200  200
GET    /players/{bot}                                    200  200  200  200  200  200  200

GET    /invitations                                      401  200  200  200  200  200  403
PUT    /bots/{bot}/members/{guest}                       401  403  403  403  403  204  204
POST   /bots/{bot}/members details                       401  403  403  403  403  403  201
DELETE /bots/{team}/members/{guest}                      401  204  403  403  403  204  204
POST   /bots/{team}/token                                401  200  403  403  200  200  200
POST   /password-links/check dead_link                   404  404  404  404  404  404  404
POST   /password-links/use dead_link_used                404  404  404  404  404  404  404
GET    /players                                          401  403  403  403  403  403  200
PATCH  /players/{bot} name                               401  403  403  403  403  403  200
POST   /players/{owner}/password-link                    401  403  403  403  403  403  200
GET    /audit                                            401  403  403  403  403  403  200

GET    /players/{owner}/data                             401  403  403  403  403  200  200
GET    /players/{bot}/data                               401  403  403  403  403  200  200
GET    /players/{team}/data                              401  403  403  403  403  403  200
GET    /players/{owner}/deletion                         401  403  403  403  403  200  200
POST   /players/{owner}/deletion the_owner               401  403  403  403  403  200  200
POST   /players/{team}/deletion the_bot                  401  403  403  403  403  403  200
DELETE /matches/{over}                                   401  403  403  403  403  403  200
DELETE /tournaments/{cup}                                401  403  403  403  403  403  409
DELETE /ladders/none                                     401  403  403  403  403  403  404
GET    /retention                                        200  200  200  200  200  200  200
GET    /retention/preview?unrated_days=1                 401  403  403  403  403  403  200
PUT    /retention for_good                               401  403  403  403  403  403  200
GET    /tournaments/{voided}/archive                     401  403  403  403  403  403  200
GET    /backup                                           401  403  403  403  403  403  200

POST   /lobbies game                                     401  201  201  201  201  201  201
POST   /lobbies rated_and_rigged                         401  403  403  403  403  403  201
POST   /lobbies rated_with_setups                        401  403  403  403  403  403  201
POST   /lobbies the_bots_deck                            401  422  422  422  201  201  201
POST   /lobbies/quick wrong_setup                        401  422  422  422  422  422  403
GET    /lobbies                                          200  200  200  200  200  200  200
GET    /lobbies/{lobby}                                  200  200  200  200  200  200  200
DELETE /lobbies/{lobby}                                  401  403  403  403  204  403  204
POST   /lobbies/{lobby}/join                             401  200  200  200  200  200  403
POST   /lobbies/{reserved}/join seat_1                   401  409  409  409  200  409  403
POST   /lobbies/{reserved}/join for_the_bot              401  403  403  403  200  200  200
POST   /lobbies/{lobby}/leave                            401  409  409  409  200  409  403
POST   /lobbies/{lobby}/leave for_the_bot                401  403  403  403  200  200  200
POST   /matches/{over}/rematch                           401  403  200  403  200  200  403
GET    /matches/{over}/rematch                           200  200  200  200  200  200  200
POST   /exhibitions game                                 200  200  200  200  200  200  200

GET    /matches                                          200  200  200  200  200  200  200
GET    /matches/{live}                                   200  200  200  200  200  200  200
GET    /matches/{live}/frames                            200  200  200  200  200  200  200
GET    /matches/{live}/frames?viewer=0                   403  403  403  403  200  403  200
GET    /matches/{live}/frames?viewer=2                   403  403  403  403  403  403  200
GET    /matches/{live}/frames?viewer=-1                  404  404  404  404  404  404  404
GET    /matches/{live}/frames?viewer=full                403  403  403  403  403  403  200
GET    /matches/{over}/frames?viewer=full                200  200  200  200  200  200  200
GET    /matches/{live}/absences                          200  200  200  200  200  200  200
GET    /matches/{live}/moves                             403  403  403  403  403  403  200
GET    /matches/{over}/moves                             200  200  200  200  200  200  200
GET    /matches/{live}/moves?labels=true                 403  403  403  403  403  403  200
GET    /matches/{live}/frames?viewer=0&text=true         403  403  403  403  200  403  200
GET    /matches/{live}/rules                             200  200  200  200  200  200  200
GET    /matches/{live}/notes                             200  200  200  200  200  200  200
GET    /matches/{over}/notes                             200  200  200  200  200  200  200
GET    /matches/{live}/replay                            409  409  409  409  409  409  409
GET    /matches/{over}/replay                            200  200  200  200  200  200  200
POST   /replays replay                                   201  201  201  201  201  201  201
POST   /matches/{live}/abort reason                      401  403  403  403  403  403  200
POST   /players/{bot}/abort reason                       401  403  403  403  403  403  200
GET    /matches/{over}/ratings                           200  200  200  200  200  200  200

GET    /ladders                                          200  200  200  200  200  200  200
GET    /ladders/lux                                      200  200  200  200  200  200  200
GET    /ladders/lux/players/{bot}                        200  200  200  200  200  200  200
POST   /ladders/stage/recompute                          401  403  403  403  403  403  202

POST   /tournaments tournament                           401  403  403  403  403  403  201
GET    /tournaments                                      200  200  200  200  200  200  200
GET    /tournaments/{cup}                                200  200  200  200  200  200  200
GET    /tournaments/{cup}/standings                      200  200  200  200  200  200  200
GET    /tournaments/{cup}/pairings                       200  200  200  200  200  200  200
GET    /tournaments/{cup}/export                         200  200  200  200  200  200  200
POST   /tournaments/{cup}/entrants entrants              401  403  403  403  403  403  201
POST   /tournaments/{cup}/roster roster                  401  403  403  403  403  403  201
POST   /tournaments/{cup}/roster/preview roster          401  403  403  403  403  403  200
POST   /tournaments/{cup}/tokens                         401  403  403  403  403  403  200
POST   /tournaments/{cup}/start                          401  403  403  403  403  403  200
POST   /tournaments/{running}/pause                      401  403  403  403  403  403  200
POST   /tournaments/{running}/resume                     401  403  403  403  403  403  200
POST   /tournaments/{cup}/cancel                         401  403  403  403  403  403  200
POST   /tournaments/{cup}/entrants/{bot}/check-in        401  403  403  403  200  200  200
POST   /tournaments/{cup}/entrants/{bot}/check           401  403  403  403  200  200  200
POST   /tournaments/{cup}/entrants/{bot}/withdraw        401  403  403  403  200  200  200
POST   /tournaments/{cup}/entrants/{player}/withdraw     401  403  200  403  403  403  200
POST   /tournaments/{cup}/entrants/{bot}/reinstate       401  403  403  403  403  403  200
GET    /tournaments/{cup}/entrants/{bot}/setup           401  403  403  403  200  200  200
PUT    /tournaments/{cup}/entrants/{bot}/setup no_setup  401  403  403  403  200  200  200
PUT    /tournaments/{cup}/runner slots                   401  403  403  403  403  403  204
PUT    /tournaments/{cup}/entrants/{bot}/verdict verdict 401  403  403  403  403  403  204
POST   /tournaments/{running}/pairings/0/void            401  403  403  403  403  403  200
POST   /tournaments/{voided}/pairings/0/replay           401  403  403  403  403  403  200
POST   /tournaments/preview tournament                   401  403  403  403  403  403  200
PUT    /tournaments/{cup} tournament                     401  403  403  403  403  403  200
POST   /tournaments/{cup}/preview tournament             401  403  403  403  403  403  200
GET    /tournaments/{cup}/settings                       401  403  403  403  403  403  200
PATCH  /tournaments/{cup}/settings name                  401  403  403  403  403  403  200
POST   /tournaments/{cup}/settings/preview name          401  403  403  403  403  403  200
POST   /tournaments/{cup}/start/preview                  401  403  403  403  403  403  200
PATCH  /tournaments/{cup}/entrants/{bot} name            401  403  403  403  403  403  200
DELETE /tournaments/{cup}/entrants/{bot}                 401  403  403  403  403  403  200
POST   /tournaments/{running}/entrants/{bot}/admit       401  403  403  403  403  403  409
POST   /tournaments/{running}/entrants/{bot}/disqualify reason 401  403  403  403  403  403  200
POST   /tournaments/{running}/entrants/{bot}/disqualify/preview 401  403  403  403  403  403  200
POST   /tournaments/{running}/pairings/0/void/preview    401  403  403  403  403  403  200
POST   /tournaments/{voided}/pairings/0/replay/preview   401  403  403  403  403  403  200
""")

BODIES = HAND_IN_BODIES | {
    "nothing": lambda _: {},
    "name": lambda callers: {"name": callers.new_name},
    "short_password": lambda _: {"password": "short"},
    "as_a_guest": lambda callers: {"name": callers["owner"], "password": ""},
    "details": lambda _: {"real_name": "Ada King"},
    "dead_link": lambda _: {"secret": "0" * 48},
    "dead_link_used": lambda _: {"secret": "0" * 48, "password": "long enough"},
    "game": lambda _: {"game": "pennies"},
    "rated_and_rigged": lambda _: {"game": "lux", "rated": True, "config": {"unit_sap_cost": 30}},
    "rated_with_setups": lambda _: {
        "game": "stage",
        "rated": True,
        "seats": ["house:idle", None],
        "setups": ["Chorus", None],
    },
    "the_bots_deck": lambda callers: {
        "game": "stage",
        "seats": [callers["bot"], None],
        "setups": ["Chorus", None],
    },
    "wrong_setup": lambda _: {"game": "pennies", "setup": "any"},
    "seat_1": lambda _: {"seat": 1},
    "for_the_bot": lambda callers: {"player": callers["bot"]},
    "replay": lambda callers: callers.replay,
    "slots": lambda _: {"slots": 2},
    "verdict": lambda _: {"verdict": "crashed"},
    "tournament": lambda _: {"name": "Cup", "game": "lux", "start": "manual"},
    "entrants": lambda callers: {"entrants": [callers.new_name]},
    "roster": lambda callers: f"name\n{callers.new_name}\n".encode(),
    "reason": lambda _: {"reason": "a test"},
    "the_owner": lambda callers: {"confirm": callers["owner"]},
    "the_bot": lambda callers: {"confirm": callers["bot"]},
    "for_good": lambda _: {"unrated_days": None},
    "saved_deck": lambda _: {"name": "Mine", "setup": "Chorus"},
    "no_setup": lambda _: {"setup": None},
}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """Its own, since these tests make most of the players that one address may."""
    with Server(tmp_path_factory.mktemp("routes")) as running:
        yield running


@pytest.fixture
def send(server):
    def request(words, callers, token, **headers):
        method, path, *body = words
        content = BODIES[body[0]](callers) if body else None
        if isinstance(content, dict):
            content, headers["Content-Type"] = json.dumps(content), "application/json"
        url = _whole(path).format_map(callers)
        return client.request(method, url, content=content, headers=bearer(token) | headers)

    with httpx.Client(base_url=server.url, timeout=60, verify=False) as client:
        client.cookies.jar.set_cookie = lambda _: None  # each request says who it is from
        yield request


def _whole(path):
    return path[1:] if path.startswith("//") else f"/api/v1{path}"


@pytest.mark.parametrize(("words", "expected"), TABLE, ids=[" ".join(words) for words, _ in TABLE])
def test_who_may_use_a_route(words, expected, new_callers, send):
    check_row(words, expected, new_callers, send)


def check_row(words, expected, new_callers, send):
    callers, got, writes = new_callers(), {}, words[0] != "GET"
    if words[1] != "//healthz":
        assert send(words, callers, "fog_" + "0" * 48).status_code == 401
    if writes:
        foreign = send(words, callers, callers.token("owner"), Origin="https://other.example")
        assert (foreign.status_code, "other.example" in foreign.text) == (403, True)
    # The refused go first: what they were refused must still be there for the others to do.
    for caller in sorted(expected, key=expected.get, reverse=True):
        response = send(words, callers, callers.token(caller))
        got[caller] = str(response.status_code)
        if writes and response.is_success and words[-1] != "replay":
            callers = new_callers()
    assert got == expected


def test_the_table_has_every_route(server):
    document = httpx.get(f"{server.url}/openapi.json", verify=False, timeout=120).json()
    rows = [*TABLE, *HAND_IN_TABLE, *RUNNER_TABLE]
    assert _missing(document, rows) == []
    without_metrics = [row for row in rows if row[0][1] != "//metrics"]
    assert _missing(document, without_metrics) == ["GET /metrics"]


def _missing(document, table):
    """A route whose path names a command needs a line for each command."""
    listed = [f"{method} {_whole(path).partition('?')[0]}" for (method, path, *_), _ in table]
    wanted = []
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            routes = [f"{method.upper()} {path}"]
            for each in operation.get("parameters", ()):
                if each["in"] == "path" and (choices := each["schema"].get("enum")):
                    routes = [r.replace(f"{{{each['name']}}}", c) for r in routes for c in choices]
            wanted += routes
    return [
        route
        for route in wanted
        if not any(re.fullmatch(re.sub(r"{\w+}", "[^/]+", route), line) for line in listed)
    ]
