"""What the process that forking.py forks from has done already."""

import gc
import tempfile
from pathlib import Path

import psycopg  # noqa: F401
import sqlalchemy.dialects.postgresql  # noqa: F401

import fogline_server.cli
import fogline_server.cluster.node  # noqa: F401
import tests.forking
import tests.harness  # noqa: F401 (a fork imports the main script again, and so pytest)
from fogline_engines import all_games
from fogline_engines.core.selfplay import warm_up_once
from fogline_server import runtime, serving
from fogline_server.settings import Settings
from fogline_server.store.database import open_database

runtime.tune_collector()
for game in all_games():
    warm_up_once(game)

with (
    tempfile.TemporaryDirectory() as folder,
    open_database(Settings(data_dir=Path(folder), database_url=None).database),
):
    pass  # migrating imports much

# Building the routes, which FastAPI finishes when it first matches them, is half of a start.
app = serving.create_app(None)
for route in app.routes:
    route.matches({"type": "http", "method": "GET", "path": "/api/v1/none", "headers": []})


def built_app(services):
    app.state.services = services
    return app


serving.create_app = built_app

# Or each fork's first collection would walk, and so copy, all of this.
gc.freeze()
