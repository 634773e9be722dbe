"""Compile every kernel now, so that no later start has to: `python -m gamepath.precompile`."""

import importlib
import pkgutil
import sys
from collections.abc import Callable, Iterator

from gamepath._compile.parallel import rehearse_all

# These hold no kernels, and some need arcade, which is absent while a wheel is built.
_WITHOUT_KERNELS = {"__main__", "_compile", "_pyinstaller", "arcade", "cli", "precompile"}
_BAR_WIDTH = 30


def precompile(on_progress: Callable[[float], object] | None = None) -> None:
    """Load all of gamepath's machine code. Compile what is missing, on all cores, and save it.

    While it compiles, it calls `on_progress` with the share that is done, from 0 to 1. By default
    that draws a bar on the terminal. With nothing to compile, it is never called.
    """
    rehearse_all(list(_modules_in("gamepath")), on_progress or _draw_bar)


def _modules_in(package: str) -> Iterator[str]:
    for module in pkgutil.iter_modules(importlib.import_module(package).__path__):
        if package != "gamepath" or module.name not in _WITHOUT_KERNELS:
            yield f"{package}.{module.name}"
            if module.ispkg:
                yield from _modules_in(f"{package}.{module.name}")


def _draw_bar(share: float) -> None:
    if sys.stderr and sys.stderr.isatty():
        bar = ("#" * int(share * _BAR_WIDTH)).ljust(_BAR_WIDTH, ".")
        end = "\n" if share == 1 else ""
        print(
            f"\rCompiling gamepath [{bar}] {int(share * 100)}%",
            end=end,
            file=sys.stderr,
            flush=True,
        )
    elif sys.stderr and share in (0, 1):  # A log gets two lines in place of a bar.
        print("Compiled." if share else "Compiling gamepath...", file=sys.stderr, flush=True)


if __name__ == "__main__":
    precompile()
