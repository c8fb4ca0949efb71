"""The SDK's class against a stand-in endpoint: each way in which an answer or a request fails."""

import socket
import sys
import time
from email.utils import formatdate

import pytest

from fogline_client import Match, Resign, Turn
from fogline_client.llm import LanguageModelBot, ModelSettings
from fogline_client.llm.completions import action_text
from fogline_client.metering import Outage
from fogline_client.notes.collector import Collector
from fogline_client.wire import from_msgpack
from fogline_engines import IllegalAction, Seed, get_game
from fogline_engines.core.selfplay import house_chance
from fogline_engines.core.views import plain
from tests.llm.stand_in import (
    KEY,
    completion,
    drop,
    drop_halfway,
    error,
    hang,
    status,
    trickle,
)

HEADS, TAILS = 0, 1
OVERFLOW = error(400, "This model's maximum context length is 4096 tokens")


def bot_class(base=LanguageModelBot, **settings):
    return type("Mine", (base,), {"settings": ModelSettings(**{"model": "m"} | settings)})


class Table:
    """Seat 0 of Pennies, a turn at a time."""

    def __init__(self, base=LanguageModelBot, clock=None, **settings):
        game, self.bot = get_game("pennies"), bot_class(base, **settings)()
        self.state = game.start(game.read_config({"rounds": 50}), Seed.of(1), [None] * 3)
        self.clock = clock or {"move_ms": 60_000, "measure": "wall"}
        self.match = Match("id", "pennies", 0, [*"abc"], {"rounds": 50}, self.clock, "")
        self.number, self.collector = 0, Collector()

    async def play(self, legal=(HEADS, TAILS)):
        view = self.state.view(0)
        turn = Turn(self.match, self.number, view, list(legal), self.clock["move_ms"], 0)
        self.bot.observe(view)
        try:
            return await self.bot.act(turn._collected_by(self.collector))
        finally:
            taken = self.collector.take(self.number)
            self.notes = from_msgpack(taken[0].packed) if taken else {}
            self.number += 1
            self.step()

    def step(self):
        self.state.apply(dict.fromkeys(range(3), HEADS))


def texts(request):
    return [message["content"] for message in request["messages"]]


async def test_a_turn_is_asked_with_the_rules_and_its_history_and_is_noted(stand_in):
    table = Table(max_tokens=50, temperature=0, extra_body={"top_k": 3})
    stand_in.script("I like it.\nAction: heads")
    assert await table.play() == HEADS
    assert "# Pennies" in table.notes["text"] and "I like it." in table.notes["text"]
    assert table.notes["plots"] == {"prompt tokens": 100, "completion tokens": 7, "illegal": 0}
    assert await table.play() == TAILS
    request = stand_in.requests[1]
    assert (request["max_tokens"], request["temperature"], request["top_k"]) == (50, 0, 3)
    assert [m["role"] for m in request["messages"]] == ["system", "user", "assistant", "user"]
    rules, first, answer, second = texts(request)
    assert "# Pennies" in rules and "0 of 50" in first and "heads" in answer and "1 of 50" in second
    assert +table.bot.usage == {
        "turns": 2,
        "answers": 2,
        "prompt_tokens": 200,
        "completion_tokens": 14,
    }


async def test_it_is_told_what_only_the_views_between_its_turns_had(stand_in):
    table = Table()
    await table.play()
    table.bot.observe(table.state.view(0))
    table.step()
    await table.play()
    news, now = texts(stand_in.requests[1])[-1].split("Now:")
    assert "1 of 50" in news and "Round 1" not in news and "2 of 50" in now


async def test_a_forced_move_costs_no_request(stand_in):
    assert await Table().play(legal=[HEADS]) == HEADS and stand_in.requests == []


@pytest.mark.parametrize(
    ("step", "reason"),
    [
        ("Action: edge", "'edge' names none"),
        ("", "names no action"),
        (completion(None), "names no action"),
        (completion(None, refusal="I cannot."), "names none"),
        (completion("Action: heads", "length"), "cut off at 2,048 tokens"),
        (completion("Action: heads\nNo, Action:\n", "length"), "cut off"),
        (completion("Well.\nheads\n", "length"), "cut off"),
        ("<think>Action: heads", "names no action"),
    ],
)
async def test_a_bad_answer_is_tried_again_with_the_reason(stand_in, step, reason):
    stand_in.script(step)
    table = Table()
    assert await table.play() == TAILS
    assert reason in texts(stand_in.requests[1])[-1] and reason in table.notes["text"]
    assert all(texts(stand_in.requests[1]))  # some endpoints refuse an empty message
    assert [table.bot.usage[name] for name in ("answers", "illegal", "defaults")] == [2, 1, 0]


