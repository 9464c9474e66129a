"""Cross builds, and running them and the boards' shader compilers under qemu-user."""
import contextlib
import functools
import os
import re
import subprocess
import tempfile
import zlib
from pathlib import Path

from models import glb
from program import BUILD, ROOT

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "kmspin-dev"

# Earlier commits do not ask for Debian's own compiler by themselves.
DEBIANS_TOOLS = {"PATH": "/usr/bin:/bin", "WERROR": ""}

BARE = "IMPORT=0 SYSTEMD=0 UDEV=0 INPUT=0 MAN=0 VIDEO=0".split()

EMULATORS = {
    "arm64": ["qemu-aarch64", "-cpu", "cortex-a53"],
    "armhf": ["qemu-arm", "-cpu", "cortex-a7"],
    "rpi0": ["qemu-arm", "-cpu", "arm1176"],
}

# Each driver's switch for reporting instruction counts, and a word of its renderer's name.
COMPILERS = {
    "vc4": ("VC4_DEBUG", "shaderdb", "VC4"),
    "v3d": ("V3D_DEBUG", "shaderdb,precompile", "V3D"),
    "lima": ("LIMA_DEBUG", "shaderdb,precompile", "Mali4"),
    "panfrost": ("BIFROST_MESA_DEBUG", "shaderdb", "Panfrost"),
}

# Fragment instructions for the textured cube.
BUDGETS = {"phong": {"vc4": 64, "v3d": 46, "lima": 22}, "blinn": {"vc4": 76, "v3d": 51, "lima": 24}}
BUDGETS["auto"] = BUDGETS["blinn"]

# And for a model with colour, surface, normal and glow maps.
MODEL_BUDGETS = {"full": {"v3d": 140}, "lean": {"vc4": 122, "lima": 33}}


def make(*arguments, status=0, folder=ROOT, env=None):
    clean = {key: value for key, value in os.environ.items() if not key.startswith("MAKE")}
    done = subprocess.run(
        ["make", "-s", f"-j{os.cpu_count()}", *map(str, arguments)],
        cwd=folder,
        env={**clean, **(env or {})},
        text=True,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    assert done.returncode == status, re.sub(r"(?m)^  compile .*\n", "", done.stdout)
    return done.stdout


@contextlib.contextmanager
def checkout_of(commit):
    """A folder with an earlier commit's files, on the cache's file system."""
    with tempfile.TemporaryDirectory(dir=CACHE) as source:
        subprocess.run(f"git archive {commit} | tar -xC {source}", shell=True, cwd=ROOT, check=True)
        yield Path(source)


def make_for(board, *targets):
    """Every cross build uses the same flags, as a change of flags would rebuild everything."""
    return make(f"BOARD={board}", "WERROR=1", "CFLAGS=-O2", *targets)


@functools.cache
def sysroot(board):
    make(f"BOARD={board}", "toolchain")
    return Path(make(f"BOARD={board}", "print-sysroot").strip())


def emulator(board):
    return [*EMULATORS[board], "-L", str(sysroot(board))]


@functools.cache
def compiler_root():
    """Debian 13's Mesa, which is the first to package the shims."""
    packages = "libegl1 libegl-mesa0 libgles2 mesa-drm-shim libxxhash0"
    root = CACHE / f"mesa-shims-trixie-{zlib.crc32(packages.encode())}"
    if not root.is_dir():
        partial = root.with_suffix(f".{os.getpid()}")
        extract = [ROOT / "board/extract.sh", partial, "trixie", "arm64"]
        subprocess.run([*extract, *packages.split()], check=True)
        partial.rename(root)
    make_for("arm64", "build/arm64/link-shaders")
    return root


def captured_shaders(kmspin, settings, *arguments):
    """The (vertex, fragment) sources that a render really links, in the order of linking. Mesa
    adds a dash and a number to the file's name if a shader's trial has used that name."""
    folder = kmspin.folder / "captured"
    folder.mkdir(exist_ok=True)
    kmspin.render(settings, *arguments, env={"MESA_SHADER_CAPTURE_PATH": str(folder)})
    pairs = []
    for path in sorted(folder.iterdir(), key=lambda path: [*map(int, path.stem.split("-"))]):
        pairs.append(tuple(re.split(r"\[\w+ shader\]\n", path.read_text())[1:]))
        path.unlink()
    return pairs


@functools.cache
def compile_on(driver, sources):
    """Returns the number of instructions in the fragment shader. Many scenes share a shader."""
    with tempfile.TemporaryDirectory() as folder:
        return compile_in(Path(folder), driver, sources)


def compile_in(folder, driver, sources):
    variable, value, name = COMPILERS[driver]
    for path, source in zip(("stage.vert", "stage.frag"), sources):
        (folder / path).write_text(source)
    done = subprocess.run(
        [
            "qemu-aarch64",
            "-L",
            compiler_root(),
            "-E",
            f"LD_PRELOAD=lib{driver}_noop_drm_shim.so",
            BUILD / "arm64/link-shaders",
            "stage.vert",
            "stage.frag",
        ],
        env={"PATH": os.environ["PATH"], variable: value, "MESA_SHADER_CACHE_DISABLE": "true"},
        cwd=folder,
        text=True,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        timeout=300,
    )
    assert done.returncode == 0 and name in done.stdout, done.stdout
    counts = re.findall(r"(?:FRAGMENT|FS)\b[^:\n]*: (\d+) inst", done.stdout)
    # lima links a vertex shader that it cannot compile, and then only has no count for it.
    assert counts and re.search(r"(?:VERTEX|POSITION)\b[^:\n]*: \d+ inst", done.stdout), done.stdout
    return int(counts[0])


def cube_shaders(kmspin, shading):
    settings = {"material.shading": shading, "display.antialias": "off", "scene.shadow": "off"}
    (sources,) = captured_shaders(kmspin, settings)
    return sources


def model_shaders(kmspin, gltf, settings):
    name = kmspin.write("model.glb", glb(gltf))
    return captured_shaders(kmspin, {"scene.shadow": "off", **settings}, name)
