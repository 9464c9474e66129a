"""What the card and a stick deliver, and what the screen says of it."""
import os
import re
import shutil

import pytest

from pictures import encoded, photo
from program import wait_for
from remote import PASSWORD
from shop import BLUE, ENDED, LIME, PICTURES, RED, files_of, snapshot


def test_a_card_alone_is_never_copied(shop):
    shop.boot()
    assert not (shop.folder / "store").exists()


def test_a_stick_is_taken_with_progress_and_without_its_secrets(shop, kmspin):
    for name in ("setup.conf", "KMSPIN/setup.conf", "KMSPIN/show/PASSWORD.txt", "KMSPIN/Thumbs.db"):
        kmspin.write(f"stick/{name}", "password = hunter2hunter2")
    (shop.folder / "stick/KMSPIN/link.bmp").symlink_to(shop.folder / "setup.conf")
    assert "The stick can come out" in shop.plug() and "100%" in shop.screen.messages()[-2]
    shutil.rmtree(shop.folder / "stick")
    shop.boot()
    assert shop.showing() == "lime card"


@pytest.mark.parametrize(
    "files, why",
    [
        ({"Password.TXT.txt": None}, "no password.txt"),
        ({"Password.TXT.txt": "hunter2hunter2"}, "does not hold the password"),
        ({"Password.TXT.txt": ""}, "does not hold the password"),
        ({"Password.TXT.txt": PASSWORD.encode("utf-16")}, "save it as UTF-8"),
        ({"KMSPIN/show/b.bmp": None}, "folder is empty"),
        (
            {"KMSPIN/show/b.bmp": "cut", "KMSPIN/kmspin.conf": "# stick"},
            "nothing on it plays: kmspin/show/b.bmp",
        ),
        ({"KMSPIN/show/b.bmp": None, "KMSPIN/a.glb": "glTF"}, "nothing on it plays: kmspin/a.glb"),
        ({"KMSPIN/show/kmspin.conf": "[schedule]\nuntill = 2030-01-01"}, "show/kmspin.conf:2"),
        ({"KMSPIN/show/kmspin.conf": ENDED}, "kmspin/show: its last day has passed"),
        ({"KMSPIN/kmspin.conf": ENDED.encode("utf-16")}, "pictures' last day"),
        ({"KMSPIN/show/b.bmp": None, "KMSPIN/kmspin.conf": "a".encode("utf-16")}, "as UTF-8"),
        ({"KMSPIN/show/b.bmp": None, "KMSPIN/kmspin.conf": "display.rotate=45"}, "kmspin.conf:1"),
        ({"KMSPIN/kmspin.conf": "[schedule]\ntill = 1 Dec 2020"}, "pictures' last day"),
        ({"KMSPIN/kmspin.conf": "expires = 1/12/20".encode("utf-16")}, "pictures' last day"),
        ({"KMSPIN/huge.zip": 8 << 40}, "the board has only"),
    ],
)
def test_a_stick_that_is_refused_leaves_the_old_show_and_the_screen_says_why(shop, files, why):
    for name, content in files.items():
        path = shop.folder / "stick" / name
        if content is None:
            path.unlink()
        elif isinstance(content, int):
            path.touch()
            os.truncate(path, content)
        else:
            shop.kmspin.write(path, content)
    said = shop.plug(statuses=[1])
    assert said.startswith("warn") and why in said and "hunter2" not in said
    assert shop.showing() == "red card" and not list(shop.folder.glob("store/2"))


@pytest.mark.parametrize(
    "setup, shown",
    [
        ("usb = any", "red"),
        (f"password = {PASSWORD}\nusb = off", "red"),
        (f"password = {PASSWORD}\nusb = of", "red"),
        ("password = another one\nusb = any", "lime"),
    ],
)
def test_which_sticks_are_taken(shop, kmspin, setup, shown):
    kmspin.write("setup.conf", setup)
    assert bool(shop.plug()) == (shown == "lime") and shop.showing() == f"{shown} card"


