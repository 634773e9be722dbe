"""Typed access to the fields of a Tiled document, whose values may be anything."""

import reprlib
from collections.abc import Collection
from typing import Any

from gamepath.errors import MapError

MAX_NUMBER = 2**32
MAX_DEPTH = 50


class Node:
    """An object of a document. XML has numbers as strings, so those pass for numbers."""

    __slots__ = ("fields",)

    def __init__(self, fields: Any) -> None:
        if not isinstance(fields, dict):
            raise MapError(f"{reprlib.repr(fields)} is where an object should be; {SAVE_AGAIN}")
        self.fields: dict[str, Any] = fields

    def __contains__(self, key: str) -> bool:
        return self.fields.get(key) is not None

    def text(self, key: str, default: str = "") -> str:
        value = self.fields.get(key)
        if value is not None and not isinstance(value, str):
            raise self._wrong(key, "text")
        return value or default

    def choice(self, key: str, choices: Collection[str], default: str = "") -> str:
        value = self.text(key, default).strip().lower()
        if value not in choices:
            raise self._wrong(key, "one of " + ", ".join(filter(None, choices)))
        return value

    def number(self, key: str, default: float | None = 0.0) -> float:
        """A field as a float. It must be there if the default is None."""
        value: Any = self.fields.get(key, default)
        try:
            if abs(number := float(value)) <= MAX_NUMBER:
                return number
        except TypeError, ValueError, OverflowError:
            pass
        raise self._wrong(key, f"a number within {MAX_NUMBER:,} of 0")

    def integer(self, key: str, default: int | None = 0, *, least: int = -MAX_NUMBER) -> int:
        """A field as an int. It must be there if the default is None."""
        number = self.number(key, default)
        if number % 1 or number < least:
            raise self._wrong(key, "a whole number" + (f", {least} or more" if least >= 0 else ""))
        return int(number)

    def flag(self, key: str, default: bool = False) -> bool:
        value = str(self.fields.get(key, default)).lower()
        if value not in ("0", "1", "false", "true"):
            raise self._wrong(key, "true or false")
        return value in ("1", "true")

    def child(self, key: str) -> Node:
        return Node(self.fields.get(key) or {})

    def children(self, key: str) -> list[Node]:
        value = self.fields.get(key) or []
        if not isinstance(value, list):
            raise self._wrong(key, "a list")
        return [Node(item) for item in value]

    def _wrong(self, key: str, wanted: str) -> MapError:
        found = reprlib.repr(self.fields[key]) if key in self.fields else "missing"
        return MapError(f"{key} is {found}, and must be {wanted}; {SAVE_AGAIN}")


SAVE_AGAIN = "mend the file, or save it again from Tiled"


def deeper(depth: int) -> int:
    """One more level of nesting, if that is within reason."""
    if depth >= MAX_DEPTH:
        raise MapError(f"groups or properties are nested over {MAX_DEPTH} deep; flatten them")
    return depth + 1
