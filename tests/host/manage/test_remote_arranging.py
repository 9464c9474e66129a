"""kmspin-remote: moving, ordering, uploads that carry on, and changes from two clients."""
import contextlib
import http.client
import json
import os
import re
import signal
import time

import pytest
from PIL import Image

from models import cube, obj
from pictures import encoded
from program import wait_for
from remote import PASSWORD, basic, on_disk, playing, serving_page

RED = encoded(Image.new("RGB", (64, 64), "red"), "png")


def pictures(remote):
    return [path for path, row in remote.files().items() if row["kind"] == "picture"]


def write_pictures(kmspin, *names):
    for name in names:
        kmspin.write(f"card/{name}", RED)


def write_model(kmspin, name, library):
    positions, normals, texels, triangles = cube()
    kmspin.write(f"card/{name}", obj(positions, triangles, normals, texels, library))
    kmspin.write(f"card/{library}", "newmtl paint\nmap_Kd textures/wood.png\n")
    kmspin.write("card/textures/wood.png", RED)


def move(remote, source, target, status=200):
    return remote.ask("POST", "move", {"from": source, "to": target}, status)


def test_a_moved_file_takes_its_caption_and_its_sidecars_and_no_other_caption(kmspin, remote):
    write_pictures(kmspin, "a.png", "sale/b.jpg")
    for name, text in {"a.txt": "Mine", "a.png.json": "{}", "sale/b.txt": "Theirs"}.items():
        kmspin.write(f"card/{name}", text)
    move(remote, "a.png", "sale/b.png")
    rows = remote.files()
    assert (rows["sale/b.png"]["caption"], rows["sale/b.jpg"]["caption"]) == ("Mine", "Theirs")
    assert [name for name in on_disk(kmspin) if not name.endswith(".txt")] == [
        "sale/b.jpg",
        "sale/b.png",
        "sale/b.png.json",
    ]
    move(remote, "sale/b.png", "sale/b.webp")
    assert remote.files()["sale/b.webp"]["caption"] == "Mine"


def test_a_move_that_is_refused_changes_nothing(kmspin, remote):
    write_pictures(kmspin, "a.png", "sale/a.png", "sale/deep/b.png")
    kmspin.write("card/a.txt", "Mine")
    kmspin.write("card/sale/c.png.txt", "In the way")
    before = on_disk(kmspin)
    assert "already" in move(remote, "a.png", "sale/a.png", 409)
    assert "already" in move(remote, "a.png", "sale/c.png", 409)
    assert "nothing named gone" in move(remote, "a.png", "gone/a.png", 404)
    assert "nothing named b.png" in move(remote, "b.png", "c.png", 404)
    assert "into itself" in move(remote, "sale", "sale/deep/sale", 400)
    for name in ("../a.png", "", "/tmp/a.png", ".hidden", "setup.conf"):
        move(remote, "a.png", name, 400)
        move(remote, name, "z.png", 400)
    move(remote, "a.png", "a.png")
    assert on_disk(kmspin) == before


def test_a_model_moves_with_its_textures_unless_it_shares_them(kmspin, remote):
    write_model(kmspin, "chair.obj", "chair.mtl")
    write_model(kmspin, "table.obj", "table.mtl")
    remote.ask("PUT", "shows/shop")
    assert remote.files()["textures/wood.png"]["used_by"] in ("chair.obj", "table.obj")
    assert "shares files" in move(remote, "chair.obj", "shop/chair.obj", 409)
    assert "has to stay" in move(remote, "textures/wood.png", "shop/wood.png", 409)
    remote.ask("DELETE", "files/table.obj")
    move(remote, "chair.obj", "shop/chair.obj")
    assert on_disk(kmspin) == ["shop/chair.mtl", "shop/chair.obj", "shop/textures/wood.png"]
    assert pictures(remote) == [] and "problem" not in remote.files()["shop/chair.obj"]


