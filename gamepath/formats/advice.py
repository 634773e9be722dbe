"""What to tell the maker of a map whose walls we cannot tell: rules to paste."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from gamepath.errors import MapError
from gamepath.formats import words
from gamepath.formats.contents import Contents
from gamepath.formats.rules import is_exempt, sense_of_layer, sense_of_part, truth
from gamepath.formats.selecting import layer_names, match
from gamepath.formats.tiled.model import ID_MASK, Layer
from gamepath.formats.words import Sense
from gamepath.level.selectors import listed

_MOST_LINES, _MOST_TRIED = 10, 24
# A rule that blocks more of the map than this leaves nothing to play on.
_MOST_BLOCKED = 0.95
_LIKELIEST_FIRST = (
    Sense.COLLISION,
    Sense.WALL,
    Sense.LIKE_WALL,
    Sense.UNKNOWN,
    Sense.GROUND,
    Sense.FOREGROUND,
    Sense.FLOOR,
)


def refusal(
    contents: Contents, cause: str, marked: Sequence[Layer] = (), doubted: Sequence[Layer] = ()
) -> MapError:
    """The error for a map whose walls are unclear.

    Args:
        marked: The layers that seem to block.
        doubted: Those that may block as well, or instead.
    """
    rules = dict(islice(_likely_rules(contents, marked, doubted), _MOST_TRIED))
    lines: list[str] = []
    for names, kind in rules.items():
        parts = [part for name in names for part in match(contents, name).parts]
        if len(lines) < _MOST_LINES and not any(is_exempt(part.layer) for part in parts):
            share = contents.under(parts, by_shapes=True).mean()
            if 0 < share <= _MOST_BLOCKED:
                value = names[0] if len(names) == 1 else list(names)
                lines.append(f"walls={value!r}  # {kind}; blocks {_percent(share)} of the map")
    lines += [*_floor_rules(contents), *_rule_by_number(contents)]
    return MapError(
        f"{cause}. Say what blocks with walls=, or call a layer 'Walls' in Tiled, or pass walls=[] "
        f"if it is open on purpose. Its layers are: {listed(layer_names(contents))}."
        + "".join(f"\n  {line}" for line in lines)
    )


def _likely_rules(
    contents: Contents, marked: Sequence[Layer], doubted: Sequence[Layer]
) -> Iterator[tuple[tuple[str, ...], str]]:
    """Lists of names for `walls`, the likeliest first, each with what it names."""
    for layers in (marked, [*marked, *doubted], doubted):
        if names := tuple(dict.fromkeys(layer.full_name for layer in layers)):
            yield names, "a layer" if len(names) == 1 else "these layers"
    senses = {layer: sense_of_layer(layer) for layer in contents.layers}
    parts = [part for part in contents.parts if part.has_extent]
    properties = Counter(
        name
        for part in parts
        for name, value in part.own.items()
        if truth(value) and isinstance(value, bool | str) and words.blocks(name, True) is not False
    )
    labels = Counter(
        label
        for part in parts
        if Sense.LOOSE not in (sense_of_part(part), senses[part.layer])
        for label in part.labels
    )
    yield from (((name,), "a property") for name, _ in properties.most_common(4))
    yield from (((name,), "a name or class") for name, _ in labels.most_common(3))
    for sense in _LIKELIEST_FIRST:
        for layer in contents.layers:
            if senses[layer] is sense:
                yield (layer.full_name,), "a layer"


def _floor_rules(contents: Contents) -> Iterator[str]:
    """For a dungeon that is painted on nothing, the lowest layer says where one walks."""
    lowest = next((layer for layer in contents.layers if layer.tiles), None)
    if lowest and sense_of_layer(lowest) in (Sense.FLOOR, Sense.GROUND):
        name = lowest.full_name
        share = 1 - contents.under(match(contents, name).parts).mean()
        if 0 < share <= _MOST_BLOCKED:
            yield f"floor={name!r}  # all but this layer; blocks {_percent(share)} of the map"


def _rule_by_number(contents: Contents) -> Iterator[str]:
    """Where floor and walls share one layer, the game knows its walls by their numbers."""
    layers = [layer for layer in contents.layers if layer.tiles]
    for layer in layers:
        if layer.gids is None or (len(layers) > 1 and not layer.gids.all()):
            continue
        numbers, counts = np.unique(layer.gids[layer.gids > 0] & ID_MASK, return_counts=True)
        if len(numbers) > 1:
            test = f"thing.layer == {layer.name!r} and thing.gid in {{{numbers[counts.argmin()]}}}"
            yield f"walls=lambda thing: {test}  # tiles by their numbers; list your own"
            return


def _percent(share: float) -> str:
    return f"{share:.0%}" if share >= 0.01 else "under 1%"
