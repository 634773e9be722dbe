"""Timing and Markdown for the suites."""

import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

PAGE = Path(__file__).parents[1] / "docs" / "performance.md"


class SkippedError(Exception):
    """A suite lacks its input. Its block in the docs stays as it is."""


def timed(ask: Callable[..., Any], questions: Sequence[Any]) -> tuple[float, list[Any]]:
    """The mean seconds that `ask(*question)` takes, and the answers."""
    began = time.perf_counter()
    answers = [ask(*question) for question in questions]
    return (time.perf_counter() - began) / len(questions), answers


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
