"""Looking through all that a server stores, and making matches quickly."""

import asyncio
import gzip
import io
import json
import zipfile
import zlib
from contextlib import contextmanager, suppress

import pytest
import sqlalchemy as sa

from fogline_server.settings import Settings
from tests.harness import ADMIN_TOKEN, fogline
from tests.polling import eventually

DATABASES = ["sqlite", pytest.param("postgres", marks=pytest.mark.slow)]
SHORT = {"config": {"rounds": 1}}


@contextmanager
def connected(server):
    known = {key: server.settings.get(key) for key in ("data_dir", "database_url")}
    url = Settings(**known).database
    engine = sa.create_engine(
        url if url.drivername == "sqlite" else url.set(drivername="postgresql+psycopg")
    )
    with engine.begin() as connection:
        yield connection
    engine.dispose()


def readable(value):
    if isinstance(value, bytes):
        for unpack in (zlib.decompress, gzip.decompress):
            with suppress(zlib.error, OSError, EOFError):
                return unpack(value).decode(errors="replace")
        return value.decode(errors="replace")
    return json.dumps(value, ensure_ascii=False, default=str)


def stored_text(server):
    """By column, of every table that the database has, whether this code knows it or not."""
    found, schema = {}, sa.MetaData()
    with connected(server) as connection:
        schema.reflect(connection)
        for table in schema.tables.values():
            rows = connection.execute(table.select()).all()
            for place, column in enumerate(table.columns):
                found[str(column)] = "\n".join(readable(row[place]) for row in rows)
    return found


def mentions(texts, words):
    return sorted(
        (place, word)
        for place, text in texts.items()
        for word in words
        if word.casefold() in text.casefold()
    )


def unzipped(contents):
    with zipfile.ZipFile(io.BytesIO(contents)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def command(server, *arguments, code=0, **settings):
    """As the organizer. Returns all that it printed."""
    settings = settings or {"admin_token": ADMIN_TOKEN}
    done = fogline(*arguments, "--server", server.url, **settings)
    assert done.returncode == code, done
    return done.stdout + done.stderr


def house_match(server):
    match = server.start_match("pennies", ["house:random"] * 3, **SHORT)
    return server.wait_until_over(match)["id"]


async def resigned(server, token, seats, game="pennies", **options):
    """A match that is over at once, since the holder of `token` resigns it."""
    match = server.start_match(game, seats, **options)
    async with server.socket(token) as socket:
        await socket.send("resign", match=match)
        await asyncio.to_thread(server.wait_until_over, match)
    return match


def settled_ladder(server, game):
    return eventually(lambda: (found := server.get(f"/ladders/{game}"))["behind"] == 0 and found)


def actions(server):
    return [entry["action"] for entry in server.get("/audit", ADMIN_TOKEN, limit=200)["entries"]]
