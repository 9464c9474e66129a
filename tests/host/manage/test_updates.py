"""kmspin-update: what it takes, how it judges a new system, and what a power cut leaves."""
import hashlib
import itertools
import json
import shutil
import subprocess
import threading

import pytest

from program import BUILD, ROOT
from remote import ControlRecorder, playing
from updates import HEADER_BYTES, Image, make_key

DRAWING = {
    "pid": 7,
    "state": "showing",
    "renderer": {"software": False},
    "displays": [{"frames": 5}],
    "content": {"state": "playing"},
}
NO_GL = {"__EGL_VENDOR_LIBRARY_FILENAMES": "none"}
ROUTES = "Iface\tDestination\neth0\t00000000\n"


@pytest.fixture
def screen(kmspin):
    return ControlRecorder(kmspin, DRAWING)


@pytest.fixture
def image(kmspin, screen):
    return Image(kmspin)


@pytest.fixture(params=["uefi", "pi"])
def any_image(kmspin, screen, request):
    return Image(kmspin, request.param)


def upgrade(image, version, **more):
    assert image.install(image.update(version, **more))["code"] == "waiting"
    assert image.restart() == f"{version}?" and image.prove()


def test_a_proven_update_stays_and_replaces_the_update_before_it(any_image, screen):
    image = any_image
    untouched = sorted(image.drive.rglob("*"))
    assert image.restart() == "1.0" and sorted(image.drive.rglob("*")) == untouched
    upgrade(image, "1.9")
    assert image.install(image.update("1.10"))["code"] == "waiting"
    assert image.job("settle").returncode == 0 and image.kept() == ["1.10", "1.9"]
    assert image.restart() == "1.10?"
    with subprocess.Popen(["sleep", "60"]) as deadline:
        image.trial_mark.write_text(f"{deadline.pid}\n")
        assert image.prove() and deadline.wait(10) and not image.trial_mark.exists()
    assert [image.restart(), image.restart(), image.kept()] == ["1.10", "1.10", ["1.10"]]
    assert all("Leave the board on" in message for message in screen.messages()[::2])
    assert screen.messages()[1::2] == [
        f"say update 30 The update to version {each} succeeded." for each in ("1.9", "1.10")
    ]


def test_every_system_gets_the_owners_kernel_arguments(any_image):
    any_image.set_arguments("quiet video=HDMI-A-1:1280x720 new=1")
    upgrade(any_image, "2.0", more_arguments="new=1 newer")
    assert any_image.arguments == "quiet video=HDMI-A-1:1280x720 new=1 newer"
    any_image.set_arguments("loglevel=7")
    assert any_image.restart() == any_image.restart() == "2.0"
    assert any_image.arguments == "loglevel=7 new=1 newer"


def test_only_a_whole_signed_newer_update_for_this_board_is_taken(image, kmspin):
    stale = image.update("2.0")
    upgrade(image, "2.0")
    good = image.update("3.0")
    assert image.install(image.update("2.5"))["code"] == "waiting"
    for update, code, words in [
        (b"", "bad_file", "not an update"),
        (b"PK\3\4" * 5000, "bad_file", "not an update"),
        (image.update("3.0", make_key(kmspin.folder / "other.pem")), "bad_file", "not signed"),
        (good.replace(b'"3.0"', b'"4.0"'), "bad_file", "not signed"),
        (good[:-1] + b"!", "bad_file", "damaged"),
        (good[:100], "cut_short", "cut short"),
        (good[:HEADER_BYTES], "cut_short", "cut short"),
        (good[:-1], "cut_short", "cut short"),
        (image.update("3.0", board="rpi4"), "other_board", "for the board rpi4"),
        (image.update("3.0", kmspin_update=2), "bad_file", "too new"),
        (image.update("2.4"), "older", "build of 2.5"),
        (stale, "older", "version 2.0"),
    ]:
        answer = image.install(update, "by-hand")
        assert answer["code"] == code and words in answer["text"]
        assert image.kept() == ["2.0", "2.5"]
    assert image.install(image.update("0.9"), "older")["code"] == "waiting"
    assert image.restart() == "0.9?" and image.install(good)["code"] == "busy"
    assert image.prove() and image.kept() == ["0.9"]


