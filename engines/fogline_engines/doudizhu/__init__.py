"""Dou Dizhu for four players with two decks, after the four-player adaptations of DouZero."""

from typing import TYPE_CHECKING

from fogline_engines.core.lazy import lazy_exports

if TYPE_CHECKING:
    from fogline_engines.doudizhu.game import GAME
    from fogline_engines.doudizhu.rules.moves import MOVES, Move
    from fogline_engines.doudizhu.training.env import Env
    from fogline_engines.doudizhu.training.layouts import ENCODINGS
    from fogline_engines.doudizhu.training.observations import Encoder
else:
    __getattr__ = lazy_exports(
        __name__,
        GAME="game",
        MOVES="rules.moves",
        Move="rules.moves",
        Encoder="training.observations",
        Env="training.env",
        ENCODINGS="training.layouts",
    )

__all__ = ["ENCODINGS", "GAME", "MOVES", "Encoder", "Env", "Move"]
