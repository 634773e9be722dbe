"""Run benchmark suites and write their tables into docs/performance.md."""

import argparse
import gc
import importlib
import os
import platform
import re
import subprocess
import sys
import tomllib
from importlib import metadata
from pathlib import Path

from benchmarks.report import PAGE, SkippedError

SUITES = [
    "queries",
    "fields",
    "links",
    "turns",
    "others",
    "scale",
    "graphs",
    "levels",
    "platformers",
    "loading",
    "stand_in",
    "crowds",
    "scenes",
    "agents",
    "soak",
    "stalls",  # After the soak, as its threads go on building tables when it has ended.
    "startup",
]
PROJECT = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8"))
PEERS = PROJECT["project"]["optional-dependencies"]["bench"]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=", ".join(SUITES))
    parser.add_argument("--dry-run", action="store_true", help="print, and leave the docs alone")
    options = parser.parse_args()
    if unknown := set(options.suites) - set(SUITES):
        parser.error(f"no suite is called {unknown.pop()!r}; choose from {', '.join(SUITES)}")
    _install_peers()
    for name in options.suites or SUITES:
        suite = importlib.import_module(f"benchmarks.{name}")
        gc.collect()  # Or what the last suite left is freed while this one measures.
        try:
            table = suite.run()
        except SkippedError as reason:
            print(f"## {name}\n\nSkipped: {reason}\n")
            continue
        print(f"## {name}\n\n{table}\n", flush=True)
        if not options.dry_run:
            _write_block(name, table)
            _write_block("machine", _describe_machine())
            if hasattr(suite, "save_chart"):
                suite.save_chart()


def _install_peers() -> None:
    if missing := [name for name in PEERS if not any(metadata.distributions(name=name))]:
        subprocess.run([sys.executable, "-m", "pip", "install", *missing], check=True)
        importlib.invalidate_caches()


def _write_block(name: str, text: str) -> None:
    opening, closing = f"<!-- {name} -->", f"<!-- /{name} -->"
    before, _, rest = PAGE.read_text("utf-8").partition(opening)
    _, after = rest.split(closing)
    PAGE.write_text(f"{before}{opening}\n{text.strip()}\n{closing}{after}", "utf-8")


def _describe_machine() -> str:
    info = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    names = ["numba", "numpy", "arcade", *(name for name in PEERS if name != "matplotlib")]
    return (
        f"{named[1] if named else platform.processor()}, {os.cpu_count()} cores, "
        f"{platform.system()}, Python {platform.python_version()}; "
        f"{', '.join(f'{name} {metadata.version(name)}' for name in names)}."
    )


if __name__ == "__main__":
    main()
