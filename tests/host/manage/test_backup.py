"""Download everything, and restoring that by the API or a stick, on both kinds of system."""
import contextlib
import os
import zipfile

import pytest

from containers import zipped
from remote import PASSWORD, basic
from shop import BLUE, ENDED, LIME, RED, files_of, snapshot, unzipped

KEYS = {"display.rotate": "90", "schedule.timezone": "Europe/Berlin", "schedule.mon": "9-17"}


def furnish(page):
    for name, content in {"写真 1.bmp": BLUE, "sale/b.bmp": LIME, "sale/kmspin.conf": ENDED}.items():
        page.ask("PUT", f"files/{name}", content)
    page.ask("PUT", "shows/empty")
    page.ask("PUT", "captions/a.bmp", "Red")
    page.ask("PATCH", "settings", KEYS)
    return page.ask("GET", "content.zip")


def spoil(page):
    page.ask("DELETE", "files/sale")
    page.ask("DELETE", "files/empty")
    page.ask("PUT", "files/later.bmp", RED)
    page.ask("PATCH", "settings", {"display.rotate": 180, "input.touch": "off"})


@pytest.fixture(params=["image", "installed", "settings apart"])
def page(request, shop, kmspin):
    apart = ["--settings", "etc/kmspin.conf"] if request.param == "settings apart" else []
    (shop.folder / "card/kmspin.conf").unlink()
    with shop.page() if request.param == "image" else shop.installed_page(*apart) as client:
        yield client


def test_a_backup_becomes_the_content_and_settings_and_what_was_there_is_kept(page):
    backup = furnish(page)
    spoil(page)
    spoiled = files_of(page)
    page.ask("POST", "restore", backup)
    assert unzipped(page.ask("GET", "content.zip")) == unzipped(backup)
    assert page.ask("GET", "settings")["keys"] == KEYS
    assert [show["path"] for show in page.ask("GET", "shows")] == ["empty", "sale"]
    restored = page.ask("GET", "history")[0]
    assert (restored["from"], restored["protected"]) == ("backup", True)
    page.ask("POST", "bring-back")
    assert files_of(page) == spoiled
    page.ask("POST", f"history/{restored['id']}/restore")
    assert files_of(page) == unzipped(backup)


def test_what_is_no_whole_backup_changes_nothing(page, shop):
    backup = furnish(page)
    before = snapshot(page)
    flipped = backup.replace(BLUE, BLUE[:-1] + b"\1")
    for bad in (
        b"",
        backup[:-30],
        flipped,
        zipped({"a.bmp": RED}),
        zipped({f"kmspin/{number:0250}.bmp": b"" for number in range(25000)}),
        zipped({"kmspin/../../a.bmp": RED}),
        zipped({"/kmspin/a.bmp": RED}),
        zipped({"kmspin/film.avi": b"film"}),
    ):
        assert "as it was" in page.ask("POST", "restore", bad, status=400)
    assert snapshot(page) == before and not list(shop.folder.glob("*/.kmspin-*"))


def test_a_zip_brings_no_link_secret_or_litter(page):
    link = zipfile.ZipInfo("kmspin/link.bmp")
    link.create_system, link.external_attr = 3, 0o120777 << 16
    more = {link: "../setup.conf", "kmspin/setup.conf": "a", "__MACOSX/kmspin/._b.bmp": "b"}
    page.ask("POST", "restore", zipped({"Kmspin/b.bmp": LIME, **more}))
    assert list(page.files()) == ["b.bmp"]


@pytest.mark.parametrize("name", ["kmspin.zip", "My backup.ZIP", "kmspin/kmspin (1).zip"])
def test_a_backup_restores_from_a_stick_without_being_unpacked(shop, name):
    with shop.page() as page:
        backup = furnish(page)
        spoil(page)
        shop.make_stick("saved", {name: backup, "holiday.zip": zipped({"a.bmp": RED})})
        assert "The backup is restored" in shop.plug("saved")
        assert files_of(page) == unzipped(backup)

        spoil(page)
        before = snapshot(page)
        shop.boot()
        shop.plug("saved")  # left in
        shop.make_stick("cut", {"kmspin.zip": backup[:-30]})
        assert "kmspin.zip: the backup is cut short" in shop.plug("cut", statuses=[1])
        shop.make_stick("two", {"kmspin.zip": backup, "kmspin (1).zip": backup})
        assert "two backups" in shop.plug("two", statuses=[1])
        assert snapshot(page) == before


