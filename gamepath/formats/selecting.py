"""Which parts of a Tiled map a selector stands for."""

from collections.abc import Iterable
from typing import NamedTuple

from gamepath.errors import MapError, MapNotFoundError
from gamepath.formats.contents import Contents
from gamepath.formats.rules import truth
from gamepath.formats.things import Part
from gamepath.formats.tiled.model import Layer
from gamepath.level.selectors import Selector, listed, name_matches, suggestion

# A tile or an object that is picked out itself is nearer than any layer, however deep.
_ITSELF = 1000


class Match(NamedTuple):
    """The layers that a selector names, if any, and how nearly it names each of its parts."""

    layers: list[Layer]
    parts: dict[Part, int]


def match(contents: Contents, selector: Selector) -> Match:
    if not isinstance(selector, str):
        return Match([], {part: _ITSELF for part in contents.parts if selector(part.thing)})
    depths = {layer: depth for layer in contents.layers if (depth := _depth_named(layer, selector))}
    if depths:
        parts = {part: depth for layer, depth in depths.items() for part in contents.layers[layer]}
        return Match(list(depths), parts)
    return Match([], {part: _ITSELF for part in contents.parts if _is_called(part, selector)})


def checked_match(contents: Contents, selector: Selector, option: str) -> Match:
    """As `match`, but it is an error if an option's selector cannot mean what its user meant."""
    found = match(contents, selector)
    if (missing := contents.tiled_map.missing) and option == "walls" and not any(found):
        is_misspelled = isinstance(selector, str) and suggestion(selector, layer_names(contents))
        if not is_misspelled:  # It may well mean a property of the missing tiles.
            raise missing_tileset(missing[0])
    if isinstance(selector, str) and not found.layers and not found.parts:
        raise MapError(
            f"{option}= names {selector!r}, and no layer, object, class or property is so named."
            f"{suggestion(selector, all_names(contents))} "
            f"Its layers are: {listed(layer_names(contents))}"
        )
    if {layer.kind for layer in found.layers} == {"imagelayer"}:
        raise MapError(f"{option}= names {selector!r}, a mere picture; name a tile or object layer")
    return found


def missing_tileset(path: object) -> MapNotFoundError:
    return MapNotFoundError(
        f"its tileset {str(path)!r} is missing; put it there, or name the wall layers with "
        "walls=, which needs no tileset"
    )


def layer_names(contents: Contents) -> list[str]:
    return [name for layer in contents.layers for name in layer.path]


def all_names(contents: Contents) -> list[str]:
    """Every name that selects something: those of layers first."""
    others = (name for part in contents.parts for name in names_of(part))
    return list(dict.fromkeys([*layer_names(contents), *others]))


def names_of(part: Part) -> Iterable[str]:
    """The names that select a part where no layer has them."""
    yield from part.labels
    yield from (name for name, value in part.thing.properties.items() if truth(value))


def _is_called(part: Part, name: str) -> bool:
    return any(name_matches(name, own) for own in names_of(part))


def _depth_named(layer: Layer, name: str) -> int:
    """How deep in a layer's path a name, or a path such as "Group/Layer", matches; 0 if not."""
    for depth in range(len(layer.path), 0, -1):
        path = layer.path[:depth]
        if name_matches(name, path[-1]):
            return depth
        if "/" in name and name_matches(name, "/".join(part.strip() for part in path)):
            return depth
    return 0
