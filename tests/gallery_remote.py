"""The pictures of the owner's guide that need a browser or a screen."""
import shutil
import time

import numpy as np

from guest import BOCHS, Guest
from page import Page, open_browser
from program import BUILD, as_arguments, pixels
from remote import playing, serving_page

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


def pages(kmspin, content):
    shutil.copytree(kmspin.folder / content, kmspin.folder / "card")
    last = max((kmspin.folder / "card").glob("*.[jp]*g"))
    kmspin.write(f"card/Spring sale/{last.name}", last.read_bytes())
    # The player gets a copy with no schedules, so that the date and the time do not matter.
    shutil.copytree(kmspin.folder / "card", kmspin.folder / "shown")
    kmspin.write(
        "card/Spring sale/kmspin.conf", "[schedule]\nfrom = 1 Mar 2027\nuntil = 14 Mar 2027"
    )
    kmspin.write(
        "card/kmspin.conf", "[schedule]\nmon-sat = 9am-6pm\nsun = off\ntimezone = Europe/London"
    )
    settings = {"content.path": "shown", "content.seconds": 3600, "object.pause": 3600}
    player = playing(kmspin, *as_arguments(settings), display="960x540")
    kmspin.write("run/address-shown", "")  # keeps the page's address off the screen
    server = serving_page(kmspin, env={"RUNTIME_DIRECTORY": "run"})
    with player, open_browser() as browser, server as remote:
        browser.get(remote.origin)
        page = Page(browser, kmspin, remote)
        page.log_in()
        page.press("Opening hours")
        for part in ("header", "[aria-label='Spring sale']", "#hours"):
            time.sleep(3)
            browser.execute_script(
                "document.activeElement.blur(); document.querySelector('h1').innerText = 'kmspin';"
                "scrollTo(0, document.querySelector(arguments[0]).offsetTop - 12)",
                part,
            )
            browser.save_screenshot(str(BUILD / "page.png"))
            yield np.pad(
                pixels(BUILD / "page.png"), ((0, 0), (12, 12), (0, 0)), constant_values=255
            )
