"""An owner who corrects things: nothing old stays on screen, and nothing typed is lost."""
from pathlib import Path

import pytest

from models import cube, stl
from pictures import photo
from program import wait_for

FONT = Path("/usr/share/fonts/truetype/dejavu/DejaVuSerif.ttf")


@pytest.fixture
def page(visit, kmspin):
    for width, name in enumerate(("menu", "cake", "Lunch/menu"), 32):
        kmspin.save(f"card/{name}.png", photo(width, 18))
    kmspin.write("card/Lunch/menu.txt", "Soup")
    positions, _, _, triangles = cube()
    for name in ("cup.stl", "Lunch/pot.stl"):
        kmspin.write(f"card/{name}", stl(positions, triangles, True))
    kmspin.write("card/own.ttf", FONT.read_bytes())
    return visit()


def test_moving_asks_about_a_taken_name_and_takes_what_was_typed_along(page, board):
    new = (board.card / "menu.png").read_bytes()
    page.taps("Main show", "menu.png", "Move", "Lunch")
    page.wait_for("Lunch already has a file named menu.png.")
    page.tap("Replace")
    page.wait_for("Moved menu.png to Lunch.")
    assert [path.read_bytes() for path in board.card.glob("Lunch/*.png")] == [new]
    assert board.remote.files()["Lunch/menu.png"]["caption"] == "Soup"

    page.tap("cake.png")
    page.type("Caption", "Lemon")
    page.taps("Move", "Lunch", "Open", "cake.png")
    assert page.value("Caption") == "Lemon"
    page.browser.back()
    wait_for(lambda: not page.find("Close"), "the dialog to close")
    page.taps("When it plays", "Sunday", "Close", "Screen")
    page.wait_for("Your change to the times of Lunch is not saved yet.")

    board.remote.ask("POST", "move", {"from": "Lunch", "to": "Noon"})
    page.wait_for("and Lunch has been moved, renamed or deleted.")
    page.taps("Discard", "Look at it", "Save the caption")
    page.settle()
    assert board.remote.files()["Noon/cake.png"]["caption"] == "Lemon"
    wait_for(lambda: "not saved" not in page.text(), "the reminders to go")


def test_a_change_to_the_main_show_spoils_nothing_else(page, board, kmspin):
    page.taps("Main show", "cup.stl", "Turn it over")
    page.settle()
    page.taps("Close", "Screen", "New show")
    page.type("Name", "main show")
    page.tap("Make the show")
    page.wait_for("There is already a show named main show.")
    page.type("Name", "Tea")
    page.tap("Make the show")
    page.wait_for("It has nothing to show yet.")
    shows = board.remote.ask("GET", "shows", query="?top=yes")
    axes = {show["path"]: show["keys"]["object.up"] for show in shows}
    assert axes == {"": "-z", "Lunch": "auto", "Tea": "auto"}

    page.taps("Settings", "Logo, backdrop and font")
    page.send("Change the font", kmspin.write("phone/bad.ttf", "no font"))
    page.wait_for("bad.ttf cannot be shown. The earlier file still plays.")
    assert [path.name for path in board.card.glob("*.ttf")] == ["own.ttf"]
    page.tap("See why")
    page.wait_for("This is not a font that the board reads.")

    page.tap("Close")
    for caption in ("Old", "New"):
        board.remote.ask("PUT", "captions/cake.png", caption)
    board.remote.ask("POST", "move", {"from": "cake.png", "to": "Tea/cake.png"})
    page.taps("Close", "History", "Bring back The caption of cake")
    page.wait_for("Put it back first")
    assert not (board.card / "cake.txt").exists()


def test_a_file_that_another_phone_has_deleted_replaces_nothing(page, board):
    page.taps("Main show", "menu.png", "Move", "Lunch")
    page.wait_for("Lunch already has a file named menu.png.")
    board.remote.ask("DELETE", "files/menu.png")
    page.tap("Replace")
    page.wait_for("That is no longer there.")
    assert board.remote.files()["Lunch/menu.png"]["caption"] == "Soup"
