"""What the manual names beyond routes, messages, flags and `__all__`, as facts like interface.py's.

The facts come in parts, so that a test of one game's arrays compiles no other game. A name in the
lists below that does not exist gives no fact, and so shows as gone from a release that had it.
"""

import dataclasses
import json
import re
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from operator import attrgetter
from pkgutil import resolve_name

import httpx

from fogline_client import Refused
from fogline_engines import BadConfig, all_games, get_game, make_batch
from fogline_server.settings import Settings
from tests.harness import ADMIN_TOKEN, ROOT, bearer, fogline
from tests.stored.interface import INPUT, OUTPUT, PRESENT, python_facts, schema_facts

#: By module of `fogline_engines`.
PYTHON_NAMES = {
    "conformance": """
        CHECKS JUNK LONGEST_GAME STRIDE Case cases check_facts check_determinism
        check_views_are_snapshots check_legal_moves_agree_with_validation
        check_default_action_is_legal check_games_end check_hidden_state_stays_hidden
        check_clones check_determinizer SecrecyNotTested""",
    "extras": """
        Advisor BotKernels BotTemplate BuiltInSetups Deductions ExportFormat Exports KaggleAgents
        Lockstep OptionFiles Roles SampleFiles SetupFiles SetupReviews Showing StarterKits Text
        WebFiles find_label folded tidied""",
    "lux": "Features PLANES REWARD_TERMS SCALARS UNIT_FEATURES",
    "pictures": "Painter Picture Pictures open_painter",
    "tensors": """
        Briefing Encoder EncoderOptions Ids Numbers Options SeatBatch Seating Space Tensors
        id_mask""",
    "stage.files": "LARGEST_CARD_FILE load_cards load_deck",
}
CLIENT_NAMES = """
    llm.LanguageModelBot llm.ModelSettings openspiel.PolicyBot openspiel.SeatState
    openspiel.SpielBot"""
INTERFACES = """
    Batched extras.Advisor extras.Exports extras.OptionFiles extras.SetupFiles extras.StarterKits
    extras.Text pictures.Pictures tensors.Tensors"""

#: Keywords of `make_batch`, each with a value that it takes. A game's config adds its own.
BATCH_OPTIONS = {
    "doudizhu": {
        "encoding": None,
        "objective": "adp",
        "face_up": 1,
        "hidden_fill": "zeros",
        "expand": False,
    },
    "lux": {"features": True},
    "pennies": {"seats": 3},
    "stage": {
        "opponent": 2,
        "layout": "attention",
        "decks": ("Rivals", None),
        "step_limit": 9,
        "win": 1,
        "lose": -1,
        "scale": 1,
        "step_penalty": 0,
    },
}
BATCH_MEMBERS = "action_masks masks observe parameters"

SCRIPT_HELPERS = {
    "dom.js": """
        el svg fill setText classes card definitions seatMark seatClass onKeys keyList fold""",
    "controls.js": "field menu offer dialog confirmed",
    "wording.js": "counted signed spelledOut sentence",
}
SCRIPT_TYPES = "GameScript Table Scene SetupDesk"
STYLES = """
    --page --card --sunken --line --text --muted --accent --on-accent --good --bad --warning --legal
    --chosen --seat --radius --gap --shadow --lifted --stage-height .card .row .stack .button
    .primary .danger .quiet .large .segments .badge .legal .chosen .muted .visually-hidden"""


def describe_part(part, server):
    return dict(sorted(PARTS[part](server)))


def _python(_):
    for module, names in PYTHON_NAMES.items():
        for path in (f"fogline_engines.{module}.{name}" for name in names.split()):
            with suppress(AttributeError, ImportError):
                yield from python_facts(path, resolve_name(path))
    for path in (f"fogline_client.{name}" for name in CLIENT_NAMES.split()):
        with suppress(AttributeError, ImportError):
            yield from python_facts(path, resolve_name(path))
    for path in ("PLANES", "SCALARS", "UNIT_FEATURES"):  # saved weights depend on their order
        with suppress(AttributeError):
            names = resolve_name(f"fogline_engines.lux:{path}")
            yield from ((f"lux.{path}[{i}]: {name}", PRESENT) for i, name in enumerate(names))
    for game in all_games():
        with suppress(AttributeError, ImportError):
            resolve_name(f"fogline_engines.{game.name}:GAME")
            yield f"fogline_engines.{game.name}.GAME", PRESENT
        for name in INTERFACES.split():
            with suppress(AttributeError, ImportError):
                if isinstance(game, resolve_name(f"fogline_engines.{name}")):
                    yield f"{game.name} offers {name}", PRESENT
        schema = game.encoder_options.model_json_schema()
        yield f"{game.name} encoder's options", PRESENT
        yield from schema_facts(f"{game.name} encoder's options", schema, schema, given=True)
    yield from _attributes("Refused", Refused("not_found", "no such match"), "code")


