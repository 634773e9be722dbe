"""What names and properties say about walls and costs."""

import math
import re
import reprlib
import unicodedata
from typing import Any, NamedTuple

from gamepath.errors import MapError
from gamepath.formats.options import Options, listed, suggestion
from gamepath.formats.tiled.model import Layer
from gamepath.formats.tiled.properties import Properties
from gamepath.grid.checks import MAX_COST, MIN_COST

_WALL_WORDS = re.compile(r"(wall|collision|obstacle|platform)s?|blocked|solid")
_NOT_WALL_WORDS = {"no", "non", "background"}
_LOOSE_WORDS = re.compile(r"(coin|gem|item|pickup|ladder|spawn|player)s?|enemy|enemies")
_IDLE_WORDS = re.compile(r"(layer|level|point|start|position|location|sprite|object|tile)s?")
_WORD_BREAKS = re.compile(
    r"(?<=[a-z])(?=[A-Z][a-z])|(?<=[a-z]{2})(?=[A-Z]{2})|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})"
)
_WALL_PROPERTIES = {"collides": True, "solid": True, "blocked": True, "walkable": False}
_TRUTHS = {
    **dict.fromkeys(("true", "yes", "on", "y", "1", "1.0"), True),
    **dict.fromkeys(("false", "no", "off", "n", "0", "0.0"), False),
}


class Mark(NamedTuple):
    """One reason why a map has the walls and costs that it has.

    Attributes:
        layer: The layer's name, after those of its groups. In a text map, a character.
        effect: "wall", "reopen", "floor" or "cost".
        why: The name, property or option that has this effect.
        cost: The cost, for that effect.
    """

    layer: str
    effect: str
    why: str
    cost: float | None = None


class Effect(NamedTuple):
    """What a tile or an object does to the cells under it. Each `why` is empty if it does not."""

    why_wall: str = ""
    why_reopens: str = ""
    why_cost: str = ""
    cost: float = 1.0


class LayerRule:
    """How one layer's tiles and objects are to be taken."""

    def __init__(self, layer: Layer, options: Options) -> None:
        self.is_floor = any(_is_named(layer, name) for name in options.floor or ())
        self._properties = _folded(layer.properties)
        self._cost = _given_cost(layer, options)
        is_exempt = _is_exempt(layer)
        self._finds_walls = options.walls is None and not is_exempt
        self._shapes_block = self._finds_walls and not any(map(_is_loose_name, layer.path))
        self.why_wall = ""
        if self._finds_walls and layer.kind != "imagelayer":
            if any(map(is_wall_name, layer.path)):
                self.why_wall = "the layer name"
            elif name := _wall_property(self._properties):
                self.why_wall = f"the layer property {name}"
        elif any(_is_named(layer, name) for name in options.walls or ()) and not is_exempt:
            self.why_wall = "walls="

    def effect(self, properties: Properties, has_collision_shapes: bool, whose: str) -> Effect:
        """The effect of a tile or an object with these properties."""
        own = _folded(properties)
        why_wall = self.why_wall
        if not why_wall and self._finds_walls and (name := _wall_property(own)):
            why_wall = f"the {whose} property {name}"
        why_reopens = ""
        if not why_wall and _truth((self._properties | own).get("walkable")):
            why_reopens = f"the {whose if 'walkable' in own else 'layer'} property walkable"
        if not why_wall and has_collision_shapes and self._shapes_block:
            why_wall = "collision shapes"
        if self._cost:
            return Effect(why_wall, why_reopens, "costs=", self._cost)
        for holder, found in ((whose, own), ("layer", self._properties)):
            if cost := _cost(found.get("cost")):
                return Effect(why_wall, why_reopens, f"the {holder} property cost", cost)
        return Effect(why_wall, why_reopens)


