"""Nobody becomes someone else by guessing, by racing, or by taking a name that came free."""

import asyncio
from datetime import UTC, datetime, timedelta

import pytest
from starlette.requests import HTTPConnection

from fogline_server.accounts.credentials import hash_token
from fogline_server.app import run_services
from fogline_server.contests.tournament.roster import parse_entry
from fogline_server.contests.tournament.settings import TournamentSettings
from fogline_server.errors import Refusal
from fogline_server.matches.lobbies.cleanup import clean_up
from fogline_server.matches.lobbies.lobby import Proposal
from fogline_server.matches.model import Caller
from fogline_server.settings import Settings
from fogline_server.store import players
from fogline_server.store.database import open_database


@pytest.fixture
async def site(tmp_path):
    settings = Settings(data_dir=tmp_path, database_url=None, admin_token="sesame")
    with open_database(settings.database) as database:
        async with run_services(database, settings) as services:
            yield services


async def identify(site, token, address="here"):
    headers = [(b"authorization", f"Bearer {token}".encode())]
    scope = {"type": "http", "headers": headers, "client": (address, 0)}
    try:
        return await site.identities.identify(HTTPConnection(scope))
    except Refusal as refusal:
        return refusal.code


async def test_guessing_a_short_admin_token_is_slowed_and_nobody_else_is(site):
    _, token = await site.identities.register("bot", None, Caller())
    for _ in range(200):
        assert await identify(site, "sesame") == Caller(organizer=True)
    *guesses, right = await asyncio.gather(*(identify(site, t) for t in [*range(200), "sesame"]))
    assert (guesses[:100], right) == (["unauthorized"] * 100, "rate_limited")
    assert await identify(site, token) == Caller("bot")
    assert await identify(site, "sesame", "elsewhere") == Caller(organizer=True)


@pytest.mark.parametrize("attempt", ["sign in", "change it back"])
async def test_an_old_password_does_not_get_in_behind_its_change(site, attempt, monkeypatch):
    people = site.people
    name, cookie = await people.create_guest("ada")
    ada = Caller(name, session=hash_token(cookie))
    await people.set_password(ada, "old password", None, "here")

    async def overtaken(*work, run_hasher=people._run_hasher):
        monkeypatch.undo()
        await people.set_password(ada, "new password", "old password", "here")
        return await run_hasher(*work)

    monkeypatch.setattr(people, "_run_hasher", overtaken)
    with pytest.raises(Refusal, match="just been changed"):
        if attempt == "sign in":
            await people.sign_in(name, "old password", "there")
        else:
            await people.set_password(ada, "thief's password", "old password", "there")


async def test_the_name_of_a_guest_who_waits_to_play_does_not_come_free(site):
    names = ["idle", "seated", "entered"]
    for name in names:
        await site.people.create_guest(name)
    lobby = Proposal(game="pennies", seats=["seated", None])
    await site.lobbies.create(lobby, Caller(organizer=True))
    entrant = parse_entry("entrant 1", "entered", "", "", None)
    await site.tournaments.create(TournamentSettings(name="Cup", game="pennies"), [entrant])
    await clean_up(site.database, site.lobbies, site.bus, datetime.now(UTC) + timedelta(days=31))
    assert [name for name in names if await site.database.read(players.named, name)] == names[1:]
