"""Clips among the pictures, on a simulated display, and their conversion."""
import io
import os
import shutil
import signal
import subprocess

import numpy as np
import pytest
from PIL import Image

from cache_files import limit_cache
from clips import H264, PATCHES, as_incomplete, colours, encode, frames_in_copy, number_in
from clips import hold_conversions, numbered, on_a_slow_board, patches, patches_in
from frames import box_of, near
from pictures import menu, photo
from program import BUILD, FACE_ON, pixels, wait_for
from remote import playing, serving_page

CUT = {"scene.transition": "cut", "object.pause": 2}
SIZE = (128, 72)
DISPLAY = "128x72"


def card(kmspin, name):
    return kmspin.folder / "card" / name


def grey(kmspin, name, number):
    kmspin.save(f"card/{name}", numbered([number])[0])


def wait_for_number(kmspin, *numbers):
    wait_for(lambda: number_in(kmspin.screenshot()) in numbers, f"one of the frames {numbers}")


def helpers(status, command):
    found = ["pgrep", "-P", str(status["pid"]), "-f", f"kmspin-video {command}"]
    return [int(pid) for pid in subprocess.run(found, capture_output=True).stdout.split()]


def copies(kmspin):
    return [path for path in kmspin.cache.rglob("*.clip") if path.stat().st_size]


def test_a_clip_takes_its_turn_and_plays_to_its_end(kmspin):
    grey(kmspin, "1.png", 30)
    encode(card(kmspin, "2.mp4"), numbered(range(10)), fps=2)
    encode(card(kmspin, "3.mp4"), numbered(range(10, 15)))
    grey(kmspin, "4.png", 31)
    times = (1.99, 2, 6.99, 7, 7.49, 7.5, 9.5, 11.5, 12)
    found = [number_in(kmspin.render(CUT, "card", size=SIZE, time=time)) for time in times]
    assert found == [30, 0, 9, 10, 14, 31, 30, 0, 1]


def test_a_classic_cube_rests_so_that_a_video_among_pictures_is_seen_whole(kmspin):
    encode(card(kmspin, "1.mp4"), numbered(range(20), 72, 72), fps=1)
    for number in (24, 28):
        kmspin.save(f"card/{number}.png", numbered([number], 72, 72)[0])
    look = {**FACE_ON, "object.spin": 90}
    found = [number_in(kmspin.render(look, "card", time=time)) for time in (0, 9.5, 19.5, 22, 27)]
    assert found == [0, 9, 19, 24, 28]
    assert number_in(kmspin.render({**look, "object.pause": 0}, "card", time=5)) in (24, 28)


def test_a_clip_has_a_caption_and_a_schedule(kmspin):
    encode(card(kmspin, "a/clip.mp4"), numbered([2, 3], 640, 360))
    plain = kmspin.render({}, "card", size=(640, 360), time=0.15)
    kmspin.write("card/a/clip.txt", "Harbour")
    captioned = kmspin.render({}, "card", size=(640, 360), time=0.15)
    assert np.ptp(plain) < 3 and captioned.max() > 200
    kmspin.write("card/a/kmspin.conf", "[schedule]\nuntil = 2020-01-01\n")
    encode(card(kmspin, "b/clip.mp4"), numbered([7, 8]))
    assert number_in(kmspin.render({}, "card", size=SIZE, time=0.15)) == 8


def test_overlays_move_aside_for_lettering_even_if_it_comes_at_the_end(kmspin):
    size, paper = (1280, 720), (255, 240, 200)
    scenery, print_ = np.asarray(photo(*size)), np.asarray(menu(*size, paper=paper))
    branded = {"scene.qr": "https://example.com", "scene.caption": "Today"}
    clip = encode(card(kmspin, "a.mp4"), [scenery] * 5)
    gap = np.abs(kmspin.render(branded, clip, size=size, time=0.45) - scenery).max(axis=2)
    assert 0.85 < (gap < 12).mean() < 0.99
    encode(clip, [scenery] * 4 + [print_])
    frame = kmspin.render(branded, clip, size=size, time=0.45)
    left, top, right, bottom = box_of(near(frame, paper, 3))
    assert 0.75 <= (right - left) * (bottom - top) / (size[0] * size[1]) < 0.9
    expected = np.asarray(Image.fromarray(print_).resize((right - left, bottom - top)))
    assert np.abs(frame[top:bottom, left:right] - expected).mean() < 4


