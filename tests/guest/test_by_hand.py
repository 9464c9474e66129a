"""kmspin started from a shell, on each of a real kernel's drivers."""
import json

import pytest

from guest import BOCHS, VIRTIO, Guest
from pictures import photo

STILL = {"object.spin": 0}


@pytest.fixture(scope="module", params=[VIRTIO, BOCHS], ids=["virtio", "bochs"])
def booted(request, tmp_path_factory):
    guest = Guest(tmp_path_factory.mktemp("guest"), request.param)
    try:
        guest.wait_until_booted()
        guest.install_build()
        yield guest
    finally:
        guest.cut_power()


@pytest.fixture
def guest(booted):
    booted.wait_for_console()
    yield booted
    print(booted.try_run("cat /tmp/log")[1])
    booted.try_run("pkill -KILL -x kmspin; while pgrep -x kmspin; do sleep 0.1; done")


@pytest.mark.parametrize("api, signal", [("auto", "TERM"), ("legacy", "INT")])
def test_the_screen_equals_render_and_the_console_comes_back(guest, kmspin, api, signal):
    picture = guest.share / "photo.jpg"
    photo(900, 600).save(picture)
    guest.start_by_hand({**STILL, "display.api": api}, "/mnt/photo.jpg")
    guest.wait_for_picture(kmspin.render(STILL, picture, size=(640, 480)))
    assert guest.status()["card"]["api"] == api.replace("auto", "atomic")
    guest.run("echo this must not show through >/dev/tty1")
    guest.wait_for_picture(kmspin.render(STILL, picture, size=(640, 480)))
    assert guest.stop_by_hand(signal) == 0
    guest.wait_for_console()


@pytest.mark.parametrize("api", ["auto", "legacy"])
def test_it_spins_and_says_that_it_is_software(guest, api):
    guest.start_by_hand({"display.api": api})
    guest.wait_for_spin()
    display, = guest.status()["displays"]
    assert not display["vsync"] and display["fps"] <= display["refresh_hz"] * 1.05
    assert "RENDERING IN SOFTWARE on llvmpipe" in guest.run("cat /tmp/log")


def test_it_works_with_no_egl_or_gl_extension(guest, kmspin):
    guest.start_by_hand(STILL, env="LD_PRELOAD=meddle.so MEDDLE=no-extensions "
                                   "MESA_GLES_VERSION_OVERRIDE=2.0")
    guest.wait_for_picture(kmspin.render(STILL, size=(640, 480)))


def test_frames_ends_by_itself_also_for_a_still_scene(guest):
    guest.run("kmspin --frames 5 --set object.spin=0")


def test_displays_and_a_second_copy_beside_a_running_one(guest):
    guest.start_by_hand({})
    guest.wait_for_spin()
    card, = json.loads(guest.run("kmspin displays --json"))["cards"]
    assert card["chosen"] and card["in_use"] and card["connectors"][0]["mode"]["width"] == 640
    assert "chosen at 640x480" in guest.run("kmspin displays")
    assert "another program owns the display" in guest.run("kmspin --frames 1", status=1)
    guest.wait_for_spin()


def test_a_user_without_access_is_told_the_group_and_can_still_render(guest):
    as_nobody = "setpriv --reuid=65534 --regid=65534 --clear-groups kmspin"
    assert "'video' group" in guest.run(f"{as_nobody} --frames 1", status=1)
    guest.run(f"{as_nobody} render /tmp/nobody.png --size 64x64 && test -s /tmp/nobody.png")


def test_card0_need_not_be_the_display(guest):
    guest.run("""cd /sys/class/drm/card0/device; [ -d virtio? ] && cd virtio?
        name=$(basename "$(pwd -P)"); driver=$(readlink -f driver)
        echo $name >$driver/unbind && modprobe vgem && echo $name >$driver/bind; udevadm settle""")
    guest.start_by_hand({})
    guest.wait_for_spin()
    assert guest.status()["card"]["path"] == "/dev/dri/card1"
