"""Why some cards are not a combination, told by the one that they come nearest to."""

from fogline_engines.doudizhu.rules.cards import ACE, LETTERS, RANKS, SMALL_JOKER, Cards, count
from fogline_engines.doudizhu.rules.moves import MOVES

_SHORTEST = {move.type: move.size for move in reversed(MOVES)}
#: By the cards that a run has of each rank: its type, and what its length is counted in.
_RUNS = {1: ("straight", "cards"), 2: ("pair_chain", "pairs"), 3: ("triple_chain", "triples")}


def why_no_combination(cards: Cards) -> str:
    singles, pairs, triples = (
        [rank for rank in range(RANKS) if count(cards, rank) == copies] for copies in _RUNS
    )
    if any(count(cards, rank) >= _SHORTEST["bomb"] for rank in range(RANKS)):
        return "four or more of a rank are a bomb, which is played alone"
    if min(singles + pairs + triples) >= SMALL_JOKER:
        return "a pair is two like jokers, and the rocket is all four"
    if triples and singles:
        return "a triple carries a pair, never a single card"
    if triples:
        flaw = len(triples) > 1 and _flaw_in_run(triples, 3)
        return flaw or "each triple carries one pair, or none does"
    if singles and pairs:
        return "a run has the same number of cards of each rank"
    if len(singles) == _SHORTEST["pair"]:
        return "a pair is two cards of one rank"
    return _flaw_in_run(singles, 1) if singles else _flaw_in_run(pairs, 2)


def _flaw_in_run(ranks: list[int], copies: int) -> str:
    """Empty if the ranks make a run."""
    kind, unit = _RUNS[copies]
    name, shortest = kind.replace("_", " "), _SHORTEST[kind] // copies
    if len(ranks) < shortest:
        return f"a {name} needs at least {shortest} {unit} in a row"
    if ranks[-1] > ACE:
        return f"a {name} cannot hold a 2 or a joker"
    gaps = [LETTERS[rank] for rank in range(ranks[0], ranks[-1]) if rank not in ranks]
    return f"a {name} cannot skip {gaps[0]}" if gaps else ""
