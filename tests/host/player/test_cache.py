"""The cache may make kmspin quicker, and may never change what it shows."""
import os
import random

import numpy as np
import pytest
from PIL import Image

from cache_files import FLAT_POSTER, kind_of, limit_cache
from models import cube_gltf, glb, gltf_text
from pictures import encoded, photo
from program import meddle, memory_cap, wait_for
from remote import playing


def test_a_cached_picture_is_not_decoded_again_until_it_changes(kmspin):
    first = kmspin.face(kmspin.save("a.png", photo(64, 64)))
    kmspin.replace_helper("exit 1")
    assert np.array_equal(kmspin.face("a.png"), first)
    times = os.stat(kmspin.folder / "a.png")
    kmspin.save("a.png", photo(64, 64))
    assert np.array_equal(kmspin.face("a.png"), first)  # the same bytes, copied again
    changed = bytearray((kmspin.folder / "a.png").read_bytes())
    changed[200] ^= 1
    kmspin.write("a.png", changed)
    os.utime(kmspin.folder / "a.png", ns=(times.st_atime_ns, times.st_mtime_ns))
    kmspin.run("check", "a.png", status=1)


def test_the_cache_is_private_and_may_be_broken_or_unusable(kmspin):
    first = kmspin.face(kmspin.save("a.png", photo(64, 64)))
    entry = max(kmspin.cache.iterdir(), key=os.path.getsize)
    assert entry.stat().st_mode & 0o077 == 0
    entry.write_bytes(entry.read_bytes()[:5000])
    assert np.array_equal(kmspin.face("a.png"), first)
    assert np.array_equal(kmspin.face("a.png", env={"CACHE_DIRECTORY": "/dev/null/x"}), first)


def grey(level):
    """Always of the same size."""
    return encoded(Image.new("L", (4, 4), level), "bmp")


def test_changes_are_seen_though_no_time_stamp_moves(kmspin):
    """As on FAT, or with a clock that starts from the same time at each boot."""

    def front():
        return kmspin.face("card", side=8, env=meddle("frozen-times"))[4, 4, 0]

    kmspin.write("card/m.bmp", grey(10))
    assert front() == 10
    kmspin.write("card/c.bmp", grey(20))
    assert front() == 20
    kmspin.write("card/c.bmp", grey(30))
    assert front() == 30
    os.rename(kmspin.folder / "card/c.bmp", kmspin.folder / "card/z.bmp")
    assert front() == 10
    kmspin.write("card/kmspin.conf", "object.color = #000000")
    assert front() == 0
    kmspin.write("card/kmspin.conf", "object.color = #ffffff")
    assert front() == 10


def test_a_models_texture_is_seen_to_change_though_no_time_stamp_moves(kmspin):
    kmspin.write("m.gltf", gltf_text(cube_gltf("t.bmp")))
    pictures = []
    for level in (40, 240):
        kmspin.write("t.bmp", grey(level))
        pictures.append(kmspin.render({}, "m.gltf", env=meddle("frozen-times")))
    assert (pictures[1] - pictures[0]).max() > 100


@pytest.mark.parametrize("name", ["a.png", "a.glb"])
def test_no_damage_to_an_entry_changes_the_picture(kmspin, name):
    kmspin.save("a.png", photo(16, 16))
    kmspin.write("a.glb", glb(cube_gltf(photo(16, 16))))
    expected = kmspin.render({}, name, size=(96, 96))
    entry = max(kmspin.cache.iterdir(), key=os.path.getsize)
    good, dice = entry.read_bytes(), random.Random(1)
    for _ in range(8):
        at = dice.randrange(len(good) - 16)
        entry.write_bytes(good[:at] + dice.randbytes(16) + good[at + 16 :])
        assert np.array_equal(kmspin.render({}, name, size=(96, 96)), expected)
        assert entry.read_bytes() == good


@pytest.mark.unsanitized
def test_a_texture_that_was_dropped_for_lack_of_memory_is_back_when_there_is_some(kmspin):
    kmspin.save("t.png", Image.new("RGB", (7000, 7000), "red"))
    kmspin.write("m.gltf", gltf_text(cube_gltf("t.png")))
    kmspin.limit_helper(60)
    assert "memory" in kmspin.run("check", "m.gltf", status=1).stderr
    kmspin.limit_helper(None)
    assert "1 textures" in kmspin.run("check", "m.gltf").stdout


@pytest.mark.unsanitized
def test_a_picture_that_found_no_memory_is_not_remembered_as_broken(kmspin):
    kmspin.write("card/a.png", encoded(Image.new("RGB", (7000, 7000), "red"), "png") + b"trailer")
    said = kmspin.run("check", "card", status=1, preexec_fn=memory_cap(56)).stderr
    assert "memory" in said and "damaged" not in said
    kmspin.run("check", "card")


def test_the_posters_name_is_on_the_disk_as_soon_as_its_pixels_are(kmspin):
    kmspin.save("card/a.png", photo(64, 64))
    limit_cache(kmspin, 1 << 30)
    calls = kmspin.folder / kmspin.write("calls", "0 error\n")
    kmspin.env["FAIL_PLAN"] = str(calls)
    with playing(kmspin):
        wait_for(lambda: FLAT_POSTER in map(kind_of, kmspin.cache.glob("*.flat")), "the poster")
    assert "sync rename sync" in " ".join(calls.read_text().split())
