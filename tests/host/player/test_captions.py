"""Words beside the object."""
import shutil

import numpy as np
import pytest

from frames import FONTS, box_of, lines_of, plain, size_of
from models import cube_gltf, glb

WIDE, TALL = (960, 540), (540, 960)
# The object has no green, so that is where the text is.
RED = {
    "object.color": "#ff0000",
    "material.specular": 0,
    "scene.background": "#000000",
    "scene.shadow": "off",
}
LABEL = "Storage jar\n" + "Made of red clay on a slow wheel, and fired in an open pit. " * 4


def ink(kmspin, caption, size=WIDE, **more):
    return kmspin.render({**RED, "scene.caption": caption, **more}, size=size)[..., 1]


def card_ink(kmspin, content="card", time=0, **more):
    return kmspin.render({**RED, **more}, content, size=WIDE, time=time)[..., 1]


def cropped(picture):
    left, top, right, bottom = box_of(picture)
    return picture[top:bottom, left:right]


def says(kmspin, picture, caption):
    return np.array_equal(cropped(picture), cropped(ink(kmspin, caption)))


def object_in(frame):
    return frame[..., 0] > frame[..., 1] + 20


@pytest.mark.parametrize(
    "text", ["<b>x</b>", "x &amp; y", "x %s%n", "x ; y", "x # y", "--x=y $(z)"]
)
def test_a_caption_stays_text(kmspin, text):
    kmspin.write("k.conf", f"[scene]\ncaption = {text}\n")
    from_file = kmspin.render(RED, "-c", "k.conf", size=WIDE)[..., 1]
    assert np.array_equal(from_file, ink(kmspin, text))
    assert size_of(from_file)[0] > 0.6 * len(text) * size_of(ink(kmspin, "x"))[0]


def test_a_caption_is_shaped(kmspin):
    joined, apart = "ببب", "ب\u200cب\u200cب"
    assert size_of(ink(kmspin, joined))[0] < 0.8 * size_of(ink(kmspin, apart))[0]


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_a_turned_caption_is_the_same_pixels_turned(kmspin, turns):
    upright = ink(kmspin, "Big\nSharp", (361, 641) if turns % 2 else (641, 361))
    assert upright.max() == 255
    turned = ink(kmspin, "Big\nSharp", (641, 361), **{"display.rotate": 90 * turns})
    assert np.abs(turned - np.rot90(upright, -turns)).max() <= 1


def test_a_caption_file_from_notepad_wins_and_one_in_another_encoding_is_named(kmspin):
    kmspin.save("card/a.png", plain("white"))
    kmspin.write("card/Caption.txt", "\ufeffCafé\r\nopen\r\n\r\n")
    assert says(kmspin, card_ink(kmspin), "Café\nopen")
    for encoding in ("utf-16", "cp1252"):
        kmspin.write("card/Caption.txt", "Café".encode(encoding))
        assert (
            "Caption.txt: this is not plain UTF-8" in kmspin.run("check", "card", status=1).stderr
        )


def test_each_picture_has_its_own_caption_while_it_leads_and_the_object_stays_put(kmspin):
    pairs = {
        "a Espresso.JPG": ("A ESPRESSO.TXT", "Espresso\n2.50"),
        "b.png": ("caption.txt", "Menu"),
        "c.v2.png": ("c.v2.txt.txt", "Tea"),
        "d.png": ("d.png.txt", "Cake\nwith cream\n4.00"),
        "e caf\u00e9.png": ("e cafe\u0301.txt", "Latte"),
    }
    for picture, (name, text) in pairs.items():
        kmspin.save(f"card/{picture}", plain("white"), format="png")
        kmspin.write(f"card/{name}", text)
    frames = [kmspin.render(RED, "card", size=WIDE, time=6 * stop + 2) for stop in range(5)]
    assert all(
        says(kmspin, frame[..., 1], text) for frame, (_, text) in zip(frames, pairs.values())
    )
    assert len({box_of(object_in(frame)) for frame in frames}) == 1
    assert card_ink(kmspin, time=5.25).max() < 20
    assert says(kmspin, card_ink(kmspin, **{"scene.caption": "Closed"}), "Closed")


