"""Each of the page's jobs, by keyboard. The screenshots are left in build/page."""
import os
import zipfile

import pytest
from selenium.webdriver.common.keys import Keys

from clips import encode, hold_conversions, numbered
from containers import zipped
from page import Page, open_browser
from pictures import encoded, photo
from program import wait_for
from remote import playing, serving_page


@pytest.fixture(scope="module")
def browser():
    with open_browser() as driver:
        yield driver


@pytest.fixture
def page(browser, kmspin):
    """No player runs, unless the test starts one."""
    kmspin.save("card/harbour.jpg", photo(600, 400))
    kmspin.write("card/kmspin.conf", "# mine\n[schedule]\nmon-sat = 9am-6pm  # usual\n")
    with serving_page(kmspin) as remote:
        browser.get(remote.origin)
        yield Page(browser, kmspin, remote)
        said = [entry["message"] for entry in browser.get_log("browser")]
        browser.get("about:blank")
    assert [line for line in said if "Failed to load resource" not in line] == []


def test_logging_in_seeing_the_screen_and_its_problems_and_switching_it(page, kmspin):
    page.type("Password", "hunter2" + Keys.ENTER)
    page.wait_for("That is not the password from setup.conf.")
    page.look("log-in")
    kmspin.write("card/kmspin.conf", "")  # no hours, so that the time of day does not matter
    kmspin.save("card/sale/offer.png", photo(90, 60))
    with playing(kmspin, "--set=content.seconds=3600"):
        page.log_in()
        page.wait_for("All is well.")
        assert page.focused() == "On screen now"
        wait_for(
            lambda: page.browser.execute_script("return screenshot.naturalWidth") == 160,
            "the screenshot",
        )
        page.press("Next")
        wait_for(lambda: kmspin.status()["content"]["item"] == 2, "the next item")
        page.press("Screen off")
        page.wait_for("The screen has been switched off.")
        page.press("Follow the opening hours")
        wait_for(lambda: kmspin.status()["state"] == "showing", "the screen to come on")
        page.press("Screen on")
        wait_for(
            lambda: kmspin.status()["power"] == {"on": True, "cause": "command"}, "the command"
        )

    kmspin.write("card/film.mp4", b"\0\0\0\x18ftypmp42")
    kmspin.write("card/sale/kmspin.conf", "object.pause = nonsense")
    with playing(kmspin, display=""):
        page.press("Look again")
        page.wait_for("Check its cable")
        page.wait_for("HDMI-A-1")
        listed = page.browser.find_element("id", "problems").text.splitlines()
        places = sorted(line.split(": ")[0] for line in listed[1:])
        assert places == ["film.mp4", "sale/kmspin.conf:1"]
        page.look("problems")
    page.press("Log out")
    page.wait_for("Change what this screen shows")
    assert "harbour" not in page.text()


def test_a_conversions_progress_is_shown(page, kmspin):
    encode(kmspin.folder / "card/film.mp4", numbered(range(5)))
    kmspin.write("card/kmspin.conf", "")
    hold_conversions(kmspin)
    with playing(kmspin):
        page.log_in()
        page.wait_for("Preparing film.mp4 for this board: 0%. It plays after that.")
        page.look("conversion")


