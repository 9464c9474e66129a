"""The entries in kmspin's cache, and a disk that leaves the cache little space."""
import struct

from program import BUILD

FLAT_CATALOG, FLAT_POSTER, FLAT_PACKED_PICTURE = 2, 4, 8


def limit_cache(kmspin, size):
    """The cache may have a quarter of the disk."""
    kmspin.env["LD_PRELOAD"] = f"{kmspin.env.get('LD_PRELOAD', '')} {BUILD}/fail.so"
    kmspin.env["FAIL_DISK"] = str(kmspin.folder / kmspin.write("disk-bytes", str(4 * size)))


def kind_of(entry):
    with entry.open("rb") as file:
        return struct.unpack_from("<I", file.read(24), 20)[0]


def entry_of(kmspin, name):
    """Each entry ends with the paths of its sources."""
    pictures = (path for path in kmspin.cache.glob("*.flat") if kind_of(path) != FLAT_CATALOG)
    return next((path for path in pictures if name.encode() in path.read_bytes()[-400:]), None)


def is_packed(entry):
    return kind_of(entry) == FLAT_PACKED_PICTURE
