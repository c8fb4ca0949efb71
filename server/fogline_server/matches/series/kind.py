"""A series as a kind of match. One state holds a batch, with a row for each of its matches."""

import zlib
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import sqlalchemy as sa

from fogline_client.wire import Message
from fogline_engines import Clock, Config, Game, Seed, State, Viewer
from fogline_engines.core.selfplay import warm_up_other_bots
from fogline_engines.training.series import SeriesState, batch_type_of
from fogline_server.errors import Refusal
from fogline_server.matches.commands import Request, Unwatch, Watch
from fogline_server.matches.kind import MatchKind
from fogline_server.matches.model import Caller, Match, MatchSummary, house_bot_name
from fogline_server.matches.referee.audience import viewless_end
from fogline_server.matches.referee.policy import MAX_ACTION_BYTES, json_checksum
from fogline_server.matches.referee.records import Records, Transcript
from fogline_server.matches.series.members import member_id
from fogline_server.matches.series.quota import check_quota
from fogline_server.matches.series.streamed_log import StreamedLog
from fogline_server.store import matches
from fogline_server.store.database import Database
from fogline_server.store.players import Player

#: What each match adds to a series' default clock, for bots that play them one by one.
MOVE_MS_PER_MATCH, FIRST_MOVE_MS_PER_MATCH = 50, 200

_BOTS_ONLY = "only bots can play a series"


@dataclass(frozen=True)
class Series(MatchKind):
    #: How many matches it has.
    size: int

    steps_on_thread = plays_house_bots = has_large_frames = True

    def check_proposal(self, game: Game[Any], *, open_view: bool, has_people: bool) -> None:
        batch_type_of(game)
        if open_view:
            raise Refusal("bad_config", "a series cannot have open_view")
        if has_people:
            raise Refusal("bad_config", _BOTS_ONLY)

    def check_player(self, player: Player) -> None:
        if player.is_person:
            raise Refusal("forbidden", _BOTS_ONLY)

    def check_quota(self, connection: sa.Connection, match: Match, creator: str | None) -> None:
        check_quota(connection, self.size, match.players, creator)

    def default_clock(self, game: Game[Any]) -> Clock:
        return Clock(
            move_ms=game.clock.move_ms + self.size * MOVE_MS_PER_MATCH,
            bank_ms=game.clock.bank_ms,
            first_move_ms=game.clock.first_move_ms + self.size * FIRST_MOVE_MS_PER_MATCH,
        )

    def public_config(self, game: Game[Any], config: Config, seed: Seed) -> dict[str, Any]:
        """What depends on a seed differs between its matches, and comes with `start`."""
        return game.public_config(config, None)

    def warm_up(self, match: Match, device: str) -> None:
        """The series compiles its own kernels while no clock runs."""
        warm_up_other_bots(match.engine, list(map(house_bot_name, match.players)))

    def start(self, match: Match, device: str = "cpu") -> State:
        seed, house_bots = Seed.of(match.seed), list(map(house_bot_name, match.players))
        game, config = match.engine, match.game_config
        return SeriesState(game, config, seed, self.size, house_bots, device, match.first_member)

    def viewers_for(self, match: MatchSummary, caller: Caller) -> list[Viewer]:
        """Its views are megabytes, so others see its matches one by one, once it is over."""
        return match.own_viewers(caller)

    def why_hidden(self, match: MatchSummary, viewer: Viewer) -> str:
        return "a series shows that match by match, once it is over"

    def checksum(self, action: object) -> int:
        max_bytes = MAX_ACTION_BYTES * self.size
        if self.size > 1 and isinstance(action, np.ndarray) and action.nbytes <= max_bytes:
            return zlib.crc32(action.tobytes())  # writing it as JSON costs as much as playing it
        return json_checksum(action, max_bytes)

    def start_fields(self, state: State, seat: int | None) -> Message:
        assert isinstance(state, SeriesState)
        if seat is None:
            return {"games": self.size}
        return {"games": self.size, "seats": state.seats[seat], "configs": state.configs}

    def read_log(self, database: Database, connection: sa.Connection, match_id: str) -> Records:
        read = partial(database.read_blocking, matches.log, match_id)
        return StreamedLog(read, matches.log_length(connection, match_id))

    def answer_after_end(self, transcript: Transcript, request: Request) -> list[Message]:
        """It is too long to replay for an answer, so its `end` has no view."""
        match = transcript.match
        assert match.result is not None
        late = not isinstance(request.command, Watch | Unwatch)
        answer = request.answer(Refusal("stale_turn", "the series is over") if late else None)
        return [viewless_end(match, match.result), *filter(None, [answer])]

    def check_replayable(self, match: MatchSummary) -> None:
        first, last = member_id(match.id, 0), member_id(match.id, self.size - 1)
        raise Refusal("conflict", f"this is a series; once it ends, ask for {first} to {last}")
