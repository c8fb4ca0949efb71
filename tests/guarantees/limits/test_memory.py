"""A server collects cycles rarely, so what is over must be freed without the collector."""

import gc
import weakref

import pytest

from fogline_engines import get_game
from fogline_server.api.socket.session import SocketSession
from fogline_server.matches.referee.progress import MatchProgress
from tests.guarantees.in_process import serving, shared_app
from tests.harness import ADMIN_TOKEN
from tests.polling import eventually_async


@pytest.fixture
def alive(monkeypatch):
    """The sockets' sessions and the matches' progress, which holds their state."""
    made = weakref.WeakSet()
    for kind in (SocketSession, MatchProgress):

        def init(self, *arguments, _init=kind.__init__, **options):
            made.add(self)
            _init(self, *arguments, **options)

        monkeypatch.setattr(kind, "__init__", init)
    gc.disable()
    yield made
    gc.enable()


@pytest.mark.parametrize("game", ["lux", "hexwar"], ids=["in a shared arena", "alone"])
async def test_an_ended_match_and_a_closed_socket_are_freed_at_once(alive, game, tmp_path):
    async with serving(shared_app(), tmp_path) as site:
        token = (await site.post("/bots", ADMIN_TOKEN, name="brief"))["token"]
        seats = ["brief"] + ["house:random"] * (get_game(game).seats.default - 1)
        async with site.socket(token) as socket:
            match = (await site.post("/lobbies", token, game=game, seats=seats))["match"]
            await socket.until(lambda message: message["type"] == "turn")
            assert {type(each) for each in alive} == {SocketSession, MatchProgress}
            await socket.send("resign", match=match)
            await socket.until(lambda message: message["type"] == "end")
        await eventually_async(lambda: not alive)
