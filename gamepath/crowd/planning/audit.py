"""Finding the paths and flow fields that edits of the map touch, or may shorten."""

import math
from collections.abc import Iterator

import numpy as np

from gamepath._compile import inline_kernel, kernel
from gamepath.crowd.codes import AT_GOAL, NO_ROUTE, OWN_PATH
from gamepath.crowd.planning.requests import ask_for_plans
from gamepath.crowd.records import Record, Records, Slots, box_of, int64
from gamepath.crowd.routes import distrust, look_again, outdate, own_path
from gamepath.crowd.states import is_on_its_feet
from gamepath.crowd.world import World
from gamepath.grid import Flood, Grid
from gamepath.level.layout import Floats, Ints
from gamepath.level.walking.lattice import Cells, Lattice, Pair, node_at, pixel_length
from gamepath.level.walking.smoothing import effort_along, leg_effort, waypoint
from gamepath.level.walking.surface import Surface

_SLICE = 128  # Agents.
_MOST_SINGLE_EDITS = 32
_PATCH = 32  # Nodes. More edits than that are merged into one block for each such square.
_MOST_BLOCKS_WEIGHED = 64  # Against each member of a party. With more, a new flood is as quick.
_JOSTLE = 3.0  # Nodes by which others may push an agent off its best way.


def least_step_cost(grid: Grid) -> float:
    """No way costs less than this for each node that it gains. A link may cost nothing."""
    return 0.0 if grid.engine.links else grid.lowest_cost


def audit_paths(world: World, surface: Surface, slots: Slots, version: int) -> Iterator[None]:
    """Check the paths of these agents against the edits since a version of the surface's grid."""
    grid = surface.grid
    blocks = _as_blocks(grid.edits_since(version), grid.walkable.shape)
    blocks[:, :4] += ((surface.wide - 1) / 2, (surface.high - 1) / 2) * 2
    lowest_cost = least_step_cost(grid)
    for first in range(0, len(slots), _SLICE):
        some = slots[first : first + _SLICE]
        _audit(surface.lattice, world.agents.rows, some, world.paths.nodes, blocks, lowest_cost)
        ask_for_plans(world.tables, some, world.events)
        yield


def is_flood_spoilt(
    world: World, grid: Grid, flood: Flood, version: int, slots: Slots, party: int
) -> bool:
    """Whether the edits since a flood began may lie on, or shorten, the way of a party's member."""
    if (changes := grid.edits_since(version)) is None:
        return True
    blocks = _as_blocks(changes, grid.walkable.shape).astype(np.int64)
    if len(blocks) > _MOST_BLOCKS_WEIGHED:
        return True
    # A step that an edit changes begins and ends within one node of it.
    blocks[:, :4] = (blocks[:, :4] + (-1, -1, 1, 1)).clip(0)
    distance, edits = flood.distance, np.empty((len(blocks), 5))
    edits[:, :4] = blocks[:, :4]
    edits[:, 4] = [distance[y:bottom, x:right].min() for x, y, right, bottom, _ in blocks.tolist()]
    agents, lowest_cost = world.agents.rows, least_step_cost(grid)
    return _may_pass_edits(agents, slots, party, distance, flood.settled, edits, lowest_cost)


@kernel
def _may_pass_edits(
    agents: Records,
    slots: Slots,
    party: int,
    distance: Floats,
    settled: float,
    edits: Floats,
    lowest_cost: float,
) -> bool:
    """Each row of `edits` is a block, and the least distance in it."""
    for slot in slots:
        agent = agents[slot]
        if agent.order.party != party or agent.order.has_own_goal:
            continue
        x, y = node_at(box_of(agent), agent.body.x, agent.body.y)
        if not (is_on_its_feet(agent) and distance[y, x] < settled):
            return True
        for edit in edits:
            dx, dy = max(edit[0] - x, x + 1 - edit[2], 0), max(edit[1] - y, y + 1 - edit[3], 0)
            octile = max(dx, dy) + (math.sqrt(2) - 1) * min(dx, dy)
            if (octile - _JOSTLE) * lowest_cost + min(edit[4], settled) <= distance[y, x]:
                return True
    return False


