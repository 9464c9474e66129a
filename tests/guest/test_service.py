"""Operating the service."""
import time

import numpy as np
import pytest

from guest import same_picture
from program import pixels, wait_for

STILL = {"object.spin": 0}


def test_it_runs_unprivileged_and_listens_only_locally(service):
    pid = service.status()["pid"]
    assert "CapEff:\t0000000000000000" in service.run(f"cat /proc/{pid}/status")
    assert service.run("stat -c '%a %U %G' /run/kmspin/control") == "660 kmspin kmspin\n"
    assert (
        service.run("tail -qn +2 /proc/net/tcp /proc/net/tcp6 /proc/net/udp /proc/net/udp6") == ""
    )
    allowed = service.run("systemctl show -p After kmspin; cat /proc/devices")
    assert "modprobe@cec.service" in allowed and " cec\n" in allowed
    assert "mali" not in service.run("journalctl -u kmspin")
    as_nobody = "setpriv --reuid=65534 --regid=65534"
    assert "sudo" in service.run(f"{as_nobody} --clear-groups kmspin status", status=1)
    service.run(f"{as_nobody} --groups=kmspin kmspin status")


def test_status_and_the_journal_tell_how_it_is_doing(service):
    status = service.status()
    (display,) = status["displays"]
    assert status["moving"] and status["renderer"]["software"] and status["resident_kb"] > 1000
    assert display["frame_time_ms"]["p99"] >= display["frame_time_ms"]["p50"] > 0
    wait_for(  # the line is renewed each time that the watchdog is fed
        lambda: 'Status: "showing: animating; Virtual-1 640x480'
        in service.run("systemctl status kmspin"),
        "the status line",
    )
    assert "SOFTWARE" in service.run("journalctl -u kmspin -p warning..warning")
    report = service.run("kmspin report")
    for part in ("llvmpipe", "chosen at 640x480", "00 ff ff ff", "Started kmspin", "virtio_gpu"):
        assert part in report


def test_reload_and_sighup_apply_settings_and_report_mistakes(service, kmspin):
    turned = {**STILL, "display.rotate": 90, "display.margin": 5}
    service.configure({**STILL, "display Virtual-1.rotate": 90, "display.margin": 5})
    service.run("systemctl kill -s HUP kmspin")
    service.wait_for_picture(kmspin.render(turned, size=(640, 480)))
    service.configure({**STILL, "camera.fov": 0, "display.mode": "123x456"})
    assert "kmspin.conf:2: camera.fov" in service.run("kmspin reload", status=2)
    service.wait_for_picture(kmspin.render(STILL, size=(640, 480)))  # once any notice has gone
    assert "does not offer 123x456" in service.run("journalctl -u kmspin")


def test_a_screenshot_is_the_screen(service, kmspin):
    service.configure({**STILL, "object.color": "#80ff80"})
    service.run("kmspin reload")
    service.wait_for_picture(kmspin.render({**STILL, "object.color": "#80ff80"}, size=(640, 480)))
    service.run("kmspin screenshot /mnt/shot.png")
    assert same_picture(pixels(service.share / "shot.png"), service.screen())


def test_a_still_scene_draws_nothing_and_wakes_only_for_the_watchdog(service):
    service.configure(STILL)
    service.run("kmspin reload; sleep 2")
    (wakes, frames), started = service.activity(), time.monotonic()
    time.sleep(13)
    wakes_after, frames_after = service.activity()
    assert frames_after == frames
    assert wakes_after - wakes <= (time.monotonic() - started) / 3 + 8  # some are our own questions


def test_no_key_leaves_the_picture(service):
    pid = service.status()["pid"]
    for keys in (
        ["esc"],
        ["ctrl", "c"],
        ["alt", "f2"],
        ["ctrl", "alt", "f2"],
        ["ctrl", "alt", "delete"],
        ["spc"],
    ):
        service.press(*keys)
        time.sleep(0.3)
    service.wait_for_spin()
    assert service.status()["pid"] == pid


def test_stopping_gives_a_usable_console_and_restarting_does_not(service):
    service.run("systemctl restart kmspin")
    service.wait_for_spin()
    service.run("systemctl is-active getty@tty1", status=3)
    service.run("systemctl stop kmspin")
    service.wait_for_console()
    service.run("systemctl is-active getty@tty1; sleep 2")
    before = service.screen()
    for key in "hello":
        service.press(key)
    time.sleep(2)
    assert np.count_nonzero(service.screen()) > np.count_nonzero(before) + 200


@pytest.mark.release
def test_the_watchdog_waits_longer_for_the_first_frame_alone(service):
    impatient = "/etc/systemd/system/kmspin.service.d/impatient.conf"
    service.write(impatient, "[Service]\nWatchdogSec=8\n")
    try:
        service.unplug()  # so that it is ready, and the watchdog runs, before it draws
        service.run("systemctl daemon-reload; systemctl restart kmspin")
        service.wait_for_state("waiting", "no display")
        pid = service.main_pid()
        service.run("touch /run/kmspin/long-frame")
        service.plug(640, 480)
        service.wait_for_spin()
        service.run("test ! -e /run/kmspin/long-frame")
        assert service.main_pid() == pid
        service.run(f"kill -STOP {pid}")
        wait_for(lambda: service.main_pid() != pid, "the watchdog", seconds=45)
    finally:
        service.run(f"rm {impatient}; systemctl daemon-reload; systemctl stop kmspin")


def test_the_main_settings_count_under_the_name_that_notepad_gives_them(service, kmspin):
    turned = {**STILL, "display.rotate": 180}
    service.configure(turned)
    service.run("cd /etc/kmspin && mv kmspin.conf kmspin.conf.txt && kmspin reload")
    try:
        service.wait_for_picture(kmspin.render(turned, size=(640, 480)))
    finally:
        service.run("rm /etc/kmspin/kmspin.conf.txt")
