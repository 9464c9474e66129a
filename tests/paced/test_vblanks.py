"""kmspin on a kernel that holds each flip until a vblank, judged by the kernel's timestamps."""
import numpy as np
import pytest

from program import wait_for

ICOUNT = "shift=0"
KERNEL = ""
SMALL = {"display.mode": "640x480", "object.size": 0.4}
NOTING = "LD_PRELOAD=meddle.so MEDDLE_FLIPS=/tmp/flips"


def display(guest):
    return next(iter(guest.status()["displays"]), {})


def watch(guest, seconds=3):
    """The status before and after, and the refreshes from each flip to the next."""
    before = wait_for(lambda: (now := display(guest)).get("frames", 0) > 30 and now, "frames", 300)
    times = np.array(guest.run(f": >/tmp/flips; sleep {seconds}; cat /tmp/flips").split(), float)
    return before, display(guest), np.diff(times) / 1e6 * before["refresh_hz"]


@pytest.mark.parametrize("api, divisor", [("auto", 2), ("legacy", 3), ("auto", 5)])
def test_max_fps_is_even_and_frames_are_drawn_for_the_moment_they_are_seen(guest, api, divisor):
    settings = {
        **SMALL,
        "display.mode": "640x480@60",
        "display.api": api,
        "display.quality": "full",
    }
    guest.start_by_hand({**settings, "display.max_fps": 60 / divisor}, env=NOTING)
    before, after, refreshes = watch(guest)
    assert after["vsync"] and len(refreshes) > 30
    assert np.mean(np.abs(refreshes - divisor) < 0.02) > 0.97, refreshes
    frames, on_time = (after[key] - before[key] for key in ("frames", "frames_on_time"))
    assert on_time > 0.9 * frames


def test_quality_steps_down_under_load_and_comes_back(guest):
    guest.start_by_hand(SMALL, env=NOTING)
    assert np.median(watch(guest, 2)[2]) == pytest.approx(1, abs=0.02)
    assert display(guest)["quality"] == "full"
    guest.run("touch /tmp/busy")
    wait_for(lambda: display(guest)["quality"] == "half rate", "half rate", 300)
    assert np.mean(np.abs(watch(guest)[2] - 2) < 0.02) > 0.9
    guest.run("rm /tmp/busy; sleep 20")
    wait_for(lambda: display(guest)["quality"] == "full", "full quality", 600)
    assert np.mean(np.abs(watch(guest, 2)[2] - 1) < 0.02) > 0.9
