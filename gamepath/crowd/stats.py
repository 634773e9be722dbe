"""What planning has cost so far."""

from dataclasses import dataclass


@dataclass(slots=True)
class Stats:
    """Running totals for a crowd.

    Attributes:
        searches: Searches for one agent's path, and floods that many agents share.
        cache_hits: Times that an agent spent an update following a path with no new search.
        repairs: Times that the end of a path was bent to a moved target, in place of a search.
    """

    searches: int = 0
    cache_hits: int = 0
    repairs: int = 0
