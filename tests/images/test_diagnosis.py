"""Seeing what is wrong. These share one boot of the pc image, under Secure Boot, from a drive that
has been formatted anew, and beside another drive with the same name and serial number."""
import re
import shutil
import subprocess

import pytest

from containers import filled, pdf
from images import BOOT_S, Board, Card, boot_command, output, with_secure_boot
from pictures import four_colours, photo
from program import ROOT, Program, wait_for

# As on a card of the first release, which was mounted at the same place.
OLD_SETTINGS = "[object]\r\nspin = 0\r\nfront = {}/old/logo.png\r\n[scene]\r\nbackground = #306090"
OLD_SETTINGS += "\r\n[schedule]\r\ntimezone = US/Eastern"
BELOW_NOTICE = slice(140, None)
MISTAKE, REPORT_WRITTEN = "setup.conf:4: cannot read this line", "The report is in report.txt"


@pytest.fixture(scope="module")
def board(tmp_path_factory, pc_image):
    owner = Program(tmp_path_factory.mktemp("diagnosis"))
    card, other = (Card(pc_image, owner.folder / name) for name in ("card.img", "other.img"))
    files = card.copy_drive_to(owner.folder / "files")
    shutil.rmtree(files / "kmspin")
    owner.save("files/kmspin/old/logo.png", photo(300, 300))
    owner.write("files/kmspin/old/cut.jpg", "")
    owner.write("files/kmspin/kmspin.conf", OLD_SETTINGS.format("/boot/firmware/kmspin"))
    owner.write("files/setup.conf", "[debug]\r\nreport = on\r\nserial = on\r\nhunter2\r\n")
    card.mtool("mformat", "-F", "-T", card.partition(1)[1] // 512, "-v", "OTHER", "-c", 32, "::")
    card.mtool("mcopy", "-s", *files.iterdir(), "::")
    card.make_pc_start_sooner()
    card.allow_ssh(owner.folder, "AUTHORIZED_KEYS.txt")

    (owner.folder / "stranger").mkdir()
    other.allow_ssh(owner.folder / "stranger")
    other.write(other.partition(2)[0] + 8, b"else")  # the time at which its system was built
    command = with_secure_boot(boot_command("pc", card))
    command += ["-drive", f"file={other.path},format=raw,if=virtio"]

    owner.write("files/kmspin/kmspin.conf", OLD_SETTINGS.format(files / "kmspin"))
    expected = owner.render({}, "-c", "files/kmspin/kmspin.conf", "files/kmspin", size=(800, 600))
    drive = card.read(card.partition(1)[0], 64 << 20)
    with Board(owner.folder, command) as machine:
        machine.owner, machine.card, machine.drive_before = owner, card, drive
        # Each notice lasts 30 seconds, so the screen is read before anything slow is waited for.
        machine.notices = machine.read_screen_until(MISTAKE, REPORT_WRITTEN)
        machine.wait_for_picture(expected, BELOW_NOTICE)
        machine.wait_for_ssh()
        yield machine


def test_the_screen_names_the_mistakes_and_the_address(board):
    assert MISTAKE in board.notices
    assert "ssh root@10.0.2.15" in board.serial_log() and "hunter2" not in board.serial_log()


def test_report_txt_is_written_in_place_and_the_screen_says_so(board):
    assert REPORT_WRITTEN in board.notices
    report = board.card.mtool("mtype", "::report.txt")
    for part in ("trixie", "showing", "Virtual-1", "00 ff ff ff ff ff ff 00", "cut.jpg", "conf:4"):
        assert part in report
    assert "hunter2" not in report and report == board.run("cat /boot/firmware/report.txt")

    before, after = board.drive_before, board.card.read(board.card.partition(1)[0], 64 << 20)
    start, size = before.index(b"The board can write here"), 131072
    assert after[:start] == before[:start] and after[start:].startswith(b"== System\r\n")
    assert after[start + size + 512 :] == before[start + size + 512 :]


def test_the_serial_log_begins_with_the_kernel(board):
    log = board.serial_log()
    assert "Linux version" in log and "Secure boot enabled" in log and "Virtual-1: 800x600" in log


def test_only_the_boot_disks_key_opens_the_one_port(board):
    assert "/dev/sda1 /boot/firmware vfat ro," in board.run("cat /proc/mounts")
    folder, board.folder = board.folder, board.folder / "stranger"
    refused = board.try_run("true")
    board.folder = folder
    assert "Permission denied (publickey)" in refused.stderr
    ports = re.findall(r"(?m)^(tcp|udp) +\d+ +\d+ \S+:(\d+)", board.run("netstat -lntu"))
    assert set(ports) == {("tcp", "22"), ("udp", "68")}  # the second is the DHCP client


def test_nothing_has_failed_or_complained(board):
    assert board.run("systemctl is-system-running --wait").strip() == "running"
    lines = board.run("journalctl --boot --priority=warning --output=short-monotonic").splitlines()
    assert [line for line in lines if not re.search(r" (kernel|kmspin\S*): ", line)] == []
    assert "ip_tables" not in board.serial_log()
    assert board.run("find /var/cache/kmspin -name '*.cache-*'") == ""  # the fonts' is still good


def test_every_command_in_the_troubleshooting_guide_runs(board):
    guide = (ROOT / "docs/troubleshooting.md").read_text()
    guide = re.sub(r"Installed:[^|\n]*", "", guide).replace("\\|", "|")
    commands = set(re.findall(r"`((?:kmspin|journalctl|systemctl|dmesg|hwclock|ls) [^`]*)`", guide))
    assert len(commands) > 9
    board.run("systemctl stop kmspin")
    assert re.search(r"(?m)^pixels +pass", board.try_run("kmspin selftest").stdout)
    board.run("systemctl start kmspin")
    wait_for(lambda: board.status()["state"] == "showing", "the service", BOOT_S)
    for command in sorted(commands - {"kmspin selftest", "systemctl stop kmspin"}):
        done = board.try_run(command)
        assert done.returncode == (command == "kmspin check" or command == "kmspin reload"), done


def test_every_kind_of_picture_opens(board):
    owner = board.owner
    for kind in ("png", "jpg", "gif", "bmp", "tga", "tiff", "webp"):
        owner.save(f"kinds/a.{kind}", four_colours())
    owner.write("kinds/a.pdf", pdf([filled((255, 0, 0))]))
    svg = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 20 20"><text y="9">A</text></svg>'
    owner.write("kinds/a.svg", svg)
    owner.write("kinds/caption.txt", "Grüße 你好 مرحبا 🙂")
    for command in ("cjxl a.png a.jxl", "avifenc a.png a.avif", "heif-enc -o a.heic a.png"):
        output(*command.split(), cwd=owner.folder / "kinds", stderr=subprocess.STDOUT)
    with subprocess.Popen(["tar", "-c", "kinds"], cwd=owner.folder, stdout=subprocess.PIPE) as tar:
        board.run("tar -x -C /tmp", stdin=tar.stdout)
    assert "no problems found" in board.run("kmspin check -c /dev/null /tmp/kinds")


def test_a_hung_systemd_restarts_the_board(board):
    switches = "panic panic_on_oops softlockup_panic hung_task_panic"
    assert board.run(f"cd /proc/sys/kernel; cat {switches}").split() == ["5", "1", "1", "1"]
    assert board.run("cat /sys/class/watchdog/*/state").split() == ["active", "active"]
    board.try_run("sync; echo 1 >/sys/fs/cgroup/init.scope/cgroup.freeze")
    board.wait_for_reset(90)
