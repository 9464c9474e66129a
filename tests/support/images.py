"""Card images: building them, editing their drive as an owner would, and booting them."""
import functools
import hashlib
import json
import os
import shutil
import socket
import struct
import subprocess
import time

from PIL import Image, ImageOps

from cross import CACHE, DEBIANS_TOOLS, checkout_of, make
from guest import ACROSS_CPUS, same_picture
from machine import SAME_ADDRESSES, Machine
from program import BUILD, ROOT, wait_for

SMALLEST_CARD_BYTES = 7_400_000_000 // 512 * 512  # of those that are sold as 8 GB
BOOT_S = 400
QUICK = f"{SAME_ADDRESSES} mitigations=off"
TEST_KEY = CACHE / "config/kmspin/update-key.pem"
NO_SERVICE = "systemd.unit=basic.target console=ttyAMA0 loglevel=7 systemd.log_target=kmsg"


def output(*command, **options):
    return subprocess.check_output(list(map(str, command)), text=True, **options)


def make_with_test_key(*arguments):
    """The developer's own key for updates is neither made nor used."""
    print(make(*arguments, f"UPDATE_KEY={TEST_KEY}"))


@functools.cache
def built(board, *settings):
    """Compressing is slow, and the same for all."""
    make_with_test_key("image", f"BOARD={board}", f"COMPRESS={int(board == 'rpi4')}", *settings)
    return BUILD / board / "kmspin.img"


@functools.cache
def built_update(board):
    """Build the image first, so that the update is the newer system."""
    make_with_test_key("update", f"BOARD={board}")
    return BUILD / board / "kmspin.update"


def image_of(commit, board):
    """An earlier commit's image, which is built once and kept."""
    image = CACHE / f"image-{commit}-{board}.img"
    if not image.exists():
        with checkout_of(commit) as source:
            make("image", f"BOARD={board}", "COMPRESS=0", folder=source, env=DEBIANS_TOOLS)
            (source / "build" / board / "kmspin.img").rename(image)
    return image


def kernel_package(board, version):
    """The folder of all the modules that Debian has for an image's kernel."""
    root = CACHE / f"kernel-{version}"
    if not root.is_dir():
        partial = root.with_name(f"partial.{os.getpid()}")
        package = f"linux-image-{version}" + "/trixie-backports" * (board == "rpi5")
        output(ROOT / "board/extract.sh", partial, "trixie", version.rpartition("-")[2], package)
        output("/usr/sbin/depmod", "-b", partial, version)
        partial.rename(root)
    return root / "usr/lib/modules" / version


class Card:
    """An image, written to a card of that size."""

    def __init__(self, image, path, size=SMALLEST_CARD_BYTES):
        output("cp", "--sparse=always", image, path)
        output("truncate", f"--size={size}", path)
        self.path = path

    def partition(self, number):
        """Its offset and size, from the master boot record."""
        entry = self.read(446 + 16 * (number - 1), 16)
        return [512 * sectors for sectors in struct.unpack("<8xII", entry)]

    def read(self, offset, size):
        with self.path.open("rb") as file:
            file.seek(offset)
            return file.read(size)

    def write(self, offset, content):
        with self.path.open("r+b") as file:
            file.seek(offset)
            file.write(content)

    def mtool(self, name, *arguments, **options):
        return output(name, "-i", f"{self.path}@@4M", *arguments, **options)

    def put(self, name, text):
        self.mtool("mcopy", "-o", "-", f"::{name}", input=text)

    def make_pc_start_sooner(self):
        """Adds kernel arguments, as an owner may. They halve an emulated boot."""
        entry = "loader/entries/kmspin.conf"
        self.put(entry, self.mtool("mtype", f"::{entry}").rstrip() + f" {QUICK}\n")

    def copy_drive_to(self, folder):
        folder.mkdir()
        self.mtool("mcopy", "-s", "::*", folder)
        return folder

    def unpack_system(self, folder, *names):
        output(
            "unsquashfs", "-q", "-n", "-o", self.partition(2)[0], "-d", folder, self.path, *names
        )
        return folder

    def digest_of_drive_and_system(self):
        """mkfs and mtools fill the drive from its start."""
        used = self.read(self.partition(1)[0], 200 << 20) + self.read(*self.partition(2))
        return hashlib.sha1(used).hexdigest()

    def ext4(self, number):
        """The name under which e2fsprogs opens that partition."""
        return f"{self.path}?offset={self.partition(number)[0]}"

    def allow_ssh(self, folder, name="authorized_keys"):
        output("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", "test", "-f", folder / "key")
        self.put(name, "\ufeff" + (folder / "key.pub").read_text().replace("\n", "\r\n"))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def boot_command(board, card):
    return output(ROOT / "board/image/boot.sh", "--print", board, card.path).splitlines()