@pytest.mark.parametrize("name", ["vase.png", "vase.glb"])
def test_a_picture_or_model_has_its_caption_alone_as_in_a_folder(kmspin, name):
    if name == "vase.png":
        kmspin.save("card/vase.png", plain("white"))
    else:
        kmspin.write("card/vase.glb", glb(cube_gltf()))
    assert not card_ink(kmspin, f"card/{name}").any()
    kmspin.write("card/vase.txt", "Vase")
    assert says(kmspin, card_ink(kmspin), "Vase") and says(
        kmspin, card_ink(kmspin, f"card/{name}"), "Vase"
    )


def test_the_first_line_is_a_title_and_the_type_size_is_steady(kmspin):
    def heights(text):
        return [bottom - top for _, top, _, bottom in lines_of(ink(kmspin, text) > 128)]

    (alone,), (title, body) = heights("HE"), heights("HE\nHE")
    assert title > 1.4 * body and body == alone >= 14
    assert {*heights("HE\n" + "HE " * 20)} == {title, body}
    assert {*heights("HE\n" + "HE " * 80)} == {*heights("HE\n" + "HE " * 40)}


@pytest.mark.parametrize("size", [WIDE, TALL])
def test_a_paragraph_is_a_column_beside_the_object_or_below_it(kmspin, size):
    for time in (0, 1.2, 3.8):
        frame = kmspin.render({**RED, "scene.caption": LABEL}, size=size, time=time)
        text, thing = box_of(frame[..., 1]), box_of(object_in(frame))
        assert text[0] > thing[2] if size == WIDE else text[1] > thing[3]
    lines = np.array(lines_of(frame[..., 1] > 128))
    assert 5 <= len(lines) <= 10 and np.ptp(lines[:, 0]) <= 3 and np.ptp(lines[:, 2]) > 20


def test_right_to_left_text_aligns_to_the_right(kmspin):
    lines = np.array(lines_of(ink(kmspin, "כד\n" + "כד אחסון עשוי חמר אדום. " * 9) > 128))
    assert len(lines) > 4 and np.ptp(lines[:, 2]) <= 4 and np.ptp(lines[:, 0]) > 100


@pytest.mark.parametrize("size", [(640, 360), (360, 640), (64, 48)])
def test_the_longest_caption_stays_on_screen(kmspin, size):
    left, top, right, bottom = box_of(ink(kmspin, "All work and no play. " * 92, size))
    assert left > 0 and top > 0 and right < size[0] and bottom < size[1]


def test_a_tiny_screen_keeps_the_line_under_a_title(kmspin):
    assert len(lines_of(ink(kmspin, "Coffee\n3.20", (320, 200)))) == 2


def test_a_font_in_the_folder_is_used_with_the_systems_behind_it(kmspin):
    def widths(**more):
        kmspin.write("card/sub/a.txt", "HH\niiiiiiii\nMMMMMMMM\nשלום")
        return [right - left for left, _, right, _ in lines_of(card_ink(kmspin, **more))][-3:]

    kmspin.save("card/sub/a.png", plain("white"))
    usual = widths()
    assert usual[0] < usual[1] / 2
    shutil.copy(f"{FONTS}/DejaVuSansMono.ttf", kmspin.folder / "card/Brand.TTF")  # it has no Hebrew
    own = widths()
    assert own[0] == pytest.approx(own[1], abs=4) and own[2] == usual[2]
    kmspin.run("check", "card")
    assert widths(**{"scene.font": "dejavu sans mono"}) == own
    assert widths(**{"scene.font": f"{FONTS}/DejaVuSerif.ttf"})[1] > own[1]


