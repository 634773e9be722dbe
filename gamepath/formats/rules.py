"""What the names and properties of one layer, and of its tiles and objects, say about walls."""

import math
import re
import reprlib
from collections import Counter
from enum import IntEnum
from itertools import islice
from typing import Any, NamedTuple

from gamepath.errors import MapError
from gamepath.formats import words
from gamepath.formats.things import Part
from gamepath.formats.tiled.model import Layer
from gamepath.formats.tiled.properties import Properties
from gamepath.formats.words import Sense

# These mean walls in any game. Others that end in such a word might be about something else.
_PLAIN_PROPERTIES = ("collides", "solid", "blocked", "walkable")
_TRUTHS = {
    **dict.fromkeys(("true", "yes", "on", "y", "1", "1.0"), True),
    **dict.fromkeys(("false", "no", "off", "n", "0", "0.0"), False),
}
WALL_SENSES = (Sense.COLLISION, Sense.WALL)
_SCENERY = (Sense.BACKGROUND, Sense.OVERHEAD, Sense.FOREGROUND)
_NEVER_WALLS = (Sense.OPEN, Sense.LOOSE, Sense.HAZARD)
_WHY_NOT = {
    Sense.OPEN: "its name says that it does not block, or that it moves",
    Sense.LOOSE: "its name says that it holds characters, pickups, ladders or triggers",
    Sense.HAZARD: "its name says that it holds hazards",
    Sense.BACKGROUND: "its name says that it is a background",
    Sense.OVERHEAD: "its name says that it is drawn overhead",
    Sense.FOREGROUND: "its name says that it is a foreground",
}
BARE_OUTLINES = "being shapes with no name, where nothing else marks a wall"
# So many objects of a kind in one layer are the game's way of marking walls, and no accident.
SEVERAL = 3
_MOST = 0.75


class Mark(NamedTuple):
    """One thing that a layer does to a level, and why.

    Attributes:
        layer: The layer's name, after those of its groups. In a text map, a character.
        effect: "wall", "reopen", "floor", "cost", "see_through", "one_way" or "link".
        why: The name, property or option that has this effect.
        cost: The cost, for that effect.
    """

    layer: str
    effect: str
    why: str
    cost: float | None = None


class Weight(IntEnum):
    """How good the evidence is that something blocks. Weak counts where there is none better."""

    NONE = 0
    WEAK = 1
    STRONG = 2


class Verdict(NamedTuple):
    weight: Weight
    why: str = ""


class Claim(NamedTuple):
    """A property that says whether its bearer blocks."""

    name: str
    blocks: bool

    @property
    def is_plain(self) -> bool:
        return self.name in _PLAIN_PROPERTIES

    @property
    def is_bridge(self) -> bool:
        """Whether it says that one can walk there, which a bridge's railings do not undo."""
        return not self.blocks and self.name == "walkable"


