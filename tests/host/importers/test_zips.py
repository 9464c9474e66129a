"""A zip plays like the folder inside it."""
import os
import shutil
import zipfile

import numpy as np
import pytest
from PIL import Image

from containers import filled, package_files, pdf, square_object, with_directory_field, zipped
from models import cube, cube_gltf, gltf_text, obj
from pictures import BLUE, GREEN, RED, encoded, four_colours, is_near, photo
from program import wait_for

POSITIONS, NORMALS, TEXELS, TRIANGLES = cube()
FONT = "/usr/share/fonts/truetype/dejavu/DejaVuSerif-Bold.ttf"


def plain(colour):
    return encoded(Image.new("RGB", (8, 8), colour), "png")


def middle(kmspin, name):
    return kmspin.face(name, side=16)[8, 8]


def everything():
    gltf = cube_gltf("../textures/skin.png")
    with open(FONT, "rb") as font:
        return {
            "Album/10.jpg": encoded(photo(300, 200), "jpeg"),
            "Album/2 caf\u00e9.png": encoded(photo(300, 200).rotate(180), "png"),
            "Album/2 caf\u00e9.txt": "Espresso\r\n",
            "Album/10.jpg.json": "{}",
            "Album/kmspin.conf": "[scene]\nbackground = #402000\nlogo = ../art/mark.svg\n",
            "Album/own.ttf": font.read(),
            "__MACOSX/Album/._10.jpg": "litter",
            "art/mark.svg": '<svg viewBox="0 0 2 2">'
            '<image href="in/a.png" width="2" height="2"/></svg>',
            "art/in/a.png": plain(GREEN),
            "menu/menu.pdf": pdf([filled(RED), filled(BLUE)]),
            "model/scene/a.gltf": gltf_text(gltf, "a.bin"),
            "model/scene/a.bin": bytes(gltf.data),
            "model/textures/Skin.PNG": encoded(four_colours(), "png"),
            "print/a.3mf": zipped(package_files(square_object())),
        }


@pytest.mark.parametrize("content", ["all.ZIP", "card", "nested.zip"])
def test_a_zip_shows_what_its_folder_would(kmspin, content):
    files = everything()
    for name, data in files.items():
        kmspin.write(f"folder/{name}", data)
    kmspin.write("all.ZIP", zipped(files))
    kmspin.write(
        "card/a.zip",
        zipped({n.replace("/", "\\"): d for n, d in files.items()}, zipfile.ZIP_STORED),
    )
    kmspin.write("nested.zip", zipped({"source/inner.zip": zipped(files)}))
    assert kmspin.run("check", content).stdout.count("triangles") == 2
    frames = []
    for time in (1, 11, 21, 31, 41):
        frames.append(kmspin.render({"content.seconds": 10}, content, time=time, size=(160, 120)))
        assert np.array_equal(
            frames[-1], kmspin.render({"content.seconds": 10}, "folder", time=time, size=(160, 120))
        )
    assert len({frame.tobytes() for frame in frames}) == 5


def test_a_file_in_a_zip_can_be_named(kmspin):
    kmspin.write("a.zip", zipped(everything()))
    assert is_near(middle(kmspin, "a.zip/art/in/a.png"), GREEN)
    assert "1 textures" in kmspin.run("check", "--set=object.model=a.zip").stdout
    assert "no such file" in kmspin.problems("a.zip/art/b.png")


def test_a_caption_named_after_a_zip_is_for_all_in_it(kmspin):
    kmspin.write("card/offer.zip", zipped({"a.png": plain(RED)}))
    kmspin.write("card/Offer.txt", "Today only")
    kmspin.write("same/a.png", plain(RED))
    assert np.array_equal(
        kmspin.render({}, "card"), kmspin.render({"scene.caption": "Today only"}, "same")
    )


