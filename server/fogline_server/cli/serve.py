import logging
from typing import TYPE_CHECKING, Annotated

import typer

from fogline_server.cli.output import fail, failing_on, say, show_log
from fogline_server.errors import CannotStart

if TYPE_CHECKING:
    from fogline_server.api.services import Services


def serve(
    host: Annotated[str, typer.Option(help="0.0.0.0 lets other machines in.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = 8000,
) -> None:
    """Run the server. Its settings are environment variables named FOGLINE_*."""
    from pydantic import ValidationError
    from sqlalchemy.exc import ArgumentError

    from fogline_engines.errors import explain
    from fogline_server.api import server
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
    with (
        failing_on(CannotStart),
        server.listen(host, port) as listener,
        open_database(url, shared=settings.nats_url is not None) as db,
    ):
        logging.getLogger("fogline").info("preparing the games; the first start compiles them")
        _warm_up(settings.device)
        server.serve(listener, db, settings, _announce)


def compile_games() -> None:
    """Compile every game's kernels now, so that the first start is as quick as later ones."""
    from fogline_engines import all_games
    from fogline_engines.series import warm_up_series

    _warm_up("cpu")
    for game in all_games():
        warm_up_series(game)
    say("The games are compiled.")


def _warm_up(device: str) -> None:
    from fogline_engines import EngineError, all_games
    from fogline_engines.device import open_device
    from fogline_engines.selfplay import warm_up

    with failing_on(EngineError):
        open_device(device)  # a missing GPU is reported before minutes of compiling
        for game in all_games():
            warm_up(game, device)


def _announce(address: str, services: "Services") -> None:
    if services.new_admin_token:
        say(f"The organizer's token, shown only this once: {services.new_admin_token}")
    say(f"Fogline is serving at {address}")