class LayerRule:
    """How one layer's tiles and objects are taken when the game does not say what blocks.

    Attributes:
        why_wall: Why the layer as a whole is one of walls, if it is.
        why_not: Why not, otherwise.
    """

    def __init__(self, layer: Layer, parts: list[Part]) -> None:
        self.layer, self.parts = layer, parts
        self.sense = sense_of_layer(layer)
        self.claim = claim = layer_claim(layer)
        is_full = layer.gids is not None and layer.gids.all()
        self.why_wall = ""
        self.why_not = _WHY_NOT.get(self.sense, "nothing in it marks a wall")
        if claim and not claim.blocks:
            self.why_not = f"the layer property {claim.name}"
        elif layer.kind != "imagelayer":
            if self.sense in WALL_SENSES:
                self.why_wall = "the layer name"
            elif claim and (claim.is_plain or not (is_full or self.sense in _NEVER_WALLS)):
                self.why_wall = f"the layer property {claim.name}"
            else:
                _check_is_clear(layer.properties)
        self._verdicts: dict[tuple[str, str, bool, bool], Verdict] = {}
        self._is_exempt = is_exempt(layer)
        has_outlines = any(part.is_outline for part in parts)
        named_walls = (
            part
            for part in parts
            if part.is_outline
            and sense_of_part(part) in WALL_SENSES
            and not any(map(words.names_platforms, part.labels))
        )
        self._has_named_walls = len(list(islice(named_walls, SEVERAL))) == SEVERAL
        self._wall_labels = _labels_of_walls(parts) if self.why_wall and has_outlines else None
        self._holds_outlines = words.suits_outlines(layer.name) and not claim
        self._lists_its_floor = is_full and any(
            (own := claim_of(part.own)) and own.is_bridge for part in parts
        )

    def verdict(self, part: Part) -> Verdict:
        """Whether a tile or an object of this layer blocks."""
        # Most tiles of a layer are plain, and most of its shapes are alike.
        if part.own or (part.tile and part.tile.collision):
            return self._judged(part)
        likeness = part.thing.name, part.thing.type, part.is_outline, part.has_extent
        if likeness not in self._verdicts:
            self._verdicts[likeness] = self._judged(part)
        return self._verdicts[likeness]

    def _judged(self, part: Part) -> Verdict:
        if self._is_exempt or not part.has_extent:
            return Verdict(Weight.NONE)
        sense, own = sense_of_part(part), claim_of(part.own)
        is_loose = sense in _NEVER_WALLS
        if own and own.blocks and (own.is_plain or not (is_loose or self.sense is Sense.LOOSE)):
            # A roof has the property because its tileset has, and the game skips the layer.
            weight = Weight.WEAK if self.sense is Sense.OVERHEAD else Weight.STRONG
            return Verdict(weight, self.why_wall or f"the {part.whose} property {own.name}")
        denial = own or self.claim
        if denial and not denial.blocks:
            return self._by_shapes(part) if denial.is_bridge else Verdict(Weight.NONE)
        if is_loose:
            return Verdict(Weight.NONE)
        if self.why_wall:
            is_other = self._wall_labels is not None and sense not in WALL_SENSES
            is_other = is_other and part.labels not in ([], self._wall_labels)
            is_other = is_other and not any(map(words.names_doors, part.labels))
            return Verdict(Weight.NONE if is_other else Weight.STRONG, self.why_wall)
        _check_is_clear(part.own)
        return max(self._by_shapes(part), self._by_hints(part, sense), key=lambda v: v.weight)

    def _by_shapes(self, part: Part) -> Verdict:
        if self.sense in _NEVER_WALLS or not part.has_shapes:
            return Verdict(Weight.NONE)
        return Verdict(Weight.WEAK if self.sense in _SCENERY else Weight.STRONG, "collision shapes")

    def _by_hints(self, part: Part, sense: Sense) -> Verdict:
        if self.sense is Sense.OPEN:
            return Verdict(Weight.NONE)
        if sense in WALL_SENSES:
            weight = Weight.STRONG if part.is_outline and self._has_named_walls else Weight.WEAK
            return Verdict(weight, f"the {part.whose}'s name or class")
        if self.sense is Sense.LIKE_WALL:
            return Verdict(Weight.WEAK, "the layer name")
        for name, value in part.own.items():  # Some engines ask only whether it is there.
            if value == "" and words.blocks(name, True):
                return Verdict(Weight.WEAK, f"the {part.whose} property {name}")
        if self._lists_its_floor:
            return Verdict(Weight.WEAK, "not being walkable, as its other tiles are")
        if self._holds_outlines and is_bare_outline(part):
            return Verdict(Weight.WEAK, BARE_OUTLINES)
        return Verdict(Weight.NONE)


def _labels_of_walls(parts: list[Part]) -> list[str] | None:
    """What most objects of a wall layer are called, if the game must go by their names.

    It must if the layer also holds characters. Its other named objects are then no walls either.
    """
    labels = {label for part in parts for label in part.labels}
    if not any(
        words.names_actors(label) and words.sense_of(label) is Sense.LOOSE for label in labels
    ):
        return None
    others = [part for part in parts if sense_of_part(part) is not Sense.LOOSE]
    if sum(sense_of_part(part) in WALL_SENSES for part in others) >= SEVERAL:
        return []
    for commonest, count in Counter(tuple(part.labels) for part in others).most_common(1):
        if count >= max(SEVERAL, _MOST * len(others)):
            return list(commonest)
    return None


