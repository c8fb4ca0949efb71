"""A Stage bot that sets only lives that it might pass, and keeps its members ready to cheer."""

from collections import Counter

from fogline_client import Bot, Match, Turn

PASS, PLAY, ACTIVATE, SET_LIVE = 0, 1, 200, 400


class Impresario(Bot):
    def start(self, match: Match) -> None:
        self.cards = {card["id"]: card for card in match.config["cards"]["cards"]}

    def act(self, turn: Turn) -> int:
        me = turn.view["seats"][turn.seat]
        hand = [self.cards[card] for card in me["hand"]]
        stage = [member and self.cards[member["card"]] for member in me["stage"]]

        def gain(action: int) -> float:
            position, slot = divmod(action - PLAY, 3)
            return worth(hand[position]) - worth(stage[slot])

        plays = [action for action in turn.legal if PLAY <= action < ACTIVATE and gain(action) > 0]
        if plays:
            return max(plays, key=gain)

        members = [card for card in stage if card]
        hearts = sum((Counter(card["hearts"]) for card in members), Counter())
        cheers = sum(card["blades"] for card in members)
        needed = sum((Counter(self.cards[live]["needs"]) for live in me["lives"]), Counter())
        lives = [action for action in turn.legal if action >= SET_LIVE]
        for action in sorted(lives, key=lambda each: -hand[each - SET_LIVE]["score"]):
            needs = needed + Counter(hand[action - SET_LIVE]["needs"])
            if needs.total() <= hearts.total() + cheers:
                return action

        # A tapped member does not cheer, which matters only if there is a live to cheer for.
        activations = [action for action in turn.legal if ACTIVATE <= action < SET_LIVE]
        return activations[0] if activations and not me["lives"] else PASS


def worth(member: dict | None) -> float:
    return sum(member["hearts"].values()) + 0.7 * member["blades"] if member else 0
