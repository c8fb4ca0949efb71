"""The games of which a server starts new matches. Stored matches of any installed game open."""

from dataclasses import dataclass
from typing import Self

from fogline_engines import game_names
from fogline_server.errors import CannotStart, Refusal


@dataclass(frozen=True)
class OfferedGames:
    names: tuple[str, ...]

    @classmethod
    def parse(cls, setting: str) -> Self:
        """From FOGLINE_GAMES: names with commas, where none means all that are installed."""
        installed = {name.casefold(): name for name in game_names()}
        wanted = {name.strip().casefold() for name in setting.split(",")} - {""}
        if unknown := sorted(wanted - installed.keys()):
            raise CannotStart(
                f"FOGLINE_GAMES: no game is called {unknown[0][:40]!r}; "
                f"list some of these, with commas: {', '.join(installed.values())}"
            )
        return cls(tuple(name for key, name in installed.items() if key in wanted or not wanted))

    def check(self, name: str) -> None:
        if name in self.names:
            return
        offered = ", ".join(self.names)
        if name in game_names():
            raise Refusal("bad_config", f"this server does not offer {name}; it offers {offered}")
        raise Refusal("bad_config", f"no game is called {name[:40]!r}; there are {offered}")
