"""The history, the trash, and what is removed on a full disk."""
import contextlib
import os

import pytest

from models import cube, cube_gltf, gltf_text, obj
from program import wait_for
from remote import PASSWORD, basic
from shop import BLUE, ENDED, LIME, MEGABYTE, RED, everything_in_history, files_of, snapshot


def noise(megabytes):
    return os.urandom(int(megabytes * MEGABYTE))


def ids(page, what="history"):
    return [row["id"] for row in page.ask("GET", what)]


@contextlib.contextmanager
def upload_under_way(shop, page, path, content):
    """Returns a function that sends the rest of the upload and returns its status."""
    with contextlib.closing(page.connect()) as link:
        headers = {**basic(PASSWORD), "Content-Length": len(content)}
        link.request("PUT", f"/api/files/{path}", content[:10], headers)
        wait_for(lambda: list(shop.folder.glob("*/.kmspin-upload-*")), "the upload to begin")
        yield lambda: (link.send(content[10:]), link.getresponse().status)[1]


def test_no_run_of_sticks_cards_and_edits_loses_a_photo_from_the_phone(shop, kmspin):
    photos = [BLUE + bytes([number]) for number in range(3)]
    with shop.page() as page:
        page.ask("PUT", "files/phone.bmp", photos[0])
        shop.plug()
        page.ask("PATCH", "settings", {"display.rotate": 90})
        page.ask("POST", "bring-back")
        assert files_of(page)["phone.bmp"] == photos[0]
        page.ask("PUT", "files/second.bmp", photos[1])
        for name in ("one", "two"):
            kmspin.write(f"card/{name}.bmp", LIME)
            shop.boot()
        with upload_under_way(shop, page, "third.bmp", photos[2]) as finish:
            shop.plug("stick", "late")
            assert finish() == 201
        assert set(photos) < everything_in_history(page)


def test_versions_are_listed_restored_and_removed(shop):
    with shop.page() as page:
        (first,) = page.ask("GET", "history")
        assert (first["from"], first["current"], first["names"]) == ("card", True, ["a.bmp"])
        page.ask("POST", "bring-back", status=404)
        page.ask("PATCH", "settings", {})
        assert page.ask("GET", "history") == [first]

        page.ask("PUT", "files/a.bmp", BLUE)
        shop.plug()
        rows = [(row["id"], row["from"], row["protected"]) for row in page.ask("GET", "history")]
        assert rows == [(3, "stick", False), (2, "page", True), (1, "card", False)]
        assert page.ask("POST", "history/1/restore") == {"id": 4} and shop.showing() == "red card"
        for shown in ("lime card", "red card"):
            page.ask("POST", "bring-back")
            assert shop.showing() == shown

        page.ask("POST", "history/2/restore")
        page.ask("DELETE", "history/2")
        assert shop.showing() == "blue card" and page.ask("GET", "history")[0]["protected"]
        assert "on the screen" in page.ask("DELETE", "history/7", status=409)
        for method, path in (("POST", "2/restore"), ("POST", "3"), ("DELETE", "../card")):
            page.ask(method, f"history/{path}", status=404)
        assert ids(page) == [7, 6, 5, 4, 3, 1]
        assert (shop.folder / "card/a.bmp").read_bytes() == RED


def test_the_same_bytes_take_space_once_however_they_come(shop):
    large = RED + noise(1)
    with shop.page() as page:
        page.ask("PUT", "files/phone.bmp", large)
        for name in ("one", "two"):
            shop.plug(shop.make_stick(name, {f"kmspin/{name}.bmp": large, "kmspin/b.bmp": large}))
        page.ask("POST", "restore", page.ask("GET", "content.zip"))
    copies = [path.stat() for path in shop.store.rglob("*") if path.stat().st_size == len(large)]
    assert len(copies) > 6 and len({copy.st_ino for copy in copies}) == 1


def test_bringing_a_file_again_mends_a_copy_that_has_been_damaged(shop):
    shop.plug()
    with open(shop.top / "show/b.bmp", "r+b") as file:
        file.write(b"XX")
    shop.plug(shop.make_stick("other", {"kmspin/b.bmp": LIME}))
    assert shop.showing() == "lime card"


def test_the_trash_gives_way_then_plain_versions_and_never_the_pages_work(shop):
    shop.limit_disk(int(4.5 * MEGABYTE))
    with shop.page() as page:
        page.ask("PUT", "files/phone.bin", phone := noise(1))
        page.ask("PUT", "files/deleted.bin", noise(1))
        page.ask("DELETE", "files/deleted.bin")

        def plug(name, megabytes, **options):
            files = {"kmspin/a.bmp": LIME, "kmspin/a.bin": noise(megabytes)}
            return shop.plug(shop.make_stick(name, files), **options)

        plug("third", 1), plug("fourth", 1)
        assert (ids(page, "trash"), ids(page)) == ([1], [4, 3, 2, 1])
        plug("fifth", 1)
        assert (ids(page, "trash"), ids(page)) == ([], [5, 4, 3, 2, 1])
        plug("sixth", 1)
        assert ids(page) == [6, 5, 4, 2, 1]

        before = snapshot(page)
        assert "only you can remove them" in plug("seventh", 3, statuses=[1])
        assert "2 MB are free" in page.ask("PUT", "files/x.bin", noise(3), status=507)
        assert snapshot(page) == before and phone in everything_in_history(page)


