"""What a looping phone clip costs, beside mpv and GStreamer, on a display with YUV planes."""
import shlex
import shutil
import subprocess

import numpy as np

from clips import PHONE_CLIP, frames_of
from guest import BOCHS, Guest, paced_kernel
from in_guest import COUNTING, SILENT_INPUT, add_probe, commits
from program import ROOT, as_arguments, wait_for
from cross import CACHE
from table import row

CLIP_FRAMES = 41
PEER_PACKAGES = """mpv gstreamer1.0-tools gstreamer1.0-libav gstreamer1.0-plugins-good
    gstreamer1.0-plugins-bad libgl1-mesa-dri libegl-mesa0 dash coreutils""".split()
MODE = "1920x1080"
GSTREAMER = (
    "gst-launch-1.0 -q filesrc location=/tmp/long.mp4 ! qtdemux ! h264parse ! avdec_h264 ! "
    "videoconvert ! kmssink driver-name=vkms force-modesetting=true sync=false"
)
MPV = f"mpv --really-quiet --no-audio --untimed --loop --drm-mode={MODE} --vo=drm /tmp/a.mp4"
COPY_HEADER_BYTES = 4112
RECORD = np.dtype([("checksum", "V8"), ("news", "V32"), ("data_bytes", "<u4"), ("is_key", "V4")])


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


def cost_of(guest, command, is_ready=lambda: True):
    """Instructions for each frame shown, of all the command's processes and in the kernel too."""
    group = "/sys/fs/cgroup/measured"
    guest.run(
        f"{SILENT_INPUT}; mkdir -p {group}; : >/dev/shm/probe; "
        f"(echo 0 >{group}/cgroup.procs; exec {command}) >/tmp/log 2>&1 &"
    )
    wait_for(lambda: len(commits(guest)) > 10 and is_ready(), command, 900)
    # The readings are whole loops apart, so that every frame counts equally.
    readings = guest.run(
        f"start=$(wc -l </dev/shm/probe); for more in 2 {2 + 2 * CLIP_FRAMES}; do "
        "until [ $(wc -l </dev/shm/probe) -ge $((start + more)) ]; do sleep 0.02; done; "
        f"echo $(wc -l </dev/shm/probe) $(head -1 {group}/cpu.stat | cut -d' ' -f2); done"
    )
    frames, microseconds = np.diff(np.array(readings.split(), float).reshape(2, 2), axis=0)[0]
    total = int(guest.run(f"head -1 {group}/cpu.stat").split()[1])
    guest.run(f"echo 1 >{group}/cgroup.kill; sleep 1; rmdir {group}")
    return microseconds / 1000 / frames, total / 1000


def ours(guest, **settings):
    settings = {"content.path": "/tmp/a.mp4", "display.mode": MODE, **settings}
    command = shlex.join(["env", "LD_PRELOAD=probe.so", "kmspin", *as_arguments(settings)])
    is_converted = settings.get("video.convert") != "never"
    return cost_of(guest, command, lambda: guest.status()["video"]["converted"] == is_converted)[0]


def peer(guest, command):
    places = "HOME=/tmp LD_LIBRARY_PATH=$(echo /peers/usr/lib/*/blas /peers/usr/lib/*/lapack"
    places += " | sed 's|/peers||g; s| |:|')"
    return cost_of(guest, f"chroot /peers env {places} LD_PRELOAD=/tmp/probe.so {command}")[0]


def quality_db(copy, folder):
    """The mean squared error of the luma, over all frames, as a peak signal-to-noise ratio."""
    stream, at = b"", COPY_HEADER_BYTES
    while at < len(copy):
        size = int(np.frombuffer(copy, RECORD, 1, at)["data_bytes"][0])
        at += RECORD.itemsize + size
        stream += copy[at - size : at]
    (folder / "copy.m2v").write_bytes(stream)
    found, source = (frames_of(path, 1920, 1080) for path in (folder / "copy.m2v", PHONE_CLIP))
    errors = [np.mean((one - other.astype(float)) ** 2) for one, other in zip(found, source)]
    return 10 * np.log10(255**2 / np.mean(errors))


def video(folder):
    with Guest(folder, BOCHS, options=COUNTING, card=peers_disk(), kernel=paced_kernel()) as guest:
        guest.wait_until_booted()
        guest.install_build()
        add_probe(guest)
        shutil.copy(PHONE_CLIP, guest.share / "a.mp4")
        repeat = ["ffmpeg", "-v", "error", "-stream_loop", "9", "-i", PHONE_CLIP, "-c", "copy"]
        subprocess.run([*repeat, guest.share / "long.mp4"], check=True)
        guest.run(
            "cp /mnt/*.mp4 /mnt/probe.so /tmp; mkdir /peers; mount -o ro /dev/vdb /peers; "
            "for top in dev proc sys tmp; do mount --rbind /$top /peers/$top; done"
        )
        guest.load_vkms(True)
        converted = ours(guest)
        guest.run("cp $(find /var/cache/kmspin /root/.cache -name '*.clip' 2>&-) /mnt/copy")
        row("quality of the copy", quality_db((guest.share / "copy").read_bytes(), folder), "dB")
        direct = ours(guest, **{"video.convert": "never"})
        peers = {"mpv": peer(guest, MPV), "kmssink": peer(guest, GSTREAMER)}
        for name, cost in peers.items():
            row(f"a frame of {name}", cost, "M instr")
        best = min(peers, key=peers.get)
        row("a frame, converted, on a plane", converted, "M instr", peers[best], best, 0.35)
        row("a frame, with convert = never", direct, "M instr", peers[best], best)
        guest.load_vkms(False)
        row("a frame, converted, in software GL", ours(guest), "M instr", peers[best], best)
