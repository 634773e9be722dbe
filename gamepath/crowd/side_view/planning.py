"""Planning for agents with gravity, in slices.

One search back from a party's targets serves all of its members. Whenever a target moves to
another foothold, a short search serves those nearby. Those that it does not meet are *far*: they
share a long search, which is begun anew only now and then, and so is always finished.
"""

from collections import OrderedDict
from typing import NamedTuple

from gamepath._compile import inline_kernel, kernel
from gamepath.crowd.codes import AT_GOAL, FLEE, IN_REACH, KEEP_RANGE, NO_ORDER, SHORT
from gamepath.crowd.orders.goals import head_for
from gamepath.crowd.orders.parties import Party
from gamepath.crowd.records import NOBODY, Record, Scene, Slots, Tables
from gamepath.crowd.routes import approve
from gamepath.crowd.side_view.places import begin_flight, begin_ranging, vantage_on
from gamepath.crowd.side_view.reach import is_near_enough
from gamepath.crowd.side_view.records import Side, goes_by_party, picks_its_place
from gamepath.crowd.side_view.troop import Troop
from gamepath.crowd.steering.reach import stops_short
from gamepath.level.side_view.footholds import firm_spot
from gamepath.level.side_view.search import OUT_OF_REACH, GoalSearch
from gamepath.level.side_view.tables import NONE, GraphTables
from gamepath.level.side_view.walker import PART_WAY, end_of_way, take_plan, wants_plan
from gamepath.search.array_state import ArrayState
from gamepath.search.loop import FOUND, RUNNING

_SLICE = 256  # Footholds.
_SHORT_SEARCH = 768
_PLANS_IN_A_SLICE = 128
_FAR_SECONDS = 1.0  # How old a long search may get while its targets move.
_KEPT_LONG_SEARCHES = 8


class Request(NamedTuple):
    """An agent that wants a plan. `party` is 0 if its goal is its own."""

    slot: int
    hold: int
    kind: int
    party: int
    serial: int
    epoch: int


