"""What a batch does to each of its tables."""

from typing import Any, NamedTuple

from fogline_engines.doudizhu.bots.splitting import hand_cost
from fogline_engines.doudizhu.bots.tactics import move_penalty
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
from fogline_engines.doudizhu.training.rewards import reward
from fogline_engines.kernels.device import Array
from fogline_engines.kernels.jit import Record, rule, wide
from fogline_engines.kernels.kernel import Kernel
from fogline_engines.kernels.threefry import below, threefry
from fogline_engines.training.seeding import begin_episode, house_bot_key


class Rows(NamedTuple):
    """Records, one of each for a row."""

    chains: Any
    tables: Any
    noise: Any


class Observations(NamedTuple):
    """What each table's mover observes. `x` and `z` have a flat row for each table."""

    seat: Array
    x: Array
    z: Array


class LegalIds(NamedTuple):
    """Table i's legal ids are `ids[offsets[i] : offsets[i + 1]]`."""

    offsets: Array
    ids: Array


@rule
def _span(legal_ids: LegalIds, row: int) -> slice:
    return slice(legal_ids.offsets[row], legal_ids.offsets[row + 1])


@rule
def _observe(row: int, rows: Rows, plans: Record, observed: Observations) -> None:
    table = rows.tables[row]
    seat = observed.seat[row] = rules.mover(table)
    if len(plans):
        write_state(table, seat, plans[seat], rows.noise[row], observed.x[row], observed.z[row])


@Kernel
def start_episode(row: int, rows: Rows, plans: Record, observed: Observations) -> None:
    chain, table = rows.chains[row], rows.tables[row]
    begin_episode(chain)
    seed_noise(rows.noise[row], chain["key"])
    rules.deal(table, chain["key"], 0)
    rules.make_landlord(table, LANDLORD)
    _observe(row, rows, plans, observed)


@Kernel
def observe_table(row: int, rows: Rows, plans: Record, observed: Observations) -> None:
    _observe(row, rows, plans, observed)


@Kernel
def mark_illegal(row: int, tables: Record, actions: Array, refused: Array) -> None:
    table, move = tables[row], wide(actions[row])
    is_legal = 0 <= move < len(CARDS) and not rules.fault(table, move)
    refused[row] = not (is_legal or rules.is_over(table))


@Kernel
def take_turn(
    row: int,
    rows: Rows,
    plans: Record,
    observed: Observations,
    actions: Array,
    results: Any,
    objective_id: int,
) -> None:
    table, (rewards, done, scores, illegal) = rows.tables[row], results
    plays = not (illegal[row] or rules.is_over(table))
    if plays:
        rules.play(table, wide(actions[row]))
        _observe(row, rows, plans, observed)
    done[row] = over = rules.is_over(table)
    for seat in range(SEATS):
        rewards[row, seat] = reward(table, seat, objective_id) if over and plays else 0
        scores[row, seat] = scoring.score(table, seat, 1) if over else 0


@Kernel
def count_legal(row: int, tables: Record, counts: Array) -> None:
    counts[row] = rules.list_legal(tables[row], counts[:0])


@Kernel
def write_legal(row: int, tables: Record, legal_ids: LegalIds) -> None:
    rules.list_legal(tables[row], legal_ids.ids[_span(legal_ids, row)])


@Kernel
def write_move_rows(
    row: int,
    tables: Record,
    plans: Record,
    observed: Observations,
    legal_ids: LegalIds,
    move_rows: Any,
) -> None:
    span, plan, (x_batch, z_batch) = _span(legal_ids, row), plans[observed.seat[row]], move_rows
    x, z = observed.x[row], observed.z[row]
    write_moves(tables[row], plan, legal_ids.ids[span], x, z, x_batch[span], z_batch[span])


@Kernel
def write_card_vectors(row: int, legal_ids: LegalIds, vectors: Array) -> None:
    for place in range(legal_ids.offsets[row], legal_ids.offsets[row + 1]):
        vectors[place][:] = 0
        put_cards(vectors[place], CARDS[legal_ids.ids[place]])


@Kernel
def choose_randomly(row: int, rows: Rows, legal_ids: LegalIds, actions: Array) -> None:
    table, legal = rows.tables[row], legal_ids.ids[_span(legal_ids, row)]
    key = house_bot_key(rows.chains[row]["key"], rules.mover(table))
    word = threefry(key, wide(table["turns"]), 0, 0, 0)[0]
    actions[row] = legal[below(word, len(legal))] if len(legal) else PASS


@Kernel
def choose_greedily(row: int, rows: Rows, legal_ids: LegalIds, actions: Array) -> None:
    table, legal = rows.tables[row], legal_ids.ids[_span(legal_ids, row)]
    cost, least = hand_cost(table["hands"][rules.mover(table)]), 1 << 62
    for move in legal:
        this = move_penalty(table, wide(move), cost)
        if this < least:
            actions[row], least = move, this
