import asyncio
from datetime import datetime
from typing import Annotated, Any, Literal

from fastapi import Header, Query, Request, Response
from pydantic import BaseModel

from fogline_client.wire import MSGPACK_MEDIA_TYPE, to_json, to_msgpack
from fogline_engines import Clock, Seed, Viewer
from fogline_server.api.frame_pages import page_of
from fogline_server.api.requests import new_router
from fogline_server.api.services import REPLAY_LIMITED, Anyone, Site
from fogline_server.errors import Refusal
from fogline_server.matches.kinds import kind_of
from fogline_server.matches.model import (
    IN_A_SERIES,
    Caller,
    MatchSummary,
    Result,
    Status,
    brief_config,
)
from fogline_server.matches.replays import file as replay
from fogline_server.matches.replays.frames import moves_by_step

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
    config: dict[str, Any]
    clocks: list[Clock]
    rated: bool
    games: Annotated[int | None, IN_A_SERIES]
    seed_hash: str
    seed_chosen: bool
    seed: str | None
    viewers: list[Viewer]
    created_at: datetime
    ended_at: datetime | None


class MatchPage(BaseModel):
    matches: list[PublicMatch]
    next: int | None


class Frame(BaseModel):
    frame: int
    view: dict[str, Any]
    step: int | None = None


class TimedMove(BaseModel):
    step: int
    seat: int
    ms: int
    by: Literal["player", "timeout", "stand_in"]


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
    return MatchPage(matches=[_public(match, caller) for match in found], next=following)


@router.get("/matches/{match_id}")
async def get_match(match_id: str, site: Site, caller: Anyone) -> PublicMatch:
    return _public(await site.archive.summary(match_id), caller)


@router.get("/matches/{match_id}/frames", response_model=FramePage, dependencies=[REPLAY_LIMITED])
async def get_frames(
    match_id: str,
    site: Site,
    caller: Anyone,
    viewer: int | Literal["public", "full"] = "public",
    first: Annotated[int, Query(alias="from", ge=0, le=MAX_QUERY_INTEGER)] = 0,
    limit: Annotated[int, Query(ge=1, le=1000)] = 200,
    accept: Annotated[str, Header(include_in_schema=False)] = "",
) -> Response:
    transcript = await site.archive.transcript(match_id)
    match, kind = transcript.match, kind_of(transcript.match)
    kind.check_viewer(match, caller, viewer)
    if not isinstance(viewer, int):
        kind.check_replayable(match)
    sees_all = "full" in kind.viewers_for(match, caller)

    def respond() -> Response:
        found, following = page_of(transcript, viewer, first, limit)
        shown = [
            {"frame": frame, "view": view} | ({"step": step} if sees_all else {})
            for frame, view, step in found
        ]
        page = {"frames": shown, "next": following}
        if MSGPACK_MEDIA_TYPE in accept:
            return Response(to_msgpack(page), media_type=MSGPACK_MEDIA_TYPE)
        return Response(to_json(page), media_type="application/json")

    return await asyncio.to_thread(respond)


@router.get("/matches/{match_id}/moves", dependencies=[REPLAY_LIMITED])
async def get_moves(match_id: str, site: Site, caller: Anyone) -> list[TimedMove]:
    transcript = await site.archive.transcript(match_id)
    match, kind = transcript.match, kind_of(transcript.match)
    kind.check_replayable(match)
    kind.check_viewer(match, caller, "full")
    moves = (
        TimedMove(step=step, seat=move.seat, ms=move.ms, by=move.by)
        for step, move in moves_by_step(transcript)
    )
    return await asyncio.to_thread(list, moves)


@router.post(
    "/replays",
    status_code=201,
    dependencies=[REPLAY_LIMITED],
    openapi_extra={"requestBody": {"required": True, "content": {replay.MEDIA_TYPE: {}}}},
)
async def open_replay_file(request: Request, site: Site, caller: Anyone) -> PublicMatch:
    return _public(await site.archive.open_file(await request.body()), caller)


@router.get(
    "/matches/{match_id}/replay",
    response_class=Response,
    dependencies=[REPLAY_LIMITED],
    responses={200: {"content": {replay.MEDIA_TYPE: {}}}},
)
async def get_replay(match_id: str, site: Site, caller: Anyone) -> Response:
    transcript = await site.archive.transcript(match_id)
    match, kind = transcript.match, kind_of(transcript.match)
    kind.check_replayable(match)
    if match.result is None:
        raise Refusal("conflict", "the match is still live; its replay comes when it ends")
    kind.check_viewer(match, caller, "full")
    name = f"{match.game}-{match.id}{replay.SUFFIX}"
    return Response(
        await asyncio.to_thread(replay.write_replay, transcript),
        media_type=replay.MEDIA_TYPE,
        headers={"Content-Disposition": f'attachment; filename="{name}"'},
    )


def _public(match: MatchSummary, caller: Caller) -> PublicMatch:
    return PublicMatch.model_validate(
        vars(match)
        | {
            "status": match.status,
            "config": match.public_config,
            "seed_hash": Seed.of(match.seed).sha256,
            "seed": match.revealed_seed,
            "viewers": kind_of(match).viewers_for(match, caller),
        }
    )
