"""What an organizer decides about a tournament."""

import re
from typing import Annotated, Any, Literal, Self, TypeAlias

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, TypeAdapter, field_validator

from fogline_engines import Clock, game_names, get_game
from fogline_engines.core.registry import is_installed
from fogline_server.errors import Refusal
from fogline_server.offered_games import check_ranked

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
    "groups": ("round_robin",),
    "knockout_of": ("round_robin", "swiss"),
}


def as_keyword(word: object) -> object:
    """People write "Round Robin" for round_robin."""
    return re.sub(r"[\s-]+", "_", word.strip().casefold()) if isinstance(word, str) else word


def _usual_format(seats: int) -> Format:
    return "round_robin" if seats == 2 else "tables"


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
    groups: int = Field(default=1, ge=1, le=MAX_ENTRANTS // 2)
    #: So many of the best go on to a second stage, which is a knockout.
    knockout_of: int | None = Field(default=None, ge=2, le=MAX_ENTRANTS)
    #: Each entrant's matches against each baseline. By default, one from each seat.
    baseline_games: int | None = Field(default=None, ge=1, le=1000)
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

    @field_validator("game", mode="before")
    @classmethod
    def _game_in_any_case(cls, game: object) -> object:
        if game in (installed := game_names()):
            return game
        if isinstance(keyword := as_keyword(game), str) and is_installed(keyword):
            return keyword
        return next((name for name in installed if as_keyword(name) == as_keyword(game)), game)

    @field_validator("format", "seeding", "entry_check", "tie_breaks", mode="before")
    @classmethod
    def _keywords_in_any_case(cls, given: object) -> object:
        return [*map(as_keyword, given)] if isinstance(given, list) else as_keyword(given)

    @field_validator("start", mode="before")
    @classmethod
    def _start_is_a_word_or_a_time(cls, start: object) -> object:
        if as_keyword(start) in ("when_ready", "manual"):
            return as_keyword(start)
        try:
            return TypeAdapter(AwareDatetime).validate_strings(str(start), strict=True)
        except ValueError:
            choices = "when_ready, manual, or a time with its zone such as 2031-05-04T19:00:00Z"
            raise ValueError(f"should be {choices}") from None

    @field_validator("clock", mode="before")
    @classmethod
    def _clock_is_one(cls, clock: object) -> object:
        if isinstance(clock, dict):
            clock = {name: as_keyword(value) for name, value in clock.items()}
        return Clock.model_validate({} if clock is None else clock).model_dump(exclude_unset=True)

    def resolved(self) -> Self:
        """Checked against the game, which can be slow, and with the defaults filled in."""
        game = get_game(self.game)
        check_ranked(game.name)
        config = game.read_config(self.config)
        seats = self.seats or game.seat_range(config).default
        game.check_seat_count(config, seats)
        chosen = self.format or _usual_format(seats)
        if seats > MAX_SEATS:
            raise Refusal("bad_config", f"a tournament's matches have at most {MAX_SEATS} seats")
        if (chosen == "tables") == (seats == 2):
            fitting = "round_robin, swiss or knockout" if seats == 2 else "tables"
            raise Refusal("bad_config", f"with {seats} seats the format is {fitting}, not {chosen}")
        for name in self._unfit_for(chosen):
            formats = " and ".join(_FORMATS_WITH[name])
            raise Refusal("bad_config", f"{name} is for {formats}, not {chosen}")
        if self.deadline and not isinstance(self.start, str) and self.start < self.deadline:
            raise Refusal("bad_config", "the start is before the deadline")
        usual = _DEFAULT_TIE_BREAKS[chosen]
        tie_breaks = usual if self.tie_breaks is None else list(dict.fromkeys(self.tie_breaks))
        if chosen == "tables" and not set(tie_breaks) <= set(usual):
            raise Refusal("bad_config", f"the tie-breaks of tables are {' and '.join(usual)}")
        return self.model_copy(update={"seats": seats, "format": chosen, "tie_breaks": tie_breaks})

    def changed(self, changes: dict[str, Any]) -> "TournamentSettings":
        """Resolved anew. What only suited the former game or format goes back to its default."""
        kept = self.model_dump(exclude=set(changes))
        new = TournamentSettings.model_validate(kept | changes)
        outdated = {"seats", "config"} if new.game != self.game else set()
        if self.tie_breaks == _DEFAULT_TIE_BREAKS.get(self.format or "tables"):
            outdated.add("tie_breaks")

        def without(names: set[str]) -> TournamentSettings:
            still = {name: value for name, value in kept.items() if name not in names}
            return TournamentSettings.model_validate(still | changes)

        new, game = without(outdated), get_game(new.game)
        seats = new.seats or game.seat_range(game.read_config(new.config)).default
        if (seats == 2) != (self.seats == 2):
            outdated |= {"format", "tie_breaks"}
        chosen = without(outdated).format or _usual_format(seats)
        outdated.update(new._unfit_for(chosen))
        outdated.update(without(outdated)._unfit_for(chosen))  # best_of goes with knockout_of
        return without(outdated).resolved()

    def _unfit_for(self, chosen: Format) -> list[str]:
        return [
            name
            for name, formats in _FORMATS_WITH.items()
            if chosen not in formats
            and getattr(self, name) != TournamentSettings.model_fields[name].default
            and not (name == "best_of" and self.knockout_of)
        ]

    @property
    def table_size(self) -> int:
        assert self.seats is not None
        return self.seats

    @property
    def knockout_stage(self) -> int | None:
        return 1 if self.format == "knockout" else 2 if self.knockout_of else None

    @property
    def has_group_tables(self) -> bool:
        """Whether the first stage has standings of its own, apart from the final ones."""
        return self.groups > 1 or bool(self.knockout_of)

    @property
    def group_ranking(self) -> list[str]:
        """What the first stage is ordered by, the most important first."""
        return ["stage" if self.format == "knockout" else "points", *(self.tie_breaks or ())]

    @property
    def ranking(self) -> list[str]:
        """What the standings are ordered by."""
        if not self.has_group_tables:
            return self.group_ranking
        return [*["stage"] * bool(self.knockout_of), "place", *["share"] * (self.groups > 1)]

    @property
    def baseline_legs(self) -> int:
        return self.baseline_games or self.table_size

    def check_size(self, entrants: int, baselines: int = 0) -> None:
        if entrants > MAX_ENTRANTS:
            raise Refusal("bad_request", f"a tournament has at most {MAX_ENTRANTS} entrants")
        ranked = entrants - baselines
        rounds = (ranked - 1) // self.groups if self.format == "round_robin" else self.rounds or 8
        matches = ranked * rounds // 2 * self.games + ranked * baselines * self.baseline_legs
        if matches > MAX_MATCHES:
            raise Refusal(
                "bad_request", f"that makes {matches} matches; the limit is {MAX_MATCHES}"
            )
