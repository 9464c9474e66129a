"""Making test pictures, and what kmspin should make of a picture, by way of Pillow."""
import io
import struct
import zlib

import numpy as np
from PIL import Image, ImageCms, ImageOps

from reference import ramp


def photo(width, height):
    u, v = np.meshgrid((np.arange(width) + 0.5) / width, (np.arange(height) + 0.5) / height)
    return Image.fromarray(np.rint(255 * ramp(u, v)).astype(np.uint8))


def encoded(image, kind, **options):
    out = io.BytesIO()
    image.save(out, kind, **options)
    return out.getvalue()


def png_claiming(width, height):
    """A PNG with a header of any size, and next to no data."""

    def chunk(kind, data):
        body = kind + data
        return struct.pack(">I", len(data)) + body + struct.pack(">I", zlib.crc32(body))

    return (
        b"\x89PNG\r\n\x1a\n"
        + chunk(b"IHDR", struct.pack(">IIB4B", width, height, 8, 6, 0, 0, 0))
        + chunk(b"IDAT", zlib.compress(bytes(100)))
        + chunk(b"IEND", b"")
    )


def upright_srgb(path):
    image = Image.open(path)
    profile = image.info.get("icc_profile")
    image = ImageOps.exif_transpose(image)
    if image.mode == "I":
        grey = np.asarray(image)
        alpha = np.where(grey == image.info.get("transparency"), 0, 255)
        image = Image.fromarray(np.dstack([grey >> 8, alpha]).astype(np.uint8))
    if profile and image.mode == "RGB":
        image = ImageCms.profileToProfile(
            image, io.BytesIO(profile), ImageCms.createProfile("sRGB")
        )
    return image.convert("RGBA")


def stretched_error(frame, image):
    """The mean difference from a face that was made with fit=stretch, where it is opaque."""
    expected = np.asarray(image.resize(frame.shape[1::-1], Image.BILINEAR))
    alpha = expected[..., 3]
    error = np.abs(frame - expected[..., :3])[alpha == alpha.max()]
    return np.maximum(error - (255 - alpha.max()), 0).mean()
