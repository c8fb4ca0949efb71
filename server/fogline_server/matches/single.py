"""The ordinary kind of match: one playing of a game."""

import logging
from typing import Any

import sqlalchemy as sa

from fogline_client.wire import Message
from fogline_engines import Clock, Config, Game, Seed, State, Viewer
from fogline_engines.core.selfplay import warm_up_for
from fogline_server.matches.commands import Request
from fogline_server.matches.kind import MatchKind
from fogline_server.matches.model import Caller, Match, MatchSummary, house_bot_name
from fogline_server.matches.referee.audience import viewless_end
from fogline_server.matches.referee.policy import MAX_ACTION_BYTES, json_checksum
from fogline_server.matches.referee.records import Records, StoredLog, Transcript
from fogline_server.matches.referee.referee import Referee
from fogline_server.store import matches
from fogline_server.store.database import Database
from fogline_server.store.players import Player

log = logging.getLogger("fogline")

_HOW_LONG = {
    None: "until the match ends",
    "tournament": "until its tournament ends",
    "setups": "while a player still uses the setup, such as a deck, that it brought to this match",
}


class SingleMatch(MatchKind):
    steps_on_thread = plays_house_bots = has_large_frames = False

    def check_proposal(self, game: Game[Any], *, open_view: bool, has_people: bool) -> None:
        pass

    def check_player(self, player: Player) -> None:
        pass

    def check_quota(self, connection: sa.Connection, match: Match, creator: str | None) -> None:
        pass

    def default_clock(self, game: Game[Any]) -> Clock:
        return game.clock

    def public_config(self, game: Game[Any], config: Config, seed: Seed) -> dict[str, Any]:
        return game.public_config(config, seed)

    def warm_up(self, match: Match, device: str) -> None:
        warm_up_for(match.engine, list(map(house_bot_name, match.players)), device)

    def start(self, match: Match, device: str = "cpu") -> State:
        return match.start_in(match.engine)

    def viewers_for(self, match: MatchSummary, caller: Caller) -> list[Viewer]:
        house_only = all(map(house_bot_name, match.players))
        is_open = not match.sealed_by and (match.result or match.open_view or house_only)
        if caller.organizer or is_open:
            return [*range(len(match.players)), "public", "full"]
        return match.own_viewers(caller)

    def why_hidden(self, match: MatchSummary, viewer: Viewer) -> str:
        return f"viewer {viewer} is hidden from you {_HOW_LONG[match.sealed]}"

    def checksum(self, action: object) -> int:
        return json_checksum(action, MAX_ACTION_BYTES)

    def start_fields(self, state: State, seat: int | None) -> Message:
        return {}

    def read_log(self, database: Database, connection: sa.Connection, match_id: str) -> Records:
        return StoredLog(*matches.whole_log(connection, match_id))

    def answer_after_end(self, transcript: Transcript, request: Request) -> list[Message]:
        match, records = transcript
        assert match.result is not None
        try:
            referee = Referee(match, self, self.start(match), records)
            referee.handle(request, now=0)
        except Exception:
            log.exception("match %s cannot be played again", match.id)
            return [viewless_end(match, match.result), *filter(None, [request.answer()])]
        return [message for _, message in referee.take_outcome().messages]

    def check_replayable(self, match: MatchSummary) -> None:
        pass