def _server(server):
    schema = Settings.model_json_schema()
    path = f"{Settings.model_config['env_prefix']}*"
    yield path, PRESENT
    yield from schema_facts(path, schema, schema, given=True)
    for name in re.findall(r"\bFOGLINE_\w+", (ROOT / "docker-compose.yml").read_text()):
        yield f"docker compose > {name}", INPUT
    metrics = httpx.get(f"{server.url}/metrics", headers=bearer(ADMIN_TOKEN), timeout=60).text
    for name, kind in re.findall(r"^# TYPE (fogline_\w+)(?<!_created) (\w+)", metrics, re.M):
        yield f"metric {name}: {kind}", PRESENT
    duel = fogline(
        "duel", "pennies", *["house:random"] * 2, "--games=2", "--sprt", "--json", "--losses=0"
    )
    yield from _fields("fogline duel --json", json.loads(duel.stdout))


def _web(_):
    app = ROOT / "web" / "app"
    for file, names in SCRIPT_HELPERS.items():
        source = (app / file).read_text() if (app / file).exists() else ""
        for name in names.split():
            if re.search(rf"^export (const |(async )?function |{{[^}}]*\b){name}\b", source, re.M):
                yield f"/app/{file} > {name}", PRESENT
    for comment in (app / "types.js").read_text().split("/**"):
        for name in set(re.findall(r"@typedef {object} (\w+)", comment)) & {*SCRIPT_TYPES.split()}:
            for field in re.findall(r"@property {.*?} \[?(\w+)", comment):
                yield f"script's {name} > {field}", PRESENT
    styles = "".join(file.read_text() for file in app.rglob("*.css"))
    for name in STYLES.split():
        if re.search(re.escape(name) + (":" if name.startswith("--") else r"(?![\w-])"), styles):
            yield f"style {name}", PRESENT


def _batch(name, _):
    path, game = f"{name} batch", get_game(name)
    for option, value in (game.read_config({}).model_dump() | BATCH_OPTIONS[name]).items():
        with suppress(BadConfig):
            make_batch(name, 1, **{option: value})
            yield f"{path} > {option}", INPUT
    batch = make_batch(name, 1)
    batch.reset()
    step = batch.step(batch.house_actions("random"))
    fields = {field.name: getattr(step, field.name) for field in dataclasses.fields(step)}
    yield from _fields(f"{path}'s step", fields)
    yield from _attributes(path, batch, BATCH_MEMBERS)
    yield from ((f"{path} house:{bot}", PRESENT) for bot in batch.house_bots)
    for method in ("action_masks", "parameters"):
        if hasattr(batch, method):
            yield from _fields(f"{path}.{method}()", getattr(batch, method)())


def _doudizhu(server):
    from fogline_engines.doudizhu import Env

    yield from _batch("doudizhu", server)
    env = Env("adp", "general", seed=0)
    obs, done = env.reset(), False
    yield from _fields("doudizhu.Env's obs", obs)
    while not done:
        obs, rewards, done, info = env.step(obs["legal_actions"][-1])
    yield from _fields("doudizhu.Env's last step", {"rewards": rewards, "info": info})


def _hexwar(_):
    from fogline_engines.hexwar import HexwarEnv, NoPlan

    env = HexwarEnv(scenario="duel", max_episode_steps=1)
    yield from _fields("HexwarEnv's obs", env.reset(seed=0)[0])
    yield from _attributes("Planner", env.planner, "board.terrain dropped")
    yield from _attributes("NoPlan", NoPlan("no_path", "it is walled in"), "reason")
    for action in (-1, 0):  # one that is refused, and the last
        info = env.step(action)[-1]
        yield from ((f"HexwarEnv's info > {key}", OUTPUT) for key in info)


def _attributes(path, thing, names):
    for name in names.split():
        with suppress(AttributeError):
            attrgetter(name)(thing)
            yield f"{path}.{name}", PRESENT


def _fields(path, value):
    """The keys of a result, and each array's type and shape."""
    if isinstance(value, Mapping):
        for key, item in value.items():
            yield f"{path} > {key}", OUTPUT
            yield from _fields(f"{path} > {key}", item)
    elif hasattr(value, "shape"):
        yield f"{path}: rows of {value.dtype}{list(value.shape[1:])}", PRESENT


PARTS = {
    "python": _python,
    "server": _server,
    "web": _web,
    "doudizhu": _doudizhu,
    "hexwar": _hexwar,
    **{name: partial(_batch, name) for name in ("lux", "pennies", "stage")},
}
