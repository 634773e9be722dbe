"""Which cells a shape covers.

The answer is a list of patches, rectangles of cells, so that the work follows a shape's
perimeter and not its area. All shapes of a call are worked on at once, in units of cells.
"""

import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamepath.level.layout import Floats, Ints, Layout
from gamepath.level.objects import Shape

Mask = NDArray[np.bool_]
Geometries = NDArray[Any]

# Shapes drawn by eye spill over a little: up to this share of a tile does not count.
SPILL = 1 / 16

_TINY = 1e-6
# A line along an edge is moved off it, to the right or down.
_OFF_THE_EDGE = (2e-9, 1e-9)
_SMALL_PATCH = 16


def cover_each(
    layout: Layout, things: Sequence[Sequence[Shape]], *, beyond_edges: bool = False
) -> list[Ints]:
    """For each thing, the (m, 4) patches that its shapes cover. They may overlap.

    A patch is left, top, right and bottom, the last two exclusive. Patches stop at the edges of
    the map or, with `beyond_edges`, a whole map's size past them.
    """
    shapes = [shape for shapes in things for shape in shapes]
    if not shapes:
        return [np.empty((0, 4), np.int64) for _ in things]
    patches, owners = _Rasteriser(layout, shapes, beyond_edges).run()
    ends = np.searchsorted(owners, list(itertools.accumulate(map(len, things)))).tolist()
    return [patches[start:end] for start, end in itertools.pairwise([0, *ends])]


def cells_of(patches: Ints) -> tuple[Ints, Ints]:
    """The (n, 2) cells of patches, and the index of each one's patch."""
    widths = patches[:, 2] - patches[:, 0]
    counts = widths * (patches[:, 3] - patches[:, 1])
    owners = np.repeat(np.arange(len(patches)), counts)
    rows, columns = np.divmod(
        np.arange(len(owners)) - (counts.cumsum() - counts)[owners], widths[owners]
    )
    return patches[owners, :2] + np.column_stack([columns, rows]), owners


def joined(patches: list[Ints]) -> Ints:
    """Several things' patches as one array."""
    return np.concatenate(patches) if patches else np.empty((0, 4), np.int64)


def paint(array: NDArray[Any], patches: Ints, value: Any) -> None:
    """Set the patches of a [y, x] array."""
    for left, top, right, bottom in patches.tolist():
        array[top:bottom, left:right] = value