def test_the_newest_delivery_shows_and_nothing_brings_an_old_one_back(shop, kmspin):
    shop.plug()
    with shop.page() as page:
        page.ask("PUT", "files/c.bmp", PICTURES["blue"])
    assert shop.showing() == "blue lime card"

    # A stick left in, a setting changed on the card, and what a computer does by itself.
    kmspin.write("card/kmspin.conf", "# edited\n")
    kmspin.write("card/Thumbs.db", "looked at")
    kmspin.write("card/a.bmp", PICTURES["red"])
    shop.boot()
    assert "Nothing on the USB stick has changed" in shop.plug()
    assert shop.showing() == "blue lime edited"

    shutil.copytree(shop.folder / "stick", shop.folder / "other")
    kmspin.write("other/KMSPIN/show/b.bmp", PICTURES["red"])
    kmspin.write("other/KMSPIN/KMSPIN.CONF.txt", "# other\n")
    shop.plug("other")
    shop.boot()
    assert "pull it out and plug it in" in shop.plug("stick", "among-others")
    assert shop.showing() == "red other"

    # The same name, size and time, and the settings of the stick are still the newest.
    times = (shop.folder / "card/a.bmp").stat()
    kmspin.write("card/a.bmp", PICTURES["blue"])
    os.utime(shop.folder / "card/a.bmp", ns=(times.st_atime_ns, times.st_mtime_ns))
    shop.boot()
    assert shop.showing() == "blue other"

    (shop.folder / "card/Thumbs.db").unlink()
    kmspin.write("card/new.bmp", PICTURES["lime"])
    kmspin.write("card/kmspin.conf", "# again\n")
    shop.deliver("card-quickly")
    assert shop.showing() == "blue lime again"


def test_a_stick_of_settings_or_an_emptied_card_changes_no_picture(shop, kmspin):
    shop.plug()
    (shop.folder / "card/a.bmp").unlink()
    shop.boot()
    (shop.folder / "stick/KMSPIN/show/b.bmp").unlink()
    kmspin.write("stick/KMSPIN/kmspin.conf", "# stick\n")
    assert "no new pictures" in shop.plug() and shop.showing() == "lime stick"


def test_a_picture_of_the_same_size_on_the_card_wins_over_the_first_stick(shop, kmspin):
    shop.plug()
    kmspin.write("card/a.bmp", PICTURES["blue"])
    shop.boot()
    assert shop.showing() == "blue card"


def test_plugging_a_stick_in_is_an_order_and_leaving_it_in_is_not(shop):
    for name, picture in (("lunch", LIME), ("dinner", BLUE)):
        settings = f"# {name}\n[scene]\ncaption = {name}\n"
        shop.make_stick(name, {"kmspin/menu.bmp": picture, "kmspin/kmspin.conf": settings})
    for name in ("lunch", "dinner", "lunch"):
        shop.plug(name)
    assert shop.showing() == "lime lunch"
    with shop.page() as page:
        assert page.ask("GET", "settings")["keys"] == {"scene.caption": "lunch"}
        before = snapshot(page)
        assert "Nothing on the USB stick has changed" in shop.plug("lunch")
        assert snapshot(page) == before

        page.ask("PUT", "files/phone.bmp", RED)
        shop.boot()
        shop.plug("lunch")
        assert shop.showing() == "lime red lunch"
        shop.plug("lunch")
        assert shop.showing() == "lime lunch"
        shop.boot()
        shop.plug("dinner")  # in the place of lunch, while the board was off
        assert shop.showing() == "blue dinner"
        page.ask("PUT", "files/phone.bmp", RED)
        shop.boot()
        shop.plug("dinner", "late")
        assert shop.showing() == "blue dinner"


