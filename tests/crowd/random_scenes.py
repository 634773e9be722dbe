"""Random games, and a judge of how each ends.

Each has one of the five orientations, walls with doors, bodies of mixed sizes and speeds, shared
goals, knockback and doors that shut. Every other one also has water, flyers, links and ledges.
To play many: `python -m tests.crowd.random_scenes 0 2000`.
"""

import math
import sys
from types import SimpleNamespace

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist

import gamepath as gp
from tests.crowd.scenes import in_walls, thing, walls_of

SIDE, BUSY_SECONDS, MOST_SECONDS = 14, 3, 150
LAYOUTS = [
    *[("orthogonal", (32, 32), {})] * 4,
    ("orthogonal", (48, 32), {}),
    ("isometric", (96, 48), {}),
    ("oblique", (40, 40), {"skew": (12, 4)}),
    ("staggered", (96, 48), {"stagger_axis": "y", "stagger_index": "odd"}),
    ("hexagonal", (56, 48), {"stagger_axis": "x", "stagger_index": "even", "hex_side": 28}),
    ("hexagonal", (48, 56), {"stagger_axis": "y", "stagger_index": "odd", "hex_side": 28}),
]


def make_scene(seed):
    rng = np.random.default_rng(seed)
    orientation, tile, more = LAYOUTS[rng.integers(len(LAYOUTS))]
    layout = gp.level.Layout(orientation, SIDE, SIDE, tile, **more)
    walkable = rng.random((SIDE, SIDE)) > rng.choice([0, 0.05, 0.15])
    doors = [(SIDE // 2, int(y)) for y in rng.choice(SIDE, rng.integers(1, 4), replace=False)]
    walkable[:, SIDE // 2] = False
    for x, y in doors:
        walkable[y, x - 1 : x + 2] = True
    cost = np.where(rng.random((SIDE, SIDE)) < rng.choice([0, 0, 0.15]), 3.0, 1.0)
    stagger = {name: value for name, value in more.items() if name.startswith("stagger")}
    diagonal = rng.choice(["both_free"] * 5 + ["never", "one_free"])
    level = gp.Level(gp.Grid(walkable, cost, diagonal, tiling=layout.tiling, **stagger), layout)
    cells = np.argwhere(walkable)[:, ::-1]

    def spot():
        return level.to_point(rng.choice(cells))

    kinds, dry = [{}], walls_of(level)
    if seed % 2:
        level.block([spot() for _ in range(6)], area="water")
        kinds += [{"crosses": "water"}]
        for _ in range(rng.integers(3)):
            if (a := spot()) != (b := spot()):
                level.link(a, b, rng.choice([0, 80]), both_ways=bool(rng.integers(2)))
        if layout.tiling == "square" and rng.integers(2):
            level.grid.set_one_way(doors[:1], str(rng.choice(["left", "right"])))
    crowd = gp.Crowd(level, None, share=bool(rng.integers(4)))
    sizes, speeds = (
        rng.choice([8, 14, 20, 20, 24, 28, 32, 44], 2),
        rng.choice([70, 120, 200, 400], 2),
    )
    goals, trips = [spot() for _ in range(rng.choice([2, 4, 30]))], []
    for _ in range(rng.choice([2, 6, 14, 30])):
        size, kind = rng.choice(sizes), kinds[rng.integers(len(kinds))]
        start, goal = (level.nearest_fit(p, size, **kind) for p in (spot(), rng.choice(goals)))
        if start is not None:
            agent = crowd.add(thing(start), rng.choice(speeds), size, **kind)
            if rng.integers(8):
                trips.append((agent.go_to(goal), goal, kind))
    fps = rng.choice([10, 30, 60, 60, 240])
    return SimpleNamespace(
        rng=rng, level=level, crowd=crowd, trips=trips, doors=doors, fps=fps, dry=dry
    )


def play_scene(scene):
    """Return what is wrong with it, as a list of sentences."""
    rng, level, crowd, fps = scene.rng, scene.level, scene.crowd, scene.fps
    agents, walls = crowd.agents, walls_of(level)
    flies = np.array([bool(agent.crosses) for agent in agents], bool)

    def buried():
        boxes = crowd.boxes
        is_buried = np.where(flies, in_walls(scene.dry, boxes), in_walls(walls, boxes))
        return [agent for agent, it in zip(agents, is_buried, strict=True) if it and not agent.link]

    for frame in range(BUSY_SECONDS * fps):
        if agents and rng.random() < 3 / fps:
            agent, knock = agents[rng.integers(len(agents))], rng.uniform(-50, 50, 2)
            if not agent.link:
                agent.body.position = level.slide(
                    agent.body, knock, agent.size, crosses=agent.crosses
                )
        if frame == 2 * fps and rng.integers(2):
            level.block(level.to_point(scene.doors[-1]))
        crowd.update(1 / fps)
        if frame < 2 * fps and frame % max(fps // 10, 1) == 0 and (found := buried()):
            return [f"{found[0]} is in a wall"]
    for _ in range(MOST_SECONDS):
        for _ in range(fps):
            crowd.update(1 / fps)
        if not crowd.velocities.any() and all(agent.state != "moving" for agent in agents):
            break
    else:
        restless = [a for a in agents if a.state == "moving" or any(a.velocity)]
        return [f"{agent} never comes to rest: {agent.why()}" for agent in restless]
    walls = walls_of(level)
    faults = [f"{agent} ends in a wall" for agent in buried() if "shut in" not in agent.why()]
    return faults + [fault for trip in scene.trips if (fault := judge(scene, *trip))]


def judge(scene, agent, goal, kind):
    level, size = scene.level, agent.size
    can_reach = level.find_route(agent.position, goal, size, **kind) is not None
    if not can_reach:
        is_blocked_since = level.nearest_fit(goal, size, **kind) != goal
        is_covered = np.abs(np.subtract(agent.position, goal)).max() <= size[0] / 2
        is_true = (
            agent.state == "no_path"
            or is_blocked_since
            or is_covered
            or is_in_heap(scene, agent, goal)
        )
        return None if is_true else f"{agent} has no way to {goal}"
    if agent.state != "arrived":
        return f"{agent} could reach {goal}: {agent.why()}"
    return None if is_in_heap(scene, agent, goal) else f"{agent} is far from {goal}"


def is_in_heap(scene, agent, goal):
    """Whether it is on its goal, or a chain of bodies that all but touch leads there from it."""
    if math.dist(agent.position, goal) < 1e-3:
        return True
    agents, positions = scene.crowd.agents, scene.crowd.positions
    radii = np.array([each.size[0] / 2 for each in agents])
    labels = connected_components(cdist(positions, positions) < 1.45 * (radii + radii[:, None]))[1]
    heap = labels == labels[agents.index(agent)]
    reach = 2 * (radii + agent.size[0] / 2)
    return heap.sum() > 1 and (np.hypot(*(positions - goal).T) < reach)[heap].any()


if __name__ == "__main__":
    seeds, failed = range(*map(int, sys.argv[1:])), 0
    for seed in seeds:
        if faults := play_scene(make_scene(seed)):
            failed += 1
            print(seed, len(faults), faults[0], flush=True)
    print(f"{failed} of {len(seeds)} scenes went wrong")
