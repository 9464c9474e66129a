"""The public samples of awkward but ordinary files, against what their README calls right."""
import numpy as np
import pytest

from pictures import BLUE, RED, YELLOW, is_near

WHITE = (255, 255, 255)
FLAT = {
    "material.shading": "blinn",
    "object.yaw": 0,
    "object.pitch": 0,
    "camera.position": "0 0 100",
    "material.ambient": 0,
    "material.specular": 0,
    "light.position": "0 0 100000",
}
COLOURS = {
    (
        RED,
        YELLOW,
    ): "heic-ios18-layout.heic heic-motion-photo-raw-trailer.heic jpeg-panorama-no-eoi.jpg"
    " jpeg-zero-sos.jpg png-hdr-pq.png png-gamma-1.png svg-embedded-img-png.svg"
    " svg-no-size.svg svg-relative-namespace.svg svg-long-comment.svg svg-utf16.svg"
    " svg-embedded-webp.svg svg-mask-alpha.svg ply-vertex-uv"
    " gltf-glow-on-black-texture.gltf gltf-requires-specular.gltf obj-texture-scale-two-numbers"
    " obj-tga-texture obj-glow-only obj-separate-cutout obj-no-usemtl obj-quoted-names",
    (
        RED,
        RED,
    ): "svg-css-variable.svg svg-light-dark.svg svg-entities.svg ply-binary-first-byte-0a.ply"
    " ply-ushort-colours.ply obj-colours-255.obj",
    ((7, 160, 221),) * 2: "cmyk-profile.tif",
    ((255, 0, 0),) * 2: "stl-magics-default-red.stl",
    (YELLOW, RED): "ply-face-uv-seam",
    (BLUE, RED): "ply-face-colours.ply",
    (WHITE, RED): "obj-colours-on-one-object.obj",
    (WHITE, WHITE): "ply-comment-inside-element.ply stl-capital-solid.stl obj-wrapped-lines.obj"
    " obj-trailing-comment.obj obj-faces-name-absent-uvs.obj public/cube_binary_starts_with_nl.ply",
}
REPORTED = {
    "raw-thumbnail.dng": "camera raw",
    "svg-fades-in.svg": "nothing is visible",
    "svg-foreign-object.svg": "foreignObject",
    "svg-missing-font.svg": "Lobster Two",
    "svg-missing-link.svg": "absent.png",
}


@pytest.mark.parametrize(
    "name, expected", [(n, pair) for pair, names in COLOURS.items() for n in names.split()]
)
def test_colours(kmspin, samples, name, expected):
    is_model = name.startswith(("gltf", "obj", "ply", "stl", "public"))
    view = {**FLAT, "camera.fov": 1.3 if is_model else 1.1575}
    frame = kmspin.render(view, samples / "awkward" / name, size=(128, 128))
    assert is_near([frame[30, 40], frame[88, 98]], expected, 6)


@pytest.mark.parametrize("name", REPORTED)
def test_reported(kmspin, samples, name):
    assert REPORTED[name] in kmspin.problems(samples / "awkward" / name)


@pytest.mark.parametrize("name", ["fuze.zip", "fuze-ply"])
def test_one_scan_in_three_forms(kmspin, samples, name):
    view = {"object.up": "z"}
    expected = kmspin.render(view, samples / "models/obj/fuze/fuze.obj")
    assert np.abs(kmspin.render(view, samples / "awkward/public" / name) - expected).mean() < 0.2


@pytest.mark.parametrize(
    "name, count", [("cubevt.obj", 12), ("fixed_top.ply", 4772), ("featuretype.3MF", 2208)]
)
def test_triangles(kmspin, samples, name, count):
    assert f": {count} triangles" in kmspin.run("check", samples / "awkward/public" / name).stdout
