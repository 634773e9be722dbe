"""Saving and loading the machine code of kernels.

numba's own cache will not do. It checks only a function's own file, so it loads stale code when
a callee changes; it reads no folder that it cannot write to; it runs damaged code; and it ties
code to the place of its source, which differs between the machine that builds and one that plays.
"""

import functools
import pickle
import sys
from collections.abc import Callable
from typing import Any, ClassVar

from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.runtime import rtsys
from numba.core.serialize import dumps

from gamepath._compile import store
from gamepath._compile.fingerprint import classes_in, fingerprint
from gamepath._compile.target import usable_targets

# Raise this when a change in this package alters the code or the files made from the same kernel.
_FORMAT = 1


class KernelCache(NullCache):  # type: ignore[misc]
    """One file for each signature of a kernel, named after all that can change its code."""

    # This is called before anything is compiled. It may have the code compiled elsewhere.
    on_miss: ClassVar[Callable[[], None] | None] = None

    def __init__(self, kernel: Any) -> None:
        self._kernel = kernel

    @functools.cached_property
    def stems(self) -> list[str]:
        """How the names of this kernel's files begin, for each target that this process can run."""
        code = fingerprint(self._kernel)
        targets = usable_targets(*self._kernel.targetctx.codegen().magic_tuple())
        return [
            f"{self._kernel.__name__}-{fingerprint(_FORMAT, code, target)[:16]}"
            for target in targets
        ]

    def file_names(self, signature: Any) -> list[str]:
        """The names under which code for these argument types may be saved, the best first."""
        types = fingerprint(str(signature), *classes_in(signature))[:16]
        return [f"{stem}-{types}{store.SUFFIX}" for stem in self.stems]

    def read(self, signature: Any) -> bytes | None:
        """The saved code for these argument types, if there is any."""
        return next(filter(None, map(store.read, self.file_names(signature))), None)

    def load_overload(self, signature: Any, context: Any) -> Any:
        # This much is quicker than `context.refresh`, which imports the whole compiler and scipy.
        rtsys.initialize(context)
        contents = self.read(signature)
        if contents is None:
            (KernelCache.on_miss or _explain_the_wait)()
            contents = self.read(signature)
        if contents is not None:
            return CompileResult._rebuild(context, *pickle.loads(contents))
        context.refresh()
        return None

    def save_overload(self, signature: Any, code: Any) -> None:
        if not code.library.has_dynamic_globals:  # Those are addresses in this process.
            store.write(self.file_names(signature)[0], dumps(code._reduce()))


@functools.cache
def _explain_the_wait() -> None:
    if sys.stderr and sys.stderr.isatty():
        print("gamepath is compiling for this machine, which can take a minute.", file=sys.stderr)
