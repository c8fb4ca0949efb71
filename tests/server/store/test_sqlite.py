import sqlite3

import pytest
import sqlalchemy as sa

from fogline_server.errors import CannotStart
from fogline_server.store.sqlite import open_engine


def test_an_old_library_is_refused_before_any_file_is_made(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.34.1")
    url = sa.make_url(f"sqlite:///{tmp_path}/site.db")
    with pytest.raises(CannotStart, match=r"3\.35 or later.* has 3\.34\.1"), open_engine(url, 1):
        pass
    assert not list(tmp_path.iterdir())


def test_a_commit_waits_for_the_drive_on_macos_too(tmp_path):
    url = sa.make_url(f"sqlite:///{tmp_path}/site.db")
    with open_engine(url, 1) as engine, engine.connect() as connection:
        assert connection.exec_driver_sql("PRAGMA fullfsync").scalar() == 1
