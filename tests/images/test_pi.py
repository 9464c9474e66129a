"""The Raspberry Pi images. QEMU has a Pi 3 with no firmware and no GPU, and no Pi 4 or 5."""
import re
import time

import pytest

from device_tree import DeviceTree, Drivers
from images import BOOT_S, Card, built, built_update, kernel_package, output
from machine import Machine
from program import ROOT, wait_for
from updates import manifest_of


def raspi3b(card, files, arguments, disk="-drive if=sd,format=raw,file={}"):
    """The pins' serial port is QEMU's second."""
    return [
        *("qemu-system-aarch64", "-M", "raspi3b", "-serial", "null"),
        *("-kernel", files / "vmlinuz", "-initrd", files / "initrd.img"),
        *("-dtb", files / "bcm2837-rpi-3-b.dtb"),
        *("-append", f"{(files / 'cmdline.txt').read_text().strip()} {arguments}"),
        *disk.format(card.path).split(),
    ]


@pytest.fixture
def pi3_card(tmp_path):
    return Card(built("rpi3"), tmp_path / "card.img", 8 << 30)  # QEMU wants a power of two


def wait_for_serial(machine, words, seconds=BOOT_S):
    log = machine.folder / "serial.log"
    wait_for(lambda: words in log.read_text(errors="replace"), words, seconds)


USB_DISK = "-drive if=none,id=stick,format=raw,file={} -device usb-storage,drive=stick"


@pytest.mark.parametrize("disk", [(), (USB_DISK,)], ids=["card", "usb"])
def test_a_pi_3_boots_to_a_running_service(tmp_path, pi3_card, disk):
    pi3_card.put("setup.conf", "serial = on")
    files = pi3_card.copy_drive_to(tmp_path / "files")
    # QEMU resets as soon as the watchdog is armed.
    with Machine(tmp_path, raspi3b(pi3_card, files, "systemd.watchdog_sec=0", *disk)) as machine:
        wait_for_serial(machine, "Started kmspin.service")
        wait_for_serial(
            machine, "there is no graphics device in /dev/dri; if this lasts, check that this is"
        )


