"""Whatever a game passes, a crowd answers with a clear error or carries on whole."""

import contextlib
import math
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gamepath as gp
from tests.crowd.scenes import level_of, open_level, thing

numbers = st.floats() | st.integers() | st.sampled_from([0, 1e-313, 32, 64, 3600, 1e12, 10**400])
points = st.tuples(numbers, numbers) | st.tuples(st.floats(-40, 200), st.floats(-40, 140))
anything = st.one_of(
    numbers,
    points,
    points.map(thing),
    st.lists(points, max_size=3),
    st.sampled_from([None, "up", b"xy", (), (1, 2, 3), {}, np.zeros((2, 2)), len, 1j]),
)

CALLS = [
    lambda crowd, agent, a, b: crowd.add(a, size=b).go_to((100, 50)),
    lambda crowd, agent, a, b: crowd.add((40, 40), a, 20).chase(agent),
    lambda crowd, agent, a, b: crowd.update(a),
    lambda crowd, agent, a, b: setattr(crowd, "budget_ms", a),
    lambda crowd, agent, a, b: agent.chase(a, b),
    lambda crowd, agent, a, b: agent.chase(a),
    lambda crowd, agent, a, b: agent.go_to(a),
    lambda crowd, agent, a, b: agent.flee(a),
    lambda crowd, agent, a, b: agent.patrol(a),
    lambda crowd, agent, a, b: agent.can_see(a, b),
    lambda crowd, agent, a, b: setattr(agent, "position", a),
    lambda crowd, agent, a, b: setattr(agent, "size", a),
    lambda crowd, agent, a, b: setattr(agent, "speed", a),
    lambda crowd, agent, a, b: agent.stop(),
    lambda crowd, agent, a, b: agent.remove(),
    lambda crowd, agent, a, b: crowd.level.block(a),
    lambda crowd, agent, a, b: crowd.level.find_route(a, (16, 16), b),
    lambda crowd, agent, a, b: crowd.level.slide((16, 16), a, b),
    lambda crowd, agent, a, b: crowd.level.nearest_fit(a, b),
    lambda crowd, agent, a, b: crowd.level.can_see(a, b),
    lambda crowd, agent, a, b: crowd.level.narrow_gaps(a),
]


@settings(max_examples=400)
@given(
    st.sampled_from([".", "#", "....", "..#../..~../..#.."]),
    st.sampled_from([1, 14]),
    st.lists(st.tuples(st.sampled_from(CALLS), anything, anything), max_size=12),
)
def test_no_argument_crashes_a_crowd(text, number, calls):
    crowd, target = gp.Crowd(level_of(text, costs={"~": 1e9})[0]), thing((150, 16))
    agents = [crowd.add((16, 16), size=10).chase(target) for _ in range(number)]
    for call, a, b in calls:
        with contextlib.suppress(gp.GamepathError):
            call(crowd, agents[0], a, b)
        assert agents[0].why()
        assert np.isfinite(agents[0].path).all()
        crowd.update(0.1)
        assert np.isfinite(crowd.positions).all()
        assert np.isfinite(crowd.path_segments()).all()


ODD_VALUES = [
    *[None, True, 0, -1, 5e-324, 1e-6, 40, 1e12, 1e300, 10**400, math.inf, math.nan, 1j],
    *["", "pond", "no such area", b"xy", len, object(), np.float32(3), np.array(2.0), range(3)],
    *[(), (0, 0), (150, 16), (-1e12, 1e12), (1e300, 0), (math.nan, 0), ("1", "2"), (1, None)],
    *[[(20, 20), (150, 80)], [(20, 20), None], [[]], ["pond", 3], {(20, 20)}, np.zeros((2, 2))],
    *[np.zeros((0, 2)), np.zeros((2, 2, 2)), [thing((150, 16))], thing((math.inf, 0)), thing("ab")],
    *[{}, {"pond": 3}, {"pond": 0}, {"pond": "x"}, {"pond": 1e300}, {"pond": math.nan}, {3: 3}],
]
KINDS = {"walker": {}, "jumper": {"gravity": 900, "jump_speed": 300}}
POINT, ROUND = (150, 16), [(20, 80), (150, 16)]
SETTINGS = ["speed", "size", "acceleration", "turn_rate", "solid"]
SETTINGS += ["crosses", "floor", "costs", "avoid"]
ONLY_WHEN_ADDED = ["body", "move", "on_link", "gravity", "jump_speed", "climbs"]
# The method, whose it is, and a right value for each argument.
METHODS = {
    "chase": ("agent", {"target": POINT, "stop_at": 0, "on_reach": None}),
    "go_to": ("agent", {"point": POINT, "stop_at": 0, "on_reach": None}),
    "flee": ("agent", {"target": POINT}),
    "keep_range": ("agent", {"target": POINT, "near": 0, "far": 50}),
    "patrol": ("agent", {"points": ROUND, "wait": 0}),
    "follow": ("agent", {"points": ROUND, "on_reach": None}),
    "wander": ("agent", {"around": None, "radius": 60, "wait": 0}),
    "can_see": ("agent", {"target": POINT, "max_distance": None, "fov": 90}),
    "move_group": ("crowd", {"agents": "all", "point": POINT}),
    "seeing": ("crowd", {"target": POINT, "max_distance": None, "fov": 90}),
    "near": ("crowd", {"point": POINT, "radius": 100, "by_path": True}),
    "slide": ("crowd", {"body": POINT, "step": (-5, 5), "size": 10, "crosses": (), "floor": None}),
}
ARGUMENTS = [
    *[(method, name) for method, (_, arguments) in METHODS.items() for name in arguments],
    *[("add", name) for name in SETTINGS + ONLY_WHEN_ADDED],
    *[("assign", name) for name in [*SETTINGS, "position", "facing"]],
    *[("Crowd", name) for name in ["level", "budget_ms", "share", "seed"]],
]


