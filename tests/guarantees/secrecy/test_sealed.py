"""Until a tournament ends, only their owner and the organizer see its secrets."""

import asyncio
import hashlib

from tests.harness import ADMIN_TOKEN


async def test_a_failed_entry_check_and_a_seed_are_told_when_the_tournament_ends(server):
    (name, token), (_, stranger) = server.register(), server.register()
    entrants = [{"name": name, "setup": "Chorus"}]
    body = {"name": "Cup", "game": "stage", "config": {"force_start_order": 0}, "start": "manual"}
    made = server.post("/tournaments", ADMIN_TOKEN, **body, entrants=entrants)
    tournament = f"/tournaments/{made['id']}"
    async with server.socket(token) as socket:
        match = (await socket.skip_to("turn"))["match"]
        await socket.send("act", match=match, turn=0, action=200)
        refusal = (await socket.expect("error"))["message"]
        await asyncio.to_thread(server.register)  # a write, which is behind the refusal's
        await socket.send("resign", match=match)
        assert (await socket.skip_to("end"))["seed"] is None
        assert refusal in (await socket.skip_to("tournament"))["message"]

    def is_told(reader):
        return refusal in server.get(tournament, reader)["entrants"][0]["check"]["message"]

    readers = (None, stranger, token, ADMIN_TOKEN)
    assert [*map(is_told, readers)] == [False, False, True, True]
    assert server.get(f"/matches/{match}")["seed"] is None

    server.post(f"{tournament}/cancel", ADMIN_TOKEN)
    assert all(map(is_told, readers))
    facts = server.get(f"/matches/{match}")
    assert hashlib.sha256(bytes.fromhex(facts["seed"])).hexdigest() == facts["seed_hash"]
