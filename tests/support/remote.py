"""Running kmspin-remote on the loopback interface, sending it requests, and giving it a player."""
import base64
import contextlib
import http.client
import json
import os
import re
import socket
import ssl
import subprocess
import threading
from urllib.parse import quote

from program import BUILD, wait_for

PASSWORD = "caf\u00e9 #1; open"
TRUSTING = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
TRUSTING.check_hostname, TRUSTING.verify_mode = False, ssl.CERT_NONE


def basic(password):
    return {"Authorization": "Basic " + base64.b64encode(f"anyone:{password}".encode()).decode()}


class Client:
    def __init__(self, port, patience_s=120):
        self.port, self.origin, self.patience_s = port, f"https://127.0.0.1:{port}", patience_s

    def connect(self, source="127.0.0.1"):
        return http.client.HTTPSConnection(
            "127.0.0.1",
            self.port,
            context=TRUSTING,
            timeout=self.patience_s,
            source_address=(source, 0),
        )

    def send(self, method, url, body=None, headers=None, source="127.0.0.1"):
        """Sends the URL without encoding it. The password goes along unless headers are given."""
        with contextlib.closing(self.connect(source)) as link:
            link.request(method, url, body, basic(PASSWORD) if headers is None else headers)
            reply = link.getresponse()
            reply.body = reply.read()
        return reply

    def ask(self, method, path, body=None, status=None, query=""):
        """Returns the JSON, the bytes, or the text of an error."""
        body = json.dumps(body) if isinstance(body, (dict, list)) else body
        body = body.encode() if isinstance(body, str) else body
        reply = self.send(method, f"/api/{quote(path)}{query}", body)
        assert reply.status == status if status else reply.status in (200, 201), reply.body
        is_json = reply.headers["Content-Type"] == "application/json"
        return (
            json.loads(reply.body)["error"]
            if reply.status >= 400
            else (json.loads(reply.body) if is_json else reply.body)
        )

    def wait_for_answer(self, seconds):
        def answers():
            with contextlib.suppress(OSError, http.client.HTTPException):
                return self.send("GET", "/api/status").status == 200

        wait_for(answers, "the page", seconds)

    def files(self, seconds=60):
        """The list of files by path, once every file has been checked."""

        def checked():
            rows = self.ask("GET", "files")
            return not any("checking" in row for row in rows) and [rows]

        return {row["path"]: row for row in wait_for(checked, "the check", seconds)[0]}


def on_disk(kmspin):
    card = kmspin.folder / "card"
    return sorted(str(path.relative_to(card)) for path in card.rglob("*") if path.is_file())


def remote_command(kmspin, *more):
    words = "--setup setup.conf --content card --state state --listen 127.0.0.1:0"
    return [*kmspin.remote, *words.split(), *more]


@contextlib.contextmanager
def serving_page(kmspin, *more, env=None, statuses=(0,)):
    if not (kmspin.folder / "setup.conf").exists():
        kmspin.write("setup.conf", f"\ufeff[remote]\r\npassword = {PASSWORD}\r\n")
    log = kmspin.folder / ".remote.log"
    with log.open("w") as file, subprocess.Popen(
        remote_command(kmspin, *more),
        cwd=kmspin.folder,
        env={**kmspin.env, **(env or {})},
        stderr=file,
    ) as process:
        try:
            found = wait_for(
                lambda: re.search(r"key is (\S+)\n.*127.0.0.1:(\d+)\n", log.read_text())
                or process.poll() is not None,
                "kmspin-remote",
            )
            assert found is not True, log.read_text()
            client = Client(int(found[2]))
            client.process, client.log, client.pin = process, log, found[1]
            yield client
        finally:
            process.terminate()
    assert process.returncode in statuses, log.read_text()


@contextlib.contextmanager
def playing(kmspin, *arguments, display="160x90", folder=BUILD):
    """Runs the real player on the card's folder, with a simulated display of that size. With an
    empty size, no display is plugged in. Gives the status once the content has loaded."""
    command = [folder / "kmspin-simulated", "-c", os.devnull, "--set=content.path=card"]
    command += [f"--set=display.mode={display}", *arguments] if display else arguments
    with kmspin.log.open("w") as log, subprocess.Popen(
        command,
        cwd=kmspin.folder,
        env={**kmspin.env, "SIMULATED_DISPLAY": display},
        stdin=subprocess.DEVNULL,
        stderr=log,
    ) as process:
        try:
            wait_for(
                lambda: process.poll() is not None
                or kmspin.status().get("state", "starting") != "starting",
                "the player",
            )
            assert process.poll() is None, kmspin.log.read_text()
            yield kmspin.loaded()
        finally:
            process.terminate()
    assert process.returncode == 0, kmspin.log.read_text()


class ControlRecorder:
    """Listens on the control socket in place of the player, and gives every request one reply."""

    def __init__(self, kmspin, reply=None):
        self.requests = []
        self.answer(reply or {})
        self.server = socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        self.server.bind(kmspin.env["KMSPIN_SOCKET"])
        self.server.listen()
        threading.Thread(target=self.serve, daemon=True).start()

    def answer(self, reply):
        self.reply = b"ok " + json.dumps(reply).encode()

    def serve(self):
        while True:
            with self.server.accept()[0] as client, contextlib.suppress(OSError):
                self.requests.append(client.recv(4096).decode(errors="replace").strip())
                client.send(self.reply)

    def messages(self):
        """The requests that put a message on the screen."""
        return [request for request in self.requests if request.startswith(("say", "warn", "link"))]