def test_a_font_that_cannot_be_used_is_named_and_the_caption_is_shown(kmspin):
    kmspin.save("card/a.png", plain("white"))
    kmspin.write("card/a.txt", "Vase")
    assert '"Nonesuch"' in kmspin.run("check", "card", "--set=scene.font=Nonesuch", status=1).stderr
    kmspin.write("card/brand.otf", "not a font")
    assert "brand.otf: this is not a font" in kmspin.run("check", "card", status=1).stderr
    assert says(kmspin, card_ink(kmspin), "Vase")


def contrast(picture):
    """WCAG's, between the commonest shade in a caption's box and the one furthest from it."""
    stored = picture / 255
    light = np.where(stored < 0.04045, stored / 12.92, ((stored + 0.055) / 1.055) ** 2.4)
    light = light @ (0.2126, 0.7152, 0.0722) + 0.05
    return max(light.max() / np.median(light), np.median(light) / light.min())


@pytest.mark.parametrize("key", ["scene.background", "scene.backdrop"])
@pytest.mark.parametrize("behind", ["#ffffff", "#ffe000", "#8a8a8a", "#0030ff", "#000000"])
def test_the_text_can_be_read_on_whatever_is_behind_it(kmspin, key, behind):
    left, top, right, bottom = box_of(ink(kmspin, "Espresso\n2.50"))
    value = behind if key == "scene.background" else kmspin.save("b.png", plain(behind))
    frame = kmspin.render({key: value, "scene.caption": "Espresso\n2.50"}, size=WIDE)
    assert contrast(frame[top:bottom, left:right]) >= 4.5
    is_light = behind in ("#ffffff", "#ffe000", "#8a8a8a")
    assert (np.median(frame[top:bottom, left:right, 1]) > 128) == is_light


def test_the_text_colour_may_be_set(kmspin):
    frame = kmspin.render(
        {**RED, "scene.caption": "Big\nsale", "scene.text_colour": "#10c080"}, size=WIDE
    )
    assert (frame == (0x10, 0xC0, 0x80)).all(axis=2).sum() > 100


def text_of(kmspin, caption, **settings):
    """Where the caption's letters are, with no object in the way."""
    kmspin.save("card/a.png", plain("black"))
    kmspin.write("card/a.txt", caption)
    settings = {"scene.background": "#000000", "object.color": "#000000", **settings}
    return (
        kmspin.render({"material.specular": 0, **settings}, "card", size=(1280, 720))[..., 1] > 160
    )


def test_asterisks_round_words_make_italics_and_other_asterisks_stay(kmspin):
    upright, italic = (text_of(kmspin, text) for text in ("lll lll", "*lll lll*"))
    assert abs(size_of(italic)[0] - size_of(upright)[0]) < 8
    left, top, _, bottom = box_of(italic)
    assert np.argmax(italic[top + 1]) > np.argmax(italic[bottom - 2]) + 2
    for text in ("l * l * l", "ll* ll*", "*ll, *ll", "l*l*l"):
        without = size_of(text_of(kmspin, text.replace("*", "")))[0]
        assert size_of(text_of(kmspin, text))[0] > without + 20


def test_a_second_language_has_its_own_title(kmspin):
    lines = lines_of(text_of(kmspin, "HHH\r\nHHH\r\n---\r\nHHH\r\nHHH"))
    heights = [bottom - top for _, top, _, bottom in lines]
    assert len(heights) == 4 and heights[:2] == heights[2:] and heights[0] > 1.4 * heights[1]


def test_a_folders_captions_keep_one_size_which_may_be_set(kmspin):
    usual = size_of(text_of(kmspin, "HHH"))[1]
    assert usual >= 720 / 30
    assert abs(size_of(text_of(kmspin, "HHH", **{"scene.text_size": 2}))[1] - 2 * usual) <= 2
    kmspin.save("card/b.png", plain("black"))
    kmspin.write("card/b.txt", "HHH " * 400)
    short = size_of(text_of(kmspin, "HHH"))[1]
    _, top, _, bottom = lines_of(text_of(kmspin, "HHH " * 400))[0]
    assert short == bottom - top < usual