def test_no_path_leaves_it(kmspin):
    secret = kmspin.write("card/.private/secret.png", plain(RED))
    link = zipfile.ZipInfo("link.png")
    link.create_system, link.external_attr = 3, 0o120777 << 16
    for number, way in enumerate(
        ["../.private/secret.png", str(kmspin.folder / secret), "link.png"]
    ):
        model = obj(POSITIONS, TRIANGLES, NORMALS, TEXELS, "a.mtl")
        files = {"a.obj": model, "a.mtl": f"newmtl paint\nmap_Kd {way}\n", link: f"../{secret}"}
        kmspin.write(f"card/{number}.zip", zipped(files))
    kmspin.write(
        "card/slip.zip", zipped({"../../slipped.png": plain(RED), "/top.png": plain(BLUE)})
    )
    before = set(kmspin.folder.rglob("*"))
    done = kmspin.run("check", "card", status=1)
    assert done.stdout.count("0 textures") == 3 and '"../../slipped.png" is left out' in done.stderr
    assert {
        path for path in set(kmspin.folder.rglob("*")) - before if ".cache" not in path.parts
    } == set()
    assert is_near(middle(kmspin, "card/slip.zip"), BLUE)


def flipped(data, at):
    return data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]


ONE = zipped({"a.png": plain(RED)})
STORED = zipped({"a.bmp": encoded(photo(64, 64), "bmp")}, zipfile.ZIP_STORED)
REFUSED = {
    "empty": (lambda: b"", "empty"),
    "cut": (lambda: ONE[:-30], "cut short"),
    "one bit changed": (lambda: flipped(STORED, 9000), "damaged"),
    "a size that lies": (
        lambda: with_directory_field(zipped({"a.stl": bytes(1 << 20)}), 24, "<I", 99),
        "damaged",
    ),
    "a password": (lambda: with_directory_field(ONE, 8, "<H", 1), "password"),
    "deflate64": (lambda: with_directory_field(ONE, 10, "<H", 9), "packed in a way"),
    "a bomb": (lambda: with_directory_field(ONE, 24, "<I", 4_000_000_000), "100 times its size"),
    "a bomb in a zip": (
        lambda: zipped({"b.zip": with_directory_field(ONE, 24, "<I", 4_000_000_000)}),
        "100 times its size",
    ),
    "three deep": (lambda: zipped({"b.zip": zipped({"c.zip": ONE})}), "nested only one level deep"),
    "too many files": (lambda: zipped({f"{n}.png": "" for n in range(10_001)}, 0), "10000 files"),
    "far too many": (lambda: zipped({f"{n:0999}": "" for n in range(7000)}, 0), "10000 files"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_a_bad_zip_is_named_and_costs_only_itself(kmspin, case):
    make, words = REFUSED[case]
    kmspin.write("card/bad.zip", make())
    kmspin.write("card/good.png", plain(GREEN))
    (line,) = kmspin.problems("card").splitlines()
    assert "card/bad.zip" in line and words in line and ("damaged" in line) == (words == "damaged")
    assert is_near(middle(kmspin, "card"), GREEN)


def test_the_cache_sees_a_change_of_the_same_size_and_time(kmspin):
    for colour in (RED, BLUE):
        picture = encoded(Image.new("RGB", (8, 8), colour), "bmp")
        name = kmspin.write(
            "a.zip", zipped({"a.bmp": picture, "z.bin": bytes(200_000)}, zipfile.ZIP_STORED)
        )
        os.utime(kmspin.folder / name, (0, 0))
        assert is_near(middle(kmspin, name), colour)


def test_a_texture_that_was_copied_badly_is_not_remembered(kmspin):
    files = {
        "t.bmp": encoded(photo(64, 64), "bmp"),
        "a.gltf": gltf_text(cube_gltf("t.bmp")),
    }
    good = zipped(files, zipfile.ZIP_STORED)
    assert "damaged" in kmspin.problems(kmspin.write("a.zip", flipped(good, 9000)))
    assert "1 textures" in kmspin.run("check", kmspin.write("a.zip", good)).stdout


@pytest.mark.parametrize("content", ["card", "card/a.zip"])
def test_the_service_follows_a_zip_that_is_replaced(kmspin, content):
    kmspin.write("card/a.zip", ONE)
    with kmspin.serving(content):
        assert not kmspin.loaded()["problems"]
        shutil.move(
            kmspin.folder / kmspin.write("new", zipped({"b.fbx": "x"})),
            kmspin.folder / "card/a.zip",
        )
        wait_for(lambda: "b.fbx" in str(kmspin.status()) + kmspin.log.read_text(), "the new zip")
