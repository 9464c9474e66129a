"""Fixtures for all suites, and the closing line."""
import pytest

from program import SAMPLES, Program
from shop import Shop


@pytest.fixture
def kmspin(tmp_path):
    return Program(tmp_path)


@pytest.fixture
def shop(kmspin):
    return Shop(kmspin)


@pytest.fixture(scope="session")
def samples():
    """Public pictures, models and EDIDs, which are not part of the project."""
    if not SAMPLES.is_dir():
        pytest.skip("no public samples; set KMSPIN_SAMPLES")
    return SAMPLES.resolve()


@pytest.fixture(scope="session")
def studio(samples):
    """Reference pictures of public models, beside the samples."""
    if not (samples.parent / "studio").is_dir():
        pytest.skip("no studio folder beside the public samples")
    return samples.parent / "studio"


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "samples" in item.fixturenames:
            item.add_marker("samples")


def pytest_unconfigure(config):
    if hasattr(config, "workerinput"):
        return
    stats = config.pluginmanager.get_plugin("terminalreporter").stats
    passed, failed, errors, skipped = (
        len(stats.get(kind, [])) for kind in ("passed", "failed", "error", "skipped")
    )
    if skipped:
        print(f"{skipped} skipped, for the reasons above")
    print(f"{passed} passed, {failed + errors} failed")
