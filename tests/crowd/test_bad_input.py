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
