"""Descriptors, framebuffers and memory stay flat. "make soak" runs it at full length."""
import os

import pytest

from guest import BOCHS, Guest
from program import wait_for

FRAMES = int(os.environ.get("SOAK_FRAMES", 1500))
REPLUGS = int(os.environ.get("SOAK_REPLUGS", 15))

REPLUG = """cd /sys/class/drm/card*-Virtual-1
set_to() {
    echo $1 >status; echo change >device/uevent
    until [ "$(cat enabled)" = $2 ]; do sleep 0.1; done
}
for i in $(seq %d); do set_to off disabled; set_to detect enabled; done
"""


def usage(guest):
    wait_for(lambda: guest.status()["displays"][0]["frames"] > 20, "frames")
    status = guest.status()
    return {
        "descriptors": len(guest.run(f"ls /proc/{status['pid']}/fd").split()),
        "framebuffers": guest.run("cat /sys/kernel/debug/dri/?/framebuffer").count("= kmspin"),
        "resident_kb": status["resident_kb"],
    }


@pytest.mark.release
def test_nothing_grows(tmp_path):
    with Guest(tmp_path, BOCHS, "video=Virtual-1:96x64@1000", options=("-smp", "1")) as guest:
        guest.wait_until_booted()
        guest.install_build()
        guest.start_by_hand(
            {
                "object.spin": 360,
                "camera.position": "0 0 25",
                "display.antialias": "off",
                "display.quality": "full",
            }
        )
        guest.wait_for_spin((96, 64))
        assert "kernel command line" in guest.status()["displays"][0]["why"]
        guest.run(REPLUG % 3)
        before = usage(guest)
        for done in range(0, REPLUGS, 100):
            guest.run(REPLUG % min(100, REPLUGS - done))
        wait_for(
            lambda: guest.run("sleep 2") or guest.status()["displays"][0]["frames"] > FRAMES,
            "the frames",
            seconds=60 + FRAMES / 5,
        )
        after = usage(guest)
        print(f"{FRAMES} frames and {REPLUGS} replugs: from {before} to {after}")
        # Mesa fills and renews a few upload buffers of 1 MB, so the figure saws up and down.
        assert after.pop("resident_kb") <= before.pop("resident_kb") + 4096
        assert after == before


@pytest.mark.release
def test_a_graphics_device_short_of_memory_gets_a_smaller_mode(tmp_path):
    # The kernel offers this mode, as two frames would just fit if nothing else were there.
    with Guest(tmp_path, "bochs-display,id=gpu,xres=1360,yres=768,vgamem=8M") as guest:
        guest.wait_until_booted()
        guest.install_build()
        guest.start_by_hand({"object.texture": "none", "object.size": 0.25})
        (display,) = wait_for(
            lambda: (found := guest.status()["displays"]) and found[0]["fps"] > 0 and found,
            "frames",
        )
        guest.wait_for_spin((display["width"], display["height"]))
        assert display["width"] < 1360 and "stepped down" in display["why"]
        assert "stepping down" in guest.run("cat /tmp/log")
