"""Deleting matches, tournaments and ladders, and keeping unrated matches only for a while."""

import random
from datetime import UTC, datetime, timedelta

import pytest
import sqlalchemy as sa

from fogline_server.store.contests.tables import tournaments
from fogline_server.store.maintenance import cascade, deletion
from fogline_server.store.tables import UtcDateTime, matches, metadata
from tests.harness import ADMIN_TOKEN
from tests.polling import eventually
from tests.server.contests.tournament.support import create, finished, order
from tests.server.maintenance.support import (
    DATABASES,
    actions,
    command,
    connected,
    house_match,
    mentions,
    resigned,
    settled_ladder,
    stored_text,
)
from tests.server.submissions.support import Author, ScriptedRunner, set_policy

HOUSE = [{"name": name, "bot": "house:random"} for name in ("Dora", "Eve", "Fay")]


def status_of(site, path):
    return site.request("GET", path).status_code


def refusal(site, path):
    reply = site.request("DELETE", path, ADMIN_TOKEN)
    assert reply.status_code == 409, reply.text
    return reply.json()["message"]


def traces(site, ids):
    return [each for each in mentions(stored_text(site), ids) if "audit_entries" not in each[0]]


def sample_row(table, made, connection):
    """Inserts a row, with every reference filled in, after a row for each of these."""
    plain = {str: "x", int: 1, float: 1.0, bool: False, bytes: b"", dict: {}}
    row = {}
    for column in table.columns:
        if key := next(iter(column.foreign_keys), None):
            target = key.column.table
            if target is not table:
                row[column.name] = made[target][key.column.name]
        elif isinstance(column.type, UtcDateTime):
            row[column.name] = datetime.now(UTC)
        else:
            kind = getattr(column.type, "impl", column.type)
            row[column.name] = {} if isinstance(kind, sa.JSON) else plain[kind.python_type]
    connection.execute(table.insert(), row)
    return row


@pytest.mark.parametrize("table", [matches, tournaments], ids=str)
def test_no_foreign_key_blocks_a_deletion_or_is_left_dangling(table):
    with sa.create_engine("sqlite://").connect() as connection:
        connection.exec_driver_sql("PRAGMA foreign_keys=ON")
        metadata.create_all(connection)
        made = {}
        for each in metadata.sorted_tables:
            made[each] = sample_row(each, made, connection)
        with pytest.raises(sa.exc.IntegrityError):
            connection.execute(table.delete())
        cascade.delete(connection, table, table.c.id == "x")
        assert connection.exec_driver_sql("PRAGMA foreign_key_check").all() == []
        emptied = {each.name for each in made if not connection.execute(each.select()).all()}
    assert table.name in emptied and not emptied & {"players", "submissions", "uploaded_bots"}


def test_what_refers_to_a_match_is_found_without_a_scan():
    #: These have a row for each bot, and not for each match.
    small = {"seeks.last_match", "uploaded_bots.last_match"}
    for key in cascade.keys_to(matches):
        table = key.parent.table
        unique = (
            each for each in table.constraints if not isinstance(each, sa.ForeignKeyConstraint)
        )
        leading = {next(iter(each.columns)).name for each in (*table.indexes, *unique)}
        assert key.parent.name in leading or str(key.parent) in small, key


@pytest.mark.parametrize("database", DATABASES)
async def test_ratings_are_as_if_the_deleted_matches_were_never_played(new_site, database):
    site, chance = new_site(database), random.Random(5)
    bots = [site.post("/bots", name=f"{stem} {n}") for stem in ("all", "kept") for n in range(3)]
    games = [(chance.sample(range(3), 2), chance.random() < 0.6) for _ in range(7)]
    doomed = []
    for (loser, winner), is_kept in games:
        for offset in (0, 3) if is_kept else (0,):
            seats = [bots[offset + loser]["name"], bots[offset + winner]["name"]]
            match = await resigned(site, bots[offset + loser]["token"], seats, "stage", rated=True)
            doomed += [] if is_kept else [match]

    def by_number(stem):
        found = settled_ladder(site, "stage")["players"]
        own = (each for each in found if each["player"].startswith(stem))
        return {each["player"][-1]: (each["mu"], each["sigma"], each["matches"]) for each in own}

    assert doomed and by_number("all") != by_number("kept")
    assert "--yes" in command(site, "delete-match", *doomed, code=1)
    command(site, "delete-match", *doomed, "--yes")
    assert by_number("all") == by_number("kept")
    assert traces(site, doomed) == [] and actions(site).count("deleted a match") == len(doomed)

    cup = finished(site, create(site, game="stage", config={}, entrants=HOUSE[:2]))
    (paired,) = (
        each["match"] for each in site.get(f"/tournaments/{cup['id']}/pairings")["pairings"]
    )
    settled_ladder(site, "stage")
    command(site, "delete-ladder", "stage", "--yes")
    assert settled_ladder(site, "stage")["players"] == []
    assert [(each["id"], each["rated"]) for each in site.get("/matches")["matches"]] == [
        (paired, False)
    ]
    await resigned(site, bots[0]["token"], [bots[0]["name"], bots[1]["name"]], "stage", rated=True)
    assert len(settled_ladder(site, "stage")["players"]) == 2


