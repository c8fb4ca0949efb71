"""A match as it is stored, its result, and who asks about it."""

import hashlib
import secrets
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property, lru_cache
from typing import Annotated, Any, Literal, NamedTuple, TypeAlias

import orjson
from pydantic import BaseModel, ConfigDict, Field

from fogline_engines import Arena, Clock, Config, Game, Seed, State, Viewer, get_game
from fogline_server.errors import Refusal
from fogline_server.store.contests.setup_seals import SETUPS
from fogline_server.store.players import Player

HOUSE = "house:"
#: Before a bot's name in a lobby, it asks for the bot's active submission.
UPLOADED = "uploaded:"
#: As JSON. Reading larger options takes too long for the event loop.
LARGE_OPTIONS_BYTES = 16_384
_ID_ALPHABET = "0123456789abcdefghjkmnpqrstvwxyz"

ForfeitCause: TypeAlias = Literal["resigned", "timeout"]
Seal: TypeAlias = Literal["tournament", "setups"]
Status: TypeAlias = Literal["live", "finished", "aborted"]

#: Marks a field that only a series has.
IN_A_SERIES = Field(exclude_if=lambda value: value is None)


def new_id() -> str:
    return "".join(secrets.choice(_ID_ALPHABET) for _ in range(12))


def derived_id(purpose: str) -> str:
    """An id that is the same wherever it is made for this purpose."""
    return "".join(
        _ID_ALPHABET[byte % 32] for byte in hashlib.sha256(purpose.encode()).digest()[:12]
    )


def brief_config(config: dict[str, Any]) -> dict[str, Any]:
    """The options that lists show. A map or a card set would make them too large."""
    return {name: value for name, value in config.items() if not isinstance(value, dict | list)}


def stored_config(game: Game[Any], config: dict[str, Any]) -> Config:
    """Read options that have been checked before. A large map takes a second, so a reader thread
    does it first, and the writer and the event loop find it done."""
    return _read_config(game, orjson.dumps(config))


@lru_cache(maxsize=8)
def _read_config(game: Game[Any], text: bytes) -> Config:
    config: Config = game.read_config(orjson.loads(text))
    return config


def house_bot_name(player: str) -> str | None:
    return player.removeprefix(HOUSE) if player.startswith(HOUSE) else None


class GivenSeat(NamedTuple):
    """An uploaded bot's seat, which a runner was given to play."""

    match: str
    seat: int


@dataclass(frozen=True, slots=True)
class Caller:
    """A player, the organizer, or nobody in particular."""

    player: str | None = None
    organizer: bool = False
    #: The hash of a person's cookie.
    session: str | None = field(default=None, repr=False)
    #: A runner runs this bot, and is believed about its moves' times.
    via_runner: bool = False
    #: A runner of uploaded bots has this seat, and no other of the player's rights.
    given: GivenSeat | None = None

    @property
    def is_person(self) -> bool:
        return self.session is not None

    def may_act_for(self, player: Player) -> bool:
        own = self.player in (player.name, *player.authors)
        return (own and not player.suspended) or self.organizer


class Result(BaseModel):
    """Each list has an entry for each seat. An aborted match has no lists."""

    ranks: list[int] | None = None
    scores: list[int | float] | None = None
    sides: list[int] | None = None
    forfeits: list[ForfeitCause | None] | None = None
    reason: Literal["played_out", "aborted"] | ForfeitCause
    #: For each match of a series, the players' scores in it.
    games: Annotated[list[list[int | float]] | None, IN_A_SERIES] = None
    #: Only where the game's score is what counts: the lowest and the highest that there can be.
    score_range: list[int | float] | None = Field(default=None, exclude_if=lambda it: it is None)

    @property
    def status(self) -> Status:
        return "aborted" if self.reason == "aborted" else "finished"


