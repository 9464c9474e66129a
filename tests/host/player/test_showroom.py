"""The default look, with no settings."""
import numpy as np
import pytest
from PIL import Image, ImageColor, ImageDraw, ImageFont, ImageSequence

from frames import FONTS, box_of, near, plain, size_of
from pictures import photo
from program import CLASSIC

BACKGROUND = (0x25, 0x2C, 0x3E)
CREAM = (250, 240, 215)
COLOURS = [CREAM, (200, 60, 40), (40, 160, 70), (230, 200, 60), (150, 60, 200)]
WIDE, TALL = (480, 270), (270, 480)
MID_TURN = 5.25
ALONE = {"scene.shadow": "off", "scene.background": "#000000"}


def album(kmspin, colours=COLOURS, size=(300, 200), folder="card"):
    for number, colour in enumerate(colours):
        kmspin.save(f"{folder}/{number}.png", plain(colour, size))
    return "card"


def border_of(frame):
    return np.vstack([frame[0], frame[-1], frame[:, 0], frame[:, -1]])


@pytest.mark.parametrize("size, least", [(WIDE, 0.45), (TALL, 0.22)])
def test_for_40_s_photos_are_large_true_in_colour_and_within_the_screen(kmspin, size, least):
    album(kmspin)
    seen, true = [], 0
    times = np.arange(0, 40, 0.55)
    for time in times:
        frame = kmspin.render({}, "card", size=size, time=time)
        shares = [near(frame, colour).mean() for colour in COLOURS]
        true += max(shares) >= least
        seen += [np.argmax(shares)] * int(max(shares) >= least)
        assert near(border_of(frame), BACKGROUND, 3).all() and frame.max() < 254
    assert true >= 0.7 * len(times)
    assert [*np.array(seen)[np.diff(seen, prepend=-1) != 0]] == [0, 1, 2, 3, 4, 0, 1]


@pytest.mark.parametrize("count", [1, 2], ids=["spinning", "resting"])
def test_as_it_turns_faces_differ_none_is_dark_and_cream_never_bleaches(kmspin, count):
    album(kmspin, [CREAM] * count, (200, 200))
    jagged = {**ALONE, "display.antialias": "off"}
    for time in np.arange(4.5, 6, 0.15) if count > 1 else np.arange(0, 5, 0.5):
        frame = kmspin.render(jagged, "card", size=WIDE, time=time)
        lit = frame[frame.any(axis=2)]
        assert lit[:, 0].min() >= 0.3 * CREAM[0] and (lit[:, 0] - lit[:, 2]).max() >= 20
        assert not near(lit, (255, 255, 255), 20).any()
    corner_on = MID_TURN if count > 1 else (24 + 45) / 18
    frame = kmspin.render(jagged, "card", size=WIDE, time=corner_on)[..., 0]
    faces = sorted([frame[160, 200], frame[160, 280], frame[box_of(frame)[1] + 12, 240]])
    assert min(np.diff(faces)) >= 8


@pytest.mark.parametrize("count", [1, 2], ids=["spinning", "resting"])
def test_a_highlight_passes(kmspin, count):
    album(kmspin, [(40, 40, 120)] * count)
    gains = [
        (
            kmspin.render({}, "card", time=time)
            - kmspin.render({"material.specular": 0}, "card", time=time)
        ).max()
        for time in (np.arange(4.5, 6, 0.2) if count > 1 else np.arange(0, 5, 0.6))
    ]
    assert max(gains) > 25 and min(gains) < max(gains) / 2


@pytest.mark.parametrize("background", ["#ffffff", "#252c3e", "#000000"])
@pytest.mark.parametrize("time", [0, MID_TURN])
def test_a_soft_shadow_lies_under_it_on_any_background(kmspin, background, time):
    frame = kmspin.render(
        {"scene.background": background}, album(kmspin, ["red"] * 2), size=(960, 540), time=time
    )
    _, _, _, bottom = box_of(frame[..., 0] > frame[..., 1] + 60)
    floor = np.abs(frame - frame[0, 0])[..., 1]
    assert floor[bottom + 2].max() >= 12 and not floor[:20].any()
    assert np.abs(np.diff(floor[bottom + 2])).max() <= 3 and (floor[bottom + 2] > 2).sum() > 100


def test_a_white_box_shows_on_white(kmspin):
    album(kmspin, ["white", "white"])
    frame = kmspin.render(
        {"scene.background": "#ffffff", "scene.shadow": "off"}, "card", time=MID_TURN
    )
    assert (frame[..., 0] < 245).mean() > 0.2


def test_it_stands_quite_still_at_a_stop_and_turns_with_easing(kmspin):
    album(kmspin, ["red", "blue"])
    frames = [
        kmspin.render(ALONE, "card", time=time) for time in (0, 4.5, 4.6, 5.2, 5.3, 5.9, 6, 10.5)
    ]
    steps = np.abs(np.diff(frames, axis=0)).mean(axis=(1, 2, 3))
    assert steps[0] == steps[6] == 0 and 0 < max(steps[1], steps[5]) < steps[3] / 3