def is_wall_name(name: str) -> bool:
    """Whether a layer of this name is one of walls.

    >>> is_wall_name("Stone Walls 2"), is_wall_name("Wall shadows")
    (True, False)
    """
    words = [word for word in words_of(name) if word not in ("layer", "level")]
    return bool(words and _WALL_WORDS.fullmatch(words[-1]) and _NOT_WALL_WORDS.isdisjoint(words))


def _is_loose_name(name: str) -> bool:
    """Whether a layer of this name holds things that move or are picked up.

    >>> _is_loose_name("Enemy spawn points"), _is_loose_name("Enemy base")
    (True, False)
    """
    words = [word for word in words_of(name) if not _IDLE_WORDS.fullmatch(word)]
    return bool(words and _LOOSE_WORDS.fullmatch(words[-1]))


def _is_exempt(layer: Layer) -> bool:
    return _truth(_folded(layer.properties).get("collides")) is False


def check_layer_names(layers: list[Layer], options: Options) -> None:
    names = [name for layer in layers for name in layer.path]
    for option, given in (
        ("walls", options.walls),
        ("floor", options.floor),
        ("costs", options.costs),
    ):
        for name in given or ():
            kinds = {layer.kind for layer in layers if _is_named(layer, name)}
            if not kinds:
                raise MapError(
                    f"{option}= names {name!r}, and there is no such layer."
                    f"{suggestion(name, names)} Its layers are: {listed(names)}"
                )
            if kinds == {"imagelayer"}:
                raise MapError(
                    f"{option}= names {name!r}, a mere picture; name a tile or object layer"
                )
    for name in options.walls or ():
        if all(_is_exempt(layer) for layer in layers if _is_named(layer, name)):
            raise MapError(
                f"walls= names {name!r}, but its property collides is false; drop one of them"
            )


def _key(name: str) -> str:
    return unicodedata.normalize("NFC", name).strip().casefold()


def _depth_named(layer: Layer, name: str) -> int:
    """How deep in a layer's path a name, or a path such as "Group/Layer", matches; 0 if not."""
    path = [_key(part) for part in layer.path]
    depths = range(len(path), 0, -1)
    return next((n for n in depths if _key(name) in (path[n - 1], "/".join(path[:n]))), 0)


def _is_named(layer: Layer, name: str) -> bool:
    return _depth_named(layer, name) > 0


def _given_cost(layer: Layer, options: Options) -> float | None:
    """The cost given for a layer, or else for its innermost group that has one."""
    name = max(options.costs, key=lambda name: _depth_named(layer, name), default=None)
    return options.costs[name] if name is not None and _is_named(layer, name) else None


def words_of(name: str) -> list[str]:
    spaced = _WORD_BREAKS.sub(" ", name)
    return re.findall(r"[^\W\d_]+", spaced.casefold())


def _folded(properties: Properties) -> Properties:
    return {name.strip().casefold(): value for name, value in properties.items()}


def _truth(value: Any) -> bool | None:
    if isinstance(value, str):
        return _TRUTHS.get(value.strip().casefold())
    return bool(value) if isinstance(value, int | float) else None


def _wall_property(properties: Properties) -> str:
    for name, blocks in _WALL_PROPERTIES.items():
        value = properties.get(name, "")
        if _truth(value) is blocks:
            return name
        if _truth(value) is None and isinstance(value, str) and value.strip():
            raise MapError(
                f"the property {name} is {reprlib.repr(value)}, which is neither true nor false; "
                "make it a bool, or name the wall layers with walls="
            )
    return ""


def _cost(value: Any) -> float | None:
    """A property's value as a cost, or None if it is no number."""
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return None
    try:
        cost = float(value)
    except OverflowError:
        cost = math.inf
    except ValueError:
        if not re.fullmatch(r"\s*\d+,\d+\s*", str(value)):
            return None
        cost = math.nan  # A decimal comma, or thousands?
    if not MIN_COST <= cost <= MAX_COST:
        raise MapError(
            f"the property cost is {reprlib.repr(value)}; make it a number above 0 such as 2.5, "
            "or rename it if it is not the cost of walking there"
        )
    return cost
