"""Bots written for one test, and ways of having them play."""

import csv
import io
import os
import shutil
import textwrap
from contextlib import AsyncExitStack

from fogline_engines import Clock
from fogline_server.matches.hosting.local import Participant, play_locally
from fogline_server.matches.lobbies.lobby import Proposal
from fogline_server.runners.bots import open_bot
from tests.harness import ADMIN_TOKEN, skip_unless

PATIENT = {"move_ms": 60_000, "bank_ms": 60_000}


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(textwrap.dedent(text), encoding="utf-8")
    return path


def write_bot(path, act="pass", before=""):
    """A bot that runs `act` at each turn, and then picks 1."""
    head = f"import os, sys, time\nfrom fogline_client import Bot\n{textwrap.dedent(before)}\n"
    body = textwrap.indent(textwrap.dedent(act), 8 * " ")
    return write(
        path, f"{head}class Mine(Bot):\n    def act(self, turn):\n{body}\n        return 1\n"
    )


async def play(*specs, options=None, game="pennies", clock=PATIENT, **proposal):
    """One match in this process. Pennies has three rounds, and house bots fill up to two seats."""
    proposal.setdefault("config", {"rounds": 3} if game == "pennies" else {})
    async with AsyncExitStack() as opened:
        participants = [
            Participant(f"bot {n}", await opened.enter_async_context(open_bot(str(spec), options)))
            for n, spec in enumerate(specs)
        ]
        participants += [Participant("house:random", None)] * (2 - len(specs))
        proposed = Proposal(game=game, clock=Clock(**clock), **proposal)
        return await play_locally(proposed, participants)


def actions_of(transcript, seat=0):
    moves = (record for record in transcript.records if record.type == "move")
    return [move.action for move in moves if move.seat == seat]


def write_tournament(folder, bots, settings="", rounds=3):
    """A round robin of Pennies. Gives its file, and each entrant's name, which no other has."""
    names = {key: f"{key}-{os.urandom(4).hex()}" for key in bots}
    entrants = ", ".join(f'{{name = "{names[key]}", bot = "{bot}"}}' for key, bot in bots.items())
    usual = f'game = "pennies"\nseats = 2\nconfig.rounds = {rounds}\nname = "{os.urandom(4).hex()}"'
    text = f"{usual}\nentrants = [{entrants}]\n{textwrap.dedent(settings)}"
    return write(folder / "cup.toml", text), names


def exported(server, tournament, table="standings", token=ADMIN_TOKEN):
    response = server.request("GET", f"/tournaments/{tournament}/export?table={table}", token)
    return list(csv.DictReader(io.StringIO(response.content.decode("utf-8-sig"))))


def moves_of(server, tournament):
    """Every move of its pairings, with its player's name and its match."""
    return [
        move | {"player": pairing["seats"][move["seat"]], "match": pairing["match"]}
        for pairing in server.get(f"/tournaments/{tournament}/pairings")["pairings"]
        if pairing["match"]
        for move in server.get(f"/matches/{pairing['match']}/moves")
    ]


def needs(*programs):
    for program in programs:
        skip_unless(shutil.which(program), f"needs {program}")
