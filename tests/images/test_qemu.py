"""The qemu image: the 64-bit ARM system, with a screen."""
import random
import re
import subprocess
import time

from images import BOOT_S, Board, Card, boot_command, boot_with_no_service, built, output
from program import wait_for

LARGE_CARD_BYTES = 256_000_000_000


def test_it_grows_and_shows_the_owners_picture_through_ten_power_cuts(tmp_path, shop, shop_picture):
    card = Card(built("qemu"), tmp_path / "card.img", LARGE_CARD_BYTES)
    card.mtool("mcopy", "-o", *(shop.folder / "my shop").iterdir(), "::kmspin/")
    card.allow_ssh(tmp_path)
    command, before = boot_command("qemu", card), card.digest_of_drive_and_system()
    start, shipped_bytes = card.partition(4)

    # The first cut falls between the two steps of growing, and the second within the last.
    with Board(tmp_path, command) as board:
        wait_for(lambda: card.partition(4)[1] > shipped_bytes, "the partition to grow", BOOT_S)
        boot_s = time.monotonic() - board.started
    end_of_second_meta_group = start + 128 * (128 << 20)
    with Board(tmp_path, command):
        wait_for(lambda: any(card.read(end_of_second_meta_group, 4096)), "its file system", BOOT_S)
    moments = random.Random(7)
    for _ in range(8):
        with Board(tmp_path, command):
            time.sleep(moments.uniform(0.1, 1.2) * boot_s)

    with Board(tmp_path, command) as board:
        board.wait_for_picture(shop_picture, slice(140, None))
        board.wait_for_ssh()
        assert board.run("systemctl is-system-running --wait").strip() == "running"
        assert board.run("cat /var/lib/kmspin/layout") == "1\n"
        free_kb = int(board.run("df -k /var/lib/kmspin").split()[-3])
        assert free_kb * 1024 > 0.95 * (LARGE_CARD_BYTES - start)
        assert board.serial_log() == ""
        address, port, _ = board.run("echo $SSH_CLIENT").split()
        board.try_run("echo 1 >/sys/fs/cgroup/init.scope/cgroup.freeze")
        board.wait_for_reset(90)
    with Board(tmp_path, command) as board:
        board.wait_for_ssh()
        boot_before = board.run("kmspin report").split("boot before\n")[1].split("\n== ")[0]
        assert f"connection from {address}:{port}" in boot_before
    assert card.digest_of_drive_and_system() == before
    # The first run replays the journal, and then fails, as it opens the card again with no offset.
    subprocess.run(["/usr/sbin/e2fsck", "-p", card.ext4(4)])
    assert subprocess.run(["/usr/sbin/e2fsck", "-fn", card.ext4(4)]).returncode == 0


def test_a_group_descriptor_that_is_only_in_the_journal_loses_no_partition(tmp_path):
    """As when the power goes while the grown file system is being written to its place."""
    card = Card(built("qemu"), tmp_path / "card.img")
    descriptors_at = card.partition(4)[0] + 4096
    (tmp_path / "block").write_bytes(card.read(descriptors_at, 4096))
    script = "journal_open -c\njournal_write -b 1 block\njournal_close\n"
    output("/usr/sbin/debugfs", "-w", "-f", "-", card.ext4(4), input=script, cwd=tmp_path)
    card.write(descriptors_at + 64, bytes(64))
    _, log = boot_with_no_service(tmp_path, boot_command("qemu", card))
    assert re.search(r"(?s)vda4\): group descriptors corrupted.*vda4\): mounted filesystem", log)
    assert "cannot be written" not in log


def test_with_no_drive_the_screen_says_so(tmp_path):
    card = Card(built("qemu"), tmp_path / "card.img")
    command = boot_command("qemu", card)
    card.write(card.partition(1)[0], bytes(1 << 16))
    with Board(tmp_path, command) as board:
        board.wait_for_words("The KMSPIN drive on the card")
