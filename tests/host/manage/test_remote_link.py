"""kmspin-remote: content from a link, the heartbeat's status, the report, and confinement."""
import json
import shutil
import socket
import ssl
import subprocess
import time

import pytest
from PIL import Image

from containers import zipped
from pictures import encoded
from program import BUILD, wait_for
from remote import PASSWORD, ControlRecorder, serving_page
from web_server import make_certificate, web_server

RED, BLUE = (encoded(Image.new("RGB", (64, 64), colour), "png") for colour in ("red", "blue"))
HEALTHY = {"state": "showing", "content": {"state": "playing"}, "clock": {"trusted": True}}


@pytest.fixture
def site(kmspin):
    """The board trusts its certificate, and has its link."""
    certificate = make_certificate(kmspin.folder, "site")
    with web_server(certificate) as server:
        link = f"https://127.0.0.1:{server.server_port}/hunter2.zip"
        kmspin.write("setup.conf", f"password = {PASSWORD}\nsource = {link}  # head office")
        kmspin.write("card/old.png", RED)
        kmspin.env.update(SSL_CERT_FILE=str(certificate[0]), no_proxy="*")
        yield server


def outcome(page):
    def has_looked():
        source = page.ask("GET", "status")["source"]
        return source["state"] != "checking" and source

    return wait_for(has_looked, "the look")


def look_again(page):
    page.ask("POST", "source/check")
    return outcome(page)


def pictures(page):
    return [path for path, row in page.files().items() if row["kind"] == "picture"]


@pytest.mark.parametrize("store", [(), ("--deliveries", "store")], ids=["installed", "image"])
def test_each_new_zip_is_delivered_once_and_the_boards_own_settings_stay(kmspin, site, store):
    ControlRecorder(kmspin, HEALTHY)
    settings = "[scene]\nbackground = #ffffff\n[schedule]\nuntil = 2099-01-01\n"
    site.body = zipped({"a.png": BLUE, "sale/b.png": RED, "kmspin.conf": settings})
    with serving_page(kmspin, *store) as page:
        assert outcome(page)["state"] == "current" and pictures(page) == ["a.png", "sale/b.png"]
        page.ask("PATCH", "settings", {"display.rotate": 90})
        look_again(page)
    with serving_page(kmspin, *store) as page:
        outcome(page)
        assert site.answers == [200, 304, 304]
        site.body = zipped({"Kmspin/c.png": RED, "readme.txt": "", "password.txt": "x"})
        look_again(page)
        assert pictures(page) == ["c.png"]
        keys = page.ask("GET", "settings")["keys"]
        assert keys == {"display.rotate": "90", "scene.background": "#ffffff"}
        site.has_tags = False
        look_again(page)
        history = page.ask("GET", "history")
        assert [version["from"] for version in history[:-1]] == ["link", "link"]
        assert history[-1]["names"] == ["old.png"]
        said = page.log.read_text() + str(page.ask("GET", "status"))
    assert "hunter2" not in said + (kmspin.folder / "state/link").read_text()


@pytest.mark.parametrize("store", [(), ("--deliveries", "store")], ids=["installed", "image"])
def test_a_zip_of_one_folder_is_unwrapped_and_can_be_taken_again(kmspin, site, store):
    ControlRecorder(kmspin, HEALTHY)
    kmspin.write("card/kmspin.conf", "")
    site.body = zipped({"__MACOSX/._a": "", "Shop menus/a.png": BLUE, "Shop menus/b/a.png": RED})
    with serving_page(kmspin, *store) as page:
        outcome(page)
        assert list(page.files()) == ["a.png", "b/a.png", "kmspin.conf"]
        site.body = zipped({"a/a.png": RED, "b/a.png": RED, "kmspin.conf": "display.rotate = 90"})
        look_again(page)
        page.ask("POST", "history/1/restore")
        look_again(page)
        assert pictures(page) == ["old.png"]
        page.ask("POST", "source/check", query="?again=yes")
        outcome(page)
        assert pictures(page) == ["a/a.png", "b/a.png"]
        assert page.ask("GET", "settings")["keys"] == {"display.rotate": "90"}


def test_a_failure_keeps_the_old_show_says_why_and_backs_off(kmspin, site):
    ControlRecorder(kmspin, HEALTHY)
    site.status = 404
    with serving_page(kmspin, "--deliveries", "store") as page:
        first = outcome(page)
        assert first["state"] == "failed" and "error 404" in first["problem"]
        site.status = 302
        second = look_again(page)
        assert "not https" in second["problem"]
        assert [each["next"] - each["checked"] for each in (first, second)] == [30, 60]
        site.status, site.body, site.missing = 0, zipped({"a.png": BLUE}), 9
        assert "broke off" in look_again(page)["problem"]
        site.missing = 0
        for site.body, why in (
            (b"<html>Please log in</html>", "not a whole zip"),
            (zipped({"../a.png": BLUE}), "not a whole zip"),
            (zipped({"a.png": BLUE[:50]}), "nothing on it plays"),
            (zipped({"a.png": BLUE, "kmspin.conf": "object.pause = soon"}), "kmspin.conf:1"),
        ):
            for _ in range(2):
                source = look_again(page)
                assert why in source["problem"] and source["state"] == "refused"
            assert site.answers[-2:] == [200, 304] and pictures(page) == ["old.png"]
        site.body = zipped({"a.png": BLUE})
        assert look_again(page)["problem"] == "" and pictures(page) == ["a.png"]
    assert "hunter2" not in page.log.read_text() and not list(kmspin.folder.glob("store/.kmspin*"))


