"""The public face of a grid: it checks arguments and hands the work to the engine."""

import functools
import reprlib
import threading
from collections.abc import Callable, Iterable, Mapping
from math import inf
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from gamepath._compile import Array, rehearsal
from gamepath.errors import InvalidTypeError, InvalidValueError
from gamepath.grid import checks, finding, measuring
from gamepath.grid.checks import Cell, CellLike, as_node, as_nodes, read_only
from gamepath.grid.editing.repair import KEEP
from gamepath.grid.engine import Engine
from gamepath.grid.fields.distance_field import DistanceField
from gamepath.grid.fields.movement_range import MovementRange
from gamepath.grid.finding import NOTHING_BLOCKED
from gamepath.grid.path import Path
from gamepath.grid.queries.python_heuristic import Heuristic
from gamepath.grid.query import Query
from gamepath.grid.text import parse_text
from gamepath.grid.topology.links import GridLink
from gamepath.grid.topology.terrain import FORWARD, new_terrain
from gamepath.grid.topology.tiling import ONE_WAY_CODES, ROOT_TWO

type Cells = Iterable[CellLike]
type EditHook = Callable[[Any, Any, Any], tuple[Any, Any]]

_AUTO = "auto"
_BOOL = np.dtype(bool)
_PICKLE_FORMAT = 1


