"""A board whose clock the test sets, with its player, its page and a network that can fail."""
import contextlib
import datetime
import math
import socket
import threading
import time

from artwork import cafe_logo, coffee_menu, landscape
from program import meddle
from remote import playing, serving_page

MONDAY = datetime.datetime(2027, 3, 1, tzinfo=datetime.timezone.utc)


def write_menus(kmspin):
    """A cafe whose shows are playing, waiting and over at ten o'clock on MONDAY."""
    for number, name in enumerate(("dawn", "noon", "dusk", "night")):
        kmspin.save(f"card/{name}.jpg", landscape(number, (600, 400)))
    kmspin.write("card/dawn.txt", "Sunrise blend\n3.20")
    kmspin.save("card/corner-logo.png", cafe_logo())
    hours = "mon-sat = 7am-6pm\nsun = off\ntimezone = UTC"
    kmspin.write("card/kmspin.conf", f"[schedule]\n{hours}\n[object]\npause = 600\n")
    for name, picture, schedule in (
        ("Breakfast", coffee_menu(), "mon-fri = 7am-11am\nsat = 8-12\n2027-03-04 = off"),
        ("Lunch", landscape(4, (600, 400)), "daily = 12-14\nexclusive = on"),
        ("Winter sale", landscape(3, (600, 400)), "until = 2027-02-14"),
    ):
        kmspin.save(f"card/{name}/menu.png", picture)
        kmspin.write(f"card/{name}/kmspin.conf", f"[schedule]\n{schedule}\n")


class Wifi:
    """Passes connections on to a port of the loopback interface. While it is down, it stays silent,
    as a lost Wi-Fi does."""

    def __init__(self):
        self.server = socket.create_server(("127.0.0.1", 0))
        self.origin = f"https://127.0.0.1:{self.server.getsockname()[1]}"
        self.port, self.phones, self.sent_bytes = None, [], 0
        self.is_down, self.drop_after_bytes = False, None
        threading.Thread(target=self.serve, daemon=True).start()

    def serve(self):
        with contextlib.suppress(OSError):
            while True:
                phone = self.server.accept()[0]
                try:
                    if self.is_down:
                        raise ConnectionError
                    board = socket.create_connection(("127.0.0.1", self.port))
                except ConnectionError:
                    phone.close()
                    continue
                self.phones.append((phone, board))
                for ends in ((phone, board, True), (board, phone, False)):
                    threading.Thread(target=self.carry, args=ends, daemon=True).start()

    def carry(self, source, target, is_up):
        with contextlib.suppress(OSError):
            while (data := source.recv(65536)) and not self.is_down:
                target.sendall(data)
                self.sent_bytes += len(data) * is_up
                if self.drop_after_bytes and self.sent_bytes > self.drop_after_bytes:
                    self.go_down()
        if not self.is_down:
            with contextlib.suppress(OSError):
                target.shutdown(socket.SHUT_WR)

    def go_down(self):
        """The phone notices at once. The board hears nothing, and keeps its connections."""
        self.is_down, self.drop_after_bytes = True, None
        for phone, _ in self.phones:
            with contextlib.suppress(OSError):
                phone.shutdown(socket.SHUT_RDWR)

    def close(self):
        self.server.shutdown(socket.SHUT_RDWR)
        for each in (self.server, *(end for pair in self.phones for end in pair)):
            each.close()


class Board:
    """The content is in card/, with the main settings at its top."""

    def __init__(self, kmspin, display="320x180"):
        self.kmspin, self.display, self.card = kmspin, display, kmspin.folder / "card"
        self.card.mkdir(exist_ok=True)
        kmspin.write("run/address-shown", "")  # keeps the page's address off the screen
        kmspin.env.update(meddle(""), MEDDLE_CLOCK=str(kmspin.folder / "clock"), TZ="UTC")
        self.set_time(0, "10:00")
        self.wifi = Wifi()
        self.player, self.server = contextlib.ExitStack(), contextlib.ExitStack()

    def set_time(self, day, clock):
        """In UTC, and in days from MONDAY. A running player has to be started again."""
        hour, minute = map(int, clock.split(":"))
        moment = MONDAY + datetime.timedelta(days=day, hours=hour, minutes=minute)
        self.kmspin.write("clock", str(math.ceil(moment.timestamp() - time.time())))

    def start_player(self):
        self.player.close()
        if not (self.card / "kmspin.conf").exists():
            (self.card / "kmspin.conf").touch()
        arguments = ["-c", "card/kmspin.conf", "--set=display.max_fps=10"]
        self.player.enter_context(playing(self.kmspin, *arguments, display=self.display))

    def start_page(self):
        self.server.close()
        page = serving_page(self.kmspin, env={"RUNTIME_DIRECTORY": "run"})
        self.remote = self.server.enter_context(page)
        self.wifi.port = self.remote.port

    def start(self):
        self.start_player()
        self.start_page()
        return self

    def close(self):
        with self.player, self.server:
            self.wifi.close()
