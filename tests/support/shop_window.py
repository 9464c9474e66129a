"""A pc image in a shop, with its page, ssh and a USB port for sticks."""
from images import Board, Card, boot_command, output
from pictures import encoded, photo
from program import Program
from remote import PASSWORD, Client

WIFI, WIFI_PASSWORD = "Café #1; upstairs", 'sec"ret #2; ü\\'
SETUP = (
    f"\ufeff[Network]\r\nwifi = {WIFI}\r\nWiFi password = {WIFI_PASSWORD}\r\ncountry = de\r\n"
    f"name = Window-2\r\n[remote]\r\npassword = {PASSWORD}\r\n"
    "heartbeat = http://127.0.0.1:9/hunter2\r\n[debug]\r\nserial = on\r\n"
)
BELOW_NOTICE = slice(160, None)


class ShopWindow(Program):
    def __init__(self, folder, image, shop, setup=SETUP):
        super().__init__(folder)
        self.card, self.plugs = Card(image, folder / "card.img"), 0
        self.settings = (shop.folder / "my shop/kmspin.conf").read_bytes()
        self.card.put("setup.conf", setup)
        self.card.allow_ssh(folder)
        self.card.make_pc_start_sooner()
        self.command_line = boot_command("pc", self.card)
        self.command_line += [
            "-object",
            f"filter-dump,id=d,netdev=cable,maxlen=300,file={folder}/cable.pcap",
        ]
        for kind, tool in (("exfat", "mkfs.exfat"), ("ntfs", "mkntfs -qfF")):
            output("truncate", "--size=32M", folder / f"{kind}.img")
            output(*f"/usr/sbin/{tool}".split(), folder / f"{kind}.img")
            self.command_line += ["-drive", f"file={folder}/{kind}.img,format=raw,if=virtio"]

    def switch_on(self, *more):
        self.board = Board(self.folder, [*self.command_line, *more])
        self.page = Client(self.board.page_port)

    def picture(self, turns):
        """A file, and the screen that it gives."""
        content = encoded(photo(300, 200).rotate(90 * turns, expand=True), "png")
        self.write(f"look{turns}/a.png", content)
        self.write(f"look{turns}/kmspin.conf", self.settings)
        return content, self.render({}, f"look{turns}", size=(800, 600))

    def fat_stick(self, files):
        path = self.folder / f"stick{self.plugs}.img"
        output("/usr/sbin/mkfs.vfat", "-C", path, 64 * 1024)
        for name, content in {"password.txt": PASSWORD + "\r\n", **files}.items():
            self.write(f"{path.stem}/{name}", content)
        output("mcopy", "-s", "-i", path, *(self.folder / path.stem).iterdir(), "::")
        return path

    def plug(self, path, more=""):
        self.plugs += 1
        drive = f"drive_add 0 if=none,id=stick{self.plugs},format=raw,file={path}{more}"
        self.board.qmp.call("human-monitor-command", **{"command-line": drive})
        self.board.qmp.call(
            "device_add", driver="usb-storage", id=f"usb{self.plugs}", drive=f"stick{self.plugs}"
        )

    def pull(self):
        self.board.qmp.call("device_del", id=f"usb{self.plugs}")

    def bytes_written(self):
        disks = self.board.qmp.call("query-blockstats")
        return next(disk["stats"]["wr_bytes"] for disk in disks if disk["device"] == "card")
