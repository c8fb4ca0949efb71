"""What a runner and its server say to each other."""

from typing import Annotated, Literal, TypeAlias

from pydantic import BaseModel, Field

from fogline_server.matches.verdicts import MAX_DETAIL_LENGTH, Verdict

#: What a slot is used for, the most urgent first.
Purpose: TypeAlias = Literal["check", "tournament", "friendly", "ladder"]
#: A seat's output as its submission was built and loaded, or in its match.
LogName: TypeAlias = Literal["build", "match"]

#: A request for work is answered after this long at the latest, and so shows that a runner lives.
HEARTBEAT_INTERVAL_S = 2
#: A seat's log keeps this much of its start, and as much of its end.
SEAT_LOG_PART_BYTES = 65_536
MAX_SLOTS = 4096

_Word = Annotated[str, Field(max_length=200, pattern=r"^[^\x00]*$")]


class Environment(BaseModel):
    """What a bot can use in a runner's sandbox."""

    #: With their versions, as the next are.
    languages: dict[_Word, _Word] = Field(max_length=100)
    libraries: dict[_Word, _Word] = Field(max_length=5000)
    limits: dict[_Word, Annotated[int, Field(ge=0, le=2**31)]] = Field(max_length=100)


class Registration(BaseModel):
    slots: int = Field(ge=1, le=MAX_SLOTS)
    environment: Environment


class SeatWork(BaseModel):
    seat: int
    hash: str
    filename: str
    class_name: str


class MatchWork(BaseModel):
    match: str
    purpose: Purpose
    live: bool
    seats: list[SeatWork]


class Work(BaseModel):
    """All that an instance holds. It changes whenever `tag` does."""

    tag: str
    matches: list[MatchWork]


class SeatVerdict(BaseModel):
    verdict: Verdict
    detail: str = Field(default="", max_length=MAX_DETAIL_LENGTH, pattern=r"^[^\x00]*$")
