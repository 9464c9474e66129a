"""kmspin-core alone, installed, from power on."""
import re
import time

import pytest

from guest import VIRTIO, Guest, lasting_disk


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("boot")
    disk = lasting_disk(folder)
    with Guest(folder, VIRTIO, disk=disk) as guest:
        guest.wait_until_booted()
        guest.run("mkdir -p /usr/share/xsessions && touch /usr/share/xsessions/some.desktop")
        with_desktop = guest.install_package(), guest.try_run("systemctl is-enabled kmspin")[1]
        guest.run("dpkg --purge kmspin-video kmspin kmspin-core && rm -r /usr/share/xsessions")
        guest.run("test ! -e /etc/kmspin")
        guest.install("kmspin-core")
        guest.run("cmp /etc/kmspin/kmspin.conf /usr/share/kmspin/kmspin.conf")
        selftest = guest.try_run("kmspin selftest")[1]
        guest.run("systemctl is-active kmspin", status=3)
        # A network that never comes up must not hold the cube back.
        guest.write(
            "/etc/systemd/system/no-network.service",
            "[Unit]\nBefore=network.target\nWants=network.target\n[Service]\nType=oneshot\n"
            "ExecStart=sleep infinity\n[Install]\nWantedBy=multi-user.target\n",
        )
        guest.run("systemctl enable no-network")
        guest.shut_down()
    yield folder, disk, with_desktop, selftest
    (folder / "root.ext2").unlink()


def test_the_self_test_needs_no_other_package(installed):
    assert re.search(r"(?m)^pixels +pass", installed[3])


def test_a_desktop_keeps_its_screen(installed):
    said, enabled = installed[2]
    assert "has a desktop" in said and enabled == "disabled\n"


@pytest.mark.parametrize(
    "arguments", ["", pytest.param("splash", marks=pytest.mark.release)], ids=["plain", "plymouth"]
)
def test_it_boots_to_the_cube_with_no_login_prompt(installed, arguments):
    folder, disk, *_ = installed
    with Guest(folder, VIRTIO, arguments, disk=disk + ",snapshot=on") as guest:
        guest.wait_for_spin(seconds=240)  # a whole boot, emulated
        assert guest.run("ps -o user= -C kmspin") == "kmspin\n"
        assert "Started getty@tty1" not in guest.run("journalctl -b -u getty@tty1")
        if arguments:
            assert "Started plymouth-start" in guest.run("journalctl -b -u plymouth-start")
        assert guest.try_run("pgrep plymouthd")[0] == 1
        assert "NRestarts=0" in guest.run("systemctl show kmspin")


@pytest.mark.release
def test_with_no_display_at_boot_it_waits_without_restarting(installed):
    folder, disk, *_ = installed
    with Guest(folder, VIRTIO, "video=Virtual-1:d", disk=disk + ",snapshot=on") as guest:
        guest.wait_for_state("waiting", "no display")
        time.sleep(32)  # past the watchdog
        guest.force_connector("detect")
        guest.wait_for_spin()
        assert "NRestarts=0" in guest.run("systemctl show kmspin")