def test_nothing_is_fetched_without_a_trusted_clock_and_a_trusted_certificate(kmspin, site):
    player = ControlRecorder(kmspin, {**HEALTHY, "clock": {"trusted": False}})
    site.body = zipped({"a.png": BLUE})
    other = {"SSL_CERT_FILE": str(make_certificate(kmspin.folder, "other", "/CN=other")[0])}
    with serving_page(kmspin, env=other) as page:
        assert outcome(page)["state"] == "needs_clock"
        player.reply = b"ok " + json.dumps(HEALTHY).encode()
        assert "certificate cannot be trusted" in look_again(page)["problem"]
        assert site.answers == [] and pictures(page) == ["old.png"]


def test_the_heartbeat_carries_the_status_with_a_digest_of_the_content(kmspin):
    ControlRecorder(kmspin, {**HEALTHY, "version": "1.2.3", "messages": ["address"]})
    kmspin.write("sys/class/thermal/thermal_zone0/temp", "61500\n")
    certificate = make_certificate(kmspin.folder, "monitor")
    kmspin.env.update(SSL_CERT_FILE=str(certificate[0]))
    with web_server(certificate) as monitor:
        link = f"https://127.0.0.1:{monitor.server_port}/"
        setup = f"password = {PASSWORD}\nheartbeat = {link}\nHeartbeat status = on"
        kmspin.write("setup.conf", setup)
        for picture, settings in ((RED, ""), (RED, "display.rotate = 90"), (BLUE, "")):
            kmspin.write("card/a.png", picture)
            kmspin.write("card/kmspin.conf", settings)
            with serving_page(kmspin, env={"no_proxy": "*", "KMSPIN_SYSFS": "sys"}):
                pass
    first, same, other = (post["content"]["digest"] for post in monitor.posts)
    assert first == same != other and "messages" not in monitor.posts[0]
    assert (monitor.posts[0]["version"], monitor.posts[0]["temperature_c"]) == ("1.2.3", 61.5)


def test_the_report_is_given_and_only_the_service_can_ask_for_a_restart(kmspin):
    with serving_page(kmspin) as page:
        assert page.ask("GET", "report").startswith(b"== System\nkmspin ")
        assert "cannot be restarted" in page.ask("POST", "restart", status=501)
    kmspin.write("run/address-shown", "")
    with socket.socket(socket.AF_UNIX) as system:
        system.bind(str(kmspin.folder / "run-restart"))
        system.listen()
        with serving_page(kmspin, env={"RUNTIME_DIRECTORY": "run"}) as page:
            assert page.send("POST", "/api/restart", headers={}).status == 401
            system.setblocking(False)
            with pytest.raises(BlockingIOError):
                system.accept()
            page.ask("POST", "restart")
            system.accept()[0].close()


def test_a_certificate_that_lasts_too_long_is_renewed_with_the_same_key(kmspin):
    def serve_with(subject):
        files = make_certificate(kmspin.folder, "old", subject, days=9000)
        kmspin.write("state/key.pem", b"".join(path.read_bytes() for path in files))
        with serving_page(kmspin):
            show = ["openssl", "x509", "-noout", "-pubkey", "-enddate", "-in"]
            paths = (files[0], kmspin.folder / "state/key.pem")
            return [subprocess.check_output([*show, path], text=True).split("=") for path in paths]

    old, new = serve_with("/CN=kmspin")
    days = (ssl.cert_time_to_seconds(new[-1].strip()) - time.time()) / 86400
    assert old[:-1] == new[:-1] and 800 < days < 825
    old, new = serve_with("/CN=The owner's own")
    assert old == new


def test_a_decoder_reaches_neither_the_secrets_nor_a_socket_and_writes_nothing(kmspin):
    kmspin.write("card/a.png", RED)
    tries = {
        "picture": "cat card/a.png",
        "password": "cat setup.conf",
        "key": "cat state/key.pem",
        "memory": "head -c0 /proc/$PPID/mem",
        "write": "touch card/new",
        "remove": "rm card/a.png",
        "socket": "/usr/bin/python3 -c 'import socket; socket.socket()'",
    }
    script = 'case "$*" in *" -- catalog "*) exec $real "$@";; esac\n'
    for name, line in tries.items():
        script += f'{line} >/dev/null 2>&1 && can="$can {name}"\n'
    kmspin.replace_helper(script + 'echo "can$can" >&2; exit 1')
    kmspin.remote = [shutil.copy(BUILD / "kmspin-remote", kmspin.folder / "bin")]
    with serving_page(kmspin) as page:
        problem = page.files()["a.png"]["problem"]
    if "lacks Landlock" in page.log.read_text():
        pytest.skip("this kernel has no Landlock")
    assert problem == "can picture"
