import gzip
import json
from contextlib import chdir

from typer.testing import CliRunner

from fogline_server.cli import app


def fogline(*arguments, cwd, code=0):
    """In this process, which spares loading the kernels for each run."""
    with chdir(cwd):
        run = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert run.exit_code == code, run.output
    return run


def unpacked(path):
    return json.loads(gzip.decompress(path.read_bytes()))


def notes_beside(replay):
    """By seat and turn."""
    return by_seat(unpacked(replay.with_name(f"{replay.name}.notes")))


def by_seat(document):
    return {own["seat"]: {t.pop("turn"): t for t in own["turns"]} for own in document["seats"]}
