"""A full cache packs pictures before it turns any away, and keeps what is in use."""
import os
import time

import numpy as np
import pytest

from cache_files import entry_of, is_packed, limit_cache
from pictures import menu, noise, photo

SIZE = (640, 360)


def grainy_photo(number, size=(1200, 900)):
    grain = np.random.default_rng(number).normal(0, 5, (size[1], size[0], 1))
    return np.clip(np.array(photo(*size)) + grain, 0, 255)


def show(kmspin, name):
    return kmspin.render({}, name, size=SIZE)


def identities(kmspin):
    return {path.name: path.stat().st_ino for path in kmspin.cache.glob("*.flat")}


def test_an_album_of_five_times_the_caches_size_is_kept_whole(kmspin):
    names = [kmspin.save(f"photo-{n:02}.jpg", grainy_photo(n), quality=90) for n in range(16)]
    first = show(kmspin, names[0])
    # The oldest entry is packed first, and ages are compared in whole seconds.
    os.utime(entry_of(kmspin, names[0]), (time.time() - 60,) * 2)
    limit = 16 * entry_of(kmspin, names[0]).stat().st_size // 5
    limit_cache(kmspin, limit)
    show(kmspin, names[1])
    assert not any(map(is_packed, kmspin.cache.glob("*.flat")))
    for name in names[2:]:
        show(kmspin, name)
    assert all(entry_of(kmspin, name) for name in names) and is_packed(entry_of(kmspin, names[0]))
    assert sum(path.stat().st_size for path in kmspin.cache.glob("*.flat")) <= limit

    before = identities(kmspin)
    error = show(kmspin, names[0]) - first
    assert 0 < np.abs(error).max() <= 8 and np.sqrt((error**2).mean()) < 1.3
    assert identities(kmspin) == before


def packed(kmspin, name):
    """Returns the frame from before the packing."""
    frame = show(kmspin, name)
    limit_cache(kmspin, entry_of(kmspin, name).stat().st_size + 20_000)
    show(kmspin, kmspin.save("other.jpg", photo(1200, 900)))
    assert is_packed(entry_of(kmspin, name))
    return frame


@pytest.mark.parametrize(
    "picture",
    [lambda: menu(2560, 1440), lambda: menu(1200, 1200), lambda: noise(*SIZE) // 64 * 64],
    ids=["a large slide", "a menu on the cube", "a picture of the screen's size"],
)
def test_a_slide_stays_exact(kmspin, picture):
    frame = packed(kmspin, kmspin.save("slide.png", picture()))
    assert np.array_equal(show(kmspin, "slide.png"), frame)


def test_a_packed_entry_that_is_damaged_or_out_of_date_is_not_shown(kmspin):
    frame = packed(kmspin, kmspin.save("mine.png", grainy_photo(1)))
    entry = entry_of(kmspin, "mine.png")
    good = entry.read_bytes()
    entry.write_bytes(good[:9000] + bytes(4) + good[9004:])
    assert np.array_equal(show(kmspin, "mine.png"), frame)
    entry.write_bytes(good)
    kmspin.save("mine.png", 255 - grainy_photo(1))
    assert np.abs(show(kmspin, "mine.png") - frame).max() > 100


def test_an_entry_that_is_no_longer_loaded_goes_before_any_is_packed(kmspin):
    for name in ("in-use.jpg", "unused.jpg"):
        show(kmspin, kmspin.save(name, grainy_photo(1)))
    for days, name in ((3, "in-use.jpg"), (2, "unused.jpg")):
        os.utime(entry_of(kmspin, name), (time.time() - days * 86400,) * 2)
    limit_cache(kmspin, 5 * entry_of(kmspin, "in-use.jpg").stat().st_size // 2)
    show(kmspin, "in-use.jpg")
    show(kmspin, kmspin.save("new.jpg", grainy_photo(2)))
    assert not entry_of(kmspin, "unused.jpg")
    assert not any(is_packed(entry_of(kmspin, name)) for name in ("in-use.jpg", "new.jpg"))
