"""Episodes as an environment has them: with tensors, and with pictures if it renders."""

from typing import Any

from fogline_engines.core.chance import Seed
from fogline_engines.core.contract import Game, Viewer
from fogline_engines.core.registry import get_game
from fogline_engines.errors import BadConfig
from fogline_engines.rendering.pictures import Painter, Picture, Pictures, open_painter
from fogline_engines.training.episodes import Episodes
from fogline_engines.training.tensors import Tensors


class PaintedEpisodes(Episodes):
    def __init__(
        self,
        game: str | Game[Any],
        *,
        render_mode: str | None = None,
        viewer: Viewer = "full",
        **settings: Any,
    ) -> None:
        game = get_game(game) if isinstance(game, str) else game
        if not isinstance(game, Tensors):
            raise BadConfig(
                f"{game.name} has no tensors, so it has no training environment; "
                "make_batch gives its views"
            )
        self.metadata: dict[str, Any] = {"name": game.name, "render_modes": []}
        if isinstance(game, Pictures):
            self.metadata |= {"render_modes": ["rgb_array"], "render_fps": game.frame_rate}
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise BadConfig(f"{game.name} has no render mode {render_mode!r}")
        self.render_mode, self._viewer = render_mode, viewer
        super().__init__(game, **settings)

    def reset(self, seed: int | Seed | None) -> None:
        super().reset(seed)
        self._painter: Painter | None = None
        if self.render_mode:
            self._painter = open_painter(self.game, self.public_config, self._viewer, self.names)

    def render(self) -> Picture | None:
        return self._painter.paint(self.state.view(self._viewer)) if self._painter else None
