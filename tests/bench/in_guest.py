"""Figures from a guest in which one nanosecond is one instruction."""
import contextlib
import random
import shlex
import shutil
from collections import namedtuple

from PIL import Image

from animations import arm
from guest import BOCHS, Guest, lasting_disk
from models import glb
from pictures import encoded, photo
from program import BUILD, ROOT, as_arguments, wait_for
from table import row

COUNTING = ("-smp", "1", "-icount", "shift=0,sleep=off")
FULL_HD = "drm.edid_firmware=edid/1920x1080.bin"
BOCHS_HD = BOCHS + ",vgamem=64M"
# kmscube ends as soon as its input is readable.
SILENT_INPUT = "[ -p /tmp/silence ] || mkfifo /tmp/silence; exec <>/tmp/silence"
PEER_UNIT = f"""[Unit]
StartLimitIntervalSec=0
[Service]
ExecStart=sh -c '{SILENT_INPUT}; exec kmscube'
Restart=always
RestartSec=500ms
[Install]
WantedBy=multi-user.target
"""

Commit = namedtuple("Commit", "kind at since_start cpu gl_frames allocations descriptors resident")


def add_probe(guest, *units):
    shutil.copy(BUILD / "probe.so", guest.share)
    guest.write("/etc/tmpfiles.d/probe.conf", "f /dev/shm/probe 0666\n")
    for unit in units:
        guest.write(
            f"/etc/systemd/system/{unit}.service.d/probe.conf",
            "[Service]\nEnvironment=LD_PRELOAD=probe.so\n",
        )
    guest.run(
        "cp /mnt/probe.so /usr/lib; systemd-tmpfiles --create probe.conf; systemctl daemon-reload"
    )


@contextlib.contextmanager
def counting_guest(folder, device=BOCHS, kernel_arguments=""):
    """A booted guest with this build and the probe library installed."""
    with Guest(folder, device, kernel_arguments, COUNTING) as guest:
        guest.wait_until_booted()
        guest.install_build()
        add_probe(guest)
        yield guest


def commits(guest):
    return [
        Commit(line.split()[0], *map(int, line.split()[1:]))
        for line in guest.run("cat /dev/shm/probe").splitlines()
    ]


def probed(guest, command, count=24):
    """Runs the command twice, to warm the caches, and returns the second run's commits."""
    guest.run(
        f"{SILENT_INPUT}; export HOME=/root; for run in 1 2; do : >/dev/shm/probe; "
        f"LD_PRELOAD=probe.so PROBE_FRAMES={count} env {command}; done"
    )
    return commits(guest)


def kmspin(settings):
    return shlex.join(["kmspin", *as_arguments({"display.quality": "full", **settings})])


def per_frame(run, field):
    return (getattr(run[-1], field) - getattr(run[7], field)) / (len(run) - 8)


def coverage(guest, command):
    """The share of the screen that is not background, over a few moments."""
    guest.run(f"{SILENT_INPUT}; : >/dev/shm/probe; LD_PRELOAD=probe.so {command} >&- 2>&- &")
    shares = []
    for count in range(3, 24, 4):
        wait_for(lambda: len(commits(guest)) > count, "frames", 300)
        screen = guest.screen()
        shares.append((screen != screen[0, 0]).any(axis=2).mean())
    guest.run(f"pkill -x {command.split()[0][:15]}; sleep 1")
    return sum(shares) / len(shares)


def scenes(guest):
    photo(1800, 1200).save(guest.share / "photo.jpg")
    guest.run("mkdir /srv/album; for i in 1 2 3 4 5; do cp /mnt/photo.jpg /srv/album/$i.jpg; done")
    # With next to no pause, every frame is part of a turn.
    turning = {"content.path": "/srv/album", "object.pause": 0.001}
    for what, settings in {
        "classic Blinn": {"material.shading": "blinn"},
        "default scene with no shadow": {"scene.shadow": "off"},
        "photos in a turn": turning,
        "photos in a turn, over a backdrop": {**turning, "scene.backdrop": "/srv/album/1.jpg"},
    }.items():
        run = probed(guest, kmspin(settings))
        row(f"1080p frame, {what}", per_frame(run, "cpu") / 1e6, "M instr")
        row("  resident memory", run[-1].resident / 1024, "MB")


