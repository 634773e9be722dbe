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
COMPILER_ADVICE = (
    "Some of arcade's dependencies are built from C. See 'What installing needs' in "
    "docs/shipping.md."
)


def main(arguments: list[str]) -> int:
    if not arguments or arguments[0] not in TASKS:
        print(__doc__)
        return 0 if arguments in (["-h"], ["--help"]) else 2
    if sys.version_info < (3, 14):
        sys.exit(f"gamepath needs Python 3.14 or newer, and this is {sys.version.split()[0]}")
    task, *rest = arguments
    system_packages, extras, steps = TASKS[task]
    is_venv_ours = was_venv_made_by_this_python()
    must_install = not (is_venv_ours and is_installed(extras))
    install_system_packages(system_packages + (build_tools() if must_install else []))
    if not is_venv_ours:
        run_or_exit([sys.executable, "-m", "venv", "--clear", str(VENV)])
    if must_install:
        install_project(extras)
    folder = None if task == "demo" else ROOT  # A map's path is relative to where the user is.
    return max(abs(subprocess.call([PYTHON, *step, *rest], cwd=folder)) for step in steps)


def was_venv_made_by_this_python() -> bool:
    """Whether .venv works, has pip, and runs the interpreter that is running this script."""
    ask = "import sys, pip; print(ascii((sys.version, sys.base_prefix)))"
    try:
        answer = subprocess.run([PYTHON, "-c", ask], capture_output=True, text=True).stdout
    except OSError:
        return False
    return answer.strip() == ascii((sys.version, sys.base_prefix))


def build_tools() -> list[str]:
    """The system packages that it takes to make and fill .venv."""
    tools = ["gcc", "libc6-dev"]  # The pymunk that arcade pins has no wheel after Python 3.13.
    if sys.version_info >= (3, 15):  # Nor has its Pillow after 3.14.
        tools += ["zlib1g-dev", "libjpeg-dev", "libfreetype-dev"]
    if sys.base_prefix == "/usr":  # Debian splits its own Python into several packages.
        tools += [f"python3.{sys.version_info.minor}-{part}" for part in ("venv", "dev")]
    return tools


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


def is_installed(extras: str) -> bool:
    """Whether .venv was filled for this very pyproject.toml in this very place."""
    stamp = VENV / f"installed{extras}"
    return stamp.exists() and stamp.read_bytes() == project_identity()


def install_project(extras: str) -> None:
    print(f"Installing gamepath{extras} into {VENV}", flush=True)
    # An editable install ships no compiled code, so pip need not fetch the tools to make any.
    os.environ["HATCH_BUILD_NO_HOOKS"] = "true"
    install = [str(PYTHON), "-m", "pip", "install", "--quiet", "--editable", f".{extras}"]
    run_or_exit(install, COMPILER_ADVICE)
    del os.environ["HATCH_BUILD_NO_HOOKS"]
    (VENV / f"installed{extras}").write_bytes(project_identity())


def project_identity() -> bytes:
    return os.fsencode(ROOT) + (ROOT / "pyproject.toml").read_bytes()


def run_or_exit(command: list[str], advice: str = "") -> None:
    if subprocess.call(command, cwd=ROOT):
        sys.exit(f"This failed: {' '.join(command)}\n{advice}".strip())


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
