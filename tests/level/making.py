"""Levels with areas and shapes, made without a map's file."""

from types import SimpleNamespace

import numpy as np
import shapely

import gamepath as gp
from gamepath.level import Layout, Shape
from gamepath.level.cover import cover_each
from gamepath.level.map_data import MapData, Selection, SolidObject


class Layers:
    """The areas of a map whose layers are arrays."""

    def __init__(self, layers, walls):
        self.layers, self.walls = layers, walls

    def select(self, selectors):
        nothing = np.zeros_like(next(iter(self.layers.values())))
        chosen = [cells for name, cells in self.layers.items() if name in selectors]
        others = [self.layers[name] for name in self.walls if name not in selectors]
        return Selection(np.any([nothing, *chosen], axis=0), np.any([nothing, *others], axis=0))

    def knows(self, selector):
        return selector in self.layers

    def names(self):
        return list(self.layers)


def with_map(data, layout, cost=None):
    tiling = {key: getattr(layout, key) for key in ("tiling", "stagger_axis", "stagger_index")}
    grid = gp.Grid(data.walkable(), cost, transparent=data.transparent(), **tiling)
    level = gp.Level(grid, layout)
    level.use_map(data)
    return level


def lake(text):
    """Rows parted by "/", of rock (#), water (~), rock in water (@) and mud (m), in 10 px cells."""
    rows = np.array([list(row) for row in text.split("/")])
    layers = {"Rock": np.isin(rows, ["#", "@"]), "Water": np.isin(rows, ["~", "@"])}
    areas = Layers(layers | {"Mud": rows == "m"}, list(layers))
    data = MapData(layers["Rock"] | layers["Water"], layers["Rock"], areas)
    layout = Layout("orthogonal", rows.shape[1], len(rows), (10, 10))
    return with_map(data, layout, np.where(rows == "m", 9, 1))


def with_shapes(layout, polygons):
    """A level whose walls are solid objects with these outlines."""
    things = [
        gp.MapObject(
            "", "", "", {}, tuple(np.mean(at, axis=0)), n, shapes=(Shape(np.array(at, float)),)
        )
        for n, at in enumerate(polygons)
    ]
    solid = list(
        map(SolidObject, things, cover_each(layout, [it.shapes for it in things]), strict=True)
    )
    data = MapData(np.zeros((layout.height, layout.width), bool), solid_objects=solid)
    level = with_map(data, layout)
    level.objects = things
    return level


def rectangle(*bounds):
    return shapely.get_coordinates(shapely.box(*bounds))[:-1]


def crate(x, y, width=10, height=10):
    corners = rectangle(-width / 2, -height / 2, width / 2, height / 2).tolist()
    return SimpleNamespace(position=(x, y), hit_box=SimpleNamespace(points=corners))