def start(folder):
    """The first buffer that kmscube shows is blank, so "kmscube -c 1" ends with its second."""
    with counting_guest(folder, BOCHS, "video=Virtual-1:640x480@60") as guest:
        ours = next(commit for commit in probed(guest, kmspin({}), 3) if commit.gl_frames)
        peer = probed(guest, "kmscube", 3)[1]
        what = "a start and one frame at 640x480"
        row(what, ours.since_start / 1e6, "M instr", peer.since_start / 1e6, "kmscube", 1.25)


def frames(folder):
    with counting_guest(folder, BOCHS_HD, FULL_HD) as guest:
        ours, peer = probed(guest, kmspin({})), probed(guest, "kmscube")
        first_gl = next(commit for commit in ours if commit.gl_frames)
        for what, commit, most in (("picture", ours[0], 0.25), ("GL frame", first_gl, 1.75)):
            row(
                f"start to first {what}",
                commit.since_start / 1e6,
                "M instr",
                peer[0].since_start / 1e6,
                "kmscube",
                most,
            )
        # The first buffer that kmscube shows is blank.
        row(
            "  the same",
            first_gl.since_start / 1e6,
            "M instr",
            peer[1].since_start / 1e6,
            "kmscube's first cube",
        )
        row(
            "resident memory",
            ours[-1].resident / 1024,
            "MB",
            peer[-1].resident / 1024,
            "kmscube",
            1.1,
        )
        row("allocations of ours per frame", per_frame(ours, "allocations"), at_most=0)
        row("new descriptors per frame", per_frame(ours, "descriptors"), at_most=0)
        row("commits per frame", 1 / per_frame(ours, "gl_frames"), at_most=1)
        row("1080p frame, default scene", per_frame(ours, "cpu") / 1e6, "M instr")

        scenes(guest)

        # Match glmark2's cube as closely as possible: seen square on, turning about its y axis.
        glmark = (
            "glmark2-es2-drm --visual-config a=0 -b shading:shading=phong:model=cube:duration=99"
        )
        plain = {
            "object.texture": "none",
            "material.shading": "phong",
            "display.antialias": "off",
            "object.yaw": 0,
            "object.pitch": 0,
            "object.spin": 36,
            "camera.position": "0 0 4.1",
        }
        row(
            "1080p frame, untextured Phong",
            per_frame(probed(guest, kmspin(plain)), "cpu") / 1e6,
            "M instr",
            per_frame(probed(guest, glmark), "cpu") / 1e6,
            "glmark2",
            0.85,
        )
        row(
            "  screen covered",
            100 * coverage(guest, kmspin(plain)),
            "%",
            100 * coverage(guest, glmark),
            "glmark2",
        )
        speck = {**plain, "camera.position": "0 0 9999"}
        row(
            "1080p frame, a cleared screen",
            per_frame(probed(guest, kmspin(speck)), "cpu") / 1e6,
            "M instr",
        )

        guest.start_by_hand({"object.spin": 0})
        guest.wait_for_state("showing")
        waking = "grep ^voluntary /proc/$(pidof kmspin)/status | cut -f2"
        before, after = guest.run(f"sleep 5; {waking}; sleep 60; {waking}").split()
        row("wakes in a still minute, with no watchdog", int(after) - int(before), at_most=0)


