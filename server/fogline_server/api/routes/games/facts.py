from functools import cache
from typing import Any

from pydantic import BaseModel

from fogline_engines import Clock, Game, get_game
from fogline_engines.core.text import Text
from fogline_engines.training.series import has_series
from fogline_server.api.requests import Body, new_router
from fogline_server.api.services import REPLAY_LIMITED, OwnAllowance, Site
from fogline_server.manual.downloads import downloads_for
from fogline_server.manual.pages import has_rules_page
from fogline_server.manual.web_files import web_files
from fogline_server.offered_games import READINESS, check_installed

router = new_router("games")


class Seats(BaseModel):
    min: int
    max: int
    default: int


class GameFacts(BaseModel):
    name: str
    title: str
    summary: str
    seats: Seats
    #: All seats get one score, so it has no ladder.
    cooperative: bool
    rules_version: int
    house_bots: list[str]
    #: The one that a site seats of its own accord.
    default_house_bot: str
    clock: Clock
    config_schema: dict[str, Any]
    action_schema: dict[str, Any]
    has_script: bool
    has_styles: bool
    has_picture: bool
    has_text: bool
    has_series: bool
    takes_setup: bool
    #: Whether the manual has the page `games/NAME`.
    has_manual: bool
    #: The names of its example bot and its sample files.
    downloads: list[str]
    #: The server is still loading or compiling it. Its matches start when that is done.
    warming_up: bool = False


class Options(Body):
    config: dict[str, Any] | None = None


class Preview(BaseModel):
    config: dict[str, Any]
    seats: Seats


@router.get("/games")
def list_games(site: Site) -> list[GameFacts]:
    listed = []
    for name in site.games.names:
        try:
            listed.append(_current_facts(name))
        except Exception as fault:
            READINESS.leave_out(name, f"it cannot describe itself: {fault!r}")
    return listed


@router.get("/games/{name}")
def describe_game(name: str) -> GameFacts:
    """Any installed game, offered or not, since its stored matches still open."""
    check_installed(name)
    return _current_facts(name)


@router.post("/games/{name}/preview", dependencies=[REPLAY_LIMITED])
async def preview_config(
    name: str, options: Options, site: Site, allowance: OwnAllowance
) -> Preview:
    """Check options without making a lobby: what players would be told, and how many may sit."""
    return await site.workers.long_jobs.run(allowance.user, _preview, name, options)


def _preview(name: str, options: Options) -> Preview:
    game = get_game(name)
    config = game.read_config(options.config or {})
    seats = Seats(**game.seat_range(config)._asdict())
    return Preview(config=game.public_config(config), seats=seats)


def _current_facts(name: str) -> GameFacts:
    return _facts(name).model_copy(update={"warming_up": not READINESS.is_warm(name)})


@cache
def _facts(name: str) -> GameFacts:
    game = get_game(name)
    files = web_files(game)
    return GameFacts(
        name=game.name,
        title=game.title,
        summary=game.summary,
        seats=Seats(**game.seats._asdict()),
        cooperative=game.cooperative,
        rules_version=game.rules_version,
        house_bots=list(game.house_bots),
        default_house_bot=game.default_house_bot,
        clock=game.clock,
        config_schema=game.config_model.model_json_schema(),
        action_schema=game.action_schema(),
        has_script=f"games/{game.name}.js" in files,
        has_styles=f"games/{game.name}.css" in files,
        has_picture=f"games/{game.name}.svg" in files,
        has_text=isinstance(game, Text),
        has_series=has_series(game),
        takes_setup=type(game).check_setup is not Game.check_setup,
        has_manual=has_rules_page(game),
        downloads=downloads_for(game),
    )
