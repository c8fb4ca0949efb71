"""How a card set's decks fare against each other when `greedy` plays both.

python -m benchmarks.engines.stage_balance [CARD_FILE] [--games 20000]
"""

import argparse
from typing import Any

from fogline_engines import BadConfig, make_batch
from fogline_engines.stage.formats.card_sets import read_card_set
from fogline_engines.stage.formats.files import load_cards


def share_of_seat_0(games: int, **options: Any) -> str:
    """Of the episodes that were decided."""
    batch = make_batch(
        "stage", games, opponent="greedy", layout="standard_512", auto_reset=False, **options
    )
    batch.reset()
    while not (step := batch.step(batch.house_actions("greedy"))).done.all():
        pass
    own, opposing = step.scores.T
    return f"{(own > opposing).sum() / max(1, (own != opposing).sum()):.1%}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("card_file", nargs="?")
    parser.add_argument("--games", type=int, default=20_000)
    arguments = parser.parse_args()
    try:
        cards = load_cards(arguments.card_file) if arguments.card_file else "starter"
    except BadConfig as refusal:
        parser.exit(1, f"{refusal}\n")
    decks = list(read_card_set(cards).decks)

    print("| Wins against |", " | ".join(decks), "| Itself, when leading round 1 |")
    print("|---|" + "--:|" * (len(decks) + 1))
    for own in decks:
        cells = [
            ""
            if other == own
            else share_of_seat_0(arguments.games, cards=cards, decks=(own, other))
            for other in decks
        ]
        mirror = share_of_seat_0(
            arguments.games, cards=cards, decks=(own, own), force_start_order=0
        )
        print(f"| {own} |", " | ".join(cells), f"| {mirror} |")


if __name__ == "__main__":
    main()