def test_a_renamed_show_keeps_its_place_its_dates_and_its_deleted_files(kmspin, remote):
    write_pictures(kmspin, "a/1.png", "a/2.png", "b/1.png")
    kmspin.write("card/a/kmspin.conf", "[schedule]\nuntil = 2099-01-01\n")
    undo = remote.ask("DELETE", "files/a/1.png")["undo"]
    move(remote, "a", "z")
    assert [entry["path"] for entry in remote.ask("GET", "trash")] == ["z/1.png"]
    remote.ask("POST", f"undo/{undo}")
    assert pictures(remote) == ["z/1.png", "z/2.png", "b/1.png"]
    assert remote.ask("GET", "settings/z")["schedule"]["until"] == "2099-01-01"
    assert not any("problem" in row for row in remote.files().values())


def test_a_move_on_an_image_leaves_the_first_version_as_it_came(shop):
    with shop.page() as page:
        page.ask("PUT", "shows/sale")
        move(page, "a.bmp", "sale/b.bmp")
        assert pictures(page) == ["sale/b.bmp"]
        names = [version["names"] for version in page.ask("GET", "history")]
        assert names == [["sale/b.bmp"], ["a.bmp"]]
        for number in (1, 2):
            assert page.ask("GET", f"history/{number}/thumbnail").startswith(b"RIFF")


@pytest.mark.parametrize(
    "method, body",
    [("PATCH", {"names": ["d.png"], "before": "a.png"}), ("PUT", ["d.png", "a.png", "c.png"])],
)
def test_a_deleted_file_comes_back_in_its_place_after_a_change_of_order(
    kmspin, remote, method, body
):
    write_pictures(kmspin, "a.png", "b.png", "c.png", "d.png")
    undo = remote.ask("DELETE", "files/b.png")["undo"]
    remote.ask(method, "order", body)
    remote.ask("POST", f"undo/{undo}")
    assert pictures(remote) == ["d.png", "a.png", "b.png", "c.png"]
    assert not any("problem" in row for row in remote.files().values())


def test_moves_in_the_order_add_up_and_may_be_repeated(kmspin, remote):
    write_pictures(kmspin, "a.png", "b.png", "c.png", "d.png")
    for body in 2 * [{"names": ["d.png", "c.png"], "before": "b.png"}] + [{"names": ["a.png"]}]:
        remote.ask("PATCH", "order", body)
    assert pictures(remote) == ["d.png", "c.png", "b.png", "a.png"]
    for body in ({"names": ["x.png"]}, {"names": ["a.png"], "before": "x.png"}):
        assert "no longer there" in remote.ask("PATCH", "order", body, 409)
    remote.ask("PATCH", "order", {"names": "a.png"}, 400)


def test_a_change_to_what_another_client_has_changed_is_refused(kmspin, remote):
    def send(method, path, body, revision):
        headers = {**basic(PASSWORD), "If-Match": f'"{revision}"'}
        reply = remote.send(method, f"/api/{path}", body, headers)
        return json.loads(reply.body).get("code", reply.status)

    write_pictures(kmspin, "a.png")
    revision = remote.ask("GET", "settings")["revision"]
    for pause, result in ((5, 200), (9, "changed")):
        assert send("PATCH", "settings", json.dumps({"object.pause": pause}), revision) == result
    assert remote.ask("GET", "settings")["keys"] == {"object.pause": "5"}
    for text, result in (("First", 200), ("Second", "changed")):
        assert send("PUT", "captions/a.png", text, "none") == result
    revision = remote.files()["a.png"]["caption_revision"]
    assert send("PUT", "captions/a.png", "Third", revision) == 200


def test_a_folder_has_a_caption(kmspin, remote):
    write_pictures(kmspin, "a.png", "sale/a.png")
    kmspin.write("card/sale/Caption.txt.txt", "Old")
    remote.ask("PUT", "captions", "Welcome")
    remote.ask("PUT", "captions/sale", "Half price")
    shows = remote.ask("GET", "shows", query="?top=yes")
    assert [(show["path"], show["caption"]) for show in shows] == [
        ("", "Welcome"),
        ("sale", "Half price"),
    ]
    remote.ask("PUT", "captions/sale", "")
    assert on_disk(kmspin) == ["a.png", "caption.txt", "sale/a.png"]


