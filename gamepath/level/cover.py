"""Which cells a shape covers.

The answer is a list of patches, so that the work follows a shape's perimeter and not its area.
"""

import functools
import itertools
import math
from collections.abc import Sequence
from typing import Self

import numpy as np
from numba import boolean, float64, int64

from gamepath._compile.handle import handle_to
from gamepath.level.layout import Floats, Ints, Layout
from gamepath.level.objects import Shape
from gamepath.level.patches import NO_PATCHES
from gamepath.level.scanline import (
    FLAT_AREA,
    LINE,
    THICK,
    THIN,
    UNSURE,
    Lines,
    Probes,
    Scanner,
    classify,
    scan_shapes,
)

# Shapes drawn by eye spill over a little: up to this share of a tile does not count.
SPILL = 1 / 16

_TINY = 1e-6
_SQUARE = np.array([(-1, 1), (1, 1), (1, -1), (-1, -1)]) / 2

# A strip along a cell's edge, and the steps to the neighbours beyond it. A shape that enters the
# cell only there does not cover it if it covers one of those.
type _Rim = tuple[Floats, list[Floats]]


def cover_each(
    layout: Layout, things: Sequence[Sequence[Shape]], *, beyond_edges: bool = False
) -> list[Ints]:
    """For each thing, the (m, 4) patches that its shapes cover. They may overlap.

    Patches stop at the edges of the map or, with `beyond_edges`, a whole map's size past them.
    """
    return Rasteriser.of_cells(layout).cover(things, beyond_edges)


class Rasteriser:
    """Turns shapes into patches, in units of cells with whole numbers at their centres.

    A polygon covers the cells whose *core* it enters. It also covers a cell that it enters only in
    one of the `rims`, unless it has the core of a neighbour there. A line or a thin polygon covers
    every cell that it crosses.
    """

    def __init__(
        self,
        origin: Floats,
        inverse: Floats,
        size: tuple[int, int],
        outline: Floats,
        spill: float,
        rims: list[_Rim],
        stagger: tuple[bool, float, float] = (False, 0.0, 0.0),
    ) -> None:
        by_columns, even_shift, odd_shift = stagger
        # The scan goes along rows, so a map of shifted columns is scanned with x and y swapped.
        order = slice(None, None, -1 if by_columns else 1)
        self._by_columns, self._spill = by_columns, spill
        across, lines = map(int, size[::-1] if by_columns else size)
        core = outline * (1 - 2 * spill - _TINY)
        corners = [core, outline * (1 - _TINY / 2), outline * (1 - 2e-10)]
        probes = Probes.of(
            [points[:, order] for points in corners + [rim for rim, _ in rims]],
            [[step[order] for step in steps] for _, steps in rims],
        )
        scanner = Scanner(
            tuple(origin.tolist()),
            tuple(inverse[:, order].ravel().tolist()),
            spill,
            probes,
            on_map=Lines(0, 0, across, lines, even_shift, odd_shift),
            beyond_edges=Lines(-across, -lines, 2 * across, 2 * lines, even_shift, odd_shift),
        )
        handle, shapes = handle_to(scanner), (float64[:, ::1], int64[::1], int64[::1])
        self._classify = handle.bind(classify, *shapes)
        self._scan = handle.bind(scan_shapes, *shapes, boolean, int64[::1])

    @classmethod
    @functools.lru_cache(maxsize=16)
    def of_cells(cls, layout: Layout) -> Self:
        """For a level's cells. A wall along an edge covers the cell to its right or below it."""
        outline = layout.in_cells(layout.outline + layout.first_centre).round(9)
        steps = outline + np.roll(outline, 1, axis=0)
        rims = [(np.array([(0, 0), step]), [step]) for step in steps[steps @ (1, 100) < 0]]
        by_columns = layout.tiling != "square" and layout.stagger_axis == "x"
        even, odd = (layout.staggered([(0, 0), (1, 1)]).sum(axis=1) - (0, 2)).tolist()
        spill = min(SPILL * layout.subdivide, 0.5 - _TINY * 10)
        size = layout.width, layout.height
        inverse = np.linalg.inv(layout.basis).astype(float)
        return cls(
            layout.first_centre, inverse, size, outline, spill, rims, (by_columns, even, odd)
        )

    @classmethod
    def of_squares(
        cls, origin: Floats, inverse: Floats, size: tuple[int, int], parts: int, with_rims: bool
    ) -> Self:
        """For squares, `parts` to a tile. With rims, nothing sticks out by more than the spill."""
        spill = min(SPILL * parts, 0.25)
        rims = []
        for x, y in itertools.product((-1, 0, 1), repeat=2):
            if with_rims and (x or y):
                extent = np.where((x, y), spill, 1 - 2 * spill) - _TINY * 10
                steps = [np.array(step, float) for step in {(x, y), (x, 0), (0, y)} - {(0, 0)}]
                rims.append((_SQUARE * extent + np.array((x, y)) * (1 - spill) / 2, steps))
        return cls(origin, inverse, size, _SQUARE, spill, rims)

    def cover(self, things: Sequence[Sequence[Shape]], beyond_edges: bool = False) -> list[Ints]:
        """For each thing, the patches that its shapes cover."""
        shapes = [shape for shapes in things for shape in shapes]
        if not shapes:
            return [NO_PATCHES] * len(things)
        outlines = [shape.points for shape in shapes]
        joined = outlines[0] if len(outlines) == 1 else np.concatenate(outlines)
        points = np.array(joined, float, order="C")
        starts = np.array([0, *itertools.accumulate(map(len, outlines))])
        kinds = np.array([THICK if shape.closed else LINE for shape in shapes])
        if self._classify(points, starts, kinds):
            for index in np.flatnonzero(kinds == UNSURE).tolist():
                kinds[index] = self._kind_of_sliver(points[starts[index] : starts[index + 1]])
        ends = starts.copy()
        patches = self._scan(points, starts, kinds, beyond_edges, ends)
        if self._by_columns:
            patches = np.ascontiguousarray(patches[:, (1, 0, 3, 2)])
        if len(things) == 1:
            return [patches]
        firsts = ends[[0, *itertools.accumulate(map(len, things))]].tolist()
        return [patches[first:last] for first, last in itertools.pairwise(firsts)]

    def _kind_of_sliver(self, ring: Floats) -> int:
        """A polygon with little area for its perimeter may still be thick in places."""
        import shapely

        polygon = shapely.make_valid(
            shapely.Polygon(ring), method="structure", keep_collapsed=False
        )
        if not FLAT_AREA < polygon.area < math.inf:
            return LINE
        return THIN if polygon.buffer(-self._spill / 2).is_empty else THICK