def with_secure_boot(command):
    variables = next(word for word in command if "variables.fd" in word).rpartition("=")[2]
    shutil.copy("/usr/share/OVMF/OVMF_VARS_4M.ms.fd", variables)
    command = [
        word.replace("CODE_4M", "CODE_4M.ms").replace("q35", "q35,smm=on") for word in command
    ]
    return [*command, "-global", "driver=cfi.pflash01,property=secure,value=on"]


def with_kernel_arguments(command, arguments):
    at = command.index("-append") + 1
    return [*command[:at], f"{command[at]} {arguments}", *command[at + 1 :]]


class Board(Machine):
    """Its cable leads to QEMU's DHCP server and ports on the loopback, and no further."""

    def __init__(self, folder, command):
        self.ssh_port, self.page_port, self.name_port = free_port(), free_port(), free_port()
        cable = (
            f"user,id=cable,restrict=on,hostfwd=tcp:127.0.0.1:{self.ssh_port}-:22"
            f",hostfwd=tcp:127.0.0.1:{self.page_port}-:443"
            f",hostfwd=udp:127.0.0.1:{self.name_port}-:5353"
        )
        network = ["-netdev", cable, "-device", "virtio-net-pci,netdev=cable,romfile="]
        if "-append" in command:  # a PC's firmware takes the arguments from the image
            command = with_kernel_arguments(command, SAME_ADDRESSES)
        super().__init__(folder, [*command, *network])
        self.started = time.monotonic()

    def try_run(self, script, *options, **more):
        return subprocess.run(
            ["ssh", "-F", "/dev/null", "-i", self.folder / "key", "-p", str(self.ssh_port)]
            + ["-oBatchMode=yes", "-oConnectTimeout=20", "-oStrictHostKeyChecking=accept-new"]
            + [f"-oUserKnownHostsFile={self.folder}/known_hosts", "-oHostKeyAlias=board"]
            + ["-oServerAliveInterval=10", *options, "root@127.0.0.1", script],
            capture_output=True,
            **{"stdin": subprocess.DEVNULL, "text": True, **more},
        )

    def run(self, script, **more):
        done = self.try_run(script, **more)
        assert done.returncode == 0, f"{script}: {done.stdout}{done.stderr}"
        return done.stdout

    def wait_for_ssh(self):
        wait_for(lambda: self.try_run("true").returncode == 0, "ssh", BOOT_S)

    def status(self):
        return json.loads(self.run("kmspin status --json"))

    def wait_for_picture(self, expected, rows=slice(None)):
        wait_for(
            lambda: same_picture(self.screen()[rows], expected[rows], ACROSS_CPUS),
            "the expected picture",
            BOOT_S,
        )

    def serial_log(self):
        return (self.folder / "serial.log").read_text(errors="replace")

    def read_screen(self):
        """Twice, as a QR code beside the text can upset either way of finding it."""
        dark_on_light = Image.fromarray(255 - self.screen().min(axis=2).astype("uint8"))
        ImageOps.scale(dark_on_light, 2).save(self.folder / "text.png")
        readings = (
            output(
                "tesseract",
                self.folder / "text.png",
                "-",
                "--psm",
                way,
                stderr=subprocess.DEVNULL,
                env={**os.environ, "OMP_THREAD_LIMIT": "1"},
            )
            for way in (3, 11)
        )
        return " ".join(" ".join(readings).split())

    def wait_for_words(self, words):
        wait_for(lambda: time.sleep(2) or words in self.read_screen(), words, BOOT_S)

    def read_screen_until(self, *phrases):
        """Returns all that it has read, once that has every phrase or a boot's time is up."""
        text, deadline = "", time.monotonic() + BOOT_S
        while not all(phrase in text for phrase in phrases) and time.monotonic() < deadline:
            time.sleep(2)
            text += self.read_screen() + "\n"
        return text

    def wait_for_reset(self, seconds):
        """QEMU is told to exit instead."""
        assert self.process.wait(seconds) == 0


def boot_with_no_service(folder, command):
    """Returns the screen and the kernel's log as the initramfs leaves them."""
    with Board(folder, with_kernel_arguments(command, NO_SERVICE)) as board:
        wait_for(lambda: "running in system mode" in board.serial_log(), "systemd", BOOT_S)
        return board.screen(), board.serial_log()
