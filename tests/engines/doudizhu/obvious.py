"""The moves of a hand, the slow and obvious way. It shares nothing with the engine."""

from collections import Counter
from itertools import combinations

ORDER = "3456789TJQKA2XD"
IN_RUNS = ORDER[:12]
DECK = "".join(letter * (2 if letter in "XD" else 8) for letter in ORDER)


def tidy(cards):
    return "".join(sorted(cards, key=ORDER.index))


def leads(hand):
    """Each move's cards, with its type and key."""
    have, moves = Counter(hand), {}

    def offer(kind, ranks, copies, pairs=0):
        if all(have[rank] >= copies for rank in ranks):
            spare = [rank for rank in ORDER if have[rank] >= 2 and rank not in ranks]
            for wings in combinations(spare, pairs):
                moves[tidy(ranks * copies + "".join(wings) * 2)] = kind, ORDER.index(ranks[0])

    for rank in have:
        offer("single", rank, 1)
        offer("pair", rank, 2)
        offer("triple", rank, 3)
        offer("triple_pair", rank, 3, pairs=1)
        for copies in range(4, 9):
            offer("bomb", rank, copies)
    for low, high in combinations(range(len(IN_RUNS) + 1), 2):
        run = IN_RUNS[low:high]
        if len(run) >= 5:
            offer("straight", run, 1)
        if len(run) >= 3:
            offer("pair_chain", run, 2)
        if len(run) >= 2:
            offer("triple_chain", run, 3)
            offer("airplane", run, 3, pairs=len(run))
    offer("rocket", "XD", 2)
    return moves


def legal(hand, to_beat=None):
    if to_beat is None:
        return set(leads(hand))
    their_kind, their_key = leads(to_beat)[to_beat]

    def beats(cards, kind, key):
        if "rocket" in (kind, their_kind):
            return their_kind != "rocket"
        if kind == "bomb":
            return their_kind != "bomb" or (len(cards), key) > (len(to_beat), their_key)
        return (kind, len(cards)) == (their_kind, len(to_beat)) and key > their_key

    return {"pass"} | {cards for cards, move in leads(hand).items() if beats(cards, *move)}