def is_bare_outline(part: Part) -> bool:
    return part.is_outline and not part.labels and not part.own


def sense_of_layer(layer: Layer) -> Sense:
    """What a layer's name says, or else the name of its nearest group that says anything."""
    senses = [words.sense_of(name) for name in reversed(layer.path)]
    for firm in ((*WALL_SENSES, Sense.OPEN, Sense.BACKGROUND), _NEVER_WALLS):
        if found := [sense for sense in senses if sense in firm]:
            return found[0]
    return next((sense for sense in senses if sense is not Sense.UNKNOWN), Sense.UNKNOWN)


def layer_claim(layer: Layer) -> Claim | None:
    """What a layer's properties say, or else those of its nearest group that say anything."""
    return next(filter(None, map(claim_of, reversed(layer.declared))), None)


def is_exempt(layer: Layer) -> bool:
    """Whether nothing in a layer may block, whatever it says and whatever is asked."""
    for properties in reversed(layer.declared):
        if truth(folded_names(properties).get("collides")) is False:
            return True
        if (claim := claim_of(properties)) and claim.blocks:
            break
    return False


def claim_of(properties: Properties) -> Claim | None:
    """What some properties say. The plainest are believed, and then the one that blocks."""
    if not properties:
        return None
    claims = [
        Claim(name.strip().casefold(), blocks)
        for name, value in properties.items()
        if (said := truth(value)) is not None and (blocks := words.blocks(name, said)) is not None
    ]
    # A room whose "walls" is 4 only counts them.
    counts = {name.strip().casefold() for name, v in properties.items() if _is_count(v)}
    claims = [claim for claim in claims if claim.is_plain or claim.name not in counts]
    return max(claims, key=lambda c: (c.is_plain, c.blocks, c.is_bridge), default=None)


def _is_count(value: Any) -> bool:
    return isinstance(value, int | float) and value not in (0, 1)


def folded_names(properties: Properties) -> Properties:
    return {name.strip().casefold(): value for name, value in properties.items()}


def truth(value: Any) -> bool | None:
    """A property's value as true or false. None if it is neither."""
    if isinstance(value, str):
        return _TRUTHS.get(value.strip().casefold())
    return bool(value) if isinstance(value, int | float) else None


def number(value: Any) -> float | None:
    """A property's value as a number. None if it is none, and NaN if it is unclear which."""
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return None
    try:
        return float(value)
    except OverflowError:
        return math.inf
    except ValueError:
        is_unclear = re.fullmatch(r"\s*\d+,\d+\s*", str(value))  # A decimal comma, or thousands?
        return math.nan if is_unclear else None


def sense_of_part(part: Part) -> Sense:
    """What a part's name or class says. One that arcade is told to move does not stay."""
    if not (part.own or part.thing.name or part.thing.type):
        return Sense.UNKNOWN
    if part.source and any(truth(part.own.get(speed)) for speed in ("change_x", "change_y")):
        return Sense.OPEN
    senses = set(map(words.sense_of, part.labels))
    if part.is_outline and Sense.LIKE_WALL in senses and Sense.LOOSE not in senses:
        senses |= {Sense.WALL for label in part.labels if words.is_bare(label)}  # Just "Block".
    return next((s for s in (*WALL_SENSES, *_NEVER_WALLS) if s in senses), Sense.UNKNOWN)


def _check_is_clear(properties: Properties) -> None:
    for name, value in folded_names(properties).items():
        is_text = isinstance(value, str) and value.strip()
        if name in _PLAIN_PROPERTIES and is_text and truth(value) is None:
            raise MapError(
                f"the property {name} is {reprlib.repr(value)}, which is neither true nor false; "
                "make it a bool, or name the wall layers with walls="
            )
