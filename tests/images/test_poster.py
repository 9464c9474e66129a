"""The owner's picture from the initramfs, on the qemu image. These tests share one card."""
import re

import pytest

from guest import ACROSS_CPUS, same_picture
from images import BOOT_S, Board, Card, boot_command, boot_with_no_service, built
from pictures import encoded, photo
from program import wait_for
from remote import PASSWORD, Client

OPEN, CLOSED = "2027-03-01T12:00:00", "2027-03-01T03:00:00"


def command_for(card, date):
    return [*boot_command("qemu", card), "-rtc", f"base={date}"]


@pytest.fixture(scope="module")
def used_card(tmp_path_factory, shop, shop_picture):
    folder = tmp_path_factory.mktemp("poster")
    card = Card(built("qemu"), folder / "card.img")
    card.mtool("mcopy", shop.folder / "my shop/Photo.JPG", "::kmspin/")
    settings = (shop.folder / "my shop/kmspin.conf").read_text()
    card.put("kmspin/kmspin.conf", settings + "[schedule]\ndaily = 09:00-17:00\n")
    card.allow_ssh(folder)
    with Board(folder, command_for(card, OPEN)) as board:
        board.wait_for_picture(shop_picture, slice(140, None))
        board.wait_for_ssh()
        board.run("systemctl stop kmspin; sync")
    card.mtool("mdel", "::authorized_keys")
    return card


def test_it_is_up_before_systemd(tmp_path, used_card, shop_picture):
    screen, _ = boot_with_no_service(tmp_path, command_for(used_card, OPEN))
    assert same_picture(screen, shop_picture, ACROSS_CPUS)


def test_the_service_takes_over_with_no_black_frame_and_no_modeset(
    tmp_path, used_card, shop_picture
):
    trace = tmp_path / "trace"
    tracing = ["-trace", "virtio_gpu_cmd_set_scanout", "-D", trace]
    with Board(tmp_path, command_for(used_card, OPEN) + tracing) as board:
        wait_for(lambda: board.screen()[0, 0].any(), "the poster", BOOT_S)

        def buffers():
            assert same_picture(board.screen(), shop_picture, ACROSS_CPUS)
            found = re.findall(r"res (0x\w+), w (\d+), h (\d+)", trace.read_text())
            return len(found) >= 4 and found  # the mode, two posters, and the GPU's frame

        shown = wait_for(buffers, "the service's frame", BOOT_S)
    # The driver sets a mode, or switches off, with the buffer 0.
    assert [name == "0x0" for name, *_ in shown] == [True, False, False, False]
    assert all(size == ["800", "600"] for _, *size in shown)


def test_outside_the_opening_hours_the_screen_stays_off(tmp_path, used_card):
    screen, log = boot_with_no_service(tmp_path, command_for(used_card, CLOSED))
    assert not screen[0, 0].any() and "outside the opening hours" in log


def test_with_a_clock_chip_that_is_in_doubt_it_waits_for_the_service(tmp_path, used_card):
    screen, log = boot_with_no_service(tmp_path, command_for(used_card, "2001-01-01T12:00:00"))
    assert not screen[0, 0].any() and "outside the opening hours" in log


@pytest.mark.parametrize("name", ["Photo.JPG", "Another.jpg"])
def test_a_stale_one_is_not_shown(tmp_path, used_card, name):
    card = Card(used_card.path, tmp_path / "card.img")
    photo(1200, 800).rotate(180).save(tmp_path / name)
    card.mtool("mcopy", "-o", tmp_path / name, "::kmspin/")
    screen, log = boot_with_no_service(tmp_path, command_for(card, OPEN))
    assert not screen[0, 0].any() and "no first frame is kept" in log


def test_a_delivery_has_one_until_the_card_gets_new_pictures(tmp_path, used_card, shop):
    card = Card(used_card.path, tmp_path / "card.img")
    card.put("setup.conf", f"[remote]\npassword = {PASSWORD}\n")
    card.allow_ssh(tmp_path)
    content = encoded(photo(1200, 800).rotate(180), "jpeg")
    shop.write("delivered/Photo.JPG", content)
    shop.write("delivered/kmspin.conf", (shop.folder / "my shop/kmspin.conf").read_bytes())
    delivered = shop.render({}, "delivered", size=(800, 600))
    with Board(tmp_path, command_for(card, OPEN)) as board:
        page = Client(board.page_port)
        page.wait_for_answer(BOOT_S)
        page.ask("PUT", "files/Photo.JPG", content, status=200)
        board.wait_for_ssh()
        board.run("systemctl restart kmspin")  # a poster is kept at a start
        board.wait_for_picture(delivered, slice(160, None))
        board.run("systemctl stop kmspin; sync")
    screen, _ = boot_with_no_service(tmp_path, command_for(card, OPEN))
    assert same_picture(screen, delivered, ACROSS_CPUS)

    photo(800, 1200).save(tmp_path / "Another.jpg")
    card.mtool("mcopy", tmp_path / "Another.jpg", "::kmspin/")
    screen, log = boot_with_no_service(tmp_path, command_for(card, OPEN))
    assert not screen[0, 0].any() and "no first frame is kept" in log
