"""The shaders that kmspin really links, on the boards' real compilers."""
import pytest

from animations import animate, arm
from clips import encode, patches
from cross import (
    BUDGETS,
    COMPILERS,
    MODEL_BUDGETS,
    captured_shaders,
    compile_on,
    cube_shaders,
    model_shaders,
)
from materials import fully_mapped, layered
from models import cube_gltf, glb
from pictures import photo
from program import ROOT


@pytest.mark.parametrize("shading", ["phong", "blinn"])
@pytest.mark.parametrize("driver", COMPILERS)
def test_every_shader_compiles(kmspin, driver, shading):
    model = kmspin.write("cube.glb", glb(cube_gltf(texture=photo(8, 8), alphaMode="MASK")))
    programs = captured_shaders(kmspin, {"material.shading": shading, "scene.caption": "Hello"})
    programs += captured_shaders(kmspin, {"material.shading": shading}, model)
    assert len(programs) == 4
    for sources in programs:
        assert compile_on(driver, sources) > 0


@pytest.mark.parametrize("driver", COMPILERS)
def test_the_showrooms_shaders_compile(kmspin, driver):
    for name in ("1/a", "1/b", "1/backdrop", "2/a", "2/backdrop"):
        kmspin.save(f"card/{name}.png", photo(30, 20))
    programs = captured_shaders(kmspin, {}, "card", "--time=29.5")
    assert any("#define MIXED" in fragment for _, fragment in programs) and len(programs) >= 4
    for sources in programs:
        assert compile_on(driver, sources) > 0


@pytest.mark.parametrize("driver", COMPILERS)
def test_a_clip_on_a_classic_cube_compiles(kmspin, driver):
    clip = encode(kmspin.folder / "a.mp4", patches())
    programs = captured_shaders(kmspin, {"material.shading": "phong"}, clip, "--time=0.15")
    programs = [sources for sources in programs if "#define CLIP\n" in sources[1]]
    assert programs and all(compile_on(driver, sources) > 0 for sources in programs)


@pytest.mark.release
@pytest.mark.parametrize("driver", COMPILERS)
def test_the_example_shaders_compile(kmspin, driver):
    """vc4 and lima have only GLSL ES 1.00."""
    version = "2.0" if driver in ("vc4", "lima") else "3.0"
    kmspin.env["MESA_GLES_VERSION_OVERRIDE"] = version
    for path in (ROOT / "shaders_gles/examples").iterdir():
        settings = {"material.shader" if "textbook" in path.name else "scene.backdrop": path}
        programs = captured_shaders(kmspin, settings)
        programs = {sources for sources in programs if "kmspin_" in sources[1]}
        assert programs and all(compile_on(driver, sources) > 0 for sources in programs)


@pytest.mark.parametrize("shading", BUDGETS)
def test_the_textured_cube_is_within_its_instruction_budgets(kmspin, shading):
    sources = cube_shaders(kmspin, shading)
    assert "#define TEXTURED" in sources[1]
    counts = {driver: compile_on(driver, sources) for driver in BUDGETS[shading]}
    assert all(counts[driver] <= most for driver, most in BUDGETS[shading].items()), counts


@pytest.mark.parametrize("setting", ["detail=full", "detail=lean", "shading=blinn"])
@pytest.mark.parametrize("driver", COMPILERS)
def test_the_heaviest_material_and_a_skin_compile(kmspin, driver, setting):
    settings = dict([f"material.{setting}".split("=")])
    moving = animate(layered(), 0, "translation", [0, 1], [[0, 0, 0], [1, 0, 0]])
    programs = model_shaders(kmspin, moving, settings) + model_shaders(kmspin, arm(), settings)
    assert len(programs) >= 3
    for sources in programs:
        assert compile_on(driver, sources) > 0


@pytest.mark.parametrize("detail", MODEL_BUDGETS)
@pytest.mark.parametrize("two_sided", [False, True])
def test_a_fully_mapped_model_is_within_its_instruction_budgets(kmspin, detail, two_sided):
    gltf = fully_mapped(doubleSided=two_sided)
    (sources,) = model_shaders(kmspin, gltf, {"material.detail": detail})
    assert ("#define TWO_SIDED" in sources[1]) == two_sided
    for option in ("TEXTURED", "SURFACE_MAP", "NORMAL_MAP", "GLOW_MAP"):
        assert f"#define {option}\n" in sources[1]
    budgets = MODEL_BUDGETS[detail]
    counts = {driver: compile_on(driver, sources) for driver in budgets}
    assert all(counts[driver] <= most for driver, most in budgets.items()), counts
