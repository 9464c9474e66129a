"""Whole frames on the boards' GL drivers, under Mesa's drm-shim, and what they ask of a GPU."""
import functools
import os
import re
import shutil
import subprocess
from collections import defaultdict, namedtuple

import numpy as np
from PIL import Image

from animations import arm
from clips import encode, numbered
from cross import compiler_root, make, make_for
from materials import fully_mapped
from models import glb
from pictures import encoded, menu, photo
from program import BUILD, ROOT, copy_helper

# Each driver's switches for its performance warnings and instruction counts.
DRIVERS = {
    "vc4": {"VC4_DEBUG": "perf,shaderdb"},
    "v3d": {"V3D_DEBUG": "perf"},
    "panfrost": {"PAN_MESA_DEBUG": "perf", "BIFROST_MESA_DEBUG": "shaderdb"},
    "lima": {"LIMA_DEBUG": "nobocache"},
}

# The shim does not know some questions. Panfrost compresses each upload on the GPU, and hands that
# over at once without waiting for it.
HARMLESS = re.compile(
    r"^$|^Unknown DRM_IOCTL_\w+_GET_PARAM|Flushing user due to: AFBC write staging"
)

MB = 1 << 20
FRAME_BYTES = 1920 * 1080 * 4
SMALL_BOARDS_CMA = 128 * MB  # as on the rpi3 image, which a Zero 2 W with 512 MB runs
VC4_BINNER_BYTES = 16 * MB  # which the kernel takes of that for itself

Draw = namedtuple("Draw", "program indices fragments vertex_cost fragment_cost")
Frame = namedtuple("Frame", "seconds jobs moved peak draws compiled uploaded")
Run = namedtuple("Run", "renderer frames complaints")
Scene = namedtuple("Scene", "content seconds step")


def add_photos(kmspin, folder, count, shade):
    for number in range(count):
        kmspin.save(f"{folder}/{number}.jpg", photo(2100, 1400).point(lambda v: v ^ shade + number))
        kmspin.write(f"{folder}/{number}.txt", f"Picture {number} of {folder}\nwith a second line")


def add_backdrop(kmspin, folder, shade):
    kmspin.save(f"{folder}/backdrop.jpg", photo(960, 540).point(lambda v: v ^ shade))


def mapped_model(shade):
    """Four maps of a size that real models have, and a small GPU's budget of triangles."""
    gltf = fully_mapped(rows=86)
    for number, image in enumerate(gltf["images"]):
        grain = np.random.default_rng(shade + number).integers(96, 160, (64, 64, 3), np.uint8)
        picture = Image.fromarray(grain).resize((2048, 2048))
        image["bufferView"] = gltf.view(encoded(picture, "jpeg"))
    return glb(gltf)


def write_scenes(kmspin):
    """The last changes from photos to photos, and then from model to model, each over a backdrop of
    its own; then between two models with none, and back."""
    add_photos(kmspin, "photos", 6, 0)
    add_backdrop(kmspin, "photos", 0)
    kmspin.write("mapped.glb", mapped_model(0))
    kmspin.write("animated.glb", glb(arm(300, 50)))
    for number in range(6):
        kmspin.save(f"menus/{number // 4}/{number}.png", menu(1920, 1080, (255, 255, 200 + number)))
    kmspin.save("menus/1/corner-logo.png", photo(300, 200))
    kmspin.write("menus/kmspin.conf", "object.pause = 1\ncontent.seconds = 12")
    add_photos(kmspin, "fades", 2, 64)
    kmspin.write("fades/arm.glb", glb(arm()))
    kmspin.write(
        "fades/kmspin.conf", "object.pause = 1\nscene.transition = fade\ncontent.seconds = 4"
    )
    for name in ("clips/a.mp4", "clips/b.mp4"):
        encode(kmspin.folder / name, numbered(range(3), 1920, 1080), fps=2)
    kmspin.write("clips/a.txt", "A clip")
    examples = ROOT / "shaders_gles/examples"
    for name, example in {"a": "aurora", "b": "pool", "backdrop": "silk"}.items():
        kmspin.write(f"shaders/{name}.frag", (examples / f"{example}.frag").read_text())
    kmspin.write("shaders/kmspin.conf", "object.pause = 1")
    for item in range(6):
        folder = f"playlist/{item}"
        if item < 4:
            add_backdrop(kmspin, folder, item + 1)
        kmspin.write(f"{folder}/kmspin.conf", f"content.seconds = {18 if item < 2 else 3}\n")
        if item < 2:
            add_photos(kmspin, folder, 5, 8 * item + 8)
        else:
            kmspin.write(f"{folder}/model.glb", mapped_model(4 * item))
            kmspin.write(f"{folder}/model.txt", f"Model {item}\nwith a second line")


