"""What needs no display: instruction counts, and the cost of imports."""
import shutil
import subprocess
import time

import numpy as np
from PIL import Image

from cross import BUDGETS, captured_shaders, compile_on
from models import bumpy_ball, glb, mesh_gltf
from program import Program
from table import row

TEXTURE_ONLY = (
    "attribute vec4 p; varying vec2 v; void main() { gl_Position = p; v = p.xy; }",
    "precision mediump float; varying vec2 v; uniform sampler2D t;"
    "void main() { gl_FragColor = texture2D(t, v); }",
)


def shaders(folder):
    for shading, budgets in BUDGETS.items():
        (sources,) = captured_shaders(
            Program(folder), {"material.shading": shading, "display.antialias": "off"}
        )
        for driver, most in budgets.items():
            row(
                f"textured {shading}, fragment shader on {driver}",
                compile_on(driver, sources, folder),
                "instr",
                at_most=most,
            )
    for driver in BUDGETS["phong"]:
        row(
            f"the floor, a texture alone, on {driver}",
            compile_on(driver, TEXTURE_ONLY, folder),
            "instr",
        )


def cost(kmspin, command, cached=False):
    """The least time in seconds, and the peak memory in MB, of three runs."""
    results = []
    for _ in range(3):
        if not cached:
            shutil.rmtree(kmspin.cache, ignore_errors=True)
        started = time.monotonic()
        done = subprocess.run(
            ["time", "-f", "%M", *command],
            cwd=kmspin.folder,
            env=kmspin.env,
            check=True,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
        )
        results.append((time.monotonic() - started, int(done.stderr.split()[-1]) / 1024))
    return min(results)


def pictures(folder):
    kmspin = Program(folder)
    grain = np.random.default_rng(0).integers(0, 256, (750, 1000, 3), np.uint8)
    kmspin.save("big.jpg", Image.fromarray(grain).resize((8000, 6000), Image.BICUBIC), quality=90)
    seconds, memory = cost(kmspin, kmspin.command("check", "big.jpg"))
    peer, _ = cost(kmspin, ["vipsthumbnail", "big.jpg", "--size", "1024", "-o", "small.v"])
    row("48-megapixel JPEG to 1024 px: time", seconds, "s", peer, "vipsthumbnail", 1)
    row("48-megapixel JPEG to 1024 px: memory", memory, "MB", at_most=100)
    kmspin.run("check", "big.jpg")
    row(
        "imports on a cached start",
        kmspin.run("check", "big.jpg", "--verbose").stderr.count("importing"),
        at_most=0,
    )


def models(folder):
    kmspin = Program(folder)
    costs = []
    for name, rows in (("200,000", 224), ("2,000,000", 707)):
        kmspin.write("ball.glb", glb(mesh_gltf(*bumpy_ball(rows))))
        # The helper alone: "check" would add the start of a GL driver.
        costs.append(
            cost(
                kmspin,
                [
                    kmspin.path.with_name("kmspin-import"),
                    "--root=.",
                    "--triangles=100000",
                    "--side=2048",
                    "--texture-mb=96",
                    "--",
                    "model",
                    "ball.glb",
                ],
            )
        )
        row(f"GLB of {name} triangles: import time", costs[-1][0], "s")
        row(f"GLB of {name} triangles: import memory", costs[-1][1], "MB", at_most=400)
    row("growth in time", costs[1][0], "s", costs[0][0], "from", 12)
    row("growth in memory", costs[1][1], "MB", costs[0][1], "from", 12)
    kmspin.run("check", "ball.glb")
    row(
        "cached load, with the start of a GL driver",
        cost(kmspin, kmspin.command("check", "ball.glb"), cached=True)[0],
        "s",
        cost(kmspin, ["assimp", "info", "ball.glb"])[0],
        "assimp info",
        0.1,
    )
