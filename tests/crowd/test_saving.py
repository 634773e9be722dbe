"""Pickling and copying a crowd in mid-game."""

import copy
import pickle

import numpy as np
import pytest

import gamepath as gp
from tests.crowd.scenes import random_level, thing

REACHED = []


def note_reach(agent):
    REACHED.append(agent)


def busy_game(seed, budget_ms=None):
    rng = np.random.default_rng(seed)
    level = random_level(rng, muddy=seed % 2, side=40)

    def spot():
        return level.nearest_fit(rng.uniform(0, 1280, 2), 40)

    level.link(spot(), spot(), 60)
    level.block([spot() for _ in range(5)], area="water")
    crowd, players = gp.Crowd(level, budget_ms, seed=seed), [thing(spot()), thing(spot())]
    orders = [
        *[lambda agent: agent.chase(players[0], on_reach=note_reach)] * 6,
        lambda agent: agent.chase(players),
        lambda agent: agent.flee(players[1]),
        lambda agent: agent.keep_range(players[1], 60, 120),
        lambda agent: agent.patrol([spot(), spot()], wait=0.2),
        lambda agent: agent.wander(wait=0),
        lambda agent: agent.go_to(spot()),
    ]
    kinds = [{}, {}, {}, {"size": 40}, {"solid": True, "crosses": "water", "acceleration": 500}]
    for index in range(60):
        body = thing(spot())
        body.agent = orders[index % 12](crowd.add(body, **{"size": 20} | kinds[index % 5]))
    return crowd, players


def carry_on(game, frames):
    crowd, players = game
    for frame in range(frames):
        for player in players:
            player.position = crowd.level.slide(player, (3 - frame % 80 // 10, 2), 10)
        if frame % 25 == 0:
            crowd.level.grid.edit([(20, frame // 25)], walkable=frame % 2)
        crowd.update(1 / 60)
    return crowd.positions


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    "duplicate", [copy.deepcopy, lambda game: pickle.loads(pickle.dumps(game))]
)
def test_with_no_budget_a_copy_moves_exactly_as_the_original(seed, duplicate):
    game = busy_game(seed)
    carry_on(game, 110)
    twin = duplicate(duplicate(game))
    assert (carry_on(twin, 200) == carry_on(game, 200)).all()
    assert twin[0].agents[0].body.agent is twin[0].agents[0]


def test_a_copy_made_in_the_middle_of_planning_carries_on():
    crowd, _ = game = busy_game(0, budget_ms=0)
    carry_on(game, 3)
    agent = pickle.loads(pickle.dumps(crowd.agents[0].body)).agent
    twin, _ = pickle.loads(pickle.dumps(game))
    twin.budget_ms = None
    twin.update(0.1)
    assert "planning" in {each.state for each in crowd.agents} - {it.state for it in twin.agents}
    assert agent.order.kind == "chase"
    assert agent.go_to((50, 50)).order.kind == "go_to"
