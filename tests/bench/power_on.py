"""From the kernel starting init to the screen, on the qemu image, counted from outside."""
import shutil
import time

from cross import make
from guest import same_picture
from images import BOOT_S, Board, Card, boot_command, with_kernel_arguments
from in_guest import PEER_UNIT
from machine import Machine
from pictures import photo
from program import BUILD, wait_for
from table import row

UNITS = "SYSTEMD_UNIT_PATH=/boot/firmware/units:"
MARKING_INIT = 'console=ttyAMA0 rdinit=/bin/busybox -- sh -c "echo STARTING; exec /init"'


def on_one_core(card):
    """Counting needs one core, and llvmpipe's cached shaders are valid for one core count."""
    command = boot_command("qemu", card)
    command[command.index("-smp") + 1] = "1"
    return command


def warm_caches(folder, card):
    """Also lets the last partition grow, which happens only once."""
    card.allow_ssh(folder)
    with Board(folder, on_one_core(card)) as board:
        board.wait_for_ssh()
        wait_for(lambda: board.status()["state"] == "showing", "the picture", BOOT_S)
        wait_for(lambda: board.status()["displays"][0]["frames"] > 2, "movement", BOOT_S)
        board.run(
            "systemctl is-system-running --wait; systemctl stop kmspin; "
            "sleep 12 | XDG_CACHE_HOME=/var/log kmscube -c 5; sync"
        )
    card.mtool("mdel", "::authorized_keys")


def add_peer(folder, card):
    """Runs kmscube in kmspin's place. Deleting the photo also keeps the poster off the screen."""
    units = folder / "units"
    (units / "multi-user.target.d").mkdir(parents=True)
    (units / "multi-user.target.d/peer.conf").write_text("[Unit]\nWants=kmscube.service\n")
    (units / "kmscube.service").write_text(
        PEER_UNIT + "[Service]\nEnvironment=XDG_CACHE_HOME=/var/log\n"
    )
    (units / "kmspin.service").touch()
    card.mtool("mcopy", "-s", units, "::")
    card.mtool("mdel", "::kmspin/photo.jpg")


def count_boot(folder, card, arguments, pictures):
    """Counts the instructions from init to each new picture, for that number of pictures."""
    command = with_kernel_arguments(on_one_core(card), f"{arguments} {MARKING_INIT}")
    counts, last, start = [], None, None
    deadline = time.monotonic() + 2 * BOOT_S
    with Machine(folder, [*command, "-icount", "shift=0"]) as machine:
        while len(counts) < pictures:
            assert time.monotonic() < deadline
            time.sleep(0.02)
            if start is None:
                now = machine.qmp.call("query-replay")["icount"]
                start = now if "STARTING" in (folder / "serial.log").read_text() else None
                continue
            machine.qmp.call("stop")
            screen, now = machine.screen(), machine.qmp.call("query-replay")["icount"]
            machine.qmp.call("cont")
            if screen[0, 0].any() and not (counts and same_picture(screen, last)):
                last = screen
                counts.append((now - start) / 1e6)
    return counts


def power_on(folder):
    build = BUILD / "bench-qemu"
    make("image", "BOARD=qemu", f"BUILD={build}", "IMAGE_PACKAGES=kmscube", "COMPRESS=0")
    card = Card(build / "kmspin.img", folder / "card.img")
    shutil.rmtree(build)
    photo(4242, 2828).save(folder / "photo.jpg")  # in the screen's shape, it would stand still
    card.mtool("mcopy", folder / "photo.jpg", "::kmspin/")
    warm_caches(folder, card)
    picture, moving = count_boot(folder, card, "", 2)
    add_peer(folder, card)
    (peer,) = count_boot(folder, card, UNITS, 1)
    row("from init to the owner's picture", picture, "M instr", peer, "kmscube", 0.15)
    row("from init to its first movement", moving, "M instr", peer, "kmscube", 0.45)
