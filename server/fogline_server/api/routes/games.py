from functools import cache
from typing import Any

from pydantic import BaseModel

from fogline_engines import Clock, all_games, get_game
from fogline_engines.training.series import has_series
from fogline_server.api.requests import Body, new_router
from fogline_server.api.services import REPLAYS
from fogline_server.assets import WEB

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
    rules_version: int
    house_bots: list[str]
    clock: Clock
    config_schema: dict[str, Any]
    action_schema: dict[str, Any]
    has_script: bool
    has_series: bool


class Options(Body):
    config: dict[str, Any] | None = None


class Preview(BaseModel):
    config: dict[str, Any]
    seats: Seats


@router.get("/games")
def list_games() -> list[GameFacts]:
    return _facts()


@router.post("/games/{name}/preview", dependencies=[REPLAYS])
def preview_config(name: str, options: Options) -> Preview:
    """Check options without making a lobby: what players would be told, and how many may sit."""
    game = get_game(name)
    config = game.read_config(options.config or {})
    seats = Seats(**game.seat_range(config)._asdict())
    return Preview(config=game.public_config(config), seats=seats)


@cache
def _facts() -> list[GameFacts]:
    return [
        GameFacts(
            name=game.name,
            title=game.title,
            summary=game.summary,
            seats=Seats(**game.seats._asdict()),
            rules_version=game.rules_version,
            house_bots=list(game.house_bots),
            clock=game.clock,
            config_schema=game.config_model.model_json_schema(),
            action_schema=game.action_schema(),
            has_script=(WEB / "games" / f"{game.name}.js").exists(),
            has_series=has_series(game),
        )
        for game in all_games()
    ]
