"""An owner's ordinary jobs, with a finger, from an empty player on."""
import time
import zipfile

from PIL import Image
from selenium.webdriver.common.keys import Keys

from clips import encode, hold_conversions, numbered
from containers import filled, pdf
from models import cube, stl
from page import HEIGHT
from pictures import BLUE, GREEN, RED, YELLOW, is_near, photo
from program import wait_for
from updates import Image as SystemImage

# From now on, the page opens no connection. A request that a tap makes succeeds at goOn().
HOLD_REQUESTS = """window.fetch = () => new Promise(resolve => {
    if (window.event?.type == 'click') window.goOn = () => resolve(Response.json({}))
})"""


def write_on_phone(kmspin, name, *colours):
    pages = [filled(colour) for colour in colours]
    return kmspin.write(f"phone/{name}", pdf(pages, size=(320, 180)))


def make_show(page, name, *files):
    page.taps("Screen", "New show")
    page.type("Name", name + Keys.ENTER)
    page.wait_for("It has nothing to show yet.")
    page.send("Add files", *files)
    page.wait_for("Added")


def set_hours(page, start, end, which=-1):
    page.pick("From", start, which)
    page.pick("To", end, which)


def save(page, verb):
    page.tap(verb)
    wait_for(lambda: not page.find(verb) and not page.find("Cancel"), f"{verb} to finish")


def set_up_cafe(page, kmspin):
    page.wait_for("Welcome. Start by adding a few pictures.")
    assert page.was_warned and "attention" not in page.text()
    wait_for(lambda: sum(page.colour(".screen img")) > 100, "the built-in cube", 30)
    page.look("welcome")
    page.send("Add files", write_on_phone(kmspin, "menu.pdf", RED))
    page.wait_for("Added menu.pdf.")
    wait_for(lambda: kmspin.status()["content"]["file"].startswith("card/menu.pdf"), "the menu")

    page.taps("Settings", "Opening hours", "All day", "Sunday")
    set_hours(page, "07:00", "18:00")
    for date in ("2027-03-04", "2027-12-25"):
        page.tap("Add a special day")
        page.pick("On", date)
    save(page, "Save the times")
    page.wait_for("Mon to Sat, 7:00 to 18:00")
    page.wait_for("Europe/Berlin")

    page.tap("Logo, backdrop and font")
    page.send("Choose a logo", kmspin.save("phone/IMG_1.png", Image.new("RGB", (60, 30), "white")))
    page.wait_for("Added")
    page.tap("Close")

    make_show(page, "Breakfast", write_on_phone(kmspin, "eggs.pdf", YELLOW))
    page.taps("When it plays", "Saturday", "Sunday", "All day")
    set_hours(page, "07:00", "11:00")
    page.tap("Add other hours for some days")
    page.tap("Sunday")
    set_hours(page, "08:00", "12:00")
    page.tap("Take over: while this show plays, the others wait")
    save(page, "Save the times")
    page.wait_for("Sat, 8:00 to 12:00")

    make_show(page, "Offer", write_on_phone(kmspin, "offer.pdf", GREEN))
    page.tap("When it plays")
    page.pick("First day", "2027-03-03")
    page.pick("Last day", "2027-03-02")
    page.tap("Save the times")
    page.wait_for("The last day comes before the first day.")
    page.pick("Last day", "2027-03-05")
    save(page, "Save the times")
    page.taps("More", "Rename the show")
    page.type("Name", "Cake week" + Keys.ENTER)
    wait_for(lambda: page.texts("#view h1") == ["Cake week"], "the new name")


