"""The shaders that kmspin really links, on the boards' real compilers."""
import pytest

from cross import COMPILERS, captured_shaders, compile_on


@pytest.mark.parametrize("shading", ["phong", "blinn"])
@pytest.mark.parametrize("driver", COMPILERS)
def test_every_shader_compiles(kmspin, driver, shading):
    programs = captured_shaders(kmspin, {"material.shading": shading})
    assert len(programs) >= 3
    for sources in programs:
        assert compile_on(driver, sources, kmspin.folder) > 0
