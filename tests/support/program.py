"""Running the built kmspin in a scratch folder."""
import contextlib
import json
import os
import resource
import shutil
import subprocess
import time
from pathlib import Path

import numpy as np
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / os.environ.get("KMSPIN_BUILD", "build")
SAMPLES = ROOT / os.environ.get("KMSPIN_SAMPLES", "../shared/samples")
# Another commit's build folder. Every frame that a test renders must then equal that build's frame.
BEFORE = os.environ.get("KMSPIN_BEFORE")

PLAIN_GLES2 = {
    "MESA_GLES_VERSION_OVERRIDE": "2.0",
    "MESA_EXTENSION_OVERRIDE": "-GL_OES_texture_npot -GL_OES_standard_derivatives",
}

CLASSIC = {"material.shading": "blinn"}

# No light but the ambient, so that the screen shows the surface's own colours.
UNLIT = {**CLASSIC, "material.ambient": 1, "material.specular": 0, "light.position": "0 0 0"}

# The front face exactly fills a square picture.
FACE_ON = {
    **UNLIT,
    "object.yaw": 0,
    "object.pitch": 0,
    "camera.position": "0 0 2",
    "camera.fov": 90,
    "display.antialias": "off",
}


def wait_for(condition, what, seconds=60):
    """The limit is generous, and only stops a broken test from hanging."""
    deadline = time.monotonic() + seconds
    while True:
        result = condition()
        if result:
            return result
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.1)


def meddle(words):
    return {"LD_PRELOAD": str(BUILD / "meddle.so"), "MEDDLE": words}


def memory_cap(megabytes):
    """For preexec_fn."""
    return lambda: resource.setrlimit(resource.RLIMIT_DATA, (megabytes << 20, megabytes << 20))


def copy_helper(folder):
    """With its modules."""
    for path in BUILD.glob("kmspin-import*"):
        shutil.copy(path, folder)


def as_arguments(settings):
    return [f"--set={key}={value}" for key, value in settings.items()]


def pixels(path):
    return np.asarray(Image.open(path).convert("RGB")).astype(int)


