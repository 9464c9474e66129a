"""A folder needs no settings: faces, turns and playlists."""
import os

import numpy as np
import pytest
from PIL import Image

from models import cube_gltf, glb
from pictures import encoded, photo
from program import FACE_ON

POSES = {
    "front": (0, 0),
    "right": (-90, 0),
    "back": (180, 0),
    "left": (90, 0),
    "top": (0, 90),
    "bottom": (0, -90),
}


def fill(kmspin, *names):
    """Each picture is one grey level: 10 for the first, 20 for the second, and so on."""
    for number, name in enumerate(names, 1):
        kmspin.save(f"card/{name}", Image.new("L", (4, 4), 10 * number), format="png")


def front(kmspin, time=0, **settings):
    settings = {f"object.{key}": value for key, value in settings.items()}
    return kmspin.render({**FACE_ON, **settings}, "card", size=(16, 16), time=time)[8, 8, 0] // 10


def faces(kmspin):
    return [front(kmspin, yaw=yaw, pitch=pitch) for yaw, pitch in POSES.values()]


def test_one_picture_goes_on_every_face_whatever_its_name_and_the_litter_round_it(kmspin):
    fill(kmspin, "holiday.JPEG")
    for litter in (
        "._holiday.JPEG",
        ".DS_Store",
        "Thumbs.db",
        "desktop.ini",
        "__MACOSX/a.jpg",
        "System Volume Information/x",
        "b.jpg.crdownload",
        "notes.txt",
    ):
        kmspin.write(f"card/{litter}", "litter")
    assert faces(kmspin) == [1] * 6
    kmspin.run("check", "card")


def test_six_go_round_the_cube_in_natural_order(kmspin):
    fill(kmspin, "a2.png", "A9.png", "a10.png", "b", "C 02.png", "c 3.png")
    assert faces(kmspin) == [1, 2, 3, 4, 5, 6]


def test_a_picture_named_after_a_face_goes_there(kmspin):
    fill(kmspin, "a.png", "frontier.png", "LEFT.png", "Top.jpg")
    assert faces(kmspin) == [1, 2, 1, 3, 4, 2]


@pytest.mark.parametrize("spin, step", [(-18, 5), (0, 30)], ids=["spinning", "still"])
def test_however_many_there_are_each_comes_to_the_front(kmspin, spin, step):
    fill(kmspin, *(f"{number}.png" for number in range(9)))
    assert [front(kmspin, turn * step, spin=spin) for turn in range(11)] == [*range(1, 10), 1, 2]


def test_sub_folders_are_a_playlist_each_with_its_own_time_and_look(kmspin):
    fill(kmspin, "loose.png", "2 second/a.png", "10 third/deeper/a.png")
    kmspin.write("card/kmspin.conf", "content.seconds = 10")
    kmspin.write(
        "card/2 second/KMSPIN.CONF.txt", "[content]\r\nseconds = 4\r\n[object]\r\ncolour=#000000"
    )
    (kmspin.folder / "card/empty").mkdir()
    (kmspin.folder / "card/loop").symlink_to(".")
    seen = [front(kmspin, time, spin=0) for time in (0, 9, 10, 13, 14, 23, 24)]
    assert seen == [1, 1, 0, 0, 3, 3, 1]
    assert front(kmspin, 11, spin=0, color="#ffffff") == 2


def test_one_item_slides_smoothly_into_the_next(kmspin):
    fill(kmspin, "1/a.png", "2/a.png")
    settings = {**FACE_ON, "object.spin": 0}
    shares = [
        (kmspin.render(settings, "card", size=(100, 100), time=29 + step / 10) == 20).mean()
        for step in range(11)
    ]
    assert (
        shares[0] == 0
        and shares[-1] == 1
        and 0 <= min(np.diff(shares)) <= max(np.diff(shares)) < 0.25
    )


