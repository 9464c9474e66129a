"""kmspin started from a shell, on each of a real kernel's drivers."""
import json

import numpy as np
import pytest

from animations import arm
from guest import BOCHS, CHEAP_SPIN, VIRTIO, Guest, is_console, same_picture
from models import bumpy_ball, glb, mesh_gltf
from pictures import photo
from program import as_arguments, pixels, wait_for

STILL = {"object.spin": 0}


@pytest.fixture(
    scope="module",
    params=[VIRTIO, pytest.param(BOCHS, marks=pytest.mark.release)],
    ids=["virtio", "bochs"],
)
def booted(request, tmp_path_factory):
    with Guest(tmp_path_factory.mktemp("guest"), request.param) as guest:
        guest.wait_until_booted()
        guest.install_build()
        yield guest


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
    guest.start_by_hand({"display.api": api, "object.size": 0.25})
    guest.wait_for_spin()
    (display,) = guest.status()["displays"]
    assert not display["vsync"] and display["fps"] <= display["refresh_hz"] * 1.05
    assert "RENDERING IN SOFTWARE on llvmpipe" in guest.run("cat /tmp/log")


def test_it_works_with_no_egl_or_gl_extension(guest, kmspin):
    guest.start_by_hand(
        STILL, env="LD_PRELOAD=meddle.so MEDDLE=no-extensions " "MESA_GLES_VERSION_OVERRIDE=2.0"
    )
    guest.wait_for_picture(kmspin.render(STILL, size=(640, 480)))


def test_frames_ends_by_itself_also_for_a_still_scene(guest):
    guest.run("kmspin --frames 5 --set object.spin=0")


def test_displays_and_a_second_copy_beside_a_running_one(guest):
    guest.start_by_hand(CHEAP_SPIN)
    guest.wait_for_spin()
    (card,) = json.loads(guest.run("kmspin displays --json"))["cards"]
    assert card["chosen"] and card["in_use"] and card["connectors"][0]["mode"]["width"] == 640
    assert "chosen at 640x480" in guest.run("kmspin displays")
    assert "another program owns the display" in guest.run("kmspin --frames 1", status=1)
    guest.wait_for_spin()


def test_a_user_without_access_is_told_the_group_and_can_still_render(guest):
    as_nobody = "setpriv --reuid=65534 --regid=65534 --clear-groups kmspin"
    assert "'video' group" in guest.run(f"{as_nobody} --frames 1", status=1)
    guest.run(f"{as_nobody} render /tmp/nobody.png --size 64x64 && test -s /tmp/nobody.png")


def selftest(guest, words, status, prefix=""):
    report = json.loads(
        guest.run(
            f"LD_PRELOAD=meddle.so MEDDLE={words} {prefix} kmspin selftest "
            "--json --set display.max_fps=4 2>/tmp/log",
            status,
        )
    )
    assert all(check["try"] for check in report["checks"] if check["result"] == "fail")
    return [check["name"] for check in report["checks"] if check["result"] == "fail"]


def test_selftest_fails_only_for_software_and_notices_slow_flips_and_another_master(guest):
    assert selftest(guest, "", 1) == ["hardware"]
    assert selftest(guest, "hardware,slow", 1) == ["pacing"]
    guest.start_by_hand(STILL)
    guest.wait_for_state("showing")
    assert selftest(guest, "hardware", 1) == ["kms"]


def test_the_last_runs_first_frame_is_up_before_gl_unless_its_picture_has_gone(guest, kmspin):
    picture = guest.share / "first.jpg"
    photo(300, 200).save(picture)
    expected = kmspin.render({}, picture, size=(640, 480))
    without_gl = "LD_PRELOAD=meddle.so MEDDLE=no-egl"
    guest.run("cp /mnt/first.jpg /tmp && kmspin --frames 3 --set object.texture=/tmp/first.jpg")
    guest.start_by_hand({"object.texture": "/tmp/first.jpg"}, env=without_gl)
    guest.wait_for_picture(expected)
    guest.stop_by_hand()
    guest.run("rm /tmp/first.jpg")
    guest.start_by_hand({"object.texture": "/tmp/first.jpg"}, env=without_gl)
    guest.wait_for_state("waiting", "EGL does not start")
    assert is_console(guest.screen())


def test_a_model_on_screen_equals_render(guest, kmspin):
    model = guest.share / "ball.glb"
    model.write_bytes(glb(mesh_gltf(*bumpy_ball(24))))
    guest.start_by_hand(STILL, "/mnt/ball.glb")
    # A software renderer does not multisample the screen, but a screenshot is smooth.
    jagged = kmspin.render({**STILL, "display.antialias": "off"}, model, size=(640, 480))
    guest.wait_for_picture(jagged)
    guest.run("kmspin screenshot /mnt/ball.png")
    smooth = kmspin.render(STILL, model, size=(640, 480))
    assert same_picture(pixels(guest.share / "ball.png"), smooth) and not same_picture(
        jagged, smooth
    )
    guest.stop_by_hand()
    guest.start_by_hand({**STILL, "display.antialias": "on"}, "/mnt/ball.glb")

    def is_smoothed():
        screen = guest.screen()
        return (
            screen.shape == smooth.shape
            and np.abs(screen - smooth).sum() < np.abs(jagged - smooth).sum()
        )

    wait_for(is_smoothed, "a multisampled model")


def test_an_animation_plays_while_the_model_does_not_turn(guest):
    (guest.share / "arm.glb").write_bytes(glb(arm()))
    guest.start_by_hand({**STILL, **CHEAP_SPIN}, "/mnt/arm.glb")
    guest.wait_for_spin()


def test_slow_frames_cost_quality_and_status_says_so(guest):
    guest.start_by_hand({"object.size": 0.25}, env="LD_PRELOAD=meddle.so MEDDLE=sluggish")
    wait_for(
        lambda: [display["quality"] for display in guest.status()["displays"]] == ["half rate"],
        "the lowest quality",
    )
    guest.wait_for_spin()


def test_at_a_console_space_pauses_and_esc_quits(guest):
    command = f"kmspin {' '.join(as_arguments(CHEAP_SPIN))} 2>/tmp/log; echo $? >/tmp/status"
    guest.run(f"rm -f /tmp/status; openvt -s -- sh -c '{command}'")
    guest.wait_for_spin()
    guest.press("spc")
    guest.wait_for_state("showing", "paused")
    guest.press("spc")
    guest.wait_for_spin()
    guest.press("esc")
    assert wait_for(lambda: guest.try_run("cat /tmp/status 2>&-")[1], "kmspin to exit") == "0\n"
    guest.run("chvt 1")


def test_card0_need_not_be_the_display(guest):
    bind = guest.unbind()
    guest.run(f"modprobe vgem && {bind}; udevadm settle")
    guest.start_by_hand(CHEAP_SPIN)
    guest.wait_for_spin()
    assert guest.status()["card"]["path"] == "/dev/dri/card1"


def test_a_device_that_udev_has_not_reached_is_not_blamed_on_the_users_groups(guest):
    guest.run("chgrp root /dev/dri/card*")
    try:
        as_member = "setpriv --reuid=65534 --regid=65534 --groups=video kmspin"
        assert "udev has yet" in guest.run(f"{as_member} --frames 1", status=1)
    finally:
        guest.run("chgrp video /dev/dri/card*")