def test_a_cafe_runs_for_a_week_from_the_page_alone(visit, board, kmspin):
    page = visit()
    page.emulate(zone="Europe/Berlin")
    page.browser.refresh()
    set_up_cafe(page, kmspin)
    page.tap("Week")
    page.wait_for("Thursday 4 March")
    days = [page.run("return arguments[0].innerText", day) for day in page.days()]
    assert "7:00 to 11:00\nBreakfast\n11:00 to 18:00\nMain show" in days[1]
    assert ["Cake week" in day for day in days] == [False, False, True, False, True, False, False]
    assert ["off all day" in day for day in days] == [False] * 3 + [True, False, False, True]

    def expect(day, clock, colour, *states):
        """The clock is in UTC, an hour behind the cafe's."""
        board.set_time(day, clock)
        board.start_player()
        page.browser.refresh()
        page.tap("Screen")
        wanted = dict(zip(("Main show", "Breakfast", "Cake week"), states))
        wait_for(lambda: page.states() == wanted, wanted, 30)
        if colour:
            assert is_near(kmspin.screenshot()[90, 160], colour)
        else:
            page.wait_for("The screen is off outside the opening hours")

    expect(1, "07:00", YELLOW, "Waiting", "Playing", "Waiting")
    page.wait_for("Plays tomorrow at 11:00.")
    expect(2, "12:00", RED, "Playing", "Waiting", "Playing")
    page.taps("Cake week", "offer.pdf", "Show this now", "Close")
    wait_for(lambda: is_near(kmspin.screenshot()[90, 160], GREEN), "the offer")

    page.taps("Back", "Main show")
    page.send("Add files", write_on_phone(kmspin, "Menu.pdf", BLUE))
    page.tap("Replace")
    page.wait_for("Replaced menu.pdf.")
    expect(3, "12:00", None, "Waiting", "Waiting", "Waiting")
    page.wait_for("comes on tomorrow at 7:00")
    expect(5, "10:30", YELLOW, "Waiting", "Playing", "Over")
    expect(5, "11:30", BLUE, "Playing", "Waiting", "Over")
    expect(6, "12:00", None, "Waiting", "Waiting", "Over")
    page.tap("Screen", which=0)
    wait_for(lambda: kmspin.status()["power"] == {"on": True, "cause": "command"}, "the switch")
    page.wait_for("Showing menu.pdf")
    page.tap("Screen", which=0)
    wait_for(lambda: kmspin.status()["power"] == {"on": False, "cause": "hours"}, "the hours")
    assert "attention" not in page.text()
    assert "no problems found" in kmspin.run_as_owner("check", "card").stdout


def test_the_last_of_sixty_photos_goes_to_the_top_by_dragging_by_keys_or_by_taps(visit, board):
    names = [f"{number}.png" for number in range(1, 61)]
    for name in names:
        board.kmspin.save(f"card/{name}", photo(16, 12))
    page = visit()
    page.tap("Main show")

    def expect(*first):
        page.settle()
        on_board = [path for path in board.remote.files() if path in names]
        assert page.names()[: len(first)] == list(first) and page.names() == on_board

    def is_at_top():
        return page.run("return !scrollY")

    page.drag(page.middle("60.png"), (90, 30), is_at_top, lambda: (40, 330))
    expect("60.png", "1.png")
    assert not page.find("Close")
    page.press("1.png", Keys.ALT, Keys.LEFT)
    expect("1.png", "60.png")
    assert page.focused().startswith("1.png") and "now number 1 of 60" in page.text()
    page.taps("Select", "58.png", "59.png", "Move", "To the start")
    expect("58.png", "59.png", "1.png")
    page.taps("2.png", "Move")
    page.choose("In front of", "59.png")
    page.tap("Move there")
    expect("58.png", "2.png", "59.png")


def test_shows_are_dragged_and_files_are_moved_and_deleted_several_at_a_time(visit, board):
    for name in ("a/1.png", "a/2.png", "a/3.png", "b/1.png"):
        board.kmspin.save(f"card/{name}", photo(16, 12))
    page = visit()
    page.middle("b")
    grips = page.run(
        """return [...document.querySelectorAll('.grip')].map(e => e.getBoundingClientRect())
            .map(box => [box.x + 20, box.y + 30])"""
    )
    assert grips[1][1] < HEIGHT
    page.drag(grips[1], grips[0])
    page.settle()
    assert [show["path"] for show in board.remote.ask("GET", "shows")] == ["b", "a"]
    page.taps("a", "Select", "1.png", "2.png", "Move", "b", "Keep both")
    page.wait_for("Moved 2 files to b.")
    page.tap("Open")
    wait_for(lambda: sorted(page.names()) == ["1 2.png", "1.png", "2.png"], "the moved files")
    page.taps("Select", "Select all", "Delete")
    page.wait_for("Deleted 3 files.")
    assert not list(board.card.glob("b/*.png"))
    page.tap("Undo")
    wait_for(lambda: len(page.names()) == 3, "the files")


