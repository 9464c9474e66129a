"""The backdrop, the corner logo and the QR code."""
import numpy as np
import pytest
from PIL import Image, ImageDraw

from frames import box_of, near, plain, scan, size_of
from pictures import photo
from program import PLAIN_GLES2

LINK = "https://example.com/menü?a=1&b=#2;x"
GREEN, BLUE = (0, 200, 0), (0, 0, 200)


def ring():
    """Its clear pixels hide white, which careless filtering would bring out."""
    picture = Image.new("RGBA", (400, 400), (255, 255, 255, 0))
    ImageDraw.Draw(picture).ellipse((0, 0, 399, 399), outline=(200, 0, 0, 255), width=80)
    return picture


def cafe(kmspin):
    for name in "ab":
        kmspin.save(f"card/{name}.png", plain(BLUE))
    kmspin.save("card/BackDrop.JPG", plain(GREEN), quality=100)
    kmspin.save("card/Corner-Logo.png", ring())
    kmspin.write("card/kmspin.conf", f"[scene]\r\nqr = {LINK}\r\n")
    return "card"


@pytest.mark.parametrize("env", [{}, PLAIN_GLES2], ids=["gles3", "gles2"])
def test_files_with_these_names_dress_the_scene_and_stay_off_the_cube(kmspin, env):
    for stop in range(4):
        frame = kmspin.render({}, cafe(kmspin), size=(960, 540), time=6 * stop, env=env)
        assert near(frame[270, 480], BLUE) and near(frame[0], GREEN).all()
    left, top, right, bottom = box_of(near(frame, (200, 0, 0)))
    assert (
        right < 150
        and bottom < 120
        and near(frame[(top + bottom) // 2, (left + right) // 2], GREEN)
    )
    assert frame[:120, :130, 2].max() <= 2
    assert scan(frame, kmspin.folder) == LINK


def test_a_backdrop_is_cropped_to_fill_the_screen(kmspin):
    picture = photo(640, 720)
    frame = kmspin.render({"scene.backdrop": kmspin.save("b.png", picture)}, size=(320, 180))
    expected = np.asarray(picture.crop((0, 180, 640, 540)).resize((320, 180), Image.BOX))
    assert np.abs(frame - expected)[:, :40].max() <= 2


def test_settings_name_them_too_and_win_and_a_sub_folder_may_have_its_own(kmspin):
    def corner(time=0, **settings):
        return tuple(kmspin.render(settings, "card", time=time)[0, -1])

    kmspin.save("card/1/a.png", plain(BLUE))
    kmspin.save("card/2/a.png", plain(BLUE))
    kmspin.save("card/backdrop.png", plain(GREEN))
    kmspin.save("card/2/backdrop.png", plain((9, 9, 9)))
    assert [corner(0), corner(31)] == [GREEN, (9, 9, 9)] and 50 < corner(29.55)[1] < 150
    assert corner(31, **{"scene.backdrop": "none"}) == (0x25, 0x2C, 0x3E)
    kmspin.save("card/1/0 wall.png", plain((70, 70, 70)))
    kmspin.write("card/1/kmspin.conf", "scene.backdrop = 0 wall.png")
    assert corner() == (70, 70, 70) and kmspin.render({}, "card")[120, 160, 0] < 60
    kmspin.write("card/1/kmspin.conf", "")
    frame = kmspin.render({"scene.backdrop": "card/1/0 wall.png"}, "card")
    assert frame[0, 0, 0] == 70 and frame[120, 160, 0] < 60


def test_a_broken_one_costs_only_itself(kmspin):
    cafe(kmspin)
    kmspin.write("card/BackDrop.JPG", "half")
    assert "BackDrop.JPG" in kmspin.run("check", "card", status=1).stderr
    assert near(kmspin.render({}, "card")[120, 160], BLUE)
    assert "gone.png" in kmspin.run("render", "o.png", "--set=scene.logo=gone.png", status=1).stderr


@pytest.mark.parametrize("key", ["backdrop", "logo", "font"])
def test_a_folder_cannot_name_one_outside_the_content(kmspin, key):
    kmspin.save("card/a.png", plain(BLUE))
    kmspin.save("secret.png", plain(GREEN))
    kmspin.write("card/kmspin.conf", f"scene.caption = Hi\nscene.{key} = ../secret.png")
    assert "outside the content folder" in kmspin.run("check", "card", status=1).stderr


def test_edges_are_smooth_over_a_backdrop_with_no_halo(kmspin):
    settings = {
        "object.texture": "none",
        "object.color": "#ff0000",
        "material.specular": 0,
        "scene.shadow": "off",
    }
    backdrop = kmspin.save("b.png", plain(GREEN))
    over = kmspin.render({**settings, "scene.backdrop": backdrop, "scene.background": "#0000ff"})
    assert np.abs(over - kmspin.render({**settings, "scene.background": "#00c800"})).max() <= 1
    assert ((over[..., 1] > 40) & (over[..., 1] < 160)).sum() > 200


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_all_of_it_follows_rotation_and_margins(kmspin, turns):
    kmspin.save("card/BackDrop.png", photo(300, 200))
    kmspin.write("card/a.txt", "Espresso\n2.50")
    cafe(kmspin)
    inner = kmspin.render({}, "card", size=(576, 1024) if turns % 2 else (1024, 576))
    frame = kmspin.render(
        {"display.rotate": 90 * turns, "display.margin": 10}, "card", size=(1280, 720)
    )
    assert np.percentile(np.abs(frame[72:648, 128:1152] - np.rot90(inner, -turns)), 99.9) <= 2
    assert size_of((frame != frame[0, 0]).any(axis=2)) == (1024, 576)
    assert scan(frame, kmspin.folder) == LINK


@pytest.mark.parametrize("size", [(640, 480), (1920, 1080), (720, 1280)])
@pytest.mark.parametrize("caption", ["", "Vase", "Jar\n" + "Made of red clay. " * 12])
def test_the_code_scans_in_every_layout_and_nothing_overlaps_it(kmspin, size, caption):
    settings = {"scene.caption": caption, "scene.shadow": "off"}
    frame = kmspin.render(settings, cafe(kmspin), size=size, time=5.1)
    assert scan(frame, kmspin.folder) == LINK
    assert (frame[..., 2] > frame[..., 0] + 60).sum() > 0.05 * size[0] * size[1]


def test_a_code_that_is_too_fine_for_the_screen_is_reported(kmspin):
    said = kmspin.run("render", "o.png", "--size=640x360", f"--set=scene.qr={'x' * 900}").stderr
    assert "too fine to scan" in said


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"display.rotate": 90, "display.margin": 4},
        {"object.size": 3, "object.pitch": 50},
        {"camera.position": "0 0 1.8", "camera.fov": 100, "display.antialias": "off"},
    ],
)
def test_the_backdrop_is_left_out_only_where_a_face_hides_it(kmspin, settings):
    """Nothing here has any green but the background."""
    kmspin.save("card/backdrop.png", Image.new("RGB", (64, 36), "blue"))
    for name in "ab":
        kmspin.save(f"card/{name}.png", Image.new("RGB", (300, 200), "red"))
    settings = {"scene.background": "#00ff00", "material.specular": 0, **settings}
    for time in (0, 4.9, 5.25, 5.6):
        inner = kmspin.render(settings, "card", time=time)[30:-30, 30:-30]
        assert not ((inner[..., 1] > 128) & (inner[..., 0] < 64)).any(), time
        assert (inner[..., 0] > 64).mean() > 0.05