def test_a_listing_asks_about_each_clip_only_once(kmspin):
    encode(card(kmspin, "a.mp4"), numbered(range(4)))
    kmspin.write("card/cut.mp4", card(kmspin, "a.mp4").read_bytes()[:200])
    kmspin.remove_video_helper()
    script = f'#!/bin/sh\necho $1 >>{kmspin.folder}/asked\nexec {BUILD}/kmspin-video "$@"\n'
    (kmspin.folder / kmspin.write("bin/kmspin-video", script)).chmod(0o755)

    def probes():
        assert "cut.mp4: the clip is damaged" in kmspin.problems("card")
        return (kmspin.folder / "asked").read_text().count("probe")

    assert [probes(), probes()] == [1, 1]
    encode(card(kmspin, "a.mp4"), numbered(range(5)))
    assert [probes(), probes()] == [2, 2]


def test_the_video_of_a_live_photo_stays_a_side_file(kmspin):
    grey(kmspin, "IMG_0042.JPG", 30)
    encode(card(kmspin, "IMG_0042.MOV"), numbered(range(10)))
    assert {number_in(kmspin.render(CUT, "card", size=SIZE, time=t)) for t in (0, 2.5)} == {30}
    assert kmspin.run("check", "card").stdout == "no problems found\n"


def test_an_advertisement_named_after_a_year_plays_beside_its_poster(kmspin):
    grey(kmspin, "2027 sale.jpg", 30)
    encode(card(kmspin, "2027 sale.mp4"), numbered([5, 5]))
    assert number_in(kmspin.render(CUT, "card", size=SIZE, time=2.1)) == 5


def test_a_preview_shows_each_frame(kmspin):
    encode(card(kmspin, "a.mp4"), numbered(range(0, 30, 6)), fps=5)
    kmspin.run("render", "loop.webp", "--size=128x72", "card")
    with Image.open(kmspin.folder / "loop.webp") as loop:
        found = [loop.seek(n) or number_in(np.array(loop, int)) for n in range(loop.n_frames)]
    assert list(dict.fromkeys(found)) == [0, 6, 12, 18, 24]


def test_a_cheap_clip_plays_as_it_is_and_a_crash_or_a_hang_never_stalls_the_show(kmspin):
    encode(card(kmspin, "a.mp4"), numbered(range(4)), fps=2)
    with playing(kmspin, display=DISPLAY) as status:
        wait_for_number(kmspin, 3)
        wait_for_number(kmspin, 1)
        (first,) = helpers(status, "play")
        assert "Seccomp:\t2" in open(f"/proc/{first}/status").read()
        os.kill(first, signal.SIGSEGV)
        (second,) = wait_for(lambda: set(helpers(status, "play")) - {first}, "a new decoder")
        wait_for_number(kmspin, 3)
        assert kmspin.status()["content_problems"] == 0 and not copies(kmspin)
        grey(kmspin, "b.png", 30)
        wait_for_number(kmspin, 30)
        for pid in wait_for(lambda: helpers(status, "play"), "a decoder"):
            os.kill(pid, signal.SIGSTOP)
        kmspin.run("goto", "a.mp4")
        wait_for_number(kmspin, 0, 1, 2, 3)
        wait_for_number(kmspin, 30)


