"""Models look right with no settings, or are refused by name."""
import os
import re
import struct

import numpy as np
import pytest
from PIL import Image

from models import Gltf, bumpy_ball, cube, cube_gltf, glb, gltf_text, mesh_gltf, obj, ply, stl
from pictures import encoded, photo
from program import UNLIT, wait_for
from remote import playing

POSITIONS, NORMALS, TEXELS, TRIANGLES = cube()
SHEET = {"triangles": TRIANGLES[:2], "POSITION": POSITIONS[:4]}
FRONT = {"object.yaw": 0, "object.pitch": 0, "scene.background": "#000000"}


def outline(kmspin, name, size=(200, 200), **settings):
    settings = {f"object.{key}": value for key, value in settings.items()}
    return kmspin.render(
        {**FRONT, **UNLIT, "material.ambient": 10, **settings}, name, size=size
    ).any(axis=2)


@pytest.mark.parametrize(
    "up, tip",
    [
        ("auto", (0, 0, 1)),
        ("y", (0, 1, 0)),
        ("-y", (0, -1, 0)),
        ("-Z", (0, 0, -1)),
        ("+x", (1, 0, 0)),
        ("-x", (-1, 0, 0)),
    ],
)
def test_the_up_axis_points_up(kmspin, up, tip):
    pyramid = np.where((POSITIONS @ tip > 0)[:, None], np.float32(tip), POSITIONS)
    widths = outline(kmspin, kmspin.write("a.stl", stl(pyramid, TRIANGLES, True)), up=up).sum(
        axis=1
    )
    widths = widths[widths > 0]
    assert widths[3] < 10 and widths[-3] > 80


def test_an_open_scan_is_lit_from_behind_but_a_deliberately_one_sided_sheet_vanishes(kmspin):
    gltf = Gltf().add(material={}, **SHEET)
    name = kmspin.write("a.glb", glb(gltf))
    front, back = (kmspin.render({**FRONT, "object.yaw": yaw}, name) for yaw in (0, 180))
    assert front.max() > 200 and np.abs(front - back).max() <= 2
    gltf["materials"].append({"doubleSided": True})
    assert not outline(kmspin, kmspin.write("b.glb", glb(gltf)), yaw=180).any()


def test_made_normals_are_smooth_on_a_curve(kmspin):
    name = kmspin.write("a.stl", stl(*bumpy_ball(100), True))
    frame = kmspin.render({**FRONT, "object.up": "y"}, name, size=(400, 400))
    assert np.abs(np.diff(frame[150:250, 150:250], axis=1)).max() < 12


def paint(colour, **more):
    return {
        "pbrMetallicRoughness": {"baseColorFactor": colour},
        "doubleSided": True,
        "extensions": {"KHR_materials_unlit": {}},
        **more,
    }


@pytest.mark.parametrize("yaw, expected", [(0, (128, 0, 64)), (180, (64, 0, 128))])
def test_unlit_glass_blends_from_far_to_near_and_a_mask_cuts(kmspin, yaw, expected):
    gltf = Gltf()
    for depth, material in (
        (0, paint([1, 0, 0, 0.5], alphaMode="BLEND")),
        (0.2, paint([0, 1, 0, 0.6], alphaMode="MASK", alphaCutoff=0.7)),
        (-0.5, paint([0, 0, 1, 0.5], alphaMode="BLEND")),
    ):
        gltf.add(
            TRIANGLES[:2], material=material, POSITION=POSITIONS[:4] + np.float32([0, 0, depth])
        )
    frame = kmspin.render({**FRONT, "object.yaw": yaw}, kmspin.write("a.glb", glb(gltf)))
    assert np.abs(frame[120, 160] - expected).max() <= 1


def test_roughness_sets_the_highlight_unless_the_settings_do(kmspin):
    def centre(roughness, settings):
        black = {"baseColorFactor": [0, 0, 0, 1], "roughnessFactor": roughness}
        name = kmspin.write("a.glb", glb(cube_gltf(pbrMetallicRoughness=black)))
        return kmspin.render({**FRONT, "light.position": "0 0 9", **settings}, name)[120, 160, 0]

    assert centre(1, {}) == 0 and centre(0.2, {}) > centre(0.6, {}) > 40
    assert centre(1, {"material.specular": 0.5}) == pytest.approx(127, abs=2)


def test_check_counts_the_gpu_memory_of_what_is_uploaded(kmspin):
    positions, triangles = bumpy_ball(150)
    name = kmspin.write("a.glb", glb(Gltf().add(triangles, POSITION=positions, NORMAL=positions)))
    said = re.search(r"([\d.]+) MB of GPU memory", kmspin.run("check", name).stdout)
    vertex_bytes = 8 + 4 + 4  # a position, a normal, and a colour for ambient occlusion
    expected = vertex_bytes * len(positions) + 2 * triangles.size
    assert float(said[1]) == pytest.approx(expected / 2**20, abs=0.1)