class Grid:
    """Cells that are walkable or blocked, each with a cost, and the paths across them.

    A cell is `(x, y)`, with row 0 on top; arrays are indexed `[y, x]`. Several threads may use one
    grid.

    Args:
        walkable: Rows of values that are true for floor. They are copied.
        cost: One number, or one for each cell, from 1e-12 to 1e12. The default is 1.
        diagonal: A diagonal step needs "both_free" or "one_free" of the cells beside it, or is
            allowed "always" or "never".
        tiling: "square", "hexagonal" (six steps of length 1) or "staggered" (diamonds).
        stagger_axis: "y" if every other row is shifted by half a cell, "x" for columns.
        stagger_index: Whether the "odd" or the "even" ones are shifted, as in Tiled.
        diagonal_cost: The length of a diagonal step, from 1 to 2.
        cost_on: A step costs its length times the "mean" cost of its two cells, or times the cost
            of the cell that it is to "enter".
        transparent: Rows of values that are true where sight passes. The default is `walkable`.

    >>> grid = Grid([[1, 0, 1], [1, 1, 1]])
    >>> list(grid.find_path((0, 0), (2, 0)))
    [(0, 0), (0, 1), (1, 1), (2, 1), (2, 0)]
    """

    def __init__(
        self,
        walkable: ArrayLike,
        cost: ArrayLike | None = None,
        diagonal: str = "both_free",
        *,
        tiling: str = "square",
        stagger_axis: str = "y",
        stagger_index: str = "odd",
        diagonal_cost: float = ROOT_TWO,
        cost_on: str = "mean",
        transparent: ArrayLike | None = None,
    ) -> None:
        self._rules = checks.as_rules(
            diagonal, tiling, stagger_axis, stagger_index, diagonal_cost, cost_on
        )
        free = checks.as_walkable(walkable)
        costs = np.ones(free.shape) if cost is None else checks.as_costs(cost, free.shape, free)
        clear = checks.as_flags(free if transparent is None else transparent, "transparent")
        clear = checks.spread(clear, free.shape, "transparent")
        self._terrain = new_terrain(free, clear, costs, self._rules)
        self._height, self._width = len(free), len(free[0])
        self._walkable, self._transparent, self._cost = map(read_only, (free, clear, costs))
        self._first_use = threading.Lock()
        # Internal: each is given the nodes, `walkable` and `transparent` of an edit before it is
        # made, and returns the `walkable` and `transparent` to use. A level keeps its blockers so.
        self.edit_hooks: list[EditHook] = []

    @classmethod
    def from_text(
        cls,
        text: str,
        costs: Mapping[str, float] | None = None,
        diagonal: str = "both_free",
        **options: Any,
    ) -> Self:
        r"""A grid from a drawing in which "#" is blocked and all else is floor.

        A drawing that starts with a line break may be indented, as in triple quotes. The
        options are those of `Grid`.

        >>> Grid.from_text("S.#\n~.G", costs={"~": 3}).cost[1].tolist()
        [3.0, 1.0, 1.0]
        """
        return cls(*parse_text(text, costs), diagonal, **options)

    @property
    def width(self) -> int:
        """The number of columns."""
        return self._width

    @property
    def height(self) -> int:
        """The number of rows."""
        return self._height

    @property
    def walkable(self) -> Array:
        """A live, read-only [y, x] view that is True for floor."""
        return self._walkable

    @property
    def transparent(self) -> Array:
        """A live, read-only [y, x] view that is True where sight passes."""
        return self._transparent

    @property
    def cost(self) -> Array:
        """A live, read-only [y, x] view of the costs."""
        return self._cost

    @property
    def diagonal(self) -> str:
        """The rule for diagonal steps."""
        return self._rules.diagonal

    @property
    def diagonal_cost(self) -> float:
        """The length of a diagonal step."""
        return self._rules.diagonal_cost

    @property
    def cost_on(self) -> str:
        """Whether a step pays the "mean" cost of its cells, or that of the cell to "enter"."""
        return self._rules.cost_on

    @property
    def tiling(self) -> str:
        """The shape of the cells."""
        return self._rules.tiling

    @property
    def stagger_axis(self) -> str:
        """Whether rows ("y") or columns ("x") are shifted. Square grids have neither."""
        return self._rules.stagger_axis

    @property
    def stagger_index(self) -> str:
        """Whether the "odd" or the "even" rows or columns are shifted."""
        return self._rules.stagger_index

    @property
    def lowest_cost(self) -> float:
        """No walkable cell costs less. After edits the cheapest may cost more."""
        return float(self._terrain.facts["lowest_cost"])

    @property
    def highest_cost(self) -> float:
        """No walkable cell costs more. After edits the dearest may cost less."""
        return float(self._terrain.facts["highest_cost"])

    @property
    def version(self) -> int:
        """A number that grows by one for each cell that an edit really changes."""
        return self.engine.log.version if "engine" in self.__dict__ else 0

    @property
    def regions(self) -> Array:
        """A live, read-only [y, x] view of labels, with 0 for blocked cells.

        Cells have the same label if one can walk between them and back without links, by steps
        that no one-way cell bars in either direction.
        """
        return read_only(self.engine.tables.regions.labels.reshape(self._walkable.shape))

    @property
    def links(self) -> tuple[GridLink, ...]:
        """The links, oldest first."""
        return tuple(self.engine.links) if "engine" in self.__dict__ else ()

    @property
    def one_way(self) -> Array:
        """A read-only [y, x] view of one-way cells: 1 right, 2 down, 3 left, 4 up, else 0.

        Its shape is (0, 0) while there are none.
        """
        is_used = "engine" in self.__dict__
        return read_only(self.engine.one_way if is_used else np.zeros((0, 0), np.uint8))

    @property
    def is_directed(self) -> bool:
        """Whether there are links or one-way cells, so that paths may lead between regions."""
        return "engine" in self.__dict__ and self.engine.is_directed

    def find_path(
        self,
        start: CellLike,
        goal: CellLike,
        algorithm: str = _AUTO,
        heuristic: Heuristic | None = None,
        partial: bool = False,
        *,
        blocked: Cells | None = None,
        within: int = 0,
    ) -> Path | None:
        """The cheapest path, or None if there is no way or either end is blocked.

        Args:
            start: The first cell.
            goal: The last cell.
            algorithm: "auto" is the fastest form of A* that this grid allows. "astar" and
                "dijkstra" are the textbook's, "bfs" takes the fewest steps, "dfs" any way at all.
            heuristic: A function of a cell and the goal, for textbook A*. The default is the
                tightest that never overestimates on this grid.
            partial: If the goal cannot be reached, go to the cell nearest to it that can.
            blocked: Cells that are walls for this call only. The start is never blocked.
            within: End at the cheapest cell that is at most so many steps from the goal, walls
                apart. The goal itself may then be blocked.
        """
        engine = self.engine
        source = as_node(start, self._width, self._height, "start")
        target = as_node(goal, self._width, self._height, "goal")
        is_auto = algorithm is _AUTO and heuristic is None and partial is False
        with engine.lock:
            if is_auto and type(within) is int and not within:
                if blocked is None:
                    return finding.find(engine, source, target)
                return finding.find_round(engine, source, target, self._walls(blocked))
            walls, steps = self._walls(blocked), checks.as_steps(within, "within")
            return finding.find_with_options(
                engine, source, target, algorithm, heuristic, partial, walls, steps
            )

    def find_paths(self, pairs: Iterable[tuple[CellLike, CellLike]] | Array) -> list[Path | None]:
        """What `find_path` gives for each (start, goal) pair."""
        engine, ends = self.engine, self._nodes(checks.as_ends(pairs), "pairs").reshape(-1, 2)
        with engine.lock:
            return [finding.find(engine, start, goal) for start, goal in ends.tolist()]

    def find_nearest(
        self,
        start: CellLike,
        goals: Cells,
        *,
        blocked: Cells | None = None,
        within: int = 0,
        repeatable: bool = False,
    ) -> Path | None:
        """The path to whichever goal is cheapest to reach, or None if none can be reached.

        `blocked` and `within` are as for `find_path`, and `repeatable` as for `start_query`.

        >>> Grid.from_text("G#S..G").find_nearest((2, 0), [(0, 0), (5, 0)])
        <Path from (2, 0) to (5, 0): 4 cells, cost 3>
        """
        engine, source = self.engine, self.node_of(start, "start")
        targets, walls = self._nodes(goals, "goals"), self._walls(blocked)
        steps = checks.as_steps(within, "within")
        with engine.lock:
            if steps:
                targets = finding.ends_within(engine, source, targets.tolist(), steps)
            return finding.find_nearest(engine, source, targets, walls, bool(repeatable))

    def start_query(self, start: CellLike, goal: CellLike, *, repeatable: bool = False) -> Query:
        """The search of `find_path`, to be run a slice at a time.

        With `repeatable`, a copy of the grid picks the same one of several equally cheap paths,
        whatever else either was asked. That search does without the landmarks, and is slower.
        """
        ends = self.node_of(start, "start"), self.node_of(goal, "goal")
        return Query(self.engine, *ends, bool(repeatable))

    def distance_field(
        self, goals: Cells, limit: float = inf, *, blocked: Cells | None = None
    ) -> DistanceField:
        """The cost of walking from every cell to its nearest goal; with a limit, up to that cost.

        The `blocked` cells are walls for this call only. The goals are never blocked.

        >>> Grid.from_text("G..#.").distance_field([(0, 0)]).distance.tolist()
        [[0.0, 1.0, 2.0, inf, inf]]
        """
        engine, seeds, walls = self.engine, self._nodes(goals, "goals"), self._walls(blocked)
        limit = checks.as_amount(limit, "limit")
        with engine.lock:
            return DistanceField(measuring.measure_field(engine, seeds, limit, walls))

    def movement_range(
        self, start: CellLike, points: float, *, blocked: Cells | None = None
    ) -> MovementRange:
        """The cells that can be reached from the start at a cost of `points` or less.

        The `blocked` cells are walls for this call only. The start is never blocked.

        >>> sorted(Grid.from_text("..S#..").movement_range((2, 0), 1))
        [(1, 0), (2, 0)]
        """
        engine, seed = self.engine, as_node(start, self._width, self._height, "start")
        limit, walls = checks.as_amount(points, "points"), self._walls(blocked)
        with engine.lock:
            tree = measuring.grow_tree(engine, np.array((seed,)), limit, FORWARD, walls, True)
        return MovementRange(tree)

    def reachable(self, a: CellLike, b: CellLike, *, blocked: Cells | None = None) -> bool:
        """Whether a path leads from `a` to `b`. It takes no search unless cells are `blocked`."""
        engine, first, second = self.engine, self.node_of(a, "a"), self.node_of(b, "b")
        with engine.lock:
            if blocked is None:
                return engine.joins(first, second)
            return finding.find_round(engine, first, second, self._walls(blocked)) is not None

    def regions_reached(self, cell: CellLike) -> Array:
        """The sorted labels of the `regions` that can be walked to from a cell, with its own."""
        engine, node = self.engine, self.node_of(cell)
        with engine.lock:
            return np.array(sorted(engine.regions_reached(node)), np.int32)

    def line_of_sight(self, a: CellLike, b: CellLike) -> bool:
        """Whether the line between two cells' centres touches nothing opaque, even at a corner."""
        engine, first, second = self.engine, self.node_of(a, "a"), self.node_of(b, "b")
        with engine.lock:
            return engine.is_in_sight(first, second)

    def field_of_view(self, cell: CellLike, radius: float | None = None) -> Array:
        """A new [y, x] array that is True for what can be seen from a cell, walls included.

        Of two transparent cells, each sees the other or neither does. The radius is a distance in
        cells, or a number of steps among hexagons; a cell at just that distance is within it.

        >>> Grid.from_text("S.#.").field_of_view((0, 0)).tolist()
        [[True, True, True, False]]
        """
        engine, node = self.engine, as_node(cell, self._width, self._height, "cell")
        reach = inf if radius is None else checks.as_amount(radius, "radius")
        seen = np.zeros(self._walkable.shape, _BOOL)
        engine.cast_shadows(node, reach, seen)  # It holds the GIL and reads no table, so no lock.
        return seen

    def neighbors(self, cell: CellLike) -> list[Cell]:
        """The cells that are one legal step or one link away."""
        return [neighbor for neighbor, _ in self.edges(cell)]

    def edges(self, cell: CellLike) -> list[tuple[Cell, float]]:
        """Each of the `neighbors`, with the cost of the cheapest step to it."""
        engine, start = self.engine, self.cell_of(self.node_of(cell))
        with engine.lock:
            return [(end, cost) for end, (cost, _) in finding.steps_from(engine, start).items()]

    def step_cost(self, a: CellLike, b: CellLike) -> float:
        """The cost of the step from a cell to one of its `neighbors`."""
        start, end = self.cell_of(self.node_of(a, "a")), self.cell_of(self.node_of(b, "b"))
        for neighbor, cost in self.edges(start):
            if neighbor == end:
                return cost
        raise InvalidValueError(f"no single step leads from {start} to {end}")

    def block(self, cell: CellLike) -> None:
        """Make a cell a wall, which stops bodies and sight."""
        self._edit_one(cell, 0, KEEP)

    def unblock(self, cell: CellLike) -> None:
        """Make a cell walkable and transparent, at the cost that it had."""
        self._edit_one(cell, 1, KEEP)

    def set_cost(self, cell: CellLike, cost: float) -> None:
        """Change a cell's cost. A wall stays a wall."""
        self._edit_one(cell, KEEP, checks.as_cost(cost))

    def edit(
        self,
        cells: Cells,
        walkable: ArrayLike | None = None,
        cost: ArrayLike | None = None,
        *,
        transparent: ArrayLike | None = None,
    ) -> None:
        """Change many cells, to one value or to one for each. On an error none is changed.

        If `transparent` is left out, it is set to `walkable`.
        """
        nodes = self._nodes(cells, "cells")
        free, clear = np.full((2, len(nodes)), KEEP)
        if walkable is not None:
            free[:] = clear[:] = checks.spread(checks.as_flags(walkable), nodes.shape, "walkable")
        if transparent is not None:
            flags = checks.as_flags(transparent, "transparent")
            clear[:] = checks.spread(flags, nodes.shape, "transparent")
        costs = (
            np.full(len(nodes), float(KEEP)) if cost is None else checks.as_costs(cost, nodes.shape)
        )
        self.edit_nodes(nodes, free, costs, clear)

    def link(self, a: CellLike, b: CellLike, cost: float = 1, both_ways: bool = True) -> GridLink:
        """Add a step from one cell to another, such as stairs or a teleporter.

        It costs `cost`, from 0 up, and can be used while both its cells are walkable.

        >>> grid = Grid.from_text("S.#.G")
        >>> stairs = grid.link((1, 0), (3, 0))
        >>> list(grid.find_path((0, 0), (4, 0)))
        [(0, 0), (1, 0), (3, 0), (4, 0)]
        """
        start, end = self.cell_of(self.node_of(a, "a")), self.cell_of(self.node_of(b, "b"))
        if start == end:
            raise InvalidValueError(f"a link needs two different cells, but both are {start}")
        if not isinstance(both_ways, bool | np.bool_):
            raise InvalidTypeError(
                f"both_ways must be True or False, not {reprlib.repr(both_ways)}"
            )
        link = GridLink(self, start, end, checks.as_link_cost(cost), bool(both_ways))
        with self.engine.lock:
            self.engine.add_link(link)
        return link

    def set_one_way(self, cells: Cells, direction: str | None) -> None:
        """Let cells be crossed only "up" (towards row 0), "down", "left" or "right"; or any way.

        No step into, out of or past the corner of such a cell may go against its direction, even
        in part. Sideways steps are allowed, so a row of them is a ledge. None undoes it.
        """
        if direction is not None:
            checks.check_choice(direction, ONE_WAY_CODES, "direction")
        nodes = self._nodes(cells, "cells")
        self.set_one_way_codes(
            nodes, np.full(len(nodes), 0 if direction is None else ONE_WAY_CODES[direction])
        )

    def prepare(self, work: float = inf) -> bool:
        """Build the tables that speed up queries now, so that no later query has to.

        With `work`, handle only about that many cells; call again until it returns True. It may
        also run on a thread, while the game uses and edits the grid.
        """
        return self.engine.prepare(checks.as_count(work, "work"))

    def edits_since(self, version: int) -> Array | None:
        """The changes since that `version`, or None if the log of the last 4,096 is too short.

        Each row is x, y, and 1 if the cell was opened, made cheaper or given a link, else 0.
        """
        with self.engine.lock:
            return self.engine.log.since(version)

    def __repr__(self) -> str:
        return f"<Grid of {self._width}×{self._height} {self.tiling} cells>"

    def __getstate__(self) -> dict[str, Any]:
        """Plain data only, so that a pickle outlives any change to the tables."""
        arrays = {"walkable": self._walkable, "cost": self._cost, "transparent": self._transparent}
        return {
            "format": _PICKLE_FORMAT,
            "arguments": arrays | self._rules._asdict(),
            "cost_bounds": (self.lowest_cost, self.highest_cost),
            "one_way": self.one_way,
            "links": [(link.a, link.b, link.cost, link.both_ways) for link in self.links],
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state["format"] > _PICKLE_FORMAT:
            raise InvalidValueError("this grid was pickled by a newer gamepath; upgrade to open it")
        Grid.__init__(self, **state["arguments"])
        facts = self._terrain.facts
        facts["lowest_cost"], facts["highest_cost"] = state["cost_bounds"]
        if len(nodes := np.flatnonzero(state["one_way"])):
            self.set_one_way_codes(nodes, state["one_way"].ravel()[nodes])
        for link in state["links"]:
            self.link(*link)

    @functools.cached_property
    def engine(self) -> Engine:
        """Internal: the tables and searches, made on first use so that a new grid loads no code."""
        load_kernels()
        with self._first_use:
            if "engine" not in self.__dict__:
                self.__dict__["engine"] = Engine(self._terrain, self._rules)
        return self.engine

    def node_of(self, cell: CellLike, name: str = "cell") -> int:
        """Internal: the number of a cell, counting along the rows. An error calls it `name`."""
        return as_node(cell, self._width, self._height, name)

    def cell_of(self, node: int) -> Cell:
        """Internal: the cell with this number."""
        return node % self._width, node // self._width

    def edit_nodes(self, nodes: Array, walkable: Array, cost: Array, transparent: Array) -> None:
        """Internal: `edit` with no checks. Costs are float64 and the rest int64; -1 means keep."""
        with self.engine.lock:
            for hook in self.edit_hooks:
                walkable, transparent = hook(nodes, walkable, transparent)
            self.engine.edit(nodes, walkable, cost, transparent)

    def set_one_way_codes(self, nodes: Array, codes: Array) -> None:
        """Internal: `set_one_way` with no checks, and with the codes of `tiling.py` up to 8."""
        nodes = np.ascontiguousarray(nodes, np.int64)
        with self.engine.lock:
            for hook in self.edit_hooks:
                hook(nodes, *np.full((2, len(nodes)), KEEP))
            self.engine.set_one_way(nodes, np.ascontiguousarray(codes, np.int64))

    def _nodes(self, cells: Cells, name: str) -> Array:
        return as_nodes(cells, self._width, self._height, name)

    def _walls(self, blocked: Cells | None) -> Array:
        if blocked is None:
            return NOTHING_BLOCKED
        return as_nodes(blocked, self._width, self._height, "blocked")

    def _edit_one(self, cell: CellLike, walkable: int, cost: float) -> None:
        engine, node = self.engine, as_node(cell, self._width, self._height, "cell")
        transparent = walkable
        with engine.lock:
            for hook in self.edit_hooks:
                walkable, transparent = hook(node, walkable, transparent)
            engine.edit_one(node, walkable, cost, transparent)


@rehearsal
def load_kernels() -> None:
    """Use each kernel once, so that none is loaded or compiled later, in the middle of a game."""
    grid = Grid.from_text("...#.\n...#.")
    for step in range(64):  # Edits while the tables are half built need a kernel of their own.
        grid.prepare(8)
        grid.set_cost((0, 1), 1 + step % 2)
    grid.prepare()
    grid.edit([(1, 1)], walkable=False)
    grid.find_path((0, 0), (4, 0), partial=True)
    grid.find_path((0, 0), (2, 1), blocked=[(0, 1)])
    grid.find_path((0, 0), (2, 1), within=1)
    grid.distance_field([(0, 0)]).path_from((2, 0))
    grid.movement_range((0, 0), 1)
    grid.field_of_view((0, 0))
    grid.set_one_way([(1, 0)], "right")
    grid.reachable((0, 0), (4, 0))
    grid.edits_since(0)
