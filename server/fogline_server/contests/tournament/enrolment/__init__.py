"""Entering players in a tournament, and creating those who are new: all of them or none."""

from fogline_server.contests.tournament.enrolment.admission import (
    Admission,
    checked_setup,
    enrol,
    prepare,
)

__all__ = ["Admission", "checked_setup", "enrol", "prepare"]
