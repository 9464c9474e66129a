"""Makes each write, sync, link and rename of a change fail, or cuts the power at that call."""
import contextlib
import http.client
import os
import shutil
import signal
import tempfile

import pytest

from containers import zipped
from shop import BLUE, CUT, ENDED, LIME, files_of, snapshot

BACKUP = zipped({"kmspin/new/b.bmp": BLUE, "kmspin/c.bmp": LIME, "kmspin/kmspin.conf": "# saved"})
REQUESTS = {
    "first upload": ("PUT", "files/a.bmp", BLUE),
    "replacement": ("PUT", "files/a.bmp", BLUE),
    "deletion": ("DELETE", "files/sale", None),
    "settings": ("PATCH", "settings", b'{"display.rotate": 90}'),
    "undo": ("POST", "undo/1", None),
    "backup": ("POST", "restore", BACKUP),
    "bring back": ("POST", "bring-back", None),
}
FOLDERS = ("store", "card", "state", "etc")


def copy_folders(source, target):
    for name in FOLDERS:
        shutil.rmtree(target / name, ignore_errors=True)
        if (source / name).exists():
            shutil.copytree(source / name, target / name, symlinks=True)


@contextlib.contextmanager
def paused(process):
    """The page copies the SD card's files in the background, and would write among ours."""
    process.send_signal(signal.SIGSTOP)
    os.waitid(os.P_PID, process.pid, os.WSTOPPED)
    try:
        yield
    finally:
        process.send_signal(signal.SIGCONT)


def prepare(shop, start_page, name):
    shop.kmspin.write("etc/kmspin.conf", "# etc\n")
    shop.kmspin.write("card/sale/kmspin.conf", ENDED)
    shop.kmspin.write("card/sale/offer.bmp", LIME)
    with start_page() as page:
        if name == "bring back":
            page.ask("POST", "restore", BACKUP)
        elif name != "first upload":
            page.ask("PUT", "files/old.bmp", BLUE)
            page.ask("DELETE", "files/old.bmp")
    copy_folders(shop.folder, shop.folder / "start")


def send(page, method, path, body):
    with contextlib.suppress(OSError, http.client.HTTPException):
        return page.send(method, f"/api/{path}", body).status


def start_page_for(shop, system):
    apart = ("--settings", "etc/kmspin.conf")
    return (
        lambda **more: shop.page(**more)
        if system == "image"
        else shop.installed_page(*apart, **more)
    )


SYSTEMS = pytest.mark.parametrize("system", ["image", "installed"])


@SYSTEMS
@pytest.mark.parametrize("name", REQUESTS)
def test_a_request_that_fails_leaves_everything_as_it_was(shop, system, name):
    start_page = start_page_for(shop, system)
    prepare(shop, start_page, name)
    with start_page() as page:
        old = snapshot(page)
        with shop.failing(0, "error") as calls:
            assert send(page, *REQUESTS[name]) in (200, 201)
        new, outcomes = files_of(page), set()
        assert new != old[0]
        for call in range(1, len(calls) + 1):
            for how in ("error", "full")[: 1 + (calls[call - 1] == "write")]:
                with paused(page.process):
                    copy_folders(shop.folder / "start", shop.folder)
                with shop.failing(call, how):
                    status = send(page, *REQUESTS[name])
                outcomes.add(status)
                assert (snapshot(page) == old) if status >= 500 else (files_of(page) == new), call
        assert 500 in outcomes


@SYSTEMS
@pytest.mark.parametrize("name", ["first upload", "deletion", "backup"])
def test_a_power_cut_during_a_request_leaves_the_old_or_the_new(shop, system, name):
    start_page = start_page_for(shop, system)
    prepare(shop, start_page, name)
    with start_page() as page:
        old = files_of(page)
        with shop.failing(0, "cut") as calls:
            send(page, *REQUESTS[name])
        new, seen = files_of(page), []
    # A rename is what makes a step visible, so the power is cut at each, and at the last call.
    for call in (at for at, kind in enumerate(calls, 1) if kind == "rename" or at == len(calls)):
        copy_folders(shop.folder / "start", shop.folder)
        with start_page(statuses=[CUT]) as page, shop.failing(call, "cut"):
            assert send(page, *REQUESTS[name]) is None
        with start_page() as page:
            seen.append(files_of(page))
            assert seen[-1] in (old, new), call
            if name == "backup" and seen[-1] == new:
                page.ask("POST", "bring-back")
                assert files_of(page) == old
    assert old in seen and new in seen


def test_a_show_is_deleted_whole_on_a_full_disk_whose_state_is_another_mount(shop, kmspin):
    kmspin.write("card/sale/kmspin.conf", ENDED)
    kmspin.write("card/sale/offer.bmp", LIME)
    with tempfile.TemporaryDirectory(dir="/dev/shm") as state:
        with shop.installed_page("--state", state) as page:
            before = files_of(page)
            with shop.failing(1, "full"):
                undo = page.ask("DELETE", "files/sale")["undo"]
                assert page.ask("GET", "shows") == []
                assert [row["path"] for row in page.ask("GET", "trash")] == ["sale"]
                page.ask("POST", f"undo/{undo}")
            assert files_of(page) == before


def by_stick(shop):
    return shop.deliver("stick", "setup.conf", "stick", "serial", statuses=[0, 1, CUT])


def by_card(shop):
    return shop.deliver("card", statuses=[0, 1, CUT])


@pytest.mark.parametrize("how", ["error", "cut"])
@pytest.mark.parametrize(
    "way, old, new", [(by_stick, "red card", "lime stick"), (by_card, "lime stick", "blue stick")]
)
def test_a_delivery_that_fails_leaves_the_old_show_and_works_next_time(shop, how, way, old, new):
    shop.kmspin.write("stick/KMSPIN/kmspin.conf", "# stick\n")
    if way == by_card:
        shop.plug()
        shop.kmspin.write("card/a.bmp", BLUE)
    copy_folders(shop.folder, shop.folder / "start")
    with shop.failing(0, how) as calls:
        way(shop)
    assert shop.showing() == new
    steps = [call for call in calls if call not in ("link", "mkdir")]
    renames = [at for at, call in enumerate(steps) if call == "rename"]
    assert all(steps[at - 1] == steps[at + 1] == "sync" for at in renames)
    seen = set()
    for call in range(1, len(calls) + 1):
        copy_folders(shop.folder / "start", shop.folder)
        with shop.failing(call, how):
            status = way(shop)
        seen.add(shop.showing())
        assert status == CUT or shop.showing() == (old if status else new)
        way(shop)
        assert shop.showing() == new and not list(shop.store.glob(".kmspin-*"))
    assert seen == {old, new}
