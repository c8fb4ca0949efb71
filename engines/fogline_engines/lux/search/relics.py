"""Relics and point tiles that explain a seat's scores.

First each pair is given a place and a time. Then each tile near them is given the first pair that
marks it, or none, so that every clue adds up. If that cannot be done, it all starts again.
A tile stands for its mirror too, under the lesser of their two numbers.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fogline_engines.core.chance import Chance
from fogline_engines.kernels.jit import Record
from fogline_engines.lux.inference.records import CERTAIN
from fogline_engines.lux.inference.relics import BESIDE_A_RELIC
from fogline_engines.lux.rules.board import (
    APPEARANCE_WINDOW,
    CELLS,
    EPISODE_STEPS,
    MATCH_STEPS,
    NEVER,
    PAIRS,
    PATTERN,
    PATTERN_REACH,
    SIZE,
    SLOTS,
    cell_at,
    mirror,
    on_map,
    relic_position,
)
from fogline_engines.lux.rules.generation import finish_map
from fogline_engines.lux.rules.world import reveal_relics
from fogline_engines.lux.search.tables import APART, MIRRORS, weighted
from fogline_engines.lux.search.units import unseen_points

#: After so many tries the one that explains most is taken. Each may take so many steps back.
_TRIES, _BACKTRACKS = 200, 300
_PATTERN_ODDS = 5
#: The time from which an unmarked tile scores.
_NOT_EVER = EPISODE_STEPS + 1
_TILE_OF = np.minimum(np.arange(CELLS), MIRRORS)
#: By a relic's cell and a tile: whether the pair's patterns cover it.
_COVERS = (APART <= PATTERN_REACH) | (APART[MIRRORS] <= PATTERN_REACH)


class _Pair(NamedTuple):
    cell: int
    #: The first view that it is present in, which may be yet to come.
    appears: int


class _Clue(NamedTuple):
    at: int
    points: int
    weights: dict[int, int]


def draw_relics(episode: Record, known: Record, sensed: NDArray[np.bool_], chance: Chance) -> None:
    clues = list(_clues(known))
    certain = np.flatnonzero((known["point_chance"] == CERTAIN) & (np.arange(CELLS) == _TILE_OF))
    best: tuple[int, list[_Pair], dict[int, int]] | None = None
    suspects: list[int] = []
    for _ in range(_TRIES):
        pairs = _draw_pairs(episode, known, certain, suspects, chance)
        starts, misfits, suspects = _draw_tiles(known, pairs, certain, clues, chance)
        misfits += _misfit_of_enemy_score(known, sensed, starts)
        if best is None or misfits < best[0]:
            best = misfits, pairs, starts
        if not misfits:
            break
    assert best is not None
    _store(episode, best[1], best[2])


def _clues(known: Record) -> Iterator[_Clue]:
    for index in range(known["clue_count"]):
        span = slice(index * SLOTS, index * SLOTS + int(known["clue_size"][index]))
        tiles, weights = _TILE_OF[known["clue_cells"][span]], known["clue_weights"][span]
        at, points = int(known["clue_at"][index]), int(known["clue_points"][index])
        yield _Clue(at, points, dict(zip(tiles.tolist(), weights.tolist(), strict=True)))


def _draw_pairs(
    episode: Record, known: Record, certain: NDArray[np.int64], suspects: list[int], chance: Chance
) -> list[_Pair]:
    """A pair that is not in the episode appears at `_NOT_EVER`."""
    final, found = bool(known["final_rules"]), int(known["pairs_found"])
    places = [cell_at(*relic_position(known, number)) for number in range(PAIRS)]
    odds = np.ones(CELLS)
    for number in range(PAIRS):
        if found >> number & 1:
            odds[APART[places[number]] == 1] = BESIDE_A_RELIC
    pairs: list[_Pair] = []
    left = certain
    for number in range(PAIRS):
        times = (
            np.arange(APPEARANCE_WINDOW) + MATCH_STEPS * number + 1 if final else np.zeros(1, int)
        )
        in_time = (known["blank_at"][left, None] < times) & (
            times <= known["scored_at"][left, None]
        )
        # The tiles that no later pair can explain.
        later = known["near"][left] >> (number + 1) != 0
        own = ~later | (final & (known["scored_at"][left] <= MATCH_STEPS * (number + 1)))
        fits = in_time[own].all(axis=0)
        if found >> number & 1:
            cell, fits = int(places[number]), fits & (times <= known["present_by"][number])
            pair = _Pair(cell, int(times[weighted(fits + 1e-9, chance)]))
        else:
            weights = odds * _COVERS[:, left[own]].all(axis=1)
            needed = number == 0 or own.any() or (final and found >> number != 0)
            if (
                suspects
                and not own.any()
                and known["pairs_hiding"] >> number & 1
                and chance.below(2)
            ):
                weights, needed = weights * _COVERS[:, chance.choice(suspects)], True
            if final and pairs and pairs[-1].appears == _NOT_EVER:
                fits, needed = fits & False, False
            absent = 0 if needed else odds.sum() * len(times) / (2 if final and number == 1 else 1)
            pair = _draw_unseen_pair(known, weights, times[fits], absent, chance) or _Pair(
                cell_at(int(episode["relic_x"][number]), int(episode["relic_y"][number])), _NOT_EVER
            )
        pairs.append(pair)
        if pair.appears != _NOT_EVER:
            left = left[~(_COVERS[pair.cell, left] & in_time[:, pair.appears - times[0]])]
    return pairs


def _draw_unseen_pair(
    known: Record,
    odds: NDArray[np.float64],
    times: NDArray[np.int64],
    absent: float,
    chance: Chance,
) -> _Pair | None:
    """It appears after its tile was last in sight. `absent` weighs its not being there at all."""
    too_soon = np.searchsorted(times, known["seen_at"], side="right")
    cell = weighted(np.append(odds * (len(times) - too_soon), absent + 1e-9), chance)
    return None if cell == CELLS else _Pair(cell, chance.choice(times[too_soon[cell] :].tolist()))


def _draw_tiles(
    known: Record,
    pairs: list[_Pair],
    certain: NDArray[np.int64],
    clues: list[_Clue],
    chance: Chance,
) -> tuple[dict[int, int], int, list[int]]:
    """When each tile starts to score, how many facts that leaves unexplained, and their tiles."""
    options: dict[int, list[int]] = {}
    for pair in pairs:
        if pair.appears != _NOT_EVER:
            covered = _COVERS[pair.cell] & (known["blank_at"] < pair.appears)
            for tile in np.unique(_TILE_OF[covered]).tolist():
                options.setdefault(tile, []).append(pair.appears)
    unexplained = []
    for tile in certain.tolist():
        options[tile] = [time for time in options.get(tile, ()) if time <= known["scored_at"][tile]]
        if not options[tile]:
            unexplained.append(tile)
    for tile, times in options.items():
        # The first is a draw by the rules' odds. The others are for when a clue rules it out.
        marked = [time for time in times if chance.below(_PATTERN_ODDS) == 0]
        unmarked = [] if times and known["point_chance"][tile] == CERTAIN else [_NOT_EVER]
        options[tile] = list(dict.fromkeys(marked + unmarked + times))
    starts = {tile: times[0] for tile, times in options.items()}
    failed = _satisfy(clues, options, starts, chance)
    return starts, len(unexplained) + len(failed), unexplained or failed


def _satisfy(
    clues: list[_Clue], options: dict[int, list[int]], starts: dict[int, int], chance: Chance
) -> list[int]:
    """Change `starts` by backtracking until each clue adds up, or name the tiles of one."""
    tiles: list[int] = []
    for clue in sorted(clues, key=lambda clue: len(clue.weights)):
        new = [tile for tile in clue.weights if tile in options and tile not in tiles]
        chance.shuffle(new)
        tiles += new
    undecided = set(tiles)

    def broken() -> _Clue | None:
        for clue in clues:
            least = most = 0
            for tile, weight in clue.weights.items():
                times = options[tile] if tile in undecided else [starts.get(tile, _NOT_EVER)]
                least += weight * (max(times) <= clue.at)
                most += weight * (min(times) <= clue.at)
            if not least <= clue.points <= most:
                return clue
        return None

    failures: list[_Clue] = []

    def decide(depth: int) -> bool:
        if clue := broken():
            failures.append(clue)
            return False
        if depth == len(tiles):
            return True
        tile = tiles[depth]
        undecided.remove(tile)
        for time in options[tile]:
            starts[tile] = time
            if len(failures) < _BACKTRACKS and decide(depth + 1):
                return True
        undecided.add(tile)
        return False

    return [] if decide(0) else list(failures[-1].weights)


def _misfit_of_enemy_score(known: Record, sensed: NDArray[np.bool_], starts: dict[int, int]) -> int:
    """By how much its last points exceed, or fall short of, what it can have held."""
    scores = np.isin(_TILE_OF, [tile for tile, time in starts.items() if time <= known["steps"]])
    unseen = unseen_points(known, scores)
    return max(-unseen, unseen - int((scores & ~sensed).sum()), 0)


def _store(episode: Record, pairs: list[_Pair], starts: dict[int, int]) -> None:
    final = bool(episode["final_rules"])
    patterns = episode["relic_configs"].reshape(2, PAIRS, PATTERN, PATTERN)
    episode["relic_weights"] = 0
    for number, (cell, appears) in enumerate(pairs):
        episode["relic_schedule"][number] = NEVER if appears == _NOT_EVER else appears - final
        for relic, place in ((number, cell), (number + PAIRS, mirror(cell))):
            episode["relic_x"][relic], episode["relic_y"][relic] = divmod(place, SIZE)
        if appears == _NOT_EVER:
            continue
        for a, b in np.ndindex(PATTERN, PATTERN):
            x, y = cell // SIZE + a - PATTERN_REACH, cell % SIZE + b - PATTERN_REACH
            start = starts.get(_TILE_OF[cell_at(x, y)], _NOT_EVER) if on_map(x, y) else -1
            # Off the map, or where an earlier pair has marked, the pattern stays as it was drawn.
            if start >= appears:
                patterns[0, number, a, b] = start == appears
        patterns[1, number] = patterns[0, number, ::-1, ::-1].T
    finish_map(episode)
    reveal_relics(episode, int(episode["steps"]) - 1 if final else 0)
