"""The pictures of the owner's guide that need a browser or a screen."""
import io
import time

import numpy as np

from cafe import Board, write_menus
from guest import BOCHS, Guest
from page import Page, open_browser
from program import Program, pixels

MESSAGES = [
    "say a 60 Copying the USB stick; leave it in: 64%",
    "link a 60 To change the pictures, open https://kmspin.local or https://192.168.1.23",
]


def notices(kmspin, content):
    with Guest(kmspin.folder, BOCHS.replace("640", "1280").replace("480", "720")) as guest:
        guest.wait_until_booted()
        guest.install_package()
        guest.copy_in(kmspin.folder / content, "/srv/kmspin")
        guest.configure({"object.pause": 3600})
        guest.run("systemctl start kmspin")
        guest.wait_for_state("showing", "still")
        for message in MESSAGES:
            guest.run(f"echo '{message}' | socat - UNIX-CONNECT:/run/kmspin/control,type=5")
            time.sleep(6)
            yield guest.screen()


def pages(folder, *views):
    """Each view is given by the taps that lead to it from the view before."""
    folder.mkdir()
    board = Board(Program(folder), "960x540")
    write_menus(board.kmspin)
    board.start()
    board.remote.ask("DELETE", "files/night.jpg")
    with open_browser() as browser:
        page = Page(browser, board.kmspin, board.remote.origin).open().log_in()
        for taps in views:
            page.taps(*taps)
            time.sleep(2)
            page.settle()
            page.run("scrollTo(0, 0); document.getElementById('name').innerText = 'kmspin'")
            shot = pixels(io.BytesIO(page.photograph()))
            yield np.pad(shot, ((0, 0), (12, 12), (0, 0)), constant_values=255)
    board.close()