@pytest.mark.parametrize("rotation", [0, 90])
def test_a_costly_clip_is_converted_once_and_looks_the_same(kmspin, rotation):
    size = SIZE[::-1] if rotation else SIZE
    clip = encode(card(kmspin, "a.mp4"), patches(2 * size[0], 2 * size[1], 10))
    before = clip.read_bytes()
    expected = patches_in(kmspin.render({"display.rotate": rotation}, clip, size=SIZE))
    on_a_slow_board(kmspin, 10000)
    for _ in range(2):
        with playing(kmspin, f"--set=display.rotate={rotation}", display=DISPLAY):
            wait_for(lambda: kmspin.status()["video"]["converted"], "the converted copy")
            assert np.abs(patches_in(kmspin.screenshot()) - expected).max() <= 6
    assert "converting" not in kmspin.log.read_text()
    assert len(copies(kmspin)) == 1 and clip.read_bytes() == before


def test_a_clip_on_a_wide_box_has_one_decoder_and_one_copy(kmspin):
    encode(card(kmspin, "a.mp4"), patches(count=10))
    on_a_slow_board(kmspin, 10000)
    with playing(kmspin, "--set=camera.position=0 3 5", display=DISPLAY) as status:
        wait_for(lambda: kmspin.status()["video"]["converted"], "the copy")
        assert len(helpers(status, "play")) == 1 and not kmspin.status()["video"]["conversions"]
    assert len(copies(kmspin)) == 1


def test_the_rest_of_the_show_plays_while_a_clip_waits_for_its_copy(kmspin):
    encode(card(kmspin, "a.mp4"), numbered(range(4)))
    grey(kmspin, "b.png", 30)
    grey(kmspin, "c.png", 31)
    hold_conversions(kmspin)
    with playing(kmspin, "--set=scene.transition=cut", "--set=object.pause=0.5", display=DISPLAY):
        for number in (31, 30, 31):
            wait_for_number(kmspin, number)
        (conversion,) = kmspin.status()["video"]["conversions"]
        assert conversion == {"path": "card/a.mp4", "percent": 0, "running": True, "plays": False}
        assert "a.mp4" in kmspin.run("status").stdout and not kmspin.status()["video"]["frames"]


def test_a_lone_clip_that_waits_for_its_copy_says_so_on_the_screen(kmspin):
    encode(card(kmspin, "a.mp4"), numbered([0] * 4, 320, 180))
    hold_conversions(kmspin)
    with playing(kmspin, display="320x180"):
        wait_for(lambda: kmspin.screenshot().max() > 200, "the notice")


def test_a_clip_is_converted_again_if_the_cache_is_deleted_meanwhile(kmspin):
    encode(card(kmspin, "a.mp4"), numbered(range(4)))
    hold = hold_conversions(kmspin)
    with playing(kmspin, display=DISPLAY):
        wait_for(lambda: list(kmspin.cache.glob("*.clip")), "the start of the copy")[0].unlink()
        hold.unlink()
        wait_for(lambda: kmspin.status()["video"]["converted"], "the converted copy")


def test_turning_the_screen_and_back_makes_one_copy_for_each_way(kmspin):
    encode(card(kmspin, "a.mp4"), numbered(range(4)))
    on_a_slow_board(kmspin, 10000)
    with playing(kmspin, "-c", kmspin.write("main.conf", ""), display=DISPLAY):
        for degrees in (0, 90, 0):
            kmspin.write("main.conf", f"[display]\nrotate = {degrees}\n")
            kmspin.run("reload")
            wait_for(lambda: kmspin.loaded()["displays"][0]["rotate"] == degrees, "the turn")
            frames = kmspin.loaded()["video"]["frames"]
            wait_for(lambda: kmspin.status()["video"]["frames"] > frames + 5, "frames")
            wait_for(lambda: not kmspin.status()["video"]["conversions"], "the conversions")
    assert len(copies(kmspin)) == kmspin.log.read_text().count("converting") == 2


