"""Times as people type them."""

import re
from contextlib import suppress
from datetime import date, datetime, time, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from dateutil import parser

from fogline_server.errors import BadInput

_EXAMPLES = "2031-05-04 19:00, 4 May 7pm, friday 17:00 or 2031-05-04 19:00 Europe/Paris"
_SPAN = re.compile(r"\+\s*(\d{1,5})\s*(d|days?|h|hours?|m|mins?|minutes?)", re.IGNORECASE)
_UNITS = {"d": timedelta(days=1), "h": timedelta(hours=1), "m": timedelta(minutes=1)}
_END_OF_DAY = time(23, 59, 59)


def parse_time(typed: str, base: datetime | None = None) -> datetime:
    """With no zone it is this machine's, with no date today, and with no time the day's end.

    A span such as `+2d` counts from `base`.
    """
    text = " ".join(typed.split())
    if text.lower() == "now":
        return datetime.now().astimezone()
    if base and (span := _SPAN.fullmatch(text)):
        return base + int(span[1]) * _UNITS[span[2][0].lower()]
    try:
        return _parse(text)
    except (ValueError, OverflowError):
        raise BadInput(f"{typed[:60]!r} is not a time such as {_EXAMPLES}") from None


def _parse(text: str) -> datetime:
    day, zone = date.today(), None
    rest, _, last = text.rpartition(" ")
    if re.fullmatch(r"[A-Za-z]+/[\w/+-]+", last):
        with suppress(ZoneInfoNotFoundError):
            zone, text = ZoneInfo(last), rest
    if relative := re.match(r"(today|tomorrow)\b", text, re.IGNORECASE):
        day += timedelta(days=relative[1].lower() == "tomorrow")
        text = f"{day}{text[relative.end() :]}"
    # dateutil would take "2h" for two o'clock, and fill in a missing day.
    if re.fullmatch(r"[+-].*|[\d.]{,5}|\d+ ?[hms]\w*|[a-z]+,? \d{4}|\d{4}-\d\d?", text.lower()):
        raise ValueError(text)
    # dateutil reads UTC+2 as POSIX does, and so as two hours behind.
    text = re.sub(r"\(?(?:UTC|GMT) ?([+-][\d:]+)\)?", r"\1", text, flags=re.IGNORECASE)
    readings = [_read(text, day, _END_OF_DAY), _read(text, day, time())]
    has_time = readings[0].hour == readings[1].hour
    moment = readings[has_time]
    if not re.match(r"\d{4}", text) and (
        _read(text, day, time(), dayfirst=True) != readings[1]
        or _read(text, day, time(), yearfirst=True) != readings[1]
    ):
        raise BadInput(f"{text!r} can be read as more than one date; write it as 2031-05-04")
    return (moment.replace(tzinfo=zone) if zone else moment).astimezone()


def _read(text: str, day: date, hour: time, **order: bool) -> datetime:
    default = datetime.combine(day, hour)
    return parser.parse(text, parser.parserinfo(**order), default=default, tzinfos=_zone)


def _zone(name: str | None, offset_s: int | None) -> tzinfo | None:
    if offset_s is not None:
        return timezone(timedelta(seconds=offset_s))
    if name:  # such as CST or IST, of which there are several
        raise BadInput(f"instead of {name}, give an offset such as +02:00, or as in Europe/Paris")
    return None
