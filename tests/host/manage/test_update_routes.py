"""The ways by which an update reaches the installer: the API, a link, a stick and the drive."""
import shutil
import socket
import subprocess

import pytest

from program import BUILD, wait_for
from remote import PASSWORD, ControlRecorder, serving_page
from updates import Image, make_key
from web_server import make_certificate, web_server

LARGE = 2 << 20  # each of its files is larger than a socket's buffer


@pytest.fixture
def image(kmspin):
    """Name it before the shop, which copies the environment."""
    return Image(kmspin)


def status_at(time, **power):
    return {"clock": {"trusted": True, "time": f"2027-03-01 {time}"}, "power": power}


def test_the_api_installs_an_update_and_says_why_it_does_not(kmspin, remote):
    assert "package manager" in remote.ask("PUT", "update", "anything", status=501)
    ControlRecorder(kmspin, {"pid": 1})
    assert "system" not in remote.ask("GET", "status")
    image = Image(kmspin)
    forged = image.update("2.0", make_key(kmspin.folder / "other.pem"), size=12 << 20)
    with serving_page(kmspin) as page:
        assert page.send("PUT", "/api/update", image.update("2.0"), {}).status == 401
        assert "not signed" in page.ask("PUT", "update", forged, status=400)
        assert "older" in page.ask("PUT", "update", older := image.update("0.9"), status=409)
        assert page.ask("PUT", "update", older, query="?older=yes")["state"] == "waiting"
        assert page.ask("PUT", "update", image.update("2.0", size=LARGE))["state"] == "waiting"
        system = page.ask("GET", "status")["system"]
    assert (system["version"], system["packages"], system["factory"]) == ("1.0", "2027-01-02", True)
    assert (system["update"]["state"], system["update"]["version"]) == ("waiting", "2.0")
    assert image.kept() == ["2.0"] and image.restart() == "2.0?"


def test_a_system_on_trial_leaves_the_store_alone(image, shop, kmspin):
    shop.plug()
    image.install(image.update("2.0"))
    image.restart()

    def store():
        paths = (kmspin.folder / "store").rglob("*")
        return {path: path.lstat().st_mtime_ns for path in paths if "-seen" not in str(path)}

    before = store()
    kmspin.write("card/new.bmp", next((kmspin.folder / "stick").rglob("*.bmp")).read_bytes())
    shop.deliver("card-quickly", statuses=(1,))
    with shop.page() as page:
        assert page.files()
        assert "trying a new system" in page.ask("PUT", "shows/sale", status=503)
        assert store() == before
        image.trial_mark.unlink()
        page.ask("PUT", "shows/sale")


def test_a_link_is_installed_at_once_and_restarts_the_board_when_nobody_looks(kmspin):
    screen, image = ControlRecorder(kmspin, status_at("12:00")), Image(kmspin)
    certificate = make_certificate(kmspin.folder, "site")
    restarter = socket.socket(socket.AF_UNIX)
    restarter.bind(str(kmspin.folder / "run-restart"))
    restarter.listen()
    restarter.setblocking(False)
    kmspin.write("run/address-shown", "")
    env = {"SSL_CERT_FILE": str(certificate[0]), "no_proxy": "*", "RUNTIME_DIRECTORY": "run"}

    def outcome():
        return (now := page.ask("GET", "status")["updates"])["state"] != "checking" and now

    def look(status=None):
        screen.answer(status or status_at("03:30"))
        page.ask("POST", "updates/check")
        found = wait_for(outcome, "the look")
        try:
            restarter.accept()[0].close()
        except BlockingIOError:
            return found["problem"] or "stays"
        return "restarts"

    with web_server(certificate) as site:
        link = f"https://127.0.0.1:{site.server_port}/hunter2"
        kmspin.write("setup.conf", f"password = {PASSWORD}\nUpdates = {link}\r\n")
        site.body = image.update("0.9", size=LARGE)
        with serving_page(kmspin, env=env) as page:
            assert wait_for(outcome, "the first look")["state"] == "current" and look() == "stays"
            site.body = image.update("2.0", board="rpi4", size=LARGE)
            assert "for the board rpi4" in look() and "for the board rpi4" in look()
            assert site.answers == [200, 304, 200, 304]
            site.body, site.missing = (update := image.update("2.0", size=LARGE))[:-9], 9
            assert "broke off" in look() and image.kept() == []
            site.body, site.missing = update, 0
            assert look(status_at("02:59")) == "stays" and image.kept() == ["2.0"]
            assert look(status_at("03:30", cause="hours", on=True)) == "stays"
            assert look(status_at("05:00")) == "stays"
            assert look(status_at("19:00", cause="hours", on=False)) == "restarts"
            assert look() == "restarts" and "hunter2" not in page.log.read_text()


def test_a_stick_needs_its_password_and_may_hold_updates_for_several_boards(image, shop, kmspin):
    kmspin.write("stick/kmspin-pc (1).UPDATE", image.update("2.0", size=LARGE))
    kmspin.write("stick/kmspin-rpi4.update", image.update("2.0", board="rpi4"))
    kmspin.write("stick/._kmspin.update", "a Mac's side file")
    password = next((kmspin.folder / "stick").glob("Password*"))
    password.rename(kmspin.folder / "aside")
    assert "no password.txt" in shop.plug(statuses=(1,)) and image.kept() == []
    (kmspin.folder / "aside").rename(password)
    assert "The new show is on the board" in shop.plug()
    said = "\n".join(shop.screen.messages())
    assert "leave the stick in" in said and "starts at the next restart" in said
    shutil.rmtree(kmspin.folder / "stick/KMSPIN")
    assert "The stick can come out" in shop.plug()
    assert "rpi4" not in "".join(shop.screen.messages()) and image.restart() == "2.0?"


@pytest.mark.parametrize("cut, words", [(None, None), (-1, "kmspin.update was not installed")])
def test_an_update_on_the_drive_is_mentioned_only_while_it_matters(image, shop, kmspin, cut, words):
    kmspin.write("drive/kmspin.update", image.update("2.0")[:cut])

    def start():
        shop.screen.requests.clear()
        command = [BUILD / "kmspin-deliver", "updates", "drive"]
        subprocess.run(command, cwd=kmspin.folder, env=kmspin.env, check=True)
        return "".join(shop.screen.messages())

    assert (words or "starts at the next restart") in start()
    if not cut:
        assert [image.restart() for _ in range(5)] == ["2.0?", "1.0", "2.0?", "1.0", "1.0"]
        assert start() == "" and image.kept() == []


def test_an_update_in_the_kmspin_folder_or_on_a_vanishing_stick_gets_advice(image, shop, kmspin):
    update = image.update("2.0", size=LARGE)
    top = shop.make_stick("other", {"kmspin/kmspin.update": update})
    assert "put it beside the kmspin folder" in shop.plug(top, statuses=(1,))
    kmspin.write("stick/kmspin.update", update)
    shop.env["FAIL_READ"] = str(LARGE)
    assert "pulled out too soon" in shop.plug(statuses=(1,)) and image.kept() == []
    assert "cut short" not in "".join(shop.screen.messages()) and shop.showing() == "red card"