@pytest.mark.parametrize("name", ["a.glb", "a.stl", "faceted.glb"])
def test_a_large_model_is_split_and_simplified_and_keeps_its_outline(kmspin, name):
    positions, triangles = bumpy_ball(190)
    soup = positions[triangles]
    flat = np.cross(soup[:, 1] - soup[:, 0], soup[:, 2] - soup[:, 0]).repeat(3, axis=0)
    kmspin.write(
        name,
        {
            "a.glb": lambda: glb(mesh_gltf(positions, triangles)),
            "a.stl": lambda: stl(positions, triangles, True),
            "faceted.glb": lambda: glb(
                Gltf().add(np.arange(len(flat)), POSITION=soup.reshape(-1, 3), NORMAL=flat)
            ),
        }[name](),
    )
    report = kmspin.run("check", name, "--set=object.max_triangles=5,000").stdout
    before, after = map(int, re.search(r"(\d+) triangles, (\d+) after", report).groups())
    assert before == 144400 and 4000 < after <= 5000 and "MB of GPU memory" in report
    whole, simple = (outline(kmspin, name, max_triangles=most) for most in (200000, 5000))
    assert (whole & simple).sum() / (whole | simple).sum() >= 0.98
    assert whole[60:140, 60:140].all()


def changed(change):
    gltf = cube_gltf()
    change(gltf)
    return glb(gltf)


def with_nan():
    return np.where(np.arange(24)[:, None] == 9, np.float32("nan"), POSITIONS)


def many_copies(gltf):
    gltf["accessors"][0]["count"] = 3_000_000
    gltf.update(nodes=[{"mesh": 0}] * 11, scenes=[{"nodes": list(range(11))}])


