"""What is on each image, without booting it."""
import re

import pytest

from images import SMALLEST_CARD_BYTES, Card, built, output

BOARDS = ["pc", "qemu", "rpi3", "rpi4", "rpi5"]


@pytest.fixture(params=BOARDS)
def image(request):
    return request.getfixturevalue("pc_image") if request.param == "pc" else built(request.param)


def test_it_fits_an_8_gb_card_with_room_for_the_owner_and_lists_its_packages(image, tmp_path):
    assert image.stat().st_size < SMALLEST_CARD_BYTES - 1.5e9  # the rest is for delivered content
    card = Card(image, tmp_path / "card.img")
    free = re.search(r"([\d ]+) bytes free", card.mtool("mdir"))[1]
    assert int(free.replace(" ", "")) > 2 << 30
    assert 0.85 * card.partition(3)[1] > 200 * 11.2e6  # photos, with their levels
    assert output("/usr/sbin/debugfs", "-R", "cat layout", card.ext4(4)) == "1\n"

    listed = image.with_name("kmspin-packages.txt").read_text()
    assert card.mtool("mtype", "::packages.txt") == listed
    rows = [line.split("\t") for line in listed.splitlines() if line[0] != "#"]
    names = {row[0] for row in rows}
    assert all(len(row) == 4 and all(row) for row in rows)
    assert {"kmspin", "systemd", "libc6", "mesa-libgallium"} <= names
    unwanted = "plugin-x265|perl|bash|dpkg|apt$|grub|^dbus"  # libavcodec links libx265 itself
    assert "kmspin-video" in names and not [name for name in names if re.search(unwanted, name)]

    root = card.unpack_system(tmp_path / "root", "etc", "usr/share/doc")
    assert all((root / "usr/share/doc" / name / "copyright").is_file() for name in names)
    assert all(line.split(":")[1][0] in "!*" for line in (root / "etc/shadow").open())


def test_the_compressed_image_is_one_xz_stream_of_the_same_bytes():
    image = built("rpi4")
    assert "1" == output("xz", "--robot", "--list", f"{image}.xz").splitlines()[1].split()[1]
    assert image.with_suffix(".img.xz").stat().st_size < 300e6
    output("sh", "-c", f"xz -dc --threads=0 {image}.xz | cmp - {image}")
