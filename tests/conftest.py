import gc
import os
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from puppets.loading import build

# Tests start Python a hundred times, and without bytecode each start compiles every library again.
sys.dont_write_bytecode = False
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
gc.set_threshold(50_000)  # new objects between collections; with the usual 700 the caches are searched again and again

ROOT = Path(__file__).parents[1]
BUILD = build._built

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


def pytest_xdist_auto_num_workers(config):
    """The whole suite runs on every core. Tests that are named run in this process, which starts sooner."""
    if config.args_source is not pytest.Config.ArgsSource.TESTPATHS:
        return 0
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the workers already fill the cores
    return None


def pytest_collection_finish():
    gc.freeze()  # the modules and the tests stay to the end


@pytest.hookimpl(wrapper=True)
def pytest_runtest_teardown(nextitem):
    """A test that makes warnings into errors is not to blame for the garbage of those before it."""
    if nextitem and nextitem.get_closest_marker("filterwarnings"):
        gc.collect()
    return (yield)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """Where everything is installed, as in CI, a test that skips has failed."""
    report = yield
    if report.skipped and os.environ.get("GAMBOL_NO_SKIPS"):
        report.outcome = "failed"
        report.longrepr = f"skipped although GAMBOL_NO_SKIPS is set: {report.longrepr}"
    return report


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory, pytestconfig):
    """Tests, and the programs that they start, share a cache of meshes and gaits that is not the user's."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GAMBOL_CACHE", str(pytestconfig.cache.mkdir("gambol")))
        patch.setenv("GAMBOL_DATA", str(tmp_path_factory.mktemp("data")))
        yield


@pytest.fixture(scope="session", autouse=True)
def _shared_puppets():
    """A puppet file of this repository is built once, so its gait table, saddles, jumps and skin are made once too."""
    kept = {}

    def built(document):
        if not (document.text and document.path.is_relative_to(ROOT)):
            return BUILD(document)
        if (key := (document.path, document.text)) not in kept:
            kept[key] = BUILD(document)
        return kept[key]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(build, "_built", built)
        yield


@pytest.fixture
def fresh_puppets(monkeypatch):
    """Each load gives a new puppet, as it does for a user: for a test of what happens the first time."""
    monkeypatch.setattr(build, "_built", BUILD)
