"""`fogline backup` while a server plays, and `fogline restore`."""

import gzip
import sqlite3
import stat
from contextlib import closing

import pytest

from fogline_server.errors import BadInput
from fogline_server.maintenance import backup
from tests.harness import ADMIN_TOKEN, ROOT, fogline
from tests.server.maintenance.support import actions, command, house_match


def execute(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)


@pytest.mark.slow
async def test_a_backup_made_in_play_is_restored_and_play_goes_on(new_site, tmp_path):
    site = new_site()
    settings, file = {"data_dir": site.settings["data_dir"]}, tmp_path / "kept" / "Monday?.db"
    (name, token), (leaver, _), before = site.register(), site.register(), house_match(site)
    live = site.start_match("pennies", [name, "house:random"], clock={"move_ms": 600_000})
    async with site.socket(token) as socket:
        turn = await socket.skip_to("turn")
        await socket.send("act", match=live, turn=turn["turn"], action=1)
        await socket.skip_to("turn")
        assert fogline("backup", file, **settings).returncode == 0
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert "exists already" in fogline("backup", file, **settings).stderr
    after = house_match(site)
    site.post(f"/players/{leaver}/deletion", ADMIN_TOKEN, confirm=leaver)
    last = house_match(site)

    assert "stop it first" in fogline("restore", file, **settings).stderr
    site.kill()  # so that the last match is only in the write-ahead log
    restored = fogline("restore", file, **settings).stdout
    assert f"fogline players delete {leaver}\n" in restored and name not in restored
    site.start()
    assert {each["id"] for each in site.get("/matches")["matches"]} == {before, live}
    assert actions(site)[0] == "restored a backup"
    async with site.socket(token) as socket:
        assert (await socket.skip_to("turn"))["turn"] == turn["turn"] + 1

    site.stop()
    (replaced,) = settings["data_dir"].glob("replaced-*/fogline.db")
    assert fogline("restore", replaced, **settings).returncode == 0
    site.start()
    assert {after, last} < {each["id"] for each in site.get("/matches")["matches"]}


def test_a_downloaded_backup_is_restored_and_a_bad_file_changes_nothing(server, tmp_path):
    name, _ = server.register()
    command(server, "backup", tmp_path)
    (good,) = tmp_path.glob("fogline-*.db")
    assert "downloaded a backup" in actions(server)
    database = tmp_path / "new" / "fogline.db"
    assert backup.restore(good, database).replaced is None
    whole = database.read_bytes()
    assert name.encode() in whole

    def changed(script):
        return lambda path: (path.write_bytes(whole), execute(path, script))

    faults = [
        ("there is no file", lambda path: None),
        ("is no backup", lambda path: path.write_text("Name,Team\n")),
        ("none of its tables", lambda path: path.touch()),
        ("none of its tables", lambda path: execute(path, "CREATE TABLE other (x)")),
        ("damaged", lambda path: path.write_bytes(whole[: len(whole) // 2])),
        ("damaged", lambda path: path.write_bytes(whole[:8192] + bytes(8192) + whole[16384:])),
        ("that is missing", changed("INSERT INTO upload_permits VALUES ('nobody')")),
        ("newer Fogline", changed("UPDATE alembic_version SET version_num = '9999'")),
        ("the database itself", lambda path: path.symlink_to(database)),
    ]
    for number, (cause, make) in enumerate(faults):
        make(file := tmp_path / f"{number}.db")
        with pytest.raises(BadInput, match=cause):
            backup.restore(file, database)
    assert database.read_bytes() == whole
    assert {each.name for each in database.parent.iterdir()} <= {"fogline.db", "fogline.db.lock"}

    database.write_text("ruined")
    assert (backup.restore(good, database).replaced / "fogline.db").read_text() == "ruined"


def test_a_backup_of_the_first_release_is_restored(tmp_path):
    old = tmp_path / "old.db"
    old.write_bytes(gzip.decompress((ROOT / "tests/stored/0.1.0/fogline.db.gz").read_bytes()))
    backup.restore(old, database := tmp_path / "data" / "fogline.db")
    with closing(sqlite3.connect(database)) as connection:
        assert connection.execute("SELECT action FROM audit_entries").fetchall()


def test_the_commands_say_where_the_database_is_not(tmp_path):
    assert "FOGLINE_DATA_DIR" in fogline("backup", cwd=tmp_path).stderr
    for arguments in (["backup"], ["restore", "any.db"]):
        done = fogline(*arguments, cwd=tmp_path, database_url="postgresql:///fogline")
        assert done.returncode == 1 and "pg_dump" in done.stderr
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("server", ["postgres"], indirect=True)
def test_a_server_on_postgres_says_how_it_is_backed_up(server, tmp_path):
    assert "pg_dump" in command(server, "backup", tmp_path, code=1)