def test_a_backup_that_is_added_as_a_file_plays_with_its_dates(shop, kmspin):
    with shop.installed_page() as page:
        page.ask("PUT", "files/kmspin.zip", furnish(page))
    said = shop.check()
    assert "no problems found" in said and "kmspin.zip/kmspin: always (playing now)" in said
    assert "kmspin.zip/kmspin/sale: Mon-Sun 00:00-24:00; until 2020-01-01 (over)" in said


def test_a_download_is_one_version_whatever_happens_meanwhile(shop, kmspin):
    with shop.page() as page:
        page.ask("PUT", "files/0.bin", os.urandom(40 << 20))  # more than the sockets hold
        furnish(page)
        expected = files_of(page)
        with contextlib.closing(page.connect()) as link:
            link.request("GET", "/api/content.zip", headers=basic(PASSWORD))
            reply = link.getresponse()
            start = reply.read(1000)
            page.ask("PUT", "files/a.bmp", LIME)
            shop.plug()
            page.ask("DELETE", "history/2")
            page.ask("DELETE", "trash")
            assert unzipped(start + reply.read()) == expected


def test_an_installed_systems_backup_has_both_settings_and_its_linked_pictures(shop, kmspin):
    kmspin.write("etc/kmspin.conf", "display.rotate = 90\n")
    kmspin.write("card/kmspin.conf", ENDED)
    kmspin.write("card/.pictures/b.bmp", LIME)
    (shop.folder / "card/b.bmp").symlink_to(".pictures/b.bmp")
    (shop.folder / "card/secret.bmp").symlink_to("../setup.conf")
    with shop.installed_page("--settings", "etc/kmspin.conf") as page:
        backup = page.ask("GET", "content.zip")
        both = {"kmspin.conf": ENDED.encode(), "kmspin-main.conf": b"display.rotate = 90\n"}
        assert unzipped(backup) == {"a.bmp": RED, "b.bmp": LIME, **both}
        page.ask("PATCH", "settings", {"display.rotate": 180})
        page.ask("POST", "restore", backup)
        assert files_of(page) == unzipped(backup)
    with shop.page() as page:
        page.ask("POST", "restore", backup)
        keys = page.ask("GET", "settings")["keys"]
        assert keys == {"display.rotate": "90", "schedule.until": "2020-01-01"}


def test_an_images_backup_finds_its_files_where_the_settings_lie_apart(shop, kmspin):
    files = {"kmspin/a.bmp": RED, "kmspin/art/mark.bmp": BLUE}
    backup = zipped({**files, "kmspin/kmspin.conf": "[scene]\nlogo = art\\mark.bmp\n"})
    with shop.installed_page("--settings", "etc/kmspin.conf") as page:
        page.ask("POST", "restore", backup)
    kmspin.run("check", "-c", "etc/kmspin.conf", "card")
    assert "card/art/mark.bmp" in (shop.folder / "etc/kmspin.conf").read_text()


def test_an_images_last_day_stays_the_contents_where_the_settings_lie_apart(shop, kmspin):
    backup = zipped({"kmspin/a.bmp": RED, "kmspin/kmspin.conf": ENDED + "timezone = Asia/Tokyo"})
    with shop.installed_page("--settings", "etc/kmspin.conf") as page:
        page.ask("POST", "restore", backup)
    said = kmspin.run("check", "-c", "etc/kmspin.conf", "card").stdout
    assert "until 2020-01-01 (over)" in said and "in Asia/Tokyo" in said


def test_a_backup_that_a_sticks_own_folder_wins_over_is_named(shop, kmspin):
    kmspin.write("stick/kmspin.zip", zipped({"kmspin/a.bmp": BLUE}))
    assert "kmspin.zip: this backup was not restored" in shop.plug()
    assert shop.showing() == "lime card"
