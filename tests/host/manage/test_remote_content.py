"""kmspin-remote: files, captions, order, undo, settings and the zip."""
import contextlib
import io
import os
import shutil
import tempfile
import zipfile

import numpy as np
import pytest
from PIL import Image

from containers import filled, pdf, zipped
from pictures import encoded, photo
from program import FACE_ON, ROOT, wait_for
from remote import PASSWORD, basic, on_disk, serving_page

RED, BLUE = (encoded(Image.new("RGB", (64, 64), colour), "png") for colour in ("red", "blue"))


def front_colour(kmspin):
    return kmspin.render(FACE_ON, "card", size=(32, 32))[16, 16].tolist()


def test_a_file_is_put_got_listed_and_deleted(kmspin, remote):
    name = '1 Café/50% <b>&"#?+.png'
    remote.ask("PUT", f"files/{name}", RED, status=201)
    remote.ask("PUT", f"files/{name}", BLUE, status=200)
    assert on_disk(kmspin) == [name] and front_colour(kmspin) == [0, 0, 255]
    assert remote.ask("GET", f"files/{name}") == BLUE
    row = remote.files()[name]
    assert (row["kind"], row["bytes"]) == ("picture", len(BLUE)) and "problem" not in row
    remote.ask("DELETE", f"files/{name}")
    assert on_disk(kmspin) == [] and "no file named" in remote.ask(
        "GET", f"files/{name}", status=404
    )


@pytest.mark.parametrize("method", ["GET", "PUT", "DELETE"])
def test_no_path_leaves_the_content(kmspin, remote, method):
    kmspin.write("outside/secret.txt", "mine")
    (kmspin.folder / "card/link").symlink_to("../outside")
    (kmspin.folder / "card/file.txt").symlink_to("../outside/secret.txt")
    paths = (
        "../outside/secret.txt %2e%2e%2foutside%2fsecret.txt a/../../setup.conf link/secret.txt "
        f"file.txt {kmspin.folder}/setup.conf ..%5csetup.conf a%00.png a%0a.png %ff.png %zz "
        f".hidden a//b a/ Setup.conf password.txt {'a' * 256} {'a/' * 17}b"
    )
    for path in [*paths.split(), ""]:
        assert remote.send(method, f"/api/files/{path}", b"x").status == 400, path
    assert (kmspin.folder / "outside/secret.txt").read_text() == "mine"
    assert (
        sorted(os.listdir(kmspin.folder / "card")) == ["file.txt", "link"] and remote.files() == {}
    )


def test_what_is_uploaded_never_runs_as_the_page(remote):
    for name in ("a.svg", "a.html"):
        remote.ask("PUT", f"files/{name}", "<svg><script>alert(1)</script></svg>")
        headers = remote.send("GET", f"/api/files/{name}").headers
        assert headers["Content-Type"] == "application/octet-stream"
        assert headers["Content-Disposition"] == "attachment"
        assert headers["X-Content-Type-Options"] == "nosniff"
        assert "sandbox" in headers.get_all("Content-Security-Policy")


def test_each_problem_is_with_its_file_and_goes_when_it_is_mended(kmspin, remote):
    files = {
        "cut.jpg": encoded(photo(300, 300), "jpeg")[:2000],
        "a: b/film.mp4": b"\0\0\0\x18ftypmp42",
        "cut.glb": b"glTF",
        "album.zip": zipped({"a.png": RED, "bad.mp4": b"\0\0\0\x18ftypmp42"}),
        "sale/kmspin.conf": b"[schedule]\nfrom = 2027-03-02\nuntil = 2027-03-01",
    }
    for name, content in {**files, "good.png": RED}.items():
        kmspin.write(f"card/{name}", content)
    problems = {path: row["problem"] for path, row in remote.files().items() if "problem" in row}
    assert sorted(problems) == sorted(files)
    assert "card/" not in str(problems)
    assert (
        "album.zip/bad.mp4" in problems["album.zip"]
        and "before it starts" in problems["sale/kmspin.conf"]
    )
    remote.ask("PUT", "files/cut.jpg", RED)
    assert "problem" not in remote.files()["cut.jpg"]


