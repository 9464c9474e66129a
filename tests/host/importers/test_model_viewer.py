"""Compares public models with model-viewer's pictures of them, as docs/models.md describes."""
import subprocess
import sys

import pytest

from program import meddle


@pytest.mark.unsanitized
@pytest.mark.parametrize("bits", [32, 16])
@pytest.mark.parametrize("detail", ["full", "lean"])
def test_every_case_is_within_its_limit(kmspin, studio, detail, bits):
    done = subprocess.run(
        [sys.executable, "-B", studio / "compare.py", kmspin.path, f"material.detail={detail}"],
        env={**kmspin.env, **(meddle("mediump") if bits == 16 else {})},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
