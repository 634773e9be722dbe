"""The graph of footholds and moves, in the flat arrays that compiled code reads."""

from typing import Any, NamedTuple

import numpy as np

from gamepath._compile import Array, inline_kernel, record
from gamepath.level.side_view.physique import Body
from gamepath.level.side_view.terrain import FLOOR, LEVEL, Terrain

type Record = Any

NONE = -1

# What a body is doing. All but STAND are also the kinds of move, with LINK.
MOTIONS = ("stand", "walk", "jump", "fall", "climb")
STAND, WALK, JUMP, FALL, CLIMB, LINK = range(6)

# What holds a body up. A free slot of the table has VACANT.
VACANT, GROUND, PLATFORM, RUNG = range(4)


def fields(kind: str, names: str) -> list[tuple[str, str]]:
    return [(name, kind) for name in names.split()]


# A short, level stretch on which a body can rest. These are the nodes of the graph.
FOOTHOLD = np.dtype(
    [
        *fields("f8", "y low high"),  # The body's middle may be anywhere from low to high.
        *fields("f8", "x"),  # The spot that costs are measured from.
        *fields("i4", "left right"),  # The footholds that it walks on to.
        *fields("f4", "slowness"),
        *fields("f4", "rate"),  # Its slowness times its danger.
        *fields("i4", "first_out"),  # The moves out of it are a linked list.
        *fields("i4", "first_in count_in room_in"),  # Those into it are a run of `entries`.
        *fields("u1", "support"),
        *fields("i1", "one_way"),  # The only direction, 1 or -1, in which it is walked; or 0.
        *fields("?", "on_ladder has_link"),
        *fields("?", "dirty"),  # Its moves are still to be found.
        *fields("i4", "next"),  # The next of its bucket, or the next free slot.
        *fields("i4", "floor_left floor_right"),  # The edges of what it stands on, close by.
        *fields("i4", "seen_left seen_top seen_right seen_bottom"),  # What its moves depend on.
        *fields("i4", "best_move"),  # While another is connected: the best move to this one.
        *fields("i8", "best_for"),  # Which run of connecting that belongs to.
    ],
    align=True,
)

# A way from one foothold to another: walk to `takeoff`, and get to `landing`.
MOVE = np.dtype(
    [
        *fields("i4", "source target next_out kind"),
        *fields("f8", "takeoff landing launch"),
        *fields("f4", "cost"),  # Seconds, with penalties.
    ],
    align=True,
)

# All that a search needs of a move into a foothold. Side by side, they spare it most cache misses.
ENTRY = np.dtype([("source", "i4"), ("cost", "f4")])

# One direction of a link of the level.
PASSAGE = np.dtype(
    [*fields("i4", "source target link"), *fields("f8", "takeoff landing seconds")], align=True
)

# A move other than a walk, as a body keeps it. It names places only, and so outlives an edit.
STEP = np.dtype(
    [*fields("i4", "kind link"), *fields("f8", "from_y takeoff launch to_y landing")], align=True
)

# Where a flying body can be during a slice of time in which the walls round it do not change.
SPAN = np.dtype(
    [
        *fields("f8", "start end"),  # Seconds since the takeoff.
        *fields("f8", "start_y end_y"),
        *fields("f8", "start_low start_high low high"),  # Its range of x, at the start and the end.
        *fields("f8", "wall_low wall_high"),  # The range that the walls leave.
        *fields("i4", "earlier first"),  # The first span of the slice before, and of its own.
    ],
    align=True,
)
LANDING = np.dtype([*fields("i4", "span hold"), *fields("f8", "low high")], align=True)
GATE = np.dtype(fields("f8", "time low high"))

MOST_PEAKS = 24

_TALLY = np.dtype(
    [
        *fields("i8", "holds free_hold moves free_move"),  # Slots ever used, and the first free.
        *fields("i8", "entries"),
        *fields("i8", "connected"),  # How many times a foothold was connected.
        *fields("i8", "peaks"),
        *fields("i8", "left top right bottom"),  # The squares that sweeps have looked at.
        *fields("i8", "barriers"),  # The planes that stop a flight and have any bit.
        *fields("i8", "version"),
        *fields("f8", "lowest_rate"),
    ]
)


class GraphTables(NamedTuple):
    """One body's graph, and room to work in. Growing a table replaces the tuple."""

    terrain: Terrain
    body: Body
    tally: Record
    holds: Array
    moves: Array
    entries: Array
    passages: Array
    buckets: Array  # The first foothold in each stride of each row of tiles.
    spans: Array
    landings: Array
    gates: Array
    peaks: Array  # The heights of the jumps to try from a foothold.
    words: Array


def new_tables(terrain: Terrain, body: Body) -> GraphTables:
    """A graph with no footholds yet."""
    tally = record(_TALLY)
    tally.free_hold = tally.free_move = NONE
    tally.lowest_rate = 1.0
    shape = terrain.rows // body.tile_height + 1, terrain.columns // body.stride + 1
    # Memory that is never touched costs nothing, and growing a table does.
    holds = 2 * int(np.bitwise_count(terrain.bits[FLOOR]).sum()) // int(body.stride) + 64
    room = 64 * terrain.rows + 4096
    return GraphTables(
        terrain,
        body,
        tally,
        holds=np.zeros(holds, FOOTHOLD),
        moves=np.zeros(16 * holds, MOVE),
        entries=np.zeros(48 * holds, ENTRY),
        passages=np.zeros(0, PASSAGE),
        buckets=np.full(shape, NONE, np.int32),
        spans=np.zeros(room, SPAN),
        landings=np.zeros(room, LANDING),
        gates=np.zeros(room, GATE),
        peaks=np.zeros(MOST_PEAKS),
        words=np.zeros(terrain.bits.shape[2], np.uint64),
    )


@inline_kernel
def bucket_row(tables: GraphTables, y: float) -> int:
    row: int = min(int(max(y + LEVEL, 0.0) / tables.body.tile_height), len(tables.buckets) - 1)
    return row


@inline_kernel
def bucket_column(tables: GraphTables, x: float) -> int:
    column: int = min(int(max(x, 0.0) / tables.body.stride), tables.buckets.shape[1] - 1)
    return column
