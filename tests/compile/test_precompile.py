"""Rehearsals, and compiling on several cores."""

import subprocess
import sys
import threading
from pathlib import Path

import pytest

import gamepath
from gamepath._compile.rehearsals import Rehearsal

# One worker cannot finish `first` until another has got past it and compiled `second`.
KERNELS = """
    import os, pathlib, time
    import numpy as np
    from numba import int64
    from numba.core import event
    from gamepath._compile.handle import handle_to

    class Log(event.Listener):
        def on_start(self, event):
            name = event.data["dispatcher"].__name__
            if name in ("first", "second", "shared", "bound"):
                pathlib.Path(f"{name}.{os.getpid()}").touch()
            deadline = time.time() + 60
            while name == "first" and time.time() < deadline:
                if any(pathlib.Path().glob("second.*")):
                    break
                time.sleep(0.05)
        def on_end(self, event):
            pass
    event.register("numba:compile", Log())

    @kernel
    def shared(x: int) -> int:
        return x + 1

    @kernel
    def first(row, x: int, step: int = 1) -> tuple[int, float]:
        row[0] = shared(x) + step
        return x, 0.5

    @kernel(nogil=True)
    def second(row, x: int) -> int:
        return row[0] + shared(x)

    @allocating_kernel
    def bound(handle, x: int) -> int:
        return handle.contents[0][0] + x

    @rehearsal
    def play():
        row = np.zeros(1, np.int64)
        x, _ = first(row, 3)
        assert second(row, x) == 9
        handle = handle_to((row,))
        handle.bind(bound, int64)
"""
PRECOMPILE = """
    import os
    from gamepath.precompile import precompile
    os.process_cpu_count = lambda: 2
    shares = []
    precompile(shares.append)
    print(os.getpid(), *shares)
"""


def test_workers_share_one_rehearsal_and_compile_nothing_twice(package):
    package.write("things", KERNELS)
    said = package.run(PRECOMPILE)
    assert "Traceback" not in said, said
    parent, *shares = said.split()
    shares = [float(share) for share in shares]
    assert shares == sorted(set(shares)) and (shares[0], shares[-1]) == (0, 1) and len(shares) > 2
    logs = [file.name.split(".") for file in package.folder.parent.glob("*.*")]
    assert sorted(name for name, _ in logs) == ["bound", "first", "second", "shared"]
    compiled_by = dict(logs)
    assert compiled_by["first"] != compiled_by["second"] and parent not in compiled_by.values()
    assert package.run(PRECOMPILE).isdecimal()  # There was no progress to report.


def test_what_a_killed_worker_leaves_is_compiled_without_it(package):
    dies = """
        import os, sys
        if sys.argv[0].endswith("worker.py"):
            os._exit(9)

        @kernel
        def answer() -> int:
            return 42

        rehearsal(lambda: print(answer()))
    """
    package.write("things", dies)
    assert package.run(PRECOMPILE).startswith("42\n")


def test_workers_end_when_the_game_does(package):
    endless = """
        import os, pathlib, sys, time

        @kernel
        def answer() -> int:
            return 42

        @rehearsal
        def play():
            if sys.argv[0].endswith("worker.py"):
                pathlib.Path("started").touch()
                time.sleep(60)
                print("A worker outlived the game.", flush=True)
            answer()
    """
    game = """
        import os
        from gamepath.precompile import precompile
        import threading, time
        threading.Thread(target=precompile, args=[lambda share: None]).start()
        while not os.path.exists("started"):
            time.sleep(0.05)
        os._exit(0)
    """
    package.write("things", endless)
    # This returns only when the workers, which share the game's output, have ended too.
    assert package.run(game, TMPDIR=package.folder) == ""


def test_a_kernel_can_let_other_threads_run(package):
    spin = """
        @kernel(nogil=True)
        def count(state, limit):
            for _ in range(limit):
                state[0] = (state[0] * 5 + 1) % state[1]
    """
    game = """
        import os, threading, time, numpy as np
        from gamepath.spin import count
        state = np.array([0, 1_000_003])
        count(state, 0)
        threading.Thread(target=count, args=(state, 10**10)).start()
        time.sleep(0.2)
        print(threading.active_count(), flush=True)
        os._exit(0)
    """
    package.write("spin", spin)
    assert package.run(game) == "2"


def test_a_second_thread_waits_for_a_rehearsal_which_plays_once():
    events, has_begun = [], threading.Event()

    def play():
        rehearse()
        has_begun.set()
        second.join(timeout=0.2)
        events.append("played")

    rehearse = Rehearsal(play)
    second = threading.Thread(target=lambda: (has_begun.wait(), rehearse(), events.append("left")))
    second.start()
    rehearse()
    second.join()
    assert events == ["played", "left"]


def test_a_rehearsal_that_was_interrupted_plays_again():
    divisors = [1, 0]
    rehearse = Rehearsal(lambda: 1 / divisors.pop())
    with pytest.raises(ZeroDivisionError):
        rehearse()
    rehearse()
    assert divisors == []


def test_rehearsals_reach_every_kernel_and_need_no_arcade():
    program = """
import sys
from gamepath.precompile import precompile
from gamepath._compile.fingerprint import classes_in, definitions_reached
from gamepath._compile.kernels import all_kernels
precompile()
print(*{"arcade", "PIL"} & set(sys.modules))
import gamepath.arcade, gamepath.cli
called = [kernel for kernel in all_kernels if kernel.overloads]
arguments = classes_in(tuple(tuple(kernel.overloads) for kernel in called))
reached = definitions_reached(*called, *arguments)
print(*(f"{each.__module__}.{each.__name__}" for each in all_kernels if each not in reached))
"""
    root = Path(gamepath.__file__).parents[1]
    output = subprocess.check_output([sys.executable, "-c", program], cwd=root, text=True)
    assert output.split() == []
