"""One lobby and the rules of its seats, with no I/O."""

from collections.abc import Mapping
from datetime import UTC, datetime
from types import MappingProxyType
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field

from fogline_engines import Clock, Seed, get_game
from fogline_engines.training.series import MAX_SERIES_MATCHES
from fogline_server.errors import Refusal
from fogline_server.matches.kinds import kind_of
from fogline_server.matches.model import (
    IN_A_SERIES,
    UPLOADED,
    Caller,
    Match,
    brief_config,
    derived_id,
    house_bot_name,
    new_id,
    stored_config,
)
from fogline_server.offered_games import check_ranked
from fogline_server.store.players import Player

LobbyStatus = Literal["open", "started", "closed"]

PEOPLE_CLOCK = Clock(move_ms=60_000, bank_ms=600_000, first_move_ms=120_000)
#: A language model takes seconds or minutes for a move, and none of it is CPU time of its own.
MODEL_CLOCK = Clock(move_ms=300_000, bank_ms=1_800_000, first_move_ms=300_000, measure="wall")
_NOBODY: Mapping[str, Player] = MappingProxyType({})


class Proposal(BaseModel):
    """What a lobby's creator asks for."""

    model_config = ConfigDict(extra="forbid", strict=True)

    game: str
    seats: list[str | None] | None = Field(default=None, max_length=1000)
    config: dict[str, Any] | None = None
    clock: Clock | None = None
    rated: bool = False
    seed: str | None = None
    open_view: bool = False
    #: Makes it a series of this many matches.
    games: int | None = Field(default=None, ge=1, le=MAX_SERIES_MATCHES)
    #: For the creator's own seat.
    setup: Any = None
    #: By seat, for the others that the creator fills.
    setups: list[Any] = Field(default=[], max_length=1000)


def model_clock(chosen: Clock | None) -> Clock:
    """For a language model that Fogline runs. Times that were asked for hold for it too."""
    times = chosen.model_dump(exclude_unset=True, exclude={"measure"}) if chosen else {}
    return MODEL_CLOCK.model_copy(update=times)


class Seat(BaseModel):
    player: str | None = None
    #: A seat with a player's name on it is only reserved until it is taken.
    taken: bool = False
    person: bool = False
    setup: Any = None
    #: It is for a bot's submission, and is taken once a runner has a slot.
    uploaded: bool = False
    submission: int | None = None


class PublicLobby(BaseModel):
    id: str
    game: str
    status: LobbyStatus
    seats: list[str | None]
    reserved: list[int]
    uploaded: list[int]
    awaits_runner: bool
    config: dict[str, Any]
    clock: Clock
    people_clock: Clock
    rated: bool
    seed_chosen: bool
    hidden_config_set: bool
    open_view: bool
    games: Annotated[int | None, IN_A_SERIES]
    creator: str | None
    rematch_of: str | None
    match: str | None
    created_at: datetime


