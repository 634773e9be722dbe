"""Orders that have targets: go_to, chase, flee and keep_range."""

from collections.abc import Iterable, Sized
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from gamepath.crowd.checks import as_position
from gamepath.crowd.codes import GO_TO
from gamepath.errors import InvalidValueError, LimitError
from gamepath.level.bodies import is_body

MAX_TARGETS = 10_000


@dataclass(eq=False, slots=True)
class Seeking:
    """An order that an agent can share with a party.

    Attributes:
        given: The list of targets that the game gave, or None if it gave just one.
        targets: The things and the points that it stood for then.
    """

    kind: int
    given: Any
    targets: list[Any]
    stop_at: float = 0.0
    keep_off: float = 0.0
    formation: Any = None  # For one of a group: what the whole group was told.

    @classmethod
    def of(cls, kind: int, given: Any, stop_at: float, keep_off: float) -> Seeking:
        name = "goal" if kind == GO_TO else "target"
        if not is_several(given):
            return cls(kind, None, [as_target(given, name)], stop_at, keep_off)
        targets = as_targets(given, name)
        return cls(kind, given if isinstance(given, Sized) else (), targets, stop_at, keep_off)


def is_several(given: Any) -> bool:
    """Whether this is a list of targets, and not one thing or one point."""
    if type(given) in (tuple, list) and len(given) == 2 and type(given[0]) in (float, int):
        return False
    if is_body(given) or isinstance(given, str | bytes | dict) or not isinstance(given, Iterable):
        return False
    if isinstance(given, np.ndarray):
        return given.ndim == 2
    return iter(given) is given or not any(isinstance(item, Real) for item in given)


def as_target(given: Any, name: str) -> Any:
    """A thing as it is, once its position has been checked, or else a point."""
    point = as_position(given, name)
    return given if type(given) is not tuple and is_body(given) else point


def as_targets(given: Iterable[Any], name: str) -> list[Any]:
    items = list(given)
    if not items:
        raise InvalidValueError(f"the list of {name}s is empty; give at least one")
    if len(items) > MAX_TARGETS:
        raise LimitError(f"an order takes at most {MAX_TARGETS:,} targets, not {len(items):,}")
    return [as_target(item, f"each {name}") for item in items]


def identities(targets: Iterable[Any]) -> tuple[Any, ...]:
    """Points are told apart by value, and things by identity."""
    return tuple([target if type(target) is tuple else id(target) for target in targets])
