"""Notes beside the replays that `play` and `duel` save."""

import gzip
import json

import pytest

from fogline_server.errors import BadInput
from fogline_server.matches.replays.file import read_replay
from fogline_server.notes.file import read_notes
from tests.server.notes.support import fogline, notes_beside, unpacked
from tests.server.runners.support import write, write_bot

PLAY = "play", "pennies", "--set", "rounds=3", "-o", "m.fogline"
LINES = """
    import json, sys
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "turn":
            n = message["turn"]
            print("on stderr", n, file=sys.stderr, flush=True)
            print(json.dumps({"type": "notes", "text": f"first {n}", "plots": {"n": n}}))
            print(json.dumps({"type": "notes", "marks": [{"tile": [n]}]}))
            print(json.dumps({"type": "act", "action": 1}), flush=True)
"""
ROWS = """
    import numpy as np
    from fogline_client import Bot

    class Rows(Bot):
        def act_batch(self, turn):
            turn.log("for all")
            for row in range(turn.games):
                turn.row(row).plot("row", row)
                turn.row(row).plot("seat", turn.seats[row])
            return np.zeros((turn.games, 16, 3), int)
"""


def test_play_keeps_notes_prints_and_tracebacks_with_their_turns(tmp_path):
    act = """
        turn.log("a secret", turn.number)
        print("out", turn.number)
        if turn.number == 1:
            1 / 0
    """
    write_bot(tmp_path / "mine.py", act)
    write(tmp_path / "lines/bot.py", LINES)
    write(tmp_path / "lines/fogline.toml", 'run = "python bot.py"')
    fogline(*PLAY, "house:random", "mine.py", "lines", cwd=tmp_path)
    notes = notes_beside(replay := tmp_path / "m.fogline")
    assert notes.keys() == {1, 2}
    assert "ZeroDivisionError" in notes[1].pop(1)["printed"]
    assert notes[1] == {n: {"text": f"a secret {n}", "printed": f"out {n}\n"} for n in (0, 2)}
    for n in range(3):
        assert (notes[2][n]["printed"], notes[2][n]["plots"]) == (f"on stderr {n}\n", {"n": n})
        assert notes[2][n]["text"].startswith(f"first {n}\nA note was left out: tile is a pair")
    assert "secret" not in json.dumps(unpacked(replay))

    path = tmp_path / "m.fogline.notes"
    with replay.open("rb") as file:
        match = read_replay(file).match
    whole, expected = path.read_bytes(), read_notes(path, match)
    path.write_bytes(gzip.decompress(whole))
    assert read_notes(path, match) == expected
    for contents, cause in [
        (whole[:-20], "cut short"),
        (b"", "gzipped JSON"),
        (replay.read_bytes(), "format"),
        (gzip.decompress(whole).replace(match.id.encode(), b"other"), "belongs to match 'other'"),
        (gzip.decompress(whole).replace(b'"seat":2', b'"seat":3'), "seats 0 to 2"),
    ]:
        path.write_bytes(contents)
        with pytest.raises(BadInput, match=cause):
            read_notes(path, match)

    fogline(*PLAY, "house:random", "house:random", cwd=tmp_path)
    assert not path.exists()


def losses(tmp_path, game, *arguments):
    run = fogline("duel", game, "mine.py", *arguments, "--json", "--seed", 1, cwd=tmp_path)
    paths = [tmp_path / path for path in json.loads(run.stdout)["replays"]]
    assert paths
    return [(unpacked(path)["match"], notes_beside(path)) for path in paths]


@pytest.mark.slow
@pytest.mark.parametrize("where", ["here", "on a server"])
def test_a_duels_losses_have_their_own_matches_notes(where, tmp_path, request):
    write_bot(tmp_path / "mine.py", "print(turn.match.id); turn.plot('seat', turn.seat); return 0")
    server = () if where == "here" else ("--server", request.getfixturevalue("server").url)
    for match, notes in losses(tmp_path, "stage", "house:greedy", "--games", 4, *server):
        [(seat, turns)] = notes.items()
        assert match["players"][seat] != "house:greedy"
        assert list(turns) == list(range(len(turns)))
        for own in turns.values():
            assert own == {"printed": match["id"] + "\n", "plots": {"seat": seat}}


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["act", "act_batch"])
def test_a_series_loss_has_the_notes_of_its_row(kind, tmp_path):
    one = """
        print("for all")
        turn.plot("row", int(turn.match.id.partition(".")[2]))
        turn.plot("seat", turn.seat)
        return None
    """
    write(tmp_path / "mine.py", ROWS) if kind == "act_batch" else write_bot(
        tmp_path / "mine.py", one
    )
    shared = {"text": "for all"} if kind == "act_batch" else {"printed": "for all\n"}
    for match, notes in losses(tmp_path, "lux", "house:greedy", "--games", 4, "--losses", 4):
        seat, row = match["players"].index("mine"), int(match["id"].partition(".")[2])
        own = shared | {"plots": {"row": row, "seat": seat}}
        assert notes == {seat: dict.fromkeys(range(505), own)}
