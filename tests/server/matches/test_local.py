"""A match that is hosted in a command's own process."""

import asyncio

import pytest

from fogline_client import Bot
from fogline_server.matches.hosting.local import Participant, play_locally
from fogline_server.matches.hosting.pacing import Pacing
from fogline_server.matches.lobbies.lobby import Proposal
from fogline_server.matches.referee.referee import Referee


class Waits(Bot):
    async def act(self, turn):
        await asyncio.Event().wait()


@pytest.mark.parametrize("holding", ["its start", "its end"])
async def test_one_that_is_stopped_before_a_commit_reports_no_fault(holding, monkeypatch, caplog):
    if holding == "its end":
        monkeypatch.setattr(Referee, "begin", lambda referee, *_, **__: referee.abort())
    monkeypatch.setattr(Pacing, "wait_s", lambda _: 0.05)
    participants = [Participant(name, Waits) for name in "abc"]
    playing = asyncio.create_task(play_locally(Proposal(game="pennies"), participants))
    await asyncio.sleep(0)
    playing.cancel()
    with pytest.raises(asyncio.CancelledError):
        await playing
    assert caplog.text == ""
