"""What needs no display: instruction counts, and the cost of imports."""
import random
import shutil
import statistics
import subprocess
import time
from pathlib import Path

import numpy as np
from PIL import Image

from cross import BUDGETS, compile_on, cube_shaders
from pictures import encoded
from program import ROOT, Program, wait_for
from remote import playing, serving_page
from table import row

TEXTURE_ONLY = (
    "attribute vec4 p; varying vec2 v; void main() { gl_Position = p; v = p.xy; }",
    "precision mediump float; varying vec2 v; uniform sampler2D t;"
    "void main() { gl_FragColor = texture2D(t, v); }",
)


def shaders(folder):
    for shading, budgets in BUDGETS.items():
        sources = cube_shaders(Program(folder), shading)
        for driver, most in budgets.items():
            row(
                f"textured {shading}, fragment shader on {driver}",
                compile_on(driver, sources),
                "instr",
                at_most=most,
            )
    for driver in BUDGETS["phong"]:
        row(
            f"a texture with no lighting, on {driver}",
            compile_on(driver, TEXTURE_ONLY),
            "instr",
        )


def cost(kmspin, command, cached=False, status=0):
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
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
        )
        assert done.returncode == status, done.stderr
        results.append((time.monotonic() - started, int(done.stderr.split()[-1]) / 1024))
    return min(results)


def pictures(folder):
    kmspin = Program(folder)
    grain = np.random.default_rng(0).integers(0, 256, (750, 1000, 3), np.uint8)
    kmspin.save("big.jpg", Image.fromarray(grain).resize((8000, 6000), Image.BICUBIC), quality=90)
    seconds, memory = cost(kmspin, kmspin.command("check", "big.jpg"))
    peer, _ = cost(kmspin, ["vipsthumbnail", "big.jpg", "--size", "1536", "-o", "small.v"])
    row("48-megapixel JPEG to a face: time", seconds, "s", peer, "vipsthumbnail", 1)
    row("48-megapixel JPEG to a face: memory", memory, "MB", at_most=100)
    kmspin.run("check", "big.jpg")
    row(
        "imports on a cached start",
        kmspin.run("check", "big.jpg", "--verbose").stderr.count("importing"),
        at_most=0,
    )


def changes(folder):
    """With no display, so that the frame's thread does nothing else."""
    layouts = {
        "pictures": lambda number: f"{number}.png",
        "videos": lambda number: f"{number}.mp4",
        "pictures in 5,000 folders": lambda number: f"{number // 2}/{number}.png",
    }
    for what, name_of in layouts.items():
        shutil.rmtree(folder / "card", ignore_errors=True)
        kmspin = Program(folder)
        picture = encoded(Image.new("L", (4, 4)), "png")
        for number in range(9990):
            kmspin.write(f"card/{name_of(number)}", "video" if what == "videos" else picture)
        with kmspin.serving("--set=content.path=card") as process:
            schedule = Path(f"/proc/{process.pid}/task/{process.pid}/schedstat")
            items, costs = kmspin.loaded()["content"]["items"], []
            for number in range(9):
                time.sleep(1)
                before = int(schedule.read_text().split()[0])
                kmspin.write(f"card/new {number}/a.png", picture)
                time.sleep(2)
                costs.append((int(schedule.read_text().split()[0]) - before) / 1e6)
                assert kmspin.status()["content"]["items"] == items + number + 1
        row(f"one change among 10,000 {what}", statistics.median(costs), "ms", at_most=2)


def shader_edits(folder):
    kmspin = Program(folder)
    text = (ROOT / "shaders_gles/examples/textbook_phong.frag").read_text()
    kmspin.write("card/kmspin.conf", "")
    settings = [f"--set=material.shader={kmspin.write('my.frag', text)}", "--set=object.spin=0"]
    times = []
    with playing(kmspin, *settings, display="1920x1080"):
        for _ in range(5):
            time.sleep(1)
            frames = kmspin.status()["displays"][0]["frames"]
            # No cache has seen this text.
            kmspin.write("my.frag", text.replace("u_diffuse *", f"{random.random():f} *"))
            start = time.monotonic()
            wait_for(lambda: kmspin.status()["displays"][0]["frames"] > frames, "the picture")
            times.append(time.monotonic() - start)
    row("from saving a shader to its picture", statistics.median(times), "s", at_most=1)


def upload_memory(folder):
    def peak_mb():
        status = Path(f"/proc/{remote.process.pid}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) / 1024

    with serving_page(Program(folder)) as remote:
        remote.ask("PUT", "files/small.zip", bytes(1000))
        small = peak_mb()
        steps = (bytes(1000000) for _ in range(500))
        assert remote.send("PUT", "/api/files/large.zip", steps).status == 201
        row("kmspin-remote's peak memory after a 500 MB upload", peak_mb(), "MB", at_most=30)
        row("the same, against an upload of 1 kB", peak_mb(), "MB", small, "1 kB")
