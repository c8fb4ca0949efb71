"""Past each limit comes a clear refusal, from a server whose memory and CPU time are capped."""

import asyncio
import gzip
import json
import socket
from collections import Counter
from contextlib import AsyncExitStack

import httpx
import msgpack
import numpy as np
import orjson
import pytest
from websockets import ConnectionClosed, InvalidStatus
from websockets.asyncio.client import connect

from fogline_client.wire import LARGEST_MESSAGE, MSGPACK_SUBPROTOCOL, from_msgpack, to_msgpack
from fogline_engines.hexwar.formats.scenario_files import built_in
from fogline_engines.hexwar.rules.limits import MAX_HEXES, MAX_UNITS
from fogline_engines.stage.formats.card_sets import read_card_set
from fogline_engines.stage.rules.constants import CARD_IDS
from fogline_engines.training.series import MAX_SERIES_MATCHES
from fogline_server.accounts.identities import MAX_BOTS_PER_OWNER
from fogline_server.api.limits import MAX_SOCKETS
from fogline_server.contests.tournament.settings import MAX_ENTRANTS
from fogline_server.matches.archive import MAX_UPLOAD_BYTES
from fogline_server.matches.lobbies.service import MAX_LIVE_MATCHES, MAX_OPEN_LOBBIES
from fogline_server.matches.replays.file import MAX_REPLAY_BYTES
from fogline_server.nesting import MAX_DEPTH
from tests.harness import ADMIN_TOKEN, RECEIVE_TIMEOUT_S, bearer
from tests.server.contests.tournament.support import create
from tests.server.matches.test_replay import edited

ROOM = LARGEST_MESSAGE - 200
JSON = {"Content-Type": "application/json"}


def assert_refused(response, status, cause):
    assert (response.status_code, cause in response.text) == (status, True), response.text[:500]
    assert len(response.json()["message"]) < 1000


