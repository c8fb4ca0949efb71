"""The instructions of the ability machine. Each is `[op, v, a, s]`."""

DRAW, BLADES, HEARTS, RECALL_LIVE, BOOST, UNTAP = range(10, 16)
BLADES_TOO, CHARGE, TAP_OPPONENT = range(16, 19)
DRAW_TOO = 20

JUMP, JUMP_UNLESS = 100, 101

FIRST_CONDITION = FIRST_ROUND = 200
HAS_HEARTS = 202
MEMBERS = 203
HAND = 204
CENTRE = 206
AHEAD = 207
IN_GROUP = 208
OPPONENT_TRASH = 210
ENERGY = 213
POINTS = 220

STOP = 999

#: As a stage slot: that of the member whose ability is running.
OWN_SLOT = 4
