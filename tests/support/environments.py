"""Writing Radiance panoramas, and what a physically based picture should be."""
import numpy as np


def directions(height):
    """The direction of each pixel of an equirectangular picture."""
    down, around = np.meshgrid(
        (np.arange(height) + 0.5) / height * np.pi,
        ((np.arange(2 * height) + 0.5) / (2 * height) - 0.5) * 2 * np.pi,
        indexing="ij",
    )
    return np.stack(
        [np.sin(down) * np.cos(around), np.cos(down), np.sin(down) * np.sin(around)], axis=-1
    )


def packed_row(row):
    channels = [
        bytes([128 + len(piece), piece[0]]) if len(set(piece)) == 1 else bytes([len(piece), *piece])
        for channel in row.T
        for piece in np.array_split(channel, len(row) // 16)
    ]
    return bytes([2, 2, *divmod(len(row), 256)]) + b"".join(channels)


def hdr(light, height=64, packed=True):
    """light is a colour, or a function from directions to colours."""
    light = light(directions(height)) if callable(light) else light
    light = np.broadcast_to(light, (height, 2 * height, 3))
    exponent = np.frexp(light.max(axis=-1, keepdims=True))[1]
    pixels = np.uint8(np.dstack([np.round(light * 255 / 2.0**exponent), exponent + 128]))
    head = f"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {height} +X {2 * height}\n".encode()
    return head + b"".join(packed_row(row) if packed else row.tobytes() for row in pixels)


def three_walls(toward):
    """Red to the right, green above, blue behind the viewer, and otherwise black."""
    return 0.5 * (toward > 0.75)


def shown(light):
    """Khronos' PBR Neutral tone map and the sRGB curve, from their specifications."""
    light = np.float64(light)
    least = min(light.min(), 0.08)
    light = light - (least - 6.25 * least**2)
    if (peak := light.max()) > 0.76:
        new_peak = 1 - 0.24**2 / (peak - 0.52)
        light = new_peak + (light * new_peak / peak - new_peak) / (0.15 * (peak - new_peak) + 1)
    return 255 * np.where(light < 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