class Planner:
    """Gives plans to the agents of one troop."""

    def __init__(self, troop: Troop) -> None:
        self._troop = troop
        self._turn = 0
        self._long = OrderedDict[Party, tuple[GoalSearch, int]]()
        self._far: tuple[Request, GoalSearch, int] | None = None

    def plan_near(self) -> bool:
        """Do a slice of a short search. False if nobody waits for one."""
        request = self._next_request(far=False)
        if request is not None:
            self._work_for(request)
        return request is not None

    def plan_at_once(self, slot: int) -> None:
        """Do a slice of a short search for one agent."""
        troop = self._troop
        request = Request(*_request_of(troop.world.tables, troop.side, slot))
        if request.hold != NONE and request.kind != NO_ORDER:
            self._work_for(request)

    def plan_far(self) -> bool:
        """Do a slice of a long search. False if nobody waits for one."""
        troop = self._troop
        if self._far is None:
            request = self._next_request(far=True)
            if request is None:
                return False
            self._far = request, *self._long_search_for(request)
        request, search, epoch = self._far
        _, hold, _, _, serial, _ = _request_of(troop.world.tables, troop.side, request.slot)
        if hold == NONE or serial != request.serial or not search.suits(troop.graph.tables):
            self._far = None
        elif (status := search.meet(hold, _SLICE)) != RUNNING:
            self._far = None
            if status == FOUND:
                self._serve(request, search, epoch, gives_up=False)
            else:  # The foothold is newer than the search.
                troop.side.squads["far_until"][request.party] = 0
        return True

    def forget(self, slot: int) -> None:
        if self._far and self._far[0].slot == slot:
            self._far = None

    def way_for(self, slot: int) -> GoalSearch:
        """The search that leads an agent which has an order and a foothold."""
        troop = self._troop
        return self._search_for(Request(*_request_of(troop.world.tables, troop.side, slot)))

    def _work_for(self, request: Request) -> None:
        search = self._search_for(request)
        is_short = search.steps < _SHORT_SEARCH
        if search.meet(request.hold, _SLICE if is_short else 1) != RUNNING or not is_short:
            self._serve(request, search, request.epoch, gives_up=not is_short)

    def _next_request(self, *, far: bool) -> Request | None:
        troop, world = self._troop, self._troop.world
        index = _next_asking(
            world.tables, troop.side, troop.slots, self._turn, troop.update, world.seconds, far
        )
        if index == NOBODY:
            return None
        self._turn = index
        return Request(*_request_of(world.tables, troop.side, troop.slots[index]))

    def _search_for(self, request: Request) -> GoalSearch:
        troop, world, graph = self._troop, self._troop.world, self._troop.graph
        if not request.party:
            goals = troop.side.runners["walker"]["goal"][request.slot : request.slot + 1]
            search, is_new = graph.search_to(goals, request.hold)
        elif request.kind == KEEP_RANGE:
            order = world.agents.rows["order"][request.slot]
            target = world.parties.targets.rows[order["target"]]
            key = order["keep_off"], order["stop_at"], target["x"], target["y"]
            search, is_new = graph.kept_search((KEEP_RANGE, *key))
            if is_new:
                begin_ranging(graph, search, world.agents.rows, request.slot, target, request.hold)
        else:
            goals = troop.side.goals[list(world.parties[request.party].targets)]
            if request.kind != FLEE:
                search, is_new = graph.search_to(goals, request.hold)
            else:
                places = tuple(goals[["x", "y"]].tolist()) if NONE in goals["hold"] else ()
                search, is_new = graph.kept_search((FLEE, goals["hold"].tobytes(), places))
                if is_new:
                    begin_flight(graph, search, goals)
        world.stats.searches += is_new
        return search

    def _long_search_for(self, request: Request) -> tuple[GoalSearch, int]:
        """A search, and the epoch of the goals that it leads to."""
        troop, world = self._troop, self._troop.world
        is_shared = request.party and request.kind != KEEP_RANGE
        if is_shared:
            party, squads = world.parties[request.party], troop.side.squads
            kept = self._long.get(party)
            is_fresh = kept and (world.seconds < squads["far_until"][party.row])
            if kept and is_fresh and kept[0].suits(troop.graph.tables):
                return kept
        search = self._search_for(request)
        search.is_lent = True
        if is_shared:
            self._long[party] = search, request.epoch
            self._long.move_to_end(party)
            squads["far_epoch"][party.row] = request.epoch
            squads["far_until"][party.row] = world.seconds + _FAR_SECONDS
            if len(self._long) > _KEPT_LONG_SEARCHES:
                self._long.popitem(last=False)
        return search, request.epoch

    def _serve(self, request: Request, search: GoalSearch, epoch: int, *, gives_up: bool) -> None:
        troop = self._troop
        _serve(
            troop.scene,
            troop.graph.tables,
            troop.world.tables,
            troop.side,
            troop.slots,
            search.state,
            (request.slot, epoch, troop.update),
            gives_up,
        )


@inline_kernel
def _is_asking(agent: Record, runner: Record, update: int) -> bool:
    walker = runner.walker
    if agent.order.kind == NO_ORDER or walker.hold == NONE or runner.planned_in == update:
        return False
    return bool(wants_plan(walker) or runner.plan_epoch != runner.goal_epoch)


@kernel
def _next_asking(
    tables: Tables, side: Side, slots: Slots, turn: int, update: int, now: float, far: bool
) -> int:
    """The index in `slots` of the next near, or far, agent from `turn` on that wants a plan."""
    for offset in range(len(slots)):
        index = (turn + offset) % len(slots)
        agent, runner = tables.agents[slots[index]], side.runners[slots[index]]
        if (runner.far_epoch == runner.goal_epoch) == far and _is_asking(agent, runner, update):
            squad = side.squads[agent.order.party if goes_by_party(agent) else 0]
            has_latest = runner.plan_epoch >= squad.far_epoch and now < squad.far_until
            if not (far and has_latest) or wants_plan(runner.walker):
                return index
    return NOBODY


