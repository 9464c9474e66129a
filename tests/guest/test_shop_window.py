"""The showroom and folders' schedules, on the running service."""
import shutil
import time

import numpy as np
import pytest

from frames import FONTS, near, plain, scan
from pictures import noise, photo
from program import wait_for

SIZE = (640, 480)
SALE, BREAKFAST = (0, 0, 200), (0, 200, 0)


def test_a_cafe_rests_without_drawing_turns_on_and_its_code_scans(service, kmspin):
    settings = {"display.rotate": 90, "display.margin": 3, "object.pause": 12}
    settings["scene.qr"] = "https://example.com/menu"
    for name, colour in zip("abc", ("red", "blue", "tan")):
        kmspin.save(f"card/{name}.png", plain(colour))
        kmspin.write(f"card/{name}.txt", f"{colour}\n2.50")
    kmspin.save("card/backdrop.png", photo(300, 400))
    kmspin.save("card/corner-logo.png", plain("black"))
    shutil.copy(f"{FONTS}/DejaVuSerif.ttf", kmspin.folder / "card")
    stops = [kmspin.render(settings, "card", size=SIZE, time=time) for time in (0, 14)]
    service.configure({**settings, "display.max_fps": 10})
    service.copy_in(kmspin.folder / "card", "/srv/kmspin")
    service.wait_for_picture(stops[0])
    assert scan(service.screen(), kmspin.folder) == settings["scene.qr"]
    service.wait_for_picture(stops[1])
    before, after = service.run(
        "for _ in 1 2; do sleep 2; kmspin status --json | grep -m1 '\"frames\"'; done"
    ).splitlines()
    assert before == after


def test_a_menu_is_exact_and_still_and_commands_choose_the_picture(service, kmspin):
    pictures = [noise(*SIZE), 255 - noise(*SIZE), noise(*SIZE) // 2]
    for number, picture in enumerate(pictures):
        kmspin.save(f"card/menu {number}.png", picture)
    service.configure({"object.pause": 3000, "display.max_fps": 5})
    service.copy_in(kmspin.folder / "card", "/srv/kmspin")
    for command, number in (("status", 0), ("goto 'Menu 2.png'", 2), ("previous", 1), ("next", 2)):
        service.run(f"kmspin {command}")
        wait_for(lambda: np.array_equal(service.screen(), pictures[number]), "the exact pixels")
    assert service.status()["content"]["file"] == "/srv/kmspin/menu 2.png"
    frames = service.activity()[1]
    time.sleep(2)
    assert service.activity()[1] == frames
    assert "nothing called" in service.run("kmspin goto other.png", status=1)


def test_a_visitor_swipes_on_and_taps_back_on_an_upright_panel(service, kmspin):
    settings = {
        "object.pause": 3000,
        "display.rotate": 90,
        "input.browse": "on",
        "input.hint": '""',
    }
    for name, colour in zip("abc", ("red", "blue", "tan")):
        kmspin.save(f"card/{name}.png", plain(colour))
    service.configure({**settings, "display.max_fps": 2})
    service.copy_in(kmspin.folder / "card", "/srv/kmspin")
    service.wait_for_picture(kmspin.render(settings, "card", size=SIZE))
    # Down the panel is to the viewer's right.
    for stroke, name in (((500, 700, 500, 400), "b.png"), ((500, 85, 500, 85), "a.png")):
        with service.touching(*stroke):
            pass
        wait_for(lambda: service.status()["content"]["file"].endswith(name), name)


def shows(service, colour):
    return near(service.screen(), colour).mean() > 0.2


@pytest.mark.usefixtures("with_the_date_put_back")
def test_an_offer_is_shown_neither_after_its_last_day_nor_by_an_untrusted_clock(service, kmspin):
    service.set_date("2027-03-14 12:00")
    service.configure({"object.spin": 0, "content.seconds": 3000, "schedule.timezone": "UTC"})
    kmspin.save("card/1 sale/a.png", plain(SALE))
    kmspin.write("card/1 sale/kmspin.conf", "schedule.until = 14 Mar 2027")
    kmspin.save("card/2 breakfast/a.png", plain(BREAKFAST))
    kmspin.write("card/2 breakfast/kmspin.conf", "schedule.daily = 7-11")
    service.copy_in(kmspin.folder / "card", "/srv/kmspin")
    service.run("systemctl restart kmspin")  # which would keep a poster
    wait_for(lambda: shows(service, SALE), "the offer")
    time.sleep(2)

    service.run("systemctl stop kmspin; mount -t tmpfs none /sys/class/rtc")
    try:
        service.wait_for_console()
        service.run("systemctl start --no-block kmspin")

        def shows_breakfast():
            assert not shows(service, SALE)
            return shows(service, BREAKFAST)

        wait_for(shows_breakfast, "the folder that has only hours")
        assert "1 sale: not shown, as it has dates" in str(service.status()["problems"])
    finally:
        service.run("umount /sys/class/rtc")
    wait_for(lambda: shows(service, SALE), "the clock to be trusted")

    service.run("date -u -s '2027-03-14 23:59:57'")
    wait_for(lambda: near(service.screen(), (0x25, 0x2C, 0x3E), 0).all(), "an empty screen", 30)
    assert service.status()["problems"] == []
