"""Updates on the pc image, through OVMF and systemd-boot. All tests but the last share one card,
and depend on their order."""
import contextlib
import http.client
import json
import re
import shutil
import threading
import time

import pytest

from drive_writes import DriveWrites
from images import BOOT_S, QUICK, TEST_KEY, built_update, image_of, output, with_secure_boot
from program import BUILD, wait_for
from remote import PASSWORD, Client
from shop_window import BELOW_NOTICE, ShopWindow
from updates import make_key, manifest_of, pack, unpack

TRIAL_S = 900
SETUP = f"password = {PASSWORD}"
STORE = "cd /var/lib/kmspin; find -L remote/deliveries/[0-9ct]* remote/key.pem ssh -type f | sort"
STORE += " | xargs sha256sum"


@pytest.fixture(scope="module")
def good(pc_image):
    return built_update("pc")


@pytest.fixture(scope="module")
def site(tmp_path_factory, pc_image, shop):
    own = ShopWindow(tmp_path_factory.mktemp("updates"), pc_image, shop, SETUP)
    yield own
    own.board.cut_power()


def changed(good, site, name, files=None, key=TEST_KEY, **members):
    """The good update with other files or another manifest, signed again."""
    release = unpack(good, site.folder / name)
    for file, content in (files or {}).items():
        site.write(f"{name}/{file}", content)
    update = pack(key, {**release, **members}, site.folder / name, site.folder / f"{name}.update")
    shutil.rmtree(site.folder / name)
    return update


def start(site):
    site.switch_on()
    site.page.wait_for_answer(BOOT_S)
    site.board.wait_for_ssh()


def restart(site):
    site.page.ask("POST", "restart")
    site.board.wait_for_reset(BOOT_S)


def wait_for_outcome(site, words):
    def system():
        now = site.page.ask("GET", "status")["system"]
        return words in now.get("update", {}).get("text", "") and now

    return wait_for(lambda: time.sleep(2) or system(), words, TRIAL_S)


def install(site, update):
    page = Client(site.board.page_port, patience_s=TRIAL_S)
    assert page.ask("PUT", "update", update.read_bytes())["state"] == "waiting"


def test_a_forged_a_cut_and_a_foreign_update_change_nothing(site, good):
    before = site.card.digest_of_drive_and_system()
    start(site)
    content, site.expected = site.picture(2)
    site.page.ask("PUT", "files/photo.jpg", content)
    small = {"system.squashfs": b"x", "vmlinuz": b"x"}
    other_key = make_key(site.folder / "other.pem")
    for update, words in (
        (changed(good, site, "forged", small, other_key).read_bytes(), "not signed"),
        (changed(good, site, "foreign", small, board="rpi4").read_bytes(), "for the board rpi4"),
        (good.read_bytes()[: 5 << 20], "cut short"),
    ):
        assert words in site.page.ask("PUT", "update", update, status=400)
    assert site.board.run("ls -A /var/lib/kmspin/systems; sync") == ""
    assert site.card.digest_of_drive_and_system() == before
    site.board.cut_power()


@contextlib.contextmanager
def checking_every_write(site, kernel):
    """Wherever the power is cut, FAT is sound, and an entry that can be chosen has its kernel."""
    writes, plain = DriveWrites(site.card), site.command_line
    photo = writes.mtool("mtype", "::kmspin/Photo.JPG")
    site.command_line = writes.record(plain)
    yield
    site.command_line, count = plain, 0
    for count, _ in enumerate(writes.replay()):
        entries = writes.mtool("mtype", "::loader/entries/*").decode()
        assert "linux /vmlinuz" in entries and writes.mtool("mtype", "::kmspin/Photo.JPG") == photo
        for path in re.findall(r"linux (/systems/\S+)", entries):
            assert writes.mtool("mtype", f"::{path}") == kernel
    assert count > 10


def test_a_kernel_that_panics_gets_two_tries_and_the_screen_then_says_so(site, good):
    files = {"system.squashfs": b"x", "initrd.img": bytes(4096)}
    panics = changed(good, site, "panics", files, id="7fffffff", version="66.6")
    unpack(panics, site.folder / "parts")
    kernel = (site.folder / "parts/vmlinuz").read_bytes()
    with checking_every_write(site, kernel):
        start(site)
        site.plug(site.fat_stick({"kmspin.update": panics.read_bytes()}))
        site.board.wait_for_words("starts at the next restart")
        shutil.copy(site.folder / "screen.ppm", BUILD / "update-ready.ppm")
        assert " ro," in site.board.run("grep /boot/firmware /proc/mounts")
        restart(site)
    for words in ("one more try", "runs again: its kernel crashed"):
        site.switch_on()
        site.board.wait_for_reset(BOOT_S)
        assert "Kernel panic" in site.board.serial_log()
        with checking_every_write(site, kernel):
            start(site)
            assert wait_for_outcome(site, words)["factory"]
            if words != "one more try":
                site.board.wait_for_words("version 66.6 failed")
                shutil.copy(site.folder / "screen.ppm", BUILD / "update-failed.ppm")
            site.board.run("systemctl start kmspin-settle")
            site.board.cut_power()
    assert "7fffffff" not in site.card.mtool("mdir", "-/")