async def test_a_cut_answer_stands_if_its_action_is_whole(stand_in):
    stand_in.script(completion("Action: heads\n\nRound 2: tails", "length"))
    assert await Table().play() == HEADS


async def test_after_its_tries_the_default_is_played_and_counted(stand_in):
    stand_in.script("no", "no")
    table = Table(tries=2)
    assert await table.play() is None and len(stand_in.requests) == 2
    assert (table.bot.usage["illegal"], table.bot.usage["defaults"]) == (2, 1)
    await table.play()
    _, prompt = texts(stand_in.requests[-1])
    assert "the default one was played" in prompt


@pytest.mark.parametrize(
    "step",
    [
        "<think>Action: tails</think>\n**Action:** heads",
        "Action: tails?</THINK>heads",
        completion("Action: heads", reasoning_content="Action: tails"),
        completion([{"type": "thinking"}, {"type": "text", "text": "heads"}], reasoning="tails"),
    ],
)
async def test_reasoning_is_noted_and_neither_read_nor_repeated(stand_in, step):
    stand_in.script(step)
    table = Table()
    assert await table.play() == HEADS and "Reasoning:" in table.notes["text"]
    await table.play()
    assert "tails" not in texts(stand_in.requests[1])[2]


@pytest.mark.parametrize(
    ("answer", "is_one_line", "text"),
    [
        ("My action: no.\r\nACTION: 3 3\r\nGood luck!", True, "3 3"),
        ("**Action**:\n```text\npass\n```", True, "pass"),
        ("A reaction: none.\npass\n", True, "pass"),
        ("Action: 0 up\n\n1 down", False, "0 up\n\n1 down"),
        ("Well.\n\n0 up\n1 down", False, "0 up\n1 down"),
    ],
)
def test_the_action_is_cut_out_of_an_answer(answer, is_one_line, text):
    assert action_text(answer, is_one_line=is_one_line) == text


FAILURES = {
    "429": error(429, "slow down"),
    "500": error(500, f"crashed with {KEY}"),
    "502": status(502, "<html>Bad gateway</html>", Content_Type="text/html"),
    "dropped": drop,
    "dropped halfway": drop_halfway,
    "malformed": status(200, '{"choices": [{'),
    "no choices": status(200, {"choices": []}),
    "an error as 200": error(200, f"the provider refuses {KEY[:20]}..."),
    "filtered": completion("", "content_filter"),
}


async def test_no_failure_of_the_endpoint_counts_against_the_model(stand_in, monkeypatch):
    monkeypatch.setattr("fogline_client.llm.endpoint.LONGEST_PAUSE_S", 0.001)
    stand_in.script(*FAILURES.values())
    table = Table(tries=1)
    assert await table.play() == TAILS
    usage = table.bot.usage
    assert (usage["answers"], usage["illegal"], usage["failures"]) == (1, 0, len(FAILURES))
    assert table.notes["text"].count("Asking again") == len(FAILURES)
    assert "[key]" in table.notes["text"] and KEY[:12] not in table.notes["text"]


@pytest.mark.parametrize("step", [hang, trickle])
async def test_a_request_has_a_time_limit_as_a_whole(stand_in, step):
    stand_in.usual["m"] = step
    table = Table(timeout_s=0.1, patience_s=0)
    with pytest.raises(Outage, match=r"no answer in the 0\.1 s that timeout_s allows"):
        await table.play()
    assert "cannot be asked" in table.notes["text"] and not table.bot.usage["defaults"]


async def test_retry_after_is_waited_for_and_waived(stand_in):
    stand_in.script(error(429, "slow down", Retry_After="0.2"))
    table = Table()
    assert await table.play() == TAILS and table.bot.usage["waived_ms"] >= 200


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        (error(429, "tomorrow", Retry_After="86400"), "429"),
        (error(503, "later", Retry_After=formatdate(time.time() + 86_400, usegmt=True)), "503"),
        (error(429, "insufficient_quota"), "quota"),
        (error(401, f"bad key {KEY}"), "refuses the key in OPENAI_API_KEY"),
        (error(403, f"{KEY} is banned"), r"\[key\] is banned"),
        (OVERFLOW, "even one turn is too long"),
    ],
)
async def test_what_will_not_pass_is_an_outage_at_once(stand_in, step, cause):
    stand_in.script(step)
    with pytest.raises(Outage, match=cause) as raised:
        await Table().play()
    assert len(stand_in.requests) == 1 and KEY not in str(raised.value)