@pytest.mark.parametrize(
    "status, why",
    [
        ({"displays": [{"frames": 0}]}, "its player drew no picture"),
        ({"state": "waiting"}, "its player drew no picture"),
        ({"moving": True}, "its picture froze"),
        ({"displays": [], "renderer": None}, "it could not use the graphics device"),
        ({"renderer": {"software": True}}, "it drew in software"),
        ({"content": {"state": "broken"}}, "it could not play the content"),
        ({}, "its web page did not start"),
    ],
)
def test_a_system_that_can_do_less_is_given_up_and_the_screen_says_why(image, screen, status, why):
    image.write("run/kmspin-setup/remote", "")
    image.write("proc/net/tcp", "0: 00000000:01BB 00000000:0000 0A\n")
    update = image.update("2.0")
    image.install(update)
    image.restart()
    image.write("proc/net/tcp", "")
    screen.answer({**DRAWING, **status})
    assert not image.prove()
    assert image.restart() == image.restart() == "1.0" and image.kept() == []
    _, message = screen.messages()
    assert message.startswith("warn") and "version 2.0 failed" in message and why in message
    assert image.install(update)["code"] == "failed_before"
    assert image.install(update, "by-hand")["code"] == "waiting"


def test_a_try_with_no_verdict_or_no_network_is_repeated_once(any_image, screen):
    image = any_image
    upgrade(image, "2.0")
    image.install(image.update("3.0"))
    assert [image.restart(), image.restart()] == ["3.0?", "2.0"]
    assert screen.messages()[-1].startswith("warn") and "one more try" in screen.messages()[-1]
    assert [image.restart(), image.restart(), image.restart()] == ["3.0?", "2.0", "2.0"]
    assert "its kernel crashed" in screen.messages()[-1] and image.kept() == ["2.0"]

    image.write("run/kmspin-setup/network", "")
    image.write("proc/net/route", ROUTES)
    image.install(image.update("4.0"))
    image.write("proc/net/route", ROUTES.splitlines(True)[0])
    assert image.restart() == "4.0?" and not image.prove() and image.restart() == "2.0"
    assert "did not get onto the network" in image.last()["text"]
    image.write("proc/net/route", ROUTES)
    assert image.restart() == "4.0?" and image.prove()


def test_an_update_during_the_boot_waits_to_see_whether_the_network_comes_up(kmspin):
    image = Image(kmspin)
    image.write("run/kmspin-setup/network", "")
    image.write("proc/uptime", "20.5 9.1")
    update = image.update("2.0")
    network = threading.Timer(1.5, image.write, ["proc/net/route", ROUTES])
    network.start()
    image.install(update)
    network.join()
    state = json.loads((image.root / "var/lib/kmspin/systems/state.json").read_text())
    assert state["next"]["needs"]["network"]


@pytest.mark.parametrize("display", ["160x90", ""], ids=["TV on", "TV off"])
def test_the_real_player_passes_unless_it_is_missing_or_cannot_draw(kmspin, display):
    image = Image(kmspin)
    kmspin.write("card/kmspin.conf", "")
    image.install(update := image.update("2.0"))
    assert image.restart() == "2.0?" and not image.prove()
    assert "its player did not start" in image.last()["text"]
    with playing(kmspin, display=display):
        for env, passes in ((NO_GL, bool(display)), ({}, True)):
            with image.put_back_afterwards():
                image.restart()
                image.install(update, "by-hand")
                image.env = env
                assert image.restart() == "2.0?"
                assert (image.job("prove", 2, 30).returncode == 0) == passes
                status = kmspin.run("status").stdout + kmspin.run("report").stdout
    assert status.count("update 2.0 for pc (6b000001), with Debian's packages of 2027-01-02") == 2
    assert status.count("last update: The update to version 2.0 succeeded.") == 2
    assert "update 2.0 for pc" in kmspin.run("report").stdout  # with no player