def small_game(kind):
    level, _ = level_of("...../..#../.....")
    level.set_area("pond", cells=[(2, 1), (3, 1)])
    level.link((48, 16), (112, 80), 20)
    crowd = gp.Crowd(level, None)
    for x in (16, 48):
        crowd.add((x, 16), size=10, **KINDS[kind]).go_to((140, 16))
    crowd.update(0.05)
    return crowd


def call_with(crowd, kind, method, name, value):
    """Make a call in which all is right, but perhaps for one argument."""
    agent = crowd.agents[0]
    if method == "assign":
        setattr(agent, name, value)
    elif method == "add":
        crowd.add(**{"body": (80, 16), "size": 10, **KINDS[kind], name: value}).go_to(POINT)
    elif method == "Crowd":
        gp.Crowd(**{"level": crowd.level, name: value}).update(0.1)
    else:
        owner, right = METHODS[method]
        right = right | {"agents": crowd.agents} if "agents" in right else right
        getattr(agent if owner == "agent" else crowd, method)(**right | {name: value})


def all_that_shows(crowd):
    names = [*SETTINGS, "position", "facing", "order", "state", "path"]
    return [[getattr(agent, name) for name in names] for agent in crowd.agents]


def is_refused_whole(crowd, kind, method, name, value):
    if value is len and name.startswith("on_"):
        return True  # What a game's own callback raises is passed on.
    before = all_that_shows(crowd)
    try:
        call_with(crowd, kind, method, name, value)
    except gp.GamepathError:
        assert all_that_shows(crowd) == before
        return True
    return False


def check_carries_on(crowd):
    crowd.update(0.1)
    for array in (crowd.boxes, crowd.velocities, crowd.facings, crowd.path_segments()):
        assert np.isfinite(array).all()
    assert all(agent.why() for agent in crowd.agents)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("method", "name"), ARGUMENTS)
def test_each_argument_is_taken_or_refused_whole(kind, method, name):
    crowd = small_game(kind)
    for value in ODD_VALUES:
        if not is_refused_whole(crowd, kind, method, name, value):
            check_carries_on(crowd)
    check_carries_on(crowd)


