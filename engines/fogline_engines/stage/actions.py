"""Why an action id is not legal, in words."""

from fogline_engines.kernels.jit import Record
from fogline_engines.stage.rules import moves
from fogline_engines.stage.rules.constants import MAX_LIVES

_REASONS = {
    moves.NO_SUCH_ACTION: "no action has this id",
    moves.NO_SUCH_CARD: "your hand has no card at that position",
    moves.NOT_A_MEMBER: "only a member can be played into a slot",
    moves.SLOT_PLAYED: "you have already played into that slot this round",
    moves.SLOT_EMPTY: "that slot is empty",
    moves.NO_ABILITY: "that member has no ability to activate",
    moves.SLOT_ACTIVATED: "you have already activated that slot this round",
    moves.TAPPED: "that member is tapped",
    moves.NOT_A_LIVE: "only a live can be set",
    moves.LIVES_FULL: f"you already have {MAX_LIVES} lives set",
}


def refusal(me: Record, card_table: Record, action: int) -> str | None:
    verdict = moves.judge(me, card_table, action)
    if verdict == moves.TOO_EXPENSIVE:
        price = moves.price(
            me, card_table, moves.played_position(action), moves.played_slot(action)
        )
        return f"that costs {price} energy, and you have {me['unspent']} unspent"
    return None if verdict == moves.ALLOWED else _REASONS[verdict]
