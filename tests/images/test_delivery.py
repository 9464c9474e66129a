"""New content on a running image, by stick and by page, and Wi-Fi. These tests share one card, and
all but the last two share one boot."""
import contextlib
import hashlib
import http.client
import io
import json
import random
import re
import shlex
import shutil
import socket
import threading
import time
import urllib.parse

import numpy as np
import pytest
from PIL import Image

from clips import PHONE_CLIP
from guest import same_picture
from images import BOOT_S, kernel_package, output
from program import BUILD, pixels, wait_for
from remote import PASSWORD
from shop_window import BELOW_NOTICE, WIFI, WIFI_PASSWORD, ShopWindow


@pytest.fixture(scope="module")
def site(tmp_path_factory, pc_image, shop):
    own = ShopWindow(tmp_path_factory.mktemp("delivery"), pc_image, shop)
    own.switch_on()
    yield own
    own.board.cut_power()


def test_the_screen_shows_the_address_and_the_board_answers_to_its_name(site, shop_picture):
    site.board.wait_for_picture(shop_picture, BELOW_NOTICE)

    def code():
        site.board.screen()
        return output("sh", "-c", "zbarimg -q --raw screen.ppm 2>&-; true", cwd=site.folder).strip()

    assert wait_for(code, "the QR code", 100) == "https://10.0.2.15"
    assert "https://window-2.local" in str(site.page.ask("GET", "status")["messages"])
    question = bytes.fromhex("123400000001000000000000") + b"\x08window-2\x05local\0\0\1\0\1"
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as asker:
        asker.sendto(question, ("127.0.0.1", site.board.name_port))
    # QEMU lets no datagram out, so the answer is read off the cable.
    answer = re.compile(rb"\x12\x34\x84\0.{,80}" + socket.inet_aton("10.0.2.15"), re.DOTALL)
    wait_for(lambda: answer.search((site.folder / "cable.pcap").read_bytes()), "its answer", 30)
    ports = re.findall(r"(?m)^(?:tcp|udp) +\d+ +\d+ \S+:(\d+)", site.board.run("netstat -lntu"))
    assert set(ports) == {"22", "68", "80", "443", "5353"}


def test_the_boot_disk_is_no_stick_and_the_page_changes_a_copy_of_it(site):
    assert "Skipped due to 'exec-condition'" in site.board.serial_log()
    assert "take-stick.sh" not in site.board.serial_log()
    assert list(site.page.files()) == ["kmspin.conf", "Photo.JPG"]
    before = site.card.digest_of_drive_and_system()
    content, expected = site.picture(2)
    site.page.ask("PUT", "files/photo.jpg", content, status=200)  # one name, as on the card
    site.board.wait_for_picture(expected, BELOW_NOTICE)
    shot = pixels(io.BytesIO(site.page.ask("GET", "screenshot")))
    assert same_picture(shot[BELOW_NOTICE], site.board.screen()[BELOW_NOTICE])
    assert Image.open(io.BytesIO(site.page.ask("GET", "thumbnails/Photo.JPG"))).format == "WEBP"
    assert site.card.digest_of_drive_and_system() == before


@pytest.mark.parametrize("kind, turns", [("fat", 1), ("exfat", 0), ("ntfs", 3)])
def test_a_stick_is_taken_and_not_written(site, kind, turns):
    content, expected = site.picture(turns)
    if kind == "fat":
        stick = site.fat_stick({"kmspin/a.png": content})
    else:  # only a kernel can fill these
        disk, driver = {"exfat": ("vda", "exfat"), "ntfs": ("vdb", "ntfs3")}[kind]
        script = (
            f"set -e; mount -t {driver} /dev/{disk} /srv; mkdir /srv/KmSpin; "
            "cat >/srv/KmSpin/Grüße.png; "
            f"echo {shlex.quote(PASSWORD)} >/srv/PASSWORD.TXT; umount /srv"
        )
        site.board.run(script, input=content, stdin=None, text=False)
        stick = site.folder / site.write(
            f"{kind}-stick.img", (site.folder / f"{kind}.img").read_bytes()
        )
    before = stick.read_bytes()
    site.plug(stick)
    site.board.wait_for_picture(expected, BELOW_NOTICE)
    site.board.wait_for_words("The stick can come out")
    site.pull()
    assert stick.read_bytes() == before and (kind == "fat" or "Grüße.png" in site.page.files())


