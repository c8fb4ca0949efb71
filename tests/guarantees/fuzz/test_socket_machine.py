"""The socket protocol under any order of messages, sound and damaged, in every game."""

import orjson
import pytest
from hypothesis import Phase
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    rule,
    run_state_machine_as_test,
)
from websockets.sync.client import connect

from fogline_client.wire import MSGPACK_SUBPROTOCOL, from_msgpack, to_json, to_msgpack
from fogline_engines import game_names, get_game
from fogline_engines.core.contract import MAX_CLOCK_MS
from tests.fuzzing import FUZZ, effort
from tests.guarantees.fuzz.support import JUNK, damage
from tests.harness import ADMIN_TOKEN, bearer

pytestmark = FUZZ
CODES = {
    *("bad_message", "bad_config", "illegal_action", "stale_turn", "not_your_turn"),
    *("unknown_match", "not_found", "forbidden", "rate_limited", "notes_refused"),
}
WHO = st.integers(0, 3)


class Connection:
    def __init__(self, server, token, binary):
        self.pack = to_msgpack if binary else to_json
        self.unpack = from_msgpack if binary else orjson.loads
        self.socket = connect(
            f"ws://127.0.0.1:{server.port}/api/v1/ws",
            additional_headers=bearer(token),
            subprotocols=[MSGPACK_SUBPROTOCOL] if binary else None,
            max_size=None,
            max_queue=None,
            legacy=True,  # it outlives any `with`
        )
        #: The latest `turn`, `view` or `end` of the connection's own seat.
        self.latest = None
        self.seat, self.sent = None, 0
        assert self.receive()["type"] == "welcome"

    def receive(self):
        message = self.unpack(self.socket.recv(120))
        if message["type"] == "start":
            self.seat = message["seat"]
        elif message["type"] == "error":
            assert message["code"] in CODES, message
        elif "view" in message and message["viewer"] == self.seat:
            assert self.latest is None or message["frame"] >= self.latest["frame"]
            self.latest = message
        return message

    def request(self, message):
        """Every message with an id gets one answer, and the connection stays open."""
        self.sent += 1
        self.socket.send(self.pack(message | {"id": self.sent}))
        while (answer := self.receive()).get("id") != self.sent:
            assert answer.get("id") is None, answer
        return answer.get("code", answer["type"])


class ProtocolMachine(RuleBasedStateMachine):
    def __init__(self, server, game):
        super().__init__()
        self.server, self.game, self.connections = server, game, []

    @initialize(binary=st.booleans())
    def begin(self, binary):
        seats = range(min(get_game(self.game).seats.default, 4))
        # The long run needs more bots than one address may register.
        bots = [self.server.register(by=ADMIN_TOKEN) for _ in seats]
        names, self.tokens = zip(*bots, strict=True)
        clock = {"move_ms": MAX_CLOCK_MS, "first_move_ms": MAX_CLOCK_MS}
        self.match = self.server.start_match(self.game, names, clock=clock, seed="07" * 16)
        self.connections = [Connection(self.server, token, binary) for token in self.tokens]
        #: By seat, the `act`s that were acknowledged.
        self.moves = [{} for _ in seats]

    def request(self, who, kind, **fields):
        return self.send(who, {"type": kind, "match": self.match, **fields})

    def send(self, who, message):
        seat = who % len(self.connections)
        answer = self.connections[seat].request(message)
        if answer == "ack" and message["type"] == "act":
            first = self.moves[seat].setdefault(message["turn"], message["action"])
            assert first == message["action"]
            assert sorted(self.moves[seat]) == list(range(len(self.moves[seat])))
        return answer

    def current(self, who):
        assert self.request(who, "watch") in ("ack", "rate_limited")
        return self.connections[who % len(self.connections)].latest

    def turn(self, who):
        return len(self.moves[who % len(self.moves)])

    @rule(who=WHO, data=st.data())
    def send_damaged_notes(self, who, data):
        marks, heat = [{"tile": [1, 2], "to": [3, 4], "colour": "red"}], [{"values": [[1, 2]]}]
        fields = {"turn": 0, "text": "a", "plots": {"b": 1}, "marks": marks, "heat": heat}
        damage(data, fields)
        answer = self.request(who, "notes", **fields)
        assert answer in ("ack", "notes_refused", "bad_message", "rate_limited")

    @rule(choice=st.integers(0, 1000))
    def all_who_are_due_act(self, choice):
        for seat in range(len(self.connections)):
            if (turn := self.current(seat))["type"] == "turn":
                assert turn["turn"] == self.turn(seat)
                legal = turn.get("legal", [None])
                action = legal[choice % len(legal)]
                assert self.request(seat, "act", turn=turn["turn"], action=action) == "ack"

    @rule(who=WHO)
    def resend(self, who):
        for turn, action in list(self.moves[who % len(self.moves)].items())[-1:]:
            assert self.request(who, "act", turn=turn, action=action) in ("ack", "rate_limited")
            other = self.request(who, "act", turn=turn, action=[action])
            assert other in ("stale_turn", "rate_limited")

    @rule(junk=JUNK)
    def all_send_junk_to_the_game(self, junk):
        for seat in range(len(self.connections)):
            self.request(seat, "ask", question=junk)
            self.request(seat, "act", turn=self.turn(seat), action=junk)

    @rule(who=WHO, data=st.data())
    def send_a_damaged_message(self, who, data):
        sound = [
            {"type": "act", "match": self.match, "turn": self.turn(who), "action": [[0] * 3] * 2},
            {"type": "ask", "match": self.match, "question": {"unit": "a1"}},
            {"type": "watch", "match": self.match, "viewer": "public"},
            {"type": "unwatch", "match": self.match},
            {"type": "seek", "game": "stage", "setup": {"ST-1": 4}},
        ]
        message = sound[data.draw(st.integers(0, len(sound) - 1))]
        damage(data, message)
        if self.send(who, message) == "ack" and message["type"] == "seek":
            self.send(who, {"type": "unseek", "game": "stage"})

    @rule(who=WHO, frame=st.binary(max_size=20) | st.text(max_size=20))
    def send_noise(self, who, frame):
        connection = self.connections[who % len(self.connections)]
        connection.socket.send(frame)
        while (answer := connection.receive())["type"] != "error":
            pass
        assert answer["code"] == "bad_message"

    @rule(who=WHO, binary=st.booleans())
    def reconnect(self, who, binary):
        seat = who % len(self.connections)
        before = self.current(seat)
        self.connections[seat].socket.close()
        self.connections[seat] = Connection(self.server, self.tokens[seat], binary)
        if before["type"] != "end":
            after = self.current(seat)
            assert (after["type"], after["frame"]) == (before["type"], before["frame"])

    def teardown(self):
        if not self.connections:
            return
        try:
            for seat in range(len(self.connections)):
                self.request(seat, "resign")
            stored = self.server.get(f"/matches/{self.match}/moves", ADMIN_TOKEN)
            for seat, moves in enumerate(self.moves):
                assert sum((m["seat"], m["by"]) == (seat, "player") for m in stored) == len(moves)
            assert self.server.get(f"/matches/{self.match}")["status"] == "finished"
            assert "Traceback" not in self.server.process.output
        finally:
            for connection in self.connections:
                connection.socket.close()


@pytest.mark.slow_except("pennies")
@pytest.mark.parametrize("game", game_names())
def test_the_protocol_holds(server, game):
    quickly = effort(4, stateful_step_count=25, phases=[Phase.generate])
    run_state_machine_as_test(lambda: ProtocolMachine(server, game), settings=quickly)
