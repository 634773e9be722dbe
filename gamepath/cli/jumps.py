"""What `gamepath check` finds out about a platformer's level: what the player cannot reach."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from gamepath.cli.bodies import Body
from gamepath.cli.findings import Findings, label_of
from gamepath.cli.maps import Cell, find_point
from gamepath.errors import InvalidValueError
from gamepath.formats import words
from gamepath.level import Level, MapObject
from gamepath.level.bodies import Bounds, Point
from gamepath.level.selectors import Selector
from gamepath.level.side_view.drawing import lines_of
from gamepath.level.side_view.report import Reach


class Target(NamedTuple):
    """Something that the player should be able to touch."""

    label: str
    cell: Cell
    bounds: Bounds


class Survey:
    """A platformer's level, as the player finds it from its start.

    Attributes:
        lines: The ledges, ladders and jumps, to draw.
        findings: The start, the targets and the pits, as data that JSON can hold.
    """

    def __init__(
        self, level: Level, body: Body, start: str | None, names: list[str] | None
    ) -> None:
        self._level, self._body = level, body
        graph = level.ledge_graph(body.size, mover=body.mover, **body.jumps)
        assert graph is not None
        self.lines = lines_of(graph)
        point, source = (find_point(level, start), "--start") if start else self._default_start()
        reach, exits = Reach(graph, point), list(_targets(level, _is_exit, "exit"))
        if names:
            level.areas.check(names, "--reach")
            targets = [target for name in names for target in _targets(level, name, name)]
        else:
            targets = [*_targets(level, _is_pickup, "pickup"), *exits]
        self.findings: Findings = {
            "size": body.size,
            "start": {"cell": _cell_at(level, point), "from": source},
            "targets": [
                {"name": label, "cell": cell, "why_not": reach.why_not(bounds)}
                for label, cell, bounds in dict.fromkeys(targets)
            ],
            "pits": [
                {"cell": tuple(map(int, pit.cell)), "why": pit.reason}
                for pit in reach.pits([target.bounds for target in exits])
            ],
        }

    def _default_start(self) -> tuple[Point, str]:
        for thing in self._level.objects:
            if thing.name == "S" or any(map(words.names_the_start, _names_of(thing))):
                return thing.position, f"the object {label_of(thing)!r}"
        if not len(self.lines.ledges):
            raise InvalidValueError(f"there is nowhere for a body of {self._body} to stand")
        middles = self.lines.ledges.mean(axis=1)
        x, y = middles[middles.sum(axis=1).argmin()].tolist()
        return (x, y + self._body.size[1] / 2), "the ledge nearest the bottom left corner"


def _targets(level: Level, selector: Selector, label: str) -> Iterator[Target]:
    """Each object that a selector stands for, and each cell of its tiles."""
    if not (selection := level.areas.select((selector,))):
        return
    cells = selection.cells.copy()
    for thing in selection.objects:
        (left, bottom), (right, top) = np.min(thing.points, axis=0), np.max(thing.points, axis=0)
        yield Target(label_of(thing), _cell_at(level, thing.position), (left, bottom, right, top))
    x, y = level.cells_under(selection.objects).T
    cells[y, x] = False
    across, up = level.layout.outline.max(axis=0).tolist()
    for row, column in np.argwhere(cells).tolist():
        x, y = level.to_point((column, row))
        yield Target(label, (column, row), (x - across, y - up, x + across, y + up))


def _is_pickup(thing: Any) -> bool:
    return any(map(words.names_pickups, _names_of(thing)))


def _is_exit(thing: Any) -> bool:
    return thing.name == "G" or any(map(words.names_exits, _names_of(thing)))


def _names_of(thing: MapObject) -> tuple[str, ...]:
    return thing.name, thing.type, thing.layer


def _cell_at(level: Level, point: Point) -> Cell:
    x, y = level.layout.cells_at(point).tolist()
    return x, y
