"""An animated model must look like a static model that was built in the same pose."""
import numpy as np
import pytest

from animations import (
    POSITIONS,
    RED,
    about_z,
    animate,
    arm,
    bent,
    block,
    staged,
    strip,
    swelling,
)
from frames import box_of
from models import bumpy_ball, mesh_gltf, Gltf, glb
from program import CLASSIC

FIXED = {
    "object.yaw": 20,
    "object.spin": 0,
    "object.pitch": 10,
    "camera.position": "0 0 4",
    "scene.background": "#000000",
    "scene.shadow": "off",
}


def draw(kmspin, gltf, time=0, settings=None):
    return kmspin.render({**FIXED, **(settings or {})}, kmspin.write("a.glb", glb(gltf)), time=time)


def assert_alike(frame, expected):
    seen = (expected[..., 0] > 30).sum()
    assert seen > 500 and (np.abs(frame - expected).max(axis=2) > 70).sum() < 0.01 * seen
    assert np.abs(frame - expected).sum() < 6 * seen


def still_arm(degrees):
    positions, triangles = strip(12)
    return staged(Gltf().add(triangles, material=RED, POSITION=bent(positions, degrees)))


ACROSS = [[-2, 0, 0], [2, 0, 0]]


@pytest.mark.parametrize("shading", [{}, {"material.detail": "lean"}, CLASSIC], ids=str)
@pytest.mark.parametrize(
    "path, values, interpolation, expected",
    [
        ("translation", ACROSS, "LINEAR", [-1, 0, 0]),
        ("translation", ACROSS, "STEP", [-2, 0, 0]),
        # Hermite at a quarter: 5/32 of the way, and 9/64 of the first tangent over 2 s.
        (
            "translation",
            [[0, 0, 0], [-2, 0, 0], [0, 8, 0], [0, 0, 0], [2, 0, 0], [0, 0, 0]],
            "CUBICSPLINE",
            [-1.375, 2.25, 0],
        ),
        ("rotation", [about_z(0), about_z(160)], "LINEAR", about_z(40)),
        ("rotation", [about_z(0), np.negative(about_z(120))], "LINEAR", about_z(30)),
        ("scale", [[1, 1, 1], [5, 1, -7]], "LINEAR", [2, 1, -1]),
    ],
)
def test_a_node_moves_between_its_keys(kmspin, shading, path, values, interpolation, expected):
    moving = animate(block(), 0, path, [0, 2], values, interpolation)
    still = draw(kmspin, block(**{path: expected}), settings=shading)
    assert_alike(draw(kmspin, moving, 0.5, shading), still)


@pytest.mark.parametrize("shading", [{}, {"material.detail": "lean"}, CLASSIC], ids=str)
def test_a_skin_bends_with_four_joints_to_a_vertex_and_loops(kmspin, shading):
    expected = draw(kmspin, still_arm(67.5), settings=shading)
    for time in (1.5, 7.5):
        assert_alike(draw(kmspin, arm(), time, shading), expected)


def test_morph_targets_add_up(kmspin):
    expected = block(scale=[1.5, 1, 1], translation=[0, 1.5, 0])
    assert_alike(draw(kmspin, swelling(), 0.5), draw(kmspin, expected))


@pytest.mark.parametrize("name, x", [("auto", -1), ("walk", -1), ("RUN fast", 1), ("off", 0)])
def test_the_owner_chooses_the_animation(kmspin, name, x):
    gltf = animate(block(), 0, "translation", [0, 2], ACROSS, name="Walk")
    animate(gltf, 0, "translation", [0, 2], ACROSS[::-1], name="Run fast")
    frame = draw(kmspin, gltf, 0.5, {"object.animation": name})
    assert "animations: Walk, Run fast" in kmspin.run("check", "a.glb").stdout
    assert_alike(frame, draw(kmspin, block(translation=[x, 0, 0])))


def test_an_unknown_animation_lists_the_known_ones(kmspin):
    name = kmspin.write("a.glb", glb(arm()))
    said = kmspin.run("check", name, "--set=object.animation=Jump", status=1).stderr
    assert "a.glb" in said and '"Jump"' in said and "one of: Wave" in said


@pytest.mark.parametrize("size", [(320, 180), (180, 320)])
def test_the_automatic_camera_frames_the_whole_movement(kmspin, size):
    gltf = block()
    gltf["scenes"][0]["nodes"] = [0]
    animate(gltf, 0, "translation", [0, 1, 2, 3], [[0, 0, 0], [9, 0, 0], [0, 7, 5], [0, 0, 0]])
    name = kmspin.write("a.glb", glb(gltf))
    black = {"scene.background": "#000000"}
    seen = np.array([kmspin.render(black, name, size=size, time=t)[..., 0] > 30 for t in range(12)])
    assert seen.sum(axis=(1, 2)).min() > 150
    assert not seen[:, (0, -1)].any() and not seen[:, :, (0, -1)].any()


def test_simplifying_keeps_the_bend(kmspin):
    frame = draw(kmspin, arm(120, 40), 1.5, {"object.max_triangles": 1000})
    said = kmspin.run("check", "a.glb", "--set=object.max_triangles=1000").stdout
    assert "playing: Wave" in said and "9602 triangles, 9602" not in said
    assert_alike(frame, draw(kmspin, arm(120, 40), 1.5))


def test_a_heavy_animation_takes_its_first_pose_and_check_says_why(kmspin):
    kmspin.limit_helper(None, deformed=9)
    frame = draw(kmspin, arm(degrees=(50, 90)), 1.5)
    said = kmspin.run("check", "a.glb").stdout
    assert "not animated, but shown in its first pose" in said and "limit is 9" in said
    assert_alike(frame, draw(kmspin, still_arm(50)))


def sampler(gltf):
    return gltf["animations"][0]["samplers"][0]


BREAKS = {
    "backward": (lambda g: sampler(g).update(input=g.accessor(np.float32([2, 0]))), "Wave"),
    "nan": (lambda g: sampler(g).update(input=g.accessor(np.float32([0, "nan"]))), "NaN"),
    "few values": (lambda g: sampler(g).update(input=g.accessor(np.float32([0, 1, 2]))), "Wave"),
    "no accessor": (lambda g: sampler(g).update(output=99), "Wave"),
    "no joint": (lambda g: g["skins"][0].update(joints=[1, 2, 3, 99]), "skin"),
    "few joints": (lambda g: g["skins"][0].update(joints=[1]), "skin"),
    "matrices": (lambda g: g["skins"][0].update(inverseBindMatrices=g.accessor(POSITIONS)), "skin"),
}


@pytest.mark.parametrize("name", BREAKS)
def test_what_is_broken_is_named_and_the_rest_is_shown(kmspin, name):
    gltf, (change, word) = arm(), BREAKS[name]
    change(gltf)
    frame = draw(kmspin, gltf, 1.5)
    said = kmspin.run("check", "a.glb", status=1).stderr
    assert "a.glb" in said and word in said
    assert_alike(frame, draw(kmspin, still_arm(0)))


def test_a_ball_that_rolls_on_the_spot_is_as_large_as_at_rest_and_stands_as_low(kmspin):
    gltf = mesh_gltf(*bumpy_ball(24))
    animate(gltf, 0, "rotation", [0, 1, 2, 3], [about_z(degrees) for degrees in (0, 120, 240, 360)])
    name = kmspin.write("a.glb", glb(gltf))
    boxes = [
        box_of(kmspin.render({"object.animation": playing}, name)[..., 0] > 80)
        for playing in ("auto", "off")
    ]
    assert np.abs(np.subtract(*boxes)).max() <= 10
