"""Mistakes that a map's maker can make with links and one-way cells."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from gamepath.level.bodies import Point, as_body_size
from gamepath.level.level import Level
from gamepath.level.links import Link
from gamepath.level.movers import WALKER, Mover
from gamepath.level.walking.lattice import place_of_point
from gamepath.level.walking.nodes import covering_nodes


class Trap(NamedTuple):
    """A place that can be entered and never left: one cell of it, and how many cells it has."""

    cell: tuple[int, int]
    cells: int


def blocked_links(level: Level, size: Any = 0, mover: Mover = WALKER) -> list[tuple[Link, Point]]:
    """Each end of a link at which a body that may use the link does not fit."""
    ground, found = level.ground, []
    box = ground.box(as_body_size(size))
    for link in level.links:
        surface = ground.surface(_using(mover, [link]), box)
        places = np.array([place_of_point(surface.lattice, end) for end in (link.a, link.b)])
        nodes = covering_nodes(surface.grid.walkable, surface.wide, surface.high, places)
        found += [(link, end) for end, (x, _) in zip((link.a, link.b), nodes, strict=True) if x < 0]
    return found


def traps(level: Level, size: Any = 0, mover: Mover = WALKER) -> list[Trap]:
    """The places that not even a body which may use every link can leave, top row first."""
    ground = level.ground
    surface = ground.surface(_using(mover, level.links), ground.box(as_body_size(size)))
    grid = surface.grid
    if not grid.is_directed:
        return []
    labels, firsts, sizes = np.unique(grid.regions, return_index=True, return_counts=True)
    regions = {
        label: (grid.cell_of(first), nodes)
        for label, first, nodes in zip(
            labels.tolist(), firsts.tolist(), sizes.tolist(), strict=True
        )
        if label
    }
    counts = {label: len(grid.regions_reached(node)) for label, (node, _) in regions.items()}
    # What a region reaches is among what its sources reach, so equal counts mean a way back.
    entered, closed = set(), []
    for label, (node, _) in regions.items():
        reached = grid.regions_reached(node).tolist()
        beyond = {other for other in reached if counts[other] < len(reached)}
        entered |= beyond
        if not beyond and label == reached[0]:
            closed.append(reached)
    layout = level.layout
    nodes_in_a_cell = abs(np.linalg.det(layout.basis @ ground.raster.inverse))
    found = []
    for reached in closed:
        if reached[0] in entered:
            x, y = regions[max(reached, key=lambda label: regions[label][1])][0]
            cell = ground.cell_under((x + surface.wide / 2, y + surface.high / 2))
            cells = sum(regions[label][1] for label in reached) / nodes_in_a_cell
            found.append(Trap(cell, max(round(cells), 1)))
    return sorted(found, key=lambda trap: trap.cell[::-1])


def _using(mover: Mover, links: Iterable[Link]) -> Mover:
    """A mover that also crosses the areas of these links."""
    return replace(mover, crosses=(*mover.crosses, *{link.area for link in links if link.area}))