def test_thumbnails_come_from_the_helper_and_follow_their_file(remote):
    def colour_of(name):
        thumbnail = Image.open(io.BytesIO(remote.ask("GET", f"thumbnails/{name}")))
        assert thumbnail.width == thumbnail.height <= 384
        return np.argmax(thumbnail.convert("RGB").resize((1, 1)).getpixel((0, 0)))

    files = {
        "a.png": RED,
        "b.zip": zipped({"in/x.png": BLUE}),
        "c.pdf": pdf([filled((0, 255, 0))] * 2),
    }
    for name, content in files.items():
        remote.ask("PUT", f"files/{name}", content)
    assert [colour_of(name) for name in files] == [0, 2, 1]
    remote.ask("PUT", "files/a.png", BLUE)
    assert colour_of("a.png") == 2
    remote.ask("PUT", "files/a.png", "cut")
    remote.ask("GET", "thumbnails/a.png", status=404)


def test_an_upload_that_stops_leaves_the_old_file_and_nothing_else(kmspin, remote):
    remote.ask("PUT", "files/a.png", RED)
    with contextlib.closing(remote.connect()) as link:
        link.request("PUT", "/api/files/a.png", BLUE, {**basic(PASSWORD), "Content-Length": 9000})
        wait_for(lambda: len(on_disk(kmspin)) == 2, "the upload to begin")
        assert list(remote.files()) == ["a.png"]
    wait_for(lambda: on_disk(kmspin) == ["a.png"], "the part to go")
    assert remote.ask("GET", "files/a.png") == RED
    reply = remote.send("PUT", "/api/files/a.png", BLUE, {**basic(PASSWORD), "If-None-Match": "*"})
    assert reply.status == 412 and remote.ask("GET", "files/a.png") == RED


def test_limits_are_refused_before_the_bytes_are_sent(kmspin, remote):
    reply = remote.send(
        "PUT", "/api/files/a.zip", None, {**basic(PASSWORD), "Content-Length": 5 << 30}
    )
    assert reply.status == 413 and b"at most 4 GB" in reply.body
    assert "at most 1024 kB" in remote.ask("PATCH", "settings", " " * (2 << 20), status=413)
    remote.ask("PUT", "files/a.txt", "")
    assert "another name" in remote.ask("PUT", "files/a.txt/b.png", RED, status=409)
    for number in range(9999):
        os.link(kmspin.folder / "card/a.txt", kmspin.folder / f"card/{number}.txt")
    assert "limit of 10000 files" in remote.ask("PUT", "files/more.png", RED, status=507)
    remote.ask("PUT", "files/a.txt", "It can still be replaced.")


@pytest.mark.parametrize("state_disk", [None, "/dev/shm"])
def test_deleting_can_be_undone_even_after_a_restart(kmspin, state_disk):
    names = ["A.TXT", "a.png", "sale/b.png", "sale/in/c.png"]
    for name in names:
        kmspin.write(f"card/{name}", name)
    state = tempfile.mkdtemp(dir=state_disk or kmspin.folder)
    with serving_page(kmspin, "--state", state) as remote:
        first = remote.ask("DELETE", "files/a.png", query="?with=caption")["undo"]
        second = remote.ask("DELETE", "files/sale")["undo"]
        assert not list((kmspin.folder / "card").glob("[!.]*"))
    with serving_page(kmspin, "--state", state) as remote:
        remote.ask("PUT", "files/a.png", "newer")
        assert "another a.png" in remote.ask("POST", f"undo/{first}", status=409)
        remote.ask("DELETE", "files/a.png")
        for number in (first, second):
            remote.ask("POST", f"undo/{number}")
        assert [(kmspin.folder / "card" / name).read_text() for name in names] == names
        for gone in (first, "..", 0):
            remote.ask("POST", f"undo/{gone}", status=404)
    shutil.rmtree(state)


