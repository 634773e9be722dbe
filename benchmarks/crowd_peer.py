"""What a game would join by hand to get a crowd: a tcod distance field and a pyrvo step."""

import numpy as np
import pyrvo
import tcod.path

import gamepath as gp
from benchmarks.stages import FPS, SIZE, SPEED, seconds


def tcod_field(walkable: np.ndarray, cell: tuple[int, int]) -> np.ndarray:
    """tcod's distances to a cell, in hundredths of a cell."""
    distance = tcod.path.maxarray(walkable.shape, np.int32)
    distance[cell[::-1]] = 0
    return tcod.path.dijkstra2d(distance, walkable.view(np.int8), 100, 141, out=distance)


class Peer:
    """Shadows one of our crowds. Only the field and the step are timed."""

    def __init__(self, crowd: gp.Crowd, size: float = SIZE) -> None:
        self._crowd, self._walkable = crowd, crowd.level.grid.walkable.copy()
        self._simulator = pyrvo.RVOSimulator()
        self._simulator.set_time_step(1 / FPS)
        self._simulator.set_agent_defaults(3 * size, 10, 1.0, 1.0, size / 2, SPEED)
        for point in crowd.positions.tolist():
            self._simulator.add_agent(point)
        self._snapshots = []

    def watch(self, target: object) -> None:
        """Note a frame. The peer plays it later, so that neither side cools the other's caches."""
        crowd, is_sampled = self._crowd, len(self._snapshots) % 10 == 0
        states = np.stack((crowd.positions, crowd.velocities), axis=1) if is_sampled else None
        self._snapshots.append((crowd.level.to_cell(target), states))

    def frames(self) -> list[float]:
        """The seconds of each frame, with the agents put where ours were on every tenth."""
        simulator, frames, last_cell = self._simulator, [], None
        for cell, states in self._snapshots:
            for index, (position, velocity) in enumerate([] if states is None else states.tolist()):
                simulator.set_agent_position(index, position)
                simulator.set_agent_pref_velocity(index, velocity)
            flooding = seconds(tcod_field, self._walkable, cell) if cell != last_cell else 0
            frames.append(flooding + seconds(simulator.do_step))
            last_cell = cell
        return frames
