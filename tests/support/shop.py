"""A board with no screen: its SD card, its sticks, its page, and a disk that can fail or fill."""
import contextlib
import io
import shutil
import subprocess
import unicodedata
import zipfile

from PIL import Image

from pictures import encoded
from program import BUILD
from remote import PASSWORD, ControlRecorder, serving_page

PICTURES = {
    name: encoded(Image.new("RGB", (8, 8), name), "bmp") for name in ("red", "lime", "blue")
}
RED, LIME, BLUE = PICTURES.values()
ENDED = "[schedule]\nuntil = 2020-01-01\n"
CUT = 86  # the exit status at a power cut
RESERVE_BYTES = 32 << 20
MEGABYTE = 1000000


def unzipped(data):
    """A backup's files, by their paths in the content."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    return {name.removeprefix("kmspin/"): archive.read(name) for name in archive.namelist()}


def files_of(page):
    return {name: data for name, data in unzipped(page.ask("GET", "content.zip")).items() if name}


def snapshot(page):
    """All that the owner can see."""
    return files_of(page), *(page.ask("GET", path) for path in ("settings", "history", "trash"))


def everything_in_history(page):
    """The bytes of each file that restoring some version brings back."""
    found = set()
    for version in page.ask("GET", "history"):
        page.ask("POST", f"history/{version['id']}/restore")
        found.update(files_of(page).values())
    return found


class Shop:
    """It starts with a red picture on its SD card, and a stick with a lime picture."""

    def __init__(self, kmspin):
        self.kmspin, self.folder, self.screen = kmspin, kmspin.folder, ControlRecorder(kmspin)
        self.store, self.plan = self.folder / "store", self.folder / "plan"
        self.env = {
            **kmspin.env,
            "FAIL_PLAN": str(self.plan),
            "FAIL_DISK": str(self.folder / "disk-bytes"),
            "LD_PRELOAD": f"{BUILD}/fail.so " + kmspin.env.get("LD_PRELOAD", ""),
        }
        kmspin.write("setup.conf", f"[remote]\npassword = {PASSWORD}\n")
        kmspin.write("card/a.bmp", RED)
        kmspin.write("card/kmspin.conf", "# card\n")
        kmspin.write("stick/KMSPIN/show/b.bmp", LIME)
        kmspin.write(
            "stick/Password.TXT.txt", "\ufeff" + unicodedata.normalize("NFD", PASSWORD) + " \r\n"
        )

    def limit_disk(self, free_bytes):
        """The disk holds this much, besides the reserve."""
        self.kmspin.write("disk-bytes", str(RESERVE_BYTES + free_bytes))

    @contextlib.contextmanager
    def failing(self, call, how):
        """Gives a list, which afterwards holds the calls that changed the disk."""
        calls = []
        self.plan.write_text(f"{call} {how}\n")
        try:
            yield calls
        finally:
            calls += self.plan.read_text().split()[2:]
            self.plan.unlink()

    def deliver(self, job, *more, statuses=(0,), before=()):
        command = [*before, BUILD / "kmspin-deliver", job, "store", "card", *more]
        done = subprocess.run(
            command, cwd=self.folder, env=self.env, capture_output=True, text=True
        )
        assert done.returncode in statuses, done.stderr
        return done.returncode

    def make_stick(self, top, files):
        """The paths start at the top of the stick."""
        shutil.rmtree(self.folder / top, ignore_errors=True)
        for name, content in {"password.txt": PASSWORD, **files}.items():
            self.kmspin.write(f"{top}/{name}", content)
        return top

    def plug(self, top="stick", *more, **options):
        """Returns the last thing that the screen says."""
        self.deliver("stick", "setup.conf", top, f"serial of {top}", *more, **options)
        return "".join(self.screen.messages()[-1:])

    def boot(self, **options):
        self.deliver("card-quickly", **options)
        self.deliver("card", **options)

    def page(self, **options):
        return serving_page(self.kmspin, "--deliveries", "store", env=self.env, **options)

    def installed_page(self, *more, **options):
        """As on an installed system, which changes the card's folder in place."""
        return serving_page(self.kmspin, *more, env=self.env, **options)

    @property
    def top(self):
        link = self.store / "current"
        return link if link.is_symlink() else self.folder / "card"

    def showing(self):
        """The colours of the current pictures, and then the first word of the current settings."""
        names = {content: name for name, content in PICTURES.items()}
        files = sorted(
            path for path in self.top.rglob("*") if path.is_file() and path.name != "kmspin.conf"
        )
        settings = (self.top / "kmspin.conf").read_text().split()[1]
        return " ".join([*(names.get(path.read_bytes(), path.name) for path in files), settings])

    def check(self):
        """What kmspin check says of all that the board would show."""
        command = [self.kmspin.path, "check", self.top]
        done = subprocess.run(command, env=self.kmspin.env, capture_output=True, text=True)
        assert done.returncode in (0, 1, 2), done.stderr
        return done.stdout + done.stderr
