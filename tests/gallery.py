"""Renders the pictures in docs/, from content that is made here. "make pictures" runs it."""
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

import gallery_remote
from artwork import cafe_logo, coffee_menu, landscape
from materials import material
from models import Gltf, bumpy_ball, glb, grid_triangles, obj, stl
from program import CLASSIC, ROOT, Program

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


def vase(down, around):
    radius = 0.42 - 0.2 * np.sin(6 * down + 0.3) + 0.012 * np.sin(16 * around)
    return lathe(radius, 1 - 2 * down, around)


def pouffe(down, around):
    angle = np.pi * down
    pleats = 1 - 0.09 * np.abs(np.cos(6 * around)) ** 4
    return lathe(
        np.sin(angle) * pleats,
        0.6 * np.cos(angle) * np.sin(angle) ** 2 + 0.3 * np.cos(angle),
        around,
    )


def part(gltf, shape, source, scale=1, lift=0):
    positions, triangles = shape
    positions = np.float32(positions * scale + (0, lift, 0))
    return gltf.add(triangles, material=source, POSITION=positions)


def write_materials(kmspin):
    gold = material((1, 0.72, 0.3), metal=1, roughness=0.2)
    glass = material(
        (0.75, 0.95, 1), roughness=0, transmission={"transmissionFactor": 1}, doubleSided=True
    )
    velvet = {"sheenColorFactor": [0.9, 0.15, 0.5], "sheenRoughnessFactor": 0.5}
    paint = material((0.6, 0.02, 0.02), 0.5, 0.45, clearcoat={"clearcoatFactor": 1})
    glow = material((0, 0, 0), emissiveFactor=[1, 0.45, 0.08])
    models = {
        "gold.glb": part(Gltf(), surface(240, 32, knot), gold),
        "glass.glb": part(
            part(Gltf(), surface(60, 128, vase), glass), bumpy_ball(40), glow, 0.3, -0.45
        ),
        "velvet.glb": part(
            Gltf(), surface(60, 192, pouffe), material((0.05, 0, 0.03), sheen=velvet)
        ),
        "paint.glb": part(Gltf(), surface(240, 32, knot), paint),
    }
    return [kmspin.write(name, glb(gltf)) for name, gltf in models.items()]


def write_models(kmspin):
    kmspin.write("vase.obj", obj(*surface(60, 64, vase), library="vase.mtl"))
    kmspin.write("vase.mtl", "newmtl paint\nKd 0.2 0.6 0.65\n")
    kmspin.write("gear.stl", stl(*surface(4, 288, gear), True))
    return [*write_materials(kmspin), "gear.stl"]


def write_museum(kmspin):
    for number, title in enumerate(("Dawn", "Noon", "Dusk", "Night")):
        kmspin.save(f"museum/1 landscapes/{number}.png", landscape(number))
        kmspin.write(
            f"museum/1 landscapes/{number}.txt",
            f"{title} in the hills\nOne of four prints of the same valley, each made at another "
            "hour from five blocks of colour.",
        )
    for name in ("vase.obj", "vase.mtl"):
        kmspin.write(f"museum/2 vase/{name}", (kmspin.folder / name).read_bytes())
    kmspin.write(
        "museum/2 vase/vase.txt",
        "Vase\nGlazed clay, thrown on a wheel. The ribs were pressed in while it was still wet, "
        "and the glaze pools between them.",
    )


def write_cafe(kmspin):
    for number, text in enumerate(("Sunrise blend\n3.20", "Highland roast\n3.50", "Decaf\n3.20")):
        kmspin.save(
            f"cafe/{number}.png", landscape(number, (600, 750) if number < 2 else (900, 600))
        )
        kmspin.write(f"cafe/{number}.txt", text)
    kmspin.save("cafe/corner-logo.png", cafe_logo())
    kmspin.write("cafe/kmspin.conf", "scene.qr = https://example.com/menu")


def write_menu_board(kmspin):
    """It has the cafe's logo and QR code."""
    kmspin.save("board/1.png", coffee_menu())
    kmspin.save("board/2.png", landscape(0, (960, 540)))
    kmspin.write("board/2.txt", "Sunrise blend\n3.20")
    for name in ("corner-logo.png", "kmspin.conf"):
        kmspin.write(f"board/{name}", (kmspin.folder / "cafe" / name).read_bytes())


def save(name, frames, shrink=1):
    gap = np.full((len(frames[0]), 4 * shrink, 3), 128)
    row = np.hstack([part for frame in frames for part in (gap, frame)][1:])
    Image.fromarray(np.uint8(row)).reduce(shrink).save(OUT / name, optimize=True)


def save_shaders_and_patterns(kmspin):
    examples = [ROOT / f"shaders_gles/examples/{name}.frag" for name in ("aurora", "silk", "pool")]
    save("shaders.png", [kmspin.render({}, path, size=(640, 360), time=9) for path in examples], 2)
    patterns = [{"scene.pattern": name} for name in ("bars", "ramp", "geometry")]
    save("patterns.png", [kmspin.render(settings, size=(640, 360)) for settings in patterns])


def save_pages(kmspin):
    shots = list(
        gallery_remote.pages(
            kmspin.folder / "page",
            [],
            ["Main show"],
            ["dawn.jpg"],
            ["Close", "Week"],
            ["Screen", "Breakfast", "When it plays"],
            ["Cancel", "Settings", "Look of all shows"],
            ["Cancel", "Logo, backdrop and font"],
            ["Close", "History"],
        )
    )
    save("page.png", shots[:4], 2)
    save("page-settings.png", shots[4:], 2)


def main(kmspin):
    save_shaders_and_patterns(kmspin)
    models = write_models(kmspin)
    write_museum(kmspin)
    write_cafe(kmspin)
    write_menu_board(kmspin)
    for number in range(5):
        kmspin.save(f"album/{number}.png", landscape(number))
    save("cube.png", [kmspin.render({}, *content, size=(860, 540)) for content in ([], ["museum"])])
    kmspin.run("render", OUT / "showroom.webp", "album", "--size=480x270")
    classic = {**CLASSIC, "object.yaw": 14, "object.pitch": -12, "camera.position": "0 0 5"}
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
    levels = [{"material.detail": detail} for detail in ("full", "lean")]
    save(
        "models.png",
        [
            np.vstack([kmspin.render(level, name, size=(400, 400)) for level in levels])
            for name in models
        ],
        2,
    )
    moments = ((0, {}), (5.1, {}), (12, {}), (6, {"scene.background": "#ffffff"}))
    save(
        "cafe.png",
        [kmspin.render(more, "cafe", size=(540, 960), time=time) for time, more in moments],
        2,
    )
    save(
        "playlist.png",
        [kmspin.render({}, "museum", size=(960, 540), time=time) for time in (7, 29.2, 33)],
        2,
    )
    moments = (0, 12.5, 13.1, 15)
    frames = [kmspin.render({}, "board", size=(960, 540), time=time) for time in moments]
    save("menu-board.png", [np.vstack(frames[column::2]) for column in (0, 1)], 2)
    save("notices.png", list(gallery_remote.notices(kmspin, "museum/1 landscapes")), 2)
    save_pages(kmspin)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Program(Path(folder)))
