"""Double taps, reloads, lost connections, two phones, and what the page says of trouble."""
import os
import re
import signal

import pytest
from selenium.webdriver.common.keys import Keys

from models import cube, obj
from page import Page, open_browser
from pictures import photo
from program import wait_for
from remote import PASSWORD

# Paths, settings keys, commands, manual pages and byte counts.
TECHNICAL = r"card/|/tmp|\.conf|schedule\.|object\.|systemctl|journalctl|\(\d\)|bytes|kmspin "


@pytest.fixture
def page(visit, kmspin):
    for name in "abcd":
        kmspin.save(f"card/{name}.png", photo(32, 18))
    return visit()


def pictures(board):
    return [path for path, row in board.remote.files().items() if row["kind"] == "picture"]


def test_a_double_tap_does_one_thing(page, board):
    page.taps("Main show", "b.png")
    page.tap("Delete", times=2)
    page.settle()
    assert page.names() == pictures(board) == ["a.png", "c.png", "d.png"] and not page.find("Close")
    page.tap("Undo", times=2)
    page.wait_for("b.png is back.")
    page.tap("Select")
    page.tap("c.png", times=2)
    page.tap("Delete", times=2)
    page.settle()
    assert pictures(board) == ["a.png", "b.png", "d.png"]
    board.remote.ask("DELETE", "files/d.png")
    page.tap("History")
    page.tap("Bring back d.png", times=2)
    page.settle()
    assert pictures(board) == ["a.png", "b.png", "d.png"]
    page.tap("Screen")
    page.tap("Screen", times=2, which=0)
    page.settle()
    page.wait_for("The screen is switched off")
    assert not board.kmspin.status()["power"]["on"]


def test_a_deletion_can_be_undone_after_anything_else_and_returns_to_its_place(page, board):
    page.taps("Main show", "b.png", "Delete", "c.png", "Delete", "d.png", "Move", "To the start")
    page.settle()
    page.browser.refresh()
    page.tap("History")
    page.settle()
    assert page.run("return document.querySelectorAll('#view .line > .thumb img').length") == 2
    board.wifi.go_down()
    page.tap("Bring back b.png")
    page.wait_for("this may not have been done")
    board.wifi.is_down = False
    page.tap("Try again")
    page.wait_for("b.png is back.")
    assert pictures(board) == ["d.png", "a.png", "b.png"]


def test_a_name_that_is_taken_is_asked_about(page, board, kmspin):
    trap = "<img src=x onerror=alert(1)>.png"
    for name in ("A.png", "b.png", "c.png", trap, "corner-logo.jpg", "again/" + trap):
        kmspin.save(f"phone/{name}", photo(40, 40))
    kmspin.save("card/corner-logo.png", photo(20, 20))
    board.remote.ask("PUT", "captions/a.png", "<b>Mine</b>")
    page.browser.refresh()
    page.tap("Main show")
    page.send("Add files", *(f"phone/{name}" for name in ("A.png", "b.png", "c.png")))
    page.wait_for("Replace, or keep both?")
    page.taps("Replace", "Do the same with 1 more file", "Keep both")
    page.wait_for("Added 3 files.")
    page.send("Add files", f"phone/{trap}", f"phone/again/{trap}", "phone/corner-logo.jpg")
    page.wait_for("can have only one logo")
    page.tap("Replace")
    wait_for(lambda: len(page.names()) == 8 and page.find("Dismiss"), "the files")
    rows = board.remote.files()
    assert {"b 2.png", "c 2.png", trap, trap.replace(".png", " 2.png")} < set(page.names())
    assert (board.card / "a.png").read_bytes() == (kmspin.folder / "phone/A.png").read_bytes()
    assert "<b>Mine</b>" in page.text() and "corner-logo.png" not in rows
    assert rows["corner-logo.jpg"]["kind"] == "logo"
    page.taps("d.png", "Use as logo or backdrop", "Logo")
    page.wait_for("d.png is now the logo.")
    logos = [path for path, row in board.remote.files().items() if "logo" in path + row["kind"]]
    assert logos == ["corner-logo.png"] and not (board.card / "d.png").exists()
    page.tap("Undo")
    page.wait_for("d.png takes its turn again.")
    assert board.remote.files().keys() - {"kmspin-order.txt"} == rows.keys()


