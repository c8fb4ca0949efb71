"""How large a scenario may be."""

MAX_TEAMS = 8
MAX_HEXES = 16_384
MAX_UNITS = 1_000
MAX_TURNS = 100_000
#: For one team. This also bounds the work of listing its legal moves.
MAX_ACTION_IDS = 100_000
#: Of any amount that a unit has, such as its fuel or its damage.
MAX_NUMBER = 1000
MAX_COORDINATE = 255
MAX_NAME_LENGTH = 80
MAX_WEAPONS = 16
MAX_TYPES = 64
