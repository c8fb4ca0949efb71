"""The optional interface for drawing views, which serves `rgb_array` rendering and videos."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fogline_engines.core.contract import Game, View, Viewer
from fogline_engines.core.guards import check_viewer
from fogline_engines.core.optional import needing_extra
from fogline_engines.errors import BadConfig

#: Height × width × (red, green, blue).
Picture: TypeAlias = NDArray[np.uint8]


class Painter(ABC):
    """Draws one viewer's views of one match, all at one size, from what that viewer was told."""

    def __init__(self, config: Mapping[str, Any], viewer: Viewer, players: Sequence[str]) -> None:
        self.config = config
        self.viewer = viewer
        self.players = players

    @abstractmethod
    def paint(self, view: View) -> Picture:
        """One view on its own."""

    def between(self, before: View, after: View) -> Iterable[Picture]:
        """What a video shows between two views in a row, such as a unit on its way."""
        return ()

    def film(self, views: Iterable[View]) -> Iterator[Picture]:
        before = None
        for view in views:
            if before is not None:
                yield from self.between(before, view)
            yield self.paint(view)
            before = view


class Pictures(ABC):
    """A game that can be drawn."""

    #: Pictures a second.
    frame_rate: int = 4

    @abstractmethod
    def painter_class(self) -> type[Painter]:
        """Import it in here, so that the game loads without Pillow."""


def open_painter(
    game: Game[Any], config: Mapping[str, Any], viewer: Viewer, players: Sequence[str]
) -> Painter:
    """`config` is the public part."""
    if not isinstance(game, Pictures):
        raise BadConfig(f"{game.name} has no pictures")
    check_viewer(viewer, len(players))
    with needing_extra("video", "drawing a game"):
        painter_class = game.painter_class()
    return painter_class(config, viewer, players)
