"""Set up this checkout, then run the demo, the tests, the linters or the benchmarks.

    python run.py demo [MAP]
    python run.py test [PYTEST ARGUMENTS]
    python run.py lint
    python run.py bench [SUITE ...]

Packages go into .venv beside this file. On Debian and Ubuntu, missing system libraries are
installed with apt-get, through sudo if need be.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

OPENGL = ["libgl1", "libegl1", "libglu1-mesa", "libgl1-mesa-dri", "libfontconfig1"]
# The tests press keys in a real window, and compare maps with Tiled's own pictures of them.
TEST_TOOLS = ["xvfb", "xauth", "xdotool", "tiled", "fonts-dejavu-core"]
LINTERS = [
    ["-m", "ruff", "check"],
    ["-m", "ruff", "format", "--check"],
    ["-m", "mypy", "--strict"],
    ["-c", "from importlinter.cli import lint_imports_command as lint; lint()"],
]
# For each task: system packages, our extras, and the arguments to Python of each step.
TASKS = {
    "demo": (OPENGL, "", [["-m", "demo_game"]]),
    "test": (OPENGL + TEST_TOOLS, "[dev]", [["-m", "pytest"]]),
    "lint": ([], "[dev]", LINTERS),
    "bench": (OPENGL, "[bench]", [["-m", "benchmarks"]]),
}


def main(arguments: list[str]) -> int:
    if not arguments or arguments[0] not in TASKS:
        print(__doc__)
        return 0 if arguments in (["-h"], ["--help"]) else 2
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("gamepath needs Python 3.11 or newer")
    task, *rest = arguments
    system_packages, extras, steps = TASKS[task]
    install_system_packages(system_packages + set_up_tools())
    install_project(extras)
    folder = None if task == "demo" else ROOT  # A map's path is relative to where the user is.
    return max(abs(subprocess.call([PYTHON, *step, *rest], cwd=folder)) for step in steps)


def set_up_tools() -> list[str]:
    """The system packages that it takes to make and fill .venv."""
    is_debians = sys.base_prefix == "/usr"
    tools = ["python3-venv"] * is_debians
    if sys.version_info >= (3, 14):  # arcade pins a pymunk that has no wheel for it.
        tools += ["gcc", "libc6-dev"] + ["python3-dev"] * is_debians
    return [] if any(VENV.glob("installed*")) else tools


def install_system_packages(names: list[str]) -> None:
    if not (names and shutil.which("apt-get")):
        return
    query = ["dpkg-query", "--show", "--showformat=${Package} ${db:Status-Status}\n", *names]
    known = subprocess.run(query, capture_output=True, text=True).stdout.splitlines()
    if missing := [name for name in names if f"{name} installed" not in known]:
        print("Installing with apt-get:", *missing, flush=True)
        apt = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
        if os.geteuid() != 0:
            apt.insert(0, "sudo")
        try:
            subprocess.call([*apt, "update"])
            subprocess.check_call([*apt, "install", "-y", "--no-install-recommends", *missing])
        except (OSError, subprocess.CalledProcessError):
            print("That failed; going on without. To install them: apt-get install", *missing)


def install_project(extras: str) -> None:
    """Install into .venv, unless that was done for this very pyproject.toml in this very place."""
    stamp = VENV / f"installed{extras}"
    wanted = os.fsencode(ROOT) + (ROOT / "pyproject.toml").read_bytes()
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print(f"Installing gamepath{extras} into {VENV}", flush=True)
    install = [str(PYTHON), "-m", "pip", "install", "--quiet", "--editable", f".{extras}"]
    for command in ([sys.executable, "-m", "venv", str(VENV)], install):
        if subprocess.call(command, cwd=ROOT):
            sys.exit(f"This failed: {' '.join(command)}")
    stamp.write_bytes(wanted)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
