"""The fixed numbers of the rules."""

SEATS = 2
SLOTS = 3
CENTRE = 1
MAX_LIVES = 3
DECK_MEMBERS = 48
DECK_LIVES = 12
DECK_SIZE = DECK_MEMBERS + DECK_LIVES
OPENING_HAND = 6
OPENING_ENERGY = 3
MAX_ENERGY = 12
POINTS_TO_WIN = 3
HISTORY = 6

COLOUR_NAMES = ("pink", "red", "yellow", "green", "blue", "purple", "any")
COLOURS = len(COLOUR_NAMES)
ANY = COLOURS - 1
NO_COLOUR = -1
GROUPS = 7

#: A card's id indexes the table of cards. No card has the id 0, which prints nothing.
CARD_IDS = 2000
EMPTY = 0
MEMBER, LIVE = 1, 2
MAX_AMOUNT = 99

MAX_PROGRAM_LENGTH = 128
MAX_INSTRUCTIONS_PER_RUN = 500
#: In all the programs of one card set.
MAX_INSTRUCTIONS = 32_768
MAX_POOL_SIZE = 2000

NOBODY = -1
