"""What machine code is made for: a system, a processor, and the versions of the tools."""

import re
import sys

import llvmlite
import numba
import numpy as np
from llvmlite.binding import get_process_triple


def system(triple: str) -> str:
    """LLVM's name for a system, less the release that it ends with on macOS and the BSDs."""
    return re.sub(r"(darwin|macosx|bsd)[\d.]+", r"\1", triple)


def portable_cpu(triple: str) -> str:
    """The processor that shipped code is compiled for. NumPy asks as much of a player's.

    `platform.machine` will not do: an x64 Python on ARM Windows reports the ARM processor.
    """
    return "x86-64-v2" if triple.startswith("x86_64") else "generic"


def portable_settings() -> dict[str, str]:
    """The environment in which numba compiles code that is fit to ship."""
    return {
        "NUMBA_CPU_NAME": portable_cpu(get_process_triple()),
        "NUMBA_CPU_FEATURES": "",
        "NUMBA_DISABLE_INTEL_SVML": "1",
    }


def usable_targets(triple: str, cpu: str, features: str) -> list[tuple[object, ...]]:
    """All that this process can run. The first is what it compiles for."""
    tools = (
        sys.implementation.cache_tag + getattr(sys, "abiflags", ""),
        numba.__version__,
        llvmlite.__version__,
        np.__version__.split(".")[:2],  # numba heeds no more of it.
        bool(numba.config.BOUNDSCHECK),
        int(numba.config.OPT),
    )
    processors = (cpu, features), (portable_cpu(triple), "")
    return [(system(triple), *processor, *tools) for processor in processors]
