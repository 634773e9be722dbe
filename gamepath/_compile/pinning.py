"""Calling a kernel without working out its arguments' types each time."""

from collections.abc import Callable
from typing import Any


def pinned[**Arguments, Result](kernel: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """For Python to call a kernel that always gets the same types, as nothing then checks them.

    With tuples of arrays for arguments, finding their types is most of a short call's time.
    """
    entry_point: Any = None

    def call(*arguments: Arguments.args, **named: Arguments.kwargs) -> Result:
        nonlocal entry_point
        if entry_point:
            return entry_point(*arguments)  # type: ignore[no-any-return]
        result = kernel(*arguments, **named)
        if len(compiled := getattr(kernel, "overloads", {})) == 1:
            entry_point = next(iter(compiled.values())).entry_point
        return result

    return call
