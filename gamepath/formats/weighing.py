"""Finds a map's walls by weighing all its layers together, or says that it cannot tell."""

import math
from collections.abc import Set

import numpy as np

from gamepath.formats import words
from gamepath.formats.advice import refusal
from gamepath.formats.contents import Contents
from gamepath.formats.files import blaming, within
from gamepath.formats.rules import (
    BARE_OUTLINES,
    SEVERAL,
    LayerRule,
    Verdict,
    Weight,
    claim_of,
    folded_names,
    is_bare_outline,
    sense_of_part,
)
from gamepath.formats.things import Part
from gamepath.formats.tiled.model import Layer
from gamepath.formats.words import Sense
from gamepath.grid import Grid
from gamepath.level.patches import Mask
from gamepath.level.selectors import listed

# Marks on this share of the map or less may be stray. A layer called just "Walls" is trusted more.
_FEW, _FEW_IF_NAMED = 0.03, 0.01
_MOST_STRAY_TILES_IF_NAMED = 8
# A layer is "whole" beside stray marks if it has this many tiles, and this many times theirs.
_WHOLE_LAYER, _TIMES_THE_MARKS = 6, 4
# A layer that covers this share of the map is its floor, and cannot all be walls.
_FULL = 0.9
# Two layers disagree over much of the map if they do on this share of it.
_MUCH = 0.1
# Ground that is seen from the side leaves room for the sky, and starts are this near above it.
_MOST_SOLID_GROUND, _DROP_IN_TILES = 0.7, 4
_AMONG_PLATFORMS = "lying among platforms"


