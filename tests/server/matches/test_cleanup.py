"""What was abandoned is cleared away, and what was stored is never left without a host."""

import asyncio
from datetime import UTC, datetime, timedelta

import pytest

from fogline_server.app import run_services
from fogline_server.errors import Refusal
from fogline_server.matches.bus import player_address
from fogline_server.matches.hosting import orphans
from fogline_server.matches.lobbies.cleanup import clean_up
from fogline_server.matches.lobbies.lobby import Lobby, Proposal
from fogline_server.matches.model import Caller
from fogline_server.matches.referee.records import Move, to_rows
from fogline_server.settings import Settings
from fogline_server.store import log, matches, players
from fogline_server.store.database import open_database
from tests.server.matches.toy import make_match


@pytest.fixture(params=["sqlite", "postgres"])
async def site(request, tmp_path, monkeypatch):
    monkeypatch.setattr(orphans, "ORPHAN_CHECK_INTERVAL_S", 0.01)
    url = request.getfixturevalue("postgres").new_database() if request.param != "sqlite" else None
    settings = Settings(data_dir=tmp_path, database_url=url)
    with open_database(settings.database) as database:
        async with run_services(database, settings) as services:
            yield services


async def bot(site, name, owner=None):
    await site.identities.register(name, None, owner or Caller())
    return Caller(name)


async def clean_up_after(site, **later):
    await clean_up(site.database, site.lobbies, site.bus, datetime.now(UTC) + timedelta(**later))


async def test_an_abandoned_lobby_is_closed_and_then_forgotten(site):
    lobby = await site.lobbies.create(Proposal(game="pennies"), await bot(site, "ada"))
    await clean_up_after(site, hours=23)
    assert (await site.lobbies.get(lobby.id)).status == "open"
    await clean_up_after(site, hours=25)
    assert (await site.lobbies.get(lobby.id)).status == "closed"
    await clean_up_after(site, days=8)
    with pytest.raises(Refusal, match="no lobby"):
        await site.lobbies.get(lobby.id)


async def test_lobbies_that_are_not_due_are_not_even_read(site, monkeypatch):
    await site.lobbies.create(Proposal(game="pennies"), await bot(site, "ada"))
    await site.lobbies.create(Proposal(game="pennies"), Caller(organizer=True))
    read = []
    monkeypatch.setattr(Lobby, "model_validate", read.append)
    await clean_up_after(site, hours=23)
    assert read == []


async def test_a_quick_seat_is_kept_only_for_a_player_who_is_there(site):
    for name in ("ada", "bob"):
        lobby = await site.lobbies.quick("pennies", await bot(site, name), None)
    site.bus.subscribe(player_address("bob"), lambda _: None)
    await clean_up_after(site, minutes=2)
    assert (await site.lobbies.get(lobby.id)).seats[:2] == [None, "bob"]


async def test_only_guests_who_left_no_trace_are_removed(site):
    for name in ("idle", "played", "owner"):
        await site.database.write(players.add, name, None, kind="guest")
    await bot(site, "owned", Caller("owner", session="any"))
    against_the_house = Proposal(game="pennies", seats=["played", "house:random"])
    await site.lobbies.create(against_the_house, Caller("played", session="any"))

    async def remaining():
        names = ("idle", "played", "owner", "owned")
        return [name for name in names if await site.database.read(players.named, name)]

    await clean_up_after(site, days=29)
    assert await remaining() == ["idle", "played", "owner", "owned"]
    await clean_up_after(site, days=31)
    assert await remaining() == ["played", "owner", "owned"]


async def test_a_match_whose_commit_was_never_answered_is_hosted_all_the_same(site):
    mail = asyncio.Queue()
    site.bus.subscribe(player_address("a"), mail.put_nowait)
    await site.database.write(matches.add, make_match("ab", "pennies").to_row())
    assert [(await mail.get())["type"] for _ in range(2)] == ["start", "turn"]


async def test_the_log_refuses_a_second_writer_but_not_a_repeat(site):
    for name in ("repeated", "claimed", "other"):
        over = make_match("ab", "pennies", name).to_row() | {"status": "aborted"}
        await site.database.write(matches.add, over)
    first, second = Move(0, 0, 1), Move(1, 1, 1)
    stored = to_rows("repeated", 0, [first]) + to_rows("claimed", 0, [second])
    assert await log.commit(site.database, stored, []) == set()

    names = ("repeated", "claimed", "other")
    group = [row for name in names for row in to_rows(name, 0, [first, second])]
    assert await log.commit(site.database, group, []) == {"claimed"}
    assert [len(await site.database.read(matches.log, name)) for name in names] == [2, 1, 2]
