"""Drawing what agents can see."""

import math
import reprlib
from collections.abc import Iterable, Sequence

import numpy as np

from gamepath.arcade.canvas import Canvas
from gamepath.crowd import Agent, Crowd
from gamepath.crowd.senses import as_cone
from gamepath.errors import InvalidTypeError, InvalidValueError
from gamepath.level import Level
from gamepath.level.layout import Floats

CONE = (255, 240, 150, 60)

_RAYS_A_DEGREE = 1
# Many cones share this many rays, and each is then coarser.
_MOST_RAYS, _FEWEST_RAYS = 8192, 9


def draw_cones(
    crowd: Crowd,
    max_distance: float | None = None,
    fov: float = 360,
    *,
    agents: Iterable[Agent] | None = None,
    colour: Sequence[int] = CONE,
) -> None:
    """Draw agents' cones of sight, cut short by all that stops sight, through the active camera.

    Args:
        crowd: The crowd.
        max_distance: How far they see, as for `Agent.can_see`.
        fov: The whole angle of each cone, in degrees.
        agents: Whose cones to draw. By default, those of the whole crowd.
        colour: Red, green, blue and opacity, each up to 255.
    """
    if not isinstance(crowd, Crowd):
        raise InvalidTypeError(f"cones are drawn for a Crowd, not {reprlib.repr(crowd)}")
    reach, _ = as_cone(max_distance, fov)
    boxes, facings = crowd.boxes, crowd.facings
    if agents is not None:
        rows = _rows_of(agents, crowd)
        boxes, facings = boxes[rows], facings[rows]
    rgba, canvas, eyes = _as_colour(colour), Canvas(), (boxes[:, :2] + boxes[:, 2:]) / 2
    reach = min(reach, math.dist(crowd.level.layout.bounds[:2], crowd.level.layout.bounds[2:]))
    shown = canvas.shows(eyes - reach, eyes + reach)
    eyes, facings = eyes[shown, None], facings[shown]
    if not len(eyes):
        return
    count = max(min(int(fov * _RAYS_A_DEGREE), _MOST_RAYS // len(eyes)), _FEWEST_RAYS)
    spread = np.radians(np.linspace(-fov / 2, fov / 2, count))
    angles = np.arctan2(facings[:, 1:], facings[:, :1]) + spread
    rays = reach * np.stack([np.cos(angles), np.sin(angles)], axis=2)
    eyes = np.broadcast_to(eyes, rays.shape)
    shares = _clear_shares(crowd.level, eyes.reshape(-1, 2), rays.reshape(-1, 2))
    ends = eyes + rays * shares.reshape(-1, count, 1)
    fans = np.stack([eyes[:, 1:], ends[:, :-1], ends[:, 1:]], axis=2)
    canvas.triangles(fans.reshape(-1, 3, 2), rgba)


def _clear_shares(level: Level, starts: Floats, rays: Floats) -> Floats:
    """The share of each ray that comes before anything opaque. All step a square at a time."""
    clear = level.ground.sight.walkable
    origin, *ends = level.ground.points(np.array([(0.0, 0.0), (1.0, 0.0), (0.0, 1.0)]))
    to_squares = np.linalg.inv(ends - origin)
    starts, rays = (starts - origin) @ to_squares, rays @ to_squares
    rays[rays == 0] = 1e-12
    squares, steps = np.floor(starts).astype(int), np.where(rays > 0, 1, -1)
    shares, going = np.zeros(len(rays)), np.arange(len(rays))
    while len(going):
        going = going[((squares[going] >= 0) & (squares[going] < clear.shape[::-1])).all(axis=1)]
        going = going[clear[squares[going, 1], squares[going, 0]] & (shares[going] < 1)]
        exits = (squares[going] + (steps[going] > 0) - starts[going]) / rays[going]
        axis = exits.argmin(axis=1)
        shares[going] = exits.min(axis=1).clip(max=1)
        squares[going, axis] += steps[going, axis]
    return shares


def _rows_of(agents: Iterable[Agent], crowd: Crowd) -> list[int]:
    """Where the live ones among these agents are in the crowd's arrays."""
    chosen = list(agents) if isinstance(agents, Iterable) else [agents]
    rows = {agent: row for row, agent in enumerate(crowd.agents)} if chosen else {}
    for agent in chosen:
        if not isinstance(agent, Agent):
            raise InvalidTypeError(f"agents must be a list of agents, not of {reprlib.repr(agent)}")
        if agent.alive and agent not in rows:
            raise InvalidValueError(f"{agent} is not in this crowd")
    return [rows[agent] for agent in chosen if agent.alive]


def _as_colour(colour: Sequence[int]) -> Floats:
    try:
        return np.array(colour, float).reshape(4)
    except TypeError, ValueError:
        raise InvalidValueError(
            f"colour must be (red, green, blue, opacity), not {reprlib.repr(colour)}"
        ) from None
