"""The owner's picture, from file to face."""
import os
import select
import socket

import numpy as np
import pytest
from PIL import Image, ImageOps

from pictures import encoded, photo, png_claiming, stretched_error
from program import PLAIN_GLES2, meddle, memory_cap
from reference import ramp_picture


@pytest.mark.parametrize("kind", ["png", "jpeg"])
@pytest.mark.parametrize("size", [(300, 200), (127, 511), (4100, 2300), (40000, 70), (70, 40000)])
def test_a_picture_of_any_size_fills_a_stretched_face(kmspin, size, kind):
    name = kmspin.write("picture", encoded(photo(*size), kind))
    assert np.abs(kmspin.face(name, fit="stretch", env=PLAIN_GLES2) - ramp_picture()).mean() < 1.5


@pytest.mark.parametrize("size", [(1, 1), (3, 1), (1, 9000)])
def test_the_smallest_pictures_work(kmspin, size):
    name = kmspin.save("dot.png", Image.new("RGB", size, (200, 30, 60)))
    assert np.abs(kmspin.face(name, fit="cover") - (200, 30, 60)).max() <= 1
    kmspin.face(name)


def test_a_picture_is_shrunk_to_what_the_gpu_takes(kmspin):
    name = kmspin.save("large.png", photo(3000, 3000))
    frame = kmspin.render(
        {"camera.fov": 10, "camera.position": "0 0 2"},
        name,
        size=(200, 200),
        env=meddle("small-textures"),
    )
    assert frame.min() > 30


def test_contain_shows_all_of_it_and_cover_shows_its_middle(kmspin):
    wide = photo(512, 256)
    name = kmspin.save("wide.png", wide)
    contained = kmspin.face(name)
    assert np.abs(contained[64:192] - np.asarray(wide.reduce(2))).max() <= 1
    assert len(np.unique(np.vstack([contained[:64], contained[192:]]).reshape(-1, 3), axis=0)) == 1
    assert np.abs(kmspin.face(name, fit="cover") - np.asarray(wide)[:, 128:384]).max() <= 1


