"""Rendered frames against the formulas."""
import itertools
import random
import re
import subprocess

import numpy as np
import pytest

import reference
from program import CLASSIC, PLAIN_GLES2, ROOT, UNLIT, meddle

BASE = {
    **CLASSIC,
    "object.yaw": 0,
    "object.pitch": 0,
    "object.spin": 0,
    "camera.position": "0 0 5",
    "scene.background": "#102030",
}
SCENES = {
    "classic": {},
    "tight highlight": {"object.yaw": 14, "object.pitch": -14, "material.shininess": 64},
    "three faces": {"object.yaw": -35, "object.pitch": 30, "light.color": "#ffa040"},
    "from behind and below": {
        "object.yaw": 200,
        "object.pitch": -40,
        "object.color": "#80c0ff",
        "camera.position": "-3 -1 4",
        "light.position": "-2 -4 3",
    },
    "light almost on a face": {"light.position": "0.3 0.2 1.15", "object.yaw": 3},
    "light behind a seen face": {
        "object.yaw": 60,
        "light.position": "6 0 -3",
        "material.shininess": 0.5,
        "material.specular": 1,
    },
    "straight above": {"camera.position": "0 6 0", "light.position": "1 9 1", "object.yaw": 20},
    "straight below": {"camera.position": "0 -6 0", "light.position": "1 -9 1"},
    "close and wide": {"camera.position": "1.2 1 1.1", "camera.fov": 110},
    "less diffuse": {"object.yaw": -20, "material.diffuse": 0.4, "material.ambient": 0.3},
    "far and narrow": {
        "camera.position": "30 40 200",
        "camera.fov": 1,
        "light.position": "-2000 1000 9000",
        "material.ambient": 0.2,
    },
}


def textured(kmspin, shading, scene):
    picture = kmspin.save("patches.png", reference.patches_picture())
    return {**BASE, **SCENES[scene], "material.shading": shading, "object.texture": picture}


@pytest.mark.parametrize("env", [{}, PLAIN_GLES2], ids=["gles3", "gles2"])
@pytest.mark.parametrize("shading", ["phong", "blinn"])
@pytest.mark.parametrize("scene", SCENES)
def test_a_frame_follows_the_formulas(kmspin, scene, shading, env):
    settings = textured(kmspin, shading, scene)
    frame = kmspin.render(settings, size=(640, 480), env=env)
    assert reference.worst_error(frame, settings, texture=reference.patches) <= 2


@pytest.mark.parametrize("shading", ["phong", "blinn"])
@pytest.mark.parametrize("scene", SCENES)
def test_16_bit_floats_stay_close(kmspin, scene, shading):
    settings = textured(kmspin, shading, scene)
    frame = kmspin.render(settings, size=(640, 480), env=meddle("mediump"))
    assert reference.worst_error(frame, settings, texture=reference.patches) <= 5


@pytest.mark.parametrize("shading", ["phong", "blinn"])
@pytest.mark.parametrize("time", [0, 2.5, 400 * 86400 + 0.3])
def test_the_untextured_red_cube_at_any_time(kmspin, shading, time):
    settings = {
        **BASE,
        "object.texture": "none",
        "object.color": "#ff0000",
        "object.spin": 17.3,
        "object.pitch": -10,
        "material.shading": shading,
    }
    assert reference.worst_error(kmspin.render(settings, time=time), settings, time) <= 2


@pytest.mark.parametrize(
    "face, yaw, pitch",
    [
        ("front", 0, 0),
        ("right", -90, 0),
        ("back", 180, 0),
        ("left", 90, 0),
        ("top", 0, 90),
        ("bottom", 0, -90),
    ],
)
def test_each_face_has_its_own_picture_upright_and_unmirrored(kmspin, face, yaw, pitch):
    picture = reference.ramp_picture()
    frame = kmspin.face(
        kmspin.save("other.png", 255 - picture),
        yaw=yaw,
        pitch=pitch,
        **{face: kmspin.save("own.png", picture)},
    )
    assert np.abs(frame - picture).max() <= 1


