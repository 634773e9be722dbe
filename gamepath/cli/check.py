"""Show a map's layers, areas and regions, and what would trip up its enemies."""

import argparse
import json
from collections.abc import Iterator
from typing import Any

from gamepath.cli.bodies import Body, add_body_options
from gamepath.cli.findings import (
    Findings,
    Spawn,
    count_one_way_cells,
    find_links,
    find_misplaced_layers,
    find_notes,
    find_regions,
    find_spawns,
)
from gamepath.cli.jumps import Survey
from gamepath.cli.maps import (
    add_map_options,
    add_output_options,
    in_command_terms,
    load_level,
    pair,
)
from gamepath.cli.picture import Picture
from gamepath.cli.view import View
from gamepath.errors import InvalidValueError
from gamepath.formats import LoadedLevel, printable
from gamepath.level.diagnosis import traps
from gamepath.level.selectors import listed
from gamepath.level.walking.gaps import narrow_gaps

_MOST_LINES = 20
_MOST_LABELS = 200
_HEADINGS = {
    "wall": "Walls",
    "see_through": "Seen through",
    "reopen": "Reopened",
    "floor": "Floor",
    "cost": "Costs",
    "one_way": "One way",
    "link": "Layers with links",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_output_options(parser)
    add_map_options(parser)
    add_body_options(parser)
    add = parser.add_argument_group("what a platformer's player must reach").add_argument
    add("--start", metavar="PLACE", help="a cell as X,Y, or an object's name or #id")
    add("--reach", action="append", metavar="NAME", help="(default: pickups and exits)")


def run(arguments: argparse.Namespace) -> int:
    level = load_level(arguments)
    body = Body(level, arguments)
    if not body.jumps and (arguments.start or arguments.reach):
        raise InvalidValueError("--start and --reach need --gravity, --jump-speed and --speed")
    view = View(level, body.mover)
    survey = Survey(level, body, arguments.start, arguments.reach) if body.jumps else None
    spawns = [] if survey else find_spawns(level, view)
    report = _report(level, view, body, spawns, survey)
    if arguments.png:
        picture = Picture(level, view, body.areas, is_side_view=bool(survey))
        if survey:
            picture.lines(survey.lines.arcs, is_faint=True)
            picture.lines([*survey.lines.ledges, *survey.lines.ladders])
        _mark_findings(picture, level, spawns, report)
        picture.save(arguments.png)
    print(json.dumps(report) if arguments.json else "\n".join(map(printable, _lines(report))))
    return int(bool(report["problems"]))


def _report(
    level: LoadedLevel,
    view: View,
    body: Body,
    spawns: list[Spawn],
    survey: Survey | None,
) -> Findings:
    has_gaps = body.has_size and not survey
    gaps = narrow_gaps(level.ground, body.size, body.mover) if has_gaps else []
    is_directed = (level.links or level.grid.is_directed) and not survey
    dead_ends = traps(level, body.size, body.mover) if is_directed else []
    report = {
        "map": str(level.files[0]),
        "orientation": level.layout.orientation,
        "width": level.grid.width,
        "height": level.grid.height,
        "tile_size": level.layout.tile_size,
        "subdivide": level.layout.subdivide,
        "origin": level.origin,
        "blocked": int((~level.grid.walkable).sum()),
        "marks": [mark._replace(why=in_command_terms(mark.why))._asdict() for mark in level.marks],
        "idle_layers": [
            {"layer": layer, "why": in_command_terms(why)} for layer, why in level.idle_layers
        ],
        "regions": find_regions(view),
        "area_names": level.areas.all_names(),
        "areas": {name: int(level.area(name).sum()) for name in body.areas},
        "links": find_links(level, body) if level.links else [],
        "one_way_cells": count_one_way_cells(level),
        "traps": [trap._asdict() for trap in dead_ends],
        "side_view": survey and survey.findings,
        "spawns": [
            {"name": spawn.label, "id": spawn.thing.id, "cell": spawn.cell, "status": spawn.status}
            for spawn in spawns
        ],
        "narrow_gaps": [{"cell": tuple(map(int, gap.cell)), "width": gap.width} for gap in gaps],
        "misplaced_by_arcade": list(find_misplaced_layers(level)),
    }
    return report | {
        "notes": [*find_notes(level), *_misplaced(report, affects_paths=False)],
        "problems": list(_problems(report, body)),
    }


def _problems(report: Findings, body: Body) -> Iterator[str]:
    if not report["regions"]:
        yield "no cell can be walked on"
    for spawn in report["spawns"]:
        if spawn["status"] != "ok":
            yield f"spawn {spawn['name']!r} at cell {pair(spawn['cell'])} is {spawn['status']}"
    yield from _misplaced(report, affects_paths=True)
    for gap in report["narrow_gaps"]:
        cell, width = pair(gap["cell"]), gap["width"]
        yield f"the gap at cell {cell} is {width:g} px, too narrow for a body of {body}"
    for link in report["links"]:
        for end in link["blocked_ends"]:
            why = f"has no room for a body of {body}" if any(body.size) else "ends in a wall"
            yield f"the link {_link(link)} {why} at cell {pair(end)}"
    for trap in report["traps"]:
        cells = "cell" if trap["cells"] == 1 else f"{trap['cells']} cells round"
        yield f"the {cells} {pair(trap['cell'])} can be entered and never left"
    if side_view := report["side_view"]:
        for target in side_view["targets"]:
            if why := target["why_not"]:
                yield f"{target['name']!r} at cell {pair(target['cell'])} is out of reach: {why}"
        for pit in side_view["pits"]:
            yield f"the pit at cell {pair(pit['cell'])} cannot be left: {pit['why']}"


def _misplaced(report: Findings, affects_paths: bool) -> Iterator[str]:
    for entry in report["misplaced_by_arcade"]:
        if entry["affects_paths"] == affects_paths:
            yield f"arcade draws layer {entry['layer']!r} elsewhere than Tiled does: {entry['why']}"


def _lines(report: Findings) -> Iterator[str]:
    width, height = report["tile_size"]
    yield report["map"]
    yield (
        f"{report['width']} x {report['height']} {report['orientation']} cells, "
        f"{report['blocked']} blocked; tiles of {width:g} x {height:g} px"
    )
    if any(report["origin"]):
        yield f"Cell 0,0 is at tile {pair(report['origin'])} in Tiled"
    for effect, heading in _HEADINGS.items():
        marks = [_mark(mark) for mark in report["marks"] if mark["effect"] == effect]
        yield from _section(heading, marks, most=None)
    idle = [f"{each['layer']!r}: {each['why']}" for each in report["idle_layers"]]
    yield from _section("No effect", idle, most=None)
    areas = [f"{name!r}: {cells} cells" for name, cells in report["areas"].items()]
    names = [f"--area takes {listed(report['area_names'])}"] if report["area_names"] else []
    yield from _section("Areas", areas or names)
    yield from _section(f"Links ({len(report['links'])})", list(map(_link, report["links"])))
    arrows = [f"{count} lead {way}" for way, count in report["one_way_cells"].items()]
    yield from _section("One-way cells", arrows)
    if report["side_view"]:
        yield from _section("Side view", _side_view(report["side_view"]))
    else:
        regions = [_region(region) for region in report["regions"]]
        yield from _section(f"Walkable regions ({len(regions)})", regions)
    spawns = [f"{s['name']!r} at cell {pair(s['cell'])}: {s['status']}" for s in report["spawns"]]
    yield from _section(f"Spawns ({len(spawns)})", spawns)
    yield from _section("Notes", report["notes"])
    yield from _section(f"Problems ({len(report['problems'])})", report["problems"])
    if not report["problems"]:
        yield from ("", "No problems found")


def _section(heading: str, entries: list[str], most: int | None = _MOST_LINES) -> Iterator[str]:
    if entries:
        yield from ("", heading, *(f"  {entry}" for entry in entries[:most]))
    if most and len(entries) > most:
        yield f"  and {len(entries) - most} more, which --json lists"


def _mark(mark: Findings) -> str:
    cost = f" costs {mark['cost']:g}" if mark["effect"] == "cost" else ""
    return f"{mark['layer']!r}{cost}, by {mark['why']}"


def _region(region: Findings) -> str:
    count, first = region["cells"], pair(region["first_cell"])
    return f"1 cell, at {first}" if count == 1 else f"{count} cells, from {first}"


def _link(link: Findings) -> str:
    a, b = pair(link["from"]), pair(link["to"])
    ends = f"between {a} and {b}" if link["both_ways"] else f"from {a} to {b}"
    return ends + (f" for those who cross {link['area']!r}" if link["area"] else "")


def _side_view(found: Findings) -> list[str]:
    (width, height), start, targets = found["size"], found["start"], found["targets"]
    reached = sum(not target["why_not"] for target in targets)
    return [
        f"A body of {width:g} x {height:g} px starts at cell {pair(start['cell'])}, "
        f"by {start['from']}",
        f"It reaches {reached} of {len(targets)} things"
        if targets
        else "Nothing is named as a pickup or an exit; --reach names what it must get to",
    ]


def _mark_findings(
    picture: Picture, level: LoadedLevel, spawns: list[Spawn], report: Findings
) -> None:
    cells = [(gap["cell"], f"{gap['width']:g} px", True) for gap in report["narrow_gaps"]]
    cells += [(end, "blocked", True) for link in report["links"] for end in link["blocked_ends"]]
    cells += [(trap["cell"], "no way out", True) for trap in report["traps"]]
    if found := report["side_view"]:
        cells += [(found["start"]["cell"], "start", False)]
        cells += [(pit["cell"], "no way out", True) for pit in found["pits"]]
        cells += [(each["cell"], "", bool(each["why_not"])) for each in found["targets"]]
    marks: list[tuple[Any, str, bool]]
    marks = [(spawn.thing.position, spawn.label, spawn.status != "ok") for spawn in spawns]
    marks += [(level.layout.centres(cell), label, is_problem) for cell, label, is_problem in cells]
    for point, label, is_problem in marks:
        picture.mark(point, label if len(marks) <= _MOST_LABELS else "", is_problem=is_problem)