def test_a_replaced_clip_starts_from_its_beginning_however_long_it_takes_to_load(kmspin):
    encode(card(kmspin, "a.mp4"), numbered(range(19)), fps=1)
    new = encode(kmspin.folder / "new.mp4", numbered([20] * 4 + [25] * 56), fps=1)
    kmspin.replace_helper(f'[ -e {new} ] || [ -d "$subject" ] || sleep 4; exec $real "$@"')
    for name in ("kmspin-simulated", "kmspin-video"):
        shutil.copy(BUILD / name, kmspin.path.parent)
    with playing(kmspin, display=DISPLAY, folder=kmspin.path.parent):
        wait_for_number(kmspin, 1)
        new.rename(card(kmspin, "a.mp4"))
        assert wait_for(lambda: (now := number_in(kmspin.screenshot())) >= 20 and now, "it") == 20


def test_the_page_lists_damage_that_only_playing_finds(kmspin):
    whole = encode(card(kmspin, "a.mp4"), patches(count=30), f"{H264} -movflags faststart")
    whole.write_bytes(whole.read_bytes()[:-200] + bytes(200))
    with playing(kmspin, display=DISPLAY), serving_page(kmspin) as remote:
        wait_for(lambda: "damaged" in remote.files()["a.mp4"].get("problem", ""), "the problem")


def test_with_no_space_for_its_copy_a_clip_plays_from_its_own_file(kmspin):
    encode(card(kmspin, "a.mp4"), numbered(range(4)))
    on_a_slow_board(kmspin, 100000)
    kmspin.env["LD_PRELOAD"] += f" {BUILD}/fail.so"
    kmspin.env["FAIL_DISK"] = str(kmspin.folder / kmspin.write("disk-bytes", "4000000"))
    with playing(kmspin, display=DISPLAY):
        wait_for_number(kmspin, 3)
        assert "no space for the converted copy" in str(kmspin.status()["problems"])
        assert not copies(kmspin)
        kmspin.write("disk-bytes", "400000000")
        kmspin.run("reload", status=None)
        wait_for(lambda: kmspin.status()["video"]["converted"], "the converted copy")