def test_an_upload_carries_on_after_a_loss_of_wifi_and_can_be_cancelled(page, board, kmspin):
    padded = (board.card / "a.png").read_bytes() + os.urandom(6 << 20)
    large = kmspin.write("phone/large.png", padded)
    small = kmspin.save("phone/small.png", photo(9, 9))
    page.tap("Main show")
    board.wifi.drop_after_bytes = 4 << 20
    page.send("Add files", large, small)
    page.wait_for("Adding file 1 of 2: waiting for the board")
    page.wait_for("The board does not answer.")
    page.wait_for("It is due to play at this time.")
    board.wifi.is_down = False
    page.wait_for("Added 2 files.")
    assert (board.card / "large.png").read_bytes() == (kmspin.folder / large).read_bytes()
    assert board.wifi.sent_bytes < 8 << 20

    os.rename(kmspin.folder / large, kmspin.folder / "phone/other.png")
    page.browser.set_network_conditions(latency=0, download_throughput=1e8, upload_throughput=5e5)
    page.send("Add files", "phone/other.png")
    wait_for(lambda: page.run("return document.querySelector('progress')?.position > 0.02"), "it")
    page.tap("Cancel")
    page.wait_for("Cancelled 1 file.")
    assert not list(board.card.glob("other*")) and not list(board.card.glob(".kmspin-upload*"))
    page.send("Add files", "phone/other.png")
    page.wait_for("Adding other.png")
    page.browser.refresh()
    page.browser.delete_network_conditions()
    page.wait_for("The page was reloaded before other.png had arrived.")


def test_what_is_being_typed_outlasts_a_reload_and_a_restart_of_the_board(page, board):
    page.taps("Main show", "a.png")
    page.type("Caption", "Flat white\n3.")
    page.browser.refresh()
    assert page.value("Caption") == "Flat white\n3."
    board.start_page()
    page.wait_for("Change what this screen shows")
    page.type("Password", "hunter2" + Keys.ENTER)
    page.wait_for("That is not the board's password.")
    page.type("Password", PASSWORD + Keys.ENTER)
    page.press("Caption", Keys.CONTROL + Keys.END + Keys.NULL + "20")
    page.tap("Save the caption")
    page.settle()
    assert (board.card / "a.txt").read_text() == "Flat white\n3.20"

    page.taps("Close", "Settings", "Opening hours", "Sunday")
    page.browser.refresh()
    page.tap("Opening hours")
    page.wait_for("These are the changes that you had not saved.")
    page.tap("Save the times")
    page.wait_for("Mon to Sat, all day")
    page.tap("Log out")
    page.wait_for("Change what this screen shows")
    assert "Mon to Sat" not in page.text()


def test_two_phones_never_undo_each_other_in_silence(page, board, kmspin):
    with open_browser() as second:
        other = Page(second, kmspin, board.remote.origin).open().log_in()
        for phone, day in ((page, "Sunday"), (other, "Monday")):
            phone.taps("Settings", "Opening hours", day)
        for phone in (page, other):
            phone.tap("Save the times")
            phone.wait_for("The times are saved.")
        page.wait_for("Tue to Sat, all day")

        for phone, transition in ((page, "Fade"), (other, "Cut")):
            phone.tap("Look of all shows")
            phone.choose("Transition", transition)
        other.choose("Layout", "Fill the screen")
        page.tap("Save")
        page.wait_for("Transition: Fade")
        other.tap("Save")
        other.wait_for("Someone else has changed this")
        other.tap("Keep theirs")
        other.wait_for("Layout: Fill the screen · Transition: Fade")

        for phone, text in ((page, "Tea"), (other, "Coffee")):
            phone.taps("Screen", "Main show", "a.png")
            phone.type("Caption", text)
        page.tap("Save the caption")
        page.settle()
        other.taps("Save the caption", "Use mine")
        wait_for(lambda: page.value("Caption") == "Coffee", "the other phone's caption")
        assert other.errors() == []