@pytest.mark.parametrize("database", DATABASES)
async def test_a_tournament_goes_with_its_matches_and_their_logs(new_site, database):
    site = new_site(database)
    set_policy(site, ladder_pace=0)
    runner, author = ScriptedRunner(site), Author(site)
    entrants = [{"name": author.name, "kind": "uploaded"}, *HOUSE[:1]]
    cup = create(site, entrants=entrants, start="manual")
    await runner.let_pass(author, tournament=cup["id"])
    path = f"/tournaments/{cup['id']}"
    assert "cancel it first" in refusal(site, path)
    eventually(lambda: site.request("POST", f"{path}/start", ADMIN_TOKEN).is_success)
    await runner.play(work := runner.next_match(), log=b"a-log")
    finished(site, cup)
    assert cup["id"] in refusal(site, f"/matches/{work['match']}")

    assert "and 1 match." in command(site, "tournament", "delete", cup["id"], "--yes")
    assert traces(site, [cup["id"], work["match"], "a-log"]) == []
    assert status_of(site, path) == status_of(site, f"{path}/standings") == 404
    assert author.get("/submissions/1")["has_file"]
    assert site.get("/audit", ADMIN_TOKEN, tournament=cup["id"])["entries"][0]["details"]["title"]

    other = finished(site, create(site, entrants=HOUSE))
    command(site, "tournament", "delete", other["id"], "--keep-matches", "--yes")
    assert len(site.get("/matches")["matches"]) == 4


async def test_a_cancelled_tournaments_live_match_is_deleted_when_it_ends(server):
    (name, token), clock = server.register(), {"move_ms": 600_000, "first_move_ms": 600_000}
    async with server.socket(token) as socket:
        cup = create(server, entrants=[name, "house:random"], clock=clock, rated=False)
        match = (await socket.skip_to("start"))["match"]
        order(server, cup, "cancel")
        reply = server.request("DELETE", f"/tournaments/{cup['id']}", ADMIN_TOKEN).json()
        assert reply == {"matches": 1, "queued": 1}
        assert "under way" in refusal(server, f"/matches/{match}")
        await socket.send("resign", match=match)
        await socket.skip_to("end")
    eventually(lambda: status_of(server, f"/matches/{match}") == 404)


@pytest.mark.slow
def test_a_series_is_deleted_whole(server):
    series = server.start_match("lux", ["house:random"] * 2, games=2)
    server.wait_until_over(series)
    assert "part of the series" in refusal(server, f"/matches/{series}.1")
    assert server.request("DELETE", f"/matches/{series}", ADMIN_TOKEN).json()["queued"] == 0
    assert traces(server, [series]) == []


@pytest.mark.slow
@pytest.mark.parametrize("database", DATABASES)
async def test_only_old_unrated_matches_expire_also_after_a_restart(new_site, database):
    site = new_site(database)
    name, token = site.register()
    old, older, queued, new = (house_match(site) for _ in range(4))
    rated = await resigned(site, token, [name, "house:random"], "stage", rated=True)
    finished(site, create(site, entrants=HOUSE, rated=False))

    def age(days, chosen):
        with connected(site) as connection:
            then = datetime.now(UTC) - timedelta(days=days)
            connection.execute(matches.update().where(chosen).values(ended_at=then))

    age(40, matches.c.id.not_in([old, queued, new]))
    assert "for good" in command(site, "retention")
    assert "Older than that now: 1 match." in command(site, "retention", "--days", 30, code=1)
    assert site.get("/retention")["unrated_days"] is None
    assert "for 30 days" in command(site, "retention", "--days", 30, "--yes")
    assert traces(site, [older]) == [] and len(site.get("/matches")["matches"]) == 7

    site.kill()
    age(31, matches.c.id == old)
    with connected(site) as connection:
        deletion.enqueue(connection, [queued])
    site.start()
    eventually(lambda: not traces(site, [old, queued]))
    left = {each["id"] for each in site.get("/matches")["matches"]}
    assert len(left) == 5 and {new, rated} < left
    assert "for good" in command(site, "retention", "--forever")
    assert actions(site).count("set how long unrated matches are kept") == 2


@pytest.mark.every_site
def test_a_match_that_was_struck_out_stays_and_goes_with_its_tournament(server):
    path = f"/tournaments/{finished(server, create(server, entrants=HOUSE[:2]))['id']}"
    struck = server.get(f"{path}/pairings")["pairings"][0]["match"]
    server.post(f"{path}/pairings/0/void", ADMIN_TOKEN, reason="The wrong deck.")
    assert "belongs to tournament" in refusal(server, f"/matches/{struck}")
    assert server.request("DELETE", path, ADMIN_TOKEN).json()["matches"] == 1
    eventually(lambda: status_of(server, f"/matches/{struck}") == 404)
