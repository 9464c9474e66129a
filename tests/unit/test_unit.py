"""Runs each cmocka test in its own process, under ASan and UBSan."""
import subprocess

import pytest

from program import BUILD

PROGRAM = (BUILD if BUILD.name == "sanitized" else BUILD / "sanitized") / "unit-tests"
NAMES = subprocess.check_output([PROGRAM, "--list"], text=True).split()


@pytest.mark.unit
@pytest.mark.parametrize("name", NAMES)
def test_unit(name):
    done = subprocess.run([PROGRAM, name], capture_output=True, text=True, timeout=900)
    assert done.returncode == 0 and f"OK ] {name}" in done.stdout, done.stdout + done.stderr
