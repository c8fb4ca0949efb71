from typing import Annotated

from fastapi import Query
from pydantic import BaseModel, Field

from fogline_server.api.requests import Body, new_router
from fogline_server.api.routes.rosters import TournamentId
from fogline_server.api.services import Organizer, Site
from fogline_server.maintenance import deletion
from fogline_server.maintenance.service import MatchDeletion
from fogline_server.store.maintenance import deletion as stored

router = new_router("deletion")

MAX_DAYS = 36_500


class NewRetention(Body):
    #: None keeps them for good.
    unrated_days: float | None = Field(gt=0, le=MAX_DAYS)


class Retention(BaseModel):
    unrated_days: float | None
    #: The matches that are still to go, of all deletions.
    queued: int


class Expiry(BaseModel):
    matches: int


@router.delete("/matches/{match_id}")
async def delete_match(match_id: str, site: Site, _: Organizer) -> MatchDeletion:
    return await site.maintenance.delete_match(match_id)


@router.delete("/tournaments/{tournament}")
async def delete_tournament(
    tournament_id: TournamentId, site: Site, _: Organizer, keep_matches: bool = False
) -> MatchDeletion:
    return await site.maintenance.delete_tournament(tournament_id, keep_matches)


@router.delete("/ladders/{game}")
async def delete_ladder(
    game: str, site: Site, _: Organizer, keep_matches: bool = False
) -> MatchDeletion:
    return await site.maintenance.delete_ladder(game, keep_matches)


@router.get("/retention")
async def get_retention(site: Site) -> Retention:
    days = await site.database.read(stored.unrated_days)
    return Retention(unrated_days=days, queued=await site.database.read(stored.count_queued))


@router.get("/retention/preview")
async def preview_retention(
    site: Site, _: Organizer, unrated_days: Annotated[float, Query(gt=0, le=MAX_DAYS)]
) -> Expiry:
    pages = deletion.expired(site.database, unrated_days)
    return Expiry(matches=sum([len(page) async for page in pages]))


@router.put("/retention")
async def set_retention(body: NewRetention, site: Site, _: Organizer) -> MatchDeletion:
    return await site.maintenance.set_retention(body.unrated_days)
