"""The way out for a body on which a door has shut: through the door, and through no wall."""

from collections import deque

import numpy as np

from gamepath.crowd.steering.footing import escape_along
from gamepath.crowd.world import World
from gamepath.grid.checks import read_only
from gamepath.level.walking.collision import fits, is_clear, nearest_fit
from gamepath.level.walking.lattice import NO_ONE_WAY, Box, Node, node_at, node_centre
from gamepath.level.walking.surface import Surface

_RANGE = 64  # Cells. It looks no further for a way round walls.


def find_way_out(world: World, surface: Surface, slot: int, version: int) -> None:
    """Better the straight way to the nearest free place, which the agent has, if walls bar it.

    `version` is that of the level's grid before the walls closed.
    """
    agent = world.agents.rows[slot]
    x, y, half_x, half_y = (float(agent["body"][name]) for name in ("x", "y", "half_x", "half_y"))
    box, (left, top) = Box(half_x, half_y), (max(int(x) - _RANGE, 0), max(int(y) - _RANGE, 0))
    # What it may pass: floor, blockers, and walls that were not there a moment ago.
    passable = surface.fixed_lattice.walkable[top : int(y) + _RANGE, left : int(x) + _RANGE].copy()
    edits = world.level.grid.edits_since(version)
    if edits is None:
        return
    just_edited = world.level.ground.raster.patches_over(
        np.hstack((edits[:, :2], edits[:, :2] + 1))
    )
    for x0, y0, x1, y1 in (just_edited - (left, top, left, top)).clip(0).tolist():
        passable[y0:y1, x0:x1] = True
    window = surface.lattice._replace(walkable=read_only(passable), one_way=NO_ONE_WAY)
    to_x, to_y = float(agent["steering"]["aim_x"]), float(agent["steering"]["aim_y"])
    if not fits(window, box, x - left, y - top):
        return  # It was in a wall already.
    if is_clear(window, box, x - left, y - top, to_x - left, to_y - top):
        return
    start = node_at(box, x, y)
    parents: dict[Node, Node | None] = {start: None}
    frontier, nodes, end = deque([start]), list[Node](), (np.nan, np.nan)
    while frontier:
        column, row = node = frontier.popleft()
        centre = node_centre(box, column, row)
        if fits(surface.lattice, box, *centre):
            end, step = nearest_fit(surface.lattice, box, *centre), parents[node]
            while step is not None:
                nodes.append(step)
                step = parents[step]
            break
        for dx, dy in ((1, 0), (-1, 0), (0, 1), (0, -1)):
            beside = column + dx, row + dy
            if beside not in parents and fits(
                window, box, centre[0] + dx - left, centre[1] + dy - top
            ):
                parents[beside] = node
                frontier.append(beside)
    first = world.paths.put(world.agents.rows, np.array(nodes[::-1], np.int32).reshape(-1, 2))
    escape_along(world.agents.rows, slot, first, len(nodes), end)