class Lobby(BaseModel):
    model_config = ConfigDict(hide_input_in_errors=True)  # or a log could get the seed

    id: str = Field(default_factory=new_id)
    created_at: datetime = Field(default_factory=lambda: datetime.now(UTC))
    status: LobbyStatus = "open"
    match: str | None = None
    #: Whether it is for whoever comes, with the game's default config and clock.
    quick: bool = False
    rematch_of: str | None = None
    #: None for the organizer.
    creator: str | None
    game: str
    seats: list[Seat]
    config: dict[str, Any] = Field(repr=False)
    public_config: dict[str, Any]
    hidden_config_set: bool
    clock: Clock
    people_clock: Clock
    rated: bool
    seed: str | None = Field(repr=False)
    open_view: bool
    games: int | None = None

    @classmethod
    def propose(
        cls, proposal: Proposal, caller: Caller, registered: Mapping[str, Player] = _NOBODY
    ) -> Self:
        """Check a proposal, which can be slow. `registered` has the registered players it names."""
        game = get_game(proposal.game)
        config = game.read_config(proposal.config or {})
        if proposal.rated:
            check_ranked(game.name)
        if proposal.rated and (proposal.seed is not None or proposal.open_view):
            raise Refusal("bad_config", "a rated lobby can have neither a seed nor open_view")
        if proposal.rated and config.fixes_hidden_part and not caller.organizer:
            raise Refusal("forbidden", "only the organizer may set hidden options in a rated lobby")
        if proposal.rated and proposal.setups and not caller.organizer:
            raise Refusal("forbidden", "only the organizer may give setups in a rated lobby")
        names = proposal.seats
        if names is None:
            names = [caller.player, *[None] * (game.seat_range(config).default - 1)]
        game.check_seat_count(config, len(names))
        seats = [_seat_for(name, caller, registered) for name in names]
        for seat, setup in zip(seats, _setups(proposal, seats, caller), strict=True):
            if house := house_bot_name(seat.player or ""):
                game.house_bot(house)
            elif seat.player and sum(other.player == seat.player for other in seats) > 1:
                raise Refusal("bad_request", f"{seat.player} can hold only one seat")
            if seat.taken:
                seat.setup = game.check_setup(config, setup)
        kind, has_people = kind_of(proposal), any(seat.person for seat in seats)
        kind.check_proposal(game, open_view=proposal.open_view, has_people=has_people)
        chosen_times = proposal.clock.model_dump(exclude_unset=True) if proposal.clock else {}
        if chosen_times.pop("measure", None) == "cpu":
            raise Refusal("bad_config", "only the bots that a runner runs are charged CPU time")
        if any(seat.uploaded for seat in seats):
            _check_for_uploaded_bots(proposal, caller)
        checked_config = config.model_dump(mode="json")
        stored_config(game, checked_config)
        return cls(
            creator=caller.player,
            game=game.name,
            seats=seats,
            config=checked_config,
            public_config=game.public_config(config),
            hidden_config_set=config.fixes_hidden_part,
            clock=kind.default_clock(game).model_copy(update=chosen_times),
            people_clock=PEOPLE_CLOCK.model_copy(update=chosen_times),
            rated=proposal.rated,
            seed=None if proposal.seed is None else Seed.of(proposal.seed).hex,
            open_view=proposal.open_view,
            games=proposal.games,
        )

    @classmethod
    def rematch(
        cls, match: Match, caller: Caller, registered: Mapping[str, Player], setup: object
    ) -> Self:
        """The same config and clocks, unrated, with a fresh seed and the seats rotated by one."""
        if not any(map(caller.may_act_for, registered.values())):
            raise Refusal("forbidden", "only those who played may ask for a rematch")
        if match.result is None:
            raise Refusal("conflict", "the match is still live")
        if match.sealed == "tournament":
            raise Refusal("conflict", "the match's setups are secret until its tournament ends")
        order = [len(match.players) - 1, *range(len(match.players) - 1)]
        names: list[str | None] = [seat_names(match)[old] for old in order]
        seats = [_seat_for(name, caller, registered) for name in names]
        proposal = Proposal(
            game=match.game,
            seats=names,
            config=match.config,
            open_view=match.open_view,
            games=match.games,
            setup=setup,
            setups=[
                match.setups[old] if s.taken else None for s, old in zip(seats, order, strict=True)
            ],
        )
        lobby = cls.propose(proposal, caller, registered)
        lobby.id, lobby.rematch_of = rematch_id(match.id), match.id
        for seat, old in zip(seats, order, strict=True):
            if seat.person:
                lobby.people_clock = match.clocks[old]
            else:
                lobby.clock = match.clocks[old].model_copy(update={"measure": None})
        return lobby

    @property
    def players(self) -> set[str]:
        """Those with a seat, taken or reserved, house bots and uploaded bots aside."""
        named = (seat.player for seat in self.seats if seat.player and not seat.uploaded)
        return {name for name in named if not house_bot_name(name)}

    @property
    def awaits_runner(self) -> bool:
        waiting = [seat for seat in self.seats if not seat.taken]
        return self.status == "open" and bool(waiting) and all(seat.uploaded for seat in waiting)

    @property
    def is_ordinary(self) -> bool:
        """Otherwise its creator could learn a setup, if only from why the options refuse it."""
        usual = get_game(self.game).config_model().model_dump(mode="json")
        return self.config == usual and self.seed is None and not self.open_view

    def check_setup(self, setup: object) -> Any:
        game = get_game(self.game)
        return game.check_setup(stored_config(game, self.config), setup)

    def take_seats_of(self, other: "Lobby") -> None:
        """Merge in a second request for the same rematch."""
        for number, seat in enumerate(other.seats if self.status == "open" else ()):
            holder = self.seats[number].player
            vacated = holder is None and seat.player not in self.players
            if seat.taken and (holder == seat.player or vacated):
                self.seats[number] = seat

    def join(self, player: Player, wanted: int | None, setup: Any) -> None:
        """Joining twice is harmless, so that a client whose answer was lost can ask again."""
        names = [seat.player for seat in self.seats]
        own = names.index(player.name) if player.name in names else None
        if wanted is not None and wanted >= len(names):
            raise Refusal("bad_request", f"this lobby has seats 0 to {len(names) - 1}")
        if own is not None and self.seats[own].uploaded:
            raise Refusal("conflict", f"{player.name} has {_seat_words(own)} as an uploaded bot")
        if own is not None and wanted not in (None, own):
            raise Refusal("conflict", f"you already have {_seat_words(own)}")
        if own is not None and self.status == "started":
            return
        self._check_open()
        kind_of(self).check_player(player)
        if own is None:
            free = [n for n, name in enumerate(names) if name is None and wanted in (None, n)]
            if not free:
                which = "every seat" if wanted is None else _seat_words(wanted)
                raise Refusal("conflict", f"{which} is taken or reserved")
            own = free[0]
        self.seats[own] = Seat(player=player.name, taken=True, person=player.is_person, setup=setup)

    def leave(self, player: str) -> None:
        self._check_open()
        if player not in self.players:
            raise Refusal("conflict", "you have no seat in this lobby")
        self.seats = [Seat() if seat.player == player else seat for seat in self.seats]
        anyone_left = any(seat.taken and seat.player in self.players for seat in self.seats)
        if self.creator is not None and not anyone_left:
            self.status = "closed"

    def close(self, caller: Caller) -> None:
        if not caller.organizer and (self.quick or caller.player != self.creator):
            raise Refusal("forbidden", "only its creator or the organizer may delete a lobby")
        self._check_open()
        self.status = "closed"

    def start_if_full(self) -> Match | None:
        if self.status != "open" or not all(seat.taken for seat in self.seats):
            return None
        game = get_game(self.game)
        config = stored_config(game, self.config)
        seed = Seed.of(self.seed) if self.seed else Seed.fresh()
        self.status, self.match = "started", new_id()
        submissions = [seat.submission for seat in self.seats]
        return Match(
            id=self.match,
            game=self.game,
            rules_version=game.rules_version,
            players=[seat.player for seat in self.seats if seat.player],
            seed=seed.hex,
            seed_chosen=self.seed is not None,
            rated=self.rated,
            open_view=self.open_view,
            games=self.games,
            submissions=submissions if any(submissions) else None,
            clocks=[self._clock_of(seat) for seat in self.seats],
            public_config=kind_of(self).public_config(game, config, seed),
            created_at=datetime.now(UTC),
            config=self.config,
            setups=[seat.setup for seat in self.seats],
        )

    def public(self, *, brief: bool = False) -> PublicLobby:
        return PublicLobby.model_validate(
            vars(self)
            | {
                "seats": [seat.player for seat in self.seats],
                "reserved": [n for n, s in enumerate(self.seats) if s.player and not s.taken],
                "uploaded": [n for n, seat in enumerate(self.seats) if seat.uploaded],
                "awaits_runner": self.awaits_runner,
                "config": brief_config(self.public_config) if brief else self.public_config,
                "seed_chosen": self.seed is not None,
            }
        )

    def _clock_of(self, seat: Seat) -> Clock:
        if seat.submission:
            return self.clock.model_copy(update={"measure": "cpu"})
        return self.people_clock if seat.person else self.clock

    def _check_open(self) -> None:
        if self.status == "started":
            raise Refusal("conflict", "every seat is taken, and the match has started")
        if self.status == "closed":
            raise Refusal("conflict", "this lobby is closed")


