"""Sizes past which input is refused, so that no message can make the bot slow."""

MAP_SIDE = 200
UNITS = 200
NAME_LENGTH = 32
PREFIX_LENGTH = 8
MESSAGE_LENGTH = 4_000
CHAIN = 20
WAYPOINTS = 8
DICE = 200
SIDES = 10_000
REPEATS = 100
UPLOAD_BYTES = 20 * 2**20
UNPACKED_BYTES = 64 * 2**20
IMAGE_PIXELS = 40_000_000
FOOTPRINT = 10
STAT = 1_000_000
EFFECTS = 50
WEAPONS = 20
GOALS = 20
ROUNDS = 1_000
"""That a goal may ask a team to hold out for."""
LABELS = 200
LIGHTS = 200
COUNTERS = 30
PARAMS = 200
PALETTE = 200
LINE_LENGTH = 300
"""Of a palette line or a param's value."""
BATCH = 50
"""Commands in one message."""
