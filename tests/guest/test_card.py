"""The owner's own loop: switch off, change the FAT card in another computer, and switch on."""
import os
import shutil
import subprocess

import pytest
from PIL import Image

from guest import VIRTIO, Guest, lasting_disk, same_picture
from program import wait_for

SETTINGS = {"object.spin": 0, "content.seconds": 3000}
SIZE = (640, 480)


class Card:
    """A FAT image, and a folder that is kept like it, for "kmspin render" to say what is right."""

    def __init__(self, kmspin):
        self.kmspin, self.image = kmspin, kmspin.folder / "card.img"
        self.folder = kmspin.folder / "kmspin"
        subprocess.run(["/sbin/mkfs.vfat", "-C", self.image, "16384"], check=True)
        self.make_folder("")

    def mtools(self, command, *arguments):
        subprocess.run([command, "-i", self.image, *arguments], check=True)

    def make_folder(self, name):
        (self.folder / name).mkdir()
        self.mtools("mmd", f"::kmspin/{name}".rstrip("/"))

    def copy(self, name, colour):
        """Every picture has the same size and the same time."""
        Image.new("RGB", (64, 64), colour).save(self.folder / name, "bmp")
        os.utime(self.folder / name, (1e9, 1e9))
        self.mtools("mcopy", "-o", "-m", self.folder / name, f"::kmspin/{name}")

    def delete(self, name):
        (self.folder / name).unlink()
        self.mtools("mdel", f"::kmspin/{name}")

    def rename(self, name, to):
        (self.folder / name).rename(self.folder / to)
        self.mtools("mren", f"::kmspin/{name}", f"::kmspin/{to}")

    def picture(self, time=0):
        shutil.rmtree(self.kmspin.cache, ignore_errors=True)
        return self.kmspin.render(SETTINGS, "kmspin", size=SIZE, time=time)


@pytest.fixture
def disk(tmp_path):
    yield lasting_disk(tmp_path)
    (tmp_path / "root.ext2").unlink()


def has_notice(screen):
    return screen[0, 0].any() and (screen[:60, :, 0] > 2 * screen[:60, :, 2]).mean() > 0.07


def see(guest, expected, never):
    """From power on, so that the poster is judged too."""

    def is_up():
        screen = guest.screen()
        assert not same_picture(screen, never)
        return same_picture(screen, expected)

    wait_for(is_up, "the card's pictures", seconds=240)
    guest.wait_until_booted()
    wait_for(lambda: guest.status()["displays"][0]["frames"], "the GPU's first frame")
    guest.wait_for_picture(expected)


def see_a_problem_for_a_while_whatever_the_margin(guest, kmspin):
    guest.configure({**SETTINGS, "object.spn": 1})
    guest.run("systemctl restart kmspin")
    clean = kmspin.render({**SETTINGS, "display.margin": 2}, "kmspin", size=SIZE)
    wait_for(lambda: has_notice(guest.screen()), "the notice")
    guest.configure({**SETTINGS, "object.spn": 1, "display.margin": 2})
    wait_for(
        lambda: has_notice(screen := guest.screen()) and same_picture(screen[90:], clean[90:]),
        "the notice within the new margin",
    )
    guest.wait_for_picture(clean)


@pytest.mark.release
def test_every_change_to_the_card_is_on_screen_at_the_next_boot(kmspin, disk):
    card = Card(kmspin)

    def switch_on():
        return Guest(
            kmspin.folder,
            VIRTIO,
            options=("-smp", "2", "-rtc", "base=1970-01-02"),
            disk=disk,
            card=card.image,
        )

    card.copy("m.bmp", "red")
    card.copy("n.bmp", "green")
    first = card.picture()
    with switch_on() as guest:
        guest.wait_until_booted()
        guest.install_package()
        guest.configure(SETTINGS)
        guest.run("echo /dev/vdb /boot/firmware vfat ro 0 0 >>/etc/fstab")
        guest.run("mkdir /boot/firmware; mount /boot/firmware; systemctl start kmspin")
        guest.wait_for_picture(first)
        wait_for(lambda: guest.run("ls /var/cache/kmspin").count(".flat") >= 3, "the poster")
        guest.shut_down()

    for name, colour in (("a.bmp", "blue"), ("o.bmp", "yellow"), ("p.bmp", "cyan")):
        card.copy(name, colour)
    added = card.picture()
    with switch_on() as guest:
        see(guest, added, never=first)
        guest.shut_down()

    card.copy("a.bmp", "white")  # which changes no name, size or time
    replaced = card.picture()
    with switch_on() as guest:
        see(guest, replaced, never=added)
        guest.shut_down()

    card.delete("m.bmp")
    card.rename("a.bmp", "z.bmp")
    card.make_folder("album")
    card.copy("album/a.bmp", "orange")
    with switch_on() as guest:
        see(guest, card.picture(), never=replaced)
        guest.run("kmspin next")
        guest.wait_for_picture(card.picture(time=3001))
        see_a_problem_for_a_while_whatever_the_margin(guest, kmspin)  # only so soon after a boot
