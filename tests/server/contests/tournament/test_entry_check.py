"""What the entry check's verdict says of a refused action."""

import asyncio
import sqlite3
from contextlib import closing

import pytest

from tests.server.contests.tournament.support import create, eventually, names, order

SHORT = {"config": {"rounds": 3}}
PICK_OF_7 = "The server refused its action on turn 0: a pick is the integer 0 or 1, not 7."


def entered(server):
    """A tournament that waits for its organizer, and the token of its one bot."""
    tournament = create(
        server, entrants=names(1), entry_check="require", start="manual", clock={"move_ms": 60_000}
    )
    return tournament, tournament["admissions"][0]["token"]


async def verdict(server, tournament):
    def look():
        (entrant,) = server.get(f"/tournaments/{tournament['id']}")["entrants"]
        return entrant["check"]["status"] != "playing" and entrant["check"]

    check = await asyncio.to_thread(eventually, look)
    order(server, tournament, "cancel")
    return check


async def refused(socket, kind, **fields):
    await socket.send(kind, **fields)
    await socket.skip_to("error")


async def play_out(socket, turn):
    while turn["type"] != "end":
        if turn["type"] == "turn":
            await socket.send("act", match=turn["match"], turn=turn["turn"], action=1)
        turn = await socket.receive()


def stored_refusals(server):
    with closing(sqlite3.connect(server.folder / "data/fogline.db")) as database:
        return database.execute("select match_id from check_refusals").fetchall()


@pytest.mark.every_site
@pytest.mark.parametrize(
    ("kind", "fields", "told"),
    [
        ("act", {"turn": 0, "action": 7}, PICK_OF_7),
        ("act", {"turn": 0}, "The server refused its action on turn 0: action: Field required"),
        ("move", {"action": 1}, "The server refused its action message: unknown type 'move'"),
    ],
    ids=["illegal", "incomplete", "unknown"],
)
async def test_the_verdict_quotes_the_first_refusal(server, kind, fields, told):
    tournament, token = entered(server)
    async with server.socket(token) as socket:
        turn = await socket.skip_to("turn")
        await refused(socket, kind, match=turn["match"], **fields)
        await refused(socket, "act", match=turn["match"], turn=0, action=8)
        await play_out(socket, turn)
        check = await verdict(server, tournament)
    assert (check["match"], check["status"]) == (turn["match"], "failed")
    assert check["message"].startswith(told) and "not 8" not in check["message"]


async def test_only_the_bots_own_actions_in_the_check_count(server):
    tournament, token = entered(server)
    async with server.socket(token) as socket, server.socket() as spectator:
        turn = await socket.skip_to("turn")
        await spectator.send("watch", match=turn["match"])
        await refused(spectator, "act", match=turn["match"])
        await refused(spectator, "act", match=turn["match"], turn=0, action=7)
        other = server.start_match("pennies", [socket.welcome["player"], "house:random"], **SHORT)
        other_turn = await socket.skip_to("turn")
        await refused(socket, "act", match=other, turn=0, action=7)
        await play_out(socket, other_turn)
        await play_out(socket, turn)
        assert (await verdict(server, tournament))["status"] == "passed"
    assert not {(other,), (turn["match"],)} & {*stored_refusals(server)}
