"""Small platformers drawn as text, and checks on them that owe nothing to the code under test."""

import functools
import itertools
from types import SimpleNamespace

import numpy as np
import shapely

import gamepath as gp

TILE = 64
SIZE = (40, 56)
# arcade's tutorial: it jumps 200 px up, and 200 px across.
TUTORIAL = {"speed": 300, "gravity": 3600, "jump_speed": 1200}


class Scene:
    """A level in which # is a wall, = a one-way platform, H a ladder and ^ spikes.

    Each small letter is an attribute: the centre of a body that stands in that cell.
    """

    def __init__(self, text, size=SIZE, tile=TILE, **options):
        self.cells = cells = np.array([list(row) for row in text.replace("/", " ").split()])
        self.size, self.tile = size, tile
        self.level = level = gp.Level(gp.Grid(cells != "#"), tile, **options)
        level.set_area("ladders", cells=np.argwhere(cells == "H")[:, ::-1])
        level.set_area("spikes", cells=np.argwhere(cells == "^")[:, ::-1])
        if (cells == "=").any():
            level.grid.set_one_way(np.argwhere(cells == "=")[:, ::-1], "up")
        up = -1 if options.get("y_down") else 1
        for (row, column), letter in np.ndenumerate(cells):
            if letter.islower():
                x, y = level.to_point((column, row))
                setattr(self, letter, (x, y + up * (size[1] - tile) / 2))

    def route(self, a=None, b=None, **options):
        return self.level.find_route(a or self.a, b or self.b, self.size, **TUTORIAL | options)

    @functools.cached_property
    def crowd(self):
        return gp.Crowd(self.level, budget_ms=None)

    def add(self, body=None, **options):
        return self.crowd.add(body or self.a, size=self.size, **TUTORIAL | options)

    def player(self, point):
        return player_of(self.size, point)

    def play(self, agent, seconds, dt=1 / 60, until=None):
        """The positions and motions of an agent, frame by frame."""
        points, motions = [agent.position], []
        for _ in range(round(seconds / dt)):
            self.crowd.update(dt)
            points.append(agent.position)
            motions.append(agent.motion)
            if agent.state == until and agent.motion == "stand":
                break
        return np.array(points), motions

    def pixels(self, symbol):
        """A [y, x] mask of the pixels under a symbol, with y up."""
        return (self.cells == symbol)[::-1].repeat(self.tile, 0).repeat(self.tile, 1)

    def shape(self, symbols):
        rows, columns = np.nonzero(np.isin(self.cells, list(symbols))[::-1])
        corners = np.array([columns, rows, columns + 1, rows + 1]) * self.tile
        return shapely.union_all(shapely.box(*corners))

    def check(self, centres, dt, **options):
        check_physics(centres, self.size, dt, self.shape("#"), self.shape("=H"), **options)


def player_of(size, point):
    """A target with a hit box."""
    x, y = np.array(size) / 2
    corners = [(-x, -y), (x, -y), (x, y), (-x, y)]
    return SimpleNamespace(position=point, hit_box=SimpleNamespace(points=corners))


def chase(crowd, agent, player, dt, move=lambda: None):
    """Where an agent is in each frame, until it has touched a player or 40 s have passed."""
    points = []
    agent.chase(player)
    while agent.state != "arrived" and len(points) * dt < 40:
        crowd.update(dt)
        move()
        points.append(agent.position)
    return points


def runs(motions):
    """The motions in order, each once for as long as it lasts."""
    return [motion for motion, _ in itertools.groupby(motions)]


def boxes(centres, size, margin=0.0):
    centres, half = np.asarray(centres), np.array(size) / 2 + margin
    return shapely.box(*(centres - half).T, *(centres + half).T)


def check_physics(centres, size, dt, walls, holds, step=0.0, **options):
    """Assert that a body's centre in each frame obeys the physics, and overlaps no wall.

    `holds` is whatever else it may rest on, and `step` the height of a step that it may walk up.
    """
    body, centres = SimpleNamespace(**TUTORIAL | options), np.asarray(centres)
    shapely.prepare([walls, holds])
    assert not shapely.intersects(walls, boxes(centres, size, -1e-3)).any(), "it is in a wall"
    if len(centres) < 3:
        return
    across, up = np.diff(centres, axis=0).T
    assert np.abs(across).max() <= body.speed * dt + 1e-6, "it runs too fast"
    assert up.max() <= max(body.jump_speed, body.speed) * dt + step + 1e-6, "it rises too fast"
    # Wherever nothing was within its reach for two frames, only gravity has acted on it.
    lowest = np.minimum.reduce([centres[:-2], centres[1:-1], centres[2:]])
    highest = np.maximum.reduce([centres[:-2], centres[1:-1], centres[2:]])
    # If it bounced between two frames, it went lower than in either.
    dip = body.jump_speed * dt + step + 1e-3
    (left, bottom), (right, top) = (lowest - np.array(size) / 2).T, (highest + np.array(size) / 2).T
    floors = walls.difference(shapely.affinity.translate(walls, 0, -1e-2))
    soles = shapely.box(left - 1e-3, bottom - dip, right + 1e-3, top - size[1] + 1e-3)
    is_held = shapely.intersects(floors, soles)
    is_held |= shapely.intersects(holds, shapely.box(left, bottom - dip, right, top + 1e-3))
    is_wrong = ~is_held & ~np.isclose(np.diff(up), -body.gravity * dt**2, atol=1e-5)
    assert not is_wrong.any(), f"it defies gravity at {centres[is_wrong.argmax() :][:3].tolist()}"


def random_scene(seed, tile=32, width=24, height=14):
    """Floors, walls, platforms, ladders and holes at random, and a body of a random size."""
    random, cells = np.random.default_rng(seed), np.full((height, width), ".")
    cells[-1] = "#"
    for x in random.integers(3, width, 2):
        cells[-1, x : x + random.integers(1, 4)] = "."
    for _ in range(random.integers(15, 40)):
        x, y, length = random.integers((2, 0, 1), (width, height - 1, 5))
        kind = random.choice(["floor", "wall", "platform", "ladder"], p=[0.5, 0.2, 0.2, 0.1])
        if kind in ("floor", "platform"):
            cells[y, x : x + length] = "#" if kind == "floor" else "="
        else:
            cells[y : min(y + length + 1, height - 1), x] = "#" if kind == "wall" else "H"
    cells[-2, 0] = "a"
    size = 2 * random.integers((tile // 6, tile // 4), (tile // 2 + 1, tile))
    return Scene(" ".join(map("".join, cells)), tuple(size.tolist()), tile)
