import asyncio
from collections import Counter

import numpy as np
import pytest

from fogline_engines import Seed
from fogline_server.duels.league.entrants import names_for
from fogline_server.duels.league.league import League
from fogline_server.duels.league.report import crosstable, report, standings_table
from fogline_server.duels.league.results import Results, kept_results
from fogline_server.duels.pairs import Duellist
from fogline_server.duels.statistics import score_of
from fogline_server.errors import BadInput
from fogline_server.runners.programs.sources import bot_hash
from fogline_server.runners.programs.spec import parse_spec
from tests.server.duels.simulation import by_score, by_wins, simulate
from tests.server.duels.support import Scripted, poker
from tests.server.runners.support import write

ELO = {"a": 500, "b": 0, "c": 0, "d": -600, "new": 250}
TERMS = {"game": "any"}


def by_elo(names, luck):
    return {"ranks": [1, 2] if luck < score_of(ELO[names[0]] - ELO[names[1]]) else [2, 1]}


async def play(names, pairs, results=None, script=by_elo, by="wins"):
    bots = {f"hash of {name}": Duellist(name, None) for name in names}
    league = League(bots, Seed.of(1), pairs, by, results=results or Results())
    venue = Scripted(script)
    await league.play(venue.player())
    return report(league, "any"), venue.played


async def test_matches_go_where_the_order_is_least_sure():
    facts, played = await play("dcba", 200)
    names = [row["name"] for row in facts["standings"]]
    assert (names[0], names[-1], facts["games"], len(played)) == ("a", "d", 400, 400)
    met = Counter("".join(sorted(names)) for _, names, _ in played)
    assert met["bc"] > 200 and met["ad"] == 16
    assert set(Counter(seed for seed, _, _ in played).values()) == {2}
    first, second, *_, last = facts["standings"]
    assert first["above_next"] > 0.99 > second["above_next"] and last["above_next"] is None
    assert facts["crosstable"][0][3]["score"] == 1 - facts["crosstable"][3][0]["score"] > 0.9
    assert crosstable(facts)[1][0][2] == "-" and "Forfeits" not in standings_table(facts)[0]


async def test_by_score_the_order_follows_the_chips():
    names = "careful", "bluffer"
    for by, leader in {"wins": "bluffer", "score": "careful"}.items():
        facts, _ = await play(names, 150, script=poker, by=by)
        assert facts["standings"][0]["name"] == leader
        assert facts["standings"][0]["interval"][0] > 0


async def test_a_bot_that_never_loses_has_a_finite_strength():
    facts, _ = await play("ad", 10, script=lambda names, _: {"scores": [n == "a" for n in names]})
    low, high = facts["standings"][0]["interval"]
    assert 0 < low < high < 1000


async def test_an_added_bot_plays_only_its_own_matches(tmp_path):
    async def run(names, pairs):
        with kept_results(tmp_path, TERMS) as results:
            return await play(names, pairs, results)

    first, _ = await run("abc", 30)
    again, played = await run("cba", 30)
    assert not played and again["standings"] == first["standings"]
    facts, played = await run(["a", "b", "c", "new"], 30)
    assert all("new" in names for _, names, _ in played)
    assert (facts["played"], facts["games"]) == (30, 90)
    facts, _ = await run(["a", "b", "c", "new"], 60)
    assert (facts["played"], facts["games"]) == (30, 120)
    with kept_results(tmp_path, TERMS | {"seats": 3}) as results:
        assert not results.pairings


async def test_an_interrupted_run_goes_on_and_repeats_no_seed(tmp_path):
    seen = []

    def interrupting(names, luck):
        seen.append(luck)
        if len(seen) == 70:
            running.cancel()
        return by_elo(names, luck)

    with kept_results(tmp_path, TERMS) as results, pytest.raises(asyncio.CancelledError):
        await (running := asyncio.create_task(play("abc", 60, results, interrupting)))
    (file,) = tmp_path.glob("*.jsonl")
    file.write_bytes(file.read_bytes() + b'{"type": "pai')
    with kept_results(tmp_path, TERMS) as results:
        kept = 2 * sum(pairing.results.total() for pairing in results.pairings.values())
        facts, played = await play("abc", 60, results)
    assert 0 < kept < 70 and (facts["games"], len(played)) == (120, 120 - kept)
    again = {int(Seed.of(seed).sha256[:8], 16) / 2**32 for seed, _, _ in played}
    assert again.isdisjoint(seen[:kept])


def test_a_kept_file_that_is_damaged_or_in_use_is_named(tmp_path):
    with (
        kept_results(tmp_path, TERMS),
        pytest.raises(BadInput, match="another league is running"),
        kept_results(tmp_path, TERMS),
    ):
        pass
    (file,) = tmp_path.glob("*.jsonl")
    file.write_bytes(damaged := file.read_bytes() + b"nonsense\n")
    with pytest.raises(BadInput, match="line 2"), kept_results(tmp_path, TERMS):
        pass
    assert file.read_bytes() == damaged


def test_a_hash_follows_what_a_bot_is_made_of(tmp_path):
    def hashes():
        specs = (parse_spec(text, tmp_path) for text in ("v1.py", "copy.py", "."))
        return [bot_hash(spec, [tmp_path / "kept"]) for spec in specs]

    for name in ("v1.py", "copy.py"):
        write(tmp_path / name, "from parts import search")
    write(tmp_path / "parts/search.py", "from .tables import *")
    write(tmp_path / "parts/tables.py", "open('weights.txt')")
    write(tmp_path / "weights.txt", "1")
    before = hashes()
    assert before[0] == before[1]
    for name in ("kept/any.jsonl", "losses/a.fogline", "losses/a.fogline.notes"):
        write(tmp_path / name, "1")
    assert hashes() == before
    write(tmp_path / "v2.py", "")
    assert hashes()[0] == before[0] and hashes()[2] != before[2]
    write(tmp_path / "weights.txt", "2")
    assert hashes()[0] != before[0]


def test_namesakes_are_told_apart():
    typed = ["v1/bot.py", "v2/bot.py", "old.py", "house:random", "house:random"]
    assert names_for(typed) == [*typed[:2], "old", "house:random", "house:random#2"]


@pytest.mark.slow
@pytest.mark.parametrize(("draw", "by"), [(by_wins, "wins"), (by_score, "score")])
def test_intervals_hold_the_truth_under_the_schedule(draw, by):
    random, truth = np.random.default_rng(0), np.array([-150, -30, 0, 40, 140])
    leagues = [simulate(random, truth, 150, draw, by) for _ in range(60)]
    assert 0.9 <= np.mean([abs(found - truth) <= 1.96 * error for found, error in leagues]) <= 0.99