def test_a_stick_that_is_pulled_half_way_leaves_the_old_show(site):
    before = site.page.files()
    stick = site.fat_stick({"kmspin/a.png": site.picture(0)[0], "kmspin/b.bin": bytes(40 << 20)})
    site.plug(stick, ",throttling.bps-read=1000000")
    wait_for(lambda: re.search(r": [1-9]\d%", str(site.page.ask("GET", "status"))), "progress", 200)
    site.pull()
    site.board.wait_for_words("pulled out too soon")
    assert site.page.files() == before
    site.board.wait_for_picture(site.picture(3)[1], BELOW_NOTICE)
    wait_for(lambda: "kmspin-sticks" not in site.board.run("cat /proc/mounts"), "the mount to go")


def test_a_backup_restores_from_a_stick_and_the_screen_names_what_will_not_play(site):
    page, shown = site.page, site.picture(3)[1]
    backup = page.ask("GET", "content.zip")
    content = site.picture(1)[0]
    page.ask("PATCH", "settings", {"input.touch": "off"})
    sale = {"kmspin/sale/a.png": content, "kmspin/sale/kmspin.conf": "until = 1 Jan 2020"}
    site.plug(site.fat_stick({"kmspin/a.png": content, "kmspin/cut.png": content[:99], **sale}))
    site.board.wait_for_words("cut.png")
    shutil.copy(site.folder / "screen.ppm", BUILD / "stick-problems.ppm")
    site.pull()
    assert page.ask("GET", "settings")["keys"]["input.touch"] == "off"

    site.plug(site.fat_stick({"kmspin.zip": backup}))
    site.board.wait_for_words("The backup is restored")
    site.pull()
    site.board.wait_for_picture(shown, BELOW_NOTICE)
    assert "input.touch" not in page.ask("GET", "settings")["keys"]

    first, newest = page.ask("GET", "history")[-1], page.ask("GET", "history")[0]
    assert (first["names"], first["missing"], newest["from"]) == (["Photo.JPG"], 0, "backup")


def test_a_phone_clip_plays_from_a_stick_and_from_the_page(site):
    def wait_for_clip(name):
        def video():
            """Emulated, the frame that compiles the clip's shader outlasts the page's patience."""
            time.sleep(1)
            reply = site.page.send("GET", "/api/status")
            status = json.loads(reply.body)
            if "does not answer" in status.get("error", ""):
                return {}
            assert status["problems"] == []
            return status["content"]["file"].endswith(name) and status["video"] or {}

        first = wait_for(lambda: (now := video()).get("converted") and now, "the copy", 600)
        wait_for(lambda: video().get("frames", 0) > first["frames"] + 10, "more frames", 200)
        screen = site.board.screen()
        shutil.copy(site.folder / "screen.ppm", BUILD / "phone-clip.ppm")
        assert min(np.abs(screen - frame)[BELOW_NOTICE].mean() for frame in expected) < 5

    expected = [site.render({}, PHONE_CLIP, size=(800, 600), time=n / 15) for n in range(23)]
    site.page.ask("PUT", "files/kmspin.conf", b"scene.layout = full")
    site.plug(site.fat_stick({"kmspin/stick.mp4": PHONE_CLIP.read_bytes()}))
    wait_for(lambda: "stick.mp4" in site.page.ask("GET", "history")[0]["names"], "the stick", 200)
    site.pull()
    wait_for_clip("stick.mp4")
    site.page.ask("PUT", "files/page.mp4", PHONE_CLIP.read_bytes(), status=201)
    site.page.ask("DELETE", "files/stick.mp4")
    wait_for_clip("page.mp4")
    site.page.ask("PUT", "files/a.png", site.picture(3)[0], status=201)
    site.page.ask("PUT", "files/kmspin.conf", site.settings)
    site.page.ask("DELETE", "files/page.mp4")