async def test_on_a_servers_clock_it_gives_up_before_its_time_is_out(stand_in):
    stand_in.usual["m"] = hang
    with pytest.raises(Outage, match="that the clock allows"):
        await Table(clock={"move_ms": 100}).play()


async def test_history_is_trimmed_to_the_budget_by_the_endpoints_own_count(stand_in):
    def count_two_bytes_a_token(handler):
        tokens = len("".join(texts(handler.request_body))) // 2
        completion("tails", usage={"prompt_tokens": tokens, "completion_tokens": 1})(handler)

    stand_in.usual["m"] = count_two_bytes_a_token
    table = Table(context_tokens=900, max_tokens=100)
    for _ in range(6):
        await table.play()
        assert table.notes["plots"]["prompt tokens"] <= 800
    last = "".join(texts(stand_in.requests[-1]))
    assert "4 of 50" in last and "0 of 50" not in last
    with pytest.raises(Outage, match="raise context_tokens from 150"):
        await Table(context_tokens=150, max_tokens=100).play()
    assert len(stand_in.requests) == 6


async def test_an_overflow_shortens_the_history(stand_in):
    stand_in.script("tails", "tails", "tails", OVERFLOW)
    table = Table(history=2)
    assert [await table.play() for _ in range(4)] == [TAILS] * 4
    *_, refused, shorter = (len(request["messages"]) for request in stand_in.requests)
    assert refused == 6 > shorter and not table.bot.usage["illegal"]


async def test_missing_usage_is_estimated_and_says_so(stand_in):
    stand_in.script(completion("tails", usage=None))
    table = Table()
    await table.play()
    assert table.bot.usage["estimated"] == 1 and "(about " in table.notes["text"]
    assert table.bot.usage["prompt_tokens"] > 100 > table.bot.usage["completion_tokens"] > 0


async def test_the_limit_on_tokens_takes_its_newer_name_where_that_is_wanted(stand_in):
    stand_in.usual["newer"] = "tails"
    refusal = "'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead."
    stand_in.script(error(400, refusal), model="newer")
    assert await Table(model="newer").play() == TAILS
    assert stand_in.requests[1]["max_completion_tokens"] == 2048
    assert "max_tokens" not in stand_in.requests[1]


async def test_long_answers_fit_a_turns_notes_and_an_echoed_key_is_hidden(stand_in):
    long = f"{KEY} " + "é " * 30_000
    stand_in.script(*[completion(long, reasoning=long)] * 2)
    table = Table()
    assert await table.play() == TAILS
    assert "cut" not in table.notes and table.notes["text"].strip().endswith("Action: tails")
    assert KEY not in table.notes["text"] + str(stand_in.requests)


async def test_a_subclass_has_its_own_prompts_and_its_answers_are_checked(stand_in):
    class ByNumber(LanguageModelBot):
        def __init__(self):
            self.own = "Say a number."

        def action_prompt(self, turn):
            return self.own

        def read_answer(self, turn, answer):
            if not answer.isdecimal():
                raise IllegalAction("it is no number")
            return int(answer)

    stand_in.script("x", "7", "0")
    assert await Table(ByNumber).play() == HEADS
    _, prompt, _, first, _, second = texts(stand_in.requests[-1])
    assert prompt.endswith("Say a number.") and "no number" in first and "not legal" in second


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", ["doudizhu", "hexwar", "lux", "stage", "openspiel.kuhn_poker", "openspiel.holdem"]
)
async def test_each_games_turns_fit_the_budget_and_its_labels_are_read(name, stand_in):
    game, seed = get_game(name), Seed.of(1)
    config = game.read_config({})
    seats, told = range(game.seat_range(config).default), game.public_config(config, seed)
    state = game.start(config, seed, [game.check_setup(config, None) for _ in seats])
    bots = [bot_class()() for _ in seats]
    house = [game.house_bot("random")(told, seat, house_chance(seed, seat)) for seat in seats]
    for step in range(8):
        actions = {}
        for seat in state.to_act:
            view, legal = state.view(seat), state.legal(seat)
            action = actions[seat] = state.check(seat, house[seat].act(view, legal))
            stand_in.usual["m"] = f"Action: {game.action_label(told, seat, view, action)}"
            match = Match("id", name, seat, [*map(str, seats)], told, {"measure": "wall"}, "")
            turn = Turn(match, step, view, legal if legal is None else list(legal), 1, 1)
            assert plain(state.check(seat, await bots[seat].act(turn))) == plain(action)
        state.apply(actions)
        if not state.to_act:
            break
    assert stand_in.requests and not any(bot.usage["illegal"] for bot in bots)