class _Rasteriser:
    """Halves each shape's box until a patch is inside it, outside it, or a few cells to test."""

    def __init__(self, layout: Layout, shapes: Sequence[Shape], beyond_edges: bool) -> None:
        import shapely

        self.layout = layout
        size = np.array([layout.width, layout.height])
        self.window = (-size, 2 * size) if beyond_edges else (0 * size, size)
        self.spill = min(SPILL * layout.subdivide, 0.5 - _TINY * 10)
        self.outline = layout.in_cells(layout.outline + layout.first_centre)
        self.core = self.outline * (1 - 2 * self.spill - _TINY)
        self.reach = self.outline.max(axis=0) + self.spill + _TINY
        self.stagger = layout.staggered([(0, 0), (1, 1)]).sum(axis=0) - 1
        self.parts, self.owners = _geometries(layout, shapes)
        self.bounds = shapely.bounds(self.parts)
        self.is_line = shapely.get_dimensions(self.parts) == 1
        # The circle inside a rectangle is never narrower than this, nor twice as wide.
        self.is_thin = self.is_line | (
            2 * shapely.area(self.parts) < self.spill * shapely.length(self.parts)
        )
        suspects = self.is_thin & ~self.is_line
        self.is_thin[suspects] = shapely.is_empty(
            shapely.buffer(self.parts[suspects], -self.spill / 2)
        )
        self.is_thin |= (self.bounds[:, 2:] - self.bounds[:, :2]).max(axis=1) <= 2 * self.spill

    def run(self) -> tuple[Ints, Ints]:
        """All patches, and the rising index of each one's shape."""
        import shapely

        upright = self._upright_rectangles()
        reach = np.where(upright[:, None], self.core.max(axis=0), self.reach)
        patches, parts = self._patches_within(reach)
        done = upright[parts]
        found = [(patches[done], parts[done])]
        patches, parts = patches[~done], parts[~done]
        shapely.prepare(self.parts[parts])
        while len(parts):
            small = (patches[:, 2:] - patches[:, :2]).prod(axis=1) <= _SMALL_PATCH
            found.append(self._test_cells(patches[small], parts[small]))
            patches, parts = patches[~small], parts[~small]
            if not len(parts):
                break
            low, high = patches[:, :2] - self.reach, patches[:, 2:] - 1 + self.stagger + self.reach
            boxes = shapely.box(*low.T, *high.T)
            inside = shapely.contains(self.parts[parts], boxes)
            found.append((patches[inside], parts[inside]))
            partly = ~inside & shapely.intersects(self.parts[parts], boxes)
            patches, parts = _halves(patches[partly]), np.tile(parts[partly], 2)
        owners = self.owners[np.concatenate([parts for _, parts in found])]
        order = np.argsort(owners, kind="stable")
        return np.concatenate([patches for patches, _ in found])[order], owners[order]

    def _upright_rectangles(self) -> Mask:
        """The parts that cover one patch, which their bounds give away."""
        import shapely

        sizes = self.bounds[:, 2:] - self.bounds[:, :2]
        fills_bounds = shapely.area(self.parts) >= sizes.prod(axis=1) - _TINY
        is_wide = sizes.min(axis=1) > 2 * self.spill + 2 * _TINY
        return np.asarray(fills_bounds & is_wide & (self.layout.tiling == "square"))

    def _patches_within(self, reach: Floats) -> tuple[Ints, Ints]:
        """For each part that is on the map, the cells whose centres are in reach of its bounds."""
        low = np.ceil(self.bounds[:, :2] - reach - self.stagger).clip(*self.window)
        high = np.floor(self.bounds[:, 2:] + reach + 1).clip(*self.window)
        on_map = np.flatnonzero((low < high).all(axis=1))
        return np.hstack([low, high])[on_map].astype(np.int64), on_map

    def _test_cells(self, patches: Ints, parts: Ints) -> tuple[Ints, Ints]:
        cells, patch_of_cell = cells_of(patches)
        parts = parts[patch_of_cell]
        centres = self.layout.staggered(cells)[:, None]
        line, thin = self.is_line[parts], self.is_thin[parts]
        hit = np.empty(len(cells), bool)
        for kind, test in (
            (line, self._crosses),
            (thin & ~line, self._overlaps),
            (~thin, self._enters),
        ):
            if kind.any():
                hit[kind] = test(self.parts[parts[kind]], centres[kind])
        return np.hstack([cells[hit], cells[hit] + 1]), parts[hit]

    def _crosses(self, segments: Geometries, centres: Floats) -> Mask:
        """Whether any length of each segment is left after clipping it by a cell's sides."""
        import shapely

        ends = shapely.get_coordinates(segments).reshape(-1, 2, 2) - centres + _OFF_THE_EDGE
        sides = np.roll(self.outline, 1, axis=0) - self.outline
        normals = sides[:, ::-1] * (1, -1)
        start, end = (ends @ normals.T / (normals * self.outline).sum(axis=1) - 1).swapaxes(0, 1)
        # Both are below 0 on the inner side of a side, and this is where a segment meets it.
        meets = start / np.where(start == end, 1, start - end)
        first = np.where(start > 0, np.where(end > 0, 1, meets), 0).max(axis=1)
        last = np.where(end > 0, meets, 1).min(axis=1)
        return np.asarray((last - first) * shapely.length(segments) > _TINY)

    def _overlaps(self, polygons: Geometries, centres: Floats) -> Mask:
        import shapely

        cells = np.asarray(shapely.polygons(centres + self.outline))
        hit = shapely.intersects(polygons, cells)
        hit[hit] = shapely.area(shapely.intersection(polygons[hit], cells[hit])) > _TINY**1.5
        return np.asarray(hit)

    def _enters(self, polygons: Geometries, centres: Floats) -> Mask:
        """Whether each polygon gets past a cell's rim, or walls it off from within the rim."""
        import shapely

        hit = shapely.intersects(polygons, shapely.polygons(centres + self.core))
        steps = self.outline + np.roll(self.outline, 1, axis=0)
        for step in steps[steps @ (1, 100) < 0]:  # To the neighbours left and above.
            left = np.flatnonzero(~hit)
            link = shapely.linestrings(centres[left] + np.array([(0, 0), step]))
            cut = left[shapely.intersects(polygons[left], link)]
            neighbours = shapely.polygons(centres[cut] + step + self.core)
            hit[cut] = ~shapely.intersects(polygons[cut], neighbours)
        return np.asarray(hit)


def _geometries(layout: Layout, shapes: Sequence[Shape]) -> tuple[Geometries, Ints]:
    """Shapes in units of cells, as polygons and single segments, and the index of each's shape."""
    import shapely

    points = layout.in_cells(np.concatenate([shape.points for shape in shapes]))
    owners = np.repeat(np.arange(len(shapes)), [len(shape.points) for shape in shapes])
    closed = np.array([shape.closed and len(shape.points) > 2 for shape in shapes])
    ring_owners, ring_of_point = np.unique(owners[closed[owners]], return_inverse=True)
    polygons = np.empty(0, object)
    if len(ring_owners):
        rings = shapely.linearrings(points[closed[owners]], indices=ring_of_point)
        polygons = np.asarray(shapely.polygons(rings))
        tangled = ~shapely.is_valid(polygons)
        polygons[tangled] = shapely.make_valid(
            polygons[tangled], method="structure", keep_collapsed=False
        )
        flat = ~(shapely.area(polygons) > _TINY)
        closed[ring_owners[flat]] = False
        polygons, ring_owners = polygons[~flat], ring_owners[~flat]
    starts = np.flatnonzero((owners[:-1] == owners[1:]) & ~closed[owners[1:]])
    starts = starts[(points[starts] != points[starts + 1]).any(axis=1)]
    segments = shapely.linestrings(np.stack([points[starts], points[starts + 1]], axis=1))
    return np.concatenate([polygons, segments]), np.concatenate([ring_owners, owners[starts]])


def _halves(patches: Ints) -> Ints:
    """Each patch cut across its longer side: all the first halves, then all the second."""
    rows = np.arange(len(patches))
    axis = (patches[:, 2:] - patches[:, :2]).argmax(axis=1)
    first, second = patches.copy(), patches.copy()
    first[rows, axis + 2] = second[rows, axis] = (
        patches[rows, axis] + patches[rows, axis + 2]
    ) // 2
    return np.concatenate([first, second])
