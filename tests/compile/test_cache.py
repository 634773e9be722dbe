"""Compiled code is loaded whenever it is right, and only then."""

import os
import sys
import time

import pytest

from gamepath._compile import target

CALLEE = """
    STEP = 1

    @inline_kernel
    def step():
        "One step."
        return STEP
"""
CALLER = """
    from gamepath.callee import step

    @kernel
    def forward(x):
        "Where a step leads."
        return x + step() + int(0.5)
"""
GAME = """
import gc
from gamepath.caller import forward
print(forward(1), "compiled" if forward._cache_misses else "loaded")
assert gc.isenabled()
"""
DAY = 24 * 60 * 60


@pytest.fixture(autouse=True)
def kernels(package):
    package.write("callee", CALLEE)
    package.write("caller", CALLER)


def test_only_what_a_kernel_uses_makes_it_compile_anew(package):
    assert package.run(GAME) == "2 compiled"
    package.write("callee", f"\n    # Moved down.\n    OTHER = 7{CALLEE.replace('One', 'A')}")
    assert package.run(GAME, "-OO") == "2 loaded"
    package.write("callee", CALLEE.replace("STEP = 1", "STEP = 5"))
    assert package.run(GAME) == "6 compiled"
    package.write("callee", CALLEE)
    assert package.run(GAME) == "2 loaded"


def test_the_methods_of_an_argument_count_though_the_kernel_never_names_its_class(package):
    package.write("caller", "@kernel\ndef forward(walker):\n    return walker.step()")
    walker = """
        from typing import NamedTuple

        @compiled_methods
        class Walker(NamedTuple):
            x: int
            def step(self):
                return self.x + {}
    """
    game = "from gamepath.callee import Walker\n" + GAME.replace("(1)", "(Walker(1))")
    for step in (1, 5):
        package.write("callee", walker.format(step))
        assert package.run(game) == f"{1 + step} compiled"


def test_a_file_edited_after_import_does_not_get_the_old_code(package):
    edit = """
import pathlib, gamepath.caller, gamepath.callee
file = pathlib.Path(gamepath.callee.__file__)
file.write_text(file.read_text().replace("return STEP", "return -STEP"))
"""
    assert package.run(edit + GAME) == "2 compiled"
    assert package.run(GAME) == "0 compiled"


def test_a_damaged_file_is_replaced(package):
    package.run(GAME)
    [file] = package.folder.rglob("*.nbc")
    whole = file.read_bytes()
    for damaged in (whole[:1000], whole[:2048] + bytes(1024) + whole[3072:]):
        file.write_bytes(damaged)
        assert package.run(GAME) == "2 compiled"
    assert package.run(GAME) == "2 loaded"


def test_shipped_code_is_loaded_anywhere_and_without_its_source(package, tmp_path):
    package.write("rehearsal", "from .caller import forward\nrehearsal(lambda: forward(1))")
    ship = """
        import compileall
        from gamepath._compile import shipping, store
        shipping.compile_for_shipping(store.SHIPPED)
        compileall.compile_dir("gamepath", legacy=True, quiet=1)
    """
    package.run(ship, NUMBA_CACHE_DIR=tmp_path / "builder", NUMBA_BOUNDSCHECK="1")
    for source in list(package.folder.rglob("*.py")):
        source.unlink()
    package.folder = package.folder.parent.rename(tmp_path / "jeu vidéo") / "gamepath"
    assert package.run(GAME) == "2 loaded"


def test_files_go_after_a_month_unused(package):
    package.run(GAME)
    [used] = package.folder.rglob("*.nbc")
    ages = {used.name: 90, "recent.nbc": 20, "old.nbc": 40, "not-ours.pyc": 90}
    for name, days in ages.items():
        used.with_name(name).touch()
        os.utime(used.with_name(name), (time.time() - days * DAY,) * 2)
    assert package.run(GAME + "forward(1.5)") == "2 loaded"
    assert [name for name in ages if not used.with_name(name).exists()] == ["old.nbc"]


@pytest.mark.skipif(sys.platform != "linux", reason="XDG_CACHE_HOME is for Linux")
def test_an_install_that_cannot_be_written_falls_back_on_home_and_then_warns(package, tmp_path):
    blocked = package.folder / "__pycache__"
    blocked.touch()  # A file in the way stops even root.
    assert package.run(GAME, XDG_CACHE_HOME="", HOME=tmp_path) == "2 compiled"
    assert package.run(GAME, XDG_CACHE_HOME=tmp_path / ".cache") == "2 loaded"
    said = package.run(GAME, XDG_CACHE_HOME=blocked)
    assert said.startswith("2 compiled") and "set NUMBA_CACHE_DIR" in said


def test_numbas_switch_for_debuggers_is_named(package):
    assert package.run(GAME, NUMBA_DISABLE_JIT="1").endswith("unset NUMBA_DISABLE_JIT\n")


def test_shipped_code_fits_other_releases_of_macos_and_other_processors_of_a_kind():
    def shipped(triple, cpu="apple-m1"):
        return target.usable_targets(triple, cpu, "+neon")[-1]

    assert shipped("arm64-apple-darwin24.3.0") == shipped("arm64-apple-darwin25.0.0", "apple-m4")
    assert shipped("arm64-apple-darwin24.3.0") != shipped("x86_64-apple-darwin24.3.0")
    assert "x86-64-v2" in shipped("x86_64-pc-windows-msvc")
    assert "generic" in shipped("aarch64-pc-windows-msvc")


@pytest.mark.parametrize(
    "setting",
    ["numba.__version__", "llvmlite.__version__", "numpy.__version__", "numba.config.BOUNDSCHECK"],
)
def test_other_tools_get_other_code(setting, monkeypatch):
    before = target.usable_targets("x86_64-unknown-linux-gnu", "znver3", "")
    monkeypatch.setattr(
        setting, "99.0.0" if "version" in setting else not target.numba.config.BOUNDSCHECK
    )
    after = target.usable_targets("x86_64-unknown-linux-gnu", "znver3", "")
    assert not any(code in before for code in after)
