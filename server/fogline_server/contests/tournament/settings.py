"""What an organizer decides about a tournament, all of it before the first match."""

from typing import Annotated, Any, Literal, Self, TypeAlias

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, TypeAdapter, field_validator

from fogline_engines import Clock, get_game
from fogline_server.errors import Refusal

Format: TypeAlias = Literal["round_robin", "swiss", "knockout", "tables"]
TieBreak: TypeAlias = Literal["head_to_head", "buchholz", "sonneborn_berger", "wins", "score"]

MAX_ENTRANTS = 256
MAX_MATCHES = 40_000
MAX_ROUNDS = 100
MAX_SEATS = 8
_WEEK_S = 7 * 86_400

_DEFAULT_TIE_BREAKS: dict[Format, list[TieBreak]] = {
    "round_robin": ["head_to_head", "sonneborn_berger", "wins"],
    "swiss": ["buchholz", "sonneborn_berger", "head_to_head", "wins"],
    "knockout": [],
    "tables": ["score", "wins"],
}
_FORMATS_WITH = {
    "rounds": ("swiss", "tables"),
    "games": ("round_robin", "swiss"),
    "best_of": ("knockout",),
}


class TournamentSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, str_strip_whitespace=True)

    name: str = Field(min_length=1, max_length=80, pattern=r"^[^\x00-\x1f\x7f]*$")
    game: str
    format: Format | None = None
    seats: int | None = Field(default=None, ge=2, le=MAX_SEATS)
    config: dict[str, Any] = Field(default={}, repr=False)
    #: Only the fields that differ from the game's clock.
    clock: dict[str, int | Literal["cpu", "wall"]] = {}
    rounds: int | None = Field(default=None, ge=1, le=MAX_ROUNDS)
    games: int = Field(default=1, ge=1, le=1000)
    best_of: int = Field(default=1, ge=1, le=99)
    seeding: Literal["roster", "rating", "random"] = "roster"
    tie_breaks: list[TieBreak] | None = Field(default=None, max_length=5)
    start: Literal["when_ready", "manual"] | Annotated[AwareDatetime, Field(strict=False)] = (
        "when_ready"
    )
    #: For handing in. With one, bots are uploaded unless their roster says otherwise.
    deadline: Annotated[AwareDatetime, Field(strict=False)] | None = None
    check_in_s: int | None = Field(default=None, ge=1, le=_WEEK_S)
    entry_check: Literal["off", "advise", "require"] = "advise"
    matches_at_once: int = Field(default=1, ge=1, le=64)
    grace_s: float = Field(default=120, ge=0, le=_WEEK_S)
    rated: bool = True
    sealed: bool = True

    @field_validator("start", mode="before")
    @classmethod
    def _start_is_a_word_or_a_time(cls, start: object) -> object:
        if start in ("when_ready", "manual"):
            return start
        try:
            return TypeAdapter(AwareDatetime).validate_strings(str(start), strict=True)
        except ValueError:
            choices = "when_ready, manual, or a time with its zone such as 2031-05-04T19:00:00Z"
            raise ValueError(f"should be {choices}") from None

    @field_validator("clock", mode="before")
    @classmethod
    def _clock_is_one(cls, clock: object) -> object:
        return Clock.model_validate({} if clock is None else clock).model_dump(exclude_unset=True)

    def resolved(self) -> Self:
        """Checked against the game, which can be slow, and with the defaults filled in."""
        game = get_game(self.game)
        config = game.read_config(self.config)
        seats = self.seats or game.seat_range(config).default
        game.check_seat_count(config, seats)
        chosen = self.format or ("round_robin" if seats == 2 else "tables")
        if seats > MAX_SEATS:
            raise Refusal("bad_config", f"a tournament's matches have at most {MAX_SEATS} seats")
        if (chosen == "tables") == (seats == 2):
            fitting = "round_robin, swiss or knockout" if seats == 2 else "tables"
            raise Refusal("bad_config", f"with {seats} seats the format is {fitting}, not {chosen}")
        for name, formats in _FORMATS_WITH.items():
            if (
                chosen not in formats
                and getattr(self, name) != TournamentSettings.model_fields[name].default
            ):
                raise Refusal("bad_config", f"{name} is for {' and '.join(formats)}, not {chosen}")
        if self.deadline and not isinstance(self.start, str) and self.start < self.deadline:
            raise Refusal("bad_config", "the start is before the deadline")
        usual = _DEFAULT_TIE_BREAKS[chosen]
        tie_breaks = usual if self.tie_breaks is None else list(dict.fromkeys(self.tie_breaks))
        if chosen == "tables" and not set(tie_breaks) <= set(usual):
            raise Refusal("bad_config", f"the tie-breaks of tables are {' and '.join(usual)}")
        return self.model_copy(update={"seats": seats, "format": chosen, "tie_breaks": tie_breaks})

    @property
    def table_size(self) -> int:
        assert self.seats is not None
        return self.seats

    @property
    def ranking(self) -> list[str]:
        """What the standings are ordered by, the most important first."""
        return ["stage" if self.format == "knockout" else "points", *(self.tie_breaks or ())]

    def check_size(self, entrants: int) -> None:
        if entrants > MAX_ENTRANTS:
            raise Refusal("bad_request", f"a tournament has at most {MAX_ENTRANTS} entrants")
        rounds = entrants - 1 if self.format == "round_robin" else self.rounds or 8
        if (matches := entrants * rounds // 2 * self.games) > MAX_MATCHES:
            raise Refusal(
                "bad_request", f"that makes {matches} matches; the limit is {MAX_MATCHES}"
            )