def test_a_typed_schedule_is_shown_truly_and_survives_a_save(visit, board, kmspin):
    typed = (
        "[schedule]\nmon-fri = 7am-11am\nsat = 6pm-2am\nfrom = 1 Mar 2027\n"
        "24 Dec 2027 \u2013 2 Jan 2028 = off\n"
    )
    kmspin.write("card/early/kmspin.conf", typed)
    kmspin.write("card/past/kmspin.conf", "[schedule]\nuntil = 1 Feb 2027")
    for name in ("early/a.png", "past/inner/a.png"):
        kmspin.save(f"card/{name}", photo(32, 18))
    page = visit()
    page.tap("past")
    wait_for(lambda: page.states() == {"inner": "Over"}, "the inner show")
    page.taps("Back", "early")
    page.wait_for("Sat, 18:00 to 2:00 the next day")
    page.tap("When it plays")
    assert [page.value(name, 0) for name in ("From", "To", "First day", "On")] == [
        "07:00",
        "11:00",
        "2027-03-01",
        "2027-12-24",
    ]
    page.tap("Save the times")
    page.wait_for("The times are saved.")
    assert (board.card / "early/kmspin.conf").read_text() == typed
    page.taps("When it plays", "Remove this special day", "Save the times")
    wait_for(lambda: "2028" not in page.text(), "the special day to go")
    assert (board.card / "early/kmspin.conf").read_text() == typed.split("24 Dec")[0]


def test_trouble_is_told_in_the_owners_words_with_a_remedy(page, board, kmspin):
    positions, normals, texels, triangles = cube()
    for name, content in {
        "caption.txt": "Welcome",
        "kmspin-order.txt": "gone.png",
        "sale/kmspin.conf": "[schedule]\nmon = 9-5",
        "look/kmspin.conf": "object.pause = nonsense",
        "chair.obj": obj(positions, triangles, normals, texels, "chair.mtl"),
        "chair.mtl": "newmtl paint\nmap_Kd wood.png\n",
    }.items():
        kmspin.write(f"card/{name}", content)
    for name in ("sale/a.png", "look/a.png", "wood.png", "backdrop.png", "backdrop.jpg"):
        kmspin.save(f"card/{name}", photo(32, 18))
    page.wait_for("The times of sale are not understood")
    page.look("attention")
    assert not re.search(TECHNICAL, page.text())
    page.taps("Remove that setting", "Tidy the order", "Set the times", "Save the times")
    wait_for(lambda: "attention" not in page.text(), "the problems to go")

    page.tap("Main show")
    page.wait_for("Files that are not shown")
    assert page.names() == ["a.png", "b.png", "c.png", "d.png", "chair.obj", "backdrop.jpg"]
    bad = [kmspin.write(f"phone/{name}", b"\0\0\0\x18ftypmp42") for name in ("x.mp4", "y.jpg")]
    page.send("Add files", *bad, kmspin.write("phone/setup.conf", "x"))
    page.wait_for("2 files cannot be shown. setup.conf could not be added.")
    assert "Added" not in page.text()
    page.tap("See why")
    page.look("troubles")
    assert not page.find("Try again")
    assert not re.search(TECHNICAL, page.text().replace("setup.conf", ""))
    page.taps("Close", "Settings", "Logo, backdrop and font")
    assert page.value("Caption for pictures that have none") == "Welcome"
    page.type("Caption for pictures that have none", "")
    page.tap("Save the caption")
    wait_for(lambda: not (board.card / "caption.txt").exists(), "the caption to go")

    page.taps("Close", "Screen")
    pid = kmspin.status()["pid"]
    os.kill(pid, signal.SIGSTOP)
    try:
        page.wait_for("The screen is not answering")
    finally:
        os.kill(pid, signal.SIGCONT)
    assert not re.search(TECHNICAL, page.text())
    board.display = ""
    board.start_player()
    page.wait_for("that its cable is plugged in")
    assert not re.search(TECHNICAL, page.text())


