"""The time to compile, and to start a game with the code that a wheel ships."""

import compileall
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.report import duration, figure, table, verdict
from gamepath._compile.store import SHIPPED

ROOT = Path(__file__).parents[1]
COMPILE = """
from gamepath._compile import shipping, store
shipping.compile_for_shipping(store.SHIPPED)
"""
FIRST_QUERY = "import gamepath as gp; gp.Grid([[1, 1]]).find_path((0, 0), (1, 0))"
FIRST_FRAME = f"""
import gamepath as gp
level = gp.load_map({str(ROOT / "maps/dungeon.tmx")!r})
crowd = gp.Crowd(level)
crowd.add((176, 752), speed=120).go_to((240, 752))
crowd.update(1 / 60)
"""


def run() -> str:
    with tempfile.TemporaryDirectory() as folder:
        package = Path(folder, "gamepath")
        compiled = shutil.ignore_patterns("__pycache__", SHIPPED.name)
        shutil.copytree(ROOT / "gamepath", package, ignore=compiled)
        compileall.compile_dir(package, quiet=1)  # pip does the same.
        before = sum(os.times()[2:4])
        wait = _time(COMPILE, folder, "builder")
        work = sum(os.times()[2:4]) - before
        first, *later = (_time(FIRST_FRAME, folder, "player") for _ in range(4))
        query = min(_time(FIRST_QUERY, folder, "player") for _ in range(3))
        assert not any(Path(folder, "player").rglob("*.nbc")), "the game compiled something"
    share = verdict("0.65", wait <= 0.65 * work)
    ratio = verdict("1.5", first <= 1.5 * later[0])
    rows = [
        [
            "Load a map and play a frame: the first start after installing",
            duration(first),
            f"{figure(first / later[0])} of the second; {ratio}",
        ],
        ["The same, at later starts", duration(min(later)), ""],
        ["Answer one query", duration(query), verdict("1 s", query < 1)],
        [
            f"Compile everything, on {os.process_cpu_count()} cores",
            duration(wait),
            f"{figure(wait / work)} of its processor time; {share}",
        ],
    ]
    return table(["Start Python, import gamepath, and", "Time", "Target"], rows)


def _time(program: str, folder: str, cache: str) -> float:
    settings = {name: text for name, text in os.environ.items() if not name.startswith("NUMBA_")}
    settings["NUMBA_CACHE_DIR"] = str(Path(folder, cache))
    began = time.perf_counter()
    subprocess.run([sys.executable, "-c", program], cwd=folder, env=settings, check=True)
    return time.perf_counter() - began
