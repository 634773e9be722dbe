"""Compiled code is loaded whenever it is right, and only then."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import gamepath
from gamepath._cache import PORTABLE_CPU, SHIPPED

CALLEE = """
from gamepath._jit import inline_kernel

@inline_kernel
def step():
    return {}
"""
CALLER = """
from gamepath._jit import kernel
from gamepath.search.callee import step

@kernel
def forward(x):
    return x + step()
"""
GAME = """
import gc
from gamepath.grid.caller import forward
print(forward(1), "compiled" if forward._cache_misses else "loaded")
assert gc.isenabled()
"""


@pytest.fixture
def package(tmp_path):
    """Our compiler settings with one kernel of the test's own."""
    package = tmp_path / "game" / "gamepath"
    for layer in ("search", "grid"):
        (package / layer).mkdir(parents=True)
    for name in ("_jit.py", "_cache.py"):
        shutil.copy(Path(gamepath.__file__).with_name(name), package)
    (package / "__init__.py").touch()
    (package / "search/callee.py").write_text(CALLEE.format(1))
    (package / "grid/caller.py").write_text(CALLER)
    return package


def start(package, **settings):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA")}
    done = subprocess.run(
        [sys.executable, "-B", "-c", GAME],
        cwd=package.parent,
        env=inherited | settings,
        capture_output=True,
        text=True,
    )
    return done.stdout.strip() + done.stderr


def test_a_change_to_a_callee_or_to_bounds_checks_compiles_anew(package):
    assert start(package) == "2 compiled"
    assert start(package) == "2 loaded"
    (package / "search/callee.py").write_text(CALLEE.format(5))
    assert start(package) == "6 compiled"
    assert start(package, NUMBA_BOUNDSCHECK="1") == "6 compiled"


def test_a_cut_off_file_is_replaced(package):
    start(package)
    [file] = package.rglob("*.nbc")
    file.write_bytes(file.read_bytes()[:1000])
    assert start(package) == "2 compiled"
    assert start(package) == "2 loaded"


def test_shipped_code_is_loaded_wherever_the_game_is_put(package, tmp_path):
    start(package, NUMBA_CACHE_DIR=tmp_path, NUMBA_CPU_NAME=PORTABLE_CPU, NUMBA_CPU_FEATURES="")
    (tmp_path / "gamepath").rename(package / SHIPPED)
    moved = package.parent.rename(tmp_path / "jeu vidéo")
    assert start(moved / "gamepath") == "2 loaded"


@pytest.mark.skipif(sys.platform != "linux", reason="XDG_CACHE_HOME is for Linux")
def test_an_install_that_cannot_be_written_falls_back_on_home_and_then_warns(package, tmp_path):
    blocked = package / "__pycache__"
    blocked.touch()  # A file in the way stops even root.
    assert start(package, XDG_CACHE_HOME=tmp_path / "home") == "2 compiled"
    assert start(package, XDG_CACHE_HOME=tmp_path / "home") == "2 loaded"
    said = start(package, XDG_CACHE_HOME=blocked)
    assert said.startswith("2 compiled") and "set NUMBA_CACHE_DIR" in said