def test_nothing_gives_way_to_what_is_then_refused(shop):
    shop.limit_disk(41 * MEGABYTE)
    shop.plug(shop.make_stick("old", {"kmspin/a.bmp": LIME, "kmspin/a.bin": noise(40)}))
    shop.plug()
    with shop.page() as page:
        before = snapshot(page)
        shop.make_stick("junk", {"kmspin/a.jpg": bytes(35 * MEGABYTE)})
        assert "nothing on it plays" in shop.plug("junk", statuses=[1])
        pieces = (bytes(MEGABYTE) for _ in range(45))
        assert page.send("PUT", "/api/files/a.bin", pieces).status == 507
        page.ask("POST", "restore", bytes(5 * MEGABYTE), status=400)
        with upload_under_way(shop, page, "broken-off.bin", bytes(20 * MEGABYTE)):
            pass
        assert snapshot(page) == before

        page.ask("PUT", "files/a.bin", bytes(35 * MEGABYTE))
        assert ids(page) == [3]


@pytest.fixture(params=["image", "installed"])
def page(request, shop):
    with shop.page() if request.param == "image" else shop.installed_page() as client:
        yield client


def test_a_replaced_file_or_caption_can_be_undone_and_so_can_that(page):
    undo = page.ask("PUT", "files/a.bmp", BLUE)["undo"]
    (row,) = page.ask("GET", "trash")
    assert (row["id"], row["path"], row["action"]) == (undo, "a.bmp", "replaced")
    redo = page.ask("POST", f"undo/{undo}")["undo"]
    assert page.ask("GET", "files/a.bmp") == RED and ids(page, "trash") == [redo]
    page.ask("POST", f"undo/{undo}", status=404)
    page.ask("POST", f"undo/{redo}")
    assert page.ask("GET", "files/a.bmp") == BLUE

    page.ask("PUT", "captions/a.bmp", "First")
    for text in ("Second", ""):
        page.ask("POST", f"undo/{page.ask('PUT', 'captions/a.bmp', text)['undo']}")
        assert page.files()["a.bmp"]["caption"] == "First"

    newest, *others = ids(page, "trash")
    page.ask("DELETE", f"trash/{newest}")
    assert ids(page, "trash") == others != []
    page.ask("DELETE", "trash")
    assert ids(page, "trash") == [] and page.ask("DELETE", "files/a.bmp")["undo"] > newest


def test_a_deleted_show_is_never_made_again_without_its_dates(shop, page):
    page.ask("PUT", "files/sale/kmspin.conf", ENDED)
    page.ask("PUT", "files/sale/in/offer.bmp", LIME)
    photo = page.ask("DELETE", "files/sale/in/offer.bmp")["undo"]
    with upload_under_way(shop, page, "sale/late.bmp", BLUE) as finish:
        show = page.ask("DELETE", "files/sale")["undo"]
        assert finish() == 409
    assert "bring that show back first" in page.ask("POST", f"undo/{photo}", status=409)
    page.ask("PUT", "files/sale/next.bmp", BLUE, query="?folder=existing", status=409)
    assert page.ask("GET", "shows") == []
    page.ask("POST", f"undo/{show}")
    page.ask("POST", f"undo/{photo}")
    assert {"sale/kmspin.conf", "sale/in/offer.bmp"} < set(files_of(page))


def test_a_model_takes_its_own_textures_with_it_and_brings_them_back(page):
    positions, _, texels, triangles = cube()
    files = {
        "m/chair.obj": obj(positions, triangles, texels=texels, library="chair.mtl"),
        "m/chair.mtl": "newmtl skin\nmap_Kd chair.bmp\nmap_Ks shared.bmp\n",
        "m/lamp.gltf": gltf_text(cube_gltf("shared.bmp")),
        "m/chair.bmp": LIME,
        "m/chair.txt": "A chair",
        "m/shared.bmp": BLUE,
    }
    for name, content in files.items():
        page.ask("PUT", f"files/{name}", content)
    before = files_of(page)
    undo = page.ask("DELETE", "files/m/chair.obj", query="?with=caption")["undo"]
    kinds = {path: row["kind"] for path, row in page.files().items() if path.startswith("m/")}
    assert kinds == {"m/lamp.gltf": "model", "m/shared.bmp": "other"}
    page.ask("POST", f"undo/{undo}")
    assert files_of(page) == before


