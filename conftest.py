"""Settings shared by the tests and by the examples in docstrings."""

import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

# Both are read when numba and arcade are first imported.
os.environ.setdefault("NUMBA_BOUNDSCHECK", "1")
os.environ.setdefault("ARCADE_HEADLESS", "True")

settings.register_profile(
    "seeded", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


def pytest_collection_finish(session):
    """Before the whole suite, compile on all cores. A few tests compile just what they use."""
    if session.config.args_source is pytest.Config.ArgsSource.TESTPATHS and session.items:
        from gamepath.precompile import precompile

        precompile()


@pytest.fixture(scope="session")
def shared():
    """The folder of public maps beside the checkout."""
    folder = Path(__file__).resolve().parent.parent / "shared"
    if not folder.is_dir():
        pytest.skip("the public maps in ../shared are absent")
    return folder
