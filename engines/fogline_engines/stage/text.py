"""Stage in words."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeAlias

from fogline_engines.core.contract import Action, View, Viewer
from fogline_engines.core.guards import quote
from fogline_engines.core.text import Text, find_label, folded, without_remark
from fogline_engines.errors import IllegalAction
from fogline_engines.stage.actions import refusal
from fogline_engines.stage.rules import moves
from fogline_engines.stage.rules.constants import SLOTS
from fogline_engines.stage.views import known_card_table, known_seat

#: By id, as the public config describes them.
Cards: TypeAlias = Mapping[int, Mapping[str, Any]]

_SLOTS = ("left", "centre", "right")
_SLOT_OF_WORD = {word: slot for slot, word in enumerate(_SLOTS)} | {"center": 1, "middle": 1}
_SLOT = rf"(?:the )?(?P<slot>{'|'.join(_SLOT_OF_WORD)})(?: slot| member)?"
_PLAY = re.compile(rf"play (?P<card>.+?),?(?: (?:to|in|into|on|at|->))? {_SLOT}")
_ACTIVATE = re.compile(rf"activate (?:(?:.+ )??{_SLOT}|(?P<card>.+))")
_SET = re.compile(r"(?:set|play) (?P<card>.+)")
#: A looping ability has hundreds.
_EVENTS_SHOWN = 40
_EVENTS = {
    "pass": "passes",
    "play": "plays {card} {slot}",
    "replace": "trashes {card}",
    "activate": "activates {card}",
    "set_live": "sets {card}",
    "draw": "draws {card}",
    "recall_live": "takes back {card}",
    "charge": "charges 1 energy",
    "refresh": "shuffles the trash into a new deck",
    "blades": "gives the {slot} member blades: {amount}",
    "hearts": "gains hearts: {amount} {colour}",
    "boost": "gains {amount} boost",
    "untap": "untaps the {slot} member",
    "tap_opponent": "taps the opposing {slot} member",
    "pool": "performs with hearts: {hearts}",
    "live_passed": "passes the live {card}",
    "live_failed": "fails {card}, short by {missing}",
    "total": "totals {total}",
    "point": "takes a point",
    "round": "leads round {round}",
}

_RULES = """\
# Stage

A card game for two. Each round you put members on your stage and set lives (songs) face down. Then
both sides perform, and the better show takes a point. Three points win, or more points when round
{turn_limit} is reached.

You start with 6 cards and 3 energy. A round is the leader's turn, the other seat's turn, the
performance and the upkeep. A turn is any number of these actions, and then a pass:

- **Play** a member from your hand into the left, centre or right slot, once for each slot in a
  round. Pay its cost less the occupant's from your unspent energy. The occupant is trashed, and the
  newcomer's "on play" happens.
- **Activate** an untapped member that has an "on activate", once for each slot in a round. It is
  then tapped.
- **Set** a live from your hand, for free, if fewer than three are set.

**The performance.** A seat with no lives totals 0. Otherwise it reveals and trashes a card from its
deck for each blade on its untapped members. Its pool is the hearts of all its members, its bonus
hearts, and one for each revealed card with a cheer colour. Its lives are tried in order: one passes
if the pool covers its needs and those of the lives that have already passed. An `any` heart that
you have is wild, and an `any` that a live needs can be of any colour. Passed lives are trashed, and
failed ones stay set. The total is the passed lives' scores, plus the boost if any passed. The
higher total takes a point, and equal totals above 0 take one each.

