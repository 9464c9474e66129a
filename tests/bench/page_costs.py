"""What the web page costs its owner in time, and the screen in frames."""
import os
import time

from cafe import Board
from guest import BOCHS, Guest
from history import seconds
from in_guest import COUNTING
from page import Page, open_browser
from pictures import encoded, photo
from program import Program, wait_for
from table import row

# Notes when the first view has its state and its shows, in seconds from the start of loading.
STOPWATCH = """new MutationObserver(() => {
    if (document.querySelector('.health.good') && document.querySelector('.card'))
        window.usableAt ??= performance.now() / 1000
}).observe(document, {childList: true, subtree: true})"""
TAP = """const [control, done] = arguments, start = performance.now();
    control.click();
    (function look() {
        if (!%s) return requestAnimationFrame(look);
        requestAnimationFrame(() => done((performance.now() - start) / 1000));
    })()"""
THUMBNAILS = """return performance.getEntriesByType('resource')
    .filter(each => each.name.includes('/thumbnails/')).length"""


def time_tap(page, name, condition):
    run = page.browser.execute_async_script
    return page.use(name, lambda control: run(TAP % condition, control))


def first_view(page):
    page.browser.get(page.origin)
    return wait_for(lambda: page.run("return window.usableAt"), "the first view")


def album(browser, folder, count):
    folder.mkdir()
    board = Board(Program(folder))
    jpeg = encoded(photo(4000, 3000), "jpeg")
    for number in range(count):
        board.kmspin.write(f"card/{number}.jpg", jpeg + os.urandom(100))
    board.kmspin.write("card/kmspin.conf", "object.pause = 3600")
    board.start()
    page = Page(browser, board.kmspin, board.remote.origin).open().log_in()
    print(f" with {count} photos of 12 megapixels, none of which has a thumbnail yet")
    row("the first view", first_view(page), "s", at_most=1)
    row("opening the show", time_tap(page, "Main show", "document.querySelector('.tile')"), "s")
    page.settle()
    last = f"{count - 1}.jpg"
    page.middle(last)
    time.sleep(0.3)
    page.settle()
    row("thumbnails loaded, with a scroll to the end", page.run(THUMBNAILS))
    has_preview = "document.querySelector('.screen img').naturalWidth"
    row("a preview", time_tap(page, last, has_preview), "s")
    page.tap("Move")
    is_first = f"document.querySelector('.tile .name').textContent == '{last}'"
    row("a move, until the page shows it", time_tap(page, "To the start", is_first), "s")
    row("a move, until the board has it", seconds(page.settle), "s")
    browser.get("about:blank")

    def twenty():
        for number in range(count // 2, count // 2 + 20):
            board.remote.ask("GET", f"thumbnails/{number}.jpg")

    board.server.close()
    for path in folder.glob("state/thumbnails/*"):
        path.unlink()
    board.start_page()
    listing = seconds(lambda: board.remote.ask("GET", "shows"))
    row("the first listing after a restart", listing, "s")
    fresh = seconds(twenty)
    board.start_page()
    board.remote.ask("GET", "shows")
    row("twenty thumbnails after a restart", seconds(twenty), "s", fresh, "new")
    board.close()


def page(folder):
    with open_browser() as browser:
        browser.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument", {"source": STOPWATCH})
        for count in (200, 2000):
            album(browser, folder / str(count), count)


def page_frames(folder):
    """The requests of an owner who looks at the screen, opens an album and previews its photos."""
    with Guest(folder, BOCHS, options=COUNTING) as guest:
        guest.wait_until_booted()
        guest.install_package()
        guest.install("kmspin-remote")
        guest.open_page()
        photo(1200, 900).save(guest.share / "photo.jpg")
        guest.configure({"display.max_fps": 15, "object.pause": 1.5, "display.quality": "full"})
        guest.run("cd /srv/kmspin; for i in $(seq 200); do cp /mnt/photo.jpg $i.jpg; done")
        guest.run("systemctl start kmspin")
        guest.wait_for_state("showing")

        def count(work):
            before = guest.status()["displays"][0]
            work()
            after = guest.status()["displays"][0]
            return [after[key] - before[key] for key in ("frames", "missed_flips")]

        def use_page():
            for number in (50, 100, 150):
                for path in ("status", "files?wait=no", "shows", "week", "now"):
                    guest.ask_page(path, "-o /dev/null")
                for kind in ("thumbnails", "preview"):
                    guest.ask_page(f"{kind}/{number}.jpg", "-o /dev/null")

        guest.run("sleep 3")
        for what, work in (("alone", lambda: guest.run("sleep 12")), ("with the page", use_page)):
            frames, missed = count(work)
            row(f"missed flips in {frames} frames, {what}", missed, at_most=0)
