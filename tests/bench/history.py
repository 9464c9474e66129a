"""What the history costs: in time, in disk space, and in reads from the SD card."""
import os
import re
import statistics
import subprocess
import time
from pathlib import Path

from program import Program
from shop import RED, Shop
from table import row

FILES = 2000


def seconds(work):
    started = time.monotonic()
    work()
    return time.monotonic() - started


def shop_in(folder):
    folder.mkdir(exist_ok=True)
    shop = Shop(Program(folder))
    shop.env = shop.kmspin.env
    return shop


def bytes_read():
    """The bytes read by this process and by its child processes that have ended."""
    return int(re.search(r"rchar: (\d+)", Path("/proc/self/io").read_text())[1])


def large_card(folder):
    shop = shop_in(folder)
    for number in range(FILES):
        shop.kmspin.write(f"card/{number}.bmp", RED + os.urandom(1000000))
    os.sync()
    copy = seconds(
        lambda: subprocess.run("cp -r card copy && sync && rm -r copy", shell=True, cwd=folder)
    )
    for what, request in (
        ("a caption", ("PUT", "captions/7.bmp", "Seven")),
        ("a deletion", ("DELETE", "files/7.bmp")),
    ):
        subprocess.run(["rm", "-rf", shop.store], check=True)
        os.sync()
        with shop.page() as page:
            first = seconds(lambda: page.ask(*request))
            row(f"{what}, as the first change to a card of 2 GB", first, "s", at_most=2)
            row("the same, against copying the card", first, "s", copy, "cp and sync")
            row(
                "a caption after that",
                seconds(lambda: page.ask("PUT", "captions/8.bmp", "8")),
                "s",
                at_most=2,
            )
    before = bytes_read()
    shop.boot()
    row("read at the next boot", (bytes_read() - before) / 1e6, "MB", FILES, "the card's")


def many_versions(folder):
    """Each stick differs from the previous stick in one picture."""
    shop = shop_in(folder)
    for number in range(FILES):
        shop.kmspin.write(f"stick/KMSPIN/{number}.bmp", RED + os.urandom(100000))
    with shop.page() as page:
        for number in range(100):
            shop.kmspin.write(f"stick/KMSPIN/{FILES - 1 - number}.bmp", RED + os.urandom(100000))
            stick = seconds(shop.plug)
        row("a stick of 2,000 files, of which one is new", stick, "s")
        assert len(page.ask("GET", "history")) > 100
        for what, request, most in (
            ("listing 100 versions of 2,000 files", ("GET", "history"), 0.2),
            ("asking for the free space, with 100 versions", ("GET", "storage"), None),
            ("restoring one version", ("POST", "history/50/restore"), None),
            ("a caption", ("PUT", "captions/8.bmp", "Eight"), 2),
        ):
            times = [seconds(lambda: page.ask(*request)) for _ in range(5)]
            row(what, statistics.median(times), "s", at_most=most)
        distinct = (FILES + 99) * (len(RED) + 100000)
        used = int(subprocess.check_output(["du", "-sB1", shop.store]).split()[0])
        row("their disk space", used / 1e6, "MB", distinct / 1e6, "distinct files", 1.1)
        backup = []
        row(
            "downloading a backup of 200 MB",
            seconds(lambda: backup.append(page.ask("GET", "content.zip"))),
            "s",
        )
        row("restoring that backup", seconds(lambda: page.ask("POST", "restore", backup[0])), "s")


def textures_by_letter_case(folder):
    def cost(count):
        kmspin = Program(folder)
        for number in range(count):
            kmspin.write(
                f"{count}/{number}.obj",
                f"mtllib M{number}.MTL\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n",
            )
            kmspin.write(f"{count}/m{number}.mtl", f"newmtl a\nmap_Kd T{number}.BMP\n")
            kmspin.write(f"{count}/t{number}.bmp", RED)
        return seconds(lambda: kmspin.run("render", "out.png", str(count), "--size=16x16"))

    folder.mkdir()
    row(
        "a start with 2,000 models whose files differ in case",
        cost(2000),
        "s",
        cost(200),
        "with 200",
    )


def history(folder):
    large_card(folder / "card")
    many_versions(folder / "versions")
    textures_by_letter_case(folder / "models")
