"""What a batch does to each of its tables."""

from typing import Any, NamedTuple

from fogline_engines.doudizhu.bots.splitting import burden_of
from fogline_engines.doudizhu.bots.tactics import regret
from fogline_engines.doudizhu.rules import play as rules
from fogline_engines.doudizhu.rules import scoring
from fogline_engines.doudizhu.rules.moves import CARDS, PASS
from fogline_engines.doudizhu.rules.play import LANDLORD, SEATS
from fogline_engines.doudizhu.training.features import (
    put_cards,
    seed_noise,
    write_moves,
    write_state,
)
from fogline_engines.kernels.device import Array
from fogline_engines.kernels.jit import Record, rule, wide
from fogline_engines.kernels.kernel import Kernel
from fogline_engines.kernels.threefry import below, threefry
from fogline_engines.training.seeding import begin_episode, house_bot_key


class Games(NamedTuple):
    """Records, one of each for a row."""

    chains: Any
    tables: Any
    noise: Any


class Sight(NamedTuple):
    """What each table's mover observes. `x` and `z` have a flat row for each table."""

    seat: Array
    x: Array
    z: Array


class Choices(NamedTuple):
    """Table i's legal ids are `ids[offsets[i] : offsets[i + 1]]`."""

    offsets: Array
    ids: Array


@rule
def _span(choices: Choices, row: int) -> slice:
    return slice(choices.offsets[row], choices.offsets[row + 1])


@rule
def _look(row: int, games: Games, plans: Record, sight: Sight) -> None:
    table = games.tables[row]
    seat = sight.seat[row] = rules.mover(table)
    if len(plans):
        write_state(table, seat, plans[seat], games.noise[row], sight.x[row], sight.z[row])


@Kernel
def start_game(row: int, games: Games, plans: Record, sight: Sight) -> None:
    chain, table = games.chains[row], games.tables[row]
    begin_episode(chain)
    seed_noise(games.noise[row], chain["key"])
    rules.deal(table, chain["key"], 0)
    rules.make_landlord(table, LANDLORD)
    _look(row, games, plans, sight)


@Kernel
def find_refusal(row: int, tables: Record, actions: Array, refused: Array) -> None:
    table, move = tables[row], wide(actions[row])
    is_legal = 0 <= move < len(CARDS) and not rules.fault(table, move)
    refused[row] = not (is_legal or rules.is_over(table))


@Kernel
def take_turn(
    row: int, games: Games, plans: Record, sight: Sight, actions: Array, results: Any, goal: int
) -> None:
    table, (rewards, done, scores) = games.tables[row], results
    plays = not rules.is_over(table)
    if plays:
        rules.play(table, wide(actions[row]))
        _look(row, games, plans, sight)
    done[row] = over = rules.is_over(table)
    for seat in range(SEATS):
        rewards[row, seat] = scoring.reward(table, seat, goal) if over and plays else 0
        scores[row, seat] = scoring.score(table, seat, 1) if over else 0


@Kernel
def count_legal(row: int, tables: Record, counts: Array) -> None:
    counts[row] = rules.list_legal(tables[row], counts[:0])


@Kernel
def write_legal(row: int, tables: Record, choices: Choices) -> None:
    rules.list_legal(tables[row], choices.ids[_span(choices, row)])


@Kernel
def write_move_rows(
    row: int, tables: Record, plans: Record, sight: Sight, choices: Choices, rows: Any
) -> None:
    span, plan, (x_batch, z_batch) = _span(choices, row), plans[sight.seat[row]], rows
    x, z = sight.x[row], sight.z[row]
    write_moves(tables[row], plan, choices.ids[span], x, z, x_batch[span], z_batch[span])


@Kernel
def write_card_vectors(row: int, choices: Choices, vectors: Array) -> None:
    for place in range(choices.offsets[row], choices.offsets[row + 1]):
        vectors[place][:] = 0
        put_cards(vectors[place], CARDS[choices.ids[place]])


@Kernel
def choose_randomly(row: int, games: Games, choices: Choices, actions: Array) -> None:
    table, legal = games.tables[row], choices.ids[_span(choices, row)]
    key = house_bot_key(games.chains[row]["key"], rules.mover(table))
    word = threefry(key, wide(table["turns"]), 0, 0, 0)[0]
    actions[row] = legal[below(word, len(legal))] if len(legal) else PASS


@Kernel
def choose_greedily(row: int, games: Games, choices: Choices, actions: Array) -> None:
    table, legal = games.tables[row], choices.ids[_span(choices, row)]
    burden, least = burden_of(table["hands"][rules.mover(table)]), 1 << 62
    for move in legal:
        this = regret(table, wide(move), burden)
        if this < least:
            actions[row], least = move, this
