"""What a looping phone clip costs, beside mpv and GStreamer, on a display with YUV planes."""
import shlex
import shutil
import subprocess
import time
from pathlib import Path

import numpy as np

from clips import PHONE_CLIP, encode, ffmpeg, frames_in_copy, frames_of, numbered
from cross import CACHE
from guest import BOCHS, Guest, paced_kernel
from in_guest import COUNTING, SILENT_INPUT, add_probe
from program import ROOT, Program, as_arguments, wait_for
from remote import playing
from table import row

CLIP_FRAMES = 41
PEER_PACKAGES = """mpv gstreamer1.0-tools gstreamer1.0-libav gstreamer1.0-plugins-good
    gstreamer1.0-plugins-bad libgl1-mesa-dri libegl-mesa0 dash coreutils""".split()
MODE = "1920x1080"
GSTREAMER = (
    "gst-launch-1.0 -q filesrc location=/tmp/long.mp4 ! qtdemux ! h264parse ! avdec_h264 ! "
    "videoconvert ! kmssink driver-name=vkms force-modesetting=true sync=false"
)
MPV = (
    "mpv --really-quiet --no-audio --untimed --loop --vo=drm --drm-device=/dev/dri/card0 "
    f"--drm-mode={MODE} /tmp/a.mp4"
)
GROUP = "/sys/fs/cgroup/measured"


def peers_disk():
    """Debian 13's peers, which run in a chroot."""
    disk = CACHE / "video-peers.ext2"
    if not disk.exists():
        root = CACHE / "video-peers"
        extract = [ROOT / "board/extract.sh", root, "trixie", "amd64", *PEER_PACKAGES]
        subprocess.run(extract, check=True)
        shutil.rmtree(root / "var/cache/apt")
        subprocess.run(["/sbin/mke2fs", "-q", "-d", root, f"{disk}.part", "2G"], check=True)
        shutil.rmtree(root)
        shutil.move(f"{disk}.part", disk)
    return disk


def start(guest, command):
    guest.run(
        f"{SILENT_INPUT}; mkdir -p {GROUP}; : >/dev/shm/probe; : >/tmp/log; "
        f"(echo 0 >{GROUP}/cgroup.procs; exec {command}) >/tmp/log 2>&1 &"
    )


def spent_between(guest, *conditions, first=":"):
    """The frames, and the millions of instructions, from one shell condition to the other. Those
    are the instructions of all the command's processes, in the kernel too."""
    reading = f"echo $(wc -l </dev/shm/probe) $(head -1 {GROUP}/cpu.stat | cut -d' ' -f2)"
    script = "".join(f"; until {one}; do sleep 0.02; done; {reading}" for one in conditions)
    before, after = np.array(guest.run(first + script).split(), float).reshape(2, 2)
    return (after - before) / [1, 1000]


def finish_with_cost(guest):
    """The readings are a whole loop apart, so that every frame counts equally."""
    frames, cost = spent_between(
        guest,
        *(f"[ $(wc -l </dev/shm/probe) -ge $((n + {more})) ]" for more in (10, 10 + CLIP_FRAMES)),
        first="n=$(wc -l </dev/shm/probe)",
    )
    guest.run(f"echo 1 >{GROUP}/cgroup.kill; sleep 1; rmdir {GROUP}")
    return cost / frames


def start_ours(guest, convert="auto"):
    settings = {"content.path": "/tmp/a.mp4", "display.mode": MODE, "video.convert": convert}
    start(guest, shlex.join(["env", "LD_PRELOAD=probe.so", "kmspin", *as_arguments(settings)]))


def ours(guest, is_on_plane):
    def is_playing():
        status = guest.status()
        return status["displays"] and status["video"]["frames"] > 3 and status["displays"][0]

    assert wait_for(is_playing, "the clip", 900)["video_plane"] == is_on_plane
    return finish_with_cost(guest)


