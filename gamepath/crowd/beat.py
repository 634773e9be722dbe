"""The round of a patrol."""

from gamepath.level.bodies import Point


class Beat:
    """Points to visit in a loop, and how far round them an agent is."""

    def __init__(self, points: list[Point]) -> None:
        self.points = points
        # A closed outline names its first point twice.
        following = points[1:] + points[:1]
        self._stops = [a for a, b in zip(points, following, strict=True) if a != b] or points[:1]
        self._index = 0
        self._failures = 0  # Stops in a row that it could not get to.

    @property
    def next_stop(self) -> Point:
        return self._stops[self._index]

    def move_on(self, failed: bool) -> None:
        """Make for the stop after this one, unless the whole round has failed."""
        self._failures = self._failures + 1 if failed else 0
        if self._failures < len(self._stops):
            self._index = (self._index + 1) % len(self._stops)
        else:
            self._failures = 0
