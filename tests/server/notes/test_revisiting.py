"""`fogline replay rerun`, and `fogline play --from`."""

import json
import subprocess

import pytest

from fogline_engines import game_names, get_game
from tests.harness import FOGLINE, environment
from tests.server.notes.support import fogline, notes_beside, unpacked
from tests.server.runners.support import write, write_bot

#: Each action depends on all that it was ever sent, but for times, ids and names.
DIGESTER = """
    import zlib
    from fogline_client import Bot
    from fogline_client.wire import to_json

    class Digester(Bot):
        changed_at = None

        def start(self, match):
            self.sum = zlib.crc32(to_json([match.seat, match.config, match.seed_hash]))

        def observe(self, view):
            self.sum = zlib.crc32(to_json(view), self.sum)

        def act(self, turn):
            self.sum = zlib.crc32(to_json([turn.number, turn.view, turn.legal]), self.sum)
            choices = turn.legal or [[[kind, 0, 0]] * 16 for kind in range(5)]
            turn.plot("choices", len(choices))
            return choices[(self.sum + (turn.number == self.changed_at)) % len(choices)]
"""
OPTIONS = {"pennies": ["--set", "rounds=6"], "hexwar": ["--set", "max_episode_steps=6"]}
PENNIES = "play", "pennies", "--set", "rounds=6", "-o", "m.fogline"


def rerun(folder, bot, *options, seat=1):
    run = fogline(
        "replay", "rerun", "m.fogline", bot, "--seat", seat, "--json", *options, cwd=folder
    )
    return json.loads(run.stdout)


def moves(path):
    """Seat by seat, since those that act at once do so in any order."""
    records = sorted(unpacked(path)["records"], key=lambda record: record["seat"])
    return [(record["seat"], record["action"]) for record in records]


@pytest.mark.slow_except("pennies")
@pytest.mark.parametrize("game", game_names())
def test_a_deterministic_bot_reruns_alike_and_a_changed_one_differs_there(game, tmp_path):
    write(tmp_path / "mine.py", DIGESTER)
    bots = ["house:random"] * get_game(game).seats.default
    bots[1] = "mine.py"
    fogline(
        "play", game, *bots, *OPTIONS.get(game, ()), "--seed", 5, "-o", "m.fogline", cwd=tmp_path
    )
    turns = notes_beside(tmp_path / "m.fogline")[1]

    same = rerun(tmp_path, "mine.py", "--check", "--out", "again.fogline")
    assert (same["compared"], same["differences"], same["failed_alike"]) == (len(turns), [], [])
    assert notes_beside(tmp_path / "again.fogline") == {1: turns}
    house = rerun(tmp_path, "house:random", seat=0)
    assert house["compared"] > 0
    assert house["differences"] == []

    turn = next(n for n in turns if n >= 3 and turns[n]["plots"]["choices"] > 1)
    write(tmp_path / "new.py", DIGESTER.replace("changed_at = None", f"changed_at = {turn}"))
    [difference] = rerun(tmp_path, "new.py")["differences"]
    own = [action for seat, action in moves(tmp_path / "m.fogline") if seat == 1]
    assert (difference["turn"], difference["was"]) == (turn, own[turn])


@pytest.mark.slow_except("pennies")
@pytest.mark.parametrize("game", game_names())
def test_the_same_bots_play_on_as_they_did(game, tmp_path):
    write(tmp_path / "mine.py", DIGESTER)
    bots = ["mine.py"] * (2 if game == "pennies" else get_game(game).seats.default)
    fogline(
        "play", game, *bots, *OPTIONS.get(game, ()), "--seed", 5, "-o", "m.fogline", cwd=tmp_path
    )
    fogline("play", "--from", "m.fogline", "--step", 4, *bots, "-o", "on.fogline", cwd=tmp_path)
    assert moves(tmp_path / "on.fogline") == moves(tmp_path / "m.fogline")
    old, new = (notes_beside(tmp_path / name) for name in ("m.fogline", "on.fogline"))
    left_out = sum(len(old[seat]) - len(new.get(seat, ())) for seat in old)
    assert left_out == 4 * (2 if game in ("lux", "pennies") else 1)
    fogline("replay", "verify", "on.fogline", cwd=tmp_path)


