"""String pulling: finding the farthest place on its route that an agent can make straight for."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gamepath._compile import inline_kernel, kernel
from gamepath.crowd.codes import AT_GOAL, CORNER, END, LINK, NO_ROUTE, OWN_PATH
from gamepath.crowd.orders.goals import head_for, nearest_target
from gamepath.crowd.records import Record, Scene, Tables, box_of, int64
from gamepath.crowd.routes import approve, drop_route, outdate, own_path
from gamepath.crowd.steering.cornering import edge_past_aim, note_corner
from gamepath.crowd.steering.reach import aim_to_get_in_reach, ending_at, stops_short
from gamepath.grid.checks import read_only
from gamepath.grid.fields.bucket_queue import NO_HEADING, VIA_LINK
from gamepath.level.walking.lattice import (
    Cells,
    Lattice,
    Pair,
    length,
    node_at,
    node_centre,
    to_pixels,
)
from gamepath.level.walking.smoothing import end_point, look_ahead, waypoint

NO_HEADINGS = read_only(np.full((1, 1), NO_HEADING, np.uint8))
_FIRST_SIGHT = 12  # Nodes of a flow field. It looks further only while it sees them all.
# Cells. A flow field changes under an agent, so it looks again within so many, and up to half as
# many more. That share depends on its place, or all that set off together would look together.
_LONGEST_WAIT = 13
_ONWARD = 3  # Nodes.


class Guide(NamedTuple):
    """What some agents follow: their own paths in `nodes`, or a flow field."""

    field: int
    nodes: Cells  # For a flow field, room to trace it into.
    heading: NDArray[np.uint8]
    steps: Cells
    seeds: Cells  # Where the field leads: a node, 1 if it covers its target, and that target.
    epoch: int  # Its party's when it was seeded.


@kernel
def take_aim(scene: Scene, tables: Tables, agent: Record, guide: Guide, place: Pair) -> None:
    """Set the aim of an agent that is at this place, or drop its route if that is out of sight."""
    steering, lattice, box = agent.steering, scene.lattice, box_of(agent)
    steering.off_line = False
    if agent.route.status == NO_ROUTE:
        return
    if guide.field == OWN_PATH:
        nodes, last = guide.nodes[own_path(agent)], LINK if agent.route.ends_at_link else END
        end = end_of(lattice, agent, nodes, last)
        aimed = _along_own_path(lattice, agent, nodes, end, place)
    else:
        count, aimed, last = _along_field(scene, tables, agent, guide, place)
        nodes = guide.nodes[:count]
        end = end_of(lattice, agent, nodes, last)
        aimed = (
            look_ahead(lattice, box, *place, nodes, end, aimed, False) if last > CORNER else aimed
        )
    if aimed < 0:
        drop_route(agent)
        return
    steering.aimed, steering.aim = aimed, last if aimed >= len(nodes) else CORNER
    steering.aim_x, steering.aim_y = aim_x, aim_y = waypoint(box, nodes, end, aimed)
    beyond_x, beyond_y = waypoint(box, nodes, end, aimed + _ONWARD)
    dx, dy = to_pixels(lattice, beyond_x - aim_x, beyond_y - aim_y)
    scale = 1 / max(length(dx, dy), 1e-30)
    steering.onward_x, steering.onward_y = dx * scale, dy * scale
    if agent.order.stop_at and stops_short(agent) and steering.aim != END:
        aim_to_get_in_reach(scene, agent, tables.targets[agent.order.target], place)
        aim_x, aim_y = steering.aim_x, steering.aim_y
    if steering.in_throng:
        note_corner(lattice, agent, nodes, end, place)
        if steering.aim == CORNER and aimed + 1 < len(nodes):
            edge_past_aim(lattice, agent, place, waypoint(box, nodes, end, aimed + 1))
    else:
        steering.turn = 0
    distance = length(aim_x - place[0], aim_y - place[1])
    steering.look_in = max(0.5, distance / 4)
    if guide.field != OWN_PATH:
        # Looking is most of what a large crowd costs, and far from the target it matters least.
        if last == CORNER and not agent.steering.in_throng:
            steering.look_in = max(1.5, distance * 0.7)
        share = int(place[0] + place[1]) % 16 / 32
        steering.look_in = min(steering.look_in, _LONGEST_WAIT * (1 + share))


@kernel
def end_of(lattice: Lattice, agent: Record, nodes: Cells, last: int) -> Pair:
    """Where these nodes lead. At the END that is by the goal, if the last node is near it."""
    box, goal = box_of(agent), (agent.order.goal_x, agent.order.goal_y)
    if len(nodes) == 0:
        return goal
    column, row = nodes[-1, 0], nodes[-1, 1]
    x, y = node_centre(box, column, row)
    is_near = abs(goal[0] - x) <= box.half_x + 1 and abs(goal[1] - y) <= box.half_y + 1
    if last == END and (is_near or agent.route.ending != AT_GOAL):
        return end_point(lattice, box, column, row, goal)
    return x, y


@inline_kernel
def _along_own_path(lattice: Lattice, agent: Record, nodes: Cells, end: Pair, place: Pair) -> int:
    steering, box, nearest = agent.steering, box_of(agent), math.inf
    for index in range(steering.passed, min(steering.aimed + 1, len(nodes))):
        node_x, node_y = waypoint(box, nodes, end, index)
        distance = (node_x - place[0]) ** 2 + (node_y - place[1]) ** 2
        if distance < nearest:
            steering.passed, nearest = index, distance
    # Keep the old aim if it is in sight. If not, rejoin the path near by.
    for ahead in (steering.aimed - steering.passed, 1, 0, -2):
        known = min(max(steering.passed + ahead, 0), len(nodes))
        aimed = look_ahead(lattice, box, place[0], place[1], nodes, end, known, False)
        if aimed >= 0:
            steering.passed = min(steering.passed, aimed)
            return aimed
    return -1


@inline_kernel
def _along_field(
    scene: Scene, tables: Tables, agent: Record, guide: Guide, place: Pair
) -> tuple[int, int, int]:
    """Return how many nodes were traced, the farthest seen (-1 for none), and what the last is."""
    lattice, box = scene.lattice, box_of(agent)
    sight, count, seen = max(_FIRST_SIGHT, agent.steering.aimed + _FIRST_SIGHT // 2), 0, 0
    roughly = not agent.steering.in_throng  # Lanes need to know the very corner.
    while True:
        sight = min(sight, len(guide.nodes))
        count, last = trace(guide, node_at(box, place[0], place[1]), count, sight)
        if last != CORNER:
            break
        nodes = guide.nodes[:count]
        end = node_centre(box, nodes[-1, 0], nodes[-1, 1])
        seen = look_ahead(lattice, box, place[0], place[1], nodes, end, seen, roughly)
        if seen < count - 1 - roughly * (count // 3) or count == len(guide.nodes):
            break
        sight, seen = 3 * sight, min(seen, count - 1)
    if last == END and not _reaches_seed(scene, tables, agent, guide, count):
        # These headings are left from an older flood. They will do while they last.
        outdate(agent)
        seen = seen if count > 1 else -1
    elif last == CORNER and tables.targets[tables.parties[agent.order.party].first_target].next:
        head_for(agent, tables.targets, nearest_target(tables, agent))
    return count, seen, last if seen >= 0 else CORNER


@kernel
def trace(guide: Guide, start: tuple[int, int], count: int, most: int) -> tuple[int, int]:
    """Extend the first `count` nodes in `guide.nodes` along the field from a node, up to `most`.

    Returns how many there are then, and whether they stop at the END, a LINK or a mere CORNER.
    """
    nodes, (rows, columns) = guide.nodes, guide.heading.shape
    column, row = start
    if count:
        count -= 1
        column, row = int64(nodes[count, 0]), int64(nodes[count, 1])
    while count < most:
        if not (0 <= column < columns and 0 <= row < rows):
            return count, END
        nodes[np.uint32(count), 0], nodes[np.uint32(count), 1] = column, row
        count += 1
        heading = guide.heading[np.uint32(row), np.uint32(column)]
        if heading >= VIA_LINK:
            return count, LINK if heading == VIA_LINK else END
        column, row = column + guide.steps[heading, 0], row + guide.steps[heading, 1]
    return count, CORNER


@inline_kernel
def _reaches_seed(scene: Scene, tables: Tables, agent: Record, guide: Guide, count: int) -> bool:
    """Whether the traced nodes end where the field now leads. If so, the route is known good."""
    party = tables.parties[agent.order.party]
    if count == 0 or guide.field != party.field or guide.epoch != party.epoch:
        return False
    for seed in guide.seeds:
        if seed[0] == guide.nodes[count - 1, 0] and seed[1] == guide.nodes[count - 1, 1]:
            head_for(agent, tables.targets, seed[3])
            target = tables.targets[seed[3]]
            approve(
                agent, guide.epoch, ending_at(scene, agent, target, seed[0], seed[1], seed[2] == 1)
            )
            return True
    return False
