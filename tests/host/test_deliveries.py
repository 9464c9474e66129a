"""Which of card, stick and page is shown, and that a failure leaves the old or the new."""
import http.client
import os
import shutil
import subprocess
import unicodedata

import pytest
from PIL import Image

from pictures import encoded
from program import BUILD
from remote import PASSWORD, FakeScreen, serving_page

PICTURES = {
    name: encoded(Image.new("RGB", (8, 8), name), "bmp") for name in ("red", "lime", "blue")
}
CUT = 86


class Shop:
    """A board with red.bmp on its card, and a stick with lime.bmp."""

    def __init__(self, kmspin):
        self.kmspin, self.folder, self.screen = kmspin, kmspin.folder, FakeScreen(kmspin)
        self.env = {**kmspin.env, "FAIL_PLAN": str(kmspin.folder / "plan")}
        self.env["LD_PRELOAD"] = f"{BUILD}/fail.so " + self.env.get("LD_PRELOAD", "")
        kmspin.write("setup.conf", f"[remote]\npassword = {PASSWORD}\n")
        kmspin.write("card/a.bmp", PICTURES["red"])
        kmspin.write("card/kmspin.conf", "# card\n")
        kmspin.write("stick/KMSPIN/show/b.bmp", PICTURES["lime"])
        kmspin.write(
            "stick/Password.TXT.txt", "\ufeff" + unicodedata.normalize("NFD", PASSWORD) + " \r\n"
        )

    def deliver(self, job, *more, statuses=(0,), before=()):
        command = [*before, BUILD / "kmspin-deliver", job, "store", "card", *more]
        done = subprocess.run(
            command, cwd=self.folder, env=self.env, capture_output=True, text=True
        )
        assert done.returncode in statuses, done.stderr
        return done.returncode

    def plug(self, top="stick", **options):
        """Returns the last thing that the screen says."""
        self.deliver("stick", "setup.conf", top, f"serial of {top}", **options)
        return "".join(self.screen.messages()[-1:])

    def boot(self, **options):
        self.deliver("card-quickly", **options)
        self.deliver("card", **options)

    def page(self, **options):
        return serving_page(self.kmspin, "--deliveries", "store", env=self.env, **options)

    def showing(self):
        """Its pictures' colours, and then the first word of its settings."""
        top = self.folder / "store/current"
        top = top if top.is_symlink() else self.folder / "card"
        names = {content: name for name, content in PICTURES.items()}
        files = sorted(
            path for path in top.rglob("*") if path.is_file() and path.name != "kmspin.conf"
        )
        settings = (top / "kmspin.conf").read_text().split()[1]
        return " ".join([*(names.get(path.read_bytes(), path.name) for path in files), settings])


@pytest.fixture
def shop(kmspin):
    return Shop(kmspin)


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
        ({"KMSPIN/huge.zip": 8 << 40}, "the board has room for"),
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
    shop.plug()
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
    assert (shop.folder / "store/current").resolve() == shop.folder / "card"
    assert len(list(shop.folder.glob("store/*/record"))) == 2


def test_a_stick_of_settings_or_an_emptied_card_changes_no_picture(shop, kmspin):
    shop.plug()
    (shop.folder / "card/a.bmp").unlink()
    shop.boot()
    (shop.folder / "stick/KMSPIN/show/b.bmp").unlink()
    kmspin.write("stick/KMSPIN/kmspin.conf", "# stick\n")
    assert "no new pictures" in shop.plug() and shop.showing() == "lime stick"


def test_the_page_edits_a_copy_and_can_bring_back_what_was_before(shop, kmspin):
    with shop.page() as page:
        assert list(page.files()) == ["a.bmp", "kmspin.conf"] and shop.showing() == "red card"
        page.ask("POST", "bring-back", status=404)
        page.ask("PATCH", "settings", {"display.rotate": 90})
        page.ask("PUT", "files/a.bmp", PICTURES["blue"])
        assert (shop.folder / "card/kmspin.conf").read_text() == "# card\n"
        shop.boot()
        assert shop.showing() == "blue card"
        page.ask("POST", "bring-back")
        assert shop.showing() == "red card" and page.ask("GET", "settings")["keys"] == {}
        page.ask("POST", "bring-back")
        shop.plug()
        page.ask("PUT", "files/show/b.bmp", PICTURES["red"])
        assert page.ask("GET", "settings")["keys"] == {"display.rotate": "90"}
        page.ask("POST", "bring-back")
        assert shop.showing() == "lime card"


