from functools import cache
from typing import Any

from pydantic import BaseModel

from fogline_engines import Clock, all_games
from fogline_engines.series import has_series
from fogline_server.api.requests import new_router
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


@router.get("/games")
def list_games() -> list[GameFacts]:
    return _facts()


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