def test_other_bots_take_over_a_match_that_was_given_up(tmp_path):
    write_bot(
        tmp_path / "mine.py",
        "if turn.number == 3: raise Resign('no')",
        "from fogline_client import Resign",
    )
    fogline(*PENNIES, "house:random", "mine.py", cwd=tmp_path)
    assert rerun(tmp_path, "mine.py")["failed_alike"] == [{"turn": 3, "cause": "no"}]
    house, start = ["house:random"] * 2, ["play", "--from", "m.fogline", "--step"]
    fogline(*start, 3, "pennies", *house, "-o", "on.fogline", cwd=tmp_path)
    old, new = unpacked(tmp_path / "m.fogline"), unpacked(tmp_path / "on.fogline")
    assert new["records"][:6] == [record | {"ms": 0} for record in old["records"][:6]]
    assert (len(new["records"]), new["match"]["result"]["reason"]) == (12, "played_out")
    assert new["match"]["id"] != old["match"]["id"]
    assert (new["match"]["players"], new["match"]["rated"]) == (house, False)

    again = "replay", "rerun", "m.fogline"
    for arguments, cause in [
        ([*start, 4, *house], "steps 0 to 3, not 4"),
        ([*start, 1, *house, "house:random"], "2 seats"),
        ([*start, 1, "lux", *house], "a match of pennies"),
        ([*start, 1, "house:random", "house:greedy"], "no house bot 'greedy'"),
        ([*start, 1, *house, "--seed", 1], "from its file"),
        ([*start, 1, *house, "-o", "m.fogline"], "name another file"),
        (["play", "--from", "m.fogline", *house], "go together"),
        ([*again, "other.py"], "0 (house:random), 1 (mine)"),
        ([*again, "mine.py", "--seat", 2], "give --seat"),
        ([*again, "mine.py", "--break-at", 4], "turns 0 to 3"),
        ([*again, "mine.py", "-o", "m.fogline"], "the replay itself"),
    ]:
        assert cause in fogline(*arguments, cwd=tmp_path, code=1).stderr


@pytest.mark.slow
def test_a_rerun_says_why_a_bot_fails_now(tmp_path):
    write_bot(tmp_path / "mine.py")
    fogline(*PENNIES, "house:random", "mine.py", cwd=tmp_path)
    act = """
        if turn.number == 1: return 7
        if turn.number == 2: 1 / 0
        if turn.number == 4: os._exit(3)
    """
    write_bot(tmp_path / "mine.py", act)
    found = {each["turn"]: each for each in rerun(tmp_path, "mine.py")["differences"]}
    assert list(found) == [1, 2, 4]
    assert "illegal action" in found[1]["cause"]
    assert "ZeroDivisionError" in found[2]["cause"]
    assert found[4]["now"] == "resigns"
    said = fogline("replay", "rerun", "m.fogline", "mine.py", "--check", cwd=tmp_path, code=3)
    assert "It differs in 3 of 5 turns of seat 1, first at turn 1." in said.stdout


@pytest.mark.slow
@pytest.mark.parametrize(("kind", "leave"), [("def", "c"), ("async def", "q")])
def test_it_stops_in_the_debugger_inside_act(kind, leave, tmp_path):
    path = write_bot(tmp_path / "mine.py")
    path.write_text(path.read_text().replace("def act", f"{kind} act"))
    fogline(*PENNIES, "house:random", "mine.py", cwd=tmp_path)
    done = subprocess.run(
        [*FOGLINE, "replay", "rerun", "m.fogline", "mine.py", "--break-at", "4"],
        input=f"p 1000 + turn.number\n{leave}\n",
        cwd=tmp_path,
        env=environment(),
        capture_output=True,
        text=True,
        timeout=120,
        check=True,
    )
    assert "(Pdb) 1004\n" in done.stdout
    assert done.stdout.count("(Pdb)") == 2
    assert f"No difference in {6 if leave == 'c' else 4} turns" in done.stdout


KIT = """
    import json, sys

    for line in sys.stdin:
        step = json.loads(line)["step"]
        print("at", step, file=sys.stderr, flush=True)
        print(json.dumps({"action": [[(step + (step == CHANGED)) % 5, 0, 0]] * 16}), flush=True)
"""


@pytest.mark.slow
def test_a_kits_prints_are_kept_and_a_changed_one_differs_there(tmp_path):
    for name, step in {"kit": -1, "changed": 77}.items():
        write(tmp_path / name / "main.py", KIT.replace("CHANGED", str(step)))
    fogline("play", "lux", "house:random", "kit", "--seed", 1, "-o", "m.fogline", cwd=tmp_path)
    turns = notes_beside(tmp_path / "m.fogline")[1]
    assert turns == {step: {"printed": f"at {step}\n"} for step in range(505)}
    found = rerun(tmp_path, "changed")
    assert (found["compared"], [each["turn"] for each in found["differences"]]) == (505, [77])