class MatchSummary(BaseModel):
    """What lists show of a match, and its seed, which they show once it is over."""

    model_config = ConfigDict(hide_input_in_errors=True)  # or a log could get the seed

    id: str
    game: str
    rules_version: int
    players: list[str]
    seed: str = Field(repr=False)
    seed_chosen: bool = False
    rated: bool = False
    open_view: bool = False
    #: A tournament whose secrets, such as decks, the match holds, or `SETUPS` for setups that are
    #: in use. Until that ends, the match shows no more than it did while live.
    sealed_by: str | None = None
    games: Annotated[int | None, IN_A_SERIES] = None
    #: By seat, the number of the submission that a runner plays there. None if no seat has one.
    submissions: list[int | None] | None = None
    clocks: list[Clock]
    #: Whose lobby it was. None for the organizer's, a ladder's and a tournament's.
    creator: str | None = Field(default=None, exclude=True)
    #: What the organizer said, who aborted it.
    abort_reason: str | None = Field(default=None, exclude=True)
    public_config: dict[str, Any]
    created_at: datetime
    ended_at: datetime | None = None
    result: Result | None = None

    @property
    def status(self) -> Status:
        return self.result.status if self.result else "live"

    @property
    def sealed(self) -> Seal | None:
        if not self.sealed_by:
            return None
        return "setups" if self.sealed_by == SETUPS else "tournament"

    @property
    def revealed_seed(self) -> str | None:
        """With the cards that were seen, the seed of a sealed match would reveal the others."""
        return self.seed if self.result and not self.sealed_by else None

    @property
    def payer(self) -> str:
        """Whose share of the server's workers its house bots and slow steps take."""
        players = (name for name in self.players if not house_bot_name(name))
        return self.creator or next(players, HOUSE)

    def submission_in(self, seat: int) -> int | None:
        return self.submissions[seat] if self.submissions else None

    def seat_of(self, caller: Caller) -> int | None:
        if caller.given:
            return caller.given.seat if caller.given.match == self.id else None
        if caller.player not in self.players:
            return None
        seat = self.players.index(caller.player)
        # With the bot's token, its authors could otherwise play the seat in its submission's place.
        return None if self.submission_in(seat) and not self.result else seat

    def own_viewers(self, caller: Caller) -> list[Viewer]:
        """The viewers that are always open to `caller`."""
        seat = self.seat_of(caller)
        return ["public"] if seat is None else [seat, "public"]


class Match(MatchSummary):
    """All that is needed to start play."""

    config: dict[str, Any] = Field(repr=False)
    setups: list[Any] = Field(repr=False)
    #: A command may play a series in parts, one on each core. This part's seeds begin at that
    #: match's. No server stores such a part.
    first_member: int = Field(default=0, exclude=True)

    @cached_property
    def engine(self) -> Game[Any]:
        return get_game(self.game, self.rules_version)

    @cached_property
    def game_config(self) -> Config:
        return stored_config(self.engine, self.config)

    @cached_property
    def options_size(self) -> int:
        return len(orjson.dumps(self.config))

    @property
    def has_large_options(self) -> bool:
        return self.options_size > LARGE_OPTIONS_BYTES

    def __getstate__(self) -> dict[Any, Any]:
        """A worker process looks up its own engine, and reads the options itself."""
        stored = {name: getattr(self, name) for name in type(self).model_fields}
        return super().__getstate__() | {"__dict__": stored}

    def told_config(self) -> dict[str, Any]:
        """The public config, made again: a file's own copy of it is not among what is verified."""
        return self.engine.public_config(self.game_config, Seed.of(self.seed))

    def to_row(self) -> dict[str, Any]:
        return self.model_dump() | {"status": self.status, "creator": self.creator}

    def start_in(self, arena: Arena | Game[Any]) -> State:
        """The opening state of a single match."""
        return arena.start(self.game_config, Seed.of(self.seed), self.setups)


def unknown_match(match_id: str) -> Refusal:
    return Refusal("unknown_match", f"there is no match {match_id[:64]!r}")
