from typing import Annotated

from fastapi import Query

from fogline_server.api.requests import new_router
from fogline_server.api.routes.matches import MAX_QUERY_INTEGER
from fogline_server.api.services import Organizer, Site
from fogline_server.contests.ladder import leaderboard
from fogline_server.contests.ladder.leaderboard import Ladder, MatchRatings, RatingHistory
from fogline_server.offered_games import check_installed
from fogline_server.store.contests import ratings

router = new_router("ladders")

TOP_PLAYERS = 3


@router.get("/ladders")
async def list_ladders(site: Site) -> list[Ladder]:
    return await site.database.read(
        lambda connection: [
            leaderboard.ladder(connection, game, 0, TOP_PLAYERS) for game in site.games.names
        ]
    )


@router.get("/ladders/{game}")
async def get_ladder(
    game: str,
    site: Site,
    offset: Annotated[int, Query(ge=0, le=MAX_QUERY_INTEGER)] = 0,
    limit: Annotated[int, Query(ge=1, le=200)] = 50,
) -> Ladder:
    return await site.database.read(leaderboard.ladder, game, offset, limit)


@router.get("/ladders/{game}/players/{name}")
async def get_rating_history(
    game: str,
    name: str,
    site: Site,
    before: Annotated[int | None, Query(ge=0, le=MAX_QUERY_INTEGER)] = None,
    limit: Annotated[int, Query(ge=1, le=1000)] = 200,
) -> RatingHistory:
    return await site.database.read(leaderboard.rating_history, game, name, before, limit)


@router.post("/ladders/{game}/recompute", status_code=202)
async def recompute_ratings(game: str, site: Site, _: Organizer) -> Ladder:
    check_installed(game)
    await site.database.write(ratings.forget, game)
    return await site.database.read(leaderboard.ladder, game, 0, TOP_PLAYERS)


@router.get("/matches/{match_id}/ratings")
async def get_match_ratings(match_id: str, site: Site) -> MatchRatings:
    match = await site.archive.summary(match_id)
    return await site.database.read(leaderboard.match_ratings, match.id, match.players)
