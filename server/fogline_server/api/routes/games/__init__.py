"""What there is to know and to prepare before a match: the games, their files and the manual."""

from fastapi import APIRouter

from fogline_server.api.routes.games import facts, manual, option_files, setups

router = APIRouter()
for _module in (facts, option_files, setups, manual):
    router.include_router(_module.router)