REFUSED = {
    "short.glb": (glb(cube_gltf())[:-40], "cut short"),
    "short.gltf": (gltf_text(cube_gltf())[:-40], "cut short"),
    "short.stl": (stl(POSITIONS, TRIANGLES, True)[:-40], "cut short"),
    "short text.stl": (stl(POSITIONS, TRIANGLES, False)[:-21], "cut short"),
    "short.ply": (ply(POSITIONS, TRIANGLES, "binary_little_endian")[:-20], "cut short"),
    "short text.ply": (ply(POSITIONS, TRIANGLES, "ascii")[:-20], "cut short"),
    "zero.ply": (ply(POSITIONS, TRIANGLES, "ascii").replace(b" 255 0", b" \0 0", 1), "zero byte"),
    "short.obj": (obj(POSITIONS, TRIANGLES)[:-4], "cut short"),
    "lost buffer.gltf": (gltf_text(cube_gltf(), "gone.bin"), "gone.bin"),
    "index.glb": (glb(mesh_gltf(POSITIONS, TRIANGLES + 1)), "out of range"),
    "index.obj": (obj(POSITIONS, TRIANGLES + 1), "out of range"),
    "index.ply": (ply(POSITIONS, TRIANGLES + 1, "ascii"), "out of range"),
    "accessor.glb": (changed(lambda g: g["accessors"][1].update(count=999)), "past its buffer"),
    "nan.glb": (glb(mesh_gltf(with_nan(), TRIANGLES)), "NaN"),
    "nan.obj": (obj(with_nan(), TRIANGLES), "NaN"),
    "nan.stl": (stl(with_nan(), TRIANGLES, True), "NaN"),
    "cycle.glb": (changed(lambda g: g["nodes"][0].update(children=[0])), "cycle"),
    "points.glb": (changed(lambda g: g.primitive.update(mode=0)), "no triangles"),
    "points.obj": (obj(POSITIONS, []), "no triangles"),
    "points.ply": (ply(POSITIONS, TRIANGLES[:0], "ascii"), "no triangles"),
    "dot.glb": (glb(mesh_gltf(0 * POSITIONS, TRIANGLES)), "one point"),
    "future.glb": (changed(lambda g: g.update(extensionsRequired=["ACME_magic"])), "ACME_magic"),
    "copies.glb": (changed(many_copies), "10 million"),
    "huge.stl": (bytes(80) + struct.pack("<I", 10_000_001), "10 million"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_bad_model_is_refused_by_name(kmspin, name):
    content, words = REFUSED[name]
    said = kmspin.run("render", "out.png", kmspin.write(name, content), status=1).stderr
    assert name in said and words in said and not (kmspin.folder / "out.png").exists()


def test_a_model_that_simplifies_to_nothing_is_refused(kmspin):
    """The sanitized build also checks that no later step is given the empty mesh."""
    degenerate = np.tile([[0, 0, 2]], (200, 1))
    model = kmspin.write("a.stl", stl(POSITIONS, degenerate, True))
    said = kmspin.run("render", "out.png", "--set=object.max_triangles=100", model, status=1).stderr
    assert "nothing is left of it" in said


def test_a_file_over_a_gigabyte_is_refused(kmspin):
    os.truncate(kmspin.folder / kmspin.write("a.glb", glb(cube_gltf())), 2**30 + 1)
    assert "1024 MB" in kmspin.run("check", "a.glb", status=1).stderr


@pytest.mark.parametrize("way", ["../secret.png", "..%2Fsecret.png", "ABSOLUTE", "link.png"])
def test_a_model_reads_nothing_outside_its_folder_and_is_plain_instead(kmspin, way):
    secret = kmspin.folder / kmspin.save("secret.png", Image.new("RGB", (4, 4), "red"))
    name = kmspin.write("m/a.gltf", gltf_text(cube_gltf(way.replace("ABSOLUTE", str(secret)))))
    (kmspin.folder / "m/link.png").symlink_to(secret)
    assert "outside the content folder" in kmspin.run("check", name, status=1).stderr
    assert np.ptp(kmspin.render(FRONT, name), axis=2).max() == 0


def test_a_texture_that_turns_up_later_is_not_hidden_by_the_cache(kmspin):
    name = kmspin.write("m/a.gltf", gltf_text(cube_gltf("late.png")))
    assert "late.png" in kmspin.run("check", name, status=1).stderr
    kmspin.save("m/late.png", photo(8, 8))
    assert "1 textures" in kmspin.run("check", name).stdout


def test_a_models_textures_are_not_pictures_but_a_photo_beside_it_is(kmspin):
    kmspin.write("card/a.obj", obj(POSITIONS, TRIANGLES, NORMALS, TEXELS, "a.mtl"))
    kmspin.write("card/a.mtl", "newmtl paint\nmap_Kd maps/skin.png\nmap_Bump -bm 1 the bumps.png\n")
    for name, colour in (("maps/skin.png", "red"), ("the bumps.png", "blue"), ("zoo.png", "lime")):
        kmspin.save(f"card/{name}", Image.new("RGB", (4, 4), colour))
    seen = [
        tuple(kmspin.render({**FRONT, **UNLIT, "object.spin": 0}, "card", time=time)[120, 160])
        for time in (1, 31, 61, 91)
    ]
    assert seen == [(0, 255, 0), (255, 0, 0)] * 2


@pytest.mark.unsanitized
def test_four_4k_textures_load_in_the_memory_of_a_512_mb_board(kmspin):
    gltf = Gltf()
    for number in range(4):
        picture = encoded(Image.new("RGBA", (4096, 4096), (60 * number, 90, 0, 255)), "png")
        gltf.setdefault("images", []).append({"bufferView": gltf.view(picture)})
        gltf.setdefault("textures", []).append({"source": number})
        material = {"pbrMetallicRoughness": {"baseColorTexture": {"index": number}}}
        own = TRIANGLES[3 * number :][:3]
        gltf.add(own, material=material, POSITION=POSITIONS, NORMAL=NORMALS, TEXCOORD_0=TEXELS)
    kmspin.write("m.glb", glb(gltf))
    for megabytes in (40, 90, 120):  # a lack of memory is reported, and is not a crash
        kmspin.limit_helper(megabytes)
        said = kmspin.run("check", "m.glb", status=1).stderr
        assert "memory" in said and "stopped" not in said and "damaged" not in said
    kmspin.limit_helper(220)
    assert "4 textures" in kmspin.run("check", "m.glb").stdout


def test_a_room_is_seen_through_its_near_walls(kmspin):
    positions, _, _, triangles = cube()
    walls = np.reshape(triangles, (-1, 3))[2:, ::-1]  # facing inward, with one side missing
    name = kmspin.write("a.glb", glb(mesh_gltf(positions, walls)))
    view = {"object.spin": 0, "object.pitch": 0, "object.yaw": 180, "scene.shadow": "off"}
    frame = kmspin.render({**view, "scene.background": "#00ff00"}, name)
    assert (frame[120, 160] == (0, 255, 0)).all() and frame[120, 70:250, 0].max() > 20


def test_ktx2_textures_are_refused_with_what_to_export(kmspin):
    gltf = cube_gltf()
    gltf["extensionsRequired"] = ["KHR_texture_basisu"]
    assert "PNG, JPEG or WebP textures" in kmspin.problems(kmspin.write("a.glb", glb(gltf)))


@pytest.mark.parametrize("detail", ["full", "lean"])
def test_a_model_that_arrives_during_a_show_is_lit_by_its_own_environment(kmspin, detail):
    """Its shaders are first drawn with a black stand-in for the environment."""
    kmspin.write("card/kmspin.conf", f"object.spin = 0\nmaterial.detail = {detail}")
    kmspin.write("card/m.glb", glb(cube_gltf(photo(8, 8))))
    with playing(kmspin):
        before = kmspin.screenshot()
        kmspin.write("card/m.glb", glb(cube_gltf(photo(8, 8).rotate(90), alphaMode="MASK")))
        expected = kmspin.render({}, "card", size=(160, 90))
        assert np.abs(before - expected).max() > 50
        wait_for(lambda: np.abs(kmspin.screenshot() - expected).max() <= 1, "the new model")
        assert kmspin.status()["problems"] == []
