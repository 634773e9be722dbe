"""Gives each part of a Tiled map its roles, and paints the level's arrays from them."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from gamepath.errors import MapError
from gamepath.formats import words
from gamepath.formats.advice import refusal
from gamepath.formats.areas import TiledAreas
from gamepath.formats.contents import Contents
from gamepath.formats.costs import find_costs
from gamepath.formats.options import Options
from gamepath.formats.passages import DIRECTIONS, find_links, find_one_ways, is_link
from gamepath.formats.rules import Mark, claim_of, folded_names, is_exempt, layer_claim, truth
from gamepath.formats.selecting import checked_match, missing_tileset
from gamepath.formats.things import Part
from gamepath.formats.tiled.model import Layer
from gamepath.formats.weighing import Weighing
from gamepath.level.layout import Floats
from gamepath.level.map_data import MapData, SolidObject
from gamepath.level.patches import Mask
from gamepath.level.selectors import Selector

# A map with fewer cells is a piece, such as a rock, and may well be solid throughout.
_LEAST_CELLS = 4

# Parts that have one role, each with the reason.
type Role = dict[Part, str]


class Terrain:
    """The walls, costs, links and one-way cells of a map.

    Attributes:
        data: Its walls, as a level takes them.
        links: Its links.
        marks: What each layer does, and why.
        idle_layers: The layers that do nothing, each with the reason.
    """

    def __init__(self, contents: Contents, options: Options) -> None:
        self._contents = contents
        self.marks: list[Mark] = []
        self.idle_layers: list[tuple[str, str]] = []
        self._why_wall: dict[Layer, str] = {}
        self._why_not = dict.fromkeys(contents.layers, "walls= does not name it")
        self._costs = find_costs(contents, options.costs)
        self._floor = None if options.floor is None else self._chosen(options.floor, "floor")
        self._one_ways = find_one_ways(contents)
        self.links = find_links(contents)
        self._passages = {*self._one_ways, *filter(is_link, contents.parts)}
        walls = self._found_walls() if options.walls is None else self._given_walls(options.walls)
        self._walls = {
            part: why
            for part, why in walls.items()
            if part.has_extent and part not in self._passages
        }
        self._bridges = self._find_bridges(walls_are_given=options.walls is not None)
        self._see_through = self._find_see_through(options.see_through)
        self.data = self._map_data()
        is_guessed = options.walls is None and self._walls
        if is_guessed and self.data.walls.size >= _LEAST_CELLS and not self.data.walkable().any():
            raise refusal(contents, "what is marked as a wall in it leaves nothing to walk on")
        self._explain()

    def cost(self) -> Floats | None:
        """The cost of each cell, or None if all are 1."""
        if not self._costs:
            return None
        cost = np.ones(self.data.walls.shape)
        self._contents.paint(cost, {part: each.value for part, each in self._costs.items()})
        return cost

    def one_way_cells(self) -> dict[str, NDArray[np.intp]]:
        """The (n, 2) cells that are crossed only in each direction."""
        if not self._one_ways:
            return {}
        codes = {}
        for part, one_way in self._one_ways.items():
            if source := part.source:
                codes[part] = 1 + DIRECTIONS.index(one_way.turned(source.flips, source.rotation))
            for gid in part.gids:
                codes[replace(part, gids=[gid])] = 1 + DIRECTIONS.index(one_way.turned(gid))
        painted = np.zeros(self.data.walls.shape, np.uint8)
        self._contents.paint(painted, codes, by_shapes=True)
        found = {way: np.argwhere(painted == n)[:, ::-1] for n, way in enumerate(DIRECTIONS, 1)}
        return {way: cells for way, cells in found.items() if len(cells)}

    def _chosen(self, selectors: Iterable[Selector], option: str) -> Role:
        matches = [checked_match(self._contents, selector, option) for selector in selectors]
        return {part: f"{option}=" for found in matches for part in found.parts}

    def _given_walls(self, selectors: Iterable[Selector]) -> Role:
        walls: Role = {}
        for selector in selectors:
            found = checked_match(self._contents, selector, "walls")
            layers = {*found.layers, *(part.layer for part in found.parts)}
            exempt = set(filter(is_exempt, layers))
            if isinstance(selector, str) and exempt == layers:
                raise MapError(
                    f"walls= names {selector!r}, but its layer's property collides is false; "
                    "drop one of them"
                )
            walls |= {part: "walls=" for part in found.parts if part.layer not in exempt}
            self._why_wall |= {layer: "walls=" for layer in found.layers if layer not in exempt}
            self._why_not |= dict.fromkeys(exempt, "the layer property collides")
        return walls

    def _found_walls(self) -> Role:
        if missing := self._contents.tiled_map.missing:
            raise missing_tileset(missing[0])
        weighing = Weighing(self._contents, self._floor is not None, self._passages)
        for layer, rule in weighing.rules.items():
            self._why_wall[layer], self._why_not[layer] = rule.why_wall, rule.why_not
        return weighing.walls

    def _find_bridges(self, walls_are_given: bool) -> Role:
        """What is `walkable` reopens the tiles below. Its own railings still block."""
        bridges = {}
        for part in self._contents.parts:
            if not part.thing.properties or not part.has_extent:
                continue
            own = claim_of(part.own)
            says_so = (folded_names(part.layer.properties) | folded_names(part.own)).get("walkable")
            claim = own or layer_claim(part.layer)
            is_wall = part in self._walls and (walls_are_given or (claim and claim.blocks))
            if truth(says_so) and not is_wall:
                holder = part.whose if own and own.is_bridge else "layer"
                bridges[part] = f"the {holder} property walkable"
        return bridges

    def _find_see_through(self, selectors: Iterable[Selector] | None) -> Role:
        if selectors is not None:
            return self._chosen(selectors, "see_through")
        found = {}
        for layer, parts in self._contents.layers.items():
            by_name = "the layer name" if any(map(words.names_see_through, layer.path)) else ""
            for part in parts:
                why = _see_through_property(part) if part.thing.properties else None
                if why := by_name if why is None else why:
                    found[part] = why
        return found

    def _map_data(self) -> MapData:
        contents, walls, bridges = self._contents, self._walls, self._bridges
        clear = self._see_through
        no_floor = self._no_floor()
        blocked = contents.walled(walls, bridges) | no_floor
        opaque = None
        if clear and (self._floor is not None or not clear.keys().isdisjoint(walls)):
            opaque = contents.walled((part for part in walls if part not in clear), bridges)
            opaque |= no_floor & ~contents.under(clear)
        shaped = None
        if stamps := contents.stamps(walls):
            whole = contents.walled((part for part in walls if part not in stamps), bridges)
            shaped = blocked & ~whole & ~no_floor
        objects = [part for part in walls if part.placed]
        solid_objects = [
            SolidObject(part.placed, patches, part in clear)
            for part, patches in zip(objects, contents.patches(objects), strict=True)
            if part.placed
        ]
        return MapData(
            blocked,
            None if opaque is None or np.array_equal(opaque, blocked) else opaque,
            TiledAreas(contents, list(walls), list(bridges)),
            solid_objects,
            [stamp for some in stamps.values() for stamp in some],
            shaped,
        )

    def _no_floor(self) -> Mask:
        floor = self._contents.on_tiles()
        return ~floor if self._floor is None else ~(floor & self._contents.under(self._floor))

    def _explain(self) -> None:
        clear = self._see_through
        roles = {
            "floor": self._floor or {},
            "wall": self._walls,
            "reopen": self._bridges,
            "see_through": {part: why for part, why in clear.items() if part in self._walls},
            "one_way": {part: one_way.why for part, one_way in self._one_ways.items()},
            "link": dict.fromkeys(
                filter(is_link, self._contents.parts), "the object property link"
            ),
        }
        found: dict[Layer, dict[tuple[str, str, float | None], None]] = {
            layer: {} for layer in self._contents.layers
        }
        for effect, role in roles.items():
            for part, why in role.items():
                found[part.layer][effect, why, None] = None
        for part, cost in self._costs.items():
            found[part.layer]["cost", cost.why, cost.value] = None
        for layer, effects in found.items():
            name, parts = layer.full_name, self._contents.layers[layer]
            why_wall = self._why_wall.get(layer)
            if effects:
                self.marks += [Mark(name, *effect) for effect in effects]
            elif why_wall and not any(part.has_extent for part in parts):
                self.marks.append(Mark(name, "wall", why_wall))
            elif not parts:
                self.idle_layers.append((name, "it is a picture" if layer.image else "it is empty"))
            elif why_wall:
                self.idle_layers.append((name, "each thing in it says that it is no wall"))
            else:
                self.idle_layers.append((name, self._why_not[layer]))


def _see_through_property(part: Part) -> str | None:
    """Why a part is seen through; empty if it says that it is not, and None if it says nothing."""
    for holder, properties in part.holders:
        for name, value in properties.items():
            is_about_sight = "".join(words.words_of(name)) in ("seethrough", "transparent")
            if is_about_sight and (said := truth(value)) is not None:
                return f"the {holder} property {name}" if said else ""
    return None
