"""The start of an update: take up what the game has changed, and find who needs a plan."""

from gamepath._compile import inline_kernel, kernel
from gamepath.crowd.codes import CORNER, FLEE, KEEP_RANGE, NO_ORDER
from gamepath.crowd.events import NEEDS_WAY_OUT, Events, report
from gamepath.crowd.memory import prefetch_lines, upcoming
from gamepath.crowd.orders.fleeing import watch_threat
from gamepath.crowd.orders.goals import follow_target
from gamepath.crowd.orders.ranging import watch_range
from gamepath.crowd.planning.requests import ask_for_plan
from gamepath.crowd.records import REVIEWING_LINES, Record, Scene, Slots, Tables
from gamepath.crowd.states import ARRIVED, SETTLED, is_on_its_feet, note_target_move, wake
from gamepath.crowd.steering.footing import find_footing
from gamepath.crowd.steering.reach import is_within, reach_of, stops_short
from gamepath.level.walking.lattice import pixel_length

_LOOKS_PER_TARGET_STEP = 3.0


@kernel
def review(
    scene: Scene, tables: Tables, slots: Slots, events: Events, edited: bool, can_plan: bool
) -> None:
    cells_per_pixel = 1 / pixel_length(scene.lattice, 1.0, 0.0)
    for index, slot in enumerate(slots):
        prefetch_lines(tables.agents, upcoming(slots, index), REVIEWING_LINES)
        agent = tables.agents[slot]
        body, steering, order = agent.body, agent.steering, agent.order
        if (body.displaced or edited) and find_footing(scene.lattice, agent):
            report(events, NEEDS_WAY_OUT, slot)
        steering.from_x, steering.from_y, steering.at_end = body.x, body.y, False
        if order.kind == NO_ORDER or not is_on_its_feet(agent):
            continue
        target = tables.targets[follow_target(tables, agent, edited)]
        if order.kind == FLEE:
            watch_threat(agent, target)
        elif order.kind == KEEP_RANGE:
            watch_range(scene, agent, target)
        if target.moved and not order.has_own_goal:
            note_target_move(agent, target.moved)
            if steering.aim != CORNER:
                steering.look_in -= _LOOKS_PER_TARGET_STEP * target.moved * cells_per_pixel
        if agent.status.phase == SETTLED and (target.moved or edited):
            _wake_if_left_behind(scene, agent, target)
        if can_plan:
            ask_for_plan(tables, slot, events)


@inline_kernel
def _wake_if_left_behind(scene: Scene, agent: Record, target: Record) -> None:
    body, status = agent.body, agent.status
    if status.depth > 1:
        if status.target_moved > body.radius / 2:
            wake(agent)
    elif stops_short(agent):
        was_content = target.moved or status.state == ARRIVED
        if was_content and not is_within(scene, agent, target, (body.x, body.y), reach_of(agent)):
            wake(agent)