def many(item, size):
    return b"[" + (item + b",") * (size // (len(item) + 1) - 1) + item + b"]"


def nested(depth):
    return json.loads("[" * depth + "]" * depth)


def hexwar(hexes, units):
    model = built_in("duel").data["units"][0]
    places = [[number % 128, number // 128] for number in range(hexes)]
    army = [
        model | {"agent_id": str(n), "team_id": n % 2, "faction_id": n % 2, "pos": places[n]}
        for n in range(units)
    ]
    return {
        "scenario": {"map": [{"pos": p, "terrain_type": "road"} for p in places], "units": army}
    }


def terrain(kinds):
    return {"scenario": {"map": [], "units": [], "terrain": {f"{n:x}": 0 for n in range(kinds)}}}


def stage(cards):
    model = read_card_set("starter").describe()["cards"][0]
    return {"cards": {"cards": [model] * cards}}


def lobby(game, **fields):
    return orjson.dumps({"game": game, **fields})


BODIES = {
    "too long": (lambda: bytes(LARGEST_MESSAGE + 1), 413, "1048576 bytes"),
    "endless": (lambda: iter([b" " * 2**20] * 3), 413, "too_large"),
    "too deep": (lambda: lobby("lux", setup=nested(MAX_DEPTH)), 422, "nested more than 64"),
    "all depth": (lambda: b"[" * ROOM, 422, "not JSON"),
    "all lists": (lambda: b'{"game":"lux","setup":%b}' % many(b"[]", ROOM), 422, "no setup"),
    "all faults": (lambda: lobby("lux", **{f"{n:x}": 0 for n in range(10**5)}), 422, "99997 more"),
    "all seats": (lambda: lobby("lux", seats=[0] * (ROOM // 2)), 422, "at most 1000"),
    "hexes": (lambda: lobby("hexwar", config=hexwar(MAX_HEXES + 1, 2)), 422, "limit is 16,384"),
    "units": (lambda: lobby("hexwar", config=hexwar(2000, MAX_UNITS + 1)), 422, "limit is 1,000"),
    "cards": (lambda: lobby("stage", config=stage(CARD_IDS)), 422, "1999"),
    "pool": (lambda: lobby("stage", config={"pool_lives": [[]] * 300_000}), 422, "600,000 faults"),
    "terrain": (lambda: lobby("hexwar", config=terrain(10**5)), 422, "Terrain.json"),
    "deck": (lambda: lobby("stage", setup="a\n" * (ROOM // 3)), 422, "65"),
    "games": (lambda: lobby("lux", games=MAX_SERIES_MATCHES + 1), 422, "2048"),
}


@pytest.mark.parametrize("name", BODIES)
def test_a_body_past_a_limit(capped, name):
    body, status, cause = BODIES[name]
    _, token = capped.register()
    sent = capped.request("POST", "/lobbies", token, content=body(), headers=JSON)
    assert_refused(sent, status, cause)


def test_large_bodies_are_counted_before_they_are_parsed(capped):
    _, token = capped.register()
    with httpx.Client(base_url=capped.url, headers=bearer(token) | JSON, timeout=60) as client:
        answers = [client.post("/api/v1/lobbies", content=bytes(ROOM)) for _ in range(20)]
    assert_refused(answers[0], 422, "not JSON")
    assert 429 in [answer.status_code for answer in answers]


@pytest.mark.parametrize("route", ["replays", "bots"])
def test_a_body_that_is_cut_short_is_no_fault_of_the_server(capped, route):
    with socket.create_connection(("127.0.0.1", capped.port)) as connection:
        head = f"POST /api/v1/{route} HTTP/1.1\r\nHost: x\r\nContent-Length: 9\r\n\r\n"
        connection.sendall(head.encode())
    capped.register()
    assert "Traceback" not in capped.process.output


@pytest.mark.slow
def test_the_largest_scenario_is_hosted(capped):
    name, token = capped.register()
    settings = {"seats": [name, capped.register()[0]], "config": hexwar(MAX_HEXES, MAX_UNITS)}
    match = capped.start_match("hexwar", **settings)
    assert capped.get(f"/matches/{match}/frames", token, viewer=0)["frames"]


@pytest.mark.parametrize(
    ("rows", "status", "cause"),
    [
        (lambda: "".join(f"n{n}\n" for n in range(1000)), 422, f"at most {MAX_ENTRANTS}"),
        (lambda: "".join(f"n{n}\n" for n in range(10**5)), 422, "10000 rows"),
        (lambda: "\n" * ROOM, 422, "nobody below the header"),
        (lambda: "a," * 1000, 422, "more cells"),
        (lambda: "," * ROOM + "x", 422, "row 2 is not CSV: field larger"),
        (lambda: "\n" * LARGEST_MESSAGE, 413, "bytes"),
    ],
)
def test_a_roster_past_a_limit(capped, rows, status, cause):
    route = f"/tournaments/{create(capped, start='manual')['id']}/roster"
    sent = capped.request("POST", route, ADMIN_TOKEN, content="name\n" + rows())
    assert_refused(sent, status, cause)


@pytest.fixture(scope="module")
def replay(server_to_cap):
    config = {"max_episode_steps": 1}
    match = server_to_cap.start_match("hexwar", ["house:random"] * 2, config=config)
    server_to_cap.wait_until_over(match)
    return server_to_cap.request("GET", f"/matches/{match}/replay").content


def forged(replay, match=None, **parts):
    def edit(document):
        document["match"].update(match or {})
        document.update(parts)

    return edited(replay, edit).getvalue()


def slow(replay):
    passes = [{"type": "move", "seat": n % 2, "action": 0, "ms": 0} for n in range(40_000)]
    config = hexwar(MAX_UNITS, MAX_UNITS) | {"max_episode_steps": 100_000}
    return forged(replay, {"config": config}, records=passes)


UPLOADS = {
    "long": (lambda _: gzip.compress(many(b"[]", MAX_REPLAY_BYTES - 9), 1), "more than 4 MiB"),
    "dense": (lambda _: gzip.compress(many(b"[]", MAX_UPLOAD_BYTES - 9), 1), "524,288 values"),
    "faulty": (lambda replay: forged(replay, records=[0] * 500_000), "records.0"),
    "faulty clocks": (lambda replay: forged(replay, {"clocks": [0] * 500_000}), "500,000 faults"),
    "deep": (lambda replay: forged(replay, {"public_config": {"a": nested(240)}}), "nested"),
    "slow": (slow, "more than 5 s"),
}


@pytest.mark.slow_except("long", "dense", "deep")
@pytest.mark.parametrize("name", UPLOADS)
def test_a_replay_past_a_limit(capped, replay, name):
    file, cause = UPLOADS[name]
    sent = capped.request("POST", "/replays", capped.register()[1], content=file(replay))
    assert_refused(sent, 422, cause)


def empty_rows(how_many):
    return [msgpack.ExtType(1, msgpack.packb(["<i1", [65_536, 0], b""]))] * how_many


#: What follows the header of an `act`, in MessagePack.
ACTIONS = {
    "empty rows": (lambda: to_msgpack(empty_rows(60_000)), "too many empty rows"),
    "all lists": (lambda: to_msgpack([[]] * ROOM), "16,384 bytes"),
    "all arrays": (lambda: to_msgpack([np.zeros(1, bool)] * 60_000), "16,384 bytes"),
    "all axes": (lambda: to_msgpack(np.zeros([6] * 7, bool)), "16,384 bytes"),
    "too deep": (lambda: to_msgpack(nested(MAX_DEPTH)), "nested 64 deep"),
    "all depth": (lambda: b"\x91" * ROOM, "not MessagePack"),
    "all promises": (lambda: (b"\xdd\x00\x0f\x00\x00" * 1000).ljust(ROOM, b"\0"), "MessagePack"),
}


@pytest.mark.parametrize("series", [False, True], ids=["match", "series"])
@pytest.mark.parametrize("name", ACTIONS)
async def test_an_action_past_a_limit(capped, name, series):
    action, cause = ACTIONS[name]
    player, token = capped.register()
    url = f"ws://127.0.0.1:{capped.port}/api/v1/ws"
    options = {"additional_headers": bearer(token), "subprotocols": [MSGPACK_SUBPROTOCOL]}
    async with connect(url, **options) as connection:

        async def next_of(kind):
            async with asyncio.timeout(RECEIVE_TIMEOUT_S):
                while (message := from_msgpack(await connection.recv()))["type"] != kind:
                    pass
            return message

        await next_of("welcome")
        game, settings = ("lux", {"games": 2}) if series else ("pennies", {})
        match = capped.start_match(game, [player, "house:random"], **settings)
        await next_of("turn")
        act = {"type": "act", "match": match, "turn": 0, "id": 1, "action": None}
        await connection.send(to_msgpack(act)[:-1] + action())
        assert cause in (await next_of("error"))["message"]
        await connection.send(to_msgpack(act))
        await next_of("ack")


async def test_a_message_that_is_too_long_closes_its_connection(capped):
    async with capped.socket() as spectator:
        await spectator.connection.send(" " * LARGEST_MESSAGE)
        assert (await spectator.expect("error"))["code"] == "bad_message"
        with pytest.raises(ConnectionClosed) as closed:
            await spectator.connection.send(" " * (LARGEST_MESSAGE + 1))
            await spectator.receive()
    assert closed.value.rcvd.code == 1009


async def test_a_person_has_only_so_many_connections(capped):
    _, person = capped.guest()
    async with AsyncExitStack() as stack:
        for _ in range(MAX_SOCKETS):
            await stack.enter_async_context(capped.socket(person))
        with pytest.raises(InvalidStatus) as refused:
            await stack.enter_async_context(capped.socket(person))
        await stack.enter_async_context(capped.socket(capped.guest()[1]))
    assert refused.value.response.status_code == 429
    assert b"20 connections" in refused.value.response.body


async def test_a_flood_of_messages_is_refused_but_not_the_move_that_was_asked_for(capped):
    name, token = capped.register()
    async with capped.socket(token) as flooder:
        match = capped.start_match("pennies", [name, "house:random"])
        await flooder.skip_to("turn")
        for _ in range(200):  # each counts as 21, since it could be of a match to play again
            await flooder.send("watch", match="none")
        await flooder.send("act", match=match, turn=0, action=1, id=1)
        codes = Counter()
        while codes.total() < 201:  # the move may overtake those that are still being looked up
            if (answer := await flooder.receive())["type"] in ("error", "ack"):
                codes[answer.get("code", "ack")] += 1
    assert codes.keys() == {"unknown_match", "rate_limited", "ack"}
    assert codes["unknown_match"] >= 1000 // 21


@pytest.mark.slow_except("lobbies", "bots")
@pytest.mark.parametrize("what", ["lobbies", "matches", "bots"])
def test_a_person_has_only_so_many(capped, what):
    name, person = capped.guest()
    match = {"game": "pennies", "seats": [name, "house:random"]}
    route, body, limit, status = {
        "lobbies": ("lobbies", lambda _: {"game": "pennies"}, MAX_OPEN_LOBBIES, 429),
        "matches": ("lobbies", lambda _: match, MAX_LIVE_MATCHES, 429),
        "bots": ("bots", lambda n: {"name": f"{name}-{n}"}, MAX_BOTS_PER_OWNER, 409),
    }[what]
    with httpx.Client(base_url=f"{capped.url}/api/v1", headers=bearer(person), timeout=60) as own:
        for number in range(limit):
            own.post(route, json=body(number)).raise_for_status()
        assert_refused(own.post(route, json=body(limit)), status, str(limit))
