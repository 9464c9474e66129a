"""How many photos the cache holds, and what packing them costs."""
import itertools
import resource
from pathlib import Path

import numpy as np

from cache_files import FLAT_CATALOG, entry_of, is_packed, kind_of, limit_cache
from pictures import photo
from program import Program
from table import row

PHOTOS = sorted(Path("/usr/share/forensics-samples/original-files").glob("pic?/IMG_20*.jpg"))
IMAGES_CACHE_BYTES = 2_250_000_000  # 90% of what the partition has free
SHARE = 50  # of that cache is filled, to save time


def processor_seconds(kmspin, name):
    def used():
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before = used()
    kmspin.run("check", name)
    return used() - before


def add_copies(kmspin, photos, number):
    """Each copy has an entry of its own."""
    names = [f"{number}/{index}.jpg" for index in range(len(photos))]
    for name, path in zip(names, photos):
        kmspin.write(name, path.read_bytes())
    return names


def fill(kmspin, photos):
    """Returns how many photos the cache holds when it first turns some away."""
    for number in itertools.count(1):
        add_copies(kmspin, photos, number)
        kmspin.run("check", str(number))
        held = sum(kind_of(entry) != FLAT_CATALOG for entry in kmspin.cache.glob("*.flat"))
        if held < (number + 1) * len(photos):
            return held


def album(folder, photos):
    folder.mkdir()
    kmspin = Program(folder)
    first = add_copies(kmspin, photos, 0)
    imported = sum(processor_seconds(kmspin, name) for name in first)
    exact = [kmspin.render({}, name, size=(1920, 1080)) for name in first]
    sizes = [entry_of(kmspin, name).stat().st_size for name in first]

    limit_cache(kmspin, IMAGES_CACHE_BYTES // SHARE)
    held = fill(kmspin, photos)
    assert all(is_packed(entry_of(kmspin, name)) for name in first)
    row("photos that an image's cache holds unpacked", IMAGES_CACHE_BYTES / np.mean(sizes))
    row("photos that an image's cache holds", held * SHARE)
    unpacked = sum(processor_seconds(kmspin, name) for name in first)
    row("loading a packed photo", unpacked / len(first), "s", imported / len(first), "importing")
    errors = [kmspin.render({}, n, size=(1920, 1080)) - e for n, e in zip(first, exact)]
    row("the worst frame", min(10 * np.log10(255**2 / (e**2).mean()) for e in errors), "dB")


def full_cache(folder):
    print(" a phone's photos of 12 megapixels")
    album(folder / "phone", PHOTOS)
    print(" a 3:2 photo with heavy grain, which is hard to compress")
    grain = np.random.default_rng(1).normal(0, 12, (1400, 2100, 3))
    pixels = np.clip(np.array(photo(2100, 1400)) + grain, 0, 255)
    Program(folder).save("grain.jpg", pixels, quality=98)
    album(folder / "grain", [folder / "grain.jpg"] * 4)
