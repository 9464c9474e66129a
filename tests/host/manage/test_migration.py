"""A store in the older format opens whole. tests/support/record_format_2.py made each case."""
import base64
import json
import shutil
import tempfile
from pathlib import Path

import pytest

from shop import CUT, files_of

STORES = json.loads(Path(__file__).with_name("format_2.json").read_text())
CARD = {"a.bmp", "kmspin.conf"}
PAGE = {"phone.bmp", "phone.txt", "kmspin.conf"}
STICK = {"show/b.bmp", "kmspin.conf"}
SHOWS = {
    "page_over_card": (PAGE, CARD),
    "stick_over_page": (STICK, PAGE),
    "card_brought_back": (CARD, PAGE),
}


def lay_out(shop, story):
    for name in ("card", "stick", "store", "state"):
        shutil.rmtree(shop.folder / name, ignore_errors=True)
    for name, entry in STORES[story].items():
        (shop.folder / name).parent.mkdir(parents=True, exist_ok=True)
        if "link" in entry:
            (shop.folder / name).symlink_to(entry["link"].format(folder=shop.folder))
        else:
            shop.kmspin.write(name, base64.b64decode(entry["bytes"]))


def on_disk(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}


def check_undo_list(page):
    assert [row["path"] for row in page.ask("GET", "trash")] == ["sale", "sale/other.bmp", "a.bmp"]
    page.ask("POST", "undo/2", status=409)  # its show has dates, and has gone
    for number in (3, 2, 1):
        page.ask("POST", f"undo/{number}")
    sale = {"sale/kmspin.conf", "sale/offer.bmp", "sale/other.bmp"}
    assert set(files_of(page)) == PAGE | CARD | sale
    assert page.ask("GET", "settings")["keys"]["display.rotate"] == "90"


@pytest.mark.parametrize("story", SHOWS)
def test_the_show_the_show_before_and_the_undo_list_are_all_there(shop, story):
    lay_out(shop, story)
    now, earlier = SHOWS[story]
    shown = on_disk(shop.top)
    shop.boot()
    with shop.page() as page:
        assert (
            files_of(page) == shown and set(shown) == now and len(page.ask("GET", "history")) == 2
        )
        page.ask("POST", "bring-back")
        assert set(files_of(page)) == earlier and page.ask("GET", "storage")["has_previous"]
        if earlier != PAGE:
            page.ask("POST", "bring-back")
        assert page.ask("GET", "history")[0]["protected"]
        check_undo_list(page)


def test_a_stick_that_was_left_in_and_an_unchanged_key_on_the_card_change_nothing(shop, kmspin):
    lay_out(shop, "stick_over_page")
    with shop.page() as page:
        page.ask("POST", "bring-back")
        shop.boot()
        shop.plug()
        kmspin.write("card/kmspin.conf", "input.touch = off")
        shop.boot()
        assert set(files_of(page)) == PAGE
        assert page.ask("GET", "settings")["keys"] == {"display.rotate": "90", "input.touch": "off"}


def test_a_card_that_has_changed_along_with_the_upgrade_is_delivered(shop, kmspin):
    lay_out(shop, "stick_over_page")
    changed = (shop.folder / "card/a.bmp").read_bytes()[:-1] + b"\1"
    kmspin.write("card/a.bmp", changed)
    shop.boot()
    assert (shop.top / "a.bmp").read_bytes() == changed


@pytest.mark.parametrize("state_disk", [None, "/dev/shm"])
def test_an_installed_systems_undo_list_is_there(shop, state_disk):
    lay_out(shop, "installed")
    with tempfile.TemporaryDirectory(dir=state_disk or shop.folder) as state:
        shutil.copytree(shop.folder / "state/trash", f"{state}/trash")
        with shop.installed_page("--state", state) as page:
            check_undo_list(page)
            assert page.ask("GET", "trash") == []


@pytest.mark.parametrize("how", ["error", "cut"])
@pytest.mark.parametrize("story", SHOWS)
def test_a_migration_survives_a_failure_at_any_point(shop, story, how):
    def contents():
        kept = sorted(shop.store.glob("[0-9]*/content")) + [shop.store / "trash", shop.top]
        return [on_disk(folder) for folder in kept]

    lay_out(shop, story)
    before = contents()
    with shop.failing(0, how) as calls:
        shop.deliver("card-quickly")
    protected = [path.parent.name for path in shop.store.glob("*/edited")]
    assert len(calls) > 10 and len(protected) == 1
    for call in range(1, len(calls) + 1):
        lay_out(shop, story)
        with shop.failing(call, how):
            shop.deliver("card-quickly", statuses=[1, CUT, 0])
        assert contents() == before
        shop.boot()
        assert contents() == before
        assert [path.parent.name for path in shop.store.glob("*/edited")] == protected
        assert all("format=2" in path.read_text() for path in shop.store.glob("*/record"))


def test_a_show_that_had_only_its_dates_when_it_was_deleted_can_be_put_back(shop):
    lay_out(shop, "installed")
    (shop.folder / "state/trash/3/sale/offer.bmp").unlink()
    with shop.installed_page() as page:
        for number in (3, 2):
            page.ask("POST", f"undo/{number}")
        assert {"sale/kmspin.conf", "sale/other.bmp"} < set(files_of(page))
