"""Who is to be entered, and the roster: that list as a spreadsheet or a course's site saves it."""

from fogline_server.contests.tournament.roster.entries import (
    RosterEntry,
    check_distinct,
    parse_entry,
)
from fogline_server.contests.tournament.roster.reader import Roster, read_roster
from fogline_server.contests.tournament.roster.sheet import MAX_ROSTER_BYTES

__all__ = [
    "MAX_ROSTER_BYTES",
    "Roster",
    "RosterEntry",
    "check_distinct",
    "parse_entry",
    "read_roster",
]
