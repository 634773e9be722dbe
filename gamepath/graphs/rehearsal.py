"""Reaches the kernels of stepped searches, so that they are compiled ahead of time."""

from gamepath._compile import rehearsal
from gamepath.graphs.stepping import Search
from gamepath.grid import Grid


@rehearsal
def _rehearse_estimates() -> None:
    Search((0, 0), (4, 0), Grid.from_text(".....")).h((0, 0))
