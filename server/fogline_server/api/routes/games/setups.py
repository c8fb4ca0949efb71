from typing import Any

from pydantic import BaseModel

from fogline_engines import BadConfig, get_game
from fogline_engines.core.interfaces import SetupReviews
from fogline_engines.errors import first_faults
from fogline_server.accounts import saved_setups
from fogline_server.accounts.saved_setups import SavedSetup
from fogline_server.api.requests import Body, new_router
from fogline_server.api.services import REPLAY_LIMITED, OwnAllowance, PlayerName, Site
from fogline_server.offered_games import check_installed

router = new_router("setups", "/games/{game}/setups")

MAX_FAULTS = 100


class NamedSetup(Body):
    name: str
    setup: Any


class DraftSetup(Body):
    config: dict[str, Any] | None = None
    setup: Any


class ReviewedSetup(BaseModel):
    setup: Any = None
    faults: list[str] = []
    unread: list[str] = []


@router.get("")
async def list_saved_setups(game: str, site: Site, player: PlayerName) -> list[SavedSetup]:
    check_installed(game)
    return await site.database.read(saved_setups.saved_by, player, game)


@router.put("")
async def save_setup(game: str, body: NamedSetup, site: Site, player: PlayerName) -> SavedSetup:
    check_installed(game)
    return await site.database.write(saved_setups.save, player, game, body.name, body.setup)


@router.delete("", status_code=204)
async def delete_saved_setup(game: str, name: str, site: Site, player: PlayerName) -> None:
    check_installed(game)
    await site.database.write(saved_setups.remove, player, game, name)


@router.post("/preview", dependencies=[REPLAY_LIMITED])
async def preview_setup(
    game: str, draft: DraftSetup, site: Site, allowance: OwnAllowance
) -> ReviewedSetup:
    """Read a setup without taking a seat, and list its faults."""
    check_installed(game)
    return await site.workers.long_jobs.run(allowance.user, _review, game, draft)


def _review(name: str, draft: DraftSetup) -> ReviewedSetup:
    game = get_game(name)
    config = game.read_config(draft.config or {})
    try:
        if not isinstance(game, SetupReviews):
            return ReviewedSetup(setup=game.check_setup(config, draft.setup))
        setup, faults, unread = game.review_setup(config, draft.setup)
    except BadConfig as fault:
        return ReviewedSetup(faults=[str(fault)])
    return ReviewedSetup(setup=setup, faults=first_faults(faults, MAX_FAULTS), unread=unread)
