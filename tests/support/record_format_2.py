"""Records what the programs of commit 82de793 store, for tests/host/manage/test_migration.py:

    KMSPIN_BUILD=THAT_COMMITS_BUILD python3 record_format_2.py >../host/manage/format_2.json
"""
import base64
import json
import os
import sys
import tempfile
from pathlib import Path

from program import Program
from shop import BLUE, ENDED, LIME, Shop


def edit(page):
    page.ask("PUT", "files/phone.bmp", BLUE)
    page.ask("PUT", "captions/phone.bmp", "From the phone")
    page.ask("PATCH", "settings", {"display.rotate": 90})
    page.ask("PUT", "files/sale/kmspin.conf", ENDED)
    page.ask("PUT", "files/sale/offer.bmp", LIME)
    page.ask("PUT", "files/sale/other.bmp", LIME)
    page.ask("DELETE", "files/a.bmp")
    page.ask("DELETE", "files/sale/other.bmp")
    page.ask("DELETE", "files/sale")


def page_over_card(shop):
    with shop.page() as page:
        edit(page)


def stick_over_page(shop):
    page_over_card(shop)
    shop.plug()
    shop.boot()


def card_brought_back(shop):
    with shop.page() as page:
        edit(page)
        page.ask("POST", "bring-back")


def installed(shop):
    with shop.installed_page() as page:
        edit(page)


def record(folder):
    found = {}
    for path in sorted(folder.rglob("*")):
        name = str(path.relative_to(folder))
        if not name.startswith(("card", "stick", "store", "state/trash")):
            continue
        if path.is_symlink():
            found[name] = {"link": os.readlink(path).replace(str(folder), "{folder}")}
        elif path.is_file():
            found[name] = {"bytes": base64.b64encode(path.read_bytes()).decode()}
    return found


def main():
    stores = {}
    for story in (page_over_card, stick_over_page, card_brought_back, installed):
        with tempfile.TemporaryDirectory() as folder:
            story(Shop(Program(Path(folder))))
            stores[story.__name__] = record(Path(folder))
    json.dump(stores, sys.stdout, indent=1)
    print()


if __name__ == "__main__":
    main()
