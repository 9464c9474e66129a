"""Public models against their published counts, and against each other."""
import re

import numpy as np
import pytest

from program import CLASSIC, UNLIT

TRIANGLES = {
    "AlphaBlendModeTest": 61,
    "Avocado": 682,
    "Box With Spaces": 12,
    "Box": 12,
    "BoxInterleaved": 12,
    "BoxTextured": 12,
    "BoxVertexColors": 12,
    "Fox": 576,
    "MeshPrimitiveModes": 16,
    "NegativeScaleTest": 7724,
    "OrientationTest": 524,
    "SimpleSparseAccessor": 12,
    "TextureCoordinateTest": 10,
    "TextureSettingsTest": 72,
    "TextureTransformTest": 24,
    "Unicode❤♻Test": 2,
    "coral": 100000,
    "coral-draco": 100000,
    "coral-meshopt": 100000,
    "demosthenes-low-res": 16719,
    "fuze": 1000,
    "spider": 1368,
    "Spider_ascii": 1368,
    "Spider_binary": 1368,
    "angle_block": 704,
    "four_colours": 1610,
    "test_pos_color": 224,
    "test_pos_color_ascii": 224,
}
FRONT = {**UNLIT, "object.yaw": 0, "object.pitch": 0, "scene.background": "#000000"}


def test_every_model_loads_whole_with_no_problem(kmspin, samples):
    found = {}
    for path in (samples / "models").rglob("*"):
        if path.stem in TRIANGLES and path.suffix.lower() in (
            ".glb",
            ".gltf",
            ".obj",
            ".stl",
            ".ply",
        ):
            count = int(re.search(r": (\d+) triangles", kmspin.run("check", path).stdout)[1])
            assert found.setdefault(path.stem, count) == count
    assert found == TRIANGLES


@pytest.mark.parametrize("name", ["TextureSettingsTest", "NegativeScaleTest", "AlphaBlendModeTest"])
def test_the_test_cards_show_green_ticks_and_no_red_crosses(kmspin, samples, name):
    (path,) = (samples / "models/gltf" / name).rglob("*.glb")
    red, green, blue = np.moveaxis(kmspin.render(FRONT, path, size=(900, 900)), 2, 0)
    assert ((green > red + 80) & (green > blue + 80)).sum() > 200
    assert ((red > green + 100) & (red > blue + 100)).sum() == 0


@pytest.mark.parametrize(
    "pattern", ["scan/*.glb", "stl/Spider*", "ply/test_pos*", "gltf/BoxTextured/*/*.gl*"]
)
def test_encodings_of_one_model_look_alike(kmspin, samples, pattern):
    look = CLASSIC if "scan" in pattern else {}  # only one of the corals has a normal map
    first, *others = (kmspin.render(look, path) for path in (samples / "models").glob(pattern))
    assert others and all(np.abs(first - other).mean() < 0.6 for other in others)


@pytest.mark.parametrize("yaw", [0, 120, 240])
def test_the_scan_keeps_its_outline_on_the_smallest_gpus_budget(kmspin, samples, yaw):
    whole, simple = (
        kmspin.render(
            {**FRONT, "material.ambient": 10, "object.yaw": yaw, "object.max_triangles": most},
            samples / "models/scan/coral.glb",
            size=(600, 600),
        ).any(axis=2)
        for most in (100000, 30000)
    )
    assert 0.98 <= (whole & simple).sum() / (whole | simple).sum() < 1


@pytest.mark.unsanitized
def test_every_model_fits_the_memory_and_the_gpu_of_a_pi_3(kmspin, samples, studio):
    kmspin.limit_helper(220, width=1024, texture_mb=21, triangles=30000, deformed=30000)
    paths = [*(studio / "models").glob("*.glb"), *(samples / "models").rglob("*.glb")]
    for path in (path for path in paths if path.stem in TRIANGLES or studio in path.parents):
        said = kmspin.run("check", path).stdout
        triangles, megabytes = re.search(r"(\d+) after.* ([\d.]+) MB of GPU", said).groups()
        most_for_mesh = int(triangles) * 3 * 38 / 2**20
        assert float(megabytes) <= 24 + most_for_mesh and "not animated" not in said
