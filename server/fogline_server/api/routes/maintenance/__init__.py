"""The routes for personal data, deletions and backups."""

from fastapi import APIRouter

from fogline_server.api.routes.maintenance import backup, deletion, personal_data

router = APIRouter()
for module in (personal_data, deletion, backup):
    router.include_router(module.router)
