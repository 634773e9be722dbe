"""The start of an update: take up edits, moved bodies, new orders and moved targets."""

from gamepath._compile import inline_kernel, kernel
from gamepath.crowd.codes import CHASE, KEEP_RANGE, NO_ORDER
from gamepath.crowd.orders.goals import head_for, nearest_target
from gamepath.crowd.records import Record, Slots, Tables
from gamepath.crowd.side_view.records import Side, goes_by_party, picks_its_place
from gamepath.level.side_view.footing import find_feet, put
from gamepath.level.side_view.game_physics import observe
from gamepath.level.side_view.goals import track
from gamepath.level.side_view.tables import NONE, GraphTables
from gamepath.level.side_view.walker import FLYING, LOOSE, drop_plan
from gamepath.level.walking.lattice import Lattice, box_round, clamp, place_of

_NEW = 1e9  # What a target has moved by, in its first update.


@kernel
def review(
    lattice: Lattice,
    graph: GraphTables,
    tables: Tables,
    side: Side,
    slots: Slots,
    update: int,
    last_dt: float,
) -> None:
    across, down = abs(lattice.inverse[0]), abs(lattice.inverse[3])
    for slot in slots:
        agent, runner = tables.agents[slot], side.runners[slot]
        walker, speed = runner.walker, agent.body.speed
        walker.speed = max(speed * across, graph.body.speed) if speed else 0.0
        walker.climb_speed = max(speed * down, graph.body.climb_speed)
        _find_body(lattice, graph, agent, runner, last_dt)
        runner.from_x, runner.from_y, runner.carried = walker.x, walker.y, runner.on_link
        review_order(lattice, graph, tables, side, slot, update, last_dt)


@inline_kernel
def review_order(
    lattice: Lattice,
    graph: GraphTables,
    tables: Tables,
    side: Side,
    slot: int,
    update: int,
    last_dt: float,
) -> None:
    agent, runner = tables.agents[slot], side.runners[slot]
    walker, order = runner.walker, agent.order
    if runner.serial != order.serial:
        runner.serial, runner.far_epoch = order.serial, -1
        runner.plan_epoch = runner.planned_in = walker.goal.version = 0
        runner.in_reach = runner.held = walker.at_end = False
    if order.kind == NO_ORDER:
        drop_plan(walker)
    elif goes_by_party(agent):
        runner.goal_epoch = _track_party(lattice, graph, tables, side, agent, update, last_dt)
        _follow_target(tables, side, agent, runner)
    elif track(graph, walker.goal, order.goal_x, order.goal_y, 0.0, 0.0, last_dt):
        runner.goal_epoch = update


@kernel
def review_stop(
    lattice: Lattice, graph: GraphTables, tables: Tables, side: Side, slot: int, update: int
) -> None:
    """Take up the next stop of an agent's round, in the middle of an update."""
    review_order(lattice, graph, tables, side, slot, update, 0.0)


@inline_kernel
def _find_body(
    lattice: Lattice, graph: GraphTables, agent: Record, runner: Record, last_dt: float
) -> None:
    body, walker, real = agent.body, runner.walker, runner.real
    if body.displaced or not (body.driven and runner.enlisted):
        body.x, body.y = place_of(
            lattice, body.world_x + body.offset_x, body.world_y + body.offset_y
        )
        x, y = body.x, body.y + body.half_y
        if not runner.enlisted:
            runner.enlisted, walker.hold, real.x, real.y = True, NONE, x, y
            body.has_gravity = True
        if body.driven:
            put(walker, x, y, walker.rise if walker.mode == FLYING else 0.0)
        elif not runner.on_link:
            observe(graph, walker, real, x, y, last_dt)
        body.displaced = False
    if walker.mode == LOOSE or walker.version != graph.tally.version:
        find_feet(graph, walker, 0.0)


@inline_kernel
def _track_party(
    lattice: Lattice,
    graph: GraphTables,
    tables: Tables,
    side: Side,
    agent: Record,
    update: int,
    last_dt: float,
) -> int:
    """Find the ground under the targets of an agent's party, once an update. Return its epoch."""
    squad = side.squads[agent.order.party]
    row = 0 if squad.seen_in == update else tables.parties[agent.order.party].first_target
    squad.seen_in = update
    while row:
        target, goal = tables.targets[row], side.goals[row]
        if target.moved >= _NEW:
            goal.version, squad.far_until = 0, 0.0
        box = box_round(lattice, target.half_width, target.half_height)
        x, y = clamp(target.x, -(2.0**25), 2.0**25), clamp(target.y, -(2.0**25), 2.0**25)
        if track(graph, goal, x, y, box.half_x, box.half_y, last_dt):
            squad.epoch = update
        row = target.next
    return int(squad.epoch)


@inline_kernel
def _follow_target(tables: Tables, side: Side, agent: Record, runner: Record) -> None:
    order, walker, row = agent.order, runner.walker, agent.order.target
    if row == 0 or tables.targets[row].party != order.party or picks_its_place(agent):
        row = nearest_target(tables, agent)
    head_for(agent, tables.targets, row)
    if not picks_its_place(agent):
        walker.goal = side.goals[row]
        if order.kind != CHASE:
            walker.goal.aloft = 0
    elif order.kind == KEEP_RANGE and walker.at_end and not runner.in_reach:
        target = tables.targets[row]
        walker.stale |= target.x != walker.goal.seen_x or target.y != walker.goal.seen_y
