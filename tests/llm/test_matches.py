"""Language models in matches, duels, leagues and tournaments: who is charged for what."""

import json
import os
import re
import time
from collections import Counter
from contextlib import AsyncExitStack

import pytest

from fogline_engines import Clock, Seed, get_game
from fogline_server.duels.cores import LocalVenue
from fogline_server.duels.duel import Duel
from fogline_server.duels.league.league import League
from fogline_server.duels.league.report import footnotes, report, standings_table
from fogline_server.duels.pairs import Duellist, LastingOutage, PairPlayer
from fogline_server.duels.remote import RemoteVenue
from fogline_server.duels.report import format_report
from fogline_server.duels.report import report as duel_report
from fogline_server.errors import BadInput
from fogline_server.matches.hosting.local import NO_CLOCK, Participant, play_locally, play_on
from fogline_server.matches.lobbies.lobby import MODEL_CLOCK, Proposal, model_clock
from fogline_server.matches.replays.file import write_replay
from fogline_server.runners.bots import open_bot
from fogline_server.runners.options import RunOptions, options_for_command
from fogline_server.runners.processes.limits import read_limits
from fogline_server.runners.programs.models import key_variables
from fogline_server.runners.programs.spec import parse_spec
from fogline_server.runners.revisiting.playing_on import caught_up, position
from fogline_server.runners.revisiting.rerun import Rerun
from tests.docs.test_manual import python_of
from tests.harness import ADMIN_TOKEN, fogline
from tests.llm.stand_in import KEY, completion, error, hang
from tests.server.duels.support import Scripted
from tests.server.runners.support import (
    actions_of,
    needs,
    play,
    write,
    write_bot,
    write_tournament,
)

HOUSE = Participant("house:random", None)
REVOKED = error(401, f"revoked: {KEY}")
TWO_ROUNDS = Proposal(game="pennies", config={"rounds": 2})


def test_a_models_clock_gives_way_to_the_times_that_are_asked_for():
    assert model_clock(None) == MODEL_CLOCK
    assert model_clock(NO_CLOCK).move_ms == NO_CLOCK.move_ms
    assert model_clock(Clock(bank_ms=5, measure="cpu")) == MODEL_CLOCK.model_copy(
        update={"bank_ms": 5}
    )


def test_keys_are_withheld_only_where_a_model_plays(tmp_path, stand_in, monkeypatch):
    monkeypatch.setenv("GROQ_BASE_URL", stand_in.url)
    write_bot(tmp_path / "plain.py")
    write(tmp_path / "own/bot.py", "import base")
    write(tmp_path / "own/base.py", "from fogline_client.llm import LanguageModelBot")
    assert key_variables(["plain.py", "house:random", "gone.py"], tmp_path) == set()
    for model in ("own", "own/bot.py:Mine", "llm:a/b:c"):
        assert {"OPENAI_API_KEY", "GROQ_API_KEY"} <= key_variables(["plain.py", model], tmp_path)


async def test_what_needs_files_or_text_is_refused_before_any_request(monkeypatch):
    with pytest.raises(BadInput, match="a language model has no files"):
        parse_spec("llm:m")
    monkeypatch.setattr("fogline_client.llm.bot.get_game", lambda name: object())
    with pytest.raises(BadInput, match="pennies has no text"):
        async with open_bot("llm:absent", RunOptions(game="pennies")):
            pass


class Flaky(Scripted):
    """The model loses each match that has an outage, and wins the others."""

    def __init__(self, has_outage):
        super().__init__(lambda names, _: {"scores": [name == "model" for name in names]})
        self.has_outage, self.tries = has_outage, Counter()

    async def play(self, job, advance):
        played = await super().play(job, advance)
        names = [each.name for each in job.participants]
        self.tries[key := (job.proposal.seed, *names)] += 1
        used = Counter(turns=2, answers=4, illegal=1, prompt_tokens=90, completion_tokens=10)
        if self.has_outage(self.tries[key]):
            played.result.ranks.reverse()
            played, used = played._replace(outage="it is down"), Counter(outages=1)
        return played._replace(counts=[used if name == "model" else Counter() for name in names])


