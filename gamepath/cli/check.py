"""Show a map's walls, costs and regions, and what would trip up its enemies."""

import argparse
import json
from collections.abc import Iterator

from gamepath.cli.findings import (
    Findings,
    Spawn,
    find_misplaced_layers,
    find_notes,
    find_regions,
    find_spawns,
)
from gamepath.cli.maps import add_map_options, add_output_options, in_command_terms, load_level
from gamepath.cli.picture import Picture
from gamepath.formats import LoadedLevel, printable

_MOST_LINES = 20
_MOST_LABELS = 200
_HEADINGS = {"wall": "Walls", "reopen": "Reopened", "floor": "Floor", "cost": "Costs"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("map", metavar="MAP", help="a .tmx, .tmj, .json, .map or .txt file")
    parser.add_argument(
        "--size", type=float, metavar="PX", help="list the gaps too narrow for a body this wide"
    )
    add_output_options(parser)
    add_map_options(parser)


def run(arguments: argparse.Namespace) -> int:
    level = load_level(arguments)
    spawns = find_spawns(level)
    report = _report(level, spawns, arguments.size)
    if arguments.png:
        _draw(level, spawns, report).save(arguments.png)
    print(json.dumps(report) if arguments.json else "\n".join(map(printable, _lines(report))))
    return int(bool(report["problems"]))


def _report(level: LoadedLevel, spawns: list[Spawn], size: float | None) -> Findings:
    gaps = [] if size is None else level.narrow_gaps(size)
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
        "regions": find_regions(level),
        "spawns": [
            {"name": spawn.label, "id": spawn.thing.id, "cell": spawn.cell, "status": spawn.status}
            for spawn in spawns
        ],
        "narrow_gaps": [{"cell": tuple(map(int, gap.cell)), "width": gap.width} for gap in gaps],
        "misplaced_by_arcade": list(find_misplaced_layers(level)),
    }
    return report | {
        "notes": [*find_notes(level), *_misplaced(report, affects_paths=False)],
        "problems": list(_problems(report, size)),
    }


def _problems(report: Findings, size: float | None) -> Iterator[str]:
    if not report["regions"]:
        yield "no cell can be walked on"
    for spawn in report["spawns"]:
        if spawn["status"] != "ok":
            yield f"spawn {spawn['name']!r} at cell {_pair(spawn['cell'])} is {spawn['status']}"
    yield from _misplaced(report, affects_paths=True)
    for gap in report["narrow_gaps"]:
        cell, width = _pair(gap["cell"]), gap["width"]
        yield f"the gap at cell {cell} is {width:g} px, too narrow for a body of {size:g} px"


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
        yield f"Cell 0,0 is at tile {_pair(report['origin'])} in Tiled"
    for effect, heading in _HEADINGS.items():
        yield from _section(
            heading, [_mark(mark) for mark in report["marks"] if mark["effect"] == effect]
        )
    regions = [_region(r) for r in report["regions"]]
    yield from _section(f"Walkable regions ({len(regions)})", regions)
    spawns = [f"{s['name']!r} at cell {_pair(s['cell'])}: {s['status']}" for s in report["spawns"]]
    yield from _section(f"Spawns ({len(spawns)})", spawns)
    yield from _section("Notes", report["notes"])
    yield from _section(f"Problems ({len(report['problems'])})", report["problems"])
    if not report["problems"]:
        yield from ("", "No problems found")


def _section(heading: str, entries: list[str]) -> Iterator[str]:
    if entries:
        yield from ("", heading, *(f"  {entry}" for entry in entries[:_MOST_LINES]))
    if len(entries) > _MOST_LINES:
        yield f"  and {len(entries) - _MOST_LINES} more, which --json lists"


def _mark(mark: Findings) -> str:
    cost = f" costs {mark['cost']:g}" if mark["effect"] == "cost" else ""
    return f"{mark['layer']!r}{cost}, by {mark['why']}"


def _region(region: Findings) -> str:
    count, first = region["cells"], _pair(region["first_cell"])
    return f"1 cell, at {first}" if count == 1 else f"{count} cells, from {first}"


def _pair(cell: tuple[int, int]) -> str:
    return f"{cell[0]},{cell[1]}"


def _draw(level: LoadedLevel, spawns: list[Spawn], report: Findings) -> Picture:
    marks = [(spawn.thing.position, spawn.label, spawn.status != "ok") for spawn in spawns]
    marks += [
        (level.to_point(gap["cell"]), f"{gap['width']:g} px", True) for gap in report["narrow_gaps"]
    ]
    picture = Picture(level)
    for point, label, is_problem in marks:
        picture.mark(point, label if len(marks) <= _MOST_LABELS else "", is_problem=is_problem)
    return picture
