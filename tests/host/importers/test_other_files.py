"""Other files in an owner's folder get advice that fits them, unless they belong there."""
import numpy as np
import pytest
from PIL import Image

from models import cube_gltf, glb
from pictures import GREEN, RED, is_near

MOVIE = b"\0\0\0\x14ftypqt  " + bytes(99)


def plain(kmspin, name, colour):
    return kmspin.save(name, Image.new("RGB", (8, 8), colour))


def colours_seen(kmspin):
    view = {"material.shading": "blinn", "content.seconds": 10, "object.spin": 0}
    frames = [kmspin.render(view, "card", time=time, size=(32, 32)) for time in (1, 11, 21)]
    return np.reshape(frames, (-1, 3))


def shows_red(kmspin):
    seen = colours_seen(kmspin)
    return (seen[:, 0] > seen[:, 1] + 60).any()


ADVICE = {
    "chair.FBX": (b"Kaydara FBX Binary  \0", "export it as GLB"),
    "chair.usdz": (b"PK\3\4", "export it as GLB"),
    "bracket.step": (b"ISO-10303-21;", "CAD"),
    "promo.wmv": (b"0&\xb2u", "export it as MP4"),
    "promo.jpg": (b"RIFF\0\0\0\0AVI LIST", "export it as MP4"),
    "song.mp3": (b"ID3", "sound"),
    "old.pfb": (b"\x80\1", "TTF or OTF"),
    "caption.rtf": (b"{\\rtf1 Hello}", "plain text"),
    "slides.pptx": (b"PK\3\4", "as PDF"),
    "logo.eps": (b"%!PS-Adobe", "PDF, SVG or PNG"),
    "photo.CR3": (b"\0\0\0\x18ftypcrx ", "camera raw"),
    "photos.rar": (b"Rar!", "make a zip"),
    "logo.svg": (b"<!DOCTYPE html><html><svg/></html>", "web page"),
}


def test_each_kind_of_file_gets_its_own_advice(kmspin):
    for number, (name, (data, _)) in enumerate(ADVICE.items()):
        kmspin.write(f"card/{number}/{name}", data)
    lines = kmspin.problems("card").splitlines()
    assert len(lines) == len(ADVICE)
    for line, (name, (_, words)) in zip(lines, ADVICE.items()):
        assert (
            name in line and words in line and "PNG or JPEG" not in line and "damaged" not in line
        )


@pytest.mark.parametrize(
    "name, argument, words",
    [
        ("a.fbx", "a.fbx", "as GLB"),
        ("a.stp", "--set=object.model=a.stp", "CAD"),
        ("a.ttf", "a.ttf", "scene.font"),
    ],
)
def test_a_file_that_is_named_gets_its_own_advice_too(kmspin, name, argument, words):
    kmspin.write(name, "something")
    assert words in kmspin.problems(argument)


@pytest.mark.parametrize(
    "model, texture",
    [
        ("chair/a.fbx", "chair/Textures/wood.png"),
        ("chair/a.fbx", "chair/a.fbm/wood.png"),
        ("chair/source/a.fbx", "chair/textures/wood.png"),
        ("chair/source/a.rar", "chair/textures/wood.png"),
        ("a.fbx", "oak veneer.png"),
    ],
)
def test_a_refused_models_textures_are_left_out_with_it(kmspin, model, texture):
    kmspin.write(f"card/{model}", b"Kaydara FBX Binary  \0\x12\0\0\0C:\\art\\Oak Veneer.png\0")
    plain(kmspin, "card/photo.png", GREEN)
    plain(kmspin, f"card/{texture}", RED)
    assert not shows_red(kmspin) and is_near(kmspin.face("card"), GREEN)
    (kmspin.folder / "card" / model).unlink()
    assert shows_red(kmspin)


def test_a_live_photos_video_is_ignored_and_an_exports_original_is_no_problem(kmspin):
    plain(kmspin, "card/IMG_0001.JPG", GREEN)
    kmspin.write("card/IMG_0001.MOV", MOVIE)
    kmspin.write("card/img_0001.cr2", b"II*\0")
    kmspin.write("card/chair.glb", glb(cube_gltf()))
    kmspin.write("card/chair.fbx", b"Kaydara")
    kmspin.write("card/LICENSE", "CC0")
    said = kmspin.run("check", "card").stdout
    assert "MOV" not in said and said.count("plays in its place") == 2
    kmspin.write("card/IMG_0002.MOV", MOVIE)
    assert "IMG_0002.MOV" in kmspin.problems("card")


@pytest.mark.parametrize(
    "name, text",
    [
        ("caption.txt.txt", "Open\nlate"),
        ("caption.txt", "Open     \r\n  late\u00a0\u3000\t\r\n\r\n"),
        ("caption.txt", "Open\nlate\n\0"),
        ("a.txt", "Open \nlate\0\0"),
    ],
)
def test_a_caption_as_it_was_typed_is_the_same_as_the_clean_one(kmspin, name, text):
    for folder in ("card", "clean"):
        plain(kmspin, f"{folder}/a.png", GREEN)
    kmspin.write(f"card/{name}", text)
    kmspin.write("clean/caption.txt", "Open\nlate")
    assert np.array_equal(kmspin.render({}, "card"), kmspin.render({}, "clean"))


@pytest.mark.parametrize("name, end", [("kmspin.conf.txt", ""), ("kmspin.conf", "\0")])
def test_settings_as_notepad_saves_them(kmspin, name, end):
    plain(kmspin, "card/a.png", GREEN)
    kmspin.write(f"card/{name}", f"[scene]\r\nbackground = #dc1e1e\r\n{end}")
    assert is_near(kmspin.render({}, "card")[0, 0], RED)
    assert is_near(kmspin.render({}, "-c", f"card/{name}")[0, 0], RED)


@pytest.mark.parametrize("key", ["wifi.ssid", "network.password", "object.weight", "display.hdr"])
def test_no_key_is_suggested_unless_one_is_close(kmspin, key):
    said = kmspin.run("check", f"--set={key}=1", status=2).stderr
    assert key in said and "nearest" not in said
