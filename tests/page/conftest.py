"""A board, and a phone that has opened its page."""
import pytest

from cafe import Board
from page import Page, open_browser


@pytest.fixture(scope="session")
def browser():
    with open_browser() as driver:
        yield driver


@pytest.fixture
def board(kmspin):
    """Nothing runs until the test starts it."""
    board = Board(kmspin)
    yield board
    board.close()


@pytest.fixture
def visit(browser, board):
    """Call it once the content is there. It starts the board, and gives the page, logged in."""
    page = Page(browser, board.kmspin, board.wifi.origin)

    def start():
        board.start()
        return page.open().log_in()

    yield start
    errors = page.errors()
    browser.get("about:blank")
    assert errors == []
