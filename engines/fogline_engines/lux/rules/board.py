"""The constants of Lux, and its geometry. A grid is flat: tile (x, y) is cell 24x + y."""

from fogline_engines.kernels.jit import Record, rule, wide

SIZE = 24
EDGE = SIZE - 1
CELLS = SIZE * SIZE
EMPTY, NEBULA, ASTEROID = range(3)
#: What an observation holds in place of a value that the team cannot see.
UNSEEN = -1

TEAMS = 2
SLOTS = 16
#: Units of both teams are numbered together: 16 * team + slot.
UNITS = TEAMS * SLOTS
SPAWN_ENERGY = 100
MAX_ENERGY = 400
SPAWN_INTERVAL = 3
STAY, UP, RIGHT, DOWN, LEFT, SAP = range(6)
#: A team's action is (kind, dx, dy) for each slot.
ACTION_SHAPE = (SLOTS, 3)

MATCHES = 5
LAST_MATCH_STEP = 100
MATCH_STEPS = LAST_MATCH_STEP + 1
EPISODE_STEPS = MATCHES * MATCH_STEPS

#: Relics and energy nodes come in mirrored pairs: i and i + 3.
PAIRS = 3
RELICS = NODES = 2 * PAIRS
PATTERN = 5
PATTERN_CELLS = PATTERN * PATTERN
PATTERN_REACH = PATTERN // 2
#: In a relic's schedule: it is not part of this episode.
NEVER = -1
#: Under the final rules a pair appears within this many steps of the start of its match.
APPEARANCE_WINDOW = 50

MAX_SENSOR_RANGE = 4


@rule
def cell_at(x: int, y: int) -> int:
    return SIZE * x + y


@rule
def mirror(cell: int) -> int:
    return cell_at(EDGE - cell % SIZE, EDGE - cell // SIZE)


@rule
def on_map(x: int, y: int) -> bool:
    return (x >= 0) & (x < SIZE) & (y >= 0) & (y < SIZE)


@rule
def clamp(value: int, low: int, high: int) -> int:
    return min(max(value, low), high)


@rule
def heading(kind: int) -> tuple[int, int]:
    """Where an action of this kind moves a unit, as (dx, dy)."""
    return wide(kind == RIGHT) - wide(kind == LEFT), wide(kind == DOWN) - wide(kind == UP)


@rule
def position(episode: Record, unit: int) -> tuple[int, int]:
    return wide(episode["unit_x"][unit]), wide(episode["unit_y"][unit])


@rule
def relic_position(episode: Record, relic: int) -> tuple[int, int]:
    return wide(episode["relic_x"][relic]), wide(episode["relic_y"][relic])


@rule
def add_tile(tiles: Record, x: int, y: int) -> bool:
    """Add to a set of tiles, which has bit y of element x for each. Says whether it is new."""
    is_new: bool = (tiles[x] >> y) & 1 == 0
    tiles[x] |= 1 << y
    return is_new
