"""Links between points of a level: stairs, teleporters and jumps."""

from typing import Any

from gamepath.errors import LimitError
from gamepath.grid import Grid, GridLink
from gamepath.grid.checks import MAX_COST, Cell
from gamepath.level.bodies import Point
from gamepath.level.changes import Changes
from gamepath.level.layout import Layout

MAX_LINKS = 10_000
_FIELDS = "a", "b", "length", "both_ways", "area"


class Link:
    """A way from one point of a level to another, over any wall. `Level.link` makes one.

    Attributes:
        a: The point where it starts.
        b: The point where it ends.
        length: The number of pixels that take as long to walk as it takes to cross.
        both_ways: Whether it also leads from `b` to `a`.
        area: The area that a body must cross to use it, or None if all may.
    """

    def __init__(
        self, a: Point, b: Point, length: float, both_ways: bool, area: str | None
    ) -> None:
        vars(self).update(a=a, b=b, length=length, both_ways=both_ways, area=area, owner=None)

    a: Point
    b: Point
    length: float
    both_ways: bool
    area: str | None
    owner: Links | None

    @property
    def alive(self) -> bool:
        """False once it has been removed."""
        return self.owner is not None and self in self.owner.live()

    def remove(self) -> None:
        """Take it out of its level. Doing so again does nothing."""
        if self.owner:
            self.owner.remove(self)

    def cost_in(self, pitch: float) -> float:
        """Internal: what it costs on a grid whose steps are so many pixels long."""
        return min(self.length / pitch, MAX_COST)

    def __setattr__(self, name: str, value: Any) -> None:
        if name in _FIELDS:
            raise AttributeError(f"a link's {name} cannot be changed; remove it and make another")
        super().__setattr__(name, value)

    def __getstate__(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _FIELDS}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, owner=vars(self).get("owner"))

    def __repr__(self) -> str:
        a, b = (f"({x:g}, {y:g})" for x, y in (self.a, self.b))
        return f"<Link between {a} and {b}>" if self.both_ways else f"<Link from {a} to {b}>"


class Links:
    """The links of a level. Each that all may use is also a link of its grid, and vice versa."""

    def __init__(self, grid: Grid, layout: Layout, changes: Changes) -> None:
        self._grid, self._layout, self._changes = grid, layout, changes
        self._live: dict[Link, GridLink | None] = {}
        self._by_grid_link: dict[GridLink, Link] = {}
        self._grid_version = -1
        self._grid_links: tuple[GridLink, ...] = ()
        self._version = 0

    @property
    def version(self) -> int:
        """A number that grows whenever a link comes or goes."""
        self.follow_grid()
        return self._version

    def live(self) -> dict[Link, GridLink | None]:
        """Each link, oldest first, with its twin in the level's grid if it has one."""
        self.follow_grid()
        return self._live

    def of(self, grid_link: GridLink) -> Link:
        """The twin of a link of the level's grid."""
        self.follow_grid()
        return self._by_grid_link[grid_link]

    def add(self, link: Link, a: Cell, b: Cell) -> None:
        """Add a link whose ends lie in these cells."""
        if len(self._live) >= MAX_LINKS and len(self.live()) >= MAX_LINKS:
            raise LimitError(f"a level may have {MAX_LINKS:,} links; remove some first")
        twin = None
        if link.area is None and a != b:
            twin = self._grid.link(a, b, link.cost_in(self._layout.pitch), link.both_ways)
        self.adopt(link, twin)

    def adopt(self, link: Link, twin: GridLink | None) -> None:
        """Add a link whose twin, if it has one, is in the grid already."""
        link.owner, self._live[link] = self, twin
        if twin:
            self._by_grid_link[twin] = link
            self._grid_links += (twin,)
        self._version = self._changes.note_link()

    def remove(self, link: Link) -> None:
        """Remove a link and its twin."""
        link.owner = None
        if twin := self._live.pop(link):
            del self._by_grid_link[twin]
            twin.remove()
        self._version = self._changes.note_link()

    def follow_grid(self) -> None:
        """Take up the links that the game has made or removed on the grid itself."""
        if self._grid_version == self._grid.version:
            return
        self._grid_version, grid_links = self._grid.version, tuple(self._grid.links)
        if grid_links == self._grid_links:
            return
        for twin in self._by_grid_link.keys() - set(grid_links):
            self.remove(self._by_grid_link[twin])
        for twin in grid_links:
            if twin not in self._by_grid_link:
                a, b = map(tuple, self._layout.centres([twin.a, twin.b]).tolist())
                self.adopt(Link(a, b, twin.cost * self._layout.pitch, twin.both_ways, None), twin)
        self._grid_links = grid_links
