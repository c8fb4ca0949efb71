"""All that programs are written against, as a flat list of facts that can be compared.

A fact is a path and its standing: `input` and `required input` for what a program gives, `output`
and `optional output` for what it gets, and `present` for the rest.
"""

import inspect
from importlib import import_module

import typer.main
from pydantic import TypeAdapter

from fogline_engines import all_games
from fogline_server.cli import app
from fogline_server.matches.commands import FOR_LADDERS, FROM_CLIENTS
from tests.stored.messages import FROM_SERVER

MODULES = ["fogline_client", "fogline_engines"]
MODULES += [f"fogline_engines.{name}" for name in ("adapters", "doudizhu", "hexwar")]
PRESENT, INPUT, REQUIRED = "present", "input", "required input"
OUTPUT, OPTIONAL = "output", "optional output"


def describe(openapi):
    return dict(sorted([*_routes(openapi), *_messages(), *_command("fogline"), *_python()]))


def breaks(then, now):
    """What would stop a program that was written against `then`."""
    # A method that subclasses need no longer define is no break. It has a fact of its own.
    found = [f"{path} is gone" for path in then if path not in now and "subclass's" not in path]
    for path, standing in now.items():
        parent = path.rpartition(" > ")[0]
        if standing == REQUIRED and then.get(path) != REQUIRED and parent in then:
            found.append(f"{path} is newly required")
        elif (then.get(path), standing) == (OUTPUT, OPTIONAL):
            found.append(f"{path} may now be left out")
    return found


def schema_facts(path, schema, root, given, within=()):
    """Each field, and each type and choice that it may have."""
    if reference := schema.get("$ref"):
        target = root
        for key in reference.split("/")[1:]:
            target = target[key]
        if reference not in within:
            yield from schema_facts(path, target, root, given, (*within, reference))
        return
    for option in schema.get("anyOf", []) + schema.get("oneOf", []):
        yield from schema_facts(path, option, root, given, within)
    choices = schema.get("enum") or ([schema["const"]] if "const" in schema else [])
    for choice in choices:
        yield f"{path} = {choice!r}", PRESENT
    if "type" in schema and not choices:
        yield f"{path}: {schema['type']}", PRESENT
    for name, field in schema.get("properties", {}).items():
        required = name in schema.get("required", ())
        standings = (INPUT, REQUIRED) if given else (OPTIONAL, OUTPUT)
        yield f"{path} > {name}", standings[required]
        yield from schema_facts(f"{path} > {name}", field, root, given, within)
    for key in ("items", "additionalProperties"):
        if isinstance(schema.get(key), dict):
            yield f"{path} > *", PRESENT
            yield from schema_facts(f"{path} > *", schema[key], root, given, within)


def _routes(openapi):
    for route, methods in openapi["paths"].items():
        for method, operation in methods.items():
            path = f"{method.upper()} {route}"
            yield path, PRESENT
            for each in operation.get("parameters", ()):
                name = f"{path} > {each['in']} {each['name']}"
                yield name, REQUIRED if each.get("required") else INPUT
                yield from schema_facts(name, each["schema"], openapi, given=True)
            parts = {s: part for s, part in operation["responses"].items() if s[0] == "2"}
            if body := operation.get("requestBody"):
                parts["body"] = body
            for name, part in parts.items():
                yield f"{path} > {name}", REQUIRED if part.get("required") else PRESENT
                for content in part.get("content", {}).values():
                    schema = content.get("schema", {})
                    yield from schema_facts(f"{path} > {name}", schema, openapi, name == "body")


def _messages():
    given = {f"client's {kind}": model for kind, model in (FROM_CLIENTS | FOR_LADDERS).items()}
    for game in all_games():
        given |= {
            f"{game.name} config": game.config_model,
            f"{game.name} action": game.action_model,
        }
        yield from ((f"{game.name} house:{name}", PRESENT) for name in game.house_bots)
    for path, model in (given | {f"server's {k}": m for k, m in FROM_SERVER.items()}).items():
        schema = TypeAdapter(model).json_schema()
        yield path, PRESENT
        yield from schema_facts(path, schema, schema, path in given)


def _command(path, command=None):
    command = command or typer.main.get_command(app)
    yield path, PRESENT
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    for each in command.params:
        flags = [*each.opts, *each.secondary_opts]
        for name in [f"argument {arguments.index(each)}"] if each in arguments else flags:
            yield f"{path} > {name}", REQUIRED if each.required else INPUT
    for name, inner in getattr(command, "commands", {}).items():
        yield from _command(f"{path} {name}", inner)


def _python():
    for module in map(import_module, MODULES):
        for name in module.__all__:
            yield from python_facts(f"{module.__name__}.{name}", getattr(module, name))


def python_facts(path, thing):
    yield path, PRESENT
    if inspect.isclass(thing):
        members = {}
        for base in reversed(thing.__mro__):
            if base.__module__.startswith("fogline"):
                members |= dict.fromkeys(inspect.get_annotations(base)) | vars(base)
        for name, member in members.items():
            if name == "__init__" or not name.startswith("_"):
                yield from python_facts(f"{path}.{name}", getattr(member, "__func__", member))
        for name in getattr(thing, "__abstractmethods__", ()):
            yield f"{path} > subclass's {name}", REQUIRED
    elif inspect.isfunction(thing):
        for place, each in enumerate(inspect.signature(thing).parameters.values()):
            spread = each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
            required = each.default is each.empty and not spread
            yield f"{path} > {each.name}", REQUIRED if required else INPUT
            if each.kind == each.POSITIONAL_OR_KEYWORD:
                yield f"{path} > {each.name} in place {place}", PRESENT