def logo(size=(300, 100)):
    picture = Image.new("RGBA", size)
    ImageDraw.Draw(picture).ellipse((0, 0, size[0] - 1, size[1] - 1), fill=(200, 0, 0))
    return picture


def test_a_logo_spins_on_a_plain_cube_seen_from_a_little_above(kmspin):
    kmspin.save("card/logo.png", logo())
    kmspin.save("card/top.png", plain((0, 200, 0), (64, 64)))
    frames = [kmspin.render(ALONE, "card", size=WIDE, time=time) for time in (4 / 3, 3, 4.4)]
    assert all(0.004 < ((frame[..., 1] > frame[..., 0] + 60).mean()) < 0.05 for frame in frames)
    assert np.abs(np.diff(frames, axis=0)).mean(axis=(1, 2, 3)).min() > 3
    whole, red = frames[0].any(axis=2), frames[0][..., 0] > frames[0][..., 1] + 60
    assert (
        0.9 < np.divide(*size_of(whole)) < 1.1 and 0.75 < size_of(red)[0] / size_of(whole)[0] < 0.9
    )
    assert np.ptp(frames[0][200, 200:280]) < 25


@pytest.mark.parametrize("size", [(300, 200), (160, 90), (200, 300), (200, 200)])
@pytest.mark.parametrize("kind", ["png", "jpg", "webp", "gif", "bmp", "tiff", "turned.jpg"])
def test_pictures_that_share_a_shape_get_a_box_of_that_shape(kmspin, size, kind):
    exif = Image.Exif()
    exif[0x0112] = 6
    for name in "ab":
        if kind == "turned.jpg":
            kmspin.save(f"card/{name}.jpg", plain("red", size[::-1]), exif=exif)
        else:
            kmspin.save(f"card/{name}.{kind}", plain("red", size))
    frame = kmspin.render(ALONE, "card", size=(640, 360))
    assert np.divide(*size_of(frame.any(axis=2))) == pytest.approx(size[0] / size[1], 0.012)
    assert size_of(near(frame, (255, 0, 0))) == pytest.approx(size_of(frame.any(axis=2)), abs=2)


def test_each_picture_has_its_own_shape_unless_the_box_is_arranged(kmspin):
    def aspect(content, **settings):
        still = {**ALONE, "object.spin": 0, **{f"object.{k}": v for k, v in settings.items()}}
        return round(np.divide(*size_of(kmspin.render(still, content, size=WIDE).any(axis=2))), 1)

    for number, size in enumerate([(300, 200), (300, 200), (200, 300), (400, 100), (90, 90)]):
        kmspin.save(f"card/{number}.png", plain("red", size))
    assert [aspect("card"), aspect("card", shape="box"), aspect("card", yaw=0)] == [1.5, 1.5, 1]
    assert [aspect("card/0.png"), aspect("card/0.png", shape="cube")] == [1.5, 1]


def test_an_odd_picture_is_whole_over_a_soft_extension_of_itself(kmspin):
    odd = np.zeros((300, 150, 3))
    odd[:150], odd[150:] = (220, 40, 40), (40, 40, 220)
    odd[::10, :, 1] = 200
    kmspin.save("card/z.png", odd)
    frame = kmspin.render({**ALONE, "object.shape": "box"}, album(kmspin), size=(960, 540), time=30)
    left, top, right, bottom = box_of(frame.any(axis=2))
    assert size_of(frame[..., 1] > 150) == pytest.approx(((bottom - top) / 2, bottom - top), abs=16)
    side = frame[top + 2 : bottom - 2, left + 60]
    assert side[0, 0] > 3 * side[0, 2] and side[-1, 2] > 3 * side[-1, 0]
    assert np.abs(np.diff(side, axis=0)).max() <= 4


def test_small_text_on_a_slide_is_as_legible_as_a_good_resampling(kmspin):
    slide = plain(CREAM, (1920, 1080))
    font = ImageFont.truetype(f"{FONTS}/DejaVuSans.ttf", 18)
    ImageDraw.Draw(slide).multiline_text(
        (40, 40), ("Allergens: milk, 4.50 " * 9 + "\n") * 44, "black", font
    )
    for name in "ab":
        kmspin.save(f"card/{name}.png", slide)
    frame = kmspin.render(ALONE, "card", size=(1920, 1080))[..., 1]
    left, top, right, bottom = box_of(frame > 120)
    shown = frame[top:bottom, left:right]
    ideal = np.asarray(slide.resize(shown.shape[::-1], Image.LANCZOS))[..., 1]
    assert right - left > 1600 and shown.std() > 0.8 * ideal.std()
    assert np.corrcoef(shown.ravel(), ideal.ravel())[0, 1] > 0.85


