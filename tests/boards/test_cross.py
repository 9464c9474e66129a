"""The ARM builds, under emulation."""
import os
import re
import shlex
import shutil
import ssl
import subprocess
import time

import pytest

from containers import with_directory_field, zipped
from cross import BARE, emulator, make, make_for, sysroot
from guest import ACROSS_CPUS, same_picture
from pictures import encoded, photo
from program import BUILD, ROOT
from remote import serving_page

# Each build takes minutes, so CI makes only the one that the SD card images use.
BOARDS_OF_32_BITS = [pytest.param(name, marks=pytest.mark.release) for name in ("rpi0", "armhf")]


@pytest.mark.parametrize("board", ["arm64", *BOARDS_OF_32_BITS])
def test_a_boards_build_passes_the_unit_tests_on_its_cpu(board):
    said = make_for(board, "all", f"build/{board}/unit-tests")
    assert f"build/{board}/kmspin runs on" in said
    done = subprocess.run(
        [*emulator(board), BUILD / board / "unit-tests"],
        env={**os.environ, "STORIES": "5"},  # an emulated ARMv6 takes a second for each
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0 and "PASSED" in done.stderr, done.stderr


def emulate(kmspin, board):
    """Makes the fixture run a board's programs, with a script in place of binfmt."""
    make_for(board)
    (kmspin.folder / "bin").mkdir()
    core = shutil.copy(BUILD / board / "kmspin", kmspin.folder / "bin")
    for name, program in (("start", core), ("kmspin-import", BUILD / board / "kmspin-import")):
        script = f'#!/bin/sh\nexec {shlex.join([*emulator(board), str(program)])} "$@"\n'
        (kmspin.folder / kmspin.write(f"bin/{name}", script)).chmod(0o755)
    kmspin.path = kmspin.folder / "bin/start"
    shutil.rmtree(kmspin.cache, ignore_errors=True)


def test_the_arm64_build_renders_the_same_frame_as_the_hosts(kmspin):
    picture = kmspin.save("photo.jpg", photo(600, 400))
    expected = kmspin.render({}, picture, time=1.5)
    plain = kmspin.render({"object.texture": "none"}, time=1.5)
    emulate(kmspin, "arm64")
    assert same_picture(kmspin.render({"object.texture": "none"}, time=1.5), plain, 1)
    assert same_picture(kmspin.render({}, picture, time=1.5), expected, ACROSS_CPUS)


@pytest.mark.release
def test_the_whole_armv6_build_runs_on_an_arm1176(kmspin):
    emulate(kmspin, "rpi0")
    assert "no problems" in kmspin.run("check", kmspin.save("photo.jpg", photo(60, 40))).stdout


@pytest.mark.parametrize("board", BOARDS_OF_32_BITS)
def test_a_32_bit_board_serves_with_a_certificate_that_is_valid_for_820_days(kmspin, board):
    make_for(board)
    kmspin.write("card/a.txt", "mine")
    kmspin.remote = [*emulator(board), BUILD / board / "kmspin-remote"]
    with serving_page(kmspin) as remote:
        assert b"mine" in remote.ask("GET", "content.zip")
    dates = ["openssl", "x509", "-noout", "-dates", "-in", kmspin.folder / "state/key.pem"]
    said = re.findall(r"=(.*)", subprocess.check_output(dates, text=True))
    start, end = map(ssl.cert_time_to_seconds, said)
    assert start < time.time() < end == start + 820 * 86400


@pytest.mark.parametrize("board", BOARDS_OF_32_BITS)
def test_a_32_bit_board_reads_a_zip_as_its_libzip_lays_it_out(kmspin, board):
    """The fields after the time in struct zip_stat move if time_t has another size."""
    emulate(kmspin, board)
    files = {"a.png": encoded(photo(60, 40), "png")}
    assert "no problems" in kmspin.run("check", kmspin.write("a.zip", zipped(files))).stdout
    kmspin.write("locked.zip", with_directory_field(zipped(files), 8, "<H", 1))
    assert "locked with a password" in kmspin.problems("locked.zip")


@pytest.mark.release
def test_rpi0_refuses_armv7_start_files(tmp_path):
    said = make(
        "BOARD=rpi0",
        f"SYSROOT={sysroot('armhf')}",
        "IMPORT=0",
        f"BUILD={tmp_path}",
        "CFLAGS=-O0",
        status=2,
    )
    assert "would crash on an ARMv6" in said and not (tmp_path / "kmspin").exists()


def test_an_sdks_environment_builds_the_core_alone(tmp_path):
    root = sysroot("arm64")
    libraries = f"{root}/usr/lib/aarch64-linux-gnu"
    make(
        "IMPORT=0",
        "SYSTEMD=0",
        f"BUILD={tmp_path}",
        env={
            "CC": f"aarch64-linux-gnu-gcc --sysroot={root}",
            "CFLAGS": "-O0",
            "LDFLAGS": f"-Wl,-rpath-link,{libraries}",
            "PKG_CONFIG_SYSROOT_DIR": str(root),
            "PKG_CONFIG_LIBDIR": f"{libraries}/pkgconfig:{root}/usr/share/pkgconfig",
        },
    )
    needed = subprocess.check_output(["readelf", "-hd", tmp_path / "kmspin"], text=True)
    assert "AArch64" in needed and "libsystemd" not in needed and "pixbuf" not in needed
    assert not (tmp_path / "kmspin-import").exists()


def test_the_bare_core_compiles_and_links_against_musl(tmp_path):
    """Debian's libraries are built for glibc, so the program is linked but cannot be run."""
    machine = subprocess.check_output(["/usr/bin/gcc", "-dumpmachine"], text=True).strip()
    (tmp_path / "libraries").mkdir()
    for name in "EGL GLESv2 gbm drm json-c png16 z cglm xxhash".split():
        (tmp_path / f"libraries/lib{name}.so").symlink_to(f"/usr/lib/{machine}/lib{name}.so")
    make(
        *BARE,
        "WERROR=1",
        f"BUILD={tmp_path}",
        "CC=musl-gcc",
        "CFLAGS=-O1",
        f"CPPFLAGS=-idirafter /usr/include -idirafter /usr/include/{machine}",
        f"LDFLAGS=-L{tmp_path}/libraries -Wl,--allow-shlib-undefined",
        env={"PATH": "/usr/bin:/bin"},
    )
    needed = subprocess.check_output(["readelf", "-ld", tmp_path / "kmspin"], text=True)
    assert "ld-musl" in needed and not re.search("libudev|libsystemd|libc.so.6", needed)


def test_an_unknown_board_lists_the_known_ones():
    said = make("BOARD=rpi9", status=2)
    assert all(board.parent.name in said for board in ROOT.glob("board/*/board.mk"))