@pytest.mark.parametrize("yaw, pitch", [(24, -22), (-35, 30), (3, 2), (11.9, 40)])
def test_edges_are_as_smooth_as_supersampling_makes_them(kmspin, yaw, pitch):
    settings = {**BASE, "object.texture": "none", "object.yaw": yaw, "object.pitch": pitch}
    fine, _ = reference.cast(settings, (1280, 960))
    expected = fine.reshape(120, 8, 160, 8, 3).mean(axis=(1, 3))
    smooth, jagged = (
        np.abs(kmspin.render({**settings, "display.antialias": mode}, size=(160, 120)) - expected)
        for mode in ("auto", "off")
    )
    assert np.sqrt((smooth**2).mean()) < np.sqrt((jagged**2).mean()) / 3


@pytest.mark.parametrize("env", [{}, PLAIN_GLES2], ids=["gles3", "gles2"])
def test_fine_detail_turns_grey_and_does_not_shimmer(kmspin, env):
    checks = np.indices((500, 500)).sum(axis=0) // 2 % 2 * 255
    settings = {
        **BASE,
        **UNLIT,
        "object.texture": kmspin.save("checks.png", checks),
        "object.yaw": 20,
    }
    middle = kmspin.render(settings, size=(160, 120), env=env)[45:75, 75:100]
    assert np.abs(middle - 127).max() <= 6


@pytest.mark.parametrize("size", [(320, 180), (180, 320), (400, 100), (100, 400)])
def test_the_automatic_camera_fills_the_screen_and_never_crops(kmspin, size):
    widest = 0
    for yaw, pitch in [(0, 45), (45, 0), (45, 35), (45, -14), (24, -22), (77, 60)]:
        frame = kmspin.render(
            {
                **UNLIT,
                "object.yaw": yaw,
                "object.pitch": pitch,
                "object.texture": "none",
                "scene.background": "#000000",
            },
            size=size,
        )
        rows, columns = np.nonzero(frame[..., 0])
        assert 0 < rows.min() and rows.max() < size[1] - 1
        assert 0 < columns.min() and columns.max() < size[0] - 1
        widest = max(widest, np.ptp(rows), np.ptp(columns))
    assert widest > 0.75 * min(size)


def test_the_classic_picture_has_a_highlight(kmspin):
    assert (kmspin.render(CLASSIC) - kmspin.render({**CLASSIC, "material.specular": 0})).max() > 40


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_rotation_turns_the_picture_clockwise(kmspin, turns):
    settings = textured(kmspin, "blinn", "three faces")
    upright = kmspin.render(settings, size=(240, 320) if turns % 2 else (320, 240))
    turned = kmspin.render({**settings, "display.rotate": 90 * turns})
    assert np.percentile(np.abs(turned - np.rot90(upright, -turns)), 99.9) <= 2


def test_the_margin_is_kept_clear_at_every_edge(kmspin):
    frame = kmspin.render(
        {
            **BASE,
            **UNLIT,
            "object.texture": "none",
            "display.margin": 10,
            "camera.position": "0 0 1.8",
        }
    )
    rows, columns = np.nonzero(frame[..., 0] == 255)
    assert (rows.min(), rows.max(), columns.min(), columns.max()) == (24, 215, 32, 287)


@pytest.mark.parametrize(
    "shader",
    sorted(
        str(path.relative_to(ROOT / "shaders_gles"))
        for pattern in ("*.vert", "*.frag", "examples/textbook_*")
        for path in (ROOT / "shaders_gles").glob(pattern)
    ),
)
def test_a_shader_is_strict_glsl_es_100_with_any_options(tmp_path, shader):
    original = ROOT / "shaders_gles" / shader
    path, source = tmp_path / original.name, original.read_text()
    clip = (ROOT / "shaders_gles/clip.glsl").read_text() if "clip_color" in source else ""
    path.write_text(f"{source}#ifdef CLIP\n{clip}#endif\n")
    assert source.startswith("#version 100\n") and "#extension" not in source
    names = sorted(set(re.findall(r"(?:#ifn?def |defined\()(?!GL_)(\w+)", source)))
    # Every choice of a few options, and a sample of the choices of many.
    choices = list(itertools.product([False, True], repeat=len(names)))
    for chosen in [
        choices[0],
        choices[-1],
        *random.Random(1).sample(choices, min(len(choices), 40)),
    ]:
        defines = [f"-D{name}" for name in itertools.compress(names, chosen)]
        done = subprocess.run(
            ["glslangValidator", "-l", *defines, path], capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout
