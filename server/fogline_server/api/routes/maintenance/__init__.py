"""The routes for personal data, deletions, backups and archives."""

from fastapi import APIRouter

from fogline_server.api.routes.maintenance import (
    backup,
    deletion,
    personal_data,
    tournament_archive,
)

router = APIRouter()
for module in (personal_data, deletion, backup, tournament_archive):
    router.include_router(module.router)
