"""Fixtures for all suites, and the closing line."""
import os

import pytest

from program import ROOT, Program


@pytest.fixture
def kmspin(tmp_path):
    return Program(tmp_path)


@pytest.fixture(scope="session")
def samples():
    """Public pictures, models and EDIDs, which are not part of the project."""
    folder = ROOT / os.environ.get("KMSPIN_SAMPLES", "../shared/samples")
    if not folder.is_dir():
        pytest.skip("no public samples; set KMSPIN_SAMPLES")
    return folder.resolve()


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