async def test_a_match_with_an_outage_is_played_again_and_only_then_counted():
    rivals = Duellist("model", None), Duellist("house", None)
    league = League({each.name: each for each in rivals}, Seed.of(1), 3)
    await league.play(Flaky(lambda tries: tries < 3).player())
    facts = report(league, "any")
    model, house = facts["standings"]
    assert (model["games"], model["score"], model["outages"]) == (6, 1, 12)
    assert (model["illegal_rate"], model["tokens"], house["tokens"]) == (0.25, 600, None)
    headings, (first, second) = standings_table(facts)
    assert headings[-5:] == ["Illegal", "Defaults", "Tokens", "Tokens a move", "Outages"]
    assert first[-5:] == ["25.0%", "0.0%", "600", "50", "12"] and second[-5:-1] == ["-"] * 4
    assert footnotes(facts) == []
    duel = Duel(rivals, Seed.of(1), 1)
    with pytest.raises(LastingOutage, match="it is down"):
        await duel.play(Flaky(lambda tries: True).player())
    assert not duel.results


async def test_no_other_bot_can_have_a_match_aborted(tmp_path):
    before = "from fogline_client.metering import Outage"
    played = await play(write_bot(tmp_path / "bot.py", "raise Outage('not me')", before))
    assert played.match.result.forfeits == ["resigned", None]


@pytest.mark.slow
async def test_a_named_model_in_matches_reruns_and_duels(stand_in, server, tmp_path):
    """They share one process, which takes seconds to load."""
    spy = write_bot(tmp_path / "spy.py", "return int('OPENAI_API_KEY' in os.environ)")
    options = await options_for_command(["llm:m", str(spy)], "pennies", sandbox=False)
    async with AsyncExitStack() as opened:
        bot, rival = [
            await opened.enter_async_context(open_bot(spec, options))
            for spec in ("llm:m", str(spy))
        ]
        model = Participant("llm:m", bot)

        stand_in.script(error(429, "slow down", Retry_After="1"), "heads", "no", "no", "no")
        began = time.monotonic()
        played = await play_locally(TWO_ROUNDS, [model, Participant("spy", rival)])
        elapsed_ms = 1000 * (time.monotonic() - began)
        assert played.match.clocks == [MODEL_CLOCK, get_game("pennies").clock]
        assert actions_of(played, 1) == [0, 0] and KEY.encode() not in write_replay(played)
        usage = bot.usage_in(played.match.id, 0)
        assert (usage["illegal"], usage["defaults"], usage["failures"]) == (3, 1, 1)
        charged_ms = sum(move.ms for move in played.records if move.seat == 0)
        assert charged_ms + 1000 <= charged_ms + usage["waived_ms"] <= elapsed_ms

        # In both, it is told the move that was recorded, and playing on does not ask for that.
        await (again := Rerun(played, 0, bot)).run()
        assert (again.differences[0].was, again.differences[0].now) == (0, 1)
        assert stand_in.requests[-1]["messages"][2]["content"] == "Action: heads"
        stand_in.script(REVOKED)
        with pytest.raises(BadInput, match="the model cannot be asked"):
            await Rerun(played, 0, bot).run()
        stand_in.reset()
        start = position(played, 1, [model.name, HOUSE.name], None)
        await play_on(
            start, [model._replace(factory=await caught_up(bot, start, 0, opened)), HOUSE]
        )
        (request,) = stand_in.requests
        assert request["messages"][2]["content"] == "Action: heads"

        stand_in.script("tails", REVOKED)
        aborted = (await play_locally(TWO_ROUNDS, [model, HOUSE])).match
        assert aborted.status == "aborted" and "refuses the key" in aborted.abort_reason

        for venue in (LocalVenue(get_game("pennies")), RemoteVenue(server.url, None, None, 1)):
            stand_in.script("tails", REVOKED)
            duel = Duel((Duellist(*model), Duellist(*HOUSE)), Seed.of(1), 1)
            async with venue:
                await duel.play(PairPlayer(venue, TWO_ROUNDS, 2))
            facts = duel_report(duel, "pennies")
            assert (facts["games"], facts["forfeits"], facts["usage"][1]) == (2, [0, 0], None)
            assert "500 tokens in and 35 out, 1 outage." in "".join(format_report(facts))


@pytest.mark.slow
def test_play_saves_an_aborted_match_and_fails(stand_in, tmp_path):
    stand_in.script("tails", REVOKED)
    ran = fogline("play", "pennies", "llm:m", "house:random", "--out=kept.fogline", cwd=tmp_path)
    assert ran.returncode == 1 and "aborted" in ran.stdout and "refuses the key" in ran.stderr
    assert {path.name for path in tmp_path.iterdir()} == {"kept.fogline", "kept.fogline.notes"}


