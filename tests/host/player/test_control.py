"""The control socket and the self-test, with no display."""
import json
import os
import socket

import pytest

from pictures import photo
from program import meddle, wait_for


def raw_client(kmspin):
    client = socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)
    client.settimeout(30)
    client.connect(kmspin.env["KMSPIN_SOCKET"])
    return client


def test_with_no_service_the_commands_say_so(kmspin):
    for command in (["status"], ["reload"], ["screenshot", "a.png"]):
        assert "not running" in kmspin.run(*command, status=1).stderr


def test_a_waiting_service_gives_its_reason(kmspin):
    with kmspin.serving():
        assert "no-such-card" in kmspin.status()["reason"]
        assert "waiting" in kmspin.run("status").stdout
        assert "nothing is on screen" in kmspin.run("screenshot", "a.png", status=1).stderr
    assert not os.path.exists(kmspin.env["KMSPIN_SOCKET"])


def test_the_status_has_fields_for_what_its_sentences_say(kmspin):
    with kmspin.serving():
        status = kmspin.status()
        assert (status["state"], status["moving"]) == ("waiting", False)
        assert status["power"] == {"on": True, "cause": "no_hours"}
        kmspin.run("display", "off")
        assert kmspin.status()["power"] == {"on": False, "cause": "command"}
    with kmspin.serving("--set=schedule.daily=off"):
        status = kmspin.status()
    if "cannot be trusted" in status["schedule"]:  # which depends on this machine's clock
        assert status["power"] == {"on": True, "cause": "untrusted_clock"}
    else:
        assert status["power"] == {"on": False, "cause": "hours"}


def test_rude_clients_neither_block_it_nor_make_it_write_or_leak(kmspin):
    with kmspin.serving() as process:
        descriptors = len(os.listdir(f"/proc/{process.pid}/fd"))
        silent = []
        for _ in range(5):
            silent += [raw_client(kmspin) for _ in range(10)]
            assert kmspin.status()["state"] == "waiting"
        for garbage in (b"\0\xff%n" * 9000, b"screenshot planted.png", b"status\0x", b" "):
            with raw_client(kmspin) as client:
                socket.send_fds(client, [garbage], [0, 1])
                assert client.recv(70000).split()[0] in (b"ok", b"error")
        with raw_client(kmspin) as client:
            client.send(b"status")  # and leaves without reading
        for client in silent:
            client.close()
        kmspin.status()
        kmspin.status()
        assert len(os.listdir(f"/proc/{process.pid}/fd")) <= descriptors + 1
        assert not (kmspin.folder / "planted.png").exists()


def test_a_second_copy_does_not_take_the_socket_but_a_successor_does(kmspin):
    with kmspin.serving() as process:
        said = kmspin.run("--no-wait", "--set=display.device=none", status=1).stderr
        assert "another kmspin" in said and kmspin.status()["pid"] == process.pid
        process.kill()
    with kmspin.serving() as process:
        assert kmspin.status()["pid"] == process.pid
        with kmspin.serving() as second:
            wait_for(lambda: "another kmspin" in kmspin.log.read_text(), "the warning")
            process.kill()
            wait_for(lambda: kmspin.status().get("pid") == second.pid, "the second to take it")


def test_status_is_json_whatever_a_file_is_called(kmspin):
    kmspin.write("k.conf", b'object.texture = a"\xff\x1b.png')
    with kmspin.serving("-c", "k.conf"):
        assert 'a"??.png' in kmspin.run("reload", status=1).stderr
        assert 'a"??.png' in kmspin.status()["problems"][0]


@pytest.mark.parametrize(
    "words, check",
    [
        ("", "device"),
        ("no-egl", "egl"),
        ("", "hardware"),
        ("bad-shader", "shaders"),
        ("bad-pixels", "pixels"),
    ],
)
def test_each_check_of_the_selftest_can_fail_and_gives_advice(kmspin, words, check):
    def checks(env):
        done = kmspin.run("selftest", "--json", "--set=display.device=none", status=1, env=env)
        return {row["name"]: row for row in json.loads(done.stdout)["checks"]}

    failed = checks(meddle(words))[check]
    assert failed["result"] == "fail" and failed["try"] and failed["detail"]
    assert check == "device" or checks(meddle("hardware"))[check]["result"] == "pass"


def test_a_report_has_the_problems_and_none_of_the_secrets(kmspin):
    kmspin.write("card/broken.png", "")
    kmspin.save("card/good.png", photo(8, 8))
    kmspin.write(
        "card/kmspin.conf", f"[scene]\nqr = WIFI:S:shop;P:hunter2{'x' * 3000}\ncaption = hunter2\n"
    )
    with kmspin.serving("card"):
        assert "hunter2" in str(kmspin.loaded()["problems"])
        report = kmspin.run("report").stdout
    assert "card/broken.png" in report and "MemTotal" in report and "hunter2" not in report
    assert "not running" in kmspin.run("report").stdout
