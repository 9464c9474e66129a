"""Renders the pictures in docs/, from content that is made here. "make pictures" runs it."""
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from models import Gltf, bumpy_ball, glb, grid_triangles, obj, ply, stl
from program import ROOT, Program

OUT = ROOT / "docs/pictures"


def surface(rows, columns, shape):
    down, around = np.meshgrid(
        np.linspace(0, 1, rows + 1), np.linspace(0, 2 * np.pi, columns + 1), indexing="ij"
    )
    return np.float32(shape(down, around).reshape(-1, 3).round(5)), grid_triangles(rows, columns)


def lathe(radius, height, around):
    return np.stack([radius * np.sin(around), height, radius * np.cos(around)], axis=-1)


def knot(along, around):
    t = 2 * np.pi * along
    centre = np.stack(
        [np.sin(t) + 2 * np.sin(2 * t), np.cos(t) - 2 * np.cos(2 * t), -np.sin(3 * t)], -1
    )
    ahead = np.stack(
        [np.cos(t) + 4 * np.cos(2 * t), 4 * np.sin(2 * t) - np.sin(t), -3 * np.cos(3 * t)], -1
    )
    side = np.cross(ahead, (0, 0, 1))
    frame = [v / np.linalg.norm(v, axis=-1, keepdims=True) for v in (side, np.cross(ahead, side))]
    return centre + 0.55 * (
        np.cos(around)[..., None] * frame[0] - np.sin(around)[..., None] * frame[1]
    )


def gear(down, around):
    step = np.rint(down * 4).astype(int)
    rim = 1 + 0.12 * np.clip(3 * np.sin(12 * around), -1, 1)
    return lathe(
        np.where(np.isin(step, (1, 2)), rim, 0.35), np.where(step % 4 < 2, 0.2, -0.2), around
    )


def write_models(kmspin):
    positions, triangles = surface(240, 32, knot)
    hue = np.linspace(0, 2 * np.pi, 241).repeat(33)[:, None] + (0, 2, 4)
    kmspin.write(
        "knot.glb",
        glb(
            Gltf().add(
                triangles,
                POSITION=positions,
                COLOR_0=np.float32(0.42 + 0.38 * np.sin(hue)),
                material={"pbrMetallicRoughness": {"roughnessFactor": 0.35}},
            )
        ),
    )
    kmspin.write(
        "vase.obj",
        obj(
            *surface(
                60,
                64,
                lambda down, around: lathe(
                    0.42 - 0.2 * np.sin(6 * down + 0.3) + 0.012 * np.sin(16 * around),
                    1 - 2 * down,
                    around,
                ),
            ),
            library="vase.mtl",
        ),
    )
    kmspin.write("vase.mtl", "newmtl paint\nKd 0.2 0.6 0.65\n")
    kmspin.write("gear.stl", stl(*surface(4, 288, gear), True))
    kmspin.write("rock.ply", ply(*bumpy_ball(80), "binary_little_endian", (205, 140, 90, 255)))
    return ["knot.glb", "vase.obj", "gear.stl", "rock.ply"]


def write_card(kmspin):
    for number, colour in enumerate(("#d8503c", "#2f9e6e", "#3c78d8", "#e0a020")):
        picture = Image.new("RGB", (600, 600), colour)
        ImageDraw.Draw(picture).regular_polygon((300, 310, 200), 3 + number, fill="white")
        kmspin.save(f"card/1 shapes/{number}.png", picture)
    kmspin.write("card/1 shapes/caption.txt", "New this week")
    kmspin.write("card/2 vase/vase.obj", (kmspin.folder / "vase.obj").read_bytes())
    kmspin.write("card/2 vase/vase.mtl", (kmspin.folder / "vase.mtl").read_bytes())
    kmspin.write("card/2 vase/caption.txt", "Vase, glazed clay")


def save(name, frames, shrink=1):
    Image.fromarray(np.uint8(np.hstack(frames))).reduce(shrink).save(OUT / name, optimize=True)


def main(kmspin):
    save("cube.png", [kmspin.render(size=(960, 540))])
    classic = {"object.yaw": 14, "object.pitch": -12, "camera.position": "0 0 5"}
    save(
        "lighting.png",
        [
            kmspin.render({**classic, **more}, size=(320, 280))
            for more in (
                {"object.texture": "none", "object.color": "#ff0000"},
                {"material.shading": "phong"},
                {"material.shading": "phong", "material.shininess": 64},
            )
        ],
    )
    save(
        "models.png", [kmspin.render({}, name, size=(480, 480)) for name in write_models(kmspin)], 2
    )
    write_card(kmspin)
    save(
        "playlist.png",
        [kmspin.render({}, "card", size=(640, 400), time=time) for time in (3.9, 29.6, 33)],
        2,
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Program(Path(folder)))