def test_a_new_or_returning_picture_never_takes_anothers_caption(page):
    def captions():
        return {path: row["caption"] for path, row in page.files().items() if row.get("caption")}

    for name in ("image.jpg", "espresso.png.png"):
        page.ask("PUT", f"files/{name}", RED)
    page.ask("PUT", "shows/image")
    page.ask("PUT", "captions/image.jpg", "Soup 4.50")
    page.ask("PUT", "files/espresso.txt", "Espresso")
    undo = page.ask("DELETE", "files/image.jpg", query="?with=caption")["undo"]
    page.ask("PUT", "files/image.png", BLUE)
    page.ask("PUT", "captions/image.png", "Cake 3.00")
    page.ask("PUT", "files/IMAGE.bmp", LIME)
    page.ask("POST", f"undo/{undo}")
    page.ask("PUT", "captions/espresso.png.png", "")
    assert captions() == {"image.jpg": "Soup 4.50", "image.png": "Cake 3.00"}


def test_a_deleted_picture_keeps_its_place_in_the_order_and_is_no_problem(shop, page):
    page.ask("PUT", "files/b.bmp", BLUE)
    page.ask("PUT", "files/kmspin-order.txt", "\ufeff B \r\na.bmp\r\n")
    before = files_of(page)
    undo = page.ask("DELETE", "files/b.bmp")["undo"]
    assert "no problems found" in shop.check()
    page.ask("POST", f"undo/{undo}")
    assert files_of(page) == before and list(page.files())[:2] == ["b.bmp", "a.bmp"]


@pytest.mark.parametrize("folder", ["", "sale/"])
def test_an_offer_comes_back_with_no_last_day_only_if_the_owner_insists(shop, page, folder):
    page.ask("PUT", f"files/{folder}kmspin.conf", ENDED)
    page.ask("PUT", f"files/{folder}offer.bmp", LIME)
    with shop.failing(1, "full"):
        undo = page.ask("DELETE", f"files/{folder}offer.bmp")["undo"]
    page.ask("PATCH", f"settings/{folder[:-1]}", {"schedule.until": ""})
    assert "would now play with none" in page.ask("POST", f"undo/{undo}", status=409)
    page.ask("POST", f"undo/{undo}", query="?dates=any")
    assert files_of(page)[f"{folder}offer.bmp"] == LIME


def test_bad_main_settings_and_a_caption_that_would_withhold_the_show_are_refused(page):
    before = snapshot(page)
    assert "UTF-8" in page.ask("PUT", "files/kmspin.conf", "# a".encode("utf-16"), status=400)
    assert "kmspin.conf:1" in page.ask("PUT", "files/kmspin.conf", "display.rotate=4", status=400)
    assert "like settings" in page.ask("PUT", "captions/a.bmp", "until = 1 Mar 2027", status=400)
    assert snapshot(page) == before


def test_a_replaced_models_old_texture_goes_and_comes_back_with_it(page):
    for name in ("old", "new"):
        page.ask("PUT", f"files/{name}.bmp", LIME)
        reply = page.ask("PUT", "files/a.gltf", gltf_text(cube_gltf(f"{name}.bmp")))
    for name in ("new", "old"):
        assert set(files_of(page)) == {"a.bmp", "a.gltf", "kmspin.conf", f"{name}.bmp"}
        reply = page.ask("POST", f"undo/{reply['undo']}")


def test_a_photo_takes_its_sidecars_with_it(page):
    names = ["IMG_E0001.bmp", "IMG_0001.bmp", "b.bmp", "b_HEVC.MOV", "c.bmp", "c.png", "c.dng"]
    for name in names:
        page.ask("PUT", f"files/{name}", LIME)
    for name in ("IMG_E0001.bmp", "b.bmp", "c.bmp"):
        page.ask("DELETE", f"files/{name}", query="?with=caption")
    assert set(files_of(page)) == {"a.bmp", "kmspin.conf", "c.png", "c.dng"}


@pytest.mark.parametrize("doomed", ["m/source/a.fbx", "m/source", "n/model"])
def test_textures_go_with_a_refused_model_and_with_a_models_folder(page, doomed):
    files = {
        "m/source/a.fbx": "Kaydara",
        "m/textures/wood.bmp": LIME,
        "n/model/a.gltf": gltf_text(cube_gltf("../wood.bmp")),
        "n/wood.bmp": BLUE,
    }
    for name, content in files.items():
        page.ask("PUT", f"files/{name}", content)
    before = files_of(page)
    undo = page.ask("DELETE", f"files/{doomed}")["undo"]
    assert [path for path, row in page.files().items() if row["kind"] == "picture"] == ["a.bmp"]
    page.ask("POST", f"undo/{undo}")
    assert files_of(page) == before


def test_a_shows_hidden_files_come_back_into_a_new_folder_of_its_name(shop, kmspin):
    kmspin.write("card/show/.notes", "Mine")
    kmspin.write("card/show/b.bmp", LIME)
    with shop.installed_page() as page:
        undo = page.ask("DELETE", "files/show")["undo"]
        page.ask("PUT", "shows/show")
        page.ask("POST", f"undo/{undo}")
    assert (shop.folder / "card/show/.notes").read_text() == "Mine"