def peer(guest, command):
    libraries = "/usr/lib/x86_64-linux-gnu"
    places = f"HOME=/tmp LD_LIBRARY_PATH={libraries}/blas:{libraries}/lapack"
    start(guest, f"chroot /peers env {places} LD_PRELOAD=/tmp/probe.so:libdrm.so.2 {command}")
    return finish_with_cost(guest)


def quality_db(copy, folder):
    """The mean squared error of the luma, over all frames, as a peak signal-to-noise ratio."""
    (folder / "copy.m2v").write_bytes(b"".join(data for _, data in frames_in_copy(copy)))
    found, source = (frames_of(path, 1920, 1080) for path in (folder / "copy.m2v", PHONE_CLIP))
    errors = [np.mean((one - other.astype(float)) ** 2) for one, other in zip(found, source)]
    return 10 * np.log10(255**2 / np.mean(errors))


def compare(guest, folder):
    guest.load_vkms(True)
    start_ours(guest)
    words = ("converting", "converted")
    _, conversion = spent_between(guest, *(f"grep -q {word} /tmp/log" for word in words))
    converted = ours(guest, True)
    guest.run("cp $(find / -xdev -name '*.clip') /mnt/copy")
    copy = (guest.share / "copy").read_bytes()
    row("quality of the copy; the target is 40 or more", quality_db(copy, folder), "dB")
    row("size of the copy", len(copy) / 1e6, "MB", PHONE_CLIP.stat().st_size / 1e6, "its source")
    start_ours(guest, "never")
    direct = ours(guest, True)
    peers = {"mpv": peer(guest, MPV), "kmssink": peer(guest, GSTREAMER)}
    for name, cost in peers.items():
        row(f"a frame of {name}", cost, "M instr")
    best = min(peers, key=peers.get)
    row("a frame, converted, on a plane", converted, "M instr", peers[best], best, 0.35)
    row("a frame, with convert = never", direct, "M instr", peers[best], best)
    row("the conversion, for each frame", conversion / CLIP_FRAMES, "M instr")
    row("  has paid after", conversion / CLIP_FRAMES / (direct - converted), "loops")
    guest.load_vkms(False)
    start_ours(guest)
    row("a frame, converted, in software GL", ours(guest, False), "M instr", peers[best], best)


def lengthen(clip):
    ffmpeg("-stream_loop", 9, "-i", PHONE_CLIP, "-c", "copy", clip)


def video(folder):
    with Guest(folder, BOCHS, options=COUNTING, card=peers_disk(), kernel=paced_kernel()) as guest:
        guest.wait_until_booted()
        guest.install_build()
        add_probe(guest)
        shutil.copy(PHONE_CLIP, guest.share / "a.mp4")
        lengthen(guest.share / "long.mp4")
        guest.run(
            "cp /mnt/*.mp4 /mnt/probe.so /tmp; mkdir /peers; mount -o ro /dev/vdb /peers; "
            "for top in dev proc sys tmp; do mount --rbind /$top /peers/$top; done"
        )
        compare(guest, folder)


def memory_after(kmspin, *waits_s):
    """The private and shared memory of kmspin and its helpers, in MB, after each wait."""
    with playing(kmspin, "--set=video.convert=never", display="640x360") as status:
        for seconds in waits_s:
            time.sleep(seconds)
            pids = subprocess.check_output(["pgrep", "-P", str(status["pid"])], text=True).split()
            lines = "".join(
                Path(f"/proc/{pid}/status").read_text() for pid in [status["pid"], *pids]
            ).splitlines()
            rows = (line.split() for line in lines if line.startswith(("RssAnon", "RssShmem")))
            yield sum(int(words[1]) for words in rows) / 1024


def video_memory(folder):
    kmspin, clip = Program(folder), folder / "card/a.mp4"
    encode(clip, numbered(range(3), 640, 360), fps=30)
    early, late = memory_after(kmspin, 10, 100)
    row("memory after 1,000 more loops", late, "MB", early, "before")
    shutil.copy(PHONE_CLIP, clip)
    (short,) = memory_after(kmspin, 20)
    lengthen(clip)
    (long,) = memory_after(kmspin, 20)
    row("memory for a clip ten times as long", long, "MB", short, "the phone clip")
