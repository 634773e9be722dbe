"""One of several processes that compile together, with no list of what there is to compile.

Only a call shows which types a kernel is needed for, so every worker plays the rehearsals. The
first to meet a kernel claims and compiles it. Another does not wait: it pretends that the call
returned, and *skims* the rest of that rehearsal for kernels that nobody has claimed. While it
skims it runs no kernel, as its data is not sound. It plays the rehearsal again later.
"""

import annotationlib
import functools
import importlib
import itertools
import os
import sys
import threading
import time
import typing
from collections.abc import Callable
from pathlib import Path
from typing import Any

from numba.core.bytecode import FunctionIdentity
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher

from gamepath._compile.cache import KernelCache
from gamepath._compile.kernels import all_kernels
from gamepath._compile.rehearsals import Rehearsal, all_rehearsals

_POLL_SECONDS = 0.02
_MOST_SKIPPED_CALLS = 1000  # A loop may be waiting for a result that never comes.


class _CannotSkim(BaseException):
    """Leaves a rehearsal, whatever that catches."""


class _Claims:
    """Which jobs have been taken and which are finished, as empty files in a shared folder."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def take(self, job: str) -> bool:
        try:
            (self._folder / job).touch(exist_ok=False)
        except FileExistsError:
            return False
        return True

    def finish(self, job: str) -> None:
        (self._folder / f"{job}.done").touch()

    def is_finished(self, job: str) -> bool:
        return (self._folder / f"{job}.done").exists()

    def wait_for_any(self, jobs: list[str]) -> None:
        while jobs and not any(map(self.is_finished, jobs)):
            time.sleep(_POLL_SECONDS)


class _Worker:
    def __init__(self, claims: _Claims) -> None:
        self._claims = claims
        self._skipped_calls = 0
        self._first_skipped = ""

    def play_all(self, rehearsals: dict[str, Rehearsal]) -> None:
        """Return when some worker has played each of these to its end without skimming."""
        while rehearsals:
            obstacles = {}
            for name, rehearsal in rehearsals.items():
                if not self._claims.is_finished(name):
                    if self._play(rehearsal):
                        self._claims.finish(name)
                    else:
                        obstacles[name] = self._first_skipped
            self._claims.wait_for_any(list(obstacles.values()))
            rehearsals = {name: rehearsals[name] for name in obstacles}

    def _play(self, rehearsal: Rehearsal) -> bool:
        self._skipped_calls = 0
        try:
            rehearsal.play()
        except _CannotSkim, Exception:
            if not self._skipped_calls:
                raise
        return not self._skipped_calls

    def call(self, kernel: Any, signature: Any, *arguments: Any) -> Any:
        """Run the kernel if that can be done without waiting for another worker."""
        if kernel.__module__.startswith(__package__):  # A handle's type is needed to skim.
            return self.compile(kernel, signature)(*arguments)
        job = self.compile_if_unclaimed(kernel, signature)
        if not self._skipped_calls:
            if job is None:
                return CPUDispatcher.compile(kernel, signature)(*arguments)
            self._first_skipped = job
        self._skipped_calls += 1
        if self._skipped_calls > _MOST_SKIPPED_CALLS:
            raise _CannotSkim
        return _placeholder(annotationlib.get_annotations(kernel.py_func).get("return"))

    def compile(self, kernel: Any, signature: Any) -> Any:
        """The kernel's entry point, even if that means waiting."""
        if job := self.compile_if_unclaimed(kernel, signature):
            self._claims.wait_for_any([job])
        return CPUDispatcher.compile(kernel, signature)

    def compile_if_unclaimed(self, kernel: Any, signature: Any) -> str | None:
        """See that the code gets made. Return the job's name if another worker is busy with it."""
        if signature in kernel.overloads or kernel._cache.read(signature):
            return None
        job: str = kernel._cache.file_names(signature)[0]
        if not self._claims.take(job):
            return None if self._claims.is_finished(job) else job
        try:
            CPUDispatcher.compile(kernel, signature)
        finally:
            self._claims.finish(job)
        return None


class _SharedKernel(CPUDispatcher):  # type: ignore[misc]
    """What every kernel becomes in a worker."""

    worker: _Worker

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        _, signature = self.fold_argument_types(
            [self.typeof_pyval(value) for value in arguments],
            {name: self.typeof_pyval(value) for name, value in keywords.items()},
        )
        bound = self._compiler.pysig.bind(*arguments, **keywords)
        bound.apply_defaults()
        return self.worker.call(self, tuple(signature), *bound.args)

    def compile(self, signature: Any) -> Callable[..., Any]:
        if global_compiler_lock.is_locked():  # A kernel that calls this one is being compiled.
            self.worker.compile(self, signature)
        else:  # It is being bound to a handle, and the rehearsal may never call it.
            self.worker.compile_if_unclaimed(self, signature)
        return functools.partial(self.worker.call, self, signature)


def _placeholder(annotation: Any) -> Any:
    """A value of the type that a kernel says that it returns."""
    if isinstance(annotation, typing.TypeAliasType):
        return _placeholder(annotation.__value__)
    if annotation is None:
        return None
    if annotation in (bool, int, float):
        return annotation()
    if typing.get_origin(annotation) is tuple:
        return tuple(map(_placeholder, typing.get_args(annotation)))
    raise _CannotSkim


def _exit_with_parent() -> None:
    """Nothing is sent to our standard input, but it closes when the parent ends."""
    # On Windows, loading a library can hang while standard input is being read, so read a copy.
    pipe = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    def watch() -> None:
        os.read(pipe, 1)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def main(claims: str, number: str, *modules: str) -> None:
    _exit_with_parent()
    for module in modules:
        importlib.import_module(module)
    # numba tells compiled functions apart by a counter, and we link code from several processes.
    FunctionIdentity._unique_ids = itertools.count((int(number) + 1) * 1_000_000)
    KernelCache.on_miss = lambda: None  # Only the parent speaks of the wait.
    _SharedKernel.worker = _Worker(_Claims(Path(claims)))
    for kernel in all_kernels:
        kernel.__class__ = _SharedKernel
    for rehearsal in all_rehearsals:
        rehearsal.is_done = True  # Each is played on its own, and not again inside another.
    rehearsals = [(f"rehearsal-{index}", each) for index, each in enumerate(all_rehearsals)]
    # Workers in different layers compile fewer of the same inlined helpers.
    _SharedKernel.worker.play_all(dict(rehearsals[:: -1 if int(number) % 2 else 1]))


if __name__ == "__main__":
    main(*sys.argv[1:])
    os._exit(0)  # Taking LLVM's objects apart would be slow, and all files are written.
