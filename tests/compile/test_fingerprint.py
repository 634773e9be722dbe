"""The fingerprint changes with everything that numba builds into a kernel."""

import sys
from types import ModuleType

import pytest

from gamepath._compile.fingerprint import fingerprint

HEADER = """
import enum, typing, numpy as np
from numba.extending import intrinsic
import gamepath.made_up as itself
"""
# Each defines `f`, and is tried with a 1 and with a 2.
SOURCES = {
    "a constant": "def f(): return {}.5",
    "a small number": "def f(): return {}",
    "an operator": "exec('def f(a, b): return a ' + ' +-'[{}] + ' b')",
    "a default": "def f(a={}): return a",
    "a global": "N = {}\ndef f(): return N",
    "a global's type": "N = [0, np.int32, np.int64][{}](1)\ndef f(): return N",
    "the middle of a table": "T = np.zeros(9999); T[5000] = {}e-30\ndef f(): return T[0]",
    "a record type": "D = np.dtype([('a', 'i{}')])\ndef f(): return np.zeros(1, D)",
    "a callee's callee": "def h(): return {}\ndef g(): return h(), f()\ndef f(): return g()",
    "an inner function": "N = {}\ndef f(): return (lambda: N)()",
    "a closure": "f = (lambda n: lambda: n)({})",
    "a module's attribute": "N = {}\ndef f(): return itself.N",
    "an enum": "class E(enum.IntEnum): A = {}\ndef f(): return E.A",
    "a tuple's fields": "class P(typing.NamedTuple): x{}: int\ndef f(): return P(0)",
    "a tuple of settings": "class P(typing.NamedTuple): x: int\nS = P({})\ndef f(): return S.x",
    "an intrinsic": "@intrinsic\ndef g(context): return {}\ndef f(): return g()",
    "the 300th constant": "def f(a):\n"
    + "".join(f" a += {n}.5\n" for n in range(300))
    + " a += .{}",
}


@pytest.mark.parametrize("source", SOURCES.values(), ids=SOURCES)
def test_a_change_shows(source, monkeypatch):
    def digest(number):
        module = ModuleType("gamepath.made_up")
        monkeypatch.setitem(sys.modules, module.__name__, module)
        exec(HEADER + source.format(number), vars(module))
        return fingerprint(module.f)

    assert digest(1) == digest(1) != digest(2)