def test_a_caption_is_for_its_own_picture_alone(kmspin, remote):
    for name in ("tea.png", "two.png", "two.jpg", "caption.png", "password.png", "old.png"):
        remote.ask("PUT", f"files/{name}", RED)
    kmspin.write("card/OLD.txt.txt", "Stale")
    captions = {
        "tea.png": "Tea <b>\n2 €",
        "two.png": "PNG",
        "caption.png": "C",
        "password.png": "P",
        "old.png": "New",
    }
    for name, text in captions.items():
        remote.ask("PUT", f"captions/{name}", text)

    def shown():
        return {path: row["caption"] for path, row in remote.files().items() if row.get("caption")}

    assert shown() == captions and {"tea.txt", "OLD.txt.txt"} <= set(on_disk(kmspin))
    assert "caption.txt" not in on_disk(kmspin)
    for name in captions:
        remote.ask("PUT", f"captions/{name}", "")
    assert shown() == {}
    assert "2047 characters" in remote.ask("PUT", "captions/tea.png", "x" * 2048, status=400)


def test_a_new_order_plays_and_renames_nothing(kmspin, remote):
    for name, content in (("a.png", RED), ("b.png", BLUE)):
        remote.ask("PUT", f"files/{name}", content)
    assert front_colour(kmspin) == [255, 0, 0]
    remote.ask("PUT", "order", ["b.png", "gone.png"])
    assert front_colour(kmspin) == [0, 0, 255] and list(remote.files())[:2] == ["b.png", "a.png"]
    assert "no problems" in kmspin.run("check", "card").stdout
    for bad in (["a/b"], ["a\nb"], [1], {}, "["):
        remote.ask("PUT", "order", bad, status=400)


def test_an_order_file_as_people_type_it(kmspin):
    kmspin.write("card/a.png", RED)
    kmspin.write("card/Café.png", BLUE)
    kmspin.write("card/KMSPIN-ORDER.txt.txt", "\ufeff\r\n  CAFE\u0301 \r\na.png")
    assert front_colour(kmspin) == [0, 0, 255]


SETTINGS = (
    "\ufeff# mine\r\n[Display]\r\n  Rotate = 90   ; it hangs so\r\n#margin = 0\r\n\r\n"
    '[scene]\r\nqr = "a" # link\r\nnonsense\r\n[schedule]\r\nmon-sat = 9am-6pm\r\n'
    "25.12.2027 = off\r\n[display HDMI-A-2]\r\nrotate = 180\r\n"
)


@pytest.mark.parametrize(
    "changes, old, new",
    [
        ({"display.rotate": 270}, "= 90 ", "= 270 "),
        ({"display.rotate": ""}, "  Rotate = 90   ;", ";"),
        ({"display.margin": "2,5"}, "#margin = 0\r\n", "#margin = 0\r\nmargin = 2,5\r\n"),
        ({"scene.qr": "https://a.example/#b;c"}, '"a"', '"https://a.example/#b;c"'),
        ({"schedule.sun": "off"}, "2027 = off\r\n", "2027 = off\r\nsun = off\r\n"),
        ({"schedule.25.12.2027": None}, "25.12.2027 = off\r\n", ""),
        ({"input.touch": "off"}, "180\r\n", "180\r\n[input]\r\ntouch = off\r\n"),
    ],
)
def test_a_setting_changes_and_the_rest_of_the_file_stays(kmspin, remote, changes, old, new):
    kmspin.write("card/kmspin.conf", SETTINGS)
    remote.ask("PATCH", "settings", changes)
    assert (kmspin.folder / "card/kmspin.conf").read_bytes().decode() == SETTINGS.replace(old, new)


def test_settings_are_read_as_kmspin_reads_them_and_mistakes_are_refused(kmspin, remote):
    kmspin.write("card/kmspin.conf", SETTINGS)
    found = remote.ask("GET", "settings")
    assert (found["keys"]["display.rotate"], found["keys"]["scene.qr"]) == ("90", "a")
    assert found["hours"] == ["09:00-18:00"] * 6 + ["00:00-24:00"] and len(found["problems"]) == 1
    assert "write 0, 90" in remote.ask("PATCH", "settings", {"display.rotate": 45}, status=400)
    for bad in (
        {"scene.qr": "a\n[object]\nmodel = x"},
        {"scene.qr = a\nx": "b"},
        {"schedule.mon": "9-5"},
        {"display.rotat": "90"},
        {"rotate": "90"},
        {"scene.qr": ["a"]},
        [],
        b'{"scene.qr": "\xff"}',
    ):
        remote.ask("PATCH", "settings", bad, status=400)
    assert (kmspin.folder / "card/kmspin.conf").read_bytes().decode() == SETTINGS


