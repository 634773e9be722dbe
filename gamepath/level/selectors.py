"""Selectors: the one way to say "these things of the map"."""

import difflib
import fnmatch
import functools
import reprlib
import unicodedata
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any

import numpy as np

from gamepath.errors import InvalidTypeError

type Selector = str | Callable[[Any], object]
type Selectors = Selector | Iterable[Selector]


def as_selectors(value: Any, option: str) -> tuple[Selector, ...]:
    """A name, a function or a list of them, as a tuple."""
    if isinstance(value, str) or callable(value):
        return (value,)
    if np.iterable(value) and not isinstance(value, Mapping):
        selectors = tuple(value)
        if all(isinstance(each, str) or callable(each) for each in selectors):
            return selectors
    raise InvalidTypeError(
        f"{option} must be a name, a function or a list of them, not {reprlib.repr(value)}"
    )


def folded(name: str) -> str:
    """A name as it is compared: in lower case, and without spaces round it."""
    return unicodedata.normalize("NFC", name).strip().casefold()


@functools.lru_cache(maxsize=4096)
def name_matches(pattern: str, name: str) -> bool:
    """Whether a name fits a pattern, in which only `*` is special.

    >>> name_matches("*_blocking", "Trees_Blocking"), name_matches("[a]?", "ab")
    (True, False)
    """
    literal = folded(pattern).replace("[", "[[]").replace("?", "[?]")
    return fnmatch.fnmatchcase(folded(name), literal)


def suggestion(name: str, names: Collection[str]) -> str:
    """A question that offers the nearest of some names, or nothing if none is near."""
    spelled = {other.casefold(): other for other in names}
    nearest = difflib.get_close_matches(name.casefold(), spelled, n=1, cutoff=0.5)
    return f" Did you mean {spelled[nearest[0]]!r}?" if nearest else ""


def listed(names: Collection[str], most: int = 20) -> str:
    """Names for a message, each once."""
    quoted = [repr(name[:80]) for name in dict.fromkeys(names)]
    more = f" and {len(quoted) - most} more" if len(quoted) > most else ""
    return ", ".join(quoted[:most]) + more or "none"
