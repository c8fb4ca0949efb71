"""Options that are only safe together. Each function gives OpenSpiel's parameters."""

from fogline_engines.openspiel.entry import Parameters
from fogline_engines.openspiel.options import numbers_in

#: OpenSpiel's poker ranks hands of at most this many cards.
_MAX_POKER_HAND = 7
#: With more, OpenSpiel crashes.
_MAX_LIMIT_SEATS = 4


def holdem(options: Parameters) -> Parameters:
    """Texas hold'em, as a case of `universal_poker`. The last seat has the button."""
    seats, small, big = options["players"], options["small_blind"], options["big_blind"]
    _need(small <= big, "small_blind must be at most big_blind")
    _need(options["stack"] >= 2 * big, "stack must be at least twice big_blind")
    # Of two players, the one on the button posts the small blind, and opens only the first round.
    blinds, opener = ([big, small], 2) if seats == 2 else ([small, big], 2 % seats + 1)
    table = {
        "numPlayers": seats,
        "betting": options["betting"],
        "blind": _spaced(blinds + [0] * (seats - 2)),
        "firstPlayer": f"{opener} 1 1 1",
        "numRounds": 4,
        "numSuits": 4,
        "numRanks": 13,
        "numHoleCards": 2,
        "numBoardCards": "0 3 1 1",
    }
    if options["betting"] == "limit":
        _need(seats <= _MAX_LIMIT_SEATS, f"a limit game has at most {_MAX_LIMIT_SEATS} seats")
        raises = _spaced([big, big, 2 * big, 2 * big])
        return table | {"raiseSize": raises, "maxRaises": "3 4 4 4", "bettingAbstraction": "fcpa"}
    stacks = _spaced([options["stack"]] * seats)
    return table | {"stack": stacks, "bettingAbstraction": options["bettingAbstraction"]}


def universal_poker(options: Parameters) -> Parameters:
    seats, rounds = options["numPlayers"], options["numRounds"]
    is_limit = options["betting"] == "limit"
    lengths = {"blind": seats, "firstPlayer": rounds, "numBoardCards": rounds}
    lengths |= {"raiseSize": rounds, "maxRaises": rounds} if is_limit else {"stack": seats}
    lists = {name: numbers_in(options.get(name, "")) for name in lengths}
    for name, length in lengths.items():
        each = "seat" if name in ("blind", "stack") else "round"
        _need(len(lists[name]) == length, f"{name} must have a number for each {each}: {length}")
    blind, board = max(lists["blind"]), sum(lists["numBoardCards"])
    hole, deck = options["numHoleCards"], options["numSuits"] * options["numRanks"]
    _need(blind > 0, "some blind must be above 0")
    _need(max(lists["firstPlayer"]) <= seats, f"firstPlayer counts the seats from 1 to {seats}")
    _need(hole + board <= _MAX_POKER_HAND, f"a hand has at most {_MAX_POKER_HAND} cards in all")
    _need(hole * seats + board <= deck, f"{deck} cards are too few for the hands and the board")
    if is_limit:
        _need(seats <= _MAX_LIMIT_SEATS, f"a limit game has at most {_MAX_LIMIT_SEATS} seats")
        _need(options["bettingAbstraction"] == "fcpa", "a limit game's bettingAbstraction is fcpa")
    else:
        _need(min(lists["stack"]) >= 2 * blind, "each stack must be at least twice the big blind")
    unused = {"stack", "raiseSize", "maxRaises"} - lists.keys()
    return {name: value for name, value in options.items() if name not in unused}


def battleship(options: Parameters) -> Parameters:
    sizes = numbers_in(options["ship_sizes"])
    short, long = sorted((options["board_width"], options["board_height"]))
    values = options.get("ship_values") or f"[{';'.join('1' * len(sizes))}]"
    _need(len(numbers_in(values)) == len(sizes), "ship_values must have a number for each ship")
    # On a crowded board, OpenSpiel's search for room takes exponential time.
    _need(max(sizes) <= short, "no ship may be longer than the board's shorter side")
    _need(2 * sum(sizes) <= short * long, "the ships may cover at most half of the board")
    _need(len(sizes) <= long, "there may be no more ships than the board's longer side has cells")
    if not options["allow_repeated_shots"]:
        _need(options["num_shots"] <= short * long, "num_shots is more than the board has cells")
    return options | {"ship_values": values}


def hanabi(options: Parameters) -> Parameters:
    seats = options["players"]
    hand = options.get("hand_size", 5 if seats < 4 else 4)
    deck = 2 * options["colors"] * options["ranks"]
    _need(hand * seats < deck, f"{deck} cards are too few for {seats} hands of {hand}")
    return options


def goofspiel(options: Parameters) -> Parameters:
    cards = options["num_cards"]
    _need(options.get("num_turns", cards) <= cards, "num_turns must be at most num_cards")
    return options


def social_deduction(options: Parameters) -> Parameters:
    _need(2 * options["imposters"] < options["players"], "the imposters must be a minority")
    return options


def _need(holds: bool, otherwise: str) -> None:
    if not holds:
        raise ValueError(otherwise)


def _spaced(numbers: list[int]) -> str:
    return " ".join(map(str, numbers))
