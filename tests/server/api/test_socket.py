"""The protocol as a client in any language meets it, bad input included."""

import json
from contextlib import suppress

import msgpack
import numpy as np
import pytest
from websockets import ConnectionClosed, InvalidStatus
from websockets.asyncio.client import connect

from fogline_client.wire import from_msgpack, to_msgpack
from tests.harness import ADMIN_TOKEN, bearer

pytestmark = pytest.mark.every_site

STAY = [[0, 0, 0]] * 16


def with_cell(value):
    return [*STAY[:3], [5, value, 0], *STAY[4:]]


async def test_bad_input_is_named_and_the_match_and_connection_carry_on(server):
    (ada, token), (bob, _) = server.register(), server.register()
    match = server.start_match("lux", [ada, "house:random"])
    others = server.start_match("lux", [bob, "house:random"])
    act = {"type": "act", "match": match, "turn": 0, "action": STAY}
    deep = json.dumps(act | {"action": "?"}).replace('"?"', "[" * 1000 + "]" * 1000)
    cases = [
        ('{"type": "act", ', "bad_message", "not JSON"),
        ("", "bad_message", "not JSON"),
        (b"\xff\x00", "bad_message", "not JSON"),
        ("[" * 100_000, "bad_message", "not JSON"),
        ("[1]", "bad_message", "an object"),
        ({}, "bad_message", "no type"),
        ({"type": ["act"]}, "bad_message", "no type"),
        ({"type": "dance"}, "bad_message", "unknown type 'dance'"),
        ({"type": "act", "match": match, "turn": 0}, "bad_message", "action: Field required"),
        (act | {"turn": "0"}, "bad_message", "turn: "),
        (act | {"turn": 0.0}, "bad_message", "turn: "),
        (act | {"turn": -1}, "bad_message", "turn: "),
        (act | {"turn": 10**30}, "bad_message", "turn: "),
        (act | {"match": 7}, "bad_message", "match: "),
        (act | {"id": [1]}, "bad_message", "id"),
        (act | {"action": STAY[:15]}, "illegal_action", "16"),
        (act | {"action": "north"}, "illegal_action", "16"),
        (act | {"action": with_cell(1.5)}, "illegal_action", "integer"),
        (act | {"action": with_cell(1.0)}, "illegal_action", "integer"),
        (act | {"action": with_cell(True)}, "illegal_action", "integer"),
        (act | {"action": with_cell(40_000)}, "illegal_action", "32767"),
        (act | {"action": with_cell(2**63)}, "illegal_action", "32767"),
        (act | {"action": with_cell(10**40)}, "illegal_action", "integer"),
        (act | {"action": with_cell(float("nan"))}, "bad_message", "not JSON"),
        (deep, "bad_message", "nested 64 deep"),
        (act | {"turn": 3}, "stale_turn", "your turn 0"),
        (act | {"match": others}, "not_your_turn", "no seat"),
        ({"type": "resign", "match": others}, "not_your_turn", "no seat"),
        ({"type": "watch", "match": match, "viewer": 1}, "forbidden", "hidden"),
        ({"type": "watch", "match": match, "viewer": "full"}, "forbidden", "hidden"),
        (act | {"match": "nope"}, "unknown_match", "'nope'"),
    ]
    async with server.socket(token) as socket:
        await socket.skip_to("turn")
        for message, code, cause in cases:
            await socket.connection.send(json.dumps(message) if type(message) is dict else message)
            error = await socket.expect("error")
            assert (error["code"], cause in error["message"]) == (code, True), (message, error)

        await socket.send(**act | {"kind": "act", "id": "first", "unknown field": 1})
        assert await socket.receive() == {"type": "ack", "id": "first"}
        assert (await socket.expect("turn"))["turn"] == 1
        await socket.send("act", match=match, turn=0, action=with_cell(1), id=5)
        error = await socket.expect("error")
        assert [error[key] for key in ("code", "match", "turn", "id")] == [
            "stale_turn",
            match,
            0,
            5,
        ]
    assert server.get(f"/matches/{others}")["status"] == "live"


async def test_messagepack_carries_arrays_both_ways(server):
    name, token = server.register()
    match = server.start_match("lux", [name, "house:random"])
    url, protocols = f"ws://127.0.0.1:{server.port}/api/v1/ws", ["fogline.msgpack"]
    async with connect(url, additional_headers=bearer(token), subprotocols=protocols) as socket:
        _, _, turn = [from_msgpack(await socket.recv()) for _ in range(3)]
        assert turn["view"]["sensor_mask"].shape == (24, 24)
        assert socket.protocol.extensions == []
        act = {"type": "act", "match": match, "turn": 0, "id": 1}
        for packed, code in [
            (b"\xc1", "bad_message"),
            (b"\x91" * 5000, "bad_message"),
            (msgpack.packb({(1, 2): 3}), "bad_message"),
            (to_msgpack(act | {"action": msgpack.ExtType(1, b"\x07")}), "bad_message"),
            (to_msgpack(act | {"action": np.zeros((16, 3))}), "illegal_action"),
            (to_msgpack(act | {"action": np.zeros((3, 16), int)}), "illegal_action"),
            (to_msgpack(act | {"action": np.zeros((16, 3), np.uint8)}), None),
        ]:
            await socket.send(packed)
            assert from_msgpack(await socket.recv()).get("code") == code


