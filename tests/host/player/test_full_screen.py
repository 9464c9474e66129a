"""Menus, slides and posters fill the screen."""
import subprocess

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from containers import filled, pdf
from frames import FONTS, box_of, lines_of, near, plain, scan, size_of
from models import bumpy_ball, cube_gltf, glb, mesh_gltf
from pictures import BLUE, GREEN, RED, encoded, menu, noise, photo
from program import CLASSIC, PLAIN_GLES2, meddle, pixels

WIDE = (640, 360)
BACKGROUND = (0x25, 0x2C, 0x3E)
HELVETICA = "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
LINK = "https://example.com/menu"


@pytest.mark.parametrize(
    "size, degrees", [((1920, 1080), 0), ((1920, 1080), 90), ((3840, 2160), 0), ((1366, 768), 180)]
)
def test_a_picture_of_the_screens_size_is_exact_and_stands_still(kmspin, size, degrees):
    picture = noise(*(size[::-1] if degrees == 90 else size))
    name = kmspin.save("a.bmp", picture)
    frame = kmspin.render({"display.rotate": degrees}, name, size=size, time=40)
    assert (frame == np.rot90(picture, -degrees // 90)).all()


def test_it_is_exact_on_plain_gles_2_and_within_a_margin(kmspin):
    picture = noise(576, 324)
    name = kmspin.save("a.png", picture)
    frame = kmspin.render({"display.margin": 5}, name, size=WIDE, env=PLAIN_GLES2)
    assert (frame[18:-18, 32:-32] == picture).all()


@pytest.mark.parametrize("size", [(1920, 1080), (800, 450), (320, 180)])
def test_another_size_is_resampled_as_lanczos_would(kmspin, size):
    frame = kmspin.render({}, kmspin.save("a.png", menu(*size)), size=WIDE)
    assert np.abs(frame - np.asarray(menu(*size).resize(WIDE, Image.LANCZOS))).mean() < 0.5


def edge_strength(frame):
    return (np.diff(frame[..., 1], axis=1) ** 2).mean()


def test_a_page_is_as_large_as_fits_and_as_sharp_as_pdftoppm_makes_it(kmspin):
    lines = (f"BT /F 9 Tf 20 {y} Td (Rioja Reserva 2019, 6.50) Tj ET " for y in range(20, 800, 14))
    kmspin.write("a.pdf", pdf(["".join(lines)], size=(595, 842), page_keys=HELVETICA))
    frame = kmspin.render({}, "a.pdf", size=(1920, 1080), time=20)
    assert box_of(~near(frame, BACKGROUND, 0)) == (578, 0, 1341, 1080)
    command = "pdftoppm -png -singlefile -scale-to-x 763 -scale-to-y 1080 a.pdf peer"
    subprocess.run(command.split(), cwd=kmspin.folder, check=True)
    peer = pixels(kmspin.folder / "peer.png")
    assert edge_strength(frame[:, 578:1341]) > 0.9 * edge_strength(peer)


def test_an_svg_in_the_screens_shape_is_drawn_at_its_resolution(kmspin):
    stripes = "".join(f'<rect x="{x / 40}" width="0.025" height="9"/>' for x in range(0, 640, 2))
    svg = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 9">'
    name = kmspin.write("a.svg", f'{svg}<rect width="16" height="9" fill="#fff"/>{stripes}</svg>')
    frame = kmspin.render({}, name, size=WIDE)
    assert frame[:, ::2].max() <= 4 and frame[:, 1::2].min() >= 251


def test_beside_photos_a_menu_is_full_and_rests_for_longer(kmspin):
    kmspin.save("card/1.png", plain(RED))
    kmspin.save("card/2.png", plain(GREEN, WIDE))
    kmspin.save("card/3.png", plain(BLUE, (200, 300)))
    frames = [kmspin.render({}, "card", size=WIDE, time=time) for time in (4, 7, 18, 21)]
    assert 0.5 < near(frames[0], RED).mean() < 0.8
    assert near(frames[1], GREEN, 0).all() and near(frames[2], GREEN, 0).all()
    width, height = size_of(near(frames[3], BLUE))
    assert abs(width / height - 2 / 3) < 0.01


@pytest.mark.parametrize(
    "settings", [{"scene.layout": "showroom"}, CLASSIC, {"object.shape": "cube"}], ids=str
)
def test_the_box_is_one_setting_away(kmspin, settings):
    name = kmspin.save("a.png", plain(RED, WIDE))
    one, other = (kmspin.render(settings, name, size=WIDE, time=time) for time in (0, 1))
    assert near(one, BACKGROUND).mean() > 0.3 and (one != other).any()


def test_any_photo_may_be_full_and_cover_crops_no_document(kmspin):
    full = {"scene.layout": "full"}
    kmspin.save("photo.png", plain(RED))
    assert box_of(near(kmspin.render(full, "photo.png", size=WIDE), RED)) == (50, 0, 590, 360)
    full["object.fit"] = "cover"
    assert near(kmspin.render(full, "photo.png", size=WIDE), RED).all()
    kmspin.save("menu.jpg", menu(1200, 1600))
    kmspin.write("page.pdf", pdf([filled(RED)], size=(300, 400)))
    for name in ("menu.jpg", "page.pdf"):
        assert size_of(~near(kmspin.render(full, name, size=WIDE), BACKGROUND, 0)) == (270, 360)


@pytest.mark.parametrize("size, corner", [((1600, 1200), (0, 1050)), ((2000, 750), (0, 300))])
def test_cover_crops_a_real_photo_but_not_the_print_on_it(kmspin, samples, size, corner):
    cover = {"scene.layout": "full", "object.fit": "cover"}
    picture = Image.open(samples / "pictures/exif/Landscape_1.jpg").crop((200, 150, 800, 1050))
    picture = picture.resize(size)
    frame = kmspin.render(cover, kmspin.save("photo.png", picture), size=(1280, 720))
    assert near(frame, BACKGROUND, 0).mean() < 0.01
    picture.paste(menu(1200, 900).crop((0, 300, 300, 450)), corner)
    frame = kmspin.render(cover, kmspin.save("offer.png", picture), size=(1280, 720))
    assert near(frame, BACKGROUND, 0).mean() > 0.2


def test_a_menu_with_rounded_corners_is_no_logo(kmspin):
    for inset, is_full in ((0, True), (40, False)):
        picture = Image.new("RGBA", WIDE)
        ImageDraw.Draw(picture).rounded_rectangle((inset, inset, 639 - inset, 359 - inset), 20, RED)
        frame = kmspin.render({}, kmspin.save("a.png", picture), size=WIDE, time=1)
        assert (near(frame, RED, 0).mean() > 0.99) == is_full


# ---- Transitions ----


def two_slides(kmspin, apart):
    """Returns when the transition from the red slide to the blue slide ends, given its length."""
    kmspin.save("card/1/a.png", plain(RED, WIDE))
    kmspin.save("card/2/a.png" if apart else "card/1/b.png", plain(BLUE, WIDE))
    return lambda seconds: 30 if apart else 12 + seconds


@pytest.mark.parametrize("apart", [False, True], ids=["in a folder", "between folders"])
def test_the_picture_draws_back_turns_as_a_lit_box_and_the_next_comes_forward(kmspin, apart):
    end = two_slides(kmspin, apart)(2)
    before, start, back, middle, last, after = (
        kmspin.render({}, "card", size=WIDE, time=end - left) for left in (2, 1.98, 1.6, 1, 0.02, 0)
    )
    assert near(before, RED, 0).all() and near(after, BLUE, 0).all()
    assert near(start, RED, 2).mean() > 0.98 and near(last, BLUE, 2).mean() > 0.98
    assert 0.3 < (back[..., 0] > 150).mean() < 0.85
    red, blue = (middle[..., own] > 2 * middle[..., 2 - own] + 40 for own in (0, 2))
    assert min(red.mean(), blue.mean()) > 0.08 and box_of(red)[2] <= box_of(blue)[0] + 2
    assert not near(middle, RED, 3).any()


@pytest.mark.parametrize("apart", [False, True], ids=["in a folder", "between folders"])
def test_a_fade_mixes_the_two_pictures_and_a_cut_has_nothing_between(kmspin, apart):
    end = two_slides(kmspin, apart)
    frame = kmspin.render({"scene.transition": "fade"}, "card", size=WIDE, time=end(1) - 0.5)
    assert near(frame, np.add(RED, BLUE) / 2, 2).all()
    for late, colour in ((-0.001, RED), (0.001, BLUE)):
        frame = kmspin.render({"scene.transition": "cut"}, "card", size=WIDE, time=end(0) + late)
        assert near(frame, colour, 0).all()


FADING = {
    "a.png": encoded(photo(200, 300), "png"),
    "full.png": encoded(photo(320, 240), "png"),
    "a.glb": glb(cube_gltf(photo(8, 8))),
    "ball.glb": glb(mesh_gltf(*bumpy_ball(12))),
}


@pytest.mark.parametrize(
    "names",
    [("a.png", "a.glb"), ("full.png", "a.glb"), ("a.glb", "ball.glb"), ("a.glb", "a.png")],
    ids=" to ".join,
)
def test_any_item_fades_into_any_other(kmspin, names):
    for number, name in enumerate(names):
        kmspin.write(f"card/{number}/{name}", FADING[name])
    settings = {"scene.transition": "fade", "object.spin": 0, "scene.shadow": "off"}
    before, start, middle, end, after = (
        kmspin.render(settings, "card", time=time) for time in (28, 29.01, 29.5, 29.99, 31)
    )
    assert np.abs(start - before).max() <= 2 and np.abs(end - after).max() <= 2
    # Where the two overlap, an eighth of the background may show. Elsewhere the first item lingers.
    assert np.abs(middle - (before + after) / 2).max() <= 60
    assert min(np.abs(middle - side).mean() for side in (before, after)) > 2


def test_a_full_picture_gives_way_to_a_model_with_no_empty_frame(kmspin):
    kmspin.save("card/1/a.png", plain(RED, WIDE))
    kmspin.write("card/2/a.glb", glb(cube_gltf(photo(8, 8))))
    for time in np.arange(28.1, 30, 0.3):
        assert (~near(kmspin.render({}, "card", size=WIDE, time=time), BACKGROUND, 30)).mean() > 0.1


# ---- Overlays ----


def branded(kmspin, picture, size):
    kmspin.save("card/a.png", picture)
    kmspin.write("card/a.txt", "Today\nSoup 5.50")
    kmspin.save("card/corner-logo.png", plain(GREEN))
    frame = kmspin.render({"scene.qr": LINK}, "card", size=size)
    assert scan(frame, kmspin.folder) == LINK and near(frame, GREEN, 0).sum() > 5000
    return frame


@pytest.mark.parametrize("size", [(1920, 1080), (1080, 1920)])
def test_a_menus_text_is_never_hidden_and_it_keeps_three_quarters_of_the_screen(kmspin, size):
    picture = menu(*size, paper=(255, 240, 200))
    frame = branded(kmspin, picture, size)
    left, top, right, bottom = box_of(near(frame, (255, 240, 200), 0))
    assert (right - left) * (bottom - top) >= 0.75 * size[0] * size[1]
    expected = np.asarray(picture.resize((right - left, bottom - top), Image.LANCZOS))
    assert np.abs(frame[top:bottom, left:right] - expected).mean() < 0.5


@pytest.mark.parametrize(
    "paper, ink, grain",
    [("#222622", "white", 14), ("#2a9d5c", "#dc5038", 0)],
    ids=["chalk", "hues"],
)
def test_print_is_found_through_grain_and_by_its_hue_alone(kmspin, paper, ink, grain):
    noisy = menu(1920, 1080, paper, ink) + np.random.default_rng(1).normal(
        0, grain, (1080, 1920, 1)
    )
    is_background = near(branded(kmspin, noisy.clip(0, 255), (1920, 1080)), BACKGROUND, 0)
    assert is_background[:, 0].all() and is_background.mean() < 0.25


def test_two_languages_in_the_band_run_on_and_stay_legible(kmspin):
    kmspin.save("card/a.png", menu(1920, 1080, "black", "red"))
    kmspin.write("card/a.txt", "HH\n" + "HH " * 20 + "\n\u2014\nHH\n" + "HH " * 20)
    lines = lines_of(kmspin.render({}, "card", size=(1920, 1080))[..., 1] > 160)
    assert len(lines) in (2, 3) and min(bottom - top for _, top, _, bottom in lines) >= 18


def test_overlays_lie_over_a_photo_and_over_a_slides_empty_margin(kmspin):
    slide = Image.new("RGB", (1920, 1080), "ivory")
    slide.paste(menu(1200, 500), (360, 240))
    for picture in (photo(1920, 1080), slide):
        frame = branded(kmspin, picture, picture.size)
        assert 0.85 < (frame == np.asarray(picture)).all(axis=2).mean() < 0.97


def test_real_photos_need_no_band_but_lettering_on_them_does(kmspin, samples):
    picture = Image.open(samples / "pictures/exif/Landscape_1.jpg").crop((180, 120, 1620, 930))
    assert not near(branded(kmspin, picture, (1920, 1080)), BACKGROUND, 0)[:, 0].all()
    font = ImageFont.truetype(f"{FONTS}/DejaVuSans-Bold.ttf", 40)
    ImageDraw.Draw(picture).text((1100, 700), "Tickets 12.50", "white", font)
    assert near(branded(kmspin, picture, (1920, 1080)), BACKGROUND, 0)[:, 0].all()


def test_a_sheet_of_paper_keeps_its_height_with_the_caption_beside_it(kmspin):
    lines = (f"BT /F 20 Tf 20 {y} Td ({'Rioja 6.50 ' * 5}) Tj ET " for y in range(20, 800, 40))
    kmspin.write("a.pdf", pdf([filled(RED) + "0 g " + "".join(lines)], (595, 842), HELVETICA))
    frame = kmspin.render({"scene.caption": "Ask for a taste"}, "a.pdf", size=(1280, 720))
    left, top, right, bottom = box_of(near(frame, RED, 0))
    assert (top, bottom) == (0, 720) and box_of(frame.min(axis=2) > 200)[0] > right


def test_check_says_if_the_gpu_cannot_hold_a_picture_at_full_size(kmspin):
    name = kmspin.save("a.png", plain(RED, (3840, 2160)))
    said = kmspin.problems(name, "--set=display.mode=3840x2160", env=meddle("small-textures"))
    assert "a.png: this GPU cannot hold it at the screen's 3840x2160" in said
    kmspin.run("check", name, "--set=display.mode=3840x2160")