def test_adding_ordering_captioning_deleting_and_undoing(page, kmspin):
    trap = "<img src=x onerror=alert(1)>.png"
    kmspin.save("phone/harbour.jpg", photo(300, 200).rotate(180))
    kmspin.save(f"phone/{trap}", photo(300, 200).rotate(90))
    kmspin.write("phone/album.zip", zipped({"a.png": encoded(photo(90, 60), "png")}))
    kmspin.write("phone/part.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    kmspin.write("phone/setup.conf", "")
    page.log_in()
    page.add("Pictures", *(f"phone/{name}" for name in os.listdir(kmspin.folder / "phone")))
    page.wait_for("4 files added. 1 could not be added.")
    page.wait_for("setup.conf: A hidden, temporary or set-up file is not content")
    wait_for(lambda: len(page.names()) == 5, "the list")
    assert set(page.names()) == {trap, "harbour.jpg", "harbour 2.jpg", "part.obj", "album.zip"}

    last = page.names()[2]
    for place in (1, 0):
        page.press(f"Move up {last}")
        wait_for(lambda: page.names()[place] == last, "the new order")
        assert page.focused() == f"Move up {last}"
    assert list(page.remote.files())[0] == last

    page.press("Caption harbour.jpg")
    page.type("Caption", "The harbour\n<b>at dawn</b>")
    page.look("caption")
    page.press("Save the caption")
    page.wait_for("<b>at dawn</b>")
    assert (page.card / "harbour.txt").read_text() == "The harbour\n<b>at dawn</b>"
    assert page.focused() == "Caption harbour.jpg"

    page.press("Delete harbour.jpg")
    wait_for(lambda: "harbour.jpg" not in page.names(), "it to go")
    assert page.focused() == "Undo" and not list(page.card.glob("harbour.*"))
    page.press("Undo")
    page.wait_for("<b>at dawn</b>")
    loaded = "return [...document.querySelectorAll('.file img')].filter(e => e.naturalWidth).length"
    wait_for(lambda: page.browser.execute_script(loaded) == 4, "the thumbnails")
    page.look("files")


def test_an_upload_shows_its_progress(page, kmspin):
    kmspin.write("phone/large.zip", os.urandom(400000))
    page.log_in()
    page.browser.set_network_conditions(latency=0, download_throughput=1e8, upload_throughput=2e5)
    page.add("Pictures", "phone/large.zip")
    share = "return Math.abs(document.querySelector('progress')?.position - 0.5) < 0.49"
    wait_for(lambda: page.browser.execute_script(share), "the bar")
    page.browser.delete_network_conditions()
    page.wait_for("1 file added.")


def test_making_a_show_with_dates_and_keeping_a_copy(page, kmspin):
    page.browser.execute_cdp_cmd("Emulation.setTimezoneOverride", {"timezoneId": "Asia/Tokyo"})
    page.browser.refresh()
    page.log_in()
    page.type("Name", "Spring sale" + Keys.ENTER)
    wait_for(lambda: page.focused() == "Add files to Spring sale", "the new show")
    page.add("Spring sale", kmspin.save("phone/offer.png", photo(90, 60)))
    page.wait_for("1 file added.")
    page.press("Dates for Spring sale")
    page.set_date("First day", "2027-03-14")
    page.set_date("Last day", "2027-03-01")
    page.press("Save the dates")
    page.wait_for("it would end before it starts")
    page.look("dates")
    page.set_date("Last day", "2027-03-31")
    page.press("Save the dates")
    page.wait_for("from 2027-03-14 until 2027-03-31")
    assert page.remote.ask("GET", "settings")["keys"]["schedule.timezone"] == "Asia/Tokyo"
    page.look("shows")

    page.browser.execute_cdp_cmd(
        "Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(kmspin.folder)}
    )
    page.press("Download everything")
    wait_for((kmspin.folder / "kmspin.zip").exists, "the zip")
    assert (
        "kmspin/Spring sale/offer.png" in zipfile.ZipFile(kmspin.folder / "kmspin.zip").namelist()
    )


def test_setting_the_hours_and_the_look(page):
    page.log_in()
    page.press("Opening hours")
    page.choose("Sunday", "Closed")
    page.type("Saturday's hours", "9-5")
    page.press("Save the hours")
    page.wait_for("schedule.sat")
    page.type("Saturday's hours", "22-02")
    page.set_date("Closed on", "2027-12-25")
    page.type("Time zone", "Europe/Berlin")
    page.press("Save the hours")
    page.wait_for("2027-12-25: closed")
    days = "return [...days.querySelectorAll('input')].map(e => !e.hidden && e.value)"
    assert page.browser.execute_script(days)[4:] == ["09:00-18:00", "22:00-02:00", False]

    page.press("The look")
    page.choose("The screen hangs", "Upside down")
    page.type("Seconds on each picture", "7,5")
    page.press("Save the look")
    page.wait_for("The look is saved.")
    page.look("settings")
    assert (page.card / "kmspin.conf").read_text() == (
        "# mine\n[schedule]\nmon-sat = 9am-6pm  # usual\nsat = 22-02\nsun = off\n2027-12-25 = off\n"
        "timezone = Europe/Berlin\n[display]\nrotate = 180\n[object]\npause = 7,5\n"
    )


def test_restoring_a_backup_going_back_and_clearing_out_the_history(page, kmspin):
    kmspin.write("phone/kmspin.zip", page.remote.ask("GET", "content.zip"))
    page.remote.ask("PUT", "files/later.png", encoded(photo(90, 60), "png"))
    page.remote.ask("PUT", "files/expresso.txt", "Espresso")
    page.remote.ask("DELETE", "files/harbour.jpg")
    page.log_in()
    page.wait_for("Not shown, as it is the caption of no picture")
    page.browser.find_element("id", "backup-chooser").send_keys(f"{kmspin.folder}/phone/kmspin.zip")
    page.wait_for("The backup is restored.")
    wait_for(lambda: page.names() == ["harbour.jpg"], "the backup's files")

    page.press("History")
    page.wait_for("2. From a backup")
    page.look("history")
    page.press("Restore version 1")
    page.press("Put back harbour.jpg, number 1")
    wait_for(lambda: page.names() == ["harbour.jpg", "later.png", "expresso.txt"], "all the files")
    page.press("Remove version 2")
    page.wait_for("This cannot be undone.")
    assert len(page.remote.ask("GET", "history")) == 2
    page.press("Remove for good")
    wait_for(lambda: len(page.remote.ask("GET", "history")) == 1, "it to go")
