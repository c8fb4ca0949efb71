"""Finds a game by its name in OpenSpiel, which is imported only then."""

from difflib import get_close_matches
from functools import cache
from typing import Any

from fogline_engines.core.contract import Game
from fogline_engines.core.guards import quote
from fogline_engines.core.optional import MissingExtra, needing_extra
from fogline_engines.core.registry import GameFamily
from fogline_engines.errors import UnknownGame
from fogline_engines.openspiel.catalog import CATALOG, REFUSED

#: Another version may deal or score differently, and stored matches would then not replay.
VERSION = "2.0.2"


class OpenSpielFamily(GameFamily):
    names = tuple(sorted(CATALOG))

    def game(self, name: str) -> Game[Any]:
        _check_installation()
        if name in CATALOG:
            return _game(name)
        if reason := refusals().get(name):
            raise UnknownGame(f"openspiel.{name} is not accepted, since {reason}")
        near = get_close_matches(name[:40].casefold(), self.names)
        near += [each for each in self.names if len(name) > 3 and name.casefold() in each]
        hint = ", ".join(f"openspiel.{each}" for each in list(dict.fromkeys(near))[:5])
        raise UnknownGame(
            f"OpenSpiel has no game {quote(name)}; "
            + (f"the nearest are {hint}" if near else "docs/games/openspiel-games.md lists them")
        )


def refusals() -> dict[str, str]:
    """Why each of OpenSpiel's other games is not accepted."""
    import pyspiel

    def reason(kind: Any) -> str:
        parameters = kind.parameter_specification
        if "filename" in parameters:
            return "it is read from a file"
        if any(isinstance(default, dict) for default in parameters.values()):
            return "it is made from another game, which an option would have to name"
        if kind.dynamics == pyspiel.GameType.Dynamics.MEAN_FIELD:
            return "it is a mean-field game, which has a population in place of seats"
        if kind.max_num_players < 2:
            return "it is for one player"
        if kind.chance_mode == pyspiel.GameType.ChanceMode.SAMPLED_STOCHASTIC:
            return "it samples its own chance, so its replays could not be verified"
        return REFUSED.get(kind.short_name, f"it is not built into OpenSpiel {VERSION}")

    kinds = pyspiel.registered_games()
    return {kind.short_name: reason(kind) for kind in kinds if kind.short_name not in CATALOG}


def _check_installation() -> None:
    try:
        with needing_extra("openspiel", "a game of OpenSpiel"):
            import pyspiel
    except MissingExtra as missing:
        raise UnknownGame(str(missing)) from None
    if (installed := getattr(pyspiel, "__version__", "an older one")) != VERSION:
        raise UnknownGame(
            f"Fogline needs OpenSpiel {VERSION}, since stored matches depend on its rules, and "
            f"this is {installed}; install it with: pip install open-spiel=={VERSION}"
        )


@cache
def _game(name: str) -> Game[Any]:
    from fogline_engines.openspiel.game import make_game

    return make_game(name, CATALOG[name])


FAMILY = OpenSpielFamily()
