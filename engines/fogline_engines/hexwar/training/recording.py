"""The local environment's pictures, and the video of each team's episode."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from os import PathLike
from pathlib import Path
from typing import Any

from fogline_engines.core.contract import View
from fogline_engines.hexwar.game import Hexwar
from fogline_engines.rendering.pictures import Painter, open_painter
from fogline_engines.rendering.video import write_video


class Recorder:
    def __init__(self, config: Mapping[str, Any], folder: str | PathLike[str] | None) -> None:
        """Without a folder, no view is kept."""
        self._config = config
        self._folder = None if folder is None else Path(folder)
        self._views: dict[int, list[View]] = {}
        self._painters: dict[int, Painter] = {}
        if self._folder:  # what would fail at the end of an episode should fail before it
            self._folder.mkdir(parents=True, exist_ok=True)
            self.painter(0)

    def painter(self, team: int) -> Painter:
        if team not in self._painters:
            names = [f"Team {n + 1}" for n in range(len(self._config["factions"]))]
            self._painters[team] = open_painter(Hexwar(), self._config, team, names)
        return self._painters[team]

    def add(self, team: int, view: View) -> None:
        views = self._views.setdefault(team, [])
        if self._folder and not (views and views[-1]["moment"] == view["moment"]):
            views.append(view)

    def save(self) -> None:
        if self._folder is None:
            return
        moment = datetime.now()
        while any(
            self._folder.glob(f"{_stem(moment)}*")
        ):  # an episode that ended in the same second
            moment += timedelta(seconds=1)
        for team, views in self._views.items():
            path = self._folder / f"{_stem(moment)}{team + 1}.mp4"
            write_video(path, self.painter(team).film(views), Hexwar.frame_rate)


def _stem(moment: datetime) -> str:
    return f"hexwar_{moment:%Y%m%d%H%M%S}_Team"
