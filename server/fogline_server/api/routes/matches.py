import asyncio
from datetime import datetime
from typing import Annotated, Any, Literal

from fastapi import Header, Query, Request, Response
from pydantic import BaseModel, StringConstraints

from fogline_client.wire import MSGPACK_MEDIA_TYPE
from fogline_engines import Clock, Seed, Viewer
from fogline_server.api.limits import REPLAY_COST
from fogline_server.api.requests import Body, new_router
from fogline_server.api.services import REPLAY_LIMITED, Anyone, Organizer, OwnAllowance, Site
from fogline_server.contests.ladder.leaderboard import objections
from fogline_server.contests.tournament.results.match_places import MatchPlace, match_places
from fogline_server.errors import Refusal
from fogline_server.manual.pages import without_links
from fogline_server.matches.aborting import abort
from fogline_server.matches.absences import Absence, absences
from fogline_server.matches.kinds import kind_of
from fogline_server.matches.model import (
    IN_A_SERIES,
    Caller,
    MatchSummary,
    Result,
    Seal,
    Status,
    brief_config,
)
from fogline_server.matches.replays import file as replay
from fogline_server.matches.replays.frames import timed_moves
from fogline_server.matches.replays.pages import Showing
from fogline_server.matches.seals import as_seated
from fogline_server.notes.turns import placed_json
from fogline_server.store import matches

router = new_router("matches")

MAX_QUERY_INTEGER = 2**31 - 1


class PublicMatch(BaseModel):
    id: str
    game: str
    rules_version: int
    players: list[str]
    #: By seat, the number of the submission that plays there. None if no seat has one.
    submissions: list[int | None] | None
    status: Status
    result: Result | None
    #: If the organizer aborted it.
    abort_reason: str | None
    #: What keeps it from showing, once it is over, more than it did while live.
    sealed: Seal | None
    config: dict[str, Any]
    clocks: list[Clock]
    rated: bool
    #: Why it moves no rating, although it is `rated`.
    not_counted: str | None = None
    games: Annotated[int | None, IN_A_SERIES]
    seed_hash: str
    seed_chosen: bool
    seed: str | None
    viewers: list[Viewer]
    created_at: datetime
    ended_at: datetime | None
    #: Where it belongs, if a tournament made it.
    tournament: MatchPlace | None = None


class Reason(Body):
    reason: Annotated[
        str,
        StringConstraints(
            strip_whitespace=True, min_length=1, max_length=500, pattern=r"^[^\x00]*$"
        ),
    ]


class Aborted(BaseModel):
    matches: list[str]


class MatchPage(BaseModel):
    matches: list[PublicMatch]
    next: int | None


class Frame(BaseModel):
    frame: int
    view: dict[str, Any]
    step: int | None = None
    #: If it was asked for: the view in words, or None if the game has none for it.
    text: str | None = None
    #: If asked for, and the game works things out for a seat.
    deduced: Any = None


class TimedMove(BaseModel):
    step: int
    seat: int
    ms: int
    by: Literal["player", "timeout", "stand_in"]
    #: If it was asked for. None while the other moves of its step are awaited.
    label: str | None = None


class Rules(BaseModel):
    #: None if the game has no text.
    html: str | None


class TurnNotes(BaseModel):
    turn: int
    frame: int
    #: None while the match is sealed.
    step: int | None
    text: str = ""
    printed: str = ""
    plots: dict[str, float] = {}
    marks: list[dict[str, Any]] = []
    heat: list[dict[str, Any]] = []
    cut: bool = False


class SeatNotes(BaseModel):
    seat: int
    turns: list[TurnNotes]


class OwnNotes(BaseModel):
    seats: list[SeatNotes]


class FramePage(BaseModel):
    frames: list[Frame]
    next: int | None


@router.get("/matches")
async def list_matches(
    site: Site,
    caller: Anyone,
    game: str | None = None,
    player: str | None = None,
    status: Status | None = None,
    before: Annotated[int | None, Query(ge=0, le=MAX_QUERY_INTEGER)] = None,
    limit: Annotated[int, Query(ge=1, le=200)] = 50,
) -> MatchPage:
    found, following = await site.archive.page(game, player, status, before, limit)
    for match in found:
        match.public_config = brief_config(match.public_config)
        if match.result:
            match.result.games = None
    return MatchPage(matches=await _with_contests(site, found, caller), next=following)


@router.get("/matches/{match_id}")
async def get_match(match_id: str, site: Site, caller: Anyone) -> PublicMatch:
    match = await site.archive.summary(match_id)
    return (await _with_contests(site, [match], await _as_viewer(site, match, caller)))[0]


@router.get("/matches/{match_id}/frames", response_model=FramePage)
async def get_frames(
    match_id: str,
    site: Site,
    caller: Anyone,
    allowance: OwnAllowance,
    viewer: int | Literal["public", "full"] = "public",
    first: Annotated[int, Query(alias="from", ge=0, le=MAX_QUERY_INTEGER)] = 0,
    limit: Annotated[int, Query(ge=1, le=1000)] = 200,
    text: bool = False,
    deduced: bool = False,
    accept: Annotated[str, Header(include_in_schema=False)] = "",
) -> Response:
    async with allowance.replay_slot():
        match = await site.archive.summary(match_id)
        kind, as_msgpack = kind_of(match), MSGPACK_MEDIA_TYPE in accept
        kind.check_viewer(match, await _as_viewer(site, match, caller), viewer)
        if not isinstance(viewer, int):
            kind.check_replayable(match)
        # A player that comes back catches up in all its matches at once, and on their clocks.
        if match.result or viewer != match.seat_of(caller):
            allowance.request(REPLAY_COST)
        with_steps = "full" in kind.viewers_for(match, caller)
        showing = Showing(match.id, viewer, with_steps, as_msgpack, text, deduced)
        page = await site.archive.frames(match, showing, first, limit, allowance.user)
    return Response(page, media_type=MSGPACK_MEDIA_TYPE if as_msgpack else "application/json")