@contextlib.contextmanager
def silent_after(remote, url, data, count):
    """Sends the start of an upload, and then nothing, as a phone does that has lost its Wi-Fi."""
    with contextlib.closing(remote.connect()) as link:
        link.putrequest("PUT", url)
        for header in {**basic(PASSWORD), "Content-Length": len(data)}.items():
            link.putheader(*header)
        link.endheaders(data[:count])
        yield


def hidden_bytes(kmspin):
    return [path.stat().st_size for path in kmspin.folder.glob("card/.kmspin-upload*")]


def test_an_upload_carries_on_from_what_has_arrived(kmspin, remote):
    data = os.urandom(300000)
    with silent_after(remote, "/api/files/a.bin?upload=mine", data, 100000):
        wait_for(lambda: hidden_bytes(kmspin) == [100000], "the start")
        assert remote.ask("GET", "uploads/mine") == {"bytes": 100000, "done": False}
    for name, offset in (("a.bin", 5), ("b.bin", 100000), ("a.bin", "x")):
        remote.ask("PUT", f"files/{name}", b"wrong", 409, f"?upload=mine&offset={offset}")
    remote.ask("PUT", "files/a.bin", data[100000:], 201, "?upload=mine&offset=100000")
    assert remote.ask("GET", "uploads/mine")["done"] and remote.ask("GET", "files/a.bin") == data
    assert remote.ask("GET", "uploads/other") == {"bytes": 0, "done": False}


def test_a_cancelled_upload_leaves_nothing(kmspin, remote):
    with silent_after(remote, "/api/files/a.bin?upload=mine", bytes(9000), 5000):
        wait_for(lambda: hidden_bytes(kmspin) == [5000], "the start")
        remote.ask("DELETE", "uploads/mine")
    assert on_disk(kmspin) == []


def test_plain_http_is_only_sent_on_to_the_page(kmspin):
    with serving_page(kmspin, "--redirect", "127.0.0.1:0") as remote:
        port = int(re.search(r"plain HTTP on from port (\d+)", remote.log.read_text())[1])

        def get(host):
            with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port)) as link:
                link.request("GET", "/api/files", headers={"Host": host, **basic(PASSWORD)})
                reply = link.getresponse()
                return reply.status, reply.headers["Location"], reply.read()

        for host in ("kmspin.local", "[::1]"):
            assert get(f"{host}:{port}") == (303, f"https://{host}:{remote.port}/", b"")
        for host in ("a@b", "a/b", "", "a b"):
            assert get(host) == (400, None, b"")


def test_a_frozen_player_is_reported_and_holds_up_no_list(kmspin, remote):
    write_pictures(kmspin, "a.png")
    with playing(kmspin) as status:
        os.kill(status["pid"], signal.SIGSTOP)
        try:
            start = time.monotonic()
            assert "does not answer" in remote.ask("GET", "status", status=503)
            assert time.monotonic() - start < 19  # the commands wait for 20 s
            assert pictures(remote) == ["a.png"]
        finally:
            os.kill(status["pid"], signal.SIGCONT)


def test_a_deleted_model_comes_back_under_another_path_with_all_its_files(kmspin, remote):
    write_model(kmspin, "chair.obj", "chair.mtl")
    kmspin.write("card/chair.txt", "Oak")
    remote.ask("PUT", "shows/new shop")
    undo = remote.ask("DELETE", "files/chair.obj", query="?with=caption")["undo"]
    for path, status in (("gone/a.obj", 409), ("new%20shop", 409), ("../a.obj", 400)):
        remote.ask("POST", f"undo/{undo}", status=status, query=f"?to={path}")
    remote.ask("POST", f"undo/{undo}", query="?to=new%20shop/seat.obj")
    row = remote.files()["new shop/seat.obj"]
    assert row["caption"] == "Oak" and "problem" not in row and pictures(remote) == []
    assert remote.ask("GET", "trash") == []
