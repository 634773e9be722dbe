"""Moving agents with gravity, and telling the game how they are doing."""

from gamepath._compile import inline_kernel, kernel
from gamepath.crowd.codes import CHASE, FLEE, KEEP_RANGE, NO_ORDER, SHORT
from gamepath.crowd.events import ARRIVAL, AT_LINK, AT_STOP, Events, report
from gamepath.crowd.orders.goals import is_done_waiting
from gamepath.crowd.records import Record, Scene, Slots, Tables
from gamepath.crowd.side_view.reach import gap_from, is_near_enough
from gamepath.crowd.side_view.records import Side
from gamepath.crowd.states import (
    WALKING,
    publish_state,
    resume,
    settle,
    start_crossing,
    start_escape,
)
from gamepath.crowd.steering.inertia import turn_towards
from gamepath.crowd.steering.reach import HAIR, ROUNDING, stops_short
from gamepath.level.side_view.following import advance_walker
from gamepath.level.side_view.game_physics import velocity_for
from gamepath.level.side_view.tables import LINK, NONE, STAND, WALK, GraphTables
from gamepath.level.side_view.walker import GONE, ON_FOOT, PART_WAY, SLIDING
from gamepath.level.walking.lattice import Lattice, to_pixels, to_world


@kernel
def take_steps(
    scene: Scene,
    graph: GraphTables,
    tables: Tables,
    side: Side,
    slots: Slots,
    events: Events,
    dt: float,
    resumes: bool,
) -> None:
    for slot in slots:
        agent, runner = tables.agents[slot], side.runners[slot]
        walker, target = runner.walker, tables.targets[agent.order.target]
        seconds = runner.time_left if resumes else dt
        # Near its target it goes in two parts, so as not to run past where it should stop.
        for part in range(2):
            room = _judge_reach(scene, agent, runner, target)
            walker.halted = runner.held or walker.shuffle != 0 or room == 0
            now = seconds
            if part == 0 and room > 0 and walker.mode == ON_FOOT and agent.body.speed > 0:
                now = min(seconds, room / agent.body.speed)
            runner.time_left = advance_walker(graph, walker, now) + seconds - now
            seconds -= now
            if seconds <= 0:
                break
        if walker.motion == STAND and walker.x != runner.from_x:
            walker.motion = WALK
        _judge_reach(scene, agent, runner, target)
        runner.on_link = walker.mode == SLIDING and walker.leg == LINK
        if walker.link:
            runner.carried = True
            report(events, AT_LINK, slot)
        elif agent.order.has_next_stop and (runner.in_reach or runner.held or _is_done(runner)):
            is_done, runner.time_left = is_done_waiting(agent, runner.time_left)
            if is_done:
                report(events, AT_STOP, slot)


@inline_kernel
def _judge_reach(scene: Scene, agent: Record, runner: Record, target: Record) -> float:
    """Set `in_reach`. Return how many pixels it can surely go before it should stop."""
    walker, order = runner.walker, agent.order
    runner.in_reach = False
    if order.kind == NO_ORDER or not stops_short(agent):
        return 1e300
    gap = gap_from(scene.lattice, agent, walker, target, walker.x, walker.y)
    if gap > order.stop_at + ROUNDING:
        return float(gap - order.stop_at + HAIR)
    runner.in_reach = is_near_enough(scene, agent, walker, target, walker.x, walker.y)
    # It goes further in for one that waits behind it, and to get out of a hazard.
    makes_way = runner.pressed and gap > order.keep_off + 2 * agent.body.half_width
    leaves_hazard = runner.in_hazard and gap > 0
    # An archer that has had to back off goes on a little, so as not to do so at each step.
    backs_off = order.kind == KEEP_RANGE and not runner.rests and gap < 1.2 * order.keep_off
    return 0.0 if runner.in_reach and not (makes_way or leaves_hazard or backs_off) else 1e300