def test_a_power_cut_while_an_update_arrives_leaves_nothing_of_it(site, good):
    blind = changed(good, site, "blind", more_arguments="module_blacklist=virtio_gpu")
    start(site)

    def send():
        with contextlib.suppress(OSError, http.client.HTTPException):
            install(site, blind)

    threading.Thread(target=send).start()
    wait_for(lambda: site.bytes_written() > 30 << 20, "a part of the update", BOOT_S)
    site.board.cut_power()
    start(site)
    site.board.run("systemctl start kmspin-settle")
    assert set(site.board.run("ls -A /var/lib/kmspin/systems").split()) <= {"state.json"}
    install(site, blind)
    site.board.wait_for_picture(site.expected, BELOW_NOTICE)


def test_a_player_that_never_draws_is_given_up_and_has_changed_nothing(site):
    stored = site.board.run(STORE)
    restart(site)

    start(site)
    assert not wait_for_outcome(site, "is being tried")["factory"]
    assert "trying a new system" in site.page.ask("PUT", "shows/sale", status=503)
    site.board.wait_for_reset(TRIAL_S)
    start(site)
    assert wait_for_outcome(site, "could not use the graphics device")["factory"]
    assert site.board.run(STORE) == stored
    site.board.wait_for_picture(site.expected, BELOW_NOTICE)


def test_a_good_update_survives_a_cut_in_its_trial_and_proves_itself_with_the_tv_off(site, good):
    install(site, good)
    stored = site.board.run(STORE)
    site.board.cut_power()
    start(site)
    wait_for_outcome(site, "is being tried")
    site.board.cut_power()
    start(site)
    wait_for_outcome(site, "one more try")
    site.board.run("systemctl start kmspin-settle")
    site.board.cut_power()

    start(site)
    site.board.run("cd /sys/class/drm/*-Virtual-1; echo off >status; echo change >device/uevent")
    wait_for(lambda: site.page.ask("GET", "status")["state"] == "waiting", "the TV to be missed")
    wait_for_outcome(site, "succeeded")
    assert "reboot" not in site.board.run("systemctl start kmspin-trial; ps")
    site.board.cut_power()

    start(site)
    system = wait_for_outcome(site, "succeeded")
    assert (system["id"], system["factory"]) == (manifest_of(good)["id"], False)
    assert f"packages of {system['packages']}" in site.page.ask("GET", "report").decode()
    assert site.board.run(STORE) == stored and QUICK in site.board.run("cat /proc/cmdline")
    site.board.wait_for_picture(site.expected, BELOW_NOTICE)
    site.page.ask("PUT", "shows/sale")


def test_without_its_file_the_factory_system_runs_and_looks_on_the_drive(site, good):
    site.board.run("rm /var/lib/kmspin/systems/*.squashfs")
    restart(site)
    site.switch_on()
    site.board.wait_for_reset(BOOT_S)
    small = changed(good, site, "small", {"system.squashfs": b"x"}, version="2.0")
    site.card.mtool("mcopy", small, "::KMSPIN (1).UPDATE")
    start(site)
    assert wait_for_outcome(site, "2.0 is installed")["factory"]
    needs = json.loads(site.board.run("cat /var/lib/kmspin/systems/state.json"))["next"]["needs"]
    assert needs["network"] and needs["page"]
    assert "so the factory system runs again" in site.board.run("journalctl -b -u kmspin-settle")
    site.board.wait_for_picture(site.expected, BELOW_NOTICE)
    site.board.cut_power()


def test_a_card_from_before_updates_gets_there_by_copying_files(tmp_path, good, shop):
    site = ShopWindow(tmp_path, image_of("82de793", "pc"), shop, SETUP)
    site.command_line = with_secure_boot(site.command_line)
    site.card.mtool("mcopy", "-o", *(shop.folder / "my shop").iterdir(), "::kmspin")
    content, expected = site.picture(2)
    key = "sed '/BEGIN CERTIFICATE/,$d' /var/lib/kmspin/remote/key.pem; base64 /etc/dropbear/*"
    try:
        start(site)
        site.page.ask("PUT", "files/Photo.JPG", content)
        site.page.ask("PUT", "files/gone.png", content)
        site.page.ask("DELETE", "files/gone.png")
        site.page.ask("PATCH", "settings", {"input.touch": "off"})
        keys = site.board.run(key)
        site.board.cut_power()

        output("unzip", "-q", good.with_name("kmspin-first-update.zip"), "-d", tmp_path / "zip")
        site.card.mtool("mcopy", "-s", "-o", *(tmp_path / "zip").iterdir(), "::")
        start(site)
        site.board.wait_for_picture(expected, BELOW_NOTICE)
        wait_for_outcome(site, "succeeded")
        restart(site)
        start(site)
        assert site.page.ask("GET", "status")["system"]["id"] == manifest_of(good)["id"]
        assert site.page.ask("GET", "files/Photo.JPG") == content and site.board.run(key) == keys
        assert site.page.ask("GET", "settings")["keys"]["input.touch"] == "off"
        assert [entry["path"] for entry in site.page.ask("GET", "trash")] == ["gone.png"]
        site.board.cut_power()

        site.card.mtool("mdeltree", "::systems")
        start(site)
        assert "system" not in site.page.ask("GET", "status")
        assert site.page.ask("GET", "files/Photo.JPG") == content
    finally:
        site.board.cut_power()