SCENES = {
    "the default cube": Scene("", 4.5, 0.5),
    "photos over a backdrop": Scene("photos", 18, 0.4),
    "full-screen menus": Scene("menus", 16, 0.5),
    "full-screen clips": Scene("clips", 6, 0.5),
    "shaders": Scene("shaders", 3, 0.4),
    "fades": Scene("fades", 4.5, 0.4),
    "a mapped model": Scene("mapped.glb", 4, 1),
    "an animated model": Scene("animated.glb", 1, 0.2),
    "changes of item": Scene("playlist", 50, 0.5),
}


@functools.cache
def program(board):
    """Beside the host's helpers, which write the same files as the arm64 helpers."""
    folder = BUILD / board
    target = os.path.relpath(folder / "shim/whole-frames", ROOT)
    if board:
        make_for(board, target)
    else:
        make(target)
    copy_helper(folder / "shim")
    shutil.copy(BUILD / "kmspin-video", folder / "shim")
    return folder / "shim/whole-frames"


def read_run(said):
    renderer, frames, complaints, draws, name = "", [], [], [], None
    compiled, uploaded = set(), 0  # in this frame: the programs, and the bytes of texels
    costs = defaultdict(dict)  # of each program's shaders; a tiled GPU has two for each vertex
    for line in said.splitlines():
        word, _, rest = line.partition(" ")
        if word == "renderer":
            renderer = rest
        elif word == "program":
            name = rest
        elif word == "begin":
            draws, compiled, uploaded = [], set(), 0
        elif word == "link":
            compiled.add(name)
        elif word == "texels":
            uploaded += int(rest)
        elif word == "draw":
            fragment = costs[name]["FRAGMENT"] if costs[name] else 0
            draws.append(
                Draw(name, *map(int, rest.split()), sum(costs[name].values()) - fragment, fragment)
            )
        elif word == "frame":
            seconds, *counts = rest.split()
            frames.append(Frame(float(seconds), *map(int, counts), draws, compiled, uploaded))
            draws, compiled = [], set()
        elif count := re.search(r"(?:MESA_SHADER_)?(\w+) shader: (\d+) inst", line):
            costs[name][count[1]] = int(count[2])
            compiled.add(name)
        elif not HARMLESS.search(line):
            complaints.append(line)
    return Run(renderer, frames, complaints)


def play(kmspin, command, env):
    done = subprocess.run(
        list(map(str, command)),
        env={"PATH": os.environ["PATH"], "CACHE_DIRECTORY": str(kmspin.cache), **env},
        cwd=kmspin.folder,
        text=True,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        timeout=300,
    )
    assert done.returncode == 0, done.stdout[-3000:]
    (kmspin.folder / "said.log").write_text(done.stdout)
    return read_run(done.stdout)


def play_on(driver, kmspin, scene):
    emulator = ["qemu-aarch64", "-L", compiler_root(), "-E"]
    return play(
        kmspin,
        [*emulator, f"LD_PRELOAD=lib{driver}_noop_drm_shim.so", program("arm64")]
        + [scene.seconds, scene.step, scene.content],
        {"SHIM_DRIVER": driver, "MESA_SHADER_CACHE_DISABLE": "true", **DRIVERS[driver]},
    )


def play_in_software(renderer, kmspin, scene):
    command = [program(""), scene.seconds, scene.step, scene.content, renderer]
    return play(kmspin, command, {"LIBGL_ALWAYS_SOFTWARE": "1"})
