"""Lux AI Season 3, after the Lux AI Challenge's rules, as launched and as finally played."""

from typing import TYPE_CHECKING

from fogline_engines.core.lazy import lazy_exports

if TYPE_CHECKING:
    from fogline_engines.lux.game import GAME
    from fogline_engines.lux.training.features.layout import PLANES, SCALARS, UNIT_FEATURES
    from fogline_engines.lux.training.features.rewards import REWARD_TERMS
    from fogline_engines.lux.training.features.seat import Features
else:
    __getattr__ = lazy_exports(
        __name__,
        GAME="game",
        Features="training.features.seat",
        PLANES="training.features.layout",
        REWARD_TERMS="training.features.rewards",
        SCALARS="training.features.layout",
        UNIT_FEATURES="training.features.layout",
    )

__all__ = ["GAME", "PLANES", "REWARD_TERMS", "SCALARS", "UNIT_FEATURES", "Features"]
