"""The pc image, started by OVMF from a USB disk."""
import random
import re
import time

from guest import ACROSS_CPUS, same_picture
from images import BOOT_S, Board, Card, boot_command
from pictures import photo
from program import wait_for

HANDOVER = re.compile(r"BdsDxe: starting .*\n")


def after_the_firmware(board):
    """OVMF copies the screen's text to the serial port."""
    return re.sub(r"\x1b\[[\d;=?]*\w|\s", "", HANDOVER.split(board.serial_log(), 1)[1])


def watch_boot(board, expected):
    """Once the firmware has handed over, no pixel lights up until kmspin's picture does."""
    wait_for(lambda: HANDOVER.search(board.serial_log()), "the firmware", BOOT_S)
    logo = board.screen().any(axis=2)

    def shows_picture():
        screen = board.screen()
        lit = screen.any(axis=2)
        assert not lit.any() or lit[0, 0] or (lit.shape == logo.shape and not (lit & ~logo).any())
        return same_picture(screen, expected, ACROSS_CPUS)

    wait_for(shows_picture, "the picture", BOOT_S)
    assert after_the_firmware(board) == ""
    return time.monotonic() - board.started


def test_it_boots_in_silence_to_its_content_after_an_edit_and_after_power_cuts(
    kmspin, pc_image, shop, shop_picture
):
    card = Card(pc_image, kmspin.folder / "card.img")
    sent = kmspin.folder / "sent.pcap"
    command = boot_command("pc", card)
    command += ["-device", "virtio-rng-pci"]  # with which a boot loader may want to keep a seed
    command += ["-object", f"filter-dump,id=sent,netdev=cable,file={sent}"]
    before = card.digest_of_drive_and_system()
    with Board(kmspin.folder, command) as board:
        watch_boot(board, shop_picture)
        assert board.try_run("true").returncode == 255
    assert card.digest_of_drive_and_system() == before
    assert bytes.fromhex("525400123456") not in sent.read_bytes()  # the board's own address

    card.make_pc_start_sooner()
    card.mtool("mdel", "::kmspin/Photo.JPG")
    kmspin.save("new/Other.png", photo(900, 900).rotate(90))
    kmspin.write("new/kmspin.conf", (shop.folder / "my shop/kmspin.conf").read_bytes())
    card.mtool("mcopy", kmspin.folder / "new/Other.png", "::kmspin")
    edited, before = kmspin.render({}, "new", size=(800, 600)), card.digest_of_drive_and_system()
    with Board(kmspin.folder, command) as board:
        boot_s = watch_boot(board, edited)

    moments = random.Random(7)
    for _ in range(5):
        with Board(kmspin.folder, command):
            time.sleep(moments.uniform(0.4, 1.1) * boot_s)
    with Board(kmspin.folder, command) as board:
        watch_boot(board, edited)
    assert card.digest_of_drive_and_system() == before


def test_with_no_system_the_screen_says_so_on_the_firmwares_framebuffer(tmp_path, pc_image):
    card = Card(pc_image, tmp_path / "card.img")
    card.write(card.partition(2)[0], bytes(4096))
    command = [word.replace("virtio-vga,", "VGA,") for word in boot_command("pc", card)]
    with Board(tmp_path, command) as board:
        board.wait_for_words("The system was not found")
        assert "write the image" in " ".join(board.serial_log().split())