def test_the_shipped_settings_keep_every_line(kmspin, remote):
    shipped = (ROOT / "data/kmspin.conf").read_text()
    kmspin.write("card/kmspin.conf", shipped)
    remote.ask("PATCH", "settings", {"light.color": "#ff0000"})
    before, after = shipped.split("[light]")
    expected = (
        before
        + "[light]"
        + after.replace("#color = #ffffff\n", "#color = #ffffff\ncolor = #ff0000\n")
    )
    assert (kmspin.folder / "card/kmspin.conf").read_text() == expected


def test_a_show_with_dates_plays_only_then(kmspin, remote):
    remote.ask("PUT", "shows/Sale")
    remote.ask(
        "PATCH", "settings/Sale", {"schedule.from": "2027-03-01", "schedule.until": "2027-03-14"}
    )
    remote.ask("PUT", "files/Sale/a.png", BLUE)
    (show,) = remote.ask("GET", "shows")
    assert show["path"] == "Sale" and "from 2027-03-01 until 2027-03-14" in show["when"]
    for date, plays in (("2027-03-14T23:00", True), ("2027-03-15T01:00", False)):
        assert (kmspin.render(FACE_ON, "card", f"--date={date}")[120, 160, 2] == 255) == plays
    assert "before it starts" in remote.ask(
        "PATCH", "settings/Sale", {"schedule.until": "2027-01-01"}, status=400
    )
    assert "whole screen" in remote.ask(
        "PATCH", "settings/Sale", {"display.rotate": 90}, status=400
    )


def test_everything_comes_as_one_zip_without_the_secrets(kmspin):
    files = {"写真.png": RED, "sale/big.bin": os.urandom(300000), "empty.txt": b""}
    for name, content in {**files, "setup.conf": "password = hunter2", ".git/x": "y"}.items():
        kmspin.write(f"card/{name}", content)
    kmspin.write("main.conf", "# settings")
    with serving_page(kmspin, "--settings", "main.conf") as remote:
        archive = zipfile.ZipFile(io.BytesIO(remote.ask("GET", "content.zip")))
    found = {name.removeprefix("kmspin/"): archive.read(name) for name in archive.namelist()}
    assert found == {**files, "kmspin.conf": b"# settings"}


def test_a_caption_an_order_or_settings_cannot_tip_the_content_over_its_limit(kmspin, remote):
    remote.ask("PUT", "files/a.png", RED)
    undo = remote.ask("DELETE", "files/a.png")["undo"]
    remote.ask("PUT", "files/b.png", RED)
    for number in range(9999):
        os.link(kmspin.folder / "card/b.png", kmspin.folder / f"card/{number}.png")
    for request in (
        ("PUT", "captions/b.png", "One more"),
        ("PUT", "order", ["b.png"]),
        ("PATCH", "settings", {"display.rotate": 90}),
        ("POST", f"undo/{undo}", None),
    ):
        assert "limit of 10000 files" in remote.ask(*request, status=507)


def test_a_drawing_is_imported_again_only_when_a_file_that_it_uses_changes(kmspin, remote):
    def imported():
        """Each import writes its thumbnail anew."""
        stamps = {name: row.get("thumbnail") for name, row in remote.files().items()}
        files = (kmspin.folder / "state/thumbnails").iterdir()
        return stamps["link.svg"], {(path.name, path.stat().st_mtime_ns) for path in files}

    drawing = '<svg viewBox="0 0 1 1"><{} width="1" height="1"/></svg>'
    remote.ask("PUT", "files/plain.svg", drawing.format("rect"))
    remote.ask("PUT", "files/link.svg", drawing.format('image href="a.png"'))
    assert "a.png" in remote.files()["link.svg"]["problem"]
    remote.ask("PUT", "files/a.png", RED)
    stamp, thumbnails = imported()
    assert len(thumbnails) == 3
    remote.ask("PUT", "captions/a.png", "Red")
    remote.ask("PUT", "files/b.png", BLUE)
    assert imported()[0] == stamp and imported()[1] > thumbnails
    remote.ask("PUT", "files/a.png", BLUE)
    assert imported()[0] != stamp and len(imported()[1] & thumbnails) == 2