def test_a_wrong_wifi_password_is_named_and_the_right_one_gets_an_address(site):
    board = site.board
    modules = kernel_package("pc", board.run("uname -r").strip())
    (radios,) = modules.rglob("mac80211_hwsim.ko*")
    board.run(
        "cat >/tmp/radios.ko.xz && modprobe mac80211 && insmod /tmp/radios.ko.xz",
        input=radios.read_bytes(),
        stdin=None,
        text=False,
    )

    def start_router(password, is_wpa3=False):
        key = hashlib.pbkdf2_hmac("sha1", password.encode(), WIFI.encode(), 4096, 32).hex()
        wpa3 = f"key_mgmt=SAE ieee80211w=2 sae_password={password.encode().hex()}"
        lines = (
            f"ssid={WIFI.encode().hex()} mode=2 frequency=2412 proto=RSN pairwise=CCMP group=CCMP "
        )
        lines += wpa3 if is_wpa3 else f"key_mgmt=WPA-PSK psk={key}"
        board.run(
            f"printf '%s\\n' network={{ {lines} }} >/tmp/router.conf; systemctl stop router; "
            "systemd-run --unit=router wpa_supplicant -i wlan1 -c /tmp/router.conf"
        )

    own = "[Match] Name=wlan1 [Network] Address=192.168.7.1/24 DHCPServer=yes IPv4AcceptLocal=yes"
    own += " [DHCPServer] PersistLeases=no"
    board.run(
        f"set -f; mkdir -p /run/systemd/network; printf '%s\\n' {own} "
        ">/run/systemd/network/0.network; systemctl restart systemd-networkd"
    )
    start_router("another password")
    board.wait_for_words("password is wrong. Check")
    start_router(WIFI_PASSWORD)
    wait_for(lambda: "192.168.7." in board.run("ip -4 address show wlan0"), "an address", BOOT_S)
    assert "password" not in str(site.page.ask("GET", "status")["messages"])
    assert "off" in board.run("iw dev wlan0 get power_save")
    start_router(WIFI_PASSWORD, is_wpa3=True)
    wait_for(lambda: re.search(r"CTRL-EVENT-CONNECTED .*id=1", board.serial_log()), "WPA3", BOOT_S)


def test_the_page_draws_previews_and_gives_the_report_with_the_journal(site):
    assert site.page.ask("GET", "preview").startswith(b"RIFF")
    report = site.page.ask("GET", "report").decode()
    assert "state:       showing" in report and "Started kmspin.service" in report
    assert "not fully confined" not in site.board.run("journalctl")
    path = site.board.run("cat /sys/module/firmware_class/parameters/path")
    assert path.strip() == "/boot/firmware/firmware"


def test_no_secret_is_in_a_log_or_the_report_or_open_to_kmspin(site):
    said = site.board.run("journalctl; kmspin report") + site.board.serial_log()
    assert "remote.heartbeat: " in said
    assert not [secret for secret in ("hunter2", "#1; open", "#2; ", 'sec"ret') if secret in said]
    seen = "cat /proc/$(pidof kmspin)/root/boot/firmware/setup.conf"
    assert "#2" not in site.board.try_run(seen).stdout
    assert site.board.run("systemctl is-system-running").strip() == "running"


def test_five_power_cuts_during_writes_leave_the_old_content_or_the_new(site):
    chance = random.Random(15)
    shown = site.picture(3)

    def upload(content):
        with contextlib.suppress(OSError, http.client.HTTPException):
            site.page.send("PUT", f"/api/files/{urllib.parse.quote(name)}", content)

    for number in range(5):
        (name,) = (path for path in site.page.files() if path.endswith(".png"))
        picture, screen = site.picture(number % 3)
        content, written = picture + chance.randbytes(12 << 20), site.bytes_written()
        if number % 2:
            threading.Thread(target=upload, args=[content], daemon=True).start()
        else:
            site.plug(site.fat_stick({"kmspin/a.png": content}))
        share = (0.3, 0.5, 1.0, 1.0, 0.6)[number]
        wait_for(lambda: site.bytes_written() - written > share * len(content), "the writing", 200)
        time.sleep(chance.uniform(0, 0.3) * number)
        site.board.cut_power()

        site.switch_on()
        site.page.wait_for_answer(BOOT_S)
        (name,) = (path for path in site.page.files() if path.endswith(".png"))
        found = site.page.ask("GET", f"files/{name}")
        assert found in (shown[0], content)
        shown = (content, screen) if found == content else shown
        site.board.wait_for_picture(shown[1], BELOW_NOTICE)


def test_a_stick_that_is_left_in_over_a_restart_waits_until_it_is_plugged_in_again(site):
    content, expected = site.picture(1)
    stick = site.fat_stick({"kmspin/left in.png": content})
    site.plug(stick)
    wait_for(lambda: "left in.png" in site.page.files(), "the stick", BOOT_S)
    site.page.ask("DELETE", "files/left in.png")
    site.board.cut_power()

    drive = f"if=none,id=left,format=raw,file={stick}"
    site.switch_on("-drive", drive, "-device", f"usb-storage,id=usb{site.plugs},drive=left")
    site.page.wait_for_answer(BOOT_S)
    wait_for(lambda: "Nothing on the USB stick" in site.board.serial_log(), "the stick", BOOT_S)
    assert "left in.png" not in site.page.files()
    site.pull()
    site.plug(shutil.copy(stick, site.folder / "again.img"))
    site.board.wait_for_picture(expected, BELOW_NOTICE)


def test_the_page_restarts_the_board(site):
    """It comes last, as it ends the emulator."""
    site.page.ask("POST", "restart")
    site.board.wait_for_reset(BOOT_S)
