"""Print the cheapest path between two places, and its cost."""

import argparse
import json
from collections.abc import Iterator

import numpy as np

from gamepath.cli.bodies import Body, add_body_options
from gamepath.cli.findings import Findings
from gamepath.cli.maps import add_map_options, add_output_options, find_point, load_level, pair
from gamepath.cli.picture import Picture
from gamepath.cli.view import View
from gamepath.level import Level, Route
from gamepath.level.bodies import Point
from gamepath.level.side_view.report import Reach


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_map_options(parser)
    parser.add_argument("start", metavar="FROM", help="a cell as X,Y, or an object's name or #id")
    parser.add_argument("goal", metavar="TO", help="the same")
    add_output_options(parser)
    add_body_options(parser)


def run(arguments: argparse.Namespace) -> int:
    level = load_level(arguments)
    body = Body(level, arguments)
    a, b = find_point(level, arguments.start), find_point(level, arguments.goal)
    found: Findings = {"start": level.to_cell(a), "goal": level.to_cell(b), "cost": None}
    found |= {"cells": [], "why_not": None}
    if body.is_plain and (path := level.grid.find_path(found["start"], found["goal"])):
        found |= {"cost": path.cost, "cells": path.cells.tolist()}
        legs = np.stack([path.cells[:-1], path.cells[1:]], axis=1)
        traces, links = list(level.layout.centres(legs)), [index for index, _ in path.links]
    elif route := _route(level, body, a, b):
        found |= _route_findings(level, route, body)
        legs = np.stack([route.points[:-1], route.points[1:]], axis=1)
        traces, links = list(route.traces if body.jumps else legs), [i for i, _ in route.links]
    else:
        found["why_not"], traces, links = _why_not(level, body, a, b), [], []
    if links:
        found["links"] = links
    if arguments.png:
        picture = Picture(level, View(level, body.mover), body.areas, is_side_view=bool(body.jumps))
        picture.lines(trace for index, trace in enumerate(traces) if index not in links)
        for point, label in ((a, arguments.start), (b, arguments.goal)):
            picture.mark(point, label, is_problem=bool(found["why_not"]))
        picture.save(arguments.png)
    print(json.dumps(found) if arguments.json else "\n".join(_lines(found)))
    return int(bool(found["why_not"]))


def _route(level: Level, body: Body, a: Point, b: Point) -> Route | None:
    """The way for a body, which also passes the gaps that shapes leave in blocked cells."""
    if body.is_plain and View(level, body.mover).grid is level.grid:
        return None
    if not (start := _fitted(level, body, a)) or not (goal := _fitted(level, body, b)):
        return None
    return level.find_route(start, goal, body.size, **body.kind, **body.jumps)


def _fitted(level: Level, body: Body, point: Point) -> Point | None:
    """A place for the body's centre from which it covers a point, if there is one."""
    crosses, floor = body.kind["crosses"], body.kind["floor"]
    fit = level.nearest_fit(point, body.size, crosses=crosses, floor=floor)
    covers = fit and (np.abs(np.subtract(fit, point)) <= np.divide(body.size, 2) + 1e-6).all()
    return fit if covers else None


def _route_findings(level: Level, route: Route, body: Body) -> Findings:
    found = {
        "cells": level.layout.cells_at(route.points).tolist(),
        "points": route.points.tolist(),
        "length": route.length,
    }
    return found | {"moves": list(route.moves), "seconds": route.seconds} if body.jumps else found


def _why_not(level: Level, body: Body, a: Point, b: Point) -> str:
    start, goal = pair(level.to_cell(a)), pair(level.to_cell(b))
    view = View(level, body.mover)
    for name, cell, point in (("start", start, a), ("goal", goal, b)):
        if not view.regions_at([point])[0]:
            where = "off its floor" if body.kind["floor"] else "in a wall"
            return f"the {name}, cell {cell}, is {where}"
        if not body.is_plain and not _fitted(level, body, point):
            return f"a body of {body} does not fit at the {name}, cell {cell}"
    if body.jumps and (graph := level.ledge_graph(body.size, mover=body.mover, **body.jumps)):
        reason = Reach(graph, _fitted(level, body, a) or a).why_not((*b, *b))
        return reason or f"it can touch cell {goal} in a jump, but not get to the ground under it"
    there, back = map(tuple, view.squares_at([a, b]).tolist())
    if view.grid.reachable(there, back):
        return f"every way from cell {start} to cell {goal} is too narrow for a body of {body}"
    if view.grid.reachable(back, there):
        return f"the way between them leads only from cell {goal} to cell {start}"
    return f"walls part cell {start} from cell {goal}"


def _lines(found: Findings) -> Iterator[str]:
    if found["why_not"]:
        yield f"No path: {found['why_not']}"
        return
    cells = [pair(cell) for cell in found["cells"]]
    yield " ".join(cells)
    for index in found.get("links", ()):
        yield f"Link from {cells[index]} to {cells[index + 1]}"
    for index, move in enumerate(found.get("moves", ())):
        if index not in found.get("links", ()):
            yield f"{move.capitalize()} from {cells[index]} to {cells[index + 1]}"
    if "length" not in found:
        yield f"Cost {found['cost']:.10g}, steps {len(cells) - 1}"
    else:
        seconds = f", {found['seconds']:.2f} s" if "seconds" in found else ""
        yield f"Length {found['length']:.1f} px, legs {len(cells) - 1}{seconds}"