def _as_blocks(edits: Ints | None, shape: tuple[int, ...]) -> Floats:
    """Rows of left, top, right, bottom, and 1 if the way there has become easier."""
    if edits is None:
        return np.array([(0, 0, shape[1], shape[0], eased) for eased in (0, 1)], float)
    if len(edits) <= _MOST_SINGLE_EDITS:
        return np.column_stack((edits[:, :2], edits[:, :2] + 1, edits[:, 2])).astype(float, "C")
    patches = (edits[:, 0] // _PATCH << 32) + 2 * (edits[:, 1] // _PATCH) + edits[:, 2]
    edits = edits[patches.argsort()]
    starts = np.flatnonzero(np.diff(np.sort(patches), prepend=-1))
    low, high = np.minimum.reduceat(edits, starts), np.maximum.reduceat(edits, starts)
    return np.column_stack((low[:, :2], high[:, :2] + 1, high[:, 2])).astype(float, "C")


@kernel
def _audit(
    lattice: Lattice, agents: Records, slots: Slots, store: Cells, edits: Floats, lowest_cost: float
) -> None:
    for slot in slots:
        agent = agents[slot]
        route, steering, box = agent.route, agent.steering, box_of(agent)
        route.unshared = False
        if route.field != OWN_PATH or route.status == NO_ROUTE or not is_on_its_feet(agent):
            continue
        nodes, effort = store[own_path(agent)][steering.passed :], -1.0
        here, goal = (agent.body.x, agent.body.y), (agent.order.goal_x, agent.order.goal_y)
        last = max(len(nodes) - 1, 0)
        start = waypoint(box, nodes, here, 0)
        end = waypoint(box, nodes, goal, last)
        if route.ends_at_link:  # The legs beyond it are not in the store.
            distrust(agent)
        for edit in edits:
            if not edit[4]:
                if _touches(here, (steering.aim_x, steering.aim_y), 1.0, edit):
                    look_again(agent)
                if _touches_path(agent, nodes, start, end, edit):
                    distrust(agent)
            elif route.excess < math.inf:
                if route.ending != AT_GOAL:
                    outdate(agent)  # It may get nearer now.
                if effort < 0 and len(nodes):
                    effort = effort_along(lattice, box, nodes, end, int64(0), last)
                elif effort < 0:
                    effort = leg_effort(lattice, box, start[0], start[1], end[0], end[1])
                detour = _pixels_to(lattice, start, edit) + _pixels_to(lattice, end, edit)
                if detour * lowest_cost < effort:
                    distrust(agent)


@inline_kernel
def _touches_path(agent: Record, nodes: Cells, start: Pair, end: Pair, edit: Floats) -> bool:
    for index in range(max(len(nodes), 1)):
        following = waypoint(box_of(agent), nodes, end, index)
        if _touches(start, following, 0.5 if len(nodes) else 1.0, edit):
            return True
        start = following
    return False


@inline_kernel
def _touches(a: Pair, b: Pair, margin: float, edit: Floats) -> bool:
    return bool(
        min(a[0], b[0]) - margin < edit[2]
        and max(a[0], b[0]) + margin > edit[0]
        and min(a[1], b[1]) - margin < edit[3]
        and max(a[1], b[1]) + margin > edit[1]
    )


@inline_kernel
def _pixels_to(lattice: Lattice, place: Pair, edit: Floats) -> float:
    """No more than the pixels from a place to any step that an edit can change."""
    wide, high = edit[2] - edit[0] + 1, edit[3] - edit[1] + 1
    reach = max(pixel_length(lattice, wide, high), pixel_length(lattice, wide, -high)) / 2
    dx, dy = (edit[0] + edit[2]) / 2 - place[0], (edit[1] + edit[3]) / 2 - place[1]
    return max(pixel_length(lattice, dx, dy) - reach, 0.0)