@inline_kernel
def _is_done(runner: Record) -> bool:
    """Whether it stands at the end of a whole way to its goal as that now is."""
    walker = runner.walker
    is_current = runner.plan_epoch == runner.goal_epoch and not walker.stale
    return bool(walker.at_end and walker.ending != PART_WAY and is_current)


@kernel
def conclude(
    lattice: Lattice,
    graph: GraphTables,
    tables: Tables,
    side: Side,
    slots: Slots,
    events: Events,
    dt: float,
    moved: Slots,
) -> tuple[int, int]:
    moves = followers = 0
    for slot in slots:
        agent, runner = tables.agents[slot], side.runners[slot]
        walker, order, target = runner.walker, agent.order, tables.targets[agent.order.target]
        is_on_foot = walker.mode == ON_FOOT
        stays = walker.halted or walker.at_end or order.kind == NO_ORDER or walker.speed == 0
        runner.rests = is_on_foot and stays
        hold = graph.holds[max(walker.hold, 0)]
        runner.in_hazard = is_on_foot and hold.rate > hold.slowness
        _set_phase(agent, runner)
        has_left = not runner.in_reach and agent.status.phase == WALKING
        if has_left and order.kind != NO_ORDER and stops_short(agent):
            gap = gap_from(lattice, agent, walker, target, walker.x, walker.y)
            has_left = gap > order.stop_at + agent.body.radius / 2 + ROUNDING
        if publish_state(agent, runner.in_reach, has_left, dt):
            report(events, ARRIVAL, slot)
        if _publish_position(lattice, graph, agent, runner, dt):
            moved[moves] = slot
            moves += 1
        way = walker.x - runner.from_x if walker.shuffle == 0 else 0.0
        if runner.rests and (order.kind == CHASE or order.kind == KEEP_RANGE):
            way = target.x - walker.x
        if abs(way) > 1e-6:
            turn_towards(agent.body, way, 0.0, False, dt)
        followers += agent.status.phase == WALKING and not agent.route.is_first
    return moves, followers


@inline_kernel
def _set_phase(agent: Record, runner: Record) -> None:
    walker, kind = runner.walker, agent.order.kind
    if runner.on_link:
        start_crossing(agent)
    elif walker.mode == GONE or (walker.hold == NONE and walker.rise <= 0):
        start_escape(agent, False)
    else:
        resume(agent)
        agent.status.depth = 0
        if kind == NO_ORDER or agent.route.is_first or not runner.rests:
            return
        # A target that jumps on the spot is not out of reach for that.
        is_waiting = kind == CHASE and walker.goal.aloft > 0 and agent.route.ending != SHORT
        if runner.in_reach or (_is_done(runner) and not is_waiting):
            settle(agent, 1)
        elif runner.held or (walker.shuffle != 0 and kind != FLEE):
            settle(agent, 2)


@inline_kernel
def _publish_position(
    lattice: Lattice, graph: GraphTables, agent: Record, runner: Record, dt: float
) -> bool:
    """Set the agent's velocity and position. True if its body is to be moved."""
    body, walker, real = agent.body, runner.walker, runner.real
    across = down = 0.0
    is_ours = body.driven or runner.carried
    if dt > 0 and not is_ours:
        across, up = velocity_for(graph, walker, real, runner.from_y, dt)
        down = -up
    elif dt > 0 and body.driven and (runner.on_link or not runner.carried):  # A leap has none.
        across, down = (walker.x - runner.from_x) / dt, (walker.y - runner.from_y) / dt
    body.velocity_x, body.velocity_y = to_pixels(lattice, across, down)
    y = walker.y - body.half_y
    if not is_ours or (body.x == walker.x and abs(body.y - y) < 1e-12):
        return False
    body.x, body.y, real.x, real.y, real.asked_x = walker.x, y, walker.x, walker.y, 0.0
    x, y = to_world(lattice, body.x, body.y)
    body.world_x, body.world_y = x - body.offset_x, y - body.offset_y
    return True
