import logging
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from fogline_server.cli.output import fail, failing_on, say, show_log
from fogline_server.errors import CannotStart

if TYPE_CHECKING:
    from fogline_server.api.services import Services

log = logging.getLogger("fogline")


def serve(
    host: Annotated[str, typer.Option(help="0.0.0.0 lets other machines in.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = 8000,
) -> None:
    """Run the server. Its settings are environment variables named FOGLINE_*."""
    from pydantic import ValidationError
    from sqlalchemy.exc import ArgumentError

    from fogline_engines.errors import EngineError, explain
    from fogline_server import serving
    from fogline_server.settings import Settings
    from fogline_server.store.database import open_database

    try:
        settings = Settings()
        url = settings.database
    except ValidationError as error:
        faults = error.errors()
        fail(explain({**f, "loc": [f"FOGLINE_{n}".upper() for n in f["loc"]]} for f in faults))
    except ArgumentError:
        fail("FOGLINE_DATABASE_URL is not a database URL, such as sqlite:///fogline.db")
    show_log(settings.log_format)
    as_json = settings.log_format == "json"  # then no line may be anything else
    try:
        with (
            serving.listen(host, port) as listener,
            open_database(url, shared=settings.nats_url is not None) as db,
        ):
            log.info("preparing the games; the first start compiles them")
            _warm_up(settings.device)
            serving.serve(listener, db, settings, partial(_announce, log.info if as_json else say))
    except (CannotStart, EngineError) as error:
        if not as_json:
            fail(error)
        log.error("%s", error)
        raise typer.Exit(1) from None


def compile_games() -> None:
    """Compile every game's kernels now, so that the first start is as quick as later ones."""
    from fogline_engines import EngineError, all_games
    from fogline_engines.training.series import warm_up_series

    with failing_on(EngineError):
        _warm_up("cpu")
    for game in all_games():
        warm_up_series(game)
    say("The games are compiled.")


def _warm_up(device: str) -> None:
    from fogline_engines import all_games
    from fogline_engines.core.selfplay import warm_up
    from fogline_engines.kernels.selection import open_device

    open_device(device)  # a missing GPU is reported before minutes of compiling
    for game in all_games():
        warm_up(game, device)


def _announce(tell: Callable[[str], None], address: str, services: "Services") -> None:
    if services.new_admin_token:
        tell(f"The organizer's token, shown only this once: {services.new_admin_token}")
    tell(f"Fogline is serving at {address}")
