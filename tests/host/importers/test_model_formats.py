"""One cube, written in each format and encoding, renders as the built-in cube does."""
import subprocess

import numpy as np
import pytest
from PIL import Image

import reference
from models import Gltf, cube, cube_gltf, glb, gltf_text, mesh_gltf, obj, ply, stl
from program import CLASSIC, PLAIN_GLES2, meddle

POSE = {
    **CLASSIC,
    "object.yaw": -25,
    "object.pitch": 25,
    "object.spin": 0,
    "camera.position": "0 0 5",
    "light.position": "-2 6 8",
    "display.antialias": "off",
    "material.shininess": 8,
    "scene.background": "#102030",
}
POSITIONS, NORMALS, TEXELS, TRIANGLES = cube()
SURVEYED = np.float64(POSITIONS) * 0.37 + (512345.678, 5412345.891, 301.5)
PATCHES = Image.fromarray(np.uint8(reference.patches_picture(256)))


def difference(kmspin, name, texture="none", env=None, tolerance_px=1, **settings):
    _, shown = reference.cast(POSE, (320, 240))
    expected = kmspin.render({**POSE, **settings, "object.texture": texture})
    frame = kmspin.render({**POSE, **settings}, name, env=env)
    return np.abs(frame - expected)[reference.away_from_edges(shown, tolerance_px)].max()


def interleaved():
    gltf = cube_gltf()
    view = gltf.view(np.hstack([NORMALS, POSITIONS]).tobytes(), byteStride=24)
    gltf["accessors"][1].update(bufferView=view, byteOffset=12)
    gltf["accessors"][2].update(bufferView=view)
    return gltf


def sparse():
    gltf = mesh_gltf(np.vstack([POSITIONS[:20], 9 * POSITIONS[20:]]), TRIANGLES)
    gltf["accessors"][1]["sparse"] = {
        "count": 4,
        "values": {"bufferView": gltf.view(POSITIONS[20:].tobytes())},
        "indices": {"bufferView": gltf.view(bytes(range(20, 24))), "componentType": 5121},
    }
    return gltf


def quantized():
    gltf = Gltf().add(
        TRIANGLES, POSITION=np.uint16(POSITIONS * 500 + 600), NORMAL=np.int8(NORMALS * 127)
    )
    gltf["accessors"][2]["normalized"] = True
    gltf["extensionsRequired"] = ["KHR_mesh_quantization"]
    return gltf


def by_face(mode, order):
    gltf = Gltf()
    for face in range(6):
        gltf.add(4 * face + np.array(order), mode, POSITION=POSITIONS)
    return gltf.add([0, 1], 1, POSITION=POSITIONS * 9)  # a line, which does not count


def transformed():
    """Undone by a matrix under a mirrored, turned, stretched and distant parent."""
    turn = np.array([[0, 0, 1], [0, 1, 0], [-1, 0, 0]])
    world = turn @ np.diag([-2, 3, 0.5]) @ np.array([[1, 0.5, 0], [0, 1, 0], [0, 0, 1]])
    gltf = Gltf().add(
        TRIANGLES[:, ::-1],
        material={"doubleSided": False},
        POSITION=np.float32(POSITIONS @ np.linalg.inv(world).T),
        NORMAL=np.float32(NORMALS @ world),
    )
    gltf["nodes"] = [
        {
            "children": [1],
            "rotation": [0, 0.5**0.5, 0, 0.5**0.5],
            "scale": [-2, 3, 0.5],
            "translation": [5e8, 0, 1e7],
        },
        {"mesh": 0, "matrix": [1, 0, 0, 0, 0.5, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]},
    ]
    return gltf


def skinned():
    """Its own node's scale counts for nothing, and its joint's undoes the bind matrix."""
    gltf = Gltf().add(
        TRIANGLES,
        POSITION=POSITIONS * np.float32([1, 4, 1]),
        JOINTS_0=np.zeros((24, 4), np.uint8),
        WEIGHTS_0=np.float32([[1, 0, 0, 0]] * 24),
    )
    gltf["skins"] = [
        {"joints": [1], "inverseBindMatrices": gltf.accessor(np.float32([np.diag([1, 0.5, 1, 1])]))}
    ]
    gltf.update(
        nodes=[{"mesh": 0, "skin": 0, "scale": [7, 1, 1]}, {"scale": [1, 0.5, 1]}],
        scenes=[{"nodes": [0, 1]}],
    )
    return gltf