async def test_a_game_without_text_is_resigned(monkeypatch):
    table = Table()
    monkeypatch.setattr("fogline_client.llm.bot.get_game", lambda name: object())
    with pytest.raises(Resign, match="pennies has no text"):
        await table.play()


@pytest.mark.parametrize(
    ("settings", "variables", "cause"),
    [
        ({"model": "absent"}, {}, "there is no model 'absent'"),
        ({}, {"OPENAI_API_KEY": ""}, "needs OPENAI_API_KEY"),
        ({}, {"OPENAI_API_KEY": "sk-secret-1"}, "refuses the key in OPENAI_API_KEY"),
        ({}, {"OPENAI_API_KEY": "“sk-secret”"}, "a character that no key has"),
        ({"env": "other"}, {}, "OTHER_BASE_URL is not set"),
        ({}, {"OPENAI_BASE_URL": "127.0.0.1:{port}/secret"}, "should be an address"),
        ({}, {"OPENAI_BASE_URL": "http://me:secret@127.0.0.1:{port}/v1"}, "no password"),
        ({}, {"OPENAI_BASE_URL": "http://127.0.0.1:{port}/v1?key=secret"}, "no password"),
        ({"patience_s": 0}, {"OPENAI_BASE_URL": "http://127.0.0.1:{port}/secret"}, "connection"),
        ({"max_tokens": 20_000}, {}, "below context_tokens"),
    ],
)
async def test_the_check_names_a_mistake_and_repeats_no_secret(
    settings, variables, cause, monkeypatch
):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        for name, value in variables.items():
            monkeypatch.setenv(name, value.format(port=closed.getsockname()[1]))
        with pytest.raises(Outage, match=cause) as raised:
            await bot_class(**settings).check()
    assert "secret" not in str(raised.value)


async def test_variables_may_be_as_people_paste_them(stand_in, monkeypatch):
    monkeypatch.setenv("MINE_BASE_URL", f" {stand_in.url}/chat/completions/\r")
    monkeypatch.setenv("MINE_API_KEY", f"{KEY}\r\n")
    monkeypatch.setenv("OPENAI_API_KEY", "for another endpoint")
    assert await Table(env="mine").play() == TAILS


@pytest.mark.parametrize("env", ["openai", "mine"])
async def test_openais_headers_go_to_no_other_endpoint(env, stand_in, monkeypatch):
    def keep_headers(handler):
        sent.append(str(handler.headers))
        completion("tails")(handler)

    sent, stand_in.usual["m"] = [], keep_headers
    monkeypatch.setenv("MINE_BASE_URL", stand_in.url)
    monkeypatch.setenv("MINE_API_KEY", KEY)
    monkeypatch.setenv("OPENAI_ORG_ID", "secret")
    monkeypatch.setenv("OPENAI_PROJECT_ID", "secret")
    own_key = "\nauthorization: Bearer secret" * (env == "mine")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", f"Api-Key: secret{own_key}")
    assert await Table(env=env).play() == TAILS
    assert sent[0].count("secret") == (3 if env == "openai" else 0)


async def test_a_long_wait_is_explained_once(stand_in, monkeypatch, caplog):
    monkeypatch.setattr("fogline_client.llm.endpoint.QUIET_S", 0)
    stand_in.check = hang
    with pytest.raises(Outage, match="gave no answer"):
        await bot_class(timeout_s=0.05, patience_s=0).check()
    stand_in.script(*[error(503, "Loading model")] * 2)
    await Table().play()
    first, second = (record.message for record in caplog.records if record.name == "fogline")
    assert "m: waiting up to 0.05 s" in first and "600 s, since" in second and "Loading" in second


async def test_without_the_extra_it_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "openai", None)
    with pytest.raises(Outage, match=r"pip install 'fogline\[llm\]'"):
        await bot_class().check()


def test_settings_are_typed_after_the_models_name():
    parsed = ModelSettings.parse("org/name:8b, Max-Tokens = 99,temperature=0,")
    assert parsed == ModelSettings(model="org/name:8b", max_tokens=99, temperature=0)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "name a model"),
        ("key=secret", "name a model"),
        ("m,api_key=secret", "go in the environment"),
        ("m,secret", "not NAME=VALUE"),
        ("m,tries=secret", "tries: "),
        ("m,tries=1,tries=2", "set twice"),
        ("m,temperature=nan", "temperature: "),
    ],
)
def test_a_bad_setting_is_named_and_not_repeated(text, cause):
    with pytest.raises(ValueError, match=cause) as raised:
        ModelSettings.parse(text)
    assert "secret" not in str(raised.value)
