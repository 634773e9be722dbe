"""Where to go, for the orders that leave a choice: flee, keep_range and wander."""

import math

import numpy as np

from gamepath._compile import Array, inline_kernel, kernel
from gamepath.crowd.records import Record, Records
from gamepath.crowd.steering.reach import sees_box
from gamepath.level.bodies import Point
from gamepath.level.layout import Floats
from gamepath.level.side_view.footholds import firm_spot, nearest_foothold
from gamepath.level.side_view.graph import LedgeGraph
from gamepath.level.side_view.search import GoalSearch, cost_of_waiting
from gamepath.level.side_view.tables import NONE, RUNG, GraphTables, bucket_column, bucket_row
from gamepath.level.walking.lattice import Lattice, pixel_length
from gamepath.search.array_state import ArrayState

_THREATENED = 800  # So many footholds, the nearest to a threat by path, are not safe.
_FEAR = 1.3  # Seconds that it would run to be one second further from a threat.
_AROUND_THREAT = 8.0  # In tiles: how far from a flying threat its foothold may be.
_LACK = 10.0  # Seconds that it would run to be a second's walk less too near.
_MOST_STROLLED = 2000


def begin_flight(graph: LedgeGraph, search: GoalSearch, threats: Records) -> None:
    """Start a search for safety. A place is the better, the longer the threats take to get there.

    One that is cornered so bolts past a threat that comes close, if there is room beyond.
    """
    tables, body = graph.tables, graph.tables.body
    reach = _AROUND_THREAT * body.tile_width, _AROUND_THREAT * body.tile_height
    holds = [nearest_foothold(tables, x, y, *reach) for x, y in threats[["x", "y"]].tolist()]
    seconds = graph.costs_from([hold for hold in holds if hold != NONE], most=_THREATENED)
    near = np.flatnonzero(seconds < np.inf)
    # A hazard delays the threat, and is still no place to hide.
    waiting = cost_of_waiting(tables, near)
    furthest = seconds[near][waiting == 0].max(initial=0)
    search.begin(near, _FEAR * np.maximum(furthest - seconds[near], 0) + waiting)
    _close_the_rest(search.state)


@kernel
def _close_the_rest(state: ArrayState) -> None:
    """Make each foothold that the search has not opened an end in itself."""
    for index in range(len(state.nodes)):
        node = state.nodes[index]
        if node.stamp != state.tally.stamp:
            node.cost, node.parent, node.stamp, node.open = 0.0, index, state.tally.stamp, False


def begin_ranging(
    graph: LedgeGraph, search: GoalSearch, agents: Records, slot: int, target: Record, start: int
) -> None:
    """Start a search for the places from which a target is in sight and in range."""
    tables = graph.tables
    holds, costs = np.empty(len(tables.holds), np.int64), np.empty(len(tables.holds))
    count = _list_vantages(graph.ground.sight, tables, agents, slot, target, holds, costs)
    holds, costs = holds[:count], costs[:count] + cost_of_waiting(tables, holds[:count])
    spots = np.array([(target["x"], target["y"] + tables.body.height / 2)])
    search.begin(holds, costs, spots, towards=start)


@kernel
def _list_vantages(
    sight: Lattice,
    graph: GraphTables,
    agents: Records,
    archer: int,
    target: Record,
    holds: Array,
    costs: Array,
) -> int:
    agent = agents[archer]
    order, half_height, count = agent.order, agent.body.half_y, 0
    across, down = order.stop_at * abs(sight.inverse[0]), order.stop_at * abs(sight.inverse[3])
    feet, halves = target.y + half_height, (target.half_width, target.half_height)
    left, right = bucket_column(graph, target.x - across), bucket_column(graph, target.x + across)
    for row in range(bucket_row(graph, feet - down), bucket_row(graph, feet + down) + 1):
        for column in range(left, right + 1):
            slot = graph.buckets[row, column]
            while slot != NONE:
                hold = graph.holds[slot]
                eye = vantage_on(sight, graph, hold, agent, target), hold.y - half_height
                distance = pixel_length(sight, eye[0] - target.x, eye[1] - target.y)
                if distance <= order.stop_at and sees_box(sight, eye, (target.x, target.y), halves):
                    lack = max(order.keep_off - distance, 0.0) * abs(sight.inverse[0])
                    holds[count], costs[count] = slot, _LACK * lack / graph.body.speed
                    count += 1
                slot = hold.next
    return count


@inline_kernel
def vantage_on(
    lattice: Lattice, graph: GraphTables, hold: Record, agent: Record, target: Record
) -> float:
    """The place on a foothold that is nearest to the middle of an agent's range."""
    middle = (agent.order.keep_off + agent.order.stop_at) / 2
    up = pixel_length(lattice, 0.0, hold.y - agent.body.half_y - target.y)
    across = math.sqrt(max(middle**2 - up**2, 0.0)) * abs(lattice.inverse[0])
    return firm_spot(graph, hold, target.x + math.copysign(across, hold.x - target.x))


def strolls(graph: LedgeGraph, around: Point, radius: float) -> Floats:
    """The (low x, high x, y) of each safe foothold near a point that has a way there and back."""
    tables, home = graph.tables, graph.goal_at(around)
    if home.hold == NONE:
        return np.empty((0, 3))
    start = [home.hold]
    across, down = (abs(step) for step in graph.ground.lattice.axes[::3])
    most = int(min(32 + 8 * (radius / across / tables.body.stride) ** 2, _MOST_STROLLED))
    both_ways = graph.costs_from(start, most=most) + graph.costs_from(
        start, outward=False, most=most
    )
    holds = tables.holds[np.flatnonzero(both_ways < np.inf)]
    holds = holds[(holds["support"] != RUNG) & (holds["rate"] <= holds["slowness"])]
    span = np.sqrt(np.maximum(radius**2 - ((holds["y"] - home.y) * down) ** 2, 0)) / across
    low = np.maximum.reduce([holds["low"], holds["floor_left"], home.x - span])
    high = np.minimum.reduce([holds["high"], holds["floor_right"], home.x + span])
    return np.column_stack((low, high, holds["y"])).compress(low < high, axis=0)