@settings(max_examples=60)
@given(
    st.sampled_from(list(KINDS)),
    st.lists(st.tuples(st.sampled_from(ARGUMENTS), anything | st.sampled_from(ODD_VALUES))),
)
def test_no_run_of_odd_calls_spoils_a_crowd(kind, calls):
    crowd = small_game(kind)
    for (method, name), value in calls:
        is_refused_whole(crowd, kind, method, name, value)
        check_carries_on(crowd)


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda crowd, agent: crowd.add((math.nan, 0)), ValueError, "body must be a finite"),
        (lambda crowd, agent: crowd.add("orc"), TypeError, "have a .position"),
        (lambda crowd, agent: crowd.add((0, 0), speed=-1), ValueError, "speed"),
        (lambda crowd, agent: crowd.add((0, 0), size=-1), ValueError, "size"),
        (lambda crowd, agent: crowd.add(agent.body), ValueError, "already in this crowd"),
        (lambda crowd, agent: crowd.update(-1), ValueError, "dt"),
        (lambda crowd, agent: agent.chase(thing((0, 0)), on_reach=3), TypeError, "on_reach"),
        (lambda crowd, agent: agent.chase(agent.body), ValueError, "its own target"),
        (lambda crowd, agent: agent.patrol([]), ValueError, "at least one point"),
        (lambda crowd, agent: agent.patrol((5, 5)), TypeError, "each point of a patrol"),
        (lambda crowd, agent: agent.chase([]), ValueError, "list of targets is empty"),
        (lambda crowd, agent: agent.go_to([(5, 5)] * 10_001), gp.LimitError, "at most 10,000"),
        (lambda crowd, agent: agent.keep_range((5, 5), 9, 3), ValueError, "at least near"),
        (lambda crowd, agent: agent.can_see((5, 5), fov=361), ValueError, "at most 360"),
        (lambda crowd, agent: crowd.add((5, 5), acceleration=0), ValueError, "acceleration"),
        (lambda crowd, agent: crowd.add((5, 5), crosses="moat"), ValueError, "moat"),
        (lambda crowd, agent: crowd.move_group([agent, 3], (5, 5)), TypeError, "list of agents"),
        (lambda crowd, agent: gp.Crowd(crowd.level.grid), TypeError, "needs a Level"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(call, error, words):
    crowd = gp.Crowd(open_level(5, 5), None)
    agent = crowd.add(thing((10, 10))).go_to((100, 10))
    with pytest.raises(error, match=words) as raised:
        call(crowd, agent)
    crowd.update(1)
    assert isinstance(raised.value, gp.GamepathError)
    assert crowd.positions.tolist() == [[100, 10]]


def test_a_body_that_the_game_has_spoilt_stops_the_update_until_it_is_mended():
    crowd, body = gp.Crowd(open_level(5, 5), None), thing((10, 10))
    crowd.add(body).go_to((100, 10))
    body.position = (math.nan, 0)
    with pytest.raises(gp.InvalidValueError, match="a body's position"):
        crowd.update(1)
    body.position = (20, 20)
    crowd.update(1)
    assert body.position == (100, 10)


def test_a_removed_agent_can_be_read_but_takes_no_order():
    crowd = gp.Crowd(open_level(5, 5))
    agent = crowd.add((10, 10))
    agent.remove()
    agent.remove()
    crowd.add((70, 70)).go_to((5, 5))
    assert (agent.position, agent.state, agent.path) == ((10, 10), "idle", [])
    with pytest.raises(gp.InvalidValueError, match="left its crowd"):
        agent.go_to((5, 5))


def test_one_agent_too_many_is_refused(monkeypatch):
    monkeypatch.setattr("gamepath.crowd.crowd.MAX_AGENTS", 2)
    crowd = gp.Crowd(open_level(5, 5))
    crowd.add((1, 1)), crowd.add((2, 2))
    with pytest.raises(gp.LimitError, match="at most 2 agents"):
        crowd.add((3, 3))


def test_one_kind_too_many_is_refused_until_another_has_gone():
    level = open_level(5, 5)
    level.set_area("danger", cells=[(2, 2)])
    crowd = gp.Crowd(level, None)
    first, *_ = [crowd.add((10, 10), avoid={"danger": 2 + index}) for index in range(64)]
    twin = crowd.add((10, 10), avoid={"danger": 3})
    before = all_that_shows(crowd)
    with pytest.raises(gp.LimitError, match="64"):
        crowd.add((10, 10), avoid={"danger": 100})
    with pytest.raises(gp.LimitError, match="64"):
        twin.avoid = {"danger": 100}
    assert all_that_shows(crowd) == before
    first.remove()
    crowd.update(0.1)
    twin.avoid = {"danger": 100}
    assert twin.avoid == {"danger": 100}


def test_memory_stays_flat_while_agents_come_and_go():
    level, rng = open_level(30, 30, np.s_[1:, 15]), np.random.default_rng(0)
    crowd, player = gp.Crowd(level, None), thing((900, 100))

    def churn():
        for frame in range(1000):
            agent = crowd.add(thing(rng.uniform(0, 450, 2)), size=rng.choice([20, 40]))
            agent.chase(player) if frame % 2 else agent.go_to(rng.uniform(0, 900, 2))
            if len(crowd) > 60:
                crowd.agents[0].remove()
            (level.block if frame % 40 < 20 else level.unblock)((496, 944))
            crowd.update(1 / 60)
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        churn()
        assert -churn() + churn() < 100_000
    finally:
        tracemalloc.stop()


def test_absurd_distances_and_speeds_take_no_longer():
    level, _ = level_of("..~../.....", costs={"~": 3})
    crowd = gp.Crowd(level, None)
    agent = crowd.add((-1e12, 1e12), speed=1e12, size=10).go_to((150, 10))
    crowd.update(60), crowd.update(60)
    assert agent.position == (150, 10)
    assert level.slide((16, 16), (-1e12, 32), 10) == pytest.approx((5, 48))