def rematch_id(match_id: str) -> str:
    return derived_id(f"rematch/{match_id}")


def seat_names(match: Match) -> list[str]:
    """As a proposal would name the match's seats."""
    return [
        UPLOADED + name if match.submission_in(seat) else name
        for seat, name in enumerate(match.players)
    ]


def _seat_words(seat: int) -> str:
    """True both for programs, which count seats from 0, and for pages, which count from 1."""
    place = seat + 1
    suffix = "th" if place // 10 % 10 == 1 else {1: "st", 2: "nd", 3: "rd"}.get(place % 10, "th")
    return f"the {place}{suffix} seat"


def _check_for_uploaded_bots(proposal: Proposal, caller: Caller) -> None:
    if proposal.games:
        raise Refusal("bad_config", "an uploaded bot plays no series")
    # Its authors are not asked, and a long clock would hold a runner's slot.
    if (proposal.rated or proposal.clock) and not caller.organizer:
        raise Refusal("bad_config", "a match with an uploaded bot is unrated, on the usual clock")


def _seat_for(name: str | None, caller: Caller, registered: Mapping[str, Player]) -> Seat:
    if name is None:
        return Seat()
    if player := registered.get(name):
        if name.startswith(UPLOADED):
            return Seat(player=player.name, uploaded=True)
        return Seat(player=player.name, taken=caller.may_act_for(player), person=player.is_person)
    return Seat(player=name, taken=caller.organizer or bool(house_bot_name(name)))


def _setups(proposal: Proposal, seats: list[Seat], caller: Caller) -> list[Any]:
    setups = list(proposal.setups) or [None] * len(seats)
    if len(setups) != len(seats):
        raise Refusal("bad_request", f"setups: give one for each of the {len(seats)} seats")
    if proposal.setup is not None:
        names = [seat.player for seat in seats]
        if caller.player is None or caller.player not in names:
            raise Refusal("bad_request", "a setup needs a seat of your own")
        setups[names.index(caller.player)] = proposal.setup
    for number, (seat, setup) in enumerate(zip(seats, setups, strict=True)):
        if setup is not None and not seat.taken:
            raise Refusal(
                "bad_request", f"setups: whoever takes {_seat_words(number)} brings their own"
            )
    return setups
