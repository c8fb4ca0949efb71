"""One bot and one match, with the server's part played by the test."""

import asyncio
import sys
import threading

import pytest

from fogline_client import Bot, Resign
from fogline_client import seat as seat_module
from fogline_client.seat import Seat
from fogline_client.wire import from_msgpack

START = {"match": "m", "game": "g", "seat": 1, "players": ["a", "b"], "config": {"c": 1}}
END = {"type": "end", "frame": 9, "view": {"n": 9}, "result": {"ranks": [2, 1]}, "seed": "s"}


class Rig:
    def __init__(self, bot):
        self.sent = asyncio.Queue()
        self.seat = Seat(
            START | {"clock": {}, "seed_hash": ""}, bot, self.sent.put_nowait, self.fetch
        )
        self.playing = asyncio.create_task(self.seat.play())

    async def fetch(self, match, first, stop):
        return [{"n": number} for number in range(first, stop)]

    def turn(self, number):
        times = {"move_ms": 1, "bank_ms": 1}
        self.seat.receive(
            {"type": "turn", "turn": number, "frame": number, "view": {"n": number}, **times}
        )

    async def answer(self, number=None):
        if number is not None:
            self.turn(number)
        message = from_msgpack(await self.sent.get())
        return message.get("action", message["type"])

    async def end(self):
        self.seat.receive(END)
        return await self.playing


async def test_hooks_come_in_order_with_every_view_once_and_a_resent_turn_is_not_rethought():
    calls = []

    class Diarist(Bot):
        def start(self, match):
            calls.append(("start", match.seat))

        async def observe(self, view):
            calls.append(view["n"])

        def act(self, turn):
            assert threading.current_thread() is not threading.main_thread()
            calls.append(("act", turn.number, turn.seat, turn.config))
            return turn.number + 100

        def end(self, ending):
            calls.append(("end", ending.rank))

    rig = Rig(Diarist)
    assert [await rig.answer(number) for number in (0, 0, 3)] == [100, 100, 103]
    await rig.end()
    acts = [("act", number, 1, {"c": 1}) for number in (0, 3)]
    assert calls == [("start", 1), 0, acts[0], 1, 2, 3, acts[1], 4, 5, 6, 7, 8, 9, ("end", 1)]


async def test_a_bot_that_has_fallen_behind_answers_only_the_latest_turn():
    class Echo(Bot):
        def act(self, turn):
            return turn.number

    rig = Rig(Echo)
    rig.turn(0)
    rig.turn(1)
    assert await rig.answer(2) == 2
    await rig.end()


@pytest.mark.parametrize(
    ("fault", "shown"),
    [
        (lambda: 1 / 0, "ZeroDivisionError"),
        (lambda: next(iter(())), "StopIteration"),
        (sys.exit, "SystemExit"),
        (object, "cannot send object"),
        (lambda: "x" * 2**21, "the limit is"),
    ],
)
async def test_a_crash_plays_the_default_and_three_in_a_row_resign(fault, shown, caplog):
    class Fragile(Bot):
        def act(self, turn):
            return 1 if turn.number == 2 else fault()

    rig = Rig(Fragile)
    answers = [await rig.answer(number) for number in range(6)]
    assert answers == [None, None, 1, None, None, "resign"]
    assert "Traceback" in caplog.text
    assert shown in caplog.text
    await rig.end()


async def test_an_illegal_action_is_reported_and_replaced_by_the_default(caplog):
    class Wrong(Bot):
        def act(self, turn):
            return 7

    rig = Rig(Wrong)
    assert await rig.answer(0) == 7
    rig.seat.receive({"type": "error", "code": "illegal_action", "message": "not 7", "turn": 0})
    assert await rig.answer() is None
    assert "not 7" in caplog.text
    await rig.end()


async def test_a_bot_that_cannot_be_made_resigns_and_says_so_again_if_that_was_lost():
    rig = Rig(lambda: 1 / 0)
    assert await rig.answer() == "resign"
    assert await rig.answer(0) == "resign"
    assert (await rig.end()).rank == 1


@pytest.mark.parametrize("hook", ["start", "observe", "act"])
async def test_a_hung_bot_does_not_keep_a_finished_match_open(hook, monkeypatch):
    monkeypatch.setattr(seat_module, "PATIENCE_AFTER_END", 0.01)
    entered, release = threading.Event(), threading.Event()

    def hang(self, news):
        entered.set()
        release.wait()

    rig = Rig(type("Hung", (Bot,), {"act": lambda self, turn: 0, hook: hang}))
    rig.turn(0)
    await asyncio.to_thread(entered.wait)
    assert (await rig.end()).seed == "s"
    release.set()


@pytest.mark.parametrize("hook", ["start", "observe", "act"])
async def test_a_bot_resigns_at_once_and_without_a_traceback_by_raising_resign(hook, caplog):
    def give_up(self, news):
        raise Resign("no hope")

    rig = Rig(type("Quitter", (Bot,), {"act": lambda self, turn: 0, hook: give_up}))
    assert await rig.answer(0) == "resign"
    await rig.end()
    assert "resigning: no hope" in caplog.text
    assert "Traceback" not in caplog.text