def test_a_picture_of_the_same_size_on_the_card_wins_over_the_first_stick(shop, kmspin):
    shop.plug()
    kmspin.write("card/a.bmp", PICTURES["blue"])
    shop.boot()
    assert shop.showing() == "blue card"


def test_what_is_deleted_and_then_the_show_before_give_way_on_a_full_card(shop, kmspin):
    shop.env["FAIL_DISK_BYTES"] = str((32 << 20) + 3500000)
    megabyte = bytes(1000000)
    kmspin.write("stick/KMSPIN/big.bin", 2 * megabyte)
    shop.plug()
    with shop.page() as page:
        assert "1 MB are free" in page.ask("PUT", "files/x.bin", 2 * megabyte, status=507)
        page.ask("PUT", "files/x.bin", megabyte)
        undo = page.ask("DELETE", "files/x.bin")["undo"]
        page.ask("PUT", "files/y.bin", megabyte)
        page.ask("POST", f"undo/{undo}", status=404)
        page.ask("DELETE", "files/big.bin")  # which the stick's delivery shares
        assert page.ask("GET", "storage")["has_previous"]
        page.ask("PUT", "files/z.bin", 2 * megabyte)
        assert not page.ask("GET", "storage")["has_previous"]
        kmspin.write("stick/KMSPIN/new.bmp", PICTURES["blue"])
        assert "it needs 3 MB" in shop.plug(statuses=[1])
        page.ask("DELETE", "files/z.bin")
    shop.plug()
    assert shop.showing() == "big.bin blue lime card"


def test_a_record_of_a_later_release_is_left_alone(shop):
    shop.plug()
    record = shop.folder / "store/2/record"
    record.write_text(record.read_text().replace("format=1", "format=2"))
    assert "from a later release" in shop.plug(statuses=[1])
    assert shop.showing() == "lime card" and (shop.folder / "store/1").exists()


def by_stick(shop):
    shop.plug(statuses=[0, 1, CUT])


def by_card(shop):
    shop.deliver("card", statuses=[0, 1, CUT])


def by_page(shop):
    with shop.page(statuses=[0, CUT]) as page:
        os.rename(shop.folder / "plan-later", shop.folder / "plan")
        try:
            is_done = page.send("PUT", "/api/files/a.bmp", PICTURES["blue"]).status in (200, 201)
        except (OSError, http.client.HTTPException):
            is_done = False
    assert not is_done or "blue" in shop.showing()


@pytest.mark.parametrize("how", ["error", "cut"])
@pytest.mark.parametrize(
    "way, old, new",
    [
        (by_stick, "red card", "lime stick"),
        (by_card, "lime stick", "blue stick"),
        (by_page, "red card", "blue card"),
    ],
)
def test_each_write_sync_and_rename_fails_in_turn(shop, kmspin, how, way, old, new):
    kmspin.write("stick/KMSPIN/kmspin.conf", "# stick\n")
    store, start, plan = (shop.folder / name for name in ("store", "start", "plan"))
    store.mkdir()
    if way == by_card:
        shop.plug()
        shop.boot()
        kmspin.write("card/a.bmp", PICTURES["blue"])
    store.rename(start)

    def attempt(call):
        kmspin.write("plan-later" if way == by_page else "plan", f"{call} {how}\n")
        way(shop)
        calls = plan.read_text().split()[2:]
        plan.unlink()
        return calls

    shutil.copytree(start, store, symlinks=True)
    calls = attempt(0)
    assert shop.showing() == new and len(calls) > 10
    steps = [call for call in calls if call not in ("link", "mkdir")]
    assert all(
        steps[at - 1] == steps[at + 1] == "sync"
        for at, call in enumerate(steps)
        if call == "rename"
    )
    seen = set()
    for call in range(1, len(calls) + 1):
        shutil.rmtree(store)
        shutil.copytree(start, store, symlinks=True)
        attempt(call)
        seen.add(shop.showing())
        attempt(0)
        assert shop.showing() == new and not list(store.glob(".kmspin-*"))
    assert seen == {old, new}
