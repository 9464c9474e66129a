"""Updates, and a folder that stands in for an SD card image with its firmware."""
import contextlib
import json
import re
import shutil
import socket
import subprocess
import tempfile
import threading
from pathlib import Path

from program import BUILD, ROOT

HEADER_BYTES = 8192


def make_key(path):
    subprocess.run([ROOT / "board/image/find-key.sh", path], check=True, capture_output=True)
    return path


def pack(key, release, folder, to):
    with tempfile.NamedTemporaryFile("w") as text, to.open("wb") as file:
        print(json.dumps(release), file=text, flush=True)
        command = [ROOT / "board/image/pack-update.sh", key, text.name, folder]
        subprocess.run(command, stdout=file, check=True)
    return to


def manifest_of(update):
    with update.open("rb") as file:
        return json.loads(file.read(HEADER_BYTES - 64).rstrip(b"\0"))


def unpack(update, folder):
    """Returns the release."""
    release = manifest_of(update)
    with update.open("rb") as file:
        file.seek(HEADER_BYTES)
        for each in release.pop("files"):
            (folder / each["name"]).parent.mkdir(parents=True, exist_ok=True)
            (folder / each["name"]).write_bytes(file.read(each["bytes"]))
    return release


class Image:
    """kmspin-update is real. The firmware and the initramfs are played by restart(), and the tests
    of the images check that part."""

    def __init__(self, kmspin, firmware="uefi"):
        self.kmspin, self.firmware, self.releases, self.boots = kmspin, firmware, {}, 0
        self.root = kmspin.folder / "r"  # a socket's path has to be short
        self.drive = self.root / "boot/firmware"
        self.systems = self.root / "var/lib/kmspin/systems"
        self.trial_mark = self.root / "var/lib/kmspin-on-trial"
        kmspin.env["KMSPIN_IMAGE_ROOT"] = "r"
        self.env = {}  # for kmspin-update alone
        self.key = make_key(kmspin.folder / "key.pem")
        public = subprocess.check_output(["openssl", "pkey", "-in", self.key, "-pubout"])
        self.write("etc/kmspin-update.pem", public)
        self.write("sys/class/drm/card0", "")
        self.write("var/lib/kmspin/layout", "1\n")
        self.factory = self.release("1.0")
        self.set_arguments("quiet")
        self.listen()
        self.restart()

    def write(self, name, content):
        return self.kmspin.write(f"r/{name}", content)

    def set_arguments(self, line):
        if self.firmware == "uefi":
            entry = f"linux /vmlinuz\r\noptions {line}\r\n"
            self.write("boot/firmware/loader/entries/kmspin.conf", entry)
        else:
            self.write("boot/firmware/cmdline.txt", f"{line}\r\n")

    def release(self, version, **more):
        built = 0x6B000000 + len(self.releases)
        release = {"id": f"{built:08x}", "board": "pc", "firmware": self.firmware, "built": built}
        release.update(version=version, packages="2027-01-02", arguments="usual", **more)
        self.releases[release["id"]] = release
        return release

    def update(self, version, key=None, size=1000, **more):
        """Returns a new update's bytes."""
        release = self.release(version, **more)
        folder = self.kmspin.folder / release["id"]
        for name in ("system.squashfs", "vmlinuz", "overlays/a.dtbo"):
            self.kmspin.write(folder / name, f"{name} {release['id']}".ljust(size))
        return pack(key or self.key, release, folder, folder.with_suffix(".update")).read_bytes()

    def job(self, *words, **options):
        return subprocess.run(
            [BUILD / "kmspin-update", *map(str, words)],
            cwd=self.kmspin.folder,
            env={**self.kmspin.env, **self.env},
            **(options or {"capture_output": True}),
        )

    def listen(self):
        """As kmspin-update.socket does."""
        (self.root / "run").mkdir()
        server = socket.socket(socket.AF_UNIX)
        with contextlib.chdir(self.root):
            server.bind("run/kmspin-update")
        server.listen()

        def serve():
            while True:
                with server.accept()[0] as link:
                    self.job("install", stdin=link, stdout=link)

        threading.Thread(target=serve, daemon=True).start()

    def install(self, update, order="automatic"):
        """Returns the answer, which is empty if the program was stopped."""
        done = self.job("install", input=f"{order}\n".encode() + update, capture_output=True)
        assert done.returncode in (0, 86), done.stderr
        return json.loads(done.stdout or "{}")

    def choose_by_entries(self):
        best = (0, None, None)
        for entry in self.drive.glob("loader/entries/kmspin-*.conf"):
            found = re.search(r"version (\d)\nlinux /systems/(\w+)/", entry.read_text())
            if found and "+0" not in entry.name and (self.drive / "systems" / found[2]).exists():
                best = max(best, (int(found[1]), found[2], entry))
        _, chosen, entry = best
        entry = entry or self.drive / "loader/entries/kmspin.conf"
        self.arguments = re.search("options (.*)", entry.read_text())[1]
        if "+1" in entry.name:
            entry.rename(entry.with_name(entry.name.replace("+1", "+0-1")))
        return chosen, "+1" in entry.name

    def choose_by_prefix(self):
        file = self.drive / "system.txt"
        text = file.read_text() if file.exists() else ""
        found, after = re.match(r"os_prefix=systems/(\w+)/", text), re.search("trial *(.*)", text)
        chosen = found and (self.drive / "systems" / found[1]).exists() and found[1]
        line = self.drive / (f"systems/{chosen}" if chosen else "") / "cmdline.txt"
        self.arguments = line.read_text().strip()
        if chosen and after:
            file.write_text(after[1].ljust(512, "\n"))
        return chosen, bool(chosen and after)

    def restart(self):
        """Returns the version that runs, with a question mark if it is on trial."""
        choose = self.choose_by_entries if self.firmware == "uefi" else self.choose_by_prefix
        chosen, is_trial = choose()
        self.running = self.releases[chosen] if chosen else self.factory
        self.boots += 1
        self.write("proc/sys/kernel/random/boot_id", f"{self.boots}\n")
        self.write("etc/kmspin-release.json", json.dumps(self.running))
        for mark in self.root.glob("var/lib/kmspin-*"):
            mark.unlink()
        if chosen:
            for file in (f"{chosen}.squashfs", self.drive / f"systems/{chosen}/vmlinuz"):
                assert chosen in (self.systems / file).read_text()
            self.write("var/lib/kmspin-updated", "")
        if is_trial:
            self.trial_mark.touch()
        else:
            assert (done := self.job("settle")).returncode in (0, 86) or self.env, done.stderr
        return self.running["version"] + "?" * is_trial

    def prove(self):
        return self.job("prove", 1, 1).returncode == 0

    def last(self):
        return json.loads((self.systems / "state.json").read_text())["last"]

    def kept(self):
        """The versions that have files on the drive or on the data partition."""
        names = {path.stem for path in [*self.drive.glob("systems/*"), *self.systems.iterdir()]}
        return sorted(self.releases[name]["version"] for name in names - {"state"})

    @contextlib.contextmanager
    def put_back_afterwards(self):
        copies = self.kmspin.folder / "copies"
        for name in ("boot", "var", "etc"):
            shutil.copytree(self.root / name, copies / name)
        yield
        for name in ("boot", "var", "etc"):
            shutil.rmtree(self.root / name)
            Path(copies, name).rename(self.root / name)