@kernel
def _request_of(tables: Tables, side: Side, slot: int) -> tuple[int, int, int, int, int, int]:
    agent, runner = tables.agents[slot], side.runners[slot]
    party = agent.order.party if goes_by_party(agent) else 0
    return slot, runner.walker.hold, agent.order.kind, party, runner.serial, runner.goal_epoch


@kernel
def _serve(
    scene: Scene,
    graph: GraphTables,
    tables: Tables,
    side: Side,
    slots: Slots,
    state: ArrayState,
    request: tuple[int, int, int],
    gives_up: bool,
) -> None:
    """Give plans to an agent, and to those of its party that the search has met too.

    If it `gives_up`, those that it has not met are far.
    """
    asker, epoch, update = request
    first, served = tables.agents[asker], 0
    for index in range(-1, len(slots) if goes_by_party(first) else 0):
        slot = asker if index < 0 else slots[index]
        agent, runner = tables.agents[slot], side.runners[slot]
        if index >= 0 and not (_shares_search(agent, first) and _is_asking(agent, runner, update)):
            continue
        is_better = runner.plan_epoch < epoch + wants_plan(runner.walker)
        if not state.is_closed(runner.walker.hold):
            if gives_up:
                runner.far_epoch = runner.goal_epoch
        elif index < 0 or (is_better and served < _PLANS_IN_A_SLICE):
            _give_plan(scene, graph, tables, side, slot, state)
            runner.plan_epoch, runner.planned_in = epoch, update
            served += 1


@inline_kernel
def _shares_search(agent: Record, other: Record) -> bool:
    a, b = agent.order, other.order
    same_range = a.stop_at == b.stop_at and a.keep_off == b.keep_off and a.target == b.target
    return bool(
        a.party == b.party and goes_by_party(agent) and (a.kind != KEEP_RANGE or same_range)
    )


@inline_kernel
def _give_plan(
    scene: Scene, graph: GraphTables, tables: Tables, side: Side, slot: int, state: ArrayState
) -> None:
    agent, walker = tables.agents[slot], side.runners[slot].walker
    take_plan(graph, walker, state)
    order, is_short = agent.order, state.nodes[walker.hold].cost >= OUT_OF_REACH
    ending = SHORT if is_short else AT_GOAL
    first = tables.parties[order.party].first_target if goes_by_party(agent) else 0
    has_choice = first and tables.targets[first].next and not picks_its_place(agent)
    ends_here = picks_its_place(agent) and walker.ending != PART_WAY
    if has_choice or ends_here or (is_short and stops_short(agent)):
        end = graph.holds[end_of_way(state, walker.hold)]
        if has_choice:
            head_for(agent, tables.targets, _target_at(graph, tables, side, first, end))
            walker.goal = side.goals[order.target]
        target = tables.targets[order.target]
        if picks_its_place(agent):
            walker.goal.y, walker.goal.x = end.y, end.high if end.x > target.x else end.low
            walker.goal.seen_x, walker.goal.seen_y = target.x, target.y
            if order.kind == KEEP_RANGE:
                walker.goal.x = vantage_on(scene.lattice, graph, end, agent, target)
        x = firm_spot(graph, end, walker.goal.x)
        if is_short and is_near_enough(scene, agent, walker, target, x, end.y):
            ending = IN_REACH
    approve(agent, tables.parties[order.party].epoch, ending)


@inline_kernel
def _target_at(graph: GraphTables, tables: Tables, side: Side, row: int, end: Record) -> int:
    """The row of the party's target whose ground is nearest to the end of a way."""
    best, least = row, 1e300
    while row:
        goal = side.goals[row]
        miss = abs(firm_spot(graph, end, goal.x) - goal.x) + abs(goal.y - end.y)
        if miss < least:
            best, least = row, miss
        row = tables.targets[row].next
    return int(best)