@pytest.mark.parametrize("folder", ["card", "stick/KMSPIN"])
def test_only_the_keys_that_have_changed_at_the_source_are_taken(shop, kmspin, folder):
    def bring(text):
        kmspin.write(f"{folder}/kmspin.conf", text)
        shop.boot() if folder == "card" else shop.plug(statuses=[0, 1])
        return page.ask("GET", "settings")["keys"]

    own = {"display.rotate": "90", "schedule.mon": "9-17", "scene.caption": '"Best" #1 cafe'}
    with shop.page() as page:
        page.ask("PATCH", "settings", {"input.touch": "off"})
        bring("[display]\nrotate = 180\nmargin = 2\n[scene]\nbackground = #000000")
        page.ask("PATCH", "settings", own)
        text = "\ufeff[Display]\r\nRotate=180 ; as before\r\n[scene]\r\nbackground = #ffffff\r\n"
        expected = {**own, "input.touch": "off", "scene.background": "#ffffff"}
        assert bring(text) == expected

        for bad in (text.encode("utf-16"), "{\\rtf1 a}", text + "qr = a\r\nbackground = pale"):
            assert bring(bad) == expected
            assert re.match(r"warn .*kmspin.conf", shop.screen.messages()[-1])
        kmspin.write(f"{folder}/kmspin (1).conf", "display.rotate = 0")
        assert bring(text) == expected and "kmspin (1).conf" in shop.screen.messages()[-1]
        (shop.folder / folder / "kmspin (1).conf").unlink()
        assert bring(text.replace("180", "270")) == {**expected, "display.rotate": "270"}

        page.ask("POST", "bring-back")
        assert page.ask("GET", "settings")["keys"] == expected


def test_settings_that_clash_only_with_the_present_ones_are_refused(shop):
    with shop.page() as page:
        page.ask("PATCH", "settings", {"schedule.from": "2040-06-01"})
        shop.make_stick("dates", {"kmspin/kmspin.conf": "schedule.until = 2040-01-01"})
        assert "before it starts" in shop.plug("dates", statuses=[1])
        assert page.ask("GET", "settings")["keys"] == {"schedule.from": "2040-06-01"}


def test_a_card_whose_dates_cannot_be_read_is_not_shown_without_them(shop, kmspin):
    shop.plug()
    kmspin.write("card/offer.bmp", BLUE)
    kmspin.write("card/kmspin.conf", ENDED.encode("utf-16"))
    shop.boot()
    assert shop.showing() == "lime card" and "are not shown" in shop.screen.messages()[-1]


def test_after_a_stick_the_screen_names_what_will_not_play(shop, kmspin):
    files = {
        "cut.jpg": encoded(photo(300, 300), "jpeg")[:2000],
        "chair.glb": "glTF",
        "sale/kmspin.conf": ENDED,
        "sale/offer.bmp": RED,
    }
    for name, content in files.items():
        kmspin.write(f"stick/KMSPIN/{name}", content)
    assert re.match("warn .* with 3 problems. The stick can come out", shop.plug())
    said = "\n".join(shop.screen.messages())
    for words in ("kmspin/cut.jpg: ", "kmspin/chair.glb: ", "kmspin/sale: its last day has passed"):
        assert words in said
    assert "store/" not in said


def test_a_card_too_large_to_copy_can_be_changed_on_the_page_and_still_plays(shop, kmspin):
    image = '<image href="a.bmp" width="1" height="1"/>'
    kmspin.write("card/mark.svg", f'<svg viewBox="0 0 1 1">{image}</svg>')
    kmspin.write("card/gone.bmp", BLUE)
    kmspin.write("card/sale/kmspin.conf", ENDED)
    kmspin.write("card/sale/offer.bmp", LIME)
    os.truncate(shop.folder / kmspin.write("card/huge.bin", ""), 100 << 20)
    shop.limit_disk(1000000)
    with shop.page() as page:
        page.ask("PUT", "captions/a.bmp", "Red")
        undo = page.ask("DELETE", "files/gone.bmp")["undo"]
        page.ask("DELETE", "files/huge.bin")
        assert (shop.top / "a.bmp").is_symlink() and "no problems found" in shop.check()
        assert page.files()["a.bmp"]["caption"] == "Red" and page.ask("GET", "files/a.bmp") == RED
        page.ask("POST", f"undo/{undo}")
        assert files_of(page)["gone.bmp"] == BLUE

        # With no copy, a file that leaves the card leaves the history too, and never comes back as
        # another picture. The show's dates were copied.
        kmspin.write("card/a.bmp", LIME)
        (shop.folder / "card/sale/kmspin.conf").unlink()
        shop.boot()
        page.ask("POST", "bring-back")
        assert set(files_of(page)) == {
            *"a.txt gone.bmp kmspin.conf mark.svg sale/kmspin.conf sale/offer.bmp".split()
        }
        assert page.ask("GET", "history")[0]["missing"] == 1


