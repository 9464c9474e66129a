"""kmspin-remote, with no player."""
import pytest

from cafe import Board
from remote import serving_page


@pytest.fixture
def remote(kmspin):
    with serving_page(kmspin) as client:
        yield client


@pytest.fixture
def board(kmspin):
    """Its clock is set, and the test may start its player."""
    board = Board(kmspin)
    board.start_page()
    yield board
    board.close()
