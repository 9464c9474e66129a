"""Each page of a PDF is a picture."""
import zlib

import numpy as np
import pytest
from PIL import Image

from containers import filled, pdf
from pictures import BLUE, FOUR, GREEN, RED, YELLOW, is_near, quarters
from program import meddle

QUARTERS = "".join(
    filled(colour, f"{x} {y} 100 100")
    for colour, (x, y) in zip(FOUR, ((0, 100), (100, 100), (0, 0), (100, 0)))
)


@pytest.mark.parametrize(
    "keys, expected",
    [
        ("", FOUR),
        ("/Rotate 90", (BLUE, RED, YELLOW, GREEN)),
        ("/CropBox[100 0 200 100]", [YELLOW] * 4),
    ],
)
def test_a_page_is_shown_as_a_viewer_shows_it(kmspin, keys, expected):
    assert is_near(
        quarters(kmspin.face(kmspin.write("a.PDF", pdf([QUARTERS], page_keys=keys)))), expected
    )


def test_the_paper_is_white(kmspin):
    frame = kmspin.face(kmspin.write("a.pdf", pdf([filled(RED, "0 0 100 100")])))
    assert is_near(quarters(frame), [(255, 255, 255)] * 2 + [RED, (255, 255, 255)])


@pytest.mark.parametrize("content", ["card", "card/menu.pdf"])
def test_pages_play_as_pictures_of_their_shape_would(kmspin, content):
    colours = [(20 * page, 255 - 20 * page, 90) for page in range(11)]
    kmspin.write("card/menu.pdf", pdf([filled(colour) for colour in colours], size=(640, 360)))
    kmspin.write("card/menu.txt", "Lunch")
    for page, colour in enumerate(colours, 1):
        kmspin.save(f"same/{page}.png", Image.new("RGB", (640, 360), colour))
    settings = {"content.seconds": 600, "scene.layout": "showroom"}
    frames = [kmspin.render(settings, content, time=time) for time in (1, 30, 62)]
    settings["scene.caption"] = "Lunch"
    for frame, time in zip(frames, (1, 30, 62)):
        assert np.abs(frame - kmspin.render(settings, "same", time=time)).max() <= 2
    assert len({frame.tobytes() for frame in frames}) == 3


def test_a_setting_names_one_page_or_else_the_first(kmspin):
    kmspin.write("a.pdf", pdf([filled(RED), filled(BLUE)]))
    assert is_near(kmspin.face("a.pdf/page 2"), BLUE)
    assert "first of its 2 pages" in kmspin.run("check", "--set=object.front=a.pdf").stdout
    assert "no such page" in kmspin.problems("a.pdf/page 3")


def test_text_is_drawn_and_a_font_that_stands_in_is_named(kmspin):
    font = "/Resources<</Font<</F<</Type/Font/Subtype/TrueType/BaseFont/Lobster-Bold>>>>>>"
    kmspin.write("a.pdf", pdf(["BT /F 150 Tf 20 40 Td (M) Tj ET"], page_keys=font))
    assert 0.03 < (kmspin.face("a.pdf").max(axis=2) < 50).mean() < 0.4
    assert '"Lobster"' in kmspin.run("check", "a.pdf").stdout


KEY = "<" + "ab" * 32 + ">"
PACKED = zlib.compress(QUARTERS.encode() * 9)
REFUSED = {
    "cut": (lambda: pdf([QUARTERS])[:-200], "cut short"),
    "padded": (lambda: pdf([QUARTERS])[:-200] + bytes(5000), "cut short"),
    "hollow": (lambda: b"%PDF-1.4\n%%EOF\n", "damaged"),
    "a bad page": (
        lambda: pdf([PACKED[:2] + b"\xff" + PACKED[3:]], stream_keys="/Filter/FlateDecode"),
        "damaged",
    ),
    "a password": (
        lambda: pdf(
            [""], trailer=f"/ID[{KEY}{KEY}]/Encrypt<</Filter/Standard/V 1/R 2/O{KEY}/U{KEY}/P -4>>"
        ),
        "password",
    ),
    "too long": (lambda: pdf([""] * 10_000), "10000 pages are over the limit of 500"),
    "a web page": (lambda: b"<!DOCTYPE html><html>Please sign in</html>", "web page"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_a_bad_pdf_is_named_and_costs_only_itself(kmspin, case):
    make, words = REFUSED[case]
    kmspin.write("card/bad.pdf", make())
    kmspin.save("card/good.png", Image.new("RGB", (8, 8), GREEN))
    (line,) = kmspin.problems("card").splitlines()
    assert "card/bad.pdf" in line and words in line and ("damaged" in line) == (words == "damaged")
    assert is_near(kmspin.face("card"), GREEN)
    kmspin.run("render", "out.png", "card/bad.pdf", status=1)


@pytest.mark.unsanitized
@pytest.mark.parametrize(
    "name, data, package",
    [("a.pdf", pdf([""]), "libpoppler-glib8"), ("a.jxl", b"\xff\x0a" + bytes(99), "libjxl0.")],
    ids=["pdf", "jxl"],
)
def test_a_heavy_decoder_that_is_not_installed_is_named(kmspin, name, data, package):
    kmspin.write(f"card/{name}", data)
    kmspin.save("card/good.png", Image.new("RGB", (8, 8), GREEN))
    (line,) = kmspin.problems("card", env=meddle("no-optional-libraries")).splitlines()
    assert name in line and f"install the package {package}" in line


@pytest.mark.parametrize("is_packed", [False, True], ids=["plain", "object stream"])
def test_each_page_is_cut_where_the_printer_would_cut_it(kmspin, is_packed):
    between = "/Resources<</Font<<>>>>/ID<2a>"
    colours = {
        "/TrimBox[100 0 200 100]": YELLOW,
        f"/CropBox [0 0 200 200] {between} /TrimBox [0 100 100 200]": RED,
        f"/TrimBox[0 0 200 200]{between}/CropBox[0 0 100 100]": BLUE,
        "/TrimBox[100 100 200 200]": GREEN,
    }
    kmspin.write("a.pdf", pdf([QUARTERS] * 4, page_keys=list(colours), is_packed=is_packed))
    for page, colour in enumerate(colours.values(), 1):
        assert is_near(kmspin.face(f"a.pdf/page {page}"), colour), page


def test_a_picture_in_strips_has_no_seams(kmspin):
    strip = "q 200 0 0 20 0 {} cm BI /W 200 /H 20 /BPC 8 /CS /G /F /AHx ID "
    strip += "20" * 200 * 20 + "> EI Q "
    page = filled((255, 255, 255)) + "".join(strip.format(y) for y in range(0, 200, 20))
    frame = kmspin.render({}, kmspin.write("a.pdf", pdf([page])), size=(333, 333))
    assert is_near(frame[2:-2, 2:-2], (32, 32, 32))
