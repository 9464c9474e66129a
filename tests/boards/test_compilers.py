"""The shaders that kmspin really links, on the boards' real compilers."""
import pytest

from cross import BUDGETS, COMPILERS, captured_shaders, compile_on, cube_shaders
from models import cube_gltf, glb
from pictures import photo


@pytest.mark.parametrize("shading", ["phong", "blinn"])
@pytest.mark.parametrize("driver", COMPILERS)
def test_every_shader_compiles(kmspin, driver, shading):
    model = kmspin.write("cube.glb", glb(cube_gltf(texture=photo(8, 8), alphaMode="MASK")))
    programs = captured_shaders(kmspin, {"material.shading": shading, "scene.caption": "Hello"})
    programs += captured_shaders(kmspin, {"material.shading": shading}, model)
    assert len(programs) == 4
    for sources in programs:
        assert compile_on(driver, sources, kmspin.folder) > 0


@pytest.mark.parametrize("driver", COMPILERS)
def test_the_showrooms_shaders_compile(kmspin, driver):
    for name in ("1/a", "1/b", "1/backdrop", "2/a", "2/backdrop"):
        kmspin.save(f"card/{name}.png", photo(30, 20))
    programs = captured_shaders(kmspin, {}, "card", "--time=29.5")
    assert any("#define MIXED" in fragment for _, fragment in programs) and len(programs) >= 4
    for sources in programs:
        assert compile_on(driver, sources, kmspin.folder) > 0


@pytest.mark.parametrize("shading", BUDGETS)
def test_the_textured_cube_is_within_its_instruction_budgets(kmspin, shading):
    sources = cube_shaders(kmspin, shading)
    assert "#define TEXTURED" in sources[1]
    counts = {driver: compile_on(driver, sources, kmspin.folder) for driver in BUDGETS[shading]}
    assert all(counts[driver] <= most for driver, most in BUDGETS[shading].items()), counts