def test_deleting_the_systems_folder_brings_the_factory_system_back(any_image, screen):
    upgrade(any_image, "2.0")
    any_image.write("boot/firmware/systems/holiday.jpg", "")
    shutil.rmtree(any_image.drive / "systems" / any_image.running["id"])
    assert any_image.restart() == "1.0" and "factory system runs" in screen.messages()[-1]
    assert [path.name for path in any_image.drive.glob("systems/*")] == ["holiday.jpg"]
    assert not list(any_image.systems.glob("*.squashfs"))


def test_too_little_space_is_found_before_anything_is_written(image, kmspin):
    disk = kmspin.write("disk", "40000000")
    image.env = {"LD_PRELOAD": str(BUILD / "fail.so"), "FAIL_DISK": disk}
    answer = image.install(image.update("2.0"))
    assert answer["code"] == "no_space" and "needs 9 MB more" in answer["text"]


@pytest.mark.unsanitized
@pytest.mark.parametrize("firmware, how", [("uefi", "cut"), ("pi", "cut"), ("uefi", "error")])
@pytest.mark.parametrize("step", ["install", "prove"])
def test_a_cut_or_an_error_at_any_write_leaves_a_whole_system(kmspin, screen, firmware, step, how):
    image, plan = Image(kmspin, firmware), kmspin.folder / "plan"
    upgrade(image, "2.0")
    update, outcomes = image.update("3.0"), set()
    if step == "prove":
        image.install(update)
        image.restart()
    for call in itertools.count(1):
        with image.put_back_afterwards():
            plan.write_text(f"{call} {how}\n")
            image.env = {"LD_PRELOAD": str(BUILD / "fail.so"), "FAIL_PLAN": str(plan)}
            image.install(update) if step == "install" else image.job("prove", 0, 0)
            image.env = {}
            outcomes.add(first := image.restart())
            if first == "2.0":
                assert image.install(update)["code"] == "waiting" and image.restart() == "3.0?"
            assert first == "3.0" or image.job("prove", 0, 0).returncode == 0
            assert image.restart() == "3.0" and image.kept() == ["3.0"]
            assert image.last()["state"] == "installed"
        if len(plan.read_text().splitlines()) <= call:
            break
    assert outcomes == {"2.0", "3.0?" if step == "install" else "3.0"}


def test_a_key_is_made_once_for_its_user_alone_and_is_checked(tmp_path):
    key = make_key(tmp_path / "new/key.pem")
    before = key.read_bytes()
    assert make_key(key).read_bytes() == before and key.stat().st_mode & 0o077 == 0
    key.write_text("not a key")
    done = subprocess.run([ROOT / "board/image/find-key.sh", key], capture_output=True, text=True)
    assert done.returncode == 1 and "not an Ed25519" in done.stderr


def test_a_release_names_its_files_and_gives_imager_their_sizes_and_digests(kmspin):
    for board in ("rpi4", "qemu"):
        for ending in (".img", ".img.xz", ".update", "-first-update.zip", "-packages.txt"):
            kmspin.write(f"build/{board}/kmspin{ending}", board + ending)
    for version in ("1.1", "1.2"):
        kmspin.write(f"build/arm64/kmspin-core_{version}_arm64.deb", version)
    words = ["out", "1.2", "https://example.com/a b/", "qemu rpi4", "arm64"]
    subprocess.run([ROOT / "board/image/gather-release.sh", *words], cwd=kmspin.folder, check=True)
    out = kmspin.folder / "out"
    checked = subprocess.check_output(["sha256sum", "-c", "SHA256SUMS"], cwd=out, text=True)
    assert checked.count(": OK") == len(list(out.iterdir())) - 1 == 10
    listed = json.loads((out / "imager.json").read_text())
    (image,), (device,) = listed["os_list"], listed["imager"]["devices"]
    assert image["url"] == "https://example.com/a b/kmspin-1.2-rpi4.img.xz"
    assert (device["name"], device["tags"]) == ("Raspberry Pi 4 and 400", image["devices"])
    for kind, content in (("extract", b"rpi4.img"), ("image_download", b"rpi4.img.xz")):
        assert image[f"{kind}_size"] == len(content)
        assert image[f"{kind}_sha256"] == hashlib.sha256(content).hexdigest()