@pytest.mark.parametrize("has_driver", [True, False], ids=["as built", "control"])
def test_a_pi_3_resets_after_an_early_panic(tmp_path, pi3_card, has_driver):
    files = pi3_card.copy_drive_to(tmp_path / "files")
    start, size = pi3_card.partition(2)
    pi3_card.write(start + 4096, bytes(size * 9 // 10))  # its files, so that init dies
    command = raspi3b(pi3_card, files, "" if has_driver else "module_blacklist=bcm2835_wdt")
    with Machine(tmp_path, command) as machine:
        wait_for_serial(machine, "Kernel panic")
        wait_for_serial(machine, "Rebooting in 5 seconds")
        if has_driver:
            assert machine.process.wait(60) == 0
        else:
            wait_for_serial(machine, "System halted")
            time.sleep(5)
            assert machine.process.poll() is None


# By their compatible strings. The way to a disk must be in the initramfs.
DISKS = r"brcm,(bcm2835-(sdhost|usb)|bcm2711-(emmc2|pcie)|bcm2712-sdhci)|snps,dwc3"
GRAPHICS = r"brcm,\w+-(vc[456]|hdmi[01]?|hvs|pixelvalve\d|v3d)"
NETWORK = r"brcm,(bcm2711-genet-v5|genet-mdio-v5)|raspberrypi,rp1-gem"
# Drivers for what is found on a bus, or made by another driver, and so is not in the tree.
UNLISTED = {
    "rpi3": ("dwc2", "lan78xx smsc95xx"),
    "rpi4": ("xhci_pci reset_raspberrypi", "broadcom"),
    "rpi5": ("xhci_plat_hcd", "broadcom"),
}


def module_files(folder):
    return {path.name.split(".")[0].replace("-", "_"): path for path in folder.rglob("*.ko*")}


def check_drivers(tree, pattern, drivers, present):
    for node, names in tree.way_to(tree.find(pattern)).items():
        modules = next(filter(None, map(drivers.modules_for, names)), None)
        if modules:
            assert modules & present.keys(), f"{node} needs one of {modules}"
        elif not any(map(drivers.is_built_in, names)):  # vc4 drives its parts itself
            assert f"{names[0]}\0".encode() in present["vc4"].read_bytes()


@pytest.mark.parametrize("board", UNLISTED)
def test_every_device_on_the_way_has_its_driver_in_the_right_place(tmp_path, board):
    card = Card(built(board), tmp_path / "card.img")
    files = card.copy_drive_to(tmp_path / "files")
    root = card.unpack_system(tmp_path / "root", "usr/lib/modules", "usr/lib/*/libgallium*")
    (tmp_path / "early").mkdir()
    output("sh", "-c", f"zstdcat {files}/initrd.img | cpio -i --quiet", cwd=tmp_path / "early")
    loaded = (tmp_path / "early/boot-modules").read_text().replace("-", "_").split()
    for_poster = module_files(tmp_path / "early")
    early = {name: path for name, path in for_poster.items() if f"{name}.ko" in loaded}
    later = {**module_files(root), **early}
    (version,) = (root / "usr/lib/modules").iterdir()
    drivers = Drivers(files / "vmlinuz", kernel_package(board, version.name))

    trees = sorted(files.glob("*.dtb"))
    for tree in map(DeviceTree, trees):
        assert len(tree.find(DISKS)) >= 2 and len(tree.find(GRAPHICS)) >= 6
        assert tree.find(NETWORK) or board == "rpi3"
        check_drivers(tree, DISKS, drivers, early)
        check_drivers(tree, GRAPHICS, drivers, for_poster)
        check_drivers(tree, NETWORK, drivers, later)
        assert tree.cells("/reserved-memory/linux,cma", "size")[-1] >= 128 << 20
    for_disk, for_network = UNLISTED[board]
    assert {*for_disk.split(), "usb_storage", "uas", "sd_mod", "bcm2835_wdt"} <= early.keys()
    assert {*for_network.split(), "snd_soc_hdmi_codec", "usbhid", "evdev"} <= later.keys()
    assert loaded[0] == "bcm2835_wdt.ko" and trees
    (gallium,) = root.glob("usr/lib/*/libgallium*")
    assert b"VC4 V3D" in gallium.read_bytes() and b"V3D_DEBUG" in gallium.read_bytes()


FIRMWARE = {
    "rpi3": "bootcode.bin start.elf fixup.dat bcm2837-rpi-3-b-plus.dtb bcm2837-rpi-zero-2-w.dtb",
    "rpi4": "start4.elf fixup4.dat bcm2711-rpi-4-b.dtb bcm2711-rpi-400.dtb",
    "rpi5": "bcm2712-rpi-5-b.dtb overlays/bcm2712d0.dtbo",
}


@pytest.mark.parametrize("board", FIRMWARE)
def test_the_drive_holds_what_the_firmware_loads(tmp_path, board):
    files = Card(built(board), tmp_path / "card.img").copy_drive_to(tmp_path / "files")
    named = re.findall(r"(?m)^(?:kernel=|initramfs )(\S+)", (files / "config.txt").read_text())
    assert len(named) == 2
    assert all((files / name).stat().st_size for name in FIRMWARE[board].split() + named)
    assert (files / named[0]).read_bytes()[56:60] == b"ARMd"
    assert len((files / "cmdline.txt").read_text().splitlines()) == 1


def test_the_overlay_for_a_pi_5s_later_chip_gives_that_chips_tree(tmp_path):
    files = Card(built("rpi5"), tmp_path / "card.img").copy_drive_to(tmp_path / "files")
    output(*"fdtoverlay -i bcm2712-rpi-5-b.dtb -o out overlays/bcm2712d0.dtbo".split(), cwd=files)
    assert DeviceTree(files / "out").nodes == DeviceTree(files / "bcm2712-d-rpi-5-b.dtb").nodes


# The radio's chip, by the board's first "compatible". Debian has no firmware for a Pi 400's 43456.
RADIOS = {
    "raspberrypi,3-model-b": "43430",
    "raspberrypi,model-zero-2-w": "43430",
    "raspberrypi,400": None,
}


@pytest.mark.parametrize("board", FIRMWARE)
def test_every_radio_finds_its_firmware_and_its_calibration(tmp_path, board):
    card = Card(built(board), tmp_path / "card.img")
    files = card.copy_drive_to(tmp_path / "files")
    parts = ("usr/lib/firmware", "etc/modprobe.d", "usr/sbin/iw")
    root = card.unpack_system(tmp_path / "root", *parts)
    trees = [DeviceTree(path) for path in files.glob("*.dtb")]
    names = [tree.strings("", "compatible")[0] for tree in trees if tree.find("brcm,bcm4329-fmac")]
    assert len(names) >= 2
    for name in names:
        chip = RADIOS.get(name, "43455")
        for ending in ("bin", "clm_blob", f"{name}.txt") if chip else ():
            assert (root / f"usr/lib/firmware/brcm/brcmfmac{chip}-sdio.{ending}").stat().st_size
    assert "brcmfmac feature_disable" in (root / "etc/modprobe.d/radios.conf").read_text()
    assert (root / "usr/sbin/iw").exists()


def test_a_pi_3_takes_an_update_from_its_drive_tries_it_and_keeps_it(tmp_path, pi3_card):
    """load-kernel.sh stands in for the firmware."""
    update = built_update("rpi3")
    own = f"os_prefix=systems/{manifest_of(update)['id']}/"
    pi3_card.put("setup.conf", "serial = on")
    pi3_card.mtool("mcopy", update, "::")

    def run_until(words):
        """Returns what the firmware would then be told."""
        output(ROOT / "board/image/load-kernel.sh", pi3_card.path, tmp_path, "bcm2837-rpi-3-b.dtb")
        with Machine(tmp_path, raspi3b(pi3_card, tmp_path, "systemd.watchdog_sec=0")) as machine:
            wait_for_serial(machine, words, 3 * BOOT_S)
        return pi3_card.mtool("mtype", "::system.txt").split()

    trial = [own, "#after_trial"]
    assert run_until("kmspin.update: version") == trial
    assert run_until("is being tried") == []
    assert run_until("Finished kmspin-settle.service") == trial
    assert run_until("Finished kmspin-trial.service") == [own]
    assert run_until("is running already") == [own]
