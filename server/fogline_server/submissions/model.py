"""A submission, and what its authors decide about their uploaded bot."""

from datetime import datetime
from typing import Any, Literal, TypeAlias

from pydantic import BaseModel, ConfigDict, Field

from fogline_server.matches.verdicts import Verdict

#: `storing` lasts from the upload's last byte, which is its time, until all of it is stored.
Status: TypeAlias = Literal["storing", "queued", "checking", "passed", "failed"]

PENDING: tuple[Status, ...] = ("storing", "queued", "checking")
MAX_NOTE_LENGTH = 500
MAX_NUMBER = 2**31 - 1


class Upload(BaseModel):
    """What comes with a file."""

    game: str = Field(max_length=64)
    filename: str = Field(max_length=120)
    #: Picks one of several `Bot` classes.
    class_name: str = Field(default="", max_length=120)
    note: str = Field(default="", max_length=MAX_NOTE_LENGTH, pattern=r"^[^\x00]*$")
    #: The tournament under whose settings it is checked.
    tournament: str | None = Field(default=None, max_length=64)


class Submission(Upload):
    bot: str
    number: int
    status: Status
    #: SHA-256.
    hash: str
    size: int
    #: False once it has been deleted.
    has_file: bool
    #: None for the organizer.
    submitted_by: str | None
    submitted_at: datetime
    #: The entry check.
    check_match: str | None = None
    verdict: Verdict | None = None
    message: str = ""


class RatedSubmission(Submission):
    active: bool
    #: On its game's ladder, once it has played there.
    rating: dict[str, Any] | None


class SubmissionDetails(RatedSubmission):
    build_log: str
    #: The entry checks that are ahead of it, while it is queued.
    ahead: int | None


class UploadedBot(BaseModel):
    """A bot in one game."""

    bot: str
    game: str
    #: The number of the submission that plays.
    active: int | None
    ladder: bool
    #: Anyone may play against it.
    open: bool
    setup: Any


class UploadedBotChange(BaseModel):
    """What is left out stays as it is."""

    model_config = ConfigDict(extra="forbid", strict=True)

    active: int = Field(default=1, ge=1, le=MAX_NUMBER)
    ladder: bool = True
    open: bool = False
    setup: Any = None


class Usage(BaseModel):
    uploads_today: int
    stored_bytes: int


class SubmissionPage(BaseModel):
    submissions: list[RatedSubmission]
    next: int | None
    games: list[UploadedBot]
    usage: Usage
    #: Why the caller cannot upload for this bot now, if there is a reason.
    refusal: str | None