def morphed():
    gltf = mesh_gltf(POSITIONS * np.float32([1, 3, 1]), TRIANGLES)
    gltf.primitive["targets"] = [{"POSITION": gltf.accessor(POSITIONS * np.float32([0, -4, 0]))}]
    gltf["meshes"][0]["weights"] = [0.5]
    return gltf


PLAIN = {
    "a.glb": glb(cube_gltf()),
    "embedded.GLTF": "\ufeff" + gltf_text(cube_gltf()),
    "zero normals.glb": glb(Gltf().add(TRIANGLES, POSITION=POSITIONS, NORMAL=0 * NORMALS)),
    "tiny.glb": glb(mesh_gltf(POSITIONS * np.float32(1e-12), TRIANGLES)),
    "interleaved.glb": glb(interleaved()),
    "sparse.glb": glb(sparse()),
    "quantized.glb": glb(quantized()),
    "strips.glb": glb(by_face(5, [0, 1, 2, 3])),
    "fans.glb": glb(by_face(6, [0, 1, 3, 2])),
    "transformed.glb": glb(transformed()),
    "skinned.glb": glb(skinned()),
    "morphed.glb": glb(morphed()),
    "a.obj": obj(POSITIONS, TRIANGLES, NORMALS * 3, TEXELS),
    "inside out.obj": obj(POSITIONS, TRIANGLES[:, ::-1], NORMALS, TEXELS),
    "quads.obj": obj(POSITIONS, np.add.outer(4 * np.arange(6), [0, 1, 3, 2])),
    "notepad.OBJ": "\ufeff"
    + obj(POSITIONS * 1.5, TRIANGLES).replace("\n", "\r\n").replace(".", ","),
    "surveyed.obj": obj(SURVEYED, TRIANGLES),
    "text.stl": stl(POSITIONS, TRIANGLES, False),
    "binary.stl": stl(POSITIONS, TRIANGLES, True),
    "inside out.stl": stl(POSITIONS, TRIANGLES[:, ::-1], True),
    "surveyed.stl": stl(SURVEYED, TRIANGLES, False),
    "text.ply": ply(POSITIONS, TRIANGLES, "ascii"),
    "little.ply": ply(POSITIONS, TRIANGLES, "binary_little_endian"),
    "surveyed text.ply": ply(SURVEYED, TRIANGLES, "ascii"),
    "surveyed big.ply": ply(SURVEYED, TRIANGLES, "binary_big_endian"),
}


@pytest.mark.parametrize("name", PLAIN)
def test_the_plain_cube(kmspin, name):
    assert difference(kmspin, kmspin.write(name, PLAIN[name])) <= 2


@pytest.mark.parametrize("shading", ["phong", "blinn"])
@pytest.mark.parametrize(
    "env", [{}, PLAIN_GLES2, meddle("mediump")], ids=["gles3", "gles2", "fp16"]
)
def test_the_textured_cube_under_both_models(kmspin, shading, env):
    name = kmspin.write("a.glb", glb(cube_gltf(PATCHES)))
    settings = {**POSE, "material.shading": shading, "light.color": "#ffe0c0"}
    frame = kmspin.render(settings, name, size=(640, 480), env=env)
    assert reference.worst_error(frame, settings, texture=reference.patches) <= 2 + (
        "MEDDLE" in env
    )


@pytest.mark.parametrize(
    "flags", [["-cc"], ["-c", "-noq"], []], ids=["filters", "meshopt", "packed"]
)
def test_what_gltfpack_makes_of_it(kmspin, flags):
    kmspin.write("a.glb", glb(cube_gltf(PATCHES)))
    subprocess.run(
        ["gltfpack", "-i", "a.glb", "-o", "b.glb", *flags], cwd=kmspin.folder, check=True
    )
    assert difference(kmspin, "b.glb", kmspin.save("a.png", PATCHES), tolerance_px=4) <= 2


