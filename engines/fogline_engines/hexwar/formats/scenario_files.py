"""Scenarios as folders of files: the user's own, and the built-in ones."""

from dataclasses import replace
from functools import cache
from os import PathLike
from pathlib import Path

from fogline_engines.core.json_files import read_json
from fogline_engines.errors import BadConfig
from fogline_engines.hexwar.formats.scenario import PARTS, TERRAIN_FILE, read_scenario
from fogline_engines.hexwar.rules.scenario import Scenario

BUILT_IN_FOLDER = Path(__file__).parent / "scenarios"
#: The built-in scenarios, with their limits in team turns. Stored replays depend on both.
TURN_LIMITS = {"duel": 60, "coast": 80, "front": 160}
MAX_FILE_BYTES = 8 * 2**20


def load_scenario(folder: str | PathLike[str]) -> Scenario:
    """Read MapInfo.json, AgentsInfo.json and, if it is there, Terrain.json."""
    try:
        paths = {path.name.lower(): path for path in sorted(Path(folder).iterdir())}
    except OSError as error:
        raise BadConfig(f"{folder}: a scenario is a folder of files: {error.strerror}") from None
    data = {}
    for part, name in PARTS.items():
        if name.lower() in paths:
            data[part] = _read_json(paths[name.lower()])
        elif name != TERRAIN_FILE:
            raise BadConfig(f"{folder} has no {name}")
    return read_scenario(data)


@cache
def built_in(name: str) -> Scenario:
    if name not in TURN_LIMITS:
        known = ", ".join(TURN_LIMITS)
        raise BadConfig(f"no built-in scenario is called {name[:40]!r}; there are {known}")
    return replace(load_scenario(BUILT_IN_FOLDER / name), turn_limit=TURN_LIMITS[name])


def _read_json(path: Path) -> object:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            limit = f"{MAX_FILE_BYTES // 2**20} MiB"
            raise BadConfig(f"{path.name}: is larger than the limit of {limit}")
        # Release 0.1.0 took a repeated key's last value, and such folders must still open.
        return read_json(path.name, path.read_bytes(), allow_repeats=True)
    except OSError as error:
        raise BadConfig(f"{path.name}: {error}") from None
