"""Selectors in a text map, where a name is a character."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from gamepath.errors import MapError
from gamepath.formats.things import Thing
from gamepath.level.map_data import Selection
from gamepath.level.patches import Mask, distinct
from gamepath.level.selectors import Selector

type Codes = NDArray[np.unsignedinteger]


class TextAreas:
    """The `MapAreas` of a text map: its [y, x] code points, and the characters of its walls."""

    def __init__(self, codes: Codes, walls: str) -> None:
        self.codes: Codes = codes.astype(np.min_scalar_type(codes.max()))
        self.walls = walls

    def select(self, selectors: tuple[Selector, ...]) -> Selection:
        cells = among(self.codes, characters_of(self.codes, filter(self.knows, selectors), "area"))
        return Selection(cells, among(self.codes, self.walls) & ~cells)

    def knows(self, selector: Selector) -> bool:
        if isinstance(selector, str):
            return len(selector) == 1 and bool(among(self.codes, selector).any())
        return bool(characters_of(self.codes, [selector], "area"))

    def names(self) -> list[str]:
        return _present(self.codes)


def characters_of(codes: Codes, selectors: Iterable[Selector], option: str) -> str:
    """The characters that an option stands for. A function is asked about each that is there."""
    found: list[str] = []
    for selector in selectors:
        if not isinstance(selector, str):
            things = (Thing(each, each, "", {}, id=ord(each)) for each in _present(codes))
            found += [thing.name for thing in things if selector(thing)]
        elif len(selector) == 1:
            found.append(selector)
        else:
            raise MapError(
                f"{option}= names {selector!r}, but a text map has no layers; "
                "name single characters"
            )
    return "".join(found)


def among(codes: Codes, characters: str) -> Mask:
    return np.isin(codes, [ord(character) for character in characters])


def _present(codes: Codes) -> list[str]:
    return [chr(code) for code in distinct(codes).tolist()]