@pytest.mark.slow
def test_on_a_server_an_outage_costs_default_actions_and_ends_the_seeking(stand_in, server):
    stand_in.usual["m"] = REVOKED
    flags = "--game=pennies", "--against=house:random", "--set=rounds=4", "--matches=2"
    name = f"--name=model-{os.urandom(4).hex()}"
    ran = fogline("bot", "llm:m", "--server", server.url, name, *flags)
    assert ran.returncode == 1 and "no more matches are sought" in ran.stderr
    match = server.get(f"/matches/{re.search(r'#/matches/(.+)', ran.stdout)[1]}")
    assert match["result"]["reason"] == "played_out" and len(stand_in.requests) == 4


@pytest.mark.slow
def test_a_league_of_a_model_the_manuals_subclass_and_a_house_bot(stand_in, tmp_path):
    write(tmp_path / "own.py", python_of("docs/bots/language-models.md"))
    stand_in.usual |= {"gpt-5-mini": completion("Action: heads", usage=None), "a/b:1": "no"}
    bots = "llm:a/b:1,tries=2", "own.py", "house:random"
    flags = "--set=rounds=1", "--seats=3", "--games=6", "--jobs=1"
    ran = fogline("league", "pennies", *bots, *flags, cwd=tmp_path)
    assert (ran.returncode, ran.stderr) == (0, "")
    assert re.search(r"llm:a/b:1,tries=2 .* to .* 100\.0% +100\.0% +1,284 +214\n", ran.stdout)
    assert "tokens of own are estimated" in ran.stdout


@pytest.mark.slow
def test_a_tournament_aborts_and_replays_and_pauses_if_that_goes_on(stand_in, server, tmp_path):
    write_bot(tmp_path / "spy.py", "print('It has', os.environ.get('OPENAI_API_KEY'))")
    bots = {"model": "llm:m", "spy": "spy.py"}
    file, names = write_tournament(tmp_path, bots, "entry_check = 'off'", rounds=2)
    command = (
        "tournament",
        "run",
        file,
        "--server",
        server.url,
        "--logs",
        tmp_path / "logs",
        "--yes",
    )
    stand_in.script(REVOKED, REVOKED)
    first = fogline(*command, admin_token=ADMIN_TOKEN)
    assert first.returncode == 1 and "refuses the key" in first.stderr
    tournament = re.search(r"#/tournaments/(\w+)", first.stdout)[1]
    assert server.get(f"/tournaments/{tournament}")["status"] == "paused"
    second = fogline(*command, admin_token=ADMIN_TOKEN)
    assert second.returncode == 0, second.stderr
    (pairing,) = server.get(f"/tournaments/{tournament}/pairings")["pairings"]
    assert (pairing["status"], len(pairing["aborted"])) == ("played", 2)
    match = server.get(f"/matches/{pairing['match']}")
    clocks = dict(zip(match["players"], match["clocks"], strict=True))
    assert clocks[names["model"]] == MODEL_CLOCK.model_dump()
    assert clocks[names["spy"]] == get_game("pennies").clock.model_dump() | {"measure": "cpu"}
    logs = [path.read_text() for path in (tmp_path / "logs").iterdir()]
    assert "It has None" in "".join(logs) and "0 of 2 answers illegal" in "".join(logs)
    aborted = json.dumps(server.get(f"/matches/{pairing['aborted'][0]}"))
    assert KEY not in "".join([first.stdout, first.stderr, aborted, *logs])


@pytest.mark.slow
async def test_a_hanging_check_is_an_outage_and_no_failure_to_load(stand_in, tmp_path):
    own = str(write(tmp_path / "own.py", python_of("docs/bots/language-models.md")))
    stand_in.usual["gpt-5-mini"] = stand_in.check = hang
    with pytest.raises(BadInput, match="cannot be asked: it took more than 1 s"):
        async with open_bot(own, RunOptions(read_limits().model_copy(update={"build_s": 1}))):
            pass


@pytest.mark.slow
async def test_a_subclass_is_refused_in_a_sandbox(tmp_path):
    needs("bwrap")
    own = str(write(tmp_path / "own/bot.py", python_of("docs/bots/language-models.md")))
    with pytest.raises(BadInput, match="sandbox: that has no network"):
        async with open_bot(own, await options_for_command([own], sandbox=True)):
            pass
