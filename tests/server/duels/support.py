import asyncio

import pytest

from fogline_engines import Seed
from fogline_server.duels.pairs import PairPlayer
from fogline_server.duels.venues import Played, Venue
from fogline_server.matches.lobbies.lobby import Proposal
from fogline_server.matches.model import Result


class Scripted(Venue):
    """`script` gives a result's fields from the names by seat and a number drawn from the seed."""

    def __init__(self, script):
        self.script, self.played = script, []

    async def play(self, job, advance):
        names = [each.name for each in job.participants]
        self.played.append((job.proposal.seed, names, job.proposal.setups))
        match = str(len(self.played))
        await asyncio.sleep(0)
        fields = self.script(names, int(Seed.of(job.proposal.seed).sha256[:8], 16) / 2**32)
        scores = fields.get("scores") or [-rank for rank in fields["ranks"]]
        usual = {
            "ranks": [1 + sum(other > own for other in scores) for own in scores],
            "scores": scores,
            "sides": range(len(names)),
            "forfeits": [None] * len(names),
            "reason": "played_out",
        }
        return Played(match, Result(**usual | fields), pytest.fail, pytest.fail)

    def player(self, seats=2):
        return PairPlayer(self, Proposal(game="any"), seats)


def poker(names, luck):
    """`bluffer` takes one chip in three hands of four, and pays six in the fourth."""
    chips = 1 if luck < 0.75 else -6
    return {"scores": [chips if name == "bluffer" else -chips for name in names]}
