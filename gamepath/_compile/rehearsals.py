"""Rehearsals: small functions that call kernels, so that they are loaded before the first frame."""

import functools
import threading
from collections.abc import Callable

all_rehearsals: list[Rehearsal] = []

# Rehearsals call each other, so a lock for each could deadlock.
_lock = threading.RLock()


class Rehearsal:
    """Calling this runs `play` once in a process, and returns only when that has finished."""

    def __init__(self, play: Callable[[], object]) -> None:
        functools.update_wrapper(self, play)
        self.play = play
        self.is_done = False
        self._is_playing = False

    def __call__(self) -> None:
        if self.is_done:
            return
        with _lock:
            # A rehearsal that makes a Crowd is called again by that Crowd.
            if self.is_done or self._is_playing:
                return
            self._is_playing = True
            try:
                self.play()
                self.is_done = True
            finally:
                self._is_playing = False


def rehearsal(play: Callable[[], object]) -> Rehearsal:
    """Mark a function as a rehearsal, which `gamepath.precompile` will also find and run."""
    all_rehearsals.append(Rehearsal(play))
    return all_rehearsals[-1]
