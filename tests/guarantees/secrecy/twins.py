"""Play a match in two worlds, and compare all that a seat and a spectator get."""

import gzip
import json
import re
from collections import Counter, defaultdict
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field

import pytest

from fogline_engines import get_game
from tests.guarantees.in_process import serving, shared_app
from tests.guarantees.secrecy import probes
from tests.guarantees.secrecy.rigging import rig
from tests.harness import ADMIN_TOKEN
from tests.polling import eventually_async
from tests.server.maintenance.support import unzipped

DAY_LONG_CLOCK = {"move_ms": 86_400_000, "first_move_ms": 86_400_000}
#: How often, at most, the socket is probed during a match.
MAX_PROBES = 3
_NEVER_ALIKE = re.compile(
    r"\d{4}-\d\d-\d\dT[\d:.]+(Z|\+00:00)|expires=[^;]+"  # times
    r'|(?<="seed_hash":")[0-9a-f]{64}'
    r"|fog_[0-9a-f]{48}|Guest \d+"  # what the caller is given on registering
)
#: A match that is over shows its moves' times, which its replay's checksum covers.
_TIMES_TAKEN = re.compile(r'"ms":\d+|"checksum":"\w+"')


@dataclass(frozen=True)
class World:
    game: str
    seats: int = 2
    #: The seat that must not be able to tell the worlds apart.
    seat: int = 0
    config: dict = field(default_factory=dict)
    setups: dict = field(default_factory=dict)
    games: int | None = None
    #: Lists of (seat, action), after each of which the worlds must look alike. An action may be a
    #: function of the seat's `turn`.
    script: list = field(default_factory=list)
    redrawn: bool = False
    #: Whether it is a tournament's match, which ends by a resignation and is then sealed.
    sealed: bool = False
    #: Whether it is an ordinary match that ends so, and then shows all of its play.
    ends: bool = False
    #: The fields of the `notes` that the other seats send with each move.
    notes: dict | None = None
    #: Illegal actions, questions and setups that would be worth a cheat's while.
    guesses: tuple = ()
    questions: tuple = ()
    guessed_setups: tuple = (None,)


@dataclass
class Findings:
    #: All that was obtained, in order, by who got it and how.
    got: dict = field(default_factory=lambda: defaultdict(list))
    #: How many socket messages the seat got of each type and error code.
    kinds: Counter = field(default_factory=Counter)
    #: What the other seats were shown and sent.
    hidden: list = field(default_factory=list)


async def explore(world, folder, app=None, *, restart=True):
    with pytest.MonkeyPatch.context() as patch:
        rig(patch, get_game(world.game), world.seat if world.redrawn else None)
        playthrough = _Playthrough(world)
        async with playthrough.connected(app or shared_app(), folder):
            await (playthrough.enter_tournament() if world.sealed else playthrough.enter_lobby())
            await playthrough.play()
            await playthrough.probe_routes(writing=False)
        if restart:
            async with playthrough.connected(app or shared_app(), folder):
                await playthrough.players[world.seat].catch_up(playthrough.match)
                await playthrough.spectator.request("watch", match=playthrough.match)
                await playthrough.probe_routes(writing=True)
    return playthrough.findings


def _text_of(response):
    if response.content.startswith(b"\x1f\x8b"):
        return gzip.decompress(response.content).decode()
    is_zip = response.content.startswith(b"PK")
    return str(unzipped(response.content)) if is_zip else response.text


def leaks(first, second):
    """For each way of looking in which the findings differ, the first difference."""
    found = {}
    for way in first.got.keys() | second.got.keys():
        ones, others = first.got[way], second.got[way]
        unequal = [pair for pair in zip(ones, others, strict=False) if pair[0] != pair[1]]
        if unequal or len(ones) != len(others):
            found[way] = _around_difference(*unequal[0]) if unequal else (len(ones), len(others))
    return found


def _around_difference(one, other):
    place = next(n for n in range(len(one) + 1) if one[n : n + 1] != other[n : n + 1])
    return [text[max(place - 80, 0) : place + 80] for text in (one, other)]


