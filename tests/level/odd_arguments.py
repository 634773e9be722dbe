"""Values that a game might pass by mistake, and a way to try each in the place of each argument."""

import math
from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pytest

import gamepath as gp
from tests.level.making import crate


def with_hit_box(**fields):
    return SimpleNamespace(position=(15, 15), hit_box=SimpleNamespace(**fields))


TRIANGLE = [(0, 0), (9, 0), (0, 9)]
ODD_VALUES = [
    *[None, True, 0, -1, 5e-324, 1e-6, 2, 40, 1e12, 1e300, 10**400, math.inf, math.nan, 1j],
    *["", "*", "\0", "Water", "no such area", b"xy", object(), range(3), Fraction(3, 2)],
    *[np.float32(3), np.array(2.0), np.array("x"), np.array([None, 1]), np.ones(2), np.ones(3)],
    *[(), (0, 0), (25, 15), (-1e12, 1e12), (1e308, -1e308), (math.nan, 0), ("1", "2"), (1, None)],
    *[(10**400, 0), (0, 0, 64, 64), (0, 0, 1e300, 1e300), (0, 0, math.nan, 1), (0, 0, 0, 10**400)],
    *[[], [(2, 1), (0, 0)], [(2, 1), None], [[]], ["Water", 3], {(2, 1)}, [(2, 1), (10**30, 0)]],
    *[np.zeros((2, 2)), np.zeros((0, 2)), np.zeros((2, 2, 2)), np.ones((3, 5), bool)],
    *[np.ones((2, 2), bool), {}, {"Water": 3}, {"Water": 0}, {"Water": "x"}, {"Water": 10**400}],
    *[{"Water": math.nan}, {3: 3}, {(): 3}, {0: 15, 1: 15}, (("Water", 2),), (([], 2),)],
    *[crate(15, 15), crate(1e300, 0), crate(0, 0, 1e300, 1e300), crate(math.nan, 0)],
    *[[crate(15, 15), crate(math.inf, 0)], [crate(15, 15), "ab"], SimpleNamespace(position="ab")],
    *[with_hit_box(points=3), with_hit_box(points=None), with_hit_box(points=["ab"])],
    *[with_hit_box(points=TRIANGLE, scale=2), with_hit_box(points=TRIANGLE, scale=(1e308, 1e308))],
    SimpleNamespace(rect=SimpleNamespace(center=(15, 15), left=10)),
]


def each_argument(calls):
    """Run a test for each argument in a table of calls, each with a right value for all of its."""
    pairs = [(call, name) for call, arguments in calls.items() for name in arguments]
    return pytest.mark.parametrize(("call", "name"), pairs)


def is_refused(function, arguments):
    """Whether a call raises one of our errors. Any other error fails the test."""
    try:
        function(**arguments)
    except gp.GamepathError:
        return True
    return False
