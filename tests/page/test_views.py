"""Every view fits a phone, and every control has a name and room for a finger. The screenshots are
left in build/page."""
from cafe import write_menus
from program import wait_for

PHONES = {
    "light": {},
    "dark": {"scheme": "dark"},
    "large": {"font_px": 28},
    "narrow": {"width": 320},
}
# The taps that lead to each view, from the view before.
TOUR = {
    "home": ["Screen"],
    "main-show": ["Main show"],
    "file": ["dawn.jpg"],
    "move": ["Move"],
    "selecting": ["Close", "Close", "Select", "noon.jpg"],
    "show": ["Done", "Back", "Breakfast"],
    "schedule": ["When it plays"],
    "look": ["Cancel", "Look"],
    "more": ["Cancel", "More"],
    "rename": ["Rename the show"],
    "week": ["Cancel", "Week"],
    "history": ["History"],
    "settings": ["Settings"],
    "brand": ["Logo, backdrop and font"],
}


def test_every_view_on_every_phone(visit, board):
    write_menus(board.kmspin)
    page = visit()
    board.remote.ask("DELETE", "files/night.jpg")
    for view, taps in TOUR.items():
        page.emulate()
        page.taps(*taps)
        for name, phone in PHONES.items():
            page.emulate(**phone)
            page.look(f"{name}-{view}")


def test_scrolling_loads_only_what_is_in_view(visit, board):
    count = 300
    write_menus(board.kmspin)
    for number in range(count):
        board.kmspin.write(f"card/album/{number}.jpg", (board.card / "dawn.jpg").read_bytes())
    page = visit()
    page.tap("album")
    for name in ("0.jpg", f"{count - 1}.jpg"):
        page.middle(name)
        wait_for(lambda: page.use(name, lambda tile: tile.find_elements("tag name", "img")), name)
        page.settle()
    assert page.run("return document.querySelectorAll('.tile img').length") < 30
