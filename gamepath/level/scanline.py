"""The compiled half of `cover.py`: a scanline fill that tests each edge against parts of cells.

A *probe* is a convex part of a cell. By the separating axis theorem, the cells of one line whose
probe an edge meets form an interval that takes a few divisions to find.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from gamepath._compile import Array, allocating_kernel, inline_kernel, kernel
from gamepath._compile.handle import Handle
from gamepath.level.bodies import MAX_COORDINATE
from gamepath.level.layout import Floats, Ints
from gamepath.level.patches import write_patch

# Kinds of shape. A THIN polygon is nowhere wider than the spill, and an UNSURE one may not be.
LINE, THIN, THICK, UNSURE = range(4)
# A polygon with less area than this, in cells, is a line.
FLAT_AREA = 1e-6

# The probes, in order: the cell without the spill; the cell without a hair's breadth at its edge;
# the same with a far finer hair, for lines that run along an edge; and then the rims.
_CORE, _INSIDE, _EXACT, _FIRST_RIM = range(4)
# What happens at a cell, going along a line.
_COVER_STARTS, _COVER_ENDS, _EDGE_DOWN, _EDGE_UP = range(4)
# A line along an edge is moved off it, to the right or down.
_OFF_THE_EDGE = 1e-8
# A cell and its line are packed into one number, so that sorting orders them by line and then cell.
_STRIDE, _BIAS = 1 << 30, 1 << 28

type _Edge = tuple[float, float, float, float]


class Lines(NamedTuple):
    """The patch to scan, and how far along the even and the odd lines are shifted."""

    left: int
    top: int
    right: int
    bottom: int
    even_shift: float
    odd_shift: float


class Probes(NamedTuple):
    """Convex parts of a cell, padded to one length by repeating rows.

    Attributes:
        corners: For each probe, its corners round the cell's centre.
        slabs: For each probe, rows of a normal and the probe's least and greatest place along it.
        stand_ins: For each rim, the steps to the neighbours that may be covered instead.
    """

    corners: Floats
    slabs: Floats
    stand_ins: Floats

    @classmethod
    def of(cls, polygons: list[Floats], stand_ins: list[list[Floats]]) -> Probes:
        slabs = []
        for corners in polygons:
            # Every probe is symmetric, so half of its sides give all of its normals.
            sides = (np.roll(corners, 1, axis=0) - corners)[: len(corners) // 2]
            normals = np.vstack([sides[:, ::-1] * (1, -1), np.eye(2)[::-1]])
            places = corners @ normals.T
            slabs.append(np.column_stack([normals, places.min(axis=0), places.max(axis=0)]))
        return cls(_padded(polygons), _padded(slabs), _padded(list(map(np.array, stand_ins))))


class Scanner(NamedTuple):
    """All that a scan needs to know of the cells. A point is at `(point - origin) @ inverse`."""

    origin: tuple[float, ...]
    inverse: tuple[float, ...]
    spill: float
    probes: Probes
    on_map: Lines
    beyond_edges: Lines


def _padded(tables: list[Floats]) -> Floats:
    if not tables:
        return np.empty((0, 0, 0))
    rows = max(map(len, tables))
    return np.array([np.resize(table, (rows, table.shape[1])) for table in tables])


@allocating_kernel
def classify(handle: Handle, points: Floats, starts: Ints, kinds: Ints) -> bool:
    """Turn points from pixels into cells, in place, and find the polygons that are lines or thin.

    Return whether any is left UNSURE.
    """
    scanner = handle.contents
    (origin_x, origin_y), (a, b, c, d), spill = scanner.origin, scanner.inverse, scanner.spill
    for index in range(len(points)):
        x = min(max(points[index, 0], -MAX_COORDINATE), MAX_COORDINATE) - origin_x
        y = min(max(points[index, 1], -MAX_COORDINATE), MAX_COORDINATE) - origin_y
        points[index, 0], points[index, 1] = x * a + y * c, x * b + y * d
    any_unsure = False
    for shape in range(len(kinds)):
        first, end = starts[shape], starts[shape + 1]
        if kinds[shape] == LINE or end - first < 3:
            kinds[shape] = LINE
            continue
        twice_area = perimeter = left = right = top = bottom = 0.0
        for index in range(first, end):
            x0, y0, x1, y1 = _edge(points, first, end, index)
            x, y = x0 - points[first, 0], y0 - points[first, 1]
            twice_area += x * (y1 - y0) - y * (x1 - x0)
            perimeter += math.hypot(x1 - x0, y1 - y0)
            left, right, top, bottom = min(left, x), max(right, x), min(top, y), max(bottom, y)
        if max(right - left, bottom - top) <= 2 * spill:
            kinds[shape] = THIN if abs(twice_area) > 2 * FLAT_AREA else LINE
        elif abs(twice_area) <= spill * perimeter:
            kinds[shape], any_unsure = UNSURE, True
    return any_unsure


@allocating_kernel
def scan_shapes(
    handle: Handle, points: Floats, starts: Ints, kinds: Ints, beyond_edges: bool, firsts: Ints
) -> Ints:
    """The patches of all shapes. Those of shape `i` run from `firsts[i]` to `firsts[i + 1]`."""
    scanner = handle.contents
    probes, lines = scanner.probes, scanner.beyond_edges if beyond_edges else scanner.on_map
    left, top, right, bottom, even_shift, odd_shift = lines
    # Cells at the border look at their neighbours outside it.
    wider = Lines(left - 2, top - 2, right + 2, bottom + 2, even_shift, odd_shift)
    patches, firsts[0] = np.empty((16, 4), np.int64), 0
    for shape in range(len(kinds)):
        ring, kind = points[starts[shape] : starts[shape + 1]], kinds[shape]
        events = np.empty(3 * _lines_met(ring, wider), np.int64)
        events = events[: _find_events(ring, kind, probes, wider, events)]
        events.sort()
        runs = events[: _sweep(events)]
        while True:
            first = firsts[shape]
            count = _write_runs(runs, lines, patches, first)
            if kind == THICK:
                count = _write_rims(ring, runs, probes, lines, patches, count)
            if count <= len(patches):
                break
            larger = np.empty((2 * count, 4), np.int64)
            for index in range(first):
                write_patch(larger, index, *_row(patches, index))
            patches = larger
        firsts[shape + 1] = count
    return patches[: firsts[-1]]


@inline_kernel
def _edge(points: Floats, first: int, end: int, index: int) -> _Edge:
    following = index + 1 if index + 1 < end else first
    return points[index, 0], points[index, 1], points[following, 0], points[following, 1]


@inline_kernel
def _lines_near(edge: _Edge, lines: Lines) -> tuple[int, int]:
    """The first line whose probes an edge may meet, and the one after the last."""
    first = min(max(min(edge[1], edge[3]) - 2, lines.top), lines.bottom)
    end = min(max(max(edge[1], edge[3]) + 2, lines.top), lines.bottom)
    return math.ceil(first), math.ceil(end)


@inline_kernel
def _lines_met(ring: Floats, lines: Lines) -> int:
    count = 0
    for index in range(len(ring)):
        first, end = _lines_near(_edge(ring, 0, len(ring), index), lines)
        count += end - first
    return count


@inline_kernel
def _shift(lines: Lines, line: int) -> float:
    return lines.odd_shift if line & 1 else lines.even_shift


@inline_kernel
def _place(cell: int, line: int) -> int:
    return line * _STRIDE + cell + _BIAS


@kernel
def _cells_met(edge: _Edge, probes: Probes, probe: int, lines: Lines, line: int) -> tuple[int, int]:
    """The first cell of a line whose probe an edge meets, and the one after the last."""
    shift = _shift(lines, line)
    x0, y0, x1, y1 = edge[0] - shift, edge[1] - line, edge[2] - shift, edge[3] - line
    first, last = float(lines.left), lines.right - 1.0
    for axis in range(probes.slabs.shape[1] + 1):
        if axis < probes.slabs.shape[1]:
            across, down, least, most = _row(probes.slabs[probe], axis)
            start, end = across * x0 + down * y0, across * x1 + down * y1
        else:
            across, down, least, most = y1 - y0, x0 - x1, math.inf, -math.inf
            start = end = across * x0 + down * y0
            for corner in range(probes.corners.shape[1]):
                x, y = probes.corners[probe, corner, 0], probes.corners[probe, corner, 1]
                least, most = min(least, across * x + down * y), max(most, across * x + down * y)
        low, high = min(start, end) - most, max(start, end) - least
        if across:
            first = max(first, min(low / across, high / across))
            last = min(last, max(low / across, high / across))
        if first > last or (not across and not low <= 0 <= high):
            return 0, 0
    return math.ceil(first), math.floor(last) + 1


@inline_kernel
def _as_line(edge: _Edge, probes: Probes) -> tuple[_Edge, int]:
    """A segment of a line and its probe, such that one along an edge covers just one side."""
    x0, y0, x1, y1 = edge
    length = math.hypot(x1 - x0, y1 - y0)
    dx, dy = (x1 - x0) / length, (y1 - y0) / length
    for axis in range(probes.corners.shape[1] // 2):
        across, down, _, _ = _row(probes.slabs[_EXACT], axis)
        if abs(across * dx + down * dy) < 1e-3:
            x, y, trim = _OFF_THE_EDGE, _OFF_THE_EDGE * 0.3, min(1e-6, length / 4)
            dx, dy = dx * trim, dy * trim
            return (x0 + x + dx, y0 + y + dy, x1 + x - dx, y1 + y - dy), _EXACT
    return edge, _INSIDE


@kernel
def _find_events(ring: Floats, kind: int, probes: Probes, lines: Lines, events: Ints) -> int:
    """Note where edges cover cells, and where they cross the middles of lines."""
    count = 0
    for index in range(len(ring) - (kind == LINE)):
        edge = x0, y0, x1, y1 = _edge(ring, 0, len(ring), index)
        if x0 == x1 and y0 == y1:
            continue
        probe = _CORE if kind == THICK else _INSIDE
        first_line, end_line = _lines_near(edge, lines)
        if kind == LINE:
            edge, probe = _as_line(edge, probes)
        for line in range(first_line, end_line):
            first, end = _cells_met(edge, probes, probe, lines, line)
            if first < end:
                events[count] = 4 * _place(first, line) + _COVER_STARTS
                events[count + 1] = 4 * _place(end, line) + _COVER_ENDS
                count += 2
            if kind != LINE and (y0 <= line) != (y1 <= line):
                x = x0 + (x1 - x0) * ((line - y0) / (y1 - y0)) - _shift(lines, line)
                cell = math.ceil(min(max(x, lines.left), lines.right))
                events[count] = 4 * _place(cell, line) + (_EDGE_DOWN if y0 < y1 else _EDGE_UP)
                count += 1
    return count


@kernel
def _sweep(events: Ints) -> int:
    """Overwrite sorted events with the places where runs of covered cells start and end."""
    count = covers = winding = 0
    for index in range(len(events)):
        place, event = events[index] >> 2, events[index] & 3
        covers += (event == _COVER_STARTS) - (event == _COVER_ENDS)
        winding += (event == _EDGE_DOWN) - (event == _EDGE_UP)
        is_last_here = index + 1 == len(events) or events[index + 1] >> 2 != place
        if is_last_here and (covers > 0 or winding != 0) != count & 1:
            events[count] = place
            count += 1
    return count


@inline_kernel
def _is_covered(runs: Ints, cell: int, line: int) -> bool:
    low, high, place = 0, len(runs), _place(cell, line)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if runs[middle] <= place else (low, middle)
    return low & 1 == 1


@inline_kernel
def _row(table: Array, index: int) -> tuple[Any, Any, Any, Any]:
    return table[index, 0], table[index, 1], table[index, 2], table[index, 3]


@kernel
def _write_runs(runs: Ints, lines: Lines, patches: Ints, count: int) -> int:
    """Add the runs as patches, joining each to the one above it if they match."""
    left = top = right = bottom = 0
    for index in range(0, len(runs), 2):
        line = runs[index] // _STRIDE
        first = max(runs[index] - _place(0, line), lines.left)
        end = min(runs[index + 1] - _place(0, line), lines.right)
        if first < end and lines.top <= line < lines.bottom:
            if (first, end, line) != (left, right, bottom):
                left, top, right, count = first, line, end, count + 1
            bottom = line + 1
            write_patch(patches, count - 1, left, top, right, bottom)
    return count


@kernel
def _write_rims(
    ring: Floats, runs: Ints, probes: Probes, lines: Lines, patches: Ints, count: int
) -> int:
    """Add each cell that a polygon enters only at a rim, unless the cell beyond that is covered."""
    for index in range(len(ring)):
        edge = _edge(ring, 0, len(ring), index)
        first_line, end_line = _lines_near(edge, lines)
        for line in range(first_line, end_line):
            for rim in range(len(probes.stand_ins)):
                first, end = _cells_met(edge, probes, _FIRST_RIM + rim, lines, line)
                for cell in range(first, end):
                    is_covered = _is_covered(runs, cell, line)
                    for step in range(probes.stand_ins.shape[1]):
                        other = line + round(probes.stand_ins[rim, step, 1])
                        along = probes.stand_ins[rim, step, 0] + _shift(lines, line)
                        beside = cell + round(along - _shift(lines, other))
                        is_covered = is_covered or _is_covered(runs, beside, other)
                    if not is_covered:
                        write_patch(patches, count, cell, line, cell + 1, line + 1)
                        count += 1
    return count