**Upkeep.** Bonuses and boost expire, members untap, energy rises by 1 (to at most 12) and is all
unspent again, each seat draws a card, and the lead changes sides. An empty deck is refilled by
shuffling the trash.
"""


class StageText(Text):
    def rules_text(self, config: Mapping[str, Any]) -> str:
        return _RULES.format(turn_limit=config["turn_limit"])

    def view_text(self, config: Mapping[str, Any], viewer: Viewer, view: View) -> str:
        cards = _cards(config)
        mover = "It is over" if view["to_act"] is None else f"Seat {view['to_act']} is to act"
        lines = [f"Round {view['round']}, led by seat {view['leader']}. {mover}."]
        lines += _event_lines(cards, view["events"])
        for seat, side in sorted(enumerate(view["seats"]), key=lambda it: it[0] == viewer):
            lines += ["", f"Seat {seat}{' (you)' * (seat == viewer)}", *_side_lines(cards, side)]
        return "\n".join(lines)

    def action_label(self, config: Mapping[str, Any], seat: int, view: View, action: Action) -> str:
        return self.action_labels(config, seat, view, [action])[0]

    def action_labels(
        self, config: Mapping[str, Any], seat: int, view: View, legal: Sequence[int]
    ) -> list[str]:
        cards, side = _cards(config), view["seats"][seat]
        labels = {moves.PASS: "pass"}
        for position, name in enumerate(_hand_names(cards, side["hand"])):
            labels[moves.SET_LIVE + position] = f"set {name}"
            for slot, member in enumerate(side["stage"]):
                over = f" (replacing {cards[member['card']]['name']})" if member else ""
                labels[moves.play_id(position, slot)] = f"play {name} {_SLOTS[slot]}{over}"
        for slot, member in enumerate(side["stage"]):
            if member:
                name = cards[member["card"]]["name"]
                labels[moves.ACTIVATE + slot] = f"activate {name} {_SLOTS[slot]}"
        return [" ".join(labels[action].split()) for action in legal]

    def read_action(
        self,
        config: Mapping[str, Any],
        seat: int,
        view: View,
        legal: Sequence[int] | None,
        text: str,
    ) -> object:
        action = find_label(self._labels_by_id(config, seat, view, legal), text)
        if action is None:
            action = _parsed(_cards(config), view["seats"][seat], folded(text).removeprefix("i "))
        if action not in (legal or ()):
            raise IllegalAction(refusal(known_seat(view, seat), known_card_table(config), action))
        return action


def _parsed(cards: Cards, side: View, said: str) -> int:
    """The id that the words mean, legal or not."""

    def position_of(name: str) -> int:
        hand = _hand_names(cards, side["hand"])
        if (position := find_label(dict(enumerate(hand)), name)) is None:
            raise IllegalAction(
                f"your hand has no {quote(name)}; it has {', '.join(hand) or 'none'}"
            )
        return position

    said = without_remark(said)
    if said in ("pass", "end turn", "done"):
        return moves.PASS
    if play := _PLAY.fullmatch(said):
        return moves.play_id(position_of(play["card"]), _SLOT_OF_WORD[play["slot"]])
    if activate := _ACTIVATE.fullmatch(said):
        if activate["slot"]:
            return moves.ACTIVATE + _SLOT_OF_WORD[activate["slot"]]
        names = [member and folded(cards[member["card"]]["name"]) for member in side["stage"]]
        if names.count(activate["card"]) != 1:
            raise IllegalAction("say which slot to activate: left, centre or right")
        return moves.ACTIVATE + names.index(activate["card"])
    if live := _SET.fullmatch(said):
        position = position_of(live["card"])
        if said.startswith("play") and cards[side["hand"][position]]["type"] == "member":
            raise IllegalAction("say which slot to play it into: left, centre or right")
        return moves.SET_LIVE + position
    raise IllegalAction(
        f"cannot read {quote(said)}; an action is 'play CARD SLOT', 'activate SLOT', 'set CARD' "
        "or 'pass', where a slot is left, centre or right"
    )


def _cards(config: Mapping[str, Any]) -> Cards:
    return {card["id"]: card for card in config["cards"]["cards"]}


def _hand_names(cards: Cards, hand: Sequence[int]) -> list[str]:
    """No two are alike, since each position has ids of its own: Busker, Busker #2."""
    names: dict[str, str] = {}
    for card in hand:
        name, copy = cards[card]["name"], 1
        while folded(name) in names:
            name = f"{cards[card]['name']} #{(copy := copy + 1)}"
        names[folded(name)] = name
    return list(names.values())


def _side_lines(cards: Cards, side: View) -> Iterator[str]:
    yield f"Points {side['points']}. Energy {side['unspent']} unspent of {side['energy']}."
    if side["boost"] or side["bonus_hearts"]:
        yield f"Boost {side['boost']}. Bonus hearts: {_hearts(side['bonus_hearts'])}."
    yield f"Cards: {side['hand_size']} in hand, {side['deck_size']} in the deck."
    yield f"Trash: {_counted(cards, side['trash'])}."
    for slot in range(SLOTS):
        if member := side["stage"][slot]:
            marks = [mark for mark in ("tapped", "played", "activated") if member[mark]]
            marks += [f"bonus blades {member['bonus_blades']}"] * bool(member["bonus_blades"])
            card, now = cards[member["card"]], f" [{', '.join(marks)}]" if marks else ""
            yield f"{_SLOTS[slot].capitalize()}: {card['name']}{now}, {_described(card)}"
        else:
            yield f"{_SLOTS[slot].capitalize()}: empty."
    yield f"Lives set: {side['lives_size']}."
    for live in side.get("lives", ()):
        yield f"  {cards[live]['name']}, {_described(cards[live])}"
    if side.get("hand"):
        yield "Hand:"
        for name, held in zip(_hand_names(cards, side["hand"]), side["hand"], strict=True):
            yield f"  {name}, {_described(cards[held])}"


def _described(card: Mapping[str, Any]) -> str:
    if card["type"] == "live":
        return f"live: score {card['score']}, needs {_hearts(card['needs'])}."
    printed = f"cost {card['cost']}, blades {card['blades']}, group {card['group']}"
    texts = (f" {when.replace('_', ' ').capitalize()}: {it}" for when, it in card["text"].items())
    return f"member: {printed}, hearts {_hearts(card['hearts'])}.{''.join(texts)}"


def _event_lines(cards: Cards, events: Sequence[Mapping[str, Any]]) -> Iterator[str]:
    clauses = defaultdict(list)
    for event in [event for event in events if event["type"] in _EVENTS][:_EVENTS_SHOWN]:
        words = {
            "card": cards[event["card"]]["name"] if "card" in event else "a card",
            "slot": _SLOTS[event.get("slot", 0)],
            "hearts": _hearts(event.get("hearts", {})),
        }
        clauses[event["seat"]].append(_EVENTS[event["type"]].format_map({**event, **words}))
    for seat, said in clauses.items():
        yield f"Just now, seat {seat} {'; '.join(said)}."


def _hearts(hearts: Mapping[str, int]) -> str:
    return " + ".join(f"{count} {colour}" for colour, count in hearts.items()) or "none"


def _counted(cards: Cards, ids: Iterable[int]) -> str:
    names = Counter(cards[card]["name"] for card in ids)
    return ", ".join(name + f" ×{n}" * (n > 1) for name, n in sorted(names.items())) or "empty"
