import pytest
import sqlalchemy as sa

from fogline_server.matches.packing import pack_finished
from fogline_server.store import log, matches, packed_logs
from fogline_server.store.database import open_database
from fogline_server.store.matches import EndRow, RecordRow
from fogline_server.store.tables import records
from tests.server.matches.toy import make_match

ROWS = [b'{"move": %d}\n\xff' % number for number in range(10)]


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.slow)])
async def database(request, tmp_path, monkeypatch):
    monkeypatch.setattr(packed_logs, "MAX_CHUNK_RECORDS", 4)
    monkeypatch.setattr("fogline_server.matches.packing._MATCHES_PER_QUERY", 2)
    url = f"sqlite:///{tmp_path}/db"
    if request.param == "postgres":
        url = request.getfixturevalue("postgres").new_database()
        url += "?options=-c%20synchronous_commit%3Doff"
    with open_database(sa.make_url(url)) as opened:
        for match_id in "abcde":
            await opened.write(matches.add, make_match("xy", match_id=match_id).to_row())
            await log.commit(opened, rows_of(match_id), [] if match_id in "ab" else [end(match_id)])
        yield opened


def rows_of(match_id, rows=ROWS, first=0):
    return [RecordRow(match_id, number, row) for number, row in enumerate(rows, first)]


def end(match_id, status="finished"):
    return EndRow(match_id, status, {"reason": "aborted"}, make_match("xy").created_at)


async def unpacked(database):
    return await database.read(lambda c: set(c.scalars(sa.select(records.c.match_id))))


async def assert_whole(database, match_id):
    assert await database.read(matches.whole_log, match_id) == (ROWS, len(ROWS))
    assert await database.read(matches.log_length, match_id) == len(ROWS)
    for first, stop in [(0, 1), (3, 9), (4, 8), (9, None), (10, None)]:
        assert await database.read(matches.log, match_id, first, stop) == ROWS[first:stop]


async def test_a_log_reads_the_same_at_every_stage_of_its_packing(database):
    while chunk := await database.read(packed_logs.next_chunk, "e"):
        await assert_whole(database, "e")
        for _ in range(2):  # as by two nodes
            await database.write(packed_logs.replace_records, chunk)
    await pack_finished(database)
    assert await unpacked(database) == {"a", "b"}
    for match_id in "abcde":
        await assert_whole(database, match_id)


@pytest.mark.slow
@pytest.mark.parametrize("database", ["postgres"], indirect=True)
async def test_a_node_that_lost_a_match_cannot_write_to_its_packed_log(database):
    await pack_finished(database)
    assert await log.commit(database, rows_of("c", [b"late"], 5), [end("c", "aborted")]) == {"c"}
    assert await log.commit(database, rows_of("c", [b"late"], 10), []) == {"c"}
    assert await log.commit(database, rows_of("c", ROWS[8:], 8), [end("c")]) == set()
    await assert_whole(database, "c")


async def test_a_log_that_lost_records_is_found_out_and_read_up_to_the_gap(database):
    lost = records.delete().where(records.c.sequence.between(6, 7) | (records.c.match_id == "b"))
    await database.write(lambda connection: connection.execute(lost))
    await pack_finished(database)
    for match_id in "ac":
        assert await database.read(matches.whole_log, match_id) == (ROWS[:6], len(ROWS))
    if await database.read(lambda connection: connection.dialect.name) == "postgresql":
        with pytest.raises(log.ShortLog, match="from record 0 on"):
            await log.commit(database, rows_of("b", [b"next"], 10), [])
        setting = await database.read(lambda c: c.scalar(sa.text("SHOW synchronous_commit")))
        assert setting == "on"


async def test_large_options_are_packed_with_the_log_and_read_the_same(database):
    large = {"cards": [{"name": f"Zoë {number}", "cost": 2**70} for number in range(500)]}
    row = make_match("xy", match_id="f").to_row() | {"config": large, "public_config": large}
    await database.write(matches.add, row)
    await log.commit(database, rows_of("f"), [end("f")])
    stored = sa.text("SELECT length(CAST(config AS TEXT)) FROM matches WHERE id = 'f'")
    size = await database.read(lambda c: c.scalar(stored))
    before = [await database.read(matches.get, match_id) for match_id in "ef"]
    await pack_finished(database)
    assert await database.read(lambda c: c.scalar(stored)) < size / 5
    assert [await database.read(matches.get, match_id) for match_id in "ef"] == before
    assert (await database.read(matches.summary, "f"))["public_config"] == large
