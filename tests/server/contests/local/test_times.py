import time
from datetime import UTC, date, datetime, timedelta

import pytest

from fogline_server.contests.local.file import read_tournament_file
from fogline_server.contests.local.times import parse_time
from fogline_server.errors import BadInput

BASE = datetime(2031, 5, 2, 17, tzinfo=UTC)


@pytest.fixture(autouse=True)
def two_hours_ahead_in_summer():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3")
        time.tzset()
        yield
    time.tzset()


@pytest.mark.parametrize(
    "typed",
    [
        "2031-05-04 19:00",
        " 2031-05-04\u00a019:00:00 ",
        "2031/5/4 7pm",
        "2031-05-04T17:00:00Z",
        "2031-05-04 17:00 UTC",
        "2031-05-04 20:00 UTC+3",
        "2031-05-04 12:00 GMT-05:00",
        "2031-05-04 13:00 America/New_York",
        "4 May 2031, 7 p.m.",
        "Sunday, May 4th, 2031 at 7:00 PM",
        "+2d",
        "+ 48 hours",
    ],
)
def test_one_moment_as_people_type_it(typed):
    assert parse_time(typed, BASE) == datetime(2031, 5, 4, 17, tzinfo=UTC)


def test_what_is_left_out_is_today_the_days_end_and_this_machines_zone():
    assert parse_time("2031-01-24").isoformat() == "2031-01-24T23:59:59+01:00"
    assert parse_time("24.01.2031") == parse_time("1/24/2031") == parse_time("2031-01-24")
    assert f"{parse_time('7pm'):%F %T}" == f"{date.today()} 19:00:00"
    assert f"{parse_time('Tomorrow 9:30'):%F %T}" == f"{date.today() + timedelta(1)} 09:30:00"
    assert parse_time("friday 17:00").weekday() == 4


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("04/05/2031 19:00", "more than one date"),
        ("24/05/31", "more than one date"),
        ("2031-05-04 19:00 CST", "instead of CST"),
        ("2031-05-04 19:00 Mars/Olympus", "is not a time"),
        ("2031-02-30", "is not a time"),
        ("May 2031", "is not a time"),
        ("2d", "is not a time"),
        ("2h", "is not a time"),
        ("+2w", "is not a time"),
        ("19", "is not a time"),
        ("", "is not a time"),
    ],
)
def test_a_time_that_is_unclear_is_refused(typed, cause):
    with pytest.raises(BadInput, match=cause):
        parse_time(typed, BASE)


@pytest.mark.parametrize("written", ["2031-05-04", "2031-05-04 23:59:59", '"4 May 2031"'])
def test_a_files_deadline_is_read_the_same_way(tmp_path, written):
    (tmp_path / "cup.toml").write_text(f'game = "pennies"\ndeadline = {written}')
    deadline = read_tournament_file(tmp_path / "cup.toml").settings.deadline
    assert deadline.isoformat() == "2031-05-04T23:59:59+02:00"