def test_draco(kmspin):
    kmspin.write("a.obj", obj(POSITIONS, TRIANGLES))
    subprocess.run(["draco_encoder", "-i", "a.obj", "-o", "a.drc"], cwd=kmspin.folder, check=True)
    gltf = mesh_gltf(POSITIONS, TRIANGLES)
    for accessor in gltf["accessors"]:
        del accessor["bufferView"]
    gltf.primitive["extensions"] = {
        "KHR_draco_mesh_compression": {
            "bufferView": gltf.view((kmspin.folder / "a.drc").read_bytes()),
            "attributes": {"POSITION": 0},
        }
    }
    gltf["extensionsRequired"] = ["KHR_draco_mesh_compression"]
    assert difference(kmspin, kmspin.write("a.glb", glb(gltf))) <= 2


def test_a_second_uv_set_with_a_transform_and_mirrored_wrapping(kmspin):
    gltf = cube_gltf(PATCHES)
    gltf["samplers"] = [{"wrapS": 33648, "wrapT": 33648}]
    # Turned a quarter, halved and shifted by a whole mirrored period.
    gltf.primitive["attributes"]["TEXCOORD_1"] = gltf.accessor(
        TEXELS[:, ::-1] * np.float32([-0.5, 0.5])
    )
    gltf.primitive["attributes"]["TEXCOORD_0"] = gltf.accessor(0 * TEXELS)
    gltf["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"].update(
        texCoord=1,
        extensions={
            "KHR_texture_transform": {"rotation": np.pi / 2, "scale": [2, 2], "offset": [2, -4]}
        },
    )
    assert difference(kmspin, kmspin.write("a.glb", glb(gltf)), kmspin.save("a.png", PATCHES)) <= 2


@pytest.mark.parametrize(
    "written, stored",
    [
        ("tex\\my map.png", "tex/my map.png"),
        ("my%20map.png", "my map.png"),
        ("TEX/MAP.PNG", "tex/Map.png"),
        ("C:\\Users\\me\\Desktop\\map.png", "map.png"),
        ("/home/me/map.png", "textures/map.png"),
        ("caf\u00e9.png", "cafe\u0301.png"),
    ],
)
@pytest.mark.parametrize("kind", ["obj", "gltf"])
def test_texture_paths_as_people_export_them(kmspin, kind, written, stored):
    texture = kmspin.save(f"m/{stored}", PATCHES)
    kmspin.write("m/a.obj", obj(POSITIONS, TRIANGLES, NORMALS, TEXELS, "My Paint.MTL"))
    kmspin.write(
        "m/my paint.mtl", f"newmtl paint\r\nKd 0 0 0\r\nTr 1\r\nmap_Kd -clamp on {written}\r\n"
    )
    gltf = cube_gltf(written)
    kmspin.write("m/a.gltf", gltf_text(gltf, "the%20data.bin"))
    kmspin.write("m/the data.bin", bytes(gltf.data))
    assert difference(kmspin, f"m/a.{kind}", texture, tolerance_px=4) <= 2


def test_gltf_colours_are_linear_and_those_of_ply_and_obj_are_not(kmspin):
    linear = [0.2158605, 0.0512695, 1]
    kmspin.write(
        "factor.glb", glb(cube_gltf(pbrMetallicRoughness={"baseColorFactor": linear + [1]}))
    )
    kmspin.write(
        "vertex.glb",
        glb(Gltf().add(TRIANGLES, POSITION=POSITIONS, COLOR_0=np.float32([linear] * 24))),
    )
    kmspin.write("a.ply", ply(POSITIONS, TRIANGLES, "ascii", (128, 64, 255, 0)))
    kmspin.write("a.obj", obj(POSITIONS, TRIANGLES, library="a.mtl"))
    kmspin.write("a.mtl", "newmtl paint\nKd 0.502 0.251 1\n")
    swatch = kmspin.save("swatch.png", Image.new("RGB", (2, 2), (128, 64, 255)))
    for name in ("factor.glb", "vertex.glb", "a.ply", "a.obj"):
        assert difference(kmspin, name, swatch) <= 2, name
