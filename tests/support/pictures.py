"""Makes test pictures, and uses Pillow to work out how kmspin should show a picture."""
import io
import struct
import zlib

import numpy as np
from PIL import Image, ImageCms, ImageDraw, ImageFont, ImageOps

from frames import FONTS
from reference import ramp


def photo(width, height):
    u, v = np.meshgrid((np.arange(width) + 0.5) / width, (np.arange(height) + 0.5) / height)
    return Image.fromarray(np.rint(255 * ramp(u, v)).astype(np.uint8))


def noise(width, height):
    """No resampling or shift leaves it as it is."""
    return np.random.default_rng(width).integers(0, 256, (height, width, 3))


def menu(width, height, paper="ivory", ink="black"):
    """Lines of print, right into the corners."""
    image = Image.new("RGB", (width, height), paper)
    font = ImageFont.truetype(f"{FONTS}/DejaVuSerif.ttf", max(width, height) // 50)
    for top in range(font.size // 2, height - font.size, 2 * font.size):
        ImageDraw.Draw(image).text((10, top), "Flat white, with oat milk 3.20   " * 4, ink, font)
    return image


def encoded(image, kind, **options):
    out = io.BytesIO()
    image.save(out, kind, **options)
    return out.getvalue()


RED, GREEN, BLUE, YELLOW = FOUR = (220, 30, 30), (30, 180, 60), (30, 60, 220), (240, 210, 30)


def four_colours(side=64):
    """Red and green above blue and yellow."""
    return Image.fromarray(np.uint8(FOUR).reshape(2, 2, 3)).resize((side, side), Image.NEAREST)


def quarters(frame):
    """The middle of each quarter, in the order of FOUR."""
    height, width = frame.shape[:2]
    return frame[height // 4 :: height // 2, width // 4 :: width // 2].reshape(4, 3)


def is_near(found, expected, levels=3):
    return np.abs(np.asarray(found, int) - expected).max() <= levels


def to_linear(stored):
    return np.where(stored <= 0.04045, stored / 12.92, ((stored + 0.055) / 1.055) ** 2.4)


def to_srgb(light):
    return np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)


def png_chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def png_of(header, data, chunks=b""):
    return (
        b"\x89PNG\r\n\x1a\n"
        + png_chunk(b"IHDR", struct.pack(">IIB4B", *header, 0, 0, 0))
        + chunks
        + png_chunk(b"IDAT", zlib.compress(data))
        + png_chunk(b"IEND", b"")
    )


def png_claiming(width, height):
    """A PNG with a header of any size, and next to no data."""
    return png_of((width, height, 8, 6), bytes(100))


def deep_png(shares, chunks=b""):
    """With 16 bits for each of three or four channels, from values of 0 to 1."""
    height, width, channels = shares.shape
    rows = np.rint(shares * 65535).astype(">u2")
    data = b"".join(b"\0" + row.tobytes() for row in rows)
    return png_of((width, height, 16, 2 if channels == 3 else 6), data, chunks)


def upright_srgb(path):
    image = Image.open(path)
    profile = image.info.get("icc_profile")
    gamma = image.info.get("gamma", 0.45455)
    image = ImageOps.exif_transpose(image)
    if image.mode in ("I", "I;16"):
        grey = np.asarray(image)
        alpha = np.where(grey == image.info.get("transparency"), 0, 255)
        image = Image.fromarray(np.dstack([grey >> 8, alpha]).astype(np.uint8))
    if profile and image.mode == "RGB":
        image = ImageCms.profileToProfile(
            image, io.BytesIO(profile), ImageCms.createProfile("sRGB")
        )
    image = image.convert("RGBA")
    if abs(1 / gamma - 2.2) > 0.06:
        curve = [round(255 * float(to_srgb((level / 255) ** (1 / gamma)))) for level in range(256)]
        image = image.point(3 * curve + list(range(256)))
    return image


def stretched_error(frame, image):
    """The mean difference from a face that was made with fit=stretch, where it is opaque."""
    expected = np.asarray(image.resize(frame.shape[1::-1], Image.BILINEAR))
    alpha = expected[..., 3]
    error = np.abs(frame - expected[..., :3])[alpha == alpha.max()]
    return np.maximum(error - (255 - alpha.max()), 0).mean()
