"""Playing every rehearsal, with worker processes on all cores for what must be compiled."""

import contextlib
import functools
import importlib
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence

from gamepath._compile import store
from gamepath._compile.cache import KernelCache
from gamepath._compile.kernels import all_kernels
from gamepath._compile.rehearsals import all_rehearsals

# Each takes seconds to start and hundreds of megabytes, and more would find nothing left to claim.
_MOST_WORKERS = 8
_REPORT_SECONDS = 0.2


def rehearse_all(modules: Sequence[str], on_progress: Callable[[float], object]) -> None:
    """Load the kernels of these modules. Workers start only if some code is not on disk."""
    for module in modules:
        importlib.import_module(module)
    progress: _Progress | None = None

    def on_miss() -> None:
        nonlocal progress
        if progress is None:
            progress = _Progress(on_progress)
            if _can_use_workers():
                _run_workers(modules, progress.report)
        # What the workers leave is compiled here, where an error has its true traceback.
        progress.report()

    KernelCache.on_miss = on_miss
    try:
        for rehearsal in all_rehearsals:
            rehearsal()
    finally:
        KernelCache.on_miss = None
    if progress:
        on_progress(1.0)


def same_imports() -> dict[str, str]:
    """The environment in which another process imports the very modules that this one does."""
    return {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}


class _Progress:
    """Reports the share that has been saved, of the kernels that had no code at first."""

    def __init__(self, on_progress: Callable[[float], object]) -> None:
        self._on_progress = on_progress
        self._total = self._count_missing() + 1  # The last step is to load them.
        self._done = -1

    def report(self) -> None:
        done = self._total - 1 - self._count_missing()
        if done > self._done:
            self._done = done
            self._on_progress(done / self._total)

    @staticmethod
    def _count_missing() -> int:
        saved = {name.rpartition("-")[0] for name in store.names()}
        return sum(
            not kernel.overloads and saved.isdisjoint(kernel._cache.stems) for kernel in all_kernels
        )


def _can_use_workers() -> bool:
    """A frozen game's executable is not Python, and workers hand their code over in files."""
    return bool(sys.executable) and not getattr(sys, "frozen", False) and store.can_save()


def _run_workers(modules: Sequence[str], report: Callable[[], None]) -> None:
    """Return when all have finished, or one has failed."""
    start = functools.partial(
        subprocess.Popen,
        stdin=subprocess.PIPE,
        env=os.environ | same_imports(),
        start_new_session=True,  # Ctrl+C is for this process, which then ends the workers.
    )
    report()
    with tempfile.TemporaryDirectory() as claims, contextlib.ExitStack() as running:
        workers = []
        for number in range(min(os.process_cpu_count() or 1, _MOST_WORKERS)):
            command = [sys.executable, "-P", "-m", f"{__package__}.worker", claims, str(number)]
            workers.append(running.enter_context(start([*command, *modules])))
            running.callback(workers[-1].kill)
        while None in (codes := [worker.poll() for worker in workers]) and not any(codes):
            time.sleep(_REPORT_SECONDS)
            report()
