"""Public pictures against independent decoders."""
import os
import shutil
import subprocess

import pytest
from PIL import Image

from pictures import stretched_error, upright_srgb


def errors(kmspin, paths):
    found = {}
    for path in paths:
        expected = upright_srgb(path)
        frame = kmspin.face(path, side=32 if "pngsuite" in str(path) else 128, fit="stretch")
        found[path.name] = stretched_error(frame, expected)
    assert found
    return found


@pytest.mark.parametrize("pattern", ["exif/*", "jpeg/*", "webp/*", "other/*.[bgt]??"])
def test_photos(kmspin, samples, pattern):
    found = errors(kmspin, (samples / "pictures").glob(pattern))
    assert max(found.values()) < 3, found


def test_every_kind_of_png(kmspin, samples):
    exact = [
        path
        for path in (samples / "pictures/pngsuite").glob("[bt]*")
        if Image.open(path).size == (32, 32)
    ]
    # Pillow 9 misses the colour key in these two, so it takes their transparent parts for opaque.
    found = errors(kmspin, [path for path in exact if path.stem not in ("tbbn0g04", "tbbn2c16")])
    assert {name: error for name, error in found.items() if not error < 1} == {}


def test_odd_png_sizes(kmspin, samples):
    found = errors(kmspin, (samples / "pictures/pngsuite").glob("[sc]*"))
    assert max(found.values()) < 12, found  # two resampling filters, on single-pixel stripes


def test_the_profile_is_applied(kmspin, samples):
    frame = kmspin.face(samples / "pictures/jpeg/adobe-rgb.jpg", fit="stretch")
    assert frame.mean(axis=(0, 1)) == pytest.approx((131.1, 128.3, 126.4), abs=0.7)


@pytest.mark.parametrize("name", ["iphone.heic", "photo.avif", "logo-js.svg", "logo-markdown.svg"])
def test_formats_that_pillow_lacks(kmspin, samples, name):
    path, copy = samples / "pictures/other" / name, kmspin.folder / "copy.png"
    subprocess.run(
        ["rsvg-convert", "-w", "1024", "-o", copy, path]
        if name.endswith("svg")
        else [
            shutil.which("convert-im7") or "convert-im6",
            path,
            "-resize",
            "1024x1024>",
            "+profile",
            "exif",
            copy,
        ],
        check=True,
    )
    assert stretched_error(kmspin.face(path, side=128, fit="stretch"), upright_srgb(copy)) < 3
    kmspin.write("half", path.read_bytes()[: path.stat().st_size // 2])
    kmspin.run("check", "half", status=1)
    os.truncate(kmspin.folder / "half", path.stat().st_size)
    kmspin.run("check", "half", status=1)