async def test_a_bad_token_fails_the_handshake_with_the_cause(server):
    with pytest.raises(InvalidStatus) as refusal:
        async with server.socket("wrong"):
            pass
    assert refusal.value.response.status_code == 401
    assert "token is unknown" in json.loads(refusal.value.response.body)["message"]


async def closing_code(socket):
    with pytest.raises(ConnectionClosed) as closed:
        await socket.receive()
    return closed.value.rcvd.code


async def test_a_newer_connection_takes_over_without_resetting_the_clock(server):
    name, token = server.register()
    match = server.start_match("pennies", [name, "house:random"])
    async with server.socket(token) as older:
        first = await older.skip_to("turn")
        # An idle server's play time stands until its next tick. A time-out shows that it has run.
        absent, clock = server.register()[0], {"move_ms": 1, "bank_ms": 0, "first_move_ms": 1}
        server.wait_until_over(server.start_match("pennies", [absent, "house:random"], clock=clock))
        async with server.socket(token) as newer:
            assert (await older.expect("error"))["code"] == "replaced"
            assert await closing_code(older) == 4001
            assert newer.welcome == {"type": "welcome", "player": name, "matches": [match]}
            await newer.expect("start")
            assert (await newer.expect("turn"))["move_ms"] < first["move_ms"]


async def test_revoking_a_token_closes_its_socket(server):
    name, token = server.register()
    async with server.socket(token) as socket:
        renewed = server.post(f"/bots/{name}/token", ADMIN_TOKEN)["token"]
        assert (await socket.expect("error"))["code"] == "revoked"
        assert await closing_code(socket) == 4002
    assert server.request("GET", "/me", token).status_code == 401
    assert server.get("/me", renewed)["name"] == name
    assert server.request("DELETE", f"/bots/{name}/token", server.register()[1]).status_code == 403
    assert server.request("DELETE", f"/bots/{name}/token", renewed).status_code == 204
    assert server.request("GET", "/me", renewed).status_code == 401


async def test_an_oversized_message_closes_only_that_connection(server):
    async with server.socket() as flooder, server.socket() as bystander:
        with suppress(ConnectionClosed):  # the server need not wait for the rest
            await flooder.connection.send("x" * (2**20 + 1))
        assert await closing_code(flooder) == 1009
        await bystander.send("watch", match="nope")
        assert (await bystander.expect("error"))["code"] == "unknown_match"


async def test_a_spectator_gets_the_score_only_and_then_the_end(server):
    name, token = server.register()
    async with server.socket(token) as player, server.socket() as spectator:
        # In a cluster, a `watch` from before the match has a host is resent, and repeats the `end`.
        match = server.start_match("lux", [name, "house:random"])
        await player.skip_to("turn")
        await spectator.send("watch", match=match)
        start, first = await spectator.expect("start"), await spectator.expect("view")
        await player.send("act", match=match, turn=0, action=None)
        second = await spectator.expect("view")
        await player.send("resign", match=match)
        end = await spectator.expect("end")
        assert start["seat"] is None
        assert [message["frame"] for message in (first, second, end)] == [0, 1, 1]
        assert second["view"].keys() == {"steps", "match_steps", "team_points", "team_wins"}
        assert end["result"]["ranks"] == [2, 1]
        assert end["seed"] not in json.dumps([start, first, second])

        await spectator.send("watch", match=match)
        assert await spectator.receive() == end
        await player.skip_to("end")
        await player.send("act", match=match, turn=0, action=None, id="again")
        assert await player.receive() == {"type": "ack", "id": "again"}


async def test_those_in_a_lobby_hear_of_its_changes(server):
    (ada, ada_token), (bob, bob_token) = server.register(), server.register()
    async with server.socket(bob_token) as socket:
        lobby = server.post("/lobbies", ada_token, game="lux", seats=[ada, bob])
        assert json.loads(await socket.connection.recv()) == {"type": "lobby", **lobby}
        full = server.post(f"/lobbies/{lobby['id']}/join", bob_token)
        assert json.loads(await socket.connection.recv()) == {"type": "lobby", **full}
        assert (await socket.expect("start"))["match"] == full["match"]