def rest(folder):
    """display.max_fps, at a rate that llvmpipe reaches easily, stands in for a refresh rate."""
    with counting_guest(folder) as guest:
        photo(1200, 900).save(guest.share / "photo.jpg")
        guest.run(
            "mkdir /srv/album; for i in $(seq 9); do cp /mnt/photo.jpg /srv/album/$i.jpg; done"
        )
        settings = {"content.path": "/srv/album", "display.max_fps": 15}
        guest.start_by_hand(settings, env="LD_PRELOAD=probe.so")
        guest.wait_for_state("showing")
        waking = "grep ^voluntary /proc/$(pidof kmspin)/status | cut -f2"
        # Wait for the second rest, because photos are still being imported during the first rest.
        until_rest = (
            "for wanted in 1 0 1 0; do until size=$(wc -c </dev/shm/probe); sleep 0.5; "
            "[ $(($(wc -c </dev/shm/probe) > size)) = $wanted ]; do :; done; done"
        )
        before, after = guest.run(f"{until_rest}; {waking}; sleep 3; {waking}; sleep 20").split()
        row("wakes in a rest, once the next photo is ready", int(after) - int(before), at_most=0)
        times = [commit.at / 1e9 for commit in commits(guest)]
        drawn = sum(times[-1] - 18 < time for time in times)
        row("frames in three turns and their rests", drawn, "", 18 * 15, "refreshes", 0.35)


def animation(folder):
    """A skin at the smallest GPUs' triangle budget. It is drawn as a speck, to leave out pixels."""
    with counting_guest(folder) as guest:
        (guest.share / "arm.glb").write_bytes(glb(arm(300, 50)))
        speck = {"object.model": "/mnt/arm.glb", "camera.position": "0 0 9999"}
        moving, still = (
            probed(guest, kmspin({**speck, "object.animation": name})) for name in ("auto", "off")
        )
        cost = per_frame(moving, "cpu") - per_frame(still, "cpu")
        row("skinning 30,000 triangles, for each frame", cost / 1e6, "M instr")
        row("allocations of ours per frame", per_frame(moving, "allocations"), at_most=0)


def instruments(folder):
    with counting_guest(folder, BOCHS_HD, FULL_HD) as guest:
        ours, plain = (
            per_frame(probed(guest, kmspin({"display.hud": hud})), "cpu") / 1e6
            for hud in ("on", "off")
        )
        row("1080p frame with the HUD", ours, "M instr", plain, "without it", 1.05)

        shutil.copy(ROOT / "shaders_gles/examples/textbook_phong.frag", guest.share / "my.frag")
        guest.run("cp /mnt/my.frag /srv")
        settings = {"material.shader": "/srv/my.frag", "object.spin": 0}
        guest.start_by_hand(settings, env="LD_PRELOAD=probe.so")
        guest.wait_for_state("showing")
        edit = "sed -i 's/u_diffuse . facing/0.3 * facing/' /srv/my.frag"
        saved = float(guest.run(f"sleep 5; {edit}; cat /proc/uptime; sleep 9").split()[0])
        shown = commits(guest)[-1].at / 1e9
        assert shown > saved
        row("from saving a shader to its picture", shown - saved, "s", at_most=1)


def boot(folder):
    disk = lasting_disk(folder)
    with Guest(folder, BOCHS, disk=disk) as guest:
        guest.wait_until_booted()
        guest.install_package()
        guest.write("/etc/systemd/system/kmscube.service", PEER_UNIT)
        add_probe(guest, "kmspin", "kmscube")
        for unit in ("kmspin", "kmscube"):
            guest.run(f"systemctl enable --now {unit}")
            guest.wait_for_spin() if unit == "kmspin" else guest.run("sleep 10")
            guest.run(f"systemctl stop {unit}")
        guest.shut_down()
    times = []
    for other in ("kmscube", "kmspin"):
        # Real idle time, or the clock would race to its timeouts while the disk is read.
        with Guest(
            folder,
            BOCHS,
            f"systemd.mask={other}.service",
            ("-smp", "1", "-icount", "shift=0"),
            disk + ",snapshot=on",
        ) as guest:
            run = wait_for(lambda: (found := commits(guest))[1:] and found, "the cube", 300)
            init_us = int(guest.run("systemctl show -P UserspaceTimestampMonotonic"))
            times.append(run[0].at / 1e9 - init_us / 1e6)
    row("from init to the cube, on an installed system", times[0], "s", times[1], "kmscube")


