"""Clips on vkms, which gives a checksum of the picture that it composes at every vblank."""
import itertools

import numpy as np
import pytest

from clips import encode, numbered
from program import wait_for

ICOUNT = "shift=0,sleep=off"
KERNEL = "video=Virtual-1:64x88@60"
# vkms takes 3,000 instructions to compose a YUV pixel, so the clips and the mode are tiny.
SIZE = (16, 88)
SHOW = {"content.path": "/srv/show", "display.mode": "64x88", "scene.transition": "cut"}


def play(guest, folder, has_planes, settings, env="", frames=130):
    """Returns the display's status after so many frames. By then the poster has been captured."""
    guest.load_vkms(has_planes)
    guest.copy_in(folder, "/srv/show")
    guest.run("mount -o remount,noatime /; sync")  # the guest's clock races while a disk is busy
    # vkms scans out in a kernel thread, which must not wait for the processor.
    guest.run("echo 0 >/proc/sys/kernel/sched_autogroup_enabled")
    guest.start_by_hand({**SHOW, **settings}, env=f"LD_PRELOAD=meddle.so {env} nice -n 19")

    def is_under_way():
        guest.run("test ! -e /tmp/status || ! cat /tmp/log")
        return guest.status().get("video", {}).get("frames", 0) > frames

    wait_for(is_under_way, "frames", 300)
    return guest.status()["displays"][0]


def runs_on_screen(guest, count):
    """For each picture in turn: its checksum, and for how many refreshes it stayed."""
    lines = guest.run(
        "cd $(dirname /sys/kernel/debug/dri/[0-9]/crtc-0/crc/data); echo auto >control; "
        f"head -{count} data 2>&- | tr -d '\\0'"
    ).splitlines()
    vblanks, sums = zip(*(line.split() for line in lines if "0x" in line))
    assert (np.diff([int(vblank, 16) for vblank in vblanks]) == 1).all()
    return [(key, len(list(run))) for key, run in itertools.groupby(sums)][1:-1]


@pytest.mark.parametrize("has_planes", [True, False])
@pytest.mark.parametrize(
    "files", [["a.mp4"], [f"{name}.mp4" for name in "abcde"], ["a/a.mp4", "b/b.mp4"]], ids=" ".join
)
def test_no_frame_is_black_dropped_or_held_at_a_loop_or_a_cut(guest, tmp_path, files, has_planes):
    length = 60 // len(files)
    for index, name in enumerate(files):
        frames = numbered(np.arange(index * length, (index + 1) * length) / 2, *SIZE)
        encode(tmp_path / name, frames, fps=30)
    display = play(guest, tmp_path, has_planes, {"content.seconds": 1})
    assert display["video_plane"] == has_planes
    sums, refreshes = zip(*runs_on_screen(guest, 300))
    assert len(set(sums)) == 60 and sums[60:] == sums[:-60], sums
    # The mode is not exactly 60 Hz, so one frame in several hundred has to make up for that.
    assert len(refreshes) - refreshes.count(2) <= 1, refreshes


def test_the_change_to_a_converted_copy_leaves_no_gap_either(guest, tmp_path):
    encode(tmp_path / "a.mp4", numbered(range(30), *SIZE), fps=30)
    play(guest, tmp_path, True, {}, "MEDDLE_SLOWER=1000")
    assert guest.status()["video"]["converted"]
    sums, refreshes = zip(*runs_on_screen(guest, 300))
    assert len(set(sums)) == 30 and len(refreshes) - refreshes.count(2) <= 1, refreshes


def test_sound_stays_within_40_ms_of_the_picture(guest, tmp_path):
    """Each frame lasts half a second, and starts with a beep."""
    beeps = r"aevalsrc=sin(2*PI*1000*t)*lt(mod(t\,0.5)\,0.05):d=2"
    encode(tmp_path / "a.mp4", numbered(range(4), *SIZE), fps=2, sound=beeps)
    guest.run("udevadm trigger -s sound; udevadm settle")
    noting = "MEDDLE_FLIPS=/tmp/flips MEDDLE_SOUND=/tmp/sounds"
    play(guest, tmp_path, True, {"video.sound": "on"}, noting, 40)
    flips, sounds = (
        np.array(guest.run(f"cat /tmp/{name}").split(), float) for name in ("flips", "sounds")
    )
    gaps_ms = np.abs(sounds[2:-2, None] - flips).min(axis=1) / 1000
    print("sound to picture, in ms:", gaps_ms.max())
    assert np.median(np.diff(flips)) == pytest.approx(500000, rel=0.05)
    assert len(gaps_ms) > 30 and gaps_ms.max() < 40, gaps_ms