def test_a_preview_turns_pages_and_a_model_and_the_look_is_chosen(visit, board, kmspin):
    kmspin.write("card/sale/menu.pdf", pdf([filled(RED), filled(GREEN)], size=(320, 180)))
    positions, _, _, triangles = cube()
    kmspin.write("card/sale/tower.stl", stl(positions * (0.2, 1, 0.2), triangles, True))
    kmspin.write("card/kmspin.conf", "# mine\nobject.pause = 600,5\ncontent.seconds = 3000\n")
    page = visit()
    page.taps("sale", "menu.pdf")
    wait_for(lambda: is_near(page.colour(".sheet .screen img"), RED, 5), "the first page")
    page.tap("Next page")
    wait_for(lambda: is_near(page.colour(".sheet .screen img"), GREEN, 5), "the second page")
    assert is_near(kmspin.screenshot()[90, 160], RED)
    page.taps("Close", "tower.stl", "Turn it over")
    page.settle()
    page.taps("Close", "Look")
    page.choose("Layout", "Fill the screen")
    page.choose("Sound of videos", "On")
    save(page, "Save")
    keys = board.remote.ask("GET", "settings/sale")["keys"]
    assert keys == {"object.up": "-z", "scene.layout": "full", "video.sound": "on"}
    page.taps("Settings", "Look of all shows")
    page.choose("Transition", "Fade")
    save(page, "Save")
    assert (board.card / "kmspin.conf").read_text() == (
        "# mine\nobject.pause = 600,5\ncontent.seconds = 3000\n[scene]\ntransition = fade\n"
    )


def test_a_conversions_progress_is_shown(visit, board, kmspin):
    encode(board.card / "film.mp4", numbered(range(5)))
    hold_conversions(kmspin)
    visit().wait_for("Preparing film.mp4 for this board: 0%. It plays after that.")


def test_a_backup_is_downloaded_with_no_connection_open_and_restored(visit, board, kmspin):
    kmspin.save("card/harbour.png", photo(60, 40))
    page = visit()
    downloads = {"behavior": "allow", "downloadPath": str(kmspin.folder)}
    page.command("Browser.setDownloadBehavior", downloads)
    page.tap("History")
    page.settle()
    page.run(HOLD_REQUESTS)
    page.tap("Download everything")
    wait_for(lambda: page.run("return !!window.goOn"), "the page's check")
    board.wifi.go_down()  # closes every connection
    board.wifi.is_down = False
    time.sleep(0.3)
    page.run("goOn()")
    wait_for((kmspin.folder / "kmspin.zip").exists, "the zip")
    page.browser.refresh()
    assert "kmspin/harbour.png" in zipfile.ZipFile(kmspin.folder / "kmspin.zip").namelist()

    board.remote.ask("POST", "move", {"from": "harbour.png", "to": "later.png"})
    page.send("Restore from a backup", "card/later.png")
    page.tap("Restore the backup")
    page.wait_for("later.png is not a whole backup")
    page.send("Restore from a backup", "kmspin.zip")
    page.tap("Restore the backup")
    page.wait_for("2. From a backup")
    assert "harbour.png" in board.remote.files()
    page.taps("Restore version 1", "Restore")
    page.wait_for("Version 1 is back.")
    assert "later.png" in board.remote.files()
    page.taps("Remove version 2", "Remove for good")
    wait_for(lambda: len(board.remote.ask("GET", "history")) == 1, "it to go")


def test_an_update_is_refused_by_its_header_and_an_older_one_asks(visit, board, kmspin):
    image = SystemImage(kmspin)
    kmspin.write("foreign.update", image.update("2.0", board="rpi4", size=2 << 20))
    kmspin.write("older.update", image.update("0.9"))
    page = visit()
    page.tap("Settings")
    page.wait_for("version 1.0 for pc, with Debian's packages of 2027-01-02")
    page.send("Install an update", "foreign.update")
    page.wait_for("The update is for the board rpi4")
    assert board.wifi.sent_bytes < 1 << 20
    page.send("Install an update", "older.update")
    page.tap("Install it")
    page.wait_for("The update to version 0.9 is installed, and starts at the next restart.")
    page.look("update")
    page.tap("Restart now")
    page.wait_for("Restart the board?")
    assert image.restart() == "0.9?"
