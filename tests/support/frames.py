"""Measuring what is in a frame."""
import subprocess

import numpy as np
from PIL import Image

FONTS = "/usr/share/fonts/truetype/dejavu"


def plain(colour, size=(300, 200)):
    return Image.new("RGB", size, colour)


def near(frame, colour, within=10):
    return np.abs(frame - colour).max(axis=-1) <= within


def box_of(mask):
    """Left, top, right and bottom, the last two just outside."""
    rows, columns = np.nonzero(mask)
    return columns.min(), rows.min(), columns.max() + 1, rows.max() + 1


def size_of(mask):
    left, top, right, bottom = box_of(mask)
    return right - left, bottom - top


def lines_of(mask):
    """The box of each run of rows that has something in it."""
    edges = np.flatnonzero(np.diff(np.r_[0, mask.any(axis=1), 0])).reshape(-1, 2)
    return [np.add(box_of(mask[top:end]), (0, top, 0, top)) for top, end in edges]


def scan(frame, folder):
    """What the QR code says."""
    Image.fromarray(np.uint8(frame)).save(folder / ".scanned.png")
    command = ["zbarimg", "--quiet", "--nodbus", "--oneshot", "-Sbinary", folder / ".scanned.png"]
    return subprocess.run(command, capture_output=True, text=True).stdout