class Program:
    def __init__(self, folder):
        self.folder = folder
        self.cache = folder / ".cache"
        self.log = folder / ".log"  # of serving()
        self.path = BUILD / "kmspin"
        self.remote = [BUILD / "kmspin-remote"]
        self.env = {
            **os.environ,
            "CACHE_DIRECTORY": str(self.cache),
            "KMSPIN_SOCKET": str(folder / ".socket"),
            "LIBGL_ALWAYS_SOFTWARE": "1",
            # gcc 12 misreads a loaded library's thread-local block if that starts 16 bytes into a
            # page, and its leak check then crashes.
            "ASAN_OPTIONS": "verify_asan_link_order=0:intercept_tls_get_addr=0:exitcode=99",
            "LSAN_OPTIONS": f"suppressions={ROOT}/tests/support/leaks.supp:print_suppressions=0",
            "UBSAN_OPTIONS": "exitcode=99",
        }
        if BUILD.name == "sanitized":
            self.env.update(meddle(""), MEDDLE_KEEP_LIBRARIES="1")

    def replace_helper(self, script):
        """Moves kmspin to where its helper is this shell script, or is missing. The script finds
        the real one in $real, and its subject in $subject."""
        (self.folder / "bin").mkdir(exist_ok=True)
        if self.path == BUILD / "kmspin":
            self.path = Path(shutil.copy(self.path, self.folder / "bin"))
        if script:
            start = f"#!/bin/sh\nreal={BUILD}/kmspin-import\nfor subject; do :; done\n"
            (self.folder / self.write("bin/kmspin-import", f"{start}{script}\n")).chmod(0o755)

    def remove_video_helper(self):
        self.replace_helper(None)
        copy_helper(self.folder / "bin")

    def limit_helper(self, megabytes, **options):
        """The options are for models. The helper obeys the last of two equal options, so these
        go just before the "--"."""
        words = " ".join(f"--{name.replace('_', '-')}={value}" for name, value in options.items())
        self.replace_helper(
            f'case "$*" in *" -- model "*) more="{words}";; esac\n'
            'for word; do shift; [ "$word" != -- ] || set -- "$@" $more; set -- "$@" "$word"\n'
            f'done; ulimit -d {megabytes * 1024 if megabytes else "unlimited"}; exec $real "$@"'
        )

    def command(self, *arguments, as_owner=False):
        """An owner types no -c, so the settings at the top of a folder are its main settings."""
        own_file = [] if as_owner or "-c" in arguments else ["-c", os.devnull]
        return [self.path, *own_file, *map(os.fspath, arguments)]

    def run(self, *arguments, status=0, env=None, timeout=120, as_owner=False, **options):
        done = subprocess.run(
            self.command(*arguments, as_owner=as_owner),
            cwd=self.folder,
            timeout=timeout,
            env={**self.env, **(env or {})},
            capture_output=True,
            text=True,
            **options,
        )
        assert status is None or done.returncode == status, done.stderr
        return done

    def run_as_owner(self, *arguments, **options):
        return self.run(*arguments, as_owner=True, **options)

    @contextlib.contextmanager
    def serving(self, *arguments, as_owner=False):
        """A kmspin that waits for a graphics device that will never come."""
        command = self.command("--set=display.device=no-such-card", *arguments, as_owner=as_owner)
        with open(self.log, "w") as log, subprocess.Popen(
            command, cwd=self.folder, env=self.env, stderr=log
        ) as process:
            try:
                wait_for(lambda: self.status().get("state") == "waiting", "the service")
                yield process
            finally:
                process.terminate()
        assert process.returncode in (0, -9), self.log.read_text()

    def status(self):
        done = subprocess.run([self.path, "status", "--json"], env=self.env, capture_output=True)
        return json.loads(done.stdout or "{}")

    def screenshot(self):
        self.run("screenshot", ".shot.png")
        return pixels(self.folder / ".shot.png")

    def loaded(self):
        """The status, once the service has nothing left to load."""
        return wait_for(lambda: not (now := self.status())["loading"] and now, "loading to end")

    def render(self, settings=None, *arguments, size=(320, 240), time=0, env=None):
        options = [f"--size={size[0]}x{size[1]}", f"--time={time}", *as_arguments(settings or {})]
        self.run("render", ".frame.png", *options, *arguments, env=env)
        frame = pixels(self.folder / ".frame.png")
        if BEFORE and self.path == BUILD / "kmspin":
            earlier = Program(self.folder)
            earlier.path = Path(BEFORE, "kmspin")
            env = {**self.env, **(env or {}), "CACHE_DIRECTORY": str(self.folder / ".cache-before")}
            earlier.run("render", ".frame.png", *options, *arguments, env=env)
            gap = np.abs(frame - pixels(self.folder / ".frame.png"))
            assert not gap.any(), f"differs from {BEFORE} by {gap.max()}, mean {gap.mean():.3f}"
        return frame

    def face(self, picture, side=256, env=None, **settings):
        """The texture that a picture becomes."""
        extra = {f"object.{key}": value for key, value in settings.items()}
        return self.render({**FACE_ON, **extra}, picture, size=(side, side), env=env)

    def front(self, model, side=128, **settings):
        """A model's own colours. An upright square from -1 to 1 fills the frame."""
        view = {**FACE_ON, "camera.fov": 53.130102, "scene.background": "#000000"}
        return self.render({**view, **settings}, model, size=(side, side))

    def problems(self, *arguments, **options):
        return self.run("check", *arguments, status=1, **options).stderr

    def save(self, name, image, **options):
        if isinstance(image, np.ndarray):
            image = Image.fromarray(image.astype(np.uint8))
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        image.save(self.folder / name, **options)
        return name

    def write(self, name, content):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name