@router.get(
    "/matches/{match_id}/moves", response_model=list[TimedMove], dependencies=[REPLAY_LIMITED]
)
async def get_moves(
    match_id: str, site: Site, caller: Anyone, allowance: OwnAllowance, labels: bool = False
) -> Response:
    kind = kind_of(match := await site.archive.summary(match_id))
    kind.check_replayable(match)
    kind.check_viewer(match, caller, "full")
    moves = await site.archive.play_again(match_id, allowance.user, timed_moves, labels)
    return Response(moves, media_type="application/json")


@router.get("/matches/{match_id}/rules", dependencies=[REPLAY_LIMITED])
async def get_rules(match_id: str, site: Site, allowance: OwnAllowance) -> Rules:
    """As the game's text gives them for this match's options."""
    text = await site.archive.rules(match_id, allowance.user)
    return Rules(html=text and await asyncio.to_thread(without_links, text))


@router.get("/matches/{match_id}/absences")
async def get_absences(match_id: str, site: Site) -> list[Absence]:
    return await absences(site.database, site.bus, await site.archive.summary(match_id))


@router.get("/matches/{match_id}/notes", response_model=OwnNotes)
async def get_notes(match_id: str, site: Site, caller: Anyone, allowance: OwnAllowance) -> Response:
    """Those of the caller's own bots, once the match is over. Anyone else gets an empty list."""
    async with allowance.replay_slot():
        match = await site.archive.summary(match_id)
        if not (notes := await site.notes.readable(match, caller)):
            return Response(b'{"seats":[]}', media_type="application/json")
        allowance.request(REPLAY_COST)
        with_steps = "full" in kind_of(match).viewers_for(match, caller)
        placed = await site.archive.play_again(
            match_id, allowance.user, placed_json, notes, with_steps
        )
    return Response(placed, media_type="application/json")


@router.post("/matches/{match_id}/abort")
async def abort_match(match_id: str, body: Reason, site: Site, caller: Organizer) -> PublicMatch:
    if (await site.archive.summary(match_id)).result:
        raise Refusal("conflict", "the match is already over")
    await abort(site.database, site.bus, [match_id], body.reason)
    return await get_match(match_id, site, caller)


@router.post("/players/{name}/abort")
async def abort_players_matches(name: str, body: Reason, site: Site, _: Organizer) -> Aborted:
    """All that it created or has a seat in. Its open lobbies are closed too."""
    player = (await site.identities.player(name)).name
    await site.lobbies.close_all_of(player)
    ids = await site.database.read(matches.live_ids_involving, player)
    await abort(site.database, site.bus, ids, body.reason, player)
    return Aborted(matches=ids)


@router.post(
    "/replays",
    status_code=201,
    dependencies=[REPLAY_LIMITED],
    openapi_extra={"requestBody": {"required": True, "content": {replay.MEDIA_TYPE: {}}}},
)
async def open_replay_file(
    request: Request, site: Site, caller: Anyone, allowance: OwnAllowance
) -> PublicMatch:
    return _public(await site.archive.open_file(await request.body(), allowance.user), caller)


@router.get(
    "/matches/{match_id}/replay",
    response_class=Response,
    dependencies=[REPLAY_LIMITED],
    responses={200: {"content": {replay.MEDIA_TYPE: {}}}},
)
async def get_replay(
    match_id: str, site: Site, caller: Anyone, allowance: OwnAllowance
) -> Response:
    kind = kind_of(match := await site.archive.summary(match_id))
    kind.check_replayable(match)
    if match.result is None:
        raise Refusal("conflict", "the match is still live; its replay comes when it ends")
    kind.check_viewer(match, caller, "full")
    name = f"{match.game}-{match.id}{replay.SUFFIX}"
    return Response(
        await site.archive.play_again(match_id, allowance.user, replay.write_replay),
        media_type=replay.MEDIA_TYPE,
        headers={"Content-Disposition": f'attachment; filename="{name}"'},
    )


async def _as_viewer(site: Site, match: MatchSummary, caller: Caller) -> Caller:
    if match.sealed and match.result and caller.is_person:
        return await site.database.read(as_seated, match, caller)
    return caller


async def _with_contests(
    site: Site, found: list[MatchSummary], caller: Caller
) -> list[PublicMatch]:
    places = await site.database.read(match_places, [match.id for match in found])
    rated = [match.id for match in found if match.rated]
    uncounted = await site.database.read(objections, rated) if rated else {}
    shown = [_public(match, caller) for match in found]
    for match in shown:
        match.tournament = places.get(match.id)
        match.not_counted = uncounted.get(match.id)
    return shown


def _public(match: MatchSummary, caller: Caller) -> PublicMatch:
    return PublicMatch.model_validate(
        vars(match)
        | {
            "status": match.status,
            "sealed": match.sealed,
            "abort_reason": match.abort_reason if match.status == "aborted" else None,
            "config": match.public_config,
            "seed_hash": Seed.of(match.seed).sha256,
            "seed": match.revealed_seed,
            "viewers": kind_of(match).viewers_for(match, caller),
        }
    )
