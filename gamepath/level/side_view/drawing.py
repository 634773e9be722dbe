"""The graph as lines to draw."""

from typing import NamedTuple

import numpy as np

from gamepath._compile import Array, kernel, record
from gamepath.level.layout import Floats
from gamepath.level.side_view.graph import LedgeGraph
from gamepath.level.side_view.search import live_footholds
from gamepath.level.side_view.steering import FLIGHT, place_in, plan_flight
from gamepath.level.side_view.tables import (
    CLIMB,
    FALL,
    JUMP,
    NONE,
    RUNG,
    STEP,
    GraphTables,
    Record,
)

_ARC_POINTS = 13


class Lines(NamedTuple):
    """Where a body's feet go. Each is an (n, 2, 2) array of line segments, in points.

    Attributes:
        ledges: Where it can stand.
        ladders: Where it can climb.
        arcs: The quickest jump or fall from each ledge to each other that it can get to.
    """

    ledges: Floats
    ladders: Floats
    arcs: Floats


def lines_of(graph: LedgeGraph) -> Lines:
    """The lines that show a graph."""
    tables = graph.tables
    holds, moves = tables.holds, tables.moves[: tables.tally.moves]
    standing = holds[live_footholds(tables)]
    standing = standing[standing["support"] != RUNG]
    left = np.clip(standing["floor_left"], standing["low"], standing["high"])
    right = np.clip(standing["floor_right"], standing["low"], standing["high"])
    ledges = np.column_stack((left, standing["y"], right, standing["y"]))[left < right]

    moves = moves[moves["source"] != NONE]
    climbs = moves[moves["kind"] == CLIMB]
    from_y, to_y = holds["y"][climbs["source"]], holds["y"][climbs["target"]]
    ladders = np.column_stack((climbs["takeoff"], from_y, climbs["takeoff"], to_y))
    is_central = (holds["floor_left"][climbs["target"]] < climbs["takeoff"]) & (
        climbs["takeoff"] < holds["floor_right"][climbs["target"]]
    )

    flights = moves[np.isin(moves["kind"], (JUMP, FALL))]
    flights = flights[np.argsort(flights["cost"], kind="stable")]
    ledge = _ledge_numbers(holds)
    source, target = ledge[flights["source"]], ledge[flights["target"]]
    flights = flights[np.unique(source * len(holds) + target, return_index=True)[1]]
    arcs = np.full((len(flights), _ARC_POINTS, 2), np.nan)
    _sample_arcs(tables, flights, record(STEP), record(FLIGHT), arcs)
    pairs = np.stack((arcs[:, :-1], arcs[:, 1:]), axis=2)
    return Lines(
        *(
            graph.ground.points(places.reshape(-1, 2)).reshape(-1, 2, 2)
            for places in (ledges, ladders[is_central & (to_y < from_y)], pairs)
        )
    )


def _ledge_numbers(holds: Array) -> Array:
    """The leftmost foothold that each is joined to by walks. Rungs all count as one ledge."""
    ledge = np.where(holds["left"] == NONE, np.arange(len(holds)), holds["left"])
    for _ in range(len(holds).bit_length()):
        ledge = ledge[ledge]
    return np.where(holds["support"] == RUNG, len(holds) - 1, ledge)


@kernel
def _sample_arcs(
    tables: GraphTables, moves: Array, step: Record, flight: Record, arcs: Array
) -> None:
    for index in range(len(moves)):
        move = moves[index]
        step.from_y, step.to_y = tables.holds[move.source].y, tables.holds[move.target].y
        step.takeoff, step.launch, step.landing = move.takeoff, move.launch, move.landing
        if plan_flight(tables, step, tables.body.speed, flight):
            for point in range(arcs.shape[1]):
                seconds = flight.seconds * point / (arcs.shape[1] - 1)
                arcs[index, point, 0], arcs[index, point, 1] = place_in(tables, flight, seconds)
