"""Ladder matches for uploaded bots, among themselves and against players who are connected."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime

import sqlalchemy as sa

from fogline_engines import get_game
from fogline_server.contests.ladder.grouping import smallest_table
from fogline_server.contests.ladder.matchmaker import Seek, queued_player, seat_table
from fogline_server.contests.ladder.priority import Contender, table_for
from fogline_server.contests.ladder.ratings import Rating, new_version
from fogline_server.contests.seating import SeatedPlayer
from fogline_server.errors import Refusal
from fogline_server.matches.bus import Bus
from fogline_server.matches.model import HOUSE, Match
from fogline_server.offered_games import OfferedGames, why_unranked
from fogline_server.rates import RateLimiter
from fogline_server.runners.dispatch.slots import Slots
from fogline_server.settings import Settings
from fogline_server.store import players
from fogline_server.store.contests import seeks, versions
from fogline_server.store.database import Database
from fogline_server.store.submissions import uploaded_bots
from fogline_server.submissions import policy

#: Connected players need no slot to meet each other, so they get this long to do that.
CONNECTED_FIRST_S = 1
#: After a rest, this many seconds' worth of the ladders' pace may start at once.
BURST_S = 180


@dataclass
class _Field:
    """One ladder."""

    idle: list[Contender] = field(default_factory=list)
    #: Also those who are playing.
    everyone: list[Contender] = field(default_factory=list)
    seeks: dict[str, Seek] = field(default_factory=dict)


class UploadedLadders:
    def __init__(
        self, database: Database, bus: Bus, settings: Settings, games: OfferedGames
    ) -> None:
        self._database, self._bus, self._settings, self._games = database, bus, settings, games
        self._pace: int | None = None
        self._limiter: RateLimiter | None = None

    async def pair(self, slots: Slots) -> None:
        if slots.free <= 0 or not await self._follow_the_pace():
            return
        fields = await self._database.read(_fields, self._games)
        queue = [(each, game) for game, ladder in fields.items() for each in ladder.idle]
        queue.sort(key=lambda entry: (entry[0].is_person, entry[0].urgency), reverse=True)
        seated: set[tuple[str, str]] = set()
        for first, game in queue:
            if slots.free <= 0 or (self._limiter and not self._limiter.allows("")):
                return
            if (first.name, game) in seated or (
                first.is_person and not slots.has_room_for_a_friendly
            ):
                continue
            ladder = fields[game]
            if table := _table(game, first, ladder):
                seated.update((each.name, game) for each in table[0])
                ladder.idle = [each for each in ladder.idle if (each.name, game) not in seated]
                await self._seat(game, *table, ladder, slots)

    async def _follow_the_pace(self) -> bool:
        """Whether it allows another match now."""
        pace = (await self._database.read(policy.current, self._settings)).ladder_pace
        if pace != self._pace:
            self._pace, self._limiter = pace, None
            if pace:
                burst = max(pace * BURST_S // 3600, 1)
                self._limiter = RateLimiter("ladder matches", burst, per_second=pace / 3600)
        return self._limiter.allows("") if self._limiter else pace is None

    async def _seat(
        self, game: str, table: Sequence[Contender], house_seats: int, ladder: _Field, slots: Slots
    ) -> None:
        connected = [ladder.seeks[each.name] for each in table if not each.submission]
        if not all([await self._bus.has_subscriber(seek["address"]) for seek in connected]):
            return
        uploaded = [each.name for each in table if each.submission]
        house = [SeatedPlayer(HOUSE + get_game(game).default_house_bot)] * house_seats

        def others(connection: sa.Connection) -> list[SeatedPlayer]:
            rows = [uploaded_bots.get(connection, bot, game) for bot in uploaded]
            if not all(row and row["active"] for row in rows):
                raise Refusal("unavailable", "a bot has just left its ladder")
            own = [
                SeatedPlayer(r["bot"], setup=r["setup"], submission=r["active"]) for r in rows if r
            ]
            return own + house

        def assign(connection: sa.Connection, match: Match) -> None:
            slots.assign(connection, match, "friendly" if table[0].is_person else "ladder")
            for bot in uploaded:
                uploaded_bots.amend(connection, bot, game, last_match=match.id)

        if (
            await seat_table(self._database, self._bus, game, connected, others, assign)
            and self._limiter
        ):
            self._limiter.spend("")


def _table(game: str, first: Contender, ladder: _Field) -> tuple[list[Contender], int] | None:
    """Its players, and how many house bots join them."""
    engine = get_game(game)
    seats = engine.seat_range(engine.config_model())
    table = table_for(first, ladder.idle, seats.default)
    if len(table) == seats.default:
        return table, 0
    if len(table) < len(table_for(first, ladder.everyone, seats.default)):
        return None  # those who are missing are playing, and will be free soon
    if not any(each.submission for each in table):
        return None
    if len(table) >= smallest_table(seats):
        return table, 0
    # The ladder is too small for a table, and a new version should still get its first results.
    return (table, seats.default - len(table)) if first.submission and first.provisional else None


def _fields(connection: sa.Connection, games: OfferedGames) -> dict[str, _Field]:
    warm = [name for name in games.warm if not why_unranked(name)]
    rows = [row for row in uploaded_bots.on_ladders(connection) if row["game"] in warm]
    if not rows:
        return {}
    played = {row["game"] for row in rows}
    seeking = [seek for seek in seeks.everyone(connection) if seek["game"] in played]
    names = {row["bot"] for row in rows} | {seek["player"] for seek in seeking}
    known = {n: p for n, p in players.by_id(connection, names).items() if not p.suspended}
    busy, now = seeks.playing(connection), datetime.now(UTC)
    fields: dict[str, _Field] = defaultdict(_Field)

    def add(game: str, contender: Contender, *, is_ready: bool = True) -> None:
        fields[game].everyone.append(contender)
        if is_ready and (game, contender.name) not in busy:
            fields[game].idle.append(contender)

    for seek in seeking:
        if player := known.get(seek["player"]):
            queued = queued_player({**seek, "behind": frozenset((player.name, *player.authors))})
            rating = Rating.model_validate(seek["rating"] or {"player": player.name})
            own = {"sigma": rating.sigma, "provisional": rating.provisional}
            fields[seek["game"]].seeks[player.name] = seek
            contender = Contender(**vars(queued), **own, is_person=player.is_person)  # type: ignore[arg-type]
            add(seek["game"], contender, is_ready=queued.waited_s > CONNECTED_FIRST_S)
    for row in rows:
        # While a bot is connected to a ladder, its submission rests.
        if (bot := known.get(row["bot"])) and bot.name not in fields[row["game"]].seeks:
            add(row["game"], _uploaded(row, frozenset((bot.name, *bot.authors)), now))
    return fields


def _uploaded(row: sa.RowMapping, behind: frozenset[str], now: datetime) -> Contender:
    if row["rating"]:
        rating = Rating.model_validate(row["rating"])
    else:
        last = row["last_rating"] and Rating.model_validate(row["last_rating"])
        rating = new_version(row["bot"], versions.of_submission(row["active"]), last)
    ended_at = row["ended_at"] or (now if row["last_table"] else None)
    return Contender(
        name=row["bot"],
        behind=behind,
        mu=rating.mu,
        waited_s=max((now - ended_at).total_seconds(), 0) if ended_at else math.inf,
        last_opponents=frozenset(row["last_table"] or ()),
        sigma=rating.sigma,
        provisional=rating.provisional,
        submission=row["active"],
    )
