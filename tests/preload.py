"""What the process that forking.py forks from has done already."""

import gc
import tempfile
from pathlib import Path

import fogline_server.cli
import fogline_server.serving  # noqa: F401
import tests.forking
import tests.harness  # noqa: F401 (a fork imports the main script again, and so pytest)
from fogline_engines import all_games
from fogline_engines.core.selfplay import warm_up_once
from fogline_server.settings import Settings
from fogline_server.store.database import open_database

for game in all_games():
    warm_up_once(game)

with (
    tempfile.TemporaryDirectory() as folder,
    open_database(Settings(data_dir=Path(folder), database_url=None).database),
):
    pass  # migrating imports much

# Or each fork's first collection would walk, and so copy, all of this.
gc.freeze()
