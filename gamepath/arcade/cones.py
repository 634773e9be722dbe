"""Drawing what agents can see."""

import contextlib
import math
import reprlib
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from gamepath.arcade.canvas import Canvas
from gamepath.crowd import Agent, Crowd
from gamepath.crowd.senses import as_cone
from gamepath.errors import InvalidTypeError, InvalidValueError
from gamepath.level.layout import Floats
from gamepath.level.walking.sight import sight_reaches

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
    eyes = eyes.repeat(count, axis=1)
    shares = sight_reaches(crowd.level.ground.sight, eyes.reshape(-1, 2), rays.reshape(-1, 2))
    ends = eyes + rays * shares.reshape(-1, count, 1)
    fans = np.stack([eyes[:, 1:], ends[:, :-1], ends[:, 1:]], axis=2)
    canvas.triangles(fans.reshape(-1, 3, 2), rgba)


def _rows_of(agents: Iterable[Agent], crowd: Crowd) -> list[int]:
    """Where the live ones among these agents are in the crowd's arrays."""
    chosen: list[Any] = list(agents) if np.iterable(agents) else [agents]
    rows = {agent: row for row, agent in enumerate(crowd.agents)} if chosen else {}
    for agent in chosen:
        if not isinstance(agent, Agent):
            raise InvalidTypeError(f"agents must be a list of agents, not of {reprlib.repr(agent)}")
        if agent.alive and agent not in rows:
            raise InvalidValueError(f"{agent} is not in this crowd")
    return [rows[agent] for agent in chosen if agent.alive]


def _as_colour(colour: Sequence[int]) -> Floats:
    with contextlib.suppress(TypeError, ValueError, OverflowError):
        rgba = np.array(colour, float).reshape(4)
        if ((rgba >= 0) & (rgba <= 255)).all():
            return rgba
    raise InvalidValueError(
        f"colour must be (red, green, blue, opacity), each from 0 to 255, "
        f"not {reprlib.repr(colour)}"
    )