class Weighing:
    """The walls that a map's own names, properties and shapes give it.

    Args:
        has_floor: Whether the game has said where one walks, so that no wall need be marked.
        passages: The parts that make links or are crossed one way, which never block.

    Attributes:
        walls: The parts that block, each with the reason.
        rules: How each layer was taken.

    Raises:
        MapError: The evidence is missing, too thin, or at odds with itself.
    """

    def __init__(self, contents: Contents, has_floor: bool, passages: Set[Part]) -> None:
        self._passages = passages
        self._contents = contents
        self._tiles = math.prod(contents.tiled_map.size)
        self._verdicts: dict[Part, Verdict] = {}
        self.rules: dict[Layer, LayerRule] = {}
        for layer, parts in contents.layers.items():
            with within(f"layer {layer.name!r}"):
                rule = self.rules[layer] = LayerRule(layer, parts)
                self._verdicts |= blaming(rule.verdict, [p for p in parts if p not in passages])
        self.walls = self._weighing(Weight.STRONG)
        if not has_floor:
            self._look_further()
        self._prefer_collision_layers()

    def _weighing(self, weight: Weight) -> dict[Part, str]:
        return {part: each.why for part, each in self._verdicts.items() if each.weight >= weight}

    def _look_further(self) -> None:
        """Take weaker evidence while the stronger falls short, and refuse if all of it does."""
        if self._falls_short():
            self._add_weak_evidence()
        if (is_short := self._falls_short()) or self._has_platforms():
            self._add_solid_ground(is_short)
        if not self.walls and not self._is_open_on_purpose():
            raise refusal(self._contents, "nothing in it marks a wall")
        if unexplained := self._outweighing_layers():
            count = self._contents.extent(self.walls)
            cause = (
                f"what is marked as a wall covers only about {count:,.0f} of its tiles, and "
                f"nothing says what to make of {listed([layer.name for layer in unexplained])}"
            )
            raise refusal(self._contents, cause, _layers_of(self.walls), unexplained)

    def _is_open_on_purpose(self) -> bool:
        """Whether it has an empty layer of walls, or passages and no tile that might be a wall."""
        rules = self.rules.values()
        unknown = (part for rule in rules if rule.sense is Sense.UNKNOWN for part in rule.parts)
        return any(rule.why_wall for rule in rules) or (
            bool(self._passages) and all(p.placed or p in self._passages for p in unknown)
        )

    def _falls_short(self) -> bool:
        return not self.walls or bool(self._outweighing_layers())

    def _add_weak_evidence(self) -> None:
        """Shapes with no name count last, and only if there are several and none is left over."""
        weak = self._weighing(Weight.WEAK)
        self.walls = {part: why for part, why in weak.items() if why != BARE_OUTLINES}
        left_over = [
            rule
            for rule in self._unexplained(weak)
            if sum(map(is_bare_outline, rule.parts)) >= SEVERAL
        ]
        if self._falls_short() and len(weak) - len(self.walls) >= SEVERAL and not left_over:
            self.walls = weak

    def _unexplained(self, walls: dict[Part, str]) -> list[LayerRule]:
        """The layers that might be walls, and of which nothing says whether they are."""
        marked = set(_layers_of(walls))
        return [
            rule
            for layer, rule in self.rules.items()
            if rule.sense in (Sense.UNKNOWN, Sense.GROUND, Sense.LIKE_WALL)
            and layer not in marked
            and not rule.claim
            and "cost" not in folded_names(layer.properties)
            and 0 < self._undecided_extent(rule) < _FULL * self._tiles
        ]

    def _undecided_extent(self, rule: LayerRule) -> float:
        return self._contents.extent(
            part
            for part in rule.parts
            if part not in self._passages
            and not claim_of(part.own)
            and sense_of_part(part) is Sense.UNKNOWN
        )

    def _outweighing_layers(self) -> list[Layer]:
        """The unexplained layers beside which the walls found look like stray marks."""
        rules = self.rules.values()
        is_named = any(rule.why_wall and words.is_bare(rule.layer.name) for rule in rules)
        few = _FEW * self._tiles
        if is_named:
            few = min(_FEW_IF_NAMED * self._tiles, _MOST_STRAY_TILES_IF_NAMED)
        found = self._contents.extent(self.walls)
        if found > max(few, 1):
            return []
        least = max(_WHOLE_LAYER, _TIMES_THE_MARKS * found)
        return [
            rule.layer
            for rule in self._unexplained(self.walls)
            if (rule.layer.tiles or not is_named) and self._undecided_extent(rule) >= least
        ]

    def _has_platforms(self) -> bool:
        return any(
            rule.why_wall and words.names_platforms(layer.name)
            for layer, rule in self.rules.items()
        )

    def _add_solid_ground(self, is_short: bool) -> None:
        """From the side, "Ground" is what things stand on top of. From above, they stand in it."""
        contents = self._contents
        if contents.tiled_map.orientation != "orthogonal" or self._collision_layers():
            return
        others = self._unexplained(self.walls)
        if not is_short and any(part.is_outline for part in self.walls):
            # This game draws what it stands on as shapes, so its tiles are only pictures.
            parts = [part for rule in others if rule.sense is Sense.GROUND for part in rule.parts]
            self.walls |= dict.fromkeys(filter(is_bare_outline, parts), _AMONG_PLATFORMS)
            return
        others = [rule for rule in others if rule.layer.tiles]
        grounds = [rule for rule in others if rule.sense is Sense.GROUND]
        if is_short and len(others) == 1:
            grounds = others
        parts = [part for rule in grounds for part in rule.parts if not claim_of(part.own)]
        parts = [part for part in parts if part not in self._passages]
        if not parts or (ground := contents.under(parts)).mean() > _MOST_SOLID_GROUND:
            return
        floor = contents.under(
            part
            for rule in self.rules.values()
            if rule.layer.tiles and rule.sense in (Sense.GROUND, Sense.UNKNOWN, Sense.FLOOR)
            for part in rule.parts
        )
        starts = contents.centre_cells(
            part
            for rule in self.rules.values()
            for part in rule.parts
            if Sense.LOOSE in (rule.sense, sense_of_part(part))
        )
        drop = _DROP_IN_TILES * contents.layout.subdivide
        resting = sum(ground[y : y + drop + 1, x].any() for x, y in starts[:1000].tolist())
        if len(starts):
            is_side_view = floor[starts[:, 1], starts[:, 0]].mean() <= 0.2 and resting > 0
        else:
            is_side_view = self._has_platforms() and floor.mean() < 0.5
        if is_side_view:
            why = "being what characters and pickups stand on top of"
            self.walls |= dict.fromkeys(parts, why if len(starts) else _AMONG_PLATFORMS)

    def _collision_layers(self) -> list[Layer]:
        """The layers that are named as the whole map's collision, and have any."""
        return [
            layer
            for layer in _layers_of(self.walls)
            if self.rules[layer].sense is Sense.COLLISION
            and any(words.sense_of(n) is Sense.COLLISION and words.is_bare(n) for n in layer.path)
        ]

    def _prefer_collision_layers(self) -> None:
        """Where collision was traced over pictures of walls, the game goes by the tracing."""
        contents, collision = self._contents, self._collision_layers()
        tracing = [part for part in self.walls if part.layer in collision or part.is_outline]
        pictures = [
            rule
            for rule in self.rules.values()
            if rule.sense is Sense.WALL and rule.layer.tiles and rule.why_wall and not rule.claim
        ]
        if not tracing or not pictures:
            return
        traced = contents.under(tracing, by_shapes=True)
        drawn = {
            rule: contents.under(filter(self.walls.get, rule.parts), by_shapes=True)
            for rule in pictures
        }
        inside = self._played_area(traced, np.logical_or.reduce([*drawn.values()]))
        least = _WHOLE_LAYER * contents.layout.subdivide**2
        for rule, cells in drawn.items():
            size, untraced = np.count_nonzero(cells), np.count_nonzero(cells & inside)
            is_much = untraced > max(_MUCH * cells.size, least)
            total, on_it = np.count_nonzero(traced), np.count_nonzero(traced & cells)
            # A little collision beside a layer of walls only adds the furniture. On it, it is a
            # tracing that leaves most of the picture out.
            is_partial = on_it >= max(_FULL * total, least) and untraced > size / 2
            if collision and (is_partial or (is_much and total >= size / 4)):
                cause = (
                    f"{listed([layer.name for layer in collision])} and {rule.layer.name!r} are "
                    f"both named as walls, and disagree over {untraced / cells.size:.0%} of the map"
                )
                raise refusal(contents, cause, collision, [rule.layer])
            if 0 < untraced <= on_it and not is_much:
                self.walls = {p: why for p, why in self.walls.items() if p.layer is not rule.layer}
                rule.why_wall = ""
                rule.why_not = f"{tracing[0].layer.name!r} is traced over it, and blocks instead"

    def _played_area(self, blocked: Mask, drawn: Mask) -> Mask:
        """The region with the most floor. What is drawn outside it stops nobody."""
        contents = self._contents
        regions = Grid(~blocked).regions
        floor = ~blocked & ~drawn
        painted = floor & contents.under(part for part in contents.parts if part.gids)
        sizes = np.bincount(regions[painted if painted.any() else floor], minlength=1)
        return np.asarray((regions == sizes.argmax()) & ~blocked)


def _layers_of(parts: dict[Part, str]) -> list[Layer]:
    return list(dict.fromkeys(part.layer for part in parts))
