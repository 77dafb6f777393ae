import gc
import os
from contextlib import ExitStack

import gymnasium as gym
import pytest
from desk import Desk, custom_env, showing
from hypothesis import settings

from osblind_gym.backends.browser.chromium import shared_chromium

# The models are tiny, and torch's threads would spin while the other worker has the core.
os.environ.setdefault("OMP_NUM_THREADS", "1")

# With torch and the SDKs loaded, collecting as often as Python does would take a tenth of the time.
gc.set_threshold(50_000)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="module")
def _one_browser():
    """Keeps the browser up between the tests of a module."""
    chromium = shared_chromium(_one_browser)
    yield
    chromium.release(_one_browser)


@pytest.fixture
def make_env(request):
    """Makes an env from an id, a set-up function or a page's HTML, and closes it afterwards."""
    marker = request.node.get_closest_marker("backend")
    with ExitStack() as stack:

        def make(what, **kwargs):
            if marker:
                kwargs.setdefault("backend", *marker.args)
            if kwargs.get("backend") != "text":
                request.getfixturevalue("_one_browser")
            if callable(what):
                return stack.enter_context(custom_env(what, **kwargs))
            if what.startswith("<"):
                return stack.enter_context(custom_env(showing(what), **kwargs))
            return stack.enter_context(gym.make(what, **kwargs))

        yield make


@pytest.fixture
def open_desk(make_env):
    return lambda what, **kwargs: Desk(make_env(what, **kwargs))


def pytest_collection_finish():
    gc.freeze()


def pytest_addoption(parser):
    parser.addoption("--seeds", type=int, default=1, help="episode seeds of each scenario")
    parser.addoption("--all-cases", action="store_true", help="play all of each sweep")


@pytest.fixture
def all_cases(request):
    """The longest sweeps play an even sample, unless `make scenarios` asks for all."""
    return request.config.getoption("all_cases")


def pytest_generate_tests(metafunc):
    if metafunc.module.__name__ == "test_scenarios" and "seed" in metafunc.fixturenames:
        metafunc.parametrize("seed", range(metafunc.config.getoption("seeds")))
