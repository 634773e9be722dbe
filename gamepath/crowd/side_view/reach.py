"""Whether an agent with gravity is near enough to its target or goal."""

from gamepath._compile import inline_kernel
from gamepath.crowd.codes import CHASE, KEEP_RANGE
from gamepath.crowd.records import Record, Scene
from gamepath.crowd.steering.reach import ROUNDING, gap_to_goal, sees_box, stops_short
from gamepath.level.walking.lattice import Lattice, pixel_length


@inline_kernel
def gap_from(
    lattice: Lattice, agent: Record, walker: Record, target: Record, x: float, feet: float
) -> float:
    """Pixels, were its feet here. A point to go to stands for the ground under it."""
    if agent.order.kind == CHASE or agent.order.kind == KEEP_RANGE:
        return gap_to_goal(lattice, agent, target, x, feet - agent.body.half_y)
    return pixel_length(lattice, walker.goal.x - x, walker.goal.y - feet)


@inline_kernel
def is_near_enough(
    scene: Scene, agent: Record, walker: Record, target: Record, x: float, feet: float
) -> bool:
    """Whether its order is done by coming near, and here it is so, with nothing to block sight."""
    order, half_y = agent.order, agent.body.half_y
    if not stops_short(agent):
        return False
    gap = gap_from(scene.lattice, agent, walker, target, x, feet)
    if not order.keep_off - ROUNDING <= gap <= order.stop_at + ROUNDING:
        return False
    centre = walker.goal.x, walker.goal.y - half_y
    if order.kind == CHASE or order.kind == KEEP_RANGE:
        centre = target.x, target.y
    # The sky above the map hides nothing.
    eye, centre = (x, max(feet - half_y, 1e-3)), (centre[0], max(centre[1], 1e-3))
    return sees_box(scene.sight, eye, centre, (target.half_width, target.half_height))