def test_a_full_cache_keeps_the_copy_of_a_clip_in_the_show_and_no_other(kmspin):
    noise = np.random.default_rng(1).integers(0, 255, (10, 360, 640, 3))
    first = encode(card(kmspin, "a.mp4"), noise)
    on_a_slow_board(kmspin, 10000)
    limit_cache(kmspin, 100_000_000)
    with playing(kmspin, display="640x360"):
        wait_for(lambda: kmspin.status()["video"]["converted"], "the converted copy")
        (copy,) = copies(kmspin)
        os.utime(copy, (0, 0))
        # The cache may have a quarter of the disk, and a conversion asks for 8 MB at a time.
        kmspin.write("disk-bytes", str(4 * ((8 << 20) + copy.stat().st_size // 2)))
        encode(kmspin.folder / "b.mp4", numbered(range(4))).rename(card(kmspin, "b.mp4"))
        wait_for(lambda: "no space" in str(kmspin.status()["problems"]), "the problem")
        assert copies(kmspin) == [copy]
        first.unlink()
        wait_for(lambda: kmspin.run("reload", status=None) and not copy.exists(), "the eviction")
        wait_for(lambda: "b.mp4: converted" in kmspin.log.read_text(), "the second copy")


def test_a_thumbnail_is_not_the_blank_first_frame(kmspin):
    encode(card(kmspin, "a.mp4"), numbered([0] * 3) + patches(count=7))
    with serving_page(kmspin) as remote:
        thumbnail = pixels(io.BytesIO(remote.ask("GET", "thumbnails/a.mp4")))
    assert np.abs(patches_in(thumbnail) - PATCHES).max() <= 12


def test_a_renamed_clip_keeps_its_copy(kmspin):
    clip = encode(card(kmspin, "a.mp4"), numbered(range(4)))
    on_a_slow_board(kmspin, 10000)
    with playing(kmspin, display=DISPLAY):
        wait_for(lambda: kmspin.status()["video"]["converted"], "the converted copy")
        clip.rename(card(kmspin, "b.mp4"))
        wait_for(lambda: b"card/b.mp4" in copies(kmspin)[0].read_bytes(), "the new name")
    assert kmspin.log.read_text().count("converting") == 1 and len(copies(kmspin)) == 1


def test_the_only_clip_stays_on_screen_while_it_is_overwritten(kmspin):
    # The decoder would hold all of a smaller file.
    padded = "-c:v libx264 -b:v 8M -maxrate 8M -bufsize 1M -x264-params filler=1 -pix_fmt yuv420p"
    clip = encode(card(kmspin, "a.mp4"), numbered(range(4)), padded)
    new = encode(kmspin.folder / "new.mp4", numbered(range(20, 24))).read_bytes()
    with playing(kmspin, display=DISPLAY) as status:
        wait_for_number(kmspin, 2)
        with clip.open("wb", 0) as file:
            file.write(new[:500])
            wait_for(lambda: not helpers(status, "play"), "the decoder to fail")
            for _ in range(10):
                assert np.ptp(frame := kmspin.screenshot()) < 3 and number_in(frame) < 4
            file.write(new[500:])
        wait_for_number(kmspin, 22)


def test_convert_never_plays_the_owners_file(kmspin):
    encode(card(kmspin, "a.mp4"), numbered(range(4)))
    on_a_slow_board(kmspin, 10000)
    with playing(kmspin, "--set=video.convert=never", display=DISPLAY):
        wait_for_number(kmspin, 3)
        assert not kmspin.status()["video"]["converted"] and not copies(kmspin)


def test_a_conversion_goes_on_after_a_power_cut_and_a_damaged_copy_is_made_again(kmspin):
    encode(card(kmspin, "a.mp4"), numbered(range(30)), f"{H264} {colours()} -g 8", fps=30)
    on_a_slow_board(kmspin, 10000)

    def play_the_copy():
        with playing(kmspin, display=DISPLAY):
            frames = kmspin.status()["video"]["frames"]
            wait_for(lambda: kmspin.status()["video"]["frames"] > frames + 15, "a whole loop")
            wait_for(lambda: kmspin.status()["video"]["converted"], "the converted copy")
            assert kmspin.status()["content_problems"] == 0
        (copy,) = copies(kmspin)
        return copy, copy.read_bytes()

    copy, whole = play_the_copy()
    kept, _ = list(frames_in_copy(whole))[19]
    copy.write_bytes(as_incomplete(whole)[: kept + 20] + bytes(500))  # the last write was torn
    resumed = play_the_copy()[1]
    assert resumed[:kept] == whole[:kept] and resumed != whole
    copy.write_bytes(whole[:kept] + bytes(len(whole) - kept))
    assert play_the_copy()[1][-100:] != bytes(100)


def test_sound_is_off_by_default_and_a_missing_device_does_not_hold_the_picture_up(kmspin):
    encode(card(kmspin, "a.mp4"), numbered(range(10)), sound="sine=d=1")
    heard = kmspin.folder / "heard"
    kmspin.env["ALSA_CONFIG_PATH"] = str(kmspin.folder / "alsa.conf")
    kmspin.write("alsa.conf", f'pcm.default {{ type file; file "{heard}"; slave.pcm.type null }}')
    with playing(kmspin, display=DISPLAY):
        wait_for(lambda: kmspin.status()["video"]["frames"] > 12, "a loop")
        assert not heard.exists()
    with playing(kmspin, "--set=video.sound=on", display=DISPLAY):
        wait_for(lambda: heard.exists() and any(heard.open("rb").read(1 << 22)), "sound")
    heard.unlink()
    kmspin.write("alsa.conf", "")
    with playing(kmspin, "--set=video.sound=on", display=DISPLAY):
        wait_for(lambda: "without sound" in str(kmspin.status()["problems"]), "the problem")
        frames = kmspin.status()["video"]["frames"]
        wait_for(lambda: kmspin.status()["video"]["frames"] > frames + 5, "more frames")