def content(folder):
    with counting_guest(folder) as guest:
        photo(1200, 900).save(guest.share / "photo.jpg")
        memory = []
        for count in (10, 1000):
            guest.run(
                f"mkdir /srv/{count}; cp /mnt/photo.jpg /srv; for i in $(seq {count}); do "
                f"ln /srv/photo.jpg /srv/{count}/$i.jpg; done"
            )
            run = probed(
                guest,
                kmspin(
                    {"content.path": f"/srv/{count}", "display.max_fps": 10, "object.pause": 0.1}
                ),
                70,
            )
            memory.append(sum(commit.resident for commit in run[30:]) / 40 / 1024)
        row("resident memory with 1,000 pictures", memory[1], "MB", memory[0], "with 10", 1.1)

        guest.run("rm -r /root/.cache/kmspin")
        guest.start_by_hand(
            {"content.path": "/srv/1000", "display.max_fps": 15, "object.pause": 0.5}
        )
        guest.wait_for_state("showing")
        early, late = guest.run(
            "for wait in 3 12; do sleep $wait; kmspin status --json | "
            "grep missed_flips | tr -dc '0-9\\n'; done"
        ).split()
        row("missed flips while six new pictures come in", int(late) - int(early), at_most=0)
        guest.stop_by_hand()

        Image.new("RGB", (1200, 900), "red").save(guest.share / "new.jpg")
        guest.run("mkdir /srv/one; cp /mnt/photo.jpg /srv/one/a.jpg; cp /mnt/new.jpg /srv")
        guest.start_by_hand(
            {"content.path": "/srv/one", "object.spin": 0}, env="LD_PRELOAD=probe.so"
        )
        guest.wait_for_state("showing")
        copied = float(
            guest.run("sleep 3; cp /srv/new.jpg /srv/one/a.jpg; cat /proc/uptime; sleep 9").split()[
                0
            ]
        )
        row(
            "from the end of a copy to its picture",
            commits(guest)[-1].at / 1e9 - copied,
            "s",
            at_most=2,
        )


def album(folder):
    """Photos that are not cached yet, each with trailing data such as a phone adds."""
    with counting_guest(folder) as guest:
        trailer = random.Random(0).randbytes(200_000)
        (guest.share / "photo.jpg").write_bytes(encoded(photo(1200, 900), "jpeg") + trailer)
        times = []
        for count in (10, 1000):
            guest.run(
                f"mkdir /srv/{count}; cp /mnt/photo.jpg /srv; for i in $(seq {count}); do "
                f"cp /srv/photo.jpg /srv/{count}/$i.jpg; done; sync"
            )
            command = kmspin({"content.path": f"/srv/{count}"})
            run = probed(guest, f"CACHE_DIRECTORY=/tmp/cache{count}-$run {command}", 2)
            times.append(run[0].since_start / 1e9)
        row("start to the first of 1,000 new photos", times[1], "s", times[0], "of 10", 1.5)


def upload(folder):
    with Guest(folder, BOCHS, options=COUNTING) as guest:
        guest.wait_until_booted()
        guest.install_package()
        add_probe(guest, "kmspin")
        guest.install("kmspin-remote")
        guest.open_page()
        for name in ("a", "b", "c"):
            photo(4000, 3000).rotate(ord(name)).save(guest.share / f"{name}.jpg")
        guest.configure({"object.spin": 0})
        guest.run("cp /mnt/?.jpg /srv; cp /srv/a.jpg /srv/kmspin; systemctl start kmspin")
        guest.wait_for_state("showing")
        times = []
        for way in (
            "cp /srv/b.jpg /srv/kmspin/a.jpg",
            "curl -fsk -u 'me:open sesame' -T /srv/c.jpg -o /dev/null "
            "https://127.0.0.1/api/files/a.jpg",
        ):
            ended = float(guest.run(f"sleep 5; {way}; cat /proc/uptime; sleep 9").split()[0])
            times.append(commits(guest)[-1].at / 1e9 - ended)
        row("from the end of an upload to its 12-megapixel picture", times[1], "s", at_most=3)
        row("the same, against a copy into the folder", times[1], "s", times[0], "cp")
