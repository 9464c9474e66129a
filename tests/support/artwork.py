"""Pictures that are good enough to look at, for the docs and for the page's screenshots."""
import numpy as np
from PIL import Image, ImageColor, ImageDraw, ImageFont

from frames import FONTS

SKIES = [
    ("#5a6fb5", "#ffc98f", "#33264d"),
    ("#2f86d6", "#dff3f5", "#14543a"),
    ("#452a6e", "#ff8a5c", "#2a1230"),
    ("#071233", "#5f8fc4", "#050b1c"),
    ("#3aa6a0", "#fbeec1", "#7a3b1c"),
]


def landscape(seed, size=(900, 600)):
    """Ridges under a low sun."""
    dice = np.random.default_rng(seed)
    x, y = np.meshgrid(
        np.linspace(0, size[0] / size[1], 2 * size[0]), np.linspace(0, 1, 2 * size[1])
    )
    top, glow, land = (
        np.array(ImageColor.getrgb(name), float) for name in SKIES[seed % len(SKIES)]
    )
    picture = top + (glow - top) * np.clip(y / 0.6, 0, 1)[..., None]
    sun = np.hypot(x - dice.uniform(0.25, 0.75) * x.max(), y - 0.36)
    picture += (255 - picture) * np.where(sun < 0.07, 0.9, 0.5 * np.exp(-8 * sun))[..., None]
    for ridge in range(5):
        waves = sum(np.sin(x * 2.1**k * 2 + dice.uniform(0, 7)) / 2.2**k for k in range(6))
        picture[y > 0.5 + 0.1 * ridge + 0.045 * waves] = glow + (land - glow) * (
            0.3 + 0.175 * ridge
        )
    return Image.fromarray(np.uint8(picture)).reduce(2)


def cafe_logo():
    logo = Image.new("RGBA", (720, 300))
    draw = ImageDraw.Draw(logo)
    draw.ellipse((0, 50, 200, 250), outline="#e0902c", width=44)
    draw.text(
        (230, 60), "Café", "#e0902c", ImageFont.truetype(f"{FONTS}/DejaVuSerif-Bold.ttf", 160)
    )
    return logo


def coffee_menu():
    board = Image.new("RGB", (1920, 1080), "#f6efe2")
    draw = ImageDraw.Draw(board)
    heading, line = (ImageFont.truetype(f"{FONTS}/DejaVuSerif.ttf", size) for size in (120, 72))
    draw.text((100, 60), "Coffee", "#2b2118", heading)
    for row, name in enumerate(("Espresso", "Cortado", "Flat white", "Cappuccino", "Mocha")):
        draw.text((100, 290 + 150 * row), name, "#2b2118", line)
        draw.text((1640, 290 + 150 * row), f"{2.4 + 0.3 * row:.2f}", "#2b2118", line)
    return board