def test_a_broken_file_is_reported_and_the_rest_plays(kmspin):
    fill(kmspin, "a.png", "d.png", "2/a.png")
    kmspin.write("card/b.jpg", encoded(photo(300, 300), "jpeg")[:2000])
    kmspin.write("card/c.webp", encoded(photo(300, 300), "webp")[:300])
    kmspin.write("card/1/film.mp4", b"\0\0\0\x18ftypmp42")
    assert faces(kmspin)[:4] == [1, 2, 1, 2] and front(kmspin, 31, spin=0) == 3
    said = kmspin.run("check", "card", status=1).stderr
    assert all(name in said for name in ("card/b.jpg", "card/c.webp", "card/1/film.mp4"))


def test_an_empty_folder_and_a_folders_misplaced_setting_are_named(kmspin):
    (kmspin.folder / "card").mkdir()
    assert "no picture or model" in kmspin.run("render", "out.png", "card", status=1).stderr
    fill(kmspin, "1/a.png")
    kmspin.write("card/1/kmspin.conf", "\n[display]\nrotate = 90")
    assert "card/1/kmspin.conf:3" in kmspin.run("check", "card", status=2).stderr


def test_photos_with_a_trailer_are_not_decoded_until_they_are_to_be_shown(kmspin):
    data = encoded(photo(64, 64), "jpeg")
    kmspin.write("card/0000.jpg", data + b"a phone's own data")
    for number in range(1, 1000):
        os.link(kmspin.folder / "card/0000.jpg", kmspin.folder / f"card/{number:04}.jpg")
    # Only a decoder could tell that this one is no picture.
    kmspin.write("card/0100.jpg.jpg", data[:2] + b"\xff\xda\0\2" + data[-2:] + b"trailer")
    done = kmspin.run("render", "out.png", "card", "--verbose")
    assert done.stderr.count("importing") == 1 and "0100.jpg" not in done.stderr


def test_a_folder_shows_nothing_from_outside_the_content_but_the_main_settings_may(kmspin):
    secret = kmspin.folder / kmspin.save("private/s.png", Image.new("L", (4, 4), 250))
    kmspin.write("private/s.txt", "secret words")
    kmspin.write("private/s.glb", glb(cube_gltf()))
    fill(kmspin, "b.png")
    for name, make in {
        "kmspin.conf": lambda path: path.write_text("object.front = ../private/s.png"),
        "KMSPIN.CONF": lambda path: path.write_text(f"object.texture = {secret}"),
        "Kmspin.conf": lambda path: path.write_text("object.model = ../private/s.glb"),
        "a.png": lambda path: path.symlink_to(secret),
        "a": lambda path: path.symlink_to(secret.parent),
        "caption.txt": lambda path: path.symlink_to(secret.with_suffix(".txt")),
    }.items():
        make(kmspin.folder / "card" / name)
        assert "outside the content folder" in kmspin.run("check", "card", status=1).stderr, name
        (kmspin.folder / "card" / name).unlink()
    assert front(kmspin, front=secret) == 25
    (kmspin.folder / "card/a.png").symlink_to(secret)
    assert front(kmspin) == 1


def test_links_within_the_content_and_to_the_content_itself_work(kmspin):
    fill(kmspin, ".store/a.png")
    (kmspin.folder / "card/a.png").symlink_to(".store/a.png")
    os.rename(kmspin.folder / "card", kmspin.folder / "real")
    (kmspin.folder / "card").symlink_to("real")
    assert front(kmspin) == 1


def test_what_is_past_10000_files_is_left_out_and_the_rest_plays(kmspin):
    fill(kmspin, "a.png")
    for number in range(9999):
        os.link(kmspin.folder / "card/a.png", kmspin.folder / f"card/{number}.png")
    assert front(kmspin) == 1
    fill(kmspin, "one more.png")
    assert "limit of 10000 files" in kmspin.run("check", "card", status=1).stderr
    assert front(kmspin) == 1
    kmspin.write("card/kmspin.conf", "schedule.until = 2020-01-01")  # which sorts past the limit
    assert front(kmspin) != 1


def test_render_does_not_write_over_a_picture_in_the_folder(kmspin):
    fill(kmspin, "1/a.png", "2/a.png", "3/a.png")
    kmspin.run("render", "card/3/a.png", "card", status=2)
