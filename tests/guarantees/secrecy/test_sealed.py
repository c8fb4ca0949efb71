"""What a contest keeps back, it keeps from all but its owner and the organizer, until it ends."""

import asyncio
import hashlib

from tests.harness import ADMIN_TOKEN


async def test_a_failed_entry_check_and_a_seed_are_told_when_the_contest_ends(server):
    (name, token), (_, stranger) = server.register(), server.register()
    entrants = [{"name": name, "setup": "Chorus"}]
    terms = {"name": "Cup", "game": "stage", "config": {"force_start_order": 0}, "start": "manual"}
    made = server.post("/tournaments", ADMIN_TOKEN, **terms, entrants=entrants)
    contest = f"/tournaments/{made['id']}"
    async with server.socket(token) as socket:
        match = (await socket.skip_to("turn"))["match"]
        await socket.send("act", match=match, turn=0, action=200)
        refusal = (await socket.expect("error"))["message"]
        await asyncio.to_thread(server.register)  # a write, which is behind the refusal's
        await socket.send("resign", match=match)
        assert (await socket.skip_to("end"))["seed"] is None
        assert refusal in (await socket.skip_to("tournament"))["message"]

    def is_told(reader):
        return refusal in server.get(contest, reader)["entrants"][0]["check"]["message"]

    readers = (None, stranger, token, ADMIN_TOKEN)
    assert [*map(is_told, readers)] == [False, False, True, True]
    assert server.get(f"/matches/{match}")["seed"] is None

    server.post(f"{contest}/cancel", ADMIN_TOKEN)
    assert all(map(is_told, readers))
    facts = server.get(f"/matches/{match}")
    assert hashlib.sha256(bytes.fromhex(facts["seed"])).hexdigest() == facts["seed_hash"]
