"""Every socket message against every kind of caller. A new type needs a line in the table."""

import json

import pytest

from fogline_server.matches.commands import FOR_LADDERS, FROM_CLIENTS
from tests.guarantees.access.callers import CALLERS, read_table
from tests.harness import ADMIN_TOKEN

# The bot has seat 0 and is to act, and `player` has seat 1. Fields such as `seat` mean nothing,
# and the last three types are ones that only the server's own parts may send.
TABLE = read_table("""
                                      nobody  guest   player  their_bot bot   owner   organizer
watch                                 ok      ok      ok      ok      ok      ok      ok
watch viewer=0                        hidden  hidden  hidden  hidden  ok      hidden  ok
watch viewer=2                        hidden  hidden  hidden  hidden  hidden  hidden  ok
watch viewer="full"                   hidden  hidden  hidden  hidden  hidden  hidden  ok
unwatch                               ok      ok      ok      ok      ok      ok      ok
ask question="hints" seat=0           no_turn no_turn no_turn no_turn ok      no_turn no_turn
act turn=0 action=null house_seat=0   no_turn no_turn no_turn no_turn ok      no_turn no_turn
resign seat=0                         no_turn no_turn ok      no_turn ok      no_turn no_turn
notes turn=0 text="hi" seat=0         no_seat no_seat ok      no_seat ok      no_seat no_seat
seek game="doudizhu"                  hidden  ok      ok      ok      ok      ok      hidden
unseek game="doudizhu"                hidden  ok      ok      ok      ok      ok      hidden
sync seen=[] viewer="full"            unknown unknown unknown unknown unknown unknown unknown
begin turn=0                          unknown unknown unknown unknown unknown unknown unknown
fail                                  unknown unknown unknown unknown unknown unknown unknown
""")
WORDS = {
    None: "ok",
    "forbidden": "hidden",
    "not_your_turn": "no_turn",
    "bad_message": "unknown",
    "notes_refused": "no_seat",
}


async def answer_to(socket, kind, **fields):
    await socket.send(kind, id="this", **fields)
    while (message := await socket.receive()).get("id") != "this":
        pass
    return message


@pytest.mark.parametrize("server", ["sqlite", "cluster"], indirect=True)
@pytest.mark.parametrize(("words", "expected"), TABLE, ids=[" ".join(words) for words, _ in TABLE])
async def test_who_may_send_a_message(server, words, expected, new_callers):
    callers, got = new_callers(), {}
    fields = {name: json.loads(value) for name, value in (word.split("=") for word in words[1:])}
    match = callers.live
    for caller in sorted(CALLERS, key=lambda caller: caller == "bot"):
        if caller == "bot":  # so far, nobody has moved or resigned for it
            assert server.get(f"/matches/{match}/moves", ADMIN_TOKEN) == []
            assert server.get(f"/matches/{match}")["status"] == "live"
        async with server.socket(callers.token(caller)) as socket:
            if caller == "bot":
                await socket.skip_to("turn")
            elif caller == "player" and words[0] == "notes":
                await socket.skip_to("start")
            answer = await answer_to(socket, words[0], match=match, **fields)
            got[caller] = WORDS[answer.get("code")]
            if words[0] == "seek":
                await answer_to(socket, "unseek", **fields)
    assert got == expected


async def test_the_table_has_every_type(server):
    async with server.socket() as socket:
        listed = (await answer_to(socket, "?"))["message"].partition("the types are ")[2]
    assert set(listed.split(", ")) == {*FROM_CLIENTS, *FOR_LADDERS}
    assert set(listed.split(", ")) <= {words[0] for words, _ in TABLE}
