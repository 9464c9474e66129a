"""kmspin-setup: the set-up files of a card, and messages for the screen."""
import hashlib
import json
import re
import subprocess

import pytest

from program import BUILD, ROOT
from remote import ControlRecorder

KEY = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIExample owner@laptop"


def set_up(kmspin, *words, status=0):
    done = subprocess.run(
        [BUILD / "kmspin-setup", *words],
        cwd=kmspin.folder,
        env=kmspin.env,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert done.returncode == status, done.stderr
    return done.stderr


def asked_for(kmspin, files):
    """What the units would find, and the problems."""
    for folder in ("drive", "out"):
        (kmspin.folder / folder).mkdir()
    for name, content in files.items():
        kmspin.write(f"drive/{name}", content)
    logged = set_up(kmspin, "read", "drive", "out")
    found = {
        path.name: path.read_text(errors="replace") for path in (kmspin.folder / "out").iterdir()
    }
    problems = found.pop("problems")
    assert all(line in logged for line in problems.splitlines())
    return found, problems


SHIPPED = (ROOT / "board/image/drive/setup.conf").read_text()


def test_the_shipped_file_asks_for_nothing(kmspin):
    assert asked_for(kmspin, {"setup.conf": SHIPPED}) == ({}, "")


def test_each_line_of_the_shipped_file_works_without_its_mark(kmspin):
    found, problems = asked_for(kmspin, {"setup.conf": re.sub(r"(?m)^#(?=\w)", "", SHIPPED)})
    assert {"serial", "report"} <= found.keys() and problems == ""


@pytest.mark.parametrize(
    "name, text",
    [
        ("setup.conf", "[debug]\nserial = on\nreport = on\n"),
        ("SETUP.CONF", "\ufeff[Debug]\r\n  Serial=ON  # why not\r\nREPORT : yes"),
        ("setup.conf.txt", 'debug.serial = "on"\rdebug.report\u00a0=\u00a0true'),
        ("Setup.conf.TXT", "[network]\nserial = on\nreport = 1"),
    ],
)
def test_setup_conf_as_people_save_it(kmspin, name, text):
    assert asked_for(kmspin, {name: text}) == ({"serial": "", "report": ""}, "")


@pytest.mark.parametrize(
    "line, advice",
    [
        ("hunter2", "cannot read this line"),
        ("hunter2 = on", "no such key"),
        ("[hunter2", "cannot read this line"),
        ("serial = hunter2", "debug.serial: write on or off"),
    ],
)
def test_a_mistake_is_named_by_its_line_and_never_quoted(kmspin, line, advice):
    found, problems = asked_for(kmspin, {"setup.conf": f"report = on\n{line}\n"})
    assert found == {"report": ""}
    assert "setup.conf:2: " in problems and advice in problems and "hunter2" not in problems


def test_names_and_passwords_stay_text(kmspin):
    text = '[network]\nWiFi = Cafe\u0301 #1; up\nwifi-password = " a\\b #2; ü "  # mine\n'
    text += "country = uk ; here\nname = Shop-2.local"
    found, problems = asked_for(kmspin, {"setup.conf": text})
    assert problems == "" and found["network"] == "shop-2" and "remote" not in found
    assert f"\tssid={'Café #1; up'.encode().hex()}\n" in found["wifi"]
    key = hashlib.pbkdf2_hmac("sha1", " a\\b #2; ü ".encode(), "Café #1; up".encode(), 4096, 32)
    assert f"\tpsk={key.hex()}\n" in found["wifi"] and "country=GB\n" in found["wifi"]


@pytest.mark.parametrize(
    "text, flags",
    [
        ("password = hunter2hunter2", {"network", "remote", "sticks"}),
        ("password = hunter2hunter2\nusb = off", {"network", "remote"}),
        ("usb = any\nname = shop", set()),
        ("wifi = open one", {"network", "wifi"}),
    ],
)
def test_what_each_key_turns_on(kmspin, text, flags):
    found, problems = asked_for(kmspin, {"setup.conf": text})
    assert (found.keys(), problems) == (flags, "")


@pytest.mark.parametrize(
    "text, advice",
    [
        ("password = hunter2", "8 to 255 characters"),
        ("wifi = shop\nwifi_password = hunter2", "8 to 63 characters"),
        ("wifi_password = hunter2hunter2", "needs the Wi-Fi's name"),
        ("wifi = " + "hunter2" * 5, "at most 32"),
        ("heartbeat = https://a.example/hunter2", "needs remote.password"),
        ("heartbeat = file:///hunter2", "starts with http"),
        ("name = hunter2 $(reboot)", "only the letters"),
        ("country = hunter2", "two letters"),
        ("country = \uff24\uff25", "two letters"),
    ],
)
def test_a_bad_value_turns_nothing_on(kmspin, text, advice):
    found, problems = asked_for(kmspin, {"setup.conf": text})
    assert found == {} and advice in problems and "hunter2" not in problems


@pytest.mark.parametrize("name", ["network-time.txt", "NETWORK-TIME.TXT.txt", "network-time"])
def test_the_file_that_asks_for_the_time(kmspin, name):
    assert asked_for(kmspin, {name: ""}) == ({"network": "kmspin"}, "")


def test_renamed_files_and_those_in_the_content_folder_ask_for_nothing(kmspin):
    files = {
        "authorized_keys.old": KEY,
        "kmspin/authorized_keys": KEY,
        "setup.conf.bak": "report=on",
    }
    assert asked_for(kmspin, files) == ({}, "")


@pytest.mark.parametrize("name", ["authorized_keys", "Authorized_Keys.txt", "authorized_keys.pub"])
def test_keys_as_people_save_them(kmspin, name):
    found = asked_for(kmspin, {name: f"\ufeff {KEY} \r\n\r\n# the other\r\n{KEY}2"})
    assert found == ({"authorized_keys": f"{KEY}\n{KEY}2\n", "network": "kmspin"}, "")


@pytest.mark.parametrize(
    "content, cause",
    [
        ("", "there is no key"),
        ("-----BEGIN OPENSSH PRIVATE KEY-----\nhunter2\n", "a private key"),
        ("---- BEGIN SSH2 PUBLIC KEY ----\nAAAAhunter2\n", ":1: this is not a public key"),
        (KEY.encode("utf-16"), "save it as UTF-8"),
    ],
)
def test_with_no_usable_key_ssh_stays_off_and_the_cause_is_named(kmspin, content, cause):
    found, problems = asked_for(kmspin, {"authorized_keys": content})
    assert found == {} and cause in problems and "hunter2" not in problems
    assert len(problems.splitlines()) == 1


def test_only_a_file_on_a_fat_drive_is_overwritten(kmspin):
    kmspin.write("report.txt", "mine" * 9000)
    assert "not on a FAT drive" in set_up(kmspin, "overwrite", "report.txt", status=1)
    assert (kmspin.folder / "report.txt").read_text() == "mine" * 9000
    assert "is missing" in set_up(kmspin, "overwrite", "other.txt", status=1)


def test_a_message_takes_the_place_of_the_last_on_its_topic(kmspin):
    with kmspin.serving():
        set_up(kmspin, "say", "copy", "9", "10%", "of <b>it</b>")
        set_up(kmspin, "warn", "other", "9", "Mind\tthe é")
        assert kmspin.status()["messages"] == ["10% of <b>it</b>", "Mind?the é"]
        set_up(kmspin, "say", "copy", "9", "Done")
        set_up(kmspin, "say", "other", "9")
        assert kmspin.status()["messages"] == ["Done"]
        for number in range(9):
            set_up(kmspin, "say", f"topic{number}", "9", "é" * 400 + str(number))
        assert len(kmspin.status()["messages"]) == 8
        assert "seconds from 1" in set_up(kmspin, "say", "copy", "soon", "Hi", status=1)


def test_a_clock_that_may_hold_the_local_time_is_questioned(kmspin):
    doubtful = {"needed": True, "trusted": True, "synchronised": False, "utc_offset_min": 60}
    player = ControlRecorder(kmspin)
    opposites = [(key, not value) for key, value in doubtful.items()]
    for key, value in [("time", "2027-03-01 14:03"), *opposites]:
        player.reply = b"ok " + json.dumps({"clock": {**doubtful, key: value}}).encode()
        subprocess.run([BUILD / "kmspin-setup", "question-clock"], env=kmspin.env, check=True)
    (message,) = player.messages()
    assert "it is now 2027-03-01 14:03" in message and "clock = utc" in message
