"""Gathering the compiled code that a wheel or a frozen game brings with it."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from gamepath._compile import store
from gamepath._compile.kernels import all_kernels
from gamepath._compile.parallel import same_imports
from gamepath._compile.target import portable_settings


def compile_for_shipping(folder: Path) -> None:
    """Fill a folder with code for any processor of this kind, reusing what is saved."""
    shutil.rmtree(folder, ignore_errors=True)
    settings = {name: text for name, text in os.environ.items() if _is_harmless(name)}
    program = (
        "import sys, pathlib, gamepath.precompile, gamepath._compile.shipping as shipping;"
        "gamepath.precompile.precompile(); shipping.copy_loaded_code(pathlib.Path(sys.argv[1]))"
    )
    # numba reads its settings when it is imported, so this takes a new process.
    subprocess.run(
        [sys.executable, "-P", "-c", program, folder],
        env=settings | portable_settings() | same_imports(),
        check=True,
    )


def copy_loaded_code(folder: Path) -> None:
    """Copy the portable code of the kernels that this process has loaded."""
    for kernel in all_kernels:
        for signature in kernel.overloads:
            name = kernel._cache.file_names(signature)[-1]
            contents = store.read(name)
            if contents is None:
                raise FileNotFoundError(f"the code of {kernel.__name__} was not saved as {name}")
            store.write_to(folder, name, contents)


def _is_harmless(variable: str) -> bool:
    """A builder's own settings, such as bounds checks, would make code that no player looks for."""
    return variable == "NUMBA_CACHE_DIR" or not variable.startswith("NUMBA_")