def test_with_free_space_the_cards_files_are_copied_in_the_background(shop, kmspin):
    pictures = {f"{number}.bmp": RED + bytes([number]) for number in range(70)}
    for name, content in pictures.items():
        kmspin.write(f"card/{name}", content)
    with shop.page() as page:
        page.ask("PUT", "captions/a.bmp", "Red")
        wait_for(lambda: not list(shop.store.glob("*/content.kmspin-card")), "the copies")
        shutil.rmtree(shop.folder / "card")
        kmspin.write("card/new.bmp", BLUE)
        shop.boot()
        page.ask("POST", "bring-back")
        assert pictures.items() < files_of(page).items()


def test_a_boot_reads_only_samples_and_still_finds_a_change_in_the_middle(shop, kmspin):
    def bytes_read():
        return int(re.search(r"rchar: (\d+)", open("/proc/self/io").read())[1])

    large = bytearray(RED + os.urandom(30 << 20))
    kmspin.write("card/large.bmp", large)
    shop.plug()
    before = bytes_read()  # it counts children that have ended
    shop.boot()
    assert bytes_read() - before < len(large) / 10 and shop.showing() == "lime card"
    large[len(large) // 3] ^= 1
    kmspin.write("card/large.bmp", large)
    shop.boot()
    assert shop.showing() == "red large.bmp card"


def test_a_record_of_a_later_release_is_left_alone(shop):
    shop.plug()
    record = shop.store / "2/record"
    record.write_text(record.read_text().replace("format=2", "format=3"))
    assert "from a later release" in shop.plug(statuses=[1])
    assert shop.showing() == "lime card" and (shop.store / "1").exists()
    with shop.page() as page:
        assert files_of(page)["show/b.bmp"] == LIME


def test_dates_and_named_files_come_and_go_with_their_own_pictures(shop, kmspin):
    def keys():
        return page.ask("GET", "settings")["keys"]

    own = {"schedule.until": "2020-01-01", "scene.logo": "a.bmp"}
    kmspin.write("card/kmspin.conf", ENDED + "[scene]\nlogo = a.bmp\nfont = Serif\n")
    dated = {"kmspin/b.bmp": BLUE, "kmspin/kmspin.conf": "schedule.until = 2090-01-01"}
    with shop.page() as page:
        assert shop.plug().startswith("say") and keys() == {"scene.font": "Serif"}
        shop.plug(shop.make_stick("dated", dated))
        kmspin.write("card/more.bmp", LIME)
        shop.boot()
        assert keys() == {**own, "scene.font": "Serif"}
        page.ask("PATCH", "settings", {"schedule.until": "2091-01-01", "scene.logo": "none"})
        shop.plug("stick", "late")
        assert (keys()["schedule.until"], keys()["scene.logo"]) == ("2091-01-01", "none")


def test_a_card_that_cannot_be_taken_on_a_full_disk_is_named_on_the_screen(shop, kmspin):
    shop.plug()
    kmspin.write("card/more.bmp", BLUE)
    with shop.failing(1, "full"):
        shop.boot(statuses=[1])
    assert re.match("warn card .* not taken: the disk is full", shop.screen.messages()[-1])
    assert shop.showing() == "lime card"


def test_the_cards_last_day_is_for_the_cards_pictures_alone(shop, kmspin):
    def last_day_after(text):
        kmspin.write("card/kmspin.conf", text)
        shop.boot()
        return page.ask("GET", "settings")["keys"].get("schedule.until")

    with shop.page() as page:
        page.ask("PUT", "captions/a.bmp", "Red")
        assert last_day_after("schedule.until = 2080-01-01") == "2080-01-01"
        kmspin.write("stick/KMSPIN/kmspin.conf", "schedule.until = 2070-01-01")
        shop.plug()
        assert last_day_after("schedule.until = 2090-01-01") == "2070-01-01"
        assert last_day_after("input.touch = off") == "2070-01-01"

        plain = shop.make_stick("plain", {"kmspin/b.bmp": BLUE})
        shop.plug(plain)
        page.ask("PATCH", "settings", {"schedule.until": "2070-01-01"})
        shop.plug(plain)
        assert page.ask("GET", "settings")["keys"]["schedule.until"] == "2070-01-01"
