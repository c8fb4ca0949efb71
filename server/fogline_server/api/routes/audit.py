from datetime import datetime
from typing import Annotated, Any

from fastapi import Query
from pydantic import BaseModel

from fogline_server.api.requests import new_router
from fogline_server.api.routes.matches import MAX_QUERY_INTEGER
from fogline_server.api.services import Organizer, Site
from fogline_server.store import audit

router = new_router("audit")


class AuditEntry(BaseModel):
    number: int
    at: datetime
    action: str
    player: str | None
    member: str | None
    tournament: str | None
    former_name: str | None
    details: dict[str, Any]


class AuditPage(BaseModel):
    entries: list[AuditEntry]
    next: int | None


@router.get("/audit")
async def read_audit_trail(
    site: Site,
    _: Organizer,
    player: str | None = None,
    tournament: str | None = None,
    before: Annotated[int | None, Query(ge=0, le=MAX_QUERY_INTEGER)] = None,
    limit: Annotated[int, Query(ge=1, le=200)] = 50,
) -> AuditPage:
    player_id = player and (await site.identities.player(player)).name
    rows = await site.database.read(audit.page, player_id, tournament, before, limit + 1)
    entries = [AuditEntry.model_validate(row) for row in rows[:limit]]
    return AuditPage(entries=entries, next=entries[-1].number if len(rows) > limit else None)
