"""Timing and Markdown for the suites."""

import os
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from statistics import geometric_mean
from typing import Any, NamedTuple

PAGE = Path(__file__).parents[1] / "docs" / "performance.md"
# On a busy machine, set BENCH_CPU_TIME=1 to count only the time that this process runs.
clock = time.process_time if os.environ.get("BENCH_CPU_TIME") else time.perf_counter


class SkippedError(Exception):
    """A suite lacks its input. Its block in the docs stays as it is."""


def timed(ask: Callable[..., Any], questions: Sequence[Any] = ((),)) -> tuple[float, list[Any]]:
    """The mean seconds that `ask(*question)` takes, and the answers. The default is one call."""
    began = clock()
    answers = [ask(*question) for question in questions]
    return (clock() - began) / len(questions), answers


class Race(NamedTuple):
    """The seconds that a peer and gamepath take for the same work."""

    peer: float
    ours: float

    @property
    def ratio(self) -> float:
        return self.peer / self.ours


def race(
    peer: Callable[..., Any],
    ours: Callable[..., Any],
    questions: Sequence[Any] = ((),),
    rounds: int = 3,
) -> Race:
    """Time both on the same questions, in turns. Each side's best round counts."""
    return best_race(
        Race(timed(peer, questions)[0], timed(ours, questions)[0]) for _ in range(rounds)
    )


def best_race(rounds: Iterable[Race]) -> Race:
    """Each side's best time in some rounds of one race."""
    return Race(*map(min, zip(*rounds, strict=True)))


def mean_race(races: Iterable[Race]) -> Race:
    """The geometric mean of some races."""
    return Race(*map(geometric_mean, zip(*races, strict=True)))


def race_table(rows: Iterable[tuple[str, str, Race, float | None]]) -> str:
    """The table for rows of the work, the peer's name, the race, and any speed-up to be reached."""
    lines = [
        [
            *(work, peer, duration(result.peer), duration(result.ours), times(result.ratio)),
            "" if target is None else verdict(f"{target:g}×", result.ratio >= target),
        ]
        for work, peer, result, target in rows
    ]
    return table(["Work", "Peer", "Its time", "gamepath", "Speed-up", "Target"], lines)


def duration(seconds: float) -> str:
    """A time, in the unit that suits it."""
    unit, size = ("s", 1) if seconds >= 1 else ("ms", 1e-3) if seconds >= 1e-3 else ("µs", 1e-6)
    return f"{figure(seconds / size)} {unit}"


def figure(number: float) -> str:
    """A number to two digits or more."""
    return f"{number:,.0f}" if number >= 10 else f"{number:.1f}" if number >= 1 else f"{number:.2f}"


def times(ratio: float) -> str:
    """A ratio."""
    return f"{figure(ratio)}×"


def verdict(target: str, is_met: bool) -> str:
    """A target, and whether it holds."""
    return f"{target}: {'met' if is_met else '**missed**'}"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """A Markdown table with all but its first column to the right."""
    lines = [header, ["---"] + ["---:"] * (len(header) - 1), *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
