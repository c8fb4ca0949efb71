"""The games of which a server starts new matches. Stored matches of any installed game open."""

import asyncio
import logging
from collections import OrderedDict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from fogline_engines import UnknownGame, game_names, get_game
from fogline_engines.core.registry import in_a_family, is_installed
from fogline_server.errors import CannotStart, Refusal

log = logging.getLogger("fogline")


class Readiness:
    """Which games' kernels this process has yet to load. Calling one sooner would stall it."""

    def __init__(self) -> None:
        #: In the order in which they are to be warmed up.
        self.warming: OrderedDict[str, asyncio.Event] = OrderedDict()
        self.left_out: set[str] = set()

    def expect(self, names: Iterable[str]) -> None:
        self.warming.update((name, asyncio.Event()) for name in names)

    def finish(self, name: str) -> None:
        self.warming.pop(name).set()

    def leave_out(self, name: str, cause: str) -> None:
        self.left_out.add(name)
        log.error("the game %s is left out: %s", name, cause)

    def is_warm(self, name: str) -> bool:
        return name not in self.warming

    async def until_warm(self, name: str) -> None:
        """A game that someone waits for goes to the front."""
        if event := self.warming.get(name):
            self.warming.move_to_end(name, last=False)
            await event.wait()


READINESS = Readiness()


def check_installed(name: str) -> None:
    if reason := _why_unavailable(name):
        raise Refusal("not_found", reason)
    if not is_installed(name):
        raise Refusal("not_found", f"there is no game {name[:64]!r}")


def why_unranked(name: str) -> str | None:
    """Why no ladder, tournament or league can rank a game's players, if that is so."""
    try:
        game = get_game(name)
    except UnknownGame:
        return None
    if not game.cooperative:
        return None
    return f"{game.title} is cooperative: all seats get one score, so nobody can be ranked by it"


def check_ranked(name: str) -> None:
    if reason := why_unranked(name):
        raise Refusal("bad_config", reason)


def _why_unavailable(name: str) -> str | None:
    """For a game of a family, which may refuse it, or lack a package that it needs."""
    try:
        if in_a_family(name):
            get_game(name)
    except UnknownGame as refusal:
        return str(refusal)
    return None


@dataclass(frozen=True)
class OfferedGames:
    chosen: tuple[str, ...]

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(name for name in self.chosen if name not in READINESS.left_out)

    @property
    def warm(self) -> tuple[str, ...]:
        return tuple(filter(READINESS.is_warm, self.names))

    @classmethod
    def parse(cls, setting: str) -> Self:
        """From FOGLINE_GAMES: names with commas, where none means all that are installed.

        A game of a family is offered only if it is named.
        """
        installed = {name.casefold(): name for name in game_names()}
        wanted = {name.strip().casefold() for name in setting.split(",")} - {""}
        for name in sorted(filter(in_a_family, wanted)):
            if reason := _why_unavailable(name):
                raise CannotStart(f"FOGLINE_GAMES: {reason}")
            installed[name] = name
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
        if name in READINESS.left_out:
            raise Refusal(
                "bad_config", f"{name} failed to load here; the server's log has the cause"
            )
        if is_installed(name):
            raise Refusal("bad_config", f"this server does not offer {name}; it offers {offered}")
        raise Refusal("bad_config", f"no game is called {name[:40]!r}; there are {offered}")

    async def until_playable(self, name: str) -> None:
        self.check(name)
        await READINESS.until_warm(name)
        self.check(name)
