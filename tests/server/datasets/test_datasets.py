import asyncio
import gzip
import io
import json

import numpy as np
import orjson
import pytest

from fogline_client import Bot, Client, Refused
from fogline_engines import get_game
from fogline_engines.core.views import same
from fogline_server.datasets import BadReplay, decisions, sources
from fogline_server.datasets.arrays import Encoding, Replay, _skimmed
from fogline_server.datasets.moves import SeatFilter
from fogline_server.matches.hosting.local import Participant, play_locally
from fogline_server.matches.lobbies.lobby import Proposal
from fogline_server.matches.replays.file import _checksum, write_replay
from tests.harness import ROOT, fogline
from tests.server.notes.support import fogline as in_process

STORED = ROOT / "tests/stored/0.1.0"


def stored(game, how="played"):
    return STORED / f"{game}-v1-{how}.fogline"


def forged(path, change):
    document = orjson.loads(gzip.decompress(path.read_bytes()))
    del document["checksum"]
    change(document)
    return gzip.compress(orjson.dumps(document | {"checksum": _checksum(document)}), 1)


def arrays_in(folder):
    return {path.stem: np.load(path, mmap_mode="r") for path in folder.glob("*.npy")}


async def test_decisions_are_what_the_bot_saw_and_chose(tmp_path):
    turns = []

    class Recorder(Bot):
        def act(self, turn):
            turns.append((turn.view, turn.legal, turn.legal[-1]))
            return turn.legal[-1]

    players = [Participant("house:greedy", None), Participant("ada", Recorder)]
    transcript = await play_locally(Proposal(game="stage", seed="1" * 32), players)
    (tmp_path / "a.fogline").write_bytes(write_replay(transcript))
    found = list(decisions(tmp_path, player="ada"))
    assert len(found) == len(turns) > 5
    for (view, legal, action, result), turn in zip(found, turns, strict=True):
        assert same(view, turn[0]) and (legal, action) == turn[1:]
        assert (result.seat, result.score) == (1, transcript.match.result.scores[1])
    assert {each.result.player for each in decisions(tmp_path, result="win")} == {"house:greedy"}


def test_a_replay_that_lies_is_named(tmp_path):
    def better(document):
        document["match"]["result"]["scores"][0] += 1

    (tmp_path / "a.fogline").write_bytes(forged(stored("pennies"), better))
    with pytest.raises(BadReplay, match=r"a\.fogline: its moves do not lead to the result"):
        list(decisions(tmp_path))


@pytest.mark.slow_except("pennies")
@pytest.mark.parametrize("game", ["doudizhu", "hexwar", "lux", "pennies", "stage"])
def test_the_arrays_are_the_encoders(game, tmp_path):
    options = {"lux": {"masks": True}, "doudizhu": {"hidden_fill": "zeros"}}.get(game, {})
    flags = [f"--option={name}={json.dumps(value)}" for name, value in options.items()]
    files = stored(game), stored(game, "resigned")
    run = fogline("replay", "dataset", *files, *flags, "--seat=1", cwd=tmp_path)
    if game == "doudizhu":  # its encodings leave out matches with an auction
        assert "played.fogline: the encodings cover card play only" in run.stderr
        files = files[1:]
    assert run.returncode == 0 and (game == "doudizhu" or not run.stderr)
    arrays = arrays_in(tmp_path / "dataset")
    moves = [each for each in decisions(files) if each.result.seat == 1]
    assert {len(array) for name, array in arrays.items() if name != "legal"} == {len(moves)}
    index = (tmp_path / "dataset/trajectories.jsonl").read_text().splitlines()
    for row in range(0, len(moves), 7):
        view, legal, action, result = moves[row]
        encoded = get_game(game).encoder(result.config, 1, view, **options).observation(view)
        for name, array in encoded.items() if isinstance(encoded, dict) else [("", encoded)]:
            written = arrays[f"observation.{name}".rstrip(".")][row]
            assert written.dtype == array.dtype and np.array_equal(written, array)
        assert np.array_equal(arrays["action"][row], action)
        assert (arrays["points"][row], arrays["score"][row]) == pytest.approx(result[-2:-4:-1])
        assert json.loads(index[arrays["trajectory"][row]])["match"] == result.match
        if legal:
            start = arrays["legal_count"][:row].sum()
            assert arrays["legal"][start : start + arrays["legal_count"][row]].tolist() == legal


def test_a_batch_leaves_out_lies_and_moves_that_the_clock_made():
    def timed_out(document):
        next(each for each in document["records"] if each["seat"] == 1)["by"] = "timeout"

    def lying(document):
        document["match"]["result"]["scores"].reverse()

    def malformed(document):
        document["records"][4]["action"].pop()

    assert _skimmed(io.BytesIO(stored("lux").read_bytes()))
    replays = [
        Replay(change.__name__, io.BytesIO(forged(stored("lux"), change)))
        for change in (lying, timed_out, malformed)
    ]
    skipped = {}
    found = list(Encoding(None, SeatFilter(), {}, skipped.__setitem__).trajectories(replays))
    assert [each.arrays["observation.steps"][0] for each in found] == [0, 1]
    assert "do not lead" in skipped["lying"] and "has 15" in skipped["malformed"]


@pytest.mark.slow
def test_mistakes_are_named(tmp_path):
    def refusal(*arguments):
        run = fogline("replay", "dataset", *arguments, cwd=tmp_path)
        assert run.returncode == 1 and "Traceback" not in run.stderr
        return run.stderr

    assert "Among the players are" in refusal(stored("pennies"), "--player=nobody")
    assert "needs --server" in refusal(stored("pennies"), "--min-rating=3")
    assert "bad option" in refusal(stored("pennies"), "--option=layout=1")
    assert "add --game" in refusal(stored("pennies"), stored("stage"))


def test_the_organizers_token_is_sent_only_when_asked(server, tmp_path, monkeypatch):
    monkeypatch.setenv("FOGLINE_ADMIN_TOKEN", "that-of-another-site")
    command = "replay", "dataset", "--server", server.url, "--game=pennies", "--player=nobody"
    assert "found no moves" in in_process(*command, cwd=tmp_path, code=1).output
    assert "token" in in_process(*command, "--organizer", cwd=tmp_path, code=1).output


def test_a_servers_matches_come_whole_however_it_limits_them(server, monkeypatch):
    async def play():
        async with server.player(Always, "teacher") as (client, player):
            seats = [player.name, "house:random"]
            for _ in range(3):
                lobby = await client.create_lobby("pennies", seats, config={"rounds": 2})
                await player.play_lobby(lobby)
            return player.name

    class Always(Bot):
        def act(self, turn):
            return 1

    name, refusals, download = asyncio.run(play()), iter(range(4)), Client.replay

    async def limited(self, match):
        if next(refusals, None) is not None:
            raise Refused("rate_limited", "too many requests")
        return await download(self, match)

    monkeypatch.setattr(Client, "replay", limited)
    monkeypatch.setattr(sources, "RETRY_INTERVAL_S", 0)
    monkeypatch.setattr(sources, "_PAGE", 2)
    wanted = SeatFilter({name})
    with sources.ServerSource(server.url, None) as source:
        replays = source.replays("pennies", wanted, pytest.fail)
        found = list(Encoding("pennies", wanted, {}, pytest.fail).trajectories(replays))
        assert name not in source.players_rated("pennies", -100)
    assert [each.arrays["action"].tolist() for each in found] == [[1, 1]] * 3
