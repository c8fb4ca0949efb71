"""The text of a card, generated from its ability so that the two cannot disagree."""

from fogline_engines.stage.formats.abilities import Ability, Instruction, Step
from fogline_engines.stage.rules import opcodes
from fogline_engines.stage.rules.constants import ANY, COLOUR_NAMES

_SLOTS = {0: "left", 1: "centre", 2: "right"}
_POSITIONS = {0: "first", 1: "second", 2: "third"}
_NOTHING = "do nothing"


def card_text(ability: Ability) -> str:
    if ability.steps is None:
        lines = (_instruction(each, at) for at, each in enumerate(ability.program))
        return " ".join(f"({at}) {_sentence(line)}" for at, line in enumerate(lines))
    return " ".join(_sentence(_step(step, nested=False)) for step in ability.steps)


def _sentence(clause: str) -> str:
    return f"{clause[0].upper()}{clause[1:]}."


def _step(step: Step, nested: bool) -> str:
    if isinstance(step, Instruction):
        return _effect(step)
    clause = f"if {' and '.join(map(_condition, step.conditions))}, {_steps(step.then)}"
    if step.otherwise:
        clause += f"; otherwise {_steps(step.otherwise)}"
    return f"({clause})" if nested else clause


def _steps(steps: list[Step]) -> str:
    return " and ".join(_step(step, nested=True) for step in steps) or _NOTHING


def _instruction(instruction: Instruction, at: int) -> str:
    if instruction.op == opcodes.STOP:
        return "stop"
    if instruction.op == opcodes.JUMP:
        return f"go to ({at + instruction.v})"
    if instruction.op == opcodes.JUMP_UNLESS:
        return f"if the check failed, go to ({at + instruction.v})"
    if instruction.op >= opcodes.FIRST_CONDITION:
        return f"check that {_condition(instruction)}"
    return _effect(instruction)


def _effect(instruction: Instruction) -> str:
    op, v, a, s = instruction
    own = "this member" if s == opcodes.OWN_SLOT else f"your {_SLOTS.get(s)} member"
    on_stage = s in _SLOTS or s == opcodes.OWN_SLOT
    match op:
        case opcodes.DRAW | opcodes.DRAW_TOO:
            return f"draw {_count(v, 'card')}"
        case opcodes.BLADES | opcodes.BLADES_TOO if on_stage:
            return f"give {own} {_count(v, 'blade')}"
        case opcodes.HEARTS:
            return f"gain {_hearts(v, a)}"
        case opcodes.RECALL_LIVE if s in _POSITIONS:
            return f"return your {_POSITIONS[s]} live to your hand"
        case opcodes.BOOST:
            return f"gain {v} boost"
        case opcodes.UNTAP if on_stage:
            return f"untap {own}"
        case opcodes.CHARGE:
            return f"charge {v} energy"
        case opcodes.TAP_OPPONENT if on_stage:
            return (
                f"tap the opposing {_SLOTS[s]} member" if s in _SLOTS else "tap the facing member"
            )
    return _NOTHING


def _condition(instruction: Instruction) -> str:
    op, v, a, _ = instruction
    match op:
        case opcodes.FIRST_ROUND:
            return "it is round 1"
        case opcodes.HAS_HEARTS:
            return f"your members print at least {_hearts(max(v, 1), a)}"
        case opcodes.MEMBERS if v > 0:
            return f"you have at least {_count(v, 'member')}"
        case opcodes.HAND if v > 0:
            return f"you hold at least {_count(v, 'card')}"
        case opcodes.CENTRE:
            return "this member is in the centre"
        case opcodes.POINTS if v > 0:
            return f"you have at least {_count(v, 'point')}"
        case opcodes.AHEAD | opcodes.POINTS:
            return "you are ahead on points"
        case opcodes.IN_GROUP if v > 0:
            return f"you have at least {_count(v, 'member')} of group {a}"
        case opcodes.OPPONENT_TRASH:
            return f"the opposing trash holds at least {_count(max(v, 1), 'card')}"
        case opcodes.ENERGY if v > 0:
            return f"you own at least {v} energy"
    return "the game is on"


def _hearts(amount: int, colour: int) -> str:
    return _count(amount, f"{'wild' if colour == ANY else COLOUR_NAMES[colour]} heart")


def _count(amount: int, thing: str) -> str:
    return f"{amount} {thing}{'' if amount == 1 else 's'}"