@pytest.mark.parametrize("kind", ["jpeg", "png", "webp"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_makes_it_upright(kmspin, orientation, kind):
    exif = Image.Exif()
    exif[0x0112] = orientation
    name = kmspin.write("turned", encoded(photo(300, 200), kind, exif=exif))
    expected = ImageOps.exif_transpose(Image.open(kmspin.folder / name)).convert("RGBA")
    assert stretched_error(kmspin.face(name, fit="stretch"), expected) < 1.5


@pytest.mark.parametrize("kind", ["webp", "gif", "bmp", "tiff"])
def test_other_formats_are_known_by_their_content(kmspin, kind):
    name = kmspin.write("misnamed.JPG", encoded(photo(300, 200), kind))
    assert np.abs(kmspin.face(name, fit="stretch") - ramp_picture()).mean() < 3


def svg(body):
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2">'
        f'<rect width="2" height="2" fill="#00f"/>{body}</svg>'
    )


@pytest.mark.parametrize(
    "link, shown", [("red.png", True), ("../red.png", False), ("file://FOLDER/red.png", False)]
)
def test_an_svg_pulls_in_only_files_from_its_own_folder(kmspin, link, shown):
    for name in ("red.png", "art/red.png"):
        kmspin.save(name, Image.new("RGB", (4, 4), "red"))
    link = link.replace("FOLDER", str(kmspin.folder))
    name = kmspin.write("art/a.svg", svg(f'<image href="{link}" width="2" height="2"/>'))
    assert tuple(kmspin.face(name)[128, 128]) == ((255, 0, 0) if shown else (0, 0, 255))
    assert shown or "left out" in kmspin.run("check", name, status=1).stderr


def test_an_svg_does_not_reach_for_the_network(kmspin):
    with socket.create_server(("127.0.0.1", 0)) as server:
        link = f"http://127.0.0.1:{server.getsockname()[1]}/a.png"
        kmspin.face(kmspin.write("a.svg", svg(f'<image href="{link}" width="2" height="2"/>')))
        assert not select.select([server], [], [], 0)[0]


@pytest.mark.parametrize("kind", ["png", "tiff"])
@pytest.mark.parametrize("ink", [0, 255])
def test_a_black_or_white_logo_stands_out_with_no_fringe(kmspin, ink, kind):
    logo = np.zeros((300, 300, 4)) + (255, 0, 255, 0)  # a colour that must stay hidden
    logo[100:200, 100:200] = (ink, ink, ink, 255)
    frame = kmspin.face(kmspin.save(f"logo.{kind}", logo))
    backing = frame[5, 5]
    assert np.abs(frame[128, 128] - ink).max() <= 1 and np.abs(backing - ink).min() > 170
    assert (frame >= np.minimum(backing, ink) - 1).all()
    assert (frame <= np.maximum(backing, ink) + 1).all()
    assert np.ptp(frame, axis=2).max() <= np.ptp(backing) + 1


def noisy(kind, **options):
    noise = np.random.default_rng(1).integers(0, 256, (200, 300, 3), np.uint8)
    return encoded(Image.fromarray(noise), kind, **options)


def half(data):
    return data[: len(data) // 2]


BROKEN = {
    "empty": (b"", "empty"),
    "text": (b"hello", "not a picture"),
    "half a png": (half(noisy("png")), "cut short"),
    "half a jpeg": (half(noisy("jpeg")), "cut short"),
    "half a progressive jpeg": (half(noisy("jpeg", progressive=True)), "cut short"),
    "a jpeg padded with zeros": (half(noisy("jpeg")) + bytes(90000), "cut short"),
    "a png padded with zeros": (half(noisy("png")) + bytes(200000), "damaged"),
    "half a webp": (half(noisy("webp")), "cut short"),
    "half a gif": (half(noisy("gif")), "cut short"),
    "half a bmp": (half(noisy("bmp")), "cut short"),
    "half a tiff": (half(noisy("tiff")), "damaged"),
    "half an svg": (half(svg("").encode()), "damaged"),
    "a jpeg with a gap": (half(noisy("jpeg")) + b"\xff\xd9", "damaged"),
    "a png with too few rows": (png_claiming(500, 500), "damaged"),
    "too many pixels": (png_claiming(20000, 20000), "250 megapixels"),
}


@pytest.mark.parametrize("case", BROKEN)
def test_a_broken_picture_is_named_and_the_old_output_is_kept(kmspin, case):
    data, words = BROKEN[case]
    kmspin.write("my picture.jpg", data)
    kmspin.write("out.png", "precious")
    said = kmspin.run("render", "out.png", "my picture.jpg", status=1).stderr
    assert "my picture.jpg" in said and words in said
    assert (kmspin.folder / "out.png").read_text() == "precious"


def test_a_pipe_or_a_huge_file_is_refused_without_being_read(kmspin):
    os.mkfifo(kmspin.folder / "pipe.png")
    assert "pipe" in kmspin.run("check", "pipe.png", status=1).stderr
    os.truncate(kmspin.folder / kmspin.write("huge.png", noisy("png")), 257 << 20)
    assert "256 MB" in kmspin.run("check", "huge.png", status=1).stderr


@pytest.mark.unsanitized
def test_a_picture_that_the_memory_cannot_hold_is_refused_by_name(kmspin):
    kmspin.write("big.png", png_claiming(12000, 12000))
    said = kmspin.run("check", "big.png", status=1, preexec_fn=memory_cap(200)).stderr
    assert "memory limit on this board is 200 MB" in said


@pytest.mark.parametrize(
    "script, words",
    [
        ("kill -SEGV $$", "decoder stopped"),
        ("echo nonsense", "another release"),
        (None, "not installed"),
    ],
)
def test_a_failing_helper_costs_only_that_picture(kmspin, script, words):
    kmspin.replace_helper(script)
    said = kmspin.run("check", kmspin.save("a.png", photo(8, 8)), status=1).stderr
    assert "a.png" in said and words in said
    kmspin.render()
