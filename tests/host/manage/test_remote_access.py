"""kmspin-remote: who gets in, what other sites can do, and clients that misbehave."""
import contextlib
import http.server
import io
import json
import socket
import subprocess
import threading
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image

from program import BUILD, FACE_ON, as_arguments, wait_for
from remote import PASSWORD, TRUSTING, ControlRecorder, basic, playing, remote_command, serving_page

CHANGES = [("PUT", "/api/files/a.txt"), ("PATCH", "/api/settings"), ("POST", "/api/display/off")]
READS = ["status", "screenshot", "files", "files/a.txt", "settings", "content.zip", "nonsense"]


@pytest.mark.parametrize(
    "text, why",
    [
        (None, "cannot open it"),
        ("#password = hunter2hunter2", "until there is a password"),
        ("[remote]\npassword = hunter2", "8 to 255 characters"),
        ("[remote]\npassword = h\u00fc\u00f1t\u00e9r2", "8 to 255 characters"),
        ("[network]\npassword = hunter2hunter2", "write wifi_password"),
        (b"password = hunter2 caf\xe9", "save the file as UTF-8"),
    ],
)
def test_with_no_good_password_nothing_listens(kmspin, text, why):
    if text:
        kmspin.write("setup.conf", text)
    done = subprocess.run(
        remote_command(kmspin),
        cwd=kmspin.folder,
        env=kmspin.env,
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert done.returncode == 2 and why in done.stderr and "hunter2" not in done.stderr
    assert not (kmspin.folder / "state").exists()


def test_only_the_page_itself_is_served_without_the_password(kmspin):
    kmspin.write("card/a.txt", "mine")
    with serving_page(kmspin) as remote:
        assert b"Log in" in remote.send("GET", "/", headers={}).body
        for method, url in CHANGES + [("GET", f"/api/{path}") for path in READS]:
            reply = remote.send(method, url, b"{}", headers={})
            assert reply.status == 401 and "Basic" in reply.headers["WWW-Authenticate"]
        decomposed = unicodedata.normalize("NFD", PASSWORD)
        assert remote.send("GET", "/api/files/a.txt", headers=basic(decomposed)).body == b"mine"
        for wrong in ("", PASSWORD[:-1], PASSWORD + "x", PASSWORD + "\0x", PASSWORD.upper()):
            assert remote.send("GET", "/api/files", headers=basic(wrong)).status == 401
    assert "caf" not in remote.log.read_text()


def test_wrong_passwords_are_rate_limited_for_their_own_address_alone(kmspin):
    with serving_page(kmspin) as remote:
        replies = [
            remote.send("GET", "/api/files", headers=basic(n), source="127.0.0.2")
            for n in range(12)
        ]
        assert [reply.status for reply in replies] == [401] * 10 + [429] * 2
        assert 0 < int(replies[-1].headers["Retry-After"]) <= 30
        assert remote.send("GET", "/api/files", source="127.0.0.2").status == 429
        log_in = json.dumps({"password": PASSWORD})
        assert remote.send("POST", "/api/session", log_in, {}, source="127.0.0.2").status == 429
        assert remote.ask("GET", "files") == []


def test_it_speaks_only_https_with_a_private_key_that_lasts(kmspin):
    with serving_page(kmspin) as remote:
        with socket.create_connection(("127.0.0.1", remote.port)) as plain:
            plain.sendall(b"GET / HTTP/1.0\r\n\r\n")
            with contextlib.suppress(ConnectionError):
                assert not plain.recv(100).startswith(b"HTTP")
    assert (kmspin.folder / "state/key.pem").stat().st_mode & 0o077 == 0
    with serving_page(kmspin) as again:
        fetch = ["curl", "-fsk", "--noproxy", "*", again.origin, "--pinnedpubkey"]
        assert b"Log in" in subprocess.check_output([*fetch, remote.pin])
    (kmspin.folder / "state/key.pem").unlink()
    with serving_page(kmspin) as other:
        assert other.pin != remote.pin


def test_a_cookie_works_only_from_the_pages_own_site_and_until_logging_out(kmspin):
    with serving_page(kmspin) as remote:
        log_in = json.dumps({"password": PASSWORD + " "})
        own, foreign = {"Origin": remote.origin}, {"Origin": "https://other.example"}
        assert remote.send("POST", "/api/session", log_in, foreign).status == 403
        cookie, *rules = (
            remote.send("POST", "/api/session", log_in, own).headers["Set-Cookie"].split("; ")
        )
        assert {"Secure", "HttpOnly", "SameSite=Strict"} <= set(rules)

        for proof in ({"Cookie": cookie}, basic(PASSWORD)):
            for site in (foreign, {"Origin": "null"}, {"Sec-Fetch-Site": "same-site"}):
                for method, url in CHANGES + [("GET", "/api/files")]:
                    assert remote.send(method, url, b"{}", {**proof, **site}).status == 403
        assert remote.send(*CHANGES[0], b"", {"Cookie": cookie}).status == 403
        assert remote.ask("GET", "files") == []
        assert remote.send(*CHANGES[0], b"", {"Cookie": cookie, **own}).status == 201

        remote.send("DELETE", "/api/session", headers={"Cookie": cookie, **own})
        reply = remote.send(
            "GET", "/api/files", headers={"Cookie": cookie, "Sec-Fetch-Site": "same-origin"}
        )
        assert reply.status == 401 and "WWW-Authenticate" not in reply.headers


def test_silent_and_slow_clients_starve_nobody_and_do_not_stop_an_upload(kmspin):
    with serving_page(kmspin) as remote, contextlib.ExitStack() as open_links:
        upload = open_links.enter_context(contextlib.closing(remote.connect()))
        upload.request("PUT", "/api/files/a.txt", b"half", {**basic(PASSWORD), "Content-Length": 8})
        wait_for(lambda: list((kmspin.folder / "card").iterdir()), "the upload to begin")
        for number in range(500):
            link = open_links.enter_context(socket.create_connection(("127.0.0.1", remote.port)))
            if number % 10 == 0:
                open_links.enter_context(TRUSTING.wrap_socket(link)).sendall(
                    b"GET / HTTP/1.1\r\nHo"
                )
        assert remote.ask("GET", "files") == []
        upload.send(b"more")
        assert upload.getresponse().status == 201


def test_fifty_clients_at_once_each_get_their_own_answers(kmspin):
    def work(number):
        text = f"{number} ".encode() * 30000
        remote.ask("PUT", f"files/show {number % 3}/{number}.txt", text)
        remote.ask("PUT", "files/shared.txt", text)
        remote.ask("PATCH", "settings", {f"schedule.{2030 + number}-01-01": "off"})
        assert len(set(remote.ask("GET", "files/shared.txt").split())) == 1
        assert remote.ask("GET", f"files/show {number % 3}/{number}.txt") == text

    with serving_page(kmspin) as remote, ThreadPoolExecutor(50) as clients:
        list(clients.map(work, range(50)))
        assert len(remote.files()) == 52 and len(remote.ask("GET", "settings")["keys"]) == 50


def test_the_screens_commands_are_passed_on(kmspin):
    with serving_page(kmspin) as remote:
        assert "not running" in remote.ask("GET", "status", status=503)
        with kmspin.serving():
            assert remote.ask("GET", "status")["state"] == "waiting"
            assert remote.ask("POST", "display/off")["power"] == {"on": False, "cause": "command"}
            assert "on, off or auto" in remote.ask("POST", "display/off\nreload", status=400)
            assert "nothing is on screen" in remote.ask("GET", "screenshot", status=503)
            shown = wait_for(lambda: kmspin.status()["messages"], "the address")
            assert shown == [f"To change the pictures, open {remote.origin}"]


def test_a_screenshot_shows_what_is_playing(kmspin):
    kmspin.save("card/a.png", Image.new("RGB", (8, 8), "lime"))
    with playing(kmspin, *as_arguments(FACE_ON)), serving_page(kmspin) as remote:
        shot = Image.open(io.BytesIO(remote.ask("GET", "screenshot"))).convert("RGB")
    assert shot.size == (160, 90) and shot.getpixel((80, 80)) == (0, 255, 0)


def heartbeat_is_called(kmspin):
    """kmspin-remote always checks the picture once, before it obeys a signal to stop."""
    calls = []

    class Monitor(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            calls.append(self.path)
            self.send_error(404)

    with http.server.HTTPServer(("127.0.0.1", 0), Monitor) as monitor:
        threading.Thread(target=monitor.serve_forever, args=[0.05], daemon=True).start()
        link = f"http://127.0.0.1:{monitor.server_port}/hunter2?a=1;b"
        kmspin.write("setup.conf", f"password = {PASSWORD}\nheartbeat = {link}  # mine")
        with serving_page(kmspin, env={"no_proxy": "*"}) as remote:
            pass
        monitor.shutdown()
    said = remote.log.read_text()
    assert calls in ([], ["/hunter2?a=1;b"])
    assert ("remote.heartbeat: HTTP" in said) == bool(calls) and "hunter2" not in said
    return bool(calls)


def test_the_heartbeat_is_called_only_while_the_screen_is_healthy(kmspin):
    def reload_to(state):
        kmspin.run("reload", status=None)
        wait_for(lambda: kmspin.loaded()["content"]["state"] == state, state)

    kmspin.save("card/sale/a.png", Image.new("RGB", (8, 8)))
    with playing(kmspin, display=""):
        assert not heartbeat_is_called(kmspin)
    with playing(kmspin):
        assert heartbeat_is_called(kmspin)
        kmspin.write("card/sale/kmspin.conf", "schedule.daily = off")
        reload_to("nothing_due")
        assert heartbeat_is_called(kmspin)
        kmspin.write("card/sale/kmspin.conf", "")
        kmspin.write("card/sale/a.png", "cut")
        reload_to("broken")
        assert not heartbeat_is_called(kmspin)
        kmspin.run("display", "off")
        assert heartbeat_is_called(kmspin)


def test_the_heartbeat_is_not_called_if_a_moving_picture_gets_no_new_frame(kmspin):
    kmspin.save("card/a.png", Image.new("RGB", (8, 8)))
    with playing(kmspin, "--set=material.shading=blinn"):
        status = wait_for(lambda: (now := kmspin.status())["moving"] and now, "movement")
        assert heartbeat_is_called(kmspin)
    # The next check is minutes away. So replay the status with no frame since the start.
    status["displays"][0]["frames"] = 0
    recorder = ControlRecorder(kmspin, status)
    assert not heartbeat_is_called(kmspin) and "status" in recorder.requests


def test_it_links_no_decoder_and_kmspin_no_network_library():
    def linked(name):
        return subprocess.check_output(["readelf", "-d", BUILD / name], text=True)

    assert not any(name in linked("kmspin-remote") for name in ("rsvg", "jpeg", "EGL", "libdrm"))
    assert not any(name in linked("kmspin") for name in ("curl", "gnutls", "httpd"))
