"""From an ability as a card file gives it to the machine's instructions."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from fogline_engines.core.guards import quote
from fogline_engines.errors import BadConfig
from fogline_engines.stage.formats.fields import (
    read_colour,
    read_list,
    read_object,
    read_whole,
    within,
)
from fogline_engines.stage.rules import opcodes
from fogline_engines.stage.rules.constants import (
    COLOURS,
    GROUPS,
    MAX_AMOUNT,
    MAX_LIVES,
    MAX_PROGRAM_LENGTH,
    SLOTS,
)


class Instruction(NamedTuple):
    op: int
    v: int = 0
    a: int = 0
    s: int = 0


@dataclass(frozen=True)
class Branch:
    conditions: list[Instruction]
    then: list["Step"]
    otherwise: list["Step"]


Step: TypeAlias = Instruction | Branch


class Form(NamedTuple):
    """How a step is written: what its main key gives, and the one other key that it may have."""

    op: int
    gives: Literal["amount", "slot", "position", "true"]
    detail: Literal["slot", "colour", "group"] | None = None


EFFECTS = {
    "draw": Form(opcodes.DRAW, "amount"),
    "blades": Form(opcodes.BLADES, "amount", "slot"),
    "hearts": Form(opcodes.HEARTS, "amount", "colour"),
    "recall_live": Form(opcodes.RECALL_LIVE, "position"),
    "boost": Form(opcodes.BOOST, "amount"),
    "untap": Form(opcodes.UNTAP, "slot"),
    "charge": Form(opcodes.CHARGE, "amount"),
    "tap_opponent": Form(opcodes.TAP_OPPONENT, "slot"),
}
CONDITIONS = {
    "first_round": Form(opcodes.FIRST_ROUND, "true"),
    "has_hearts": Form(opcodes.HAS_HEARTS, "amount", "colour"),
    "members": Form(opcodes.MEMBERS, "amount"),
    "hand": Form(opcodes.HAND, "amount"),
    "centre": Form(opcodes.CENTRE, "true"),
    "ahead": Form(opcodes.AHEAD, "true"),
    "in_group": Form(opcodes.IN_GROUP, "amount", "group"),
    "opponent_trash": Form(opcodes.OPPONENT_TRASH, "amount"),
    "energy": Form(opcodes.ENERGY, "amount"),
    "points": Form(opcodes.POINTS, "amount"),
}
_WITH_AMOUNT = {form.op for form in EFFECTS.values() if form.gives == "amount"}
_WITH_AMOUNT |= {opcodes.DRAW_TOO, opcodes.BLADES_TOO}
_WITH_COLOUR = {opcodes.HEARTS, opcodes.HAS_HEARTS}
_MAX_OPERAND = 32_767
#: No seat has fewer than no members, so this makes the flag true.
_RESET_FLAG = Instruction(opcodes.MEMBERS)
#: An `if` takes at least four instructions.
_MAX_DEPTH = MAX_PROGRAM_LENGTH // 4


@dataclass(frozen=True)
class Ability:
    program: list[Instruction]
    #: None for an ability that was written as bytecode.
    steps: list[Step] | None


def read_ability(data: object) -> Ability:
    if isinstance(data, dict):
        if data.keys() != {"bytecode"}:
            raise BadConfig('an ability is a list of steps, or {"bytecode": [[op, v, a, s], ...]}')
        rows = read_list(data["bytecode"], "bytecode", MAX_PROGRAM_LENGTH)
        return Ability([_read_instruction(row, number) for number, row in enumerate(rows)], None)
    steps = _read_steps(data, "an ability", depth=0)
    program = [*_compile(steps), Instruction(opcodes.STOP)] if steps else []
    if len(program) > MAX_PROGRAM_LENGTH:
        raise BadConfig(f"it compiles to {len(program)} instructions; {MAX_PROGRAM_LENGTH} fit")
    return Ability(program, steps)


def _compile(steps: list[Step]) -> list[Instruction]:
    program = []
    for step in steps:
        if isinstance(step, Instruction):
            program.append(step)
            continue
        otherwise = [_RESET_FLAG, *_compile(step.otherwise)]
        body = [*_compile(step.then), Instruction(opcodes.JUMP, 1 + len(otherwise))]
        for condition in reversed(step.conditions):
            body = [condition, Instruction(opcodes.JUMP_UNLESS, 1 + len(body)), *body]
        program += body + otherwise
    return program


def _read_instruction(row: object, number: int) -> Instruction:
    with within(f"instruction {number}"):
        if not isinstance(row, list | tuple) or len(row) != 4:
            raise BadConfig("it must be the four numbers [op, v, a, s]")
        op, v, a, s = (
            read_whole(value, name, -_MAX_OPERAND, _MAX_OPERAND)
            for name, value in zip(Instruction._fields, row, strict=True)
        )
        if op in _WITH_AMOUNT:
            read_whole(v, "the amount v", 0, MAX_AMOUNT)
        if op in _WITH_COLOUR:
            read_whole(a, "the colour a", 0, COLOURS - 1)
        return Instruction(op, v, a, s)


def _read_steps(data: object, name: str, depth: int) -> list[Step]:
    steps = []
    for number, step in enumerate(read_list(data, name, MAX_PROGRAM_LENGTH), start=1):
        with within(f"{name} step {number}" if depth else f"step {number}"):
            steps.append(_read_step(step, depth))
    return steps


def _read_step(data: object, depth: int) -> Step:
    step = read_object(data, "a step")
    if "if" not in step:
        if misplaced := CONDITIONS.keys() & step.keys():
            raise BadConfig(f"{min(misplaced)} is a condition, which belongs in an if")
        return _read_form(step, EFFECTS, "effect")
    read_object(step, "an if", ("if", "then", "else"))
    if depth == _MAX_DEPTH:
        raise BadConfig("the ifs are nested too deeply")
    conditions = [
        _read_form(read_object(condition, "a condition"), CONDITIONS, "condition")
        for condition in read_list(step["if"], "if", MAX_PROGRAM_LENGTH)
    ]
    if not conditions:
        raise BadConfig("an if needs a condition")
    then = _read_steps(step.get("then", []), "then", depth + 1)
    return Branch(conditions, then, _read_steps(step.get("else", []), "else", depth + 1))


def _read_form(step: dict[str, object], forms: dict[str, Form], kind: str) -> Instruction:
    keys = [key for key in step if key in forms]
    if len(keys) != 1:
        given = " and ".join(map(quote, (keys or list(step))[:3])) or "nothing"
        raise BadConfig(f"expected one {kind} ({', '.join(forms)}), not {given}")
    key, form = keys[0], forms[keys[0]]
    read_object(step, f"the {kind}", (key, form.detail) if form.detail else (key,))
    v = a = s = 0
    if form.gives == "amount":
        v = read_whole(step[key], key, 0, MAX_AMOUNT)
    elif form.gives == "slot":
        s = _read_slot(step[key], key)
    elif form.gives == "position":
        s = read_whole(step[key], key, 0, MAX_LIVES - 1)
    elif step[key] is not True:
        raise BadConfig(f"{key} takes true, not {quote(step[key])}")
    if form.detail == "slot":
        s = _read_slot(step.get("slot", "self"), "slot")
    elif form.detail and form.detail not in step:
        raise BadConfig(f"{key} needs a {form.detail}")
    elif form.detail == "colour":
        a = read_colour(step["colour"], "colour")
    elif form.detail == "group":
        a = read_whole(step["group"], "group", 0, GROUPS - 1)
    return Instruction(form.op, v, a, s)


def _read_slot(value: object, name: str) -> int:
    if value in ("self", opcodes.OWN_SLOT):
        return opcodes.OWN_SLOT
    try:
        return read_whole(value, name, 0, SLOTS - 1)
    except BadConfig:
        raise BadConfig(f'{name} must be 0, 1, 2 or "self", not {quote(value)}') from None
