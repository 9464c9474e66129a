"""Faults on a real kernel, judged from the screen. The fake libdrm has those that QEMU lacks."""
import shutil
import time

import pytest

from faults import FAULTS
from guest import is_console
from program import wait_for


@pytest.mark.parametrize("fault", FAULTS, ids=lambda fault: fault.__name__)
def test_the_picture_comes_back(service, fault):
    pid = service.status()["pid"]
    steps = fault(service, "kmspin")
    next(steps)
    service.wait_for_spin(next(steps))
    assert fault.may_restart or service.status()["pid"] == pid
    next(steps, None)


def test_unplugged_it_says_so_and_rests(service):
    service.unplug()
    assert service.wait_for_state("waiting", "nothing is plugged in")["displays"] == []
    (wakes, _), started = service.activity(), time.monotonic()
    time.sleep(4)
    assert service.activity()[0] - wakes <= (time.monotonic() - started) / 3 + 8
    service.plug(640, 480)
    service.wait_for_state("showing")


def test_a_second_display_has_its_own_mode_and_leaves_the_first_alone(service):
    frames = service.status()["displays"][0]["frames"]
    service.plug(800, 600, head=1)
    service.wait_for_spin((800, 600), head=1)
    service.wait_for_spin()
    service.unplug(head=1)
    wait_for(lambda: len(service.status()["displays"]) == 1, "the second display to go")
    assert service.status()["displays"][0]["frames"] > frames
    service.wait_for_spin()


@pytest.mark.parametrize("word", ["lose-context", "lose-event", "busy"])
def test_a_driver_fault_is_mended_in_the_same_process(service, word):
    before = service.status()
    service.run(f"touch /run/kmspin/{word}; while [ -e /run/kmspin/{word} ]; do sleep 0.1; done")
    time.sleep(1.5)
    service.wait_for_spin()
    after = service.status()
    assert after["pid"] == before["pid"]
    assert after["recoveries"] == before["recoveries"] + (word != "busy")


def test_the_last_frame_stays_up_through_crashes_and_nothing_leaks(service):
    for _ in range(3):
        pid = service.status()["pid"]
        service.run(f"kill -9 {pid}")
        deadline = time.monotonic() + 60
        while service.status().get("pid", pid) == pid or service.status()["state"] != "showing":
            screen = service.screen()
            assert screen[0, 0].any() and not is_console(screen) and time.monotonic() < deadline
        service.wait_for_spin()
    framebuffers = service.run("cat /sys/kernel/debug/dri/?/framebuffer")
    assert framebuffers.count("allocated by = kmspin") <= 3
    service.go_to_second_console()  # on an inherited graphics device, this takes another path
    service.wait_for_console()
    service.run("chvt 1")
    service.wait_for_spin()


MODES_FOR_EDIDS = {
    "tv-4k-prefers-30hz": "1920x1080@60",
    "tv-4k-prefers-30hz-has-60": "1920x1080@60",
    "tv-4k60": "1920x1080@60",
    "tv-1080p-interlaced-modes": "1920x1080@60",
    "tv-prefers-1080i": "1920x1080@60",
    "tv-1366x768": "1366x768@59.79",
    "panel-800x480": "800x480@60",
    "panel-portrait-800x1280": "800x1280@60",
    "ultrawide-3440x1440": "3440x1440@59.97",
    "monitor-144hz": "1920x1080@60",
}


def test_real_monitors_get_a_smooth_mode(service, samples):
    service.configure({"object.spin": 0, "object.texture": "none"})
    service.run("kmspin reload")
    override = "/sys/kernel/debug/dri/?/Virtual-1/edid_override"
    chosen = {}
    for name in MODES_FOR_EDIDS:
        edid = shutil.copy(samples / f"edid/{name}.bin", service.share / "edid")
        timing = edid.read_bytes()[54:72]
        edid.chmod(0o644)
        service.unplug()
        service.wait_for_state("waiting")
        service.run(f"cat /mnt/edid >$(echo {override})")
        service.plug(
            timing[2] | timing[4] >> 4 << 8, (timing[5] | timing[7] >> 4 << 8) << (timing[17] >> 7)
        )
        (display,) = service.wait_for_state("showing")["displays"]
        assert service.screen().shape[:2] == (display["height"], display["width"])
        chosen[name] = display["mode"]
    service.unplug()
    service.run(f"printf reset >$(echo {override})")
    service.plug(640, 480)
    assert chosen == MODES_FOR_EDIDS
