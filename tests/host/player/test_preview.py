"""A loop of the show, as a GIF or a WebP."""
import numpy as np
import pytest
from PIL import Image, ImageSequence

from frames import plain
from pictures import photo
from program import pixels

SIZE = (320, 180)


def preview(kmspin, name, *arguments):
    """Each frame with its start in seconds, the whole length, and what was said."""
    said = kmspin.run("render", name, f"--size={SIZE[0]}x{SIZE[1]}", *arguments).stderr
    frames, time_ms = [], 0
    with Image.open(kmspin.folder / name) as animation:
        assert animation.format == name.split(".")[-1].upper() and animation.info["loop"] in (0, 1)
        for frame in ImageSequence.Iterator(animation):
            frames.append((time_ms / 1000, np.asarray(frame.convert("RGB")).astype(int)))
            time_ms += frame.info.get("duration", 0)
        assert len(frames) == 1 or animation.info["loop"] == 0
    return frames, time_ms / 1000, said


@pytest.mark.parametrize("name", ["out.GIF", "out.webp"])
def test_it_is_one_loop_of_what_render_shows_with_progress(kmspin, name):
    for number in range(3):
        kmspin.save(f"card/{number}.png", photo(300, 200).rotate(70 * number, fillcolor="tan"))
    frames, length, said = preview(kmspin, name, "card")
    assert length == 18 and 100 < len(frames) < 120 and "50% of" in said and "100% of" in said
    for time, frame in frames[::19]:
        assert np.abs(frame - kmspin.render({}, "card", size=SIZE, time=time)).mean() < 2.5
    assert np.abs(frames[-1][1] - frames[0][1]).mean() < 2.5


def test_a_playlist_is_played_through_as_seeking_would_show_it(kmspin):
    for number, colour in enumerate(["red", "green", "blue", "yellow", "cyan"]):
        kmspin.save(f"card/{number // 3}/{number}.png", plain(colour))
        kmspin.write(f"card/{number // 3}/{number}.txt", colour)
    kmspin.write("card/kmspin.conf", "content.seconds = 13")
    assert preview(kmspin, "out.gif", "card")[1] == 26
    frames, length, _ = preview(kmspin, "out.gif", "card", "--time=10", "--seconds=45")
    assert length == 45
    for time, frame in frames[::9]:
        assert np.abs(frame - kmspin.render({}, "card", size=SIZE, time=10 + time)).mean() < 1, time


def test_a_spin_is_one_turn_and_a_still_is_one_frame(kmspin):
    frames, length, _ = preview(kmspin, "out.gif", "--set=object.spin=180")
    assert length == 2 and len(frames) == 50
    assert len({tuple(frame[0, 0]) for _, frame in frames}) == 1
    assert len(preview(kmspin, "out.webp", "--set=object.spin=0")[0]) == 1


def test_a_long_loop_is_cut_and_says_so(kmspin):
    _, length, said = preview(kmspin, "out.gif", "--set=object.pause=1000")
    assert length == 120 and "--seconds" in said


def test_a_failure_leaves_the_old_file_and_an_input_is_left_alone(kmspin):
    before = pixels(kmspin.folder / kmspin.save("a.gif", plain("red")))
    kmspin.run("render", "a.gif", "a.gif", status=2)
    assert "limit" in kmspin.run("render", "a.gif", "--size=9000x9000", status=2).stderr
    assert ".gif" in kmspin.run("render", "a.png", "--seconds=3", status=2).stderr
    kmspin.replace_helper("exit 1")
    assert "cannot encode" in kmspin.run("render", "a.gif", status=1).stderr
    assert np.array_equal(pixels(kmspin.folder / "a.gif"), before)