def test_the_top_picture_is_seen_and_check_warns_of_one_that_is_not(kmspin):
    album(kmspin, ["red", "red"])
    kmspin.save("card/Top.png", plain((0, 200, 0)))
    frame = kmspin.render(ALONE, "card", time=MID_TURN)
    assert (frame[..., 1] > frame[..., 0] + 60).mean() > 0.02
    assert kmspin.run("check", "card").stderr == ""
    kmspin.save("card/bottom.png", plain("blue"))
    assert (
        "card/bottom.png: it is on the bottom face, which never"
        in kmspin.run("check", "card").stderr
    )
    said = kmspin.run("check", "card", "--set=material.shading=blinn").stderr
    assert "Top.png" in said and "bottom.png" not in said


@pytest.mark.parametrize("size", [WIDE, TALL, (640, 180)])
def test_changing_items_never_shows_an_empty_frame(kmspin, size):
    album(kmspin, size=(200, 300), folder="card/1")
    kmspin.save("card/2/logo.png", logo())
    for time in np.arange(29, 30.05, 0.1):
        assert kmspin.render(ALONE, "card", size=size, time=time).any(axis=2).mean() > 0.03, time


def test_size_and_pause_may_be_set(kmspin):
    album(kmspin)
    sizes = [
        size_of(kmspin.render({**ALONE, "object.size": size}, "card").any(axis=2))[0]
        for size in (1, 0.5)
    ]
    assert sizes[1] == pytest.approx(sizes[0] / 2, abs=2)
    assert near(kmspin.render({"object.pause": 1}, "card", time=5.5), COLOURS[2]).mean() > 0.4
    spinning = [kmspin.render({"object.pause": 0}, "card", time=time) for time in (1, 2)]
    assert np.abs(spinning[0] - spinning[1]).mean() > 3


def test_one_setting_brings_the_classic_scene_back(kmspin):
    for name in "ab":
        kmspin.save(f"card/{name}.png", photo(300, 200))
    spelt_out = {
        "object.shape": "cube",
        "object.yaw": 24,
        "object.pitch": -22,
        "object.spin": -18,
        "object.pause": 0,
        "camera.fov": 45,
        "light.position": "5 5 10",
        "material.ambient": 0.05,
        "material.diffuse": 1,
        "material.specular": 0.3,
        "material.shininess": 32,
        "scene.shadow": "off",
    }
    frames = [kmspin.render({**CLASSIC, **more}, "card", time=2) for more in ({}, spelt_out)]
    assert np.array_equal(*frames)


def test_on_an_upright_screen_a_phone_photo_covers_half_beside_a_logo_a_code_and_a_price(kmspin):
    for name, size in (("1", (1200, 1600)), ("2", (1600, 1200))):
        kmspin.save(f"card/{name}.png", plain((200, 0, 0), size))
        kmspin.write(f"card/{name}.txt", "Flat white\n3.20")
    kmspin.save("card/corner-logo.png", plain("blue"))
    frame = kmspin.render({"scene.qr": "https://example.com/menu"}, "card", size=(1080, 1920))
    assert near(frame, (200, 0, 0)).mean() >= 0.52


def test_the_box_changes_shape_with_no_jump(kmspin):
    kmspin.save("card/1.png", plain((200, 0, 0), (200, 400)))
    kmspin.save("card/2.png", plain((200, 0, 0), (500, 200)))
    kmspin.run("render", "turn.webp", "card", "--time=4.4", "--seconds=1.7", "--size=320x240")
    with Image.open(kmspin.folder / "turn.webp") as film:
        frames = [np.asarray(frame.convert("RGB"), int) for frame in ImageSequence.Iterator(film)]
    sizes = np.array([size_of(frame[..., 0] > 80) for frame in frames])
    assert np.allclose(sizes[[0, -1], 0] / sizes[[0, -1], 1], (0.5, 2.5), rtol=0.03)
    assert np.abs(np.diff(sizes, axis=0)).max() < 25


@pytest.mark.parametrize("ink, background", [("#101010", "#252c3e"), ("#ffffff", "#ffffff")])
def test_a_logo_gets_a_plate_only_where_it_would_not_show(kmspin, ink, background):
    logo = Image.new("RGBA", (300, 200))
    logo.paste(ink, (60, 60, 240, 140))
    kmspin.save("logo.png", logo)
    for behind, has_plate in ((background, True), ("#ff8000" if ink < "#8" else "#000000", False)):
        settings = {"scene.logo": "logo.png", "scene.background": behind}
        corner = kmspin.render(settings, size=(1280, 720))[30:128, 30:180]
        assert np.ptp(corner[..., 1]) > 100
        assert (corner[6, 40] != ImageColor.getrgb(behind)).any() == has_plate
