"""The card images. Only the qemu one can be seen to work without a board."""
import fnmatch
import random
import re
import subprocess
import time

import pytest

from cross import make
from guest import ACROSS_CPUS, same_picture
from machine import Machine
from pictures import photo
from program import BUILD, ROOT, wait_for


def output(*command, **options):
    return subprocess.check_output(list(map(str, command)), text=True, **options)


def built(board):
    print(make("image", f"BOARD={board}"))
    image = BUILD / board / "kmspin.img"
    cache_offset, cache_bytes = partition(image, 3)
    assert cache_offset < 500e6 and image.stat().st_size < 1.9e9  # it fits a card sold as 2 GB
    assert 0.85 * cache_bytes > 75 * 11.2e6  # photos, with their levels
    return image


def partition(image, number):
    """Its offset and size, from the master boot record."""
    with image.open("rb") as file:
        entry = file.read(512)[446 + 16 * (number - 1) :][:16]
    return [512 * int.from_bytes(entry[at : at + 4], "little") for at in (8, 12)]


def test_the_qemu_image_shows_the_owners_picture_through_ten_power_cuts(kmspin):
    image = kmspin.folder / "card.img"
    output("cp", "--sparse=always", built("qemu"), image)
    kmspin.save("card/Photo.JPG", photo(1200, 800))
    settings = ["[object]", "spin = 0", "[camera]", "position = 0 0 6", "[scene]", "caption = Hi"]
    kmspin.write("card/kmspin.conf", "\ufeff" + "\r\n".join(settings))
    output("mcopy", "-o", "-i", f"{image}@@4M", *(kmspin.folder / "card").iterdir(), "::kmspin/")
    expected = kmspin.render({}, "card", size=(800, 600))[:480]  # the image has other fonts
    command = output(ROOT / "board/image/boot.sh", "--print", image).splitlines()
    read_only = sum(partition(image, 2))
    before = output("sh", "-c", f"head -c {read_only} {image} | sha256sum")

    def boot_to_cube():
        started = time.monotonic()
        with Machine(kmspin.folder, command) as machine:

            def shows_cube():
                screen = machine.screen()
                # QEMU's own placeholder is 640x480. Ours must be black until the cube comes.
                assert screen.shape[1] != 800 or not screen.any() or screen[0, 0].any()
                return screen.shape[1] == 800 and same_picture(screen[:480], expected, ACROSS_CPUS)

            wait_for(shows_cube, "the cube", seconds=400)
        return time.monotonic() - started

    boot_time = boot_to_cube()
    moments = random.Random(7)
    for _ in range(10):
        with Machine(kmspin.folder, command):
            time.sleep(moments.uniform(0.1, 1.2) * boot_time)
    boot_to_cube()
    assert output("sh", "-c", f"head -c {read_only} {image} | sha256sum") == before


DEVICES = {
    "rpi3": (
        ["bootcode.bin", "start.elf", "fixup.dat", "bcm2837-rpi-3-b-plus.dtb"],
        "brcm,bcm2835-sdhost",
        [
            "brcm,bcm2835-vc4",
        ],
    ),
    "rpi4": (
        ["start4.elf", "fixup4.dat", "bcm2711-rpi-4-b.dtb"],
        "brcm,bcm2711-emmc2",
        ["brcm,bcm2711-vc5", "brcm,2711-v3d"],
    ),
}


@pytest.mark.parametrize("board", DEVICES)
def test_a_pi_image_holds_what_its_boot_files_name(tmp_path, board):
    image = built(board)
    files, card_reader, graphics = DEVICES[board]
    card, root = tmp_path / "card", tmp_path / "root"
    card.mkdir()
    output("mcopy", "-s", "-i", f"{image}@@4M", "::*", card)
    output(
        "unsquashfs",
        "-q",
        "-n",
        "-o",
        partition(image, 2)[0],
        "-d",
        root,
        image,
        "etc",
        "usr/bin/kmspin",
        "usr/lib/modules",
        "usr/lib/aarch64-linux-gnu/dri/v*",
    )
    named = re.findall(r"(?m)^(?:kernel=|initramfs )(\S+)", (card / "config.txt").read_text())
    assert len(named) == 2 and all((card / name).stat().st_size for name in files + named)
    assert (card / named[0]).read_bytes()[56:60] == b"ARMd"
    serial = re.search(r"kmspin_card=(\S+)", (card / "cmdline.txt").read_text())[1]
    assert serial in output("mdir", "-i", f"{image}@@4M")

    (modules,) = (root / "usr/lib/modules").iterdir()
    aliases = [
        line.split()[1:]
        for line in (modules / "modules.alias").open()
        if line.startswith("alias of:")
    ]
    tree = (card / files[-1]).read_bytes()

    def driver_of(compatible):
        assert compatible.encode() in tree
        return next(
            name for alias, name in aliases if fnmatch.fnmatch(f"of:NxTxC{compatible}", alias)
        )

    early = output("sh", "-c", f"zcat {card / named[1]} | cpio -t --quiet").replace("-", "_")
    assert f"lib/{driver_of(card_reader)}.ko" in early and "squashfs.ko" in early
    loaded = (root / "etc/modules-load.d/gpu.conf").read_text().split()
    for compatible in graphics:
        assert driver_of(compatible) in loaded and list(
            modules.rglob(f"{driver_of(compatible)}.ko")
        )
        assert (root / f"usr/lib/aarch64-linux-gnu/dri/{driver_of(compatible)}_dri.so").exists()

    assert all(line.split(":")[1][0] in "!*" for line in (root / "etc/shadow").open())
    assert (root / "usr/bin/kmspin").exists()
