"""What any release stored opens whole, and what was under way goes on."""

import asyncio
import gzip
import io
import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from importlib.metadata import version

import orjson
import psycopg
import pytest

from fogline_engines import all_games
from fogline_server.matches.replays.file import read_replay
from tests.harness import ADMIN_TOKEN, Person, Server
from tests.server.contests.tournament.support import finished, order
from tests.stored.dumps import restore
from tests.stored.make import play
from tests.stored.releases import HERE, PASSWORD, RELEASES, frame_digests, missing_from, stored

FILES = sorted(HERE.glob("*/*.fogline"))


def unpacked(release, name):
    return gzip.decompress(stored(release, f"{name}.gz").read_bytes())


def facts_of(release, name="facts.json"):
    return orjson.loads(unpacked(release, name))


def test_this_version_and_every_game_and_rules_version_have_fixtures():
    advice = "run `python -m tests.stored.make`"
    assert version("fogline") in [release.name for release in RELEASES], advice
    rules = {(g.name, v.rules_version) for g in all_games() for v in (g, *g.earlier_versions)}
    in_files = [orjson.loads(gzip.decompress(file.read_bytes()))["match"] for file in FILES]
    in_databases = [
        match
        for release in RELEASES
        for match in facts_of(release)["answers"]["/matches?limit=200"]["matches"]
    ]
    for matches in (in_files, in_databases):
        assert {(match["game"], match["rules_version"]) for match in matches} == rules, advice


@pytest.mark.parametrize("path", FILES, ids=lambda path: f"{path.parent.name}-{path.stem}")
def test_a_replay_file_verifies(path):
    with path.open("rb") as file:
        assert read_replay(file).match.status == "finished"


def test_a_departure_is_found_and_a_new_field_is_none():
    then = {"a": [1, {"b": 2}], "c": 3}
    assert not list(missing_from({"a": [1, {"b": 2, "new": 0}], "c": 3}, then))
    found = list(missing_from({"a": [1, {"b": 5}]}, then))
    assert found == [".a.1.b was 2, and is 5", ".c is gone"]


@pytest.mark.slow_except("0.1.0")
@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
async def test_a_database_is_migrated_and_opens_whole(release, tmp_path):
    facts, path = facts_of(release), tmp_path / "data" / "fogline.db"
    path.parent.mkdir()
    path.write_bytes(unpacked(release, "fogline.db"))
    with closing(sqlite3.connect(path)) as database, database:  # a cookie lasts only a year
        database.execute("UPDATE sessions SET created_at = ?", [f"{datetime.now(UTC):%F %T}"])
    with Server(tmp_path) as server:
        check_identities(server, facts)
        check_what_was_stored(server, facts)
        await check_that_all_goes_on(server, facts)


@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
async def test_a_postgres_database_is_migrated_and_opens_whole(release, postgres, tmp_path):
    facts, url = facts_of(release, "postgres-facts.json"), postgres.new_database()
    restore(url, unpacked(release, "postgres.sql"))
    with psycopg.connect(url) as database:  # a cookie lasts only a year
        database.execute("UPDATE sessions SET created_at = now()")
    with Server(tmp_path, database_url=url) as server:
        check_identities(server, facts)
        check_what_was_stored(server, facts)
        await check_that_all_goes_on(server, facts)


def check_what_was_stored(server, facts):
    for route, then in facts["answers"].items():
        now = server.request("GET", route, ADMIN_TOKEN).json()
        assert not list(missing_from(now, then, route))
    for match, viewers in facts["frames"].items():
        for viewer, then in viewers.items():
            now = frame_digests(server, match, viewer)
            assert not list(missing_from(now, then, f"{match}, viewer {viewer}: "))
    for match in facts["over"]:
        assert (
            replayed(server, match).result.model_dump()
            == (server.get(f"/matches/{match}")["result"])
        )


def check_identities(server, facts):
    for name, token in facts["bots"].items():
        assert server.get("/me", token)["name"] == name
    assert server.get("/me", Person(facts["cookie"]))["name"] == facts["guest"]
    signed_in = server.post("/session", name=facts["account"], password=PASSWORD)
    assert signed_in["player"]["kind"] == "account"


async def check_that_all_goes_on(server, facts):
    for match in facts["live"]:
        then = facts["answers"][f"/matches/{match}"]
        bots = {name: facts["bots"][name] for name in then["players"]}
        await play(server, bots, match, 3, resign=True)
        assert replayed(server, f"{match}.0" if "games" in then else match).status == "finished"
    assert server.post(f"/lobbies/{facts['lobby']}/join", facts["bots"]["bot 0"])["match"]
    tournament = order(server, {"id": facts["scheduled"]}, "start")
    assert (await asyncio.to_thread(finished, server, tournament))["decided"] == 3


def replayed(server, match):
    file = server.request("GET", f"/matches/{match}/replay").raise_for_status().content
    return read_replay(io.BytesIO(file)).match