class _Playthrough:
    def __init__(self, world):
        self.world, self.findings = world, Findings()
        self.names = [f"seat{seat}" for seat in range(world.seats)]
        self.rival = (world.seat + 1) % world.seats
        self.tokens, self.match = [], None
        self.values = {
            "game": [world.game],
            "name": [self.names[self.rival], self.names[world.seat]],
            "person": [self.names[self.rival]],
            "player": [self.names[self.rival]],
            "viewer": [*range(world.seats), "full"],
            "from": [2],
            "limit": [1],
            "text": [True],
            "labels": [True],
            "number": [0],
            "instance": [],  # a runner's routes answer nobody else, as the access table shows
            "seat": [],
            "setup": world.guessed_setups,
            "lobby_id": [],
            "match_id": [],
            "tournament": [],
        }

    @asynccontextmanager
    async def connected(self, app, folder):
        async with serving(app, folder) as self.site, AsyncExitStack() as self.sockets:
            for name in self.names[len(self.tokens) :]:
                self.tokens.append((await self.site.post("/bots", name=name))["token"])
            self.players = [await self.connect(seat) for seat in range(self.world.seats)]
            self.spectator = await self.connect(None)
            yield

    async def connect(self, seat, *, packed=False):
        def record(message):
            if message["type"] == "turn":
                message = message | {"move_ms": "the time left"}
            if seat == self.world.seat:
                answer = message.get("answer")
                is_text = isinstance(answer, dict) and answer.keys() & {"labels", "action"}
                self.findings.kinds[
                    "text" if is_text else message.get("code", message["type"])
                ] += 1
            if seat in (self.world.seat, None):
                who = "spectator" if seat is None else "seat"
                text = json.dumps(message, separators=",:")
                self.keep(f"{who}: {message['type']}", text)
                self.keep(f"{who}: the order of messages", message["type"])
            elif "view" in message:
                self.findings.hidden.append(message["view"])

        token = None if seat is None else self.tokens[seat]
        return await self.sockets.enter_async_context(
            self.site.socket(token, record, packed=packed)
        )

    def keep(self, way, text):
        text = _TIMES_TAKEN.sub("…", text) if self.world.ends else text
        self.findings.got[way].append(_NEVER_ALIKE.sub("…", text))

    async def enter_lobby(self):
        """The rival opens it, and the seat looks before it joins."""
        world, post = self.world, self.site.post
        body = {
            "game": world.game,
            "config": world.config,
            "games": world.games,
            "seed": "07" * 16 if world.ends else None,  # it is revealed in the end
            "clock": DAY_LONG_CLOCK,
        }
        setup = world.setups.get(self.rival)
        lobby = await post(
            "/lobbies", self.tokens[self.rival], **body, seats=self.names, setup=setup
        )
        self.values["lobby_id"] = [lobby["id"]]
        await self.probe_routes(writing=False, only="/lobbies")
        for seat in lobby["reserved"]:
            join = f"/lobbies/{lobby['id']}/join"
            answer = await post(join, self.tokens[seat], setup=world.setups.get(seat))
            if seat == world.seat:
                self.keep("seat: joining", json.dumps(answer))

    async def enter_tournament(self):
        world = self.world
        entrants = [{"name": n, "setup": world.setups.get(s)} for s, n in enumerate(self.names)]
        entrants.append({"name": "latecomer"})  # for whom the tournament waits
        body = {"game": world.game, "config": world.config, "clock": DAY_LONG_CLOCK, "rated": False}
        body |= {"name": "Cup", "start": "manual", "entry_check": "off", "grace_s": 86_400}
        tournament = await self.site.post("/tournaments", ADMIN_TOKEN, **body, entrants=entrants)
        self.values["tournament"] = [tournament["id"]]
        await self.probe_routes(writing=False, only="/tournaments")
        await self.site.post(f"/tournaments/{tournament['id']}/start", ADMIN_TOKEN)

    async def play(self):
        world = self.world
        start = await self.players[world.seat].until(lambda message: message["type"] == "start")
        self.match, turns = start["match"], Counter()
        self.values["match_id"] = [self.match, *([f"{self.match}.0"] if world.games else [])]
        await self.probe_socket()
        # Most refusals need it to be the seat's own turn.
        own = [n for n, moves in enumerate(world.script) if n and world.seat in dict(moves)]
        for number, moves in enumerate(world.script):
            if number in own[:: 1 + len(own) // MAX_PROBES]:
                await self.probe_socket()
            for seat, action in moves:
                player = self.players[seat]
                if callable(action):
                    await player.catch_up(self.match)
                    action = action(player.latest["turn"])
                answer = await player.request(
                    "act", match=self.match, turn=turns[seat], action=action
                )
                assert answer["type"] == "ack", answer
                self.findings.hidden.append(action)
                if world.notes and seat != world.seat:
                    notes = {"match": self.match, "turn": turns[seat], **world.notes}
                    assert (await player.request("notes", **notes))["type"] == "ack"
                    self.findings.hidden.append(world.notes)
                turns[seat] += 1
        if world.sealed:
            await self.resign()
        elif world.ends:
            await self.players[self.rival].request("resign", match=self.match)
        if world.notes and (world.sealed or world.ends):
            own = await self.site.get(f"/matches/{self.match}/notes", self.tokens[self.rival])
            assert own["seats"][-1]["turns"][0]["text"] == world.notes["text"]
        await self.resume()

    async def resign(self):
        await self.players[self.rival].request("resign", match=self.match)
        [tournament] = self.values["tournament"]

        async def recorded():
            return '"played"' in json.dumps(
                await self.site.get(f"/tournaments/{tournament}/pairings")
            )

        await eventually_async(recorded)
        await self.site.settle()

    async def resume(self):
        older = self.players[self.world.seat]
        await older.catch_up(self.match)
        newer = self.players[self.world.seat] = await self.connect(self.world.seat, packed=True)
        await newer.catch_up(self.match)
        await older.until(lambda message: message.get("code") == "replaced")
        await self.probe_socket()

    async def probe_socket(self):
        world = self.world
        for socket in (self.players[world.seat], self.spectator):
            await socket.catch_up(self.match)
            turn = socket.latest.get("turn", {})
            tries = probes.messages(self.match, world.seats, turn, world.guesses, world.questions)
            for kind, fields in tries:
                await socket.request(kind, **fields)

    async def probe_routes(self, *, writing, only=""):
        # A write may start a match of house bots, and theirs is the cheapest.
        values = self.values | ({"game": ["pennies"]} if writing else {})
        tries = list(probes.requests(self.site.openapi, values, writing=writing))
        callers = [("spectator", None), ("seat", self.tokens[self.world.seat])]
        for who, token in callers[writing:]:  # there is no write that only a spectator may make
            for method, url, options in tries:
                if only in url:
                    response = await self.site.request(method, url, token, **options)
                    headers = dict(response.headers, **{"content-length": "varies with times"})
                    text = f"{options} {response.status_code} {headers} {_text_of(response)}"
                    self.keep(f"{who}: {method} {url}", text)
                    if writing and self.world.sealed and response.is_success:
                        await self.site.settle()  # or the next answer would depend on timing