def test_a_replacement_of_any_type_takes_over_unless_it_cannot_be_shown(page, board, kmspin):
    board.remote.ask("PUT", "captions/b.png", "Old price")
    page.browser.refresh()
    page.taps("Main show", "b.png")
    page.send("Replace", kmspin.save("phone/new.jpg", photo(32, 18)))
    page.wait_for("Replaced b.png.")
    assert pictures(board) == ["a.png", "b.jpg", "c.png", "d.png"]
    assert board.remote.files()["b.jpg"]["caption"] == "Old price"
    page.tap("Undo")
    page.wait_for("The earlier file is back.")
    assert pictures(board) == ["a.png", "b.png", "c.png", "d.png"]
    assert board.remote.files()["b.png"]["caption"] == "Old price"

    good = (board.card / "a.png").read_bytes()
    page.tap("a.png")
    page.send("Replace", kmspin.write("phone/cut.png", good[:60]))
    page.wait_for("cut.png cannot be shown. The earlier file still plays.")
    assert (board.card / "a.png").read_bytes() == good
    shader = "void mainImage(out vec4 colour, in vec2 at) { colour = oops; }"
    page.send("Replace", kmspin.write("phone/wave.frag", shader))
    page.wait_for("wave.frag cannot be shown. The earlier file still plays.")
    assert pictures(board) == ["a.png", "b.png", "c.png", "d.png"]
    assert [entry["path"] for entry in board.remote.ask("GET", "trash")] == ["b.jpg"]

    page.taps("History", "Bring back b.jpg")
    page.wait_for("Main show has b.png now. If you keep both, both will play.")
    page.tap("Replace")
    page.wait_for("b.jpg is back.")
    assert pictures(board) == ["a.png", "b.jpg", "c.png", "d.png"]


def test_bringing_back_asks_before_it_would_change_what_plays(page, board, kmspin):
    ask, picture = board.remote.ask, (board.card / "a.png").read_bytes()
    for show in ("Deal", "Later"):
        ask("PUT", f"files/{show}/offer.png", picture)
        ask("PATCH", f"settings/{show}", {"schedule.until": "2027-02-01"})
    ask("PUT", "captions/b.png", "Old")
    for path in ("Deal", "Later/offer.png", "Later", "b.png"):
        ask("DELETE", f"files/{path}", query="?with=caption")
    for path in ("Deal/cake.png", "b.png", "c.png"):
        ask("PUT", f"files/{path}", picture)
    ask("PUT", "captions/b.png", "New")
    ask("POST", "move", {"from": "c.png", "to": "Deal/c.png"})
    page.browser.refresh()
    page.taps("History", "Bring back c.png")
    page.wait_for("both will play")
    page.tap("Cancel")
    for name, answer in (
        ("Deal", "Keep both"),
        ("b.png", "Keep both"),
        ("offer.png", "Put it in Main show"),
    ):
        page.taps(f"Bring back {name}", answer)
        page.wait_for(f"{name} is back.")
    states = {show["path"]: show["state"] for show in ask("GET", "shows")}
    assert states == {"Deal": "due", "Deal 2": "over"}
    rows = board.remote.files()
    assert [rows[name]["caption"] for name in ("b.png", "b 2.png")] == ["New", "Old"]
    assert "offer.png" in rows and "c.png" not in rows


def test_a_file_on_its_way_follows_its_show_to_a_new_name(page, board, kmspin):
    board.remote.ask("PUT", "shows/Deal")
    padded = (board.card / "a.png").read_bytes() + os.urandom(1 << 20)
    page.browser.refresh()
    page.settle()
    page.tap("Deal")
    page.browser.set_network_conditions(latency=0, download_throughput=1e8, upload_throughput=2e5)
    page.send("Add files", kmspin.write("phone/large.png", padded))
    page.taps("More", "Rename the show")
    page.type("Name", "Offer" + Keys.ENTER)
    wait_for((board.card / "Offer").exists, "the new name")
    page.browser.delete_network_conditions()
    page.wait_for("Added large.png.")
    assert (board.card / "Offer/large.png").read_bytes() == padded
