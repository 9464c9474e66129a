"""The Debian guest, with a real kernel's KMS and the current build of kmspin."""
import base64
import contextlib
import functools
import json
import re
import shlex
import shutil
import subprocess
import time
from pathlib import Path

import numpy as np

from cross import CACHE, DEBIANS_TOOLS, checkout_of, make
from machine import SAME_ADDRESSES, JsonChannel, Machine
from program import BUILD, ROOT, as_arguments, copy_helper, wait_for

VIRTIO = "virtio-gpu-pci,id=gpu,xres=640,yres=480,max_outputs=2"
BOCHS = "bochs-display,id=gpu,xres=640,yres=480"

# For tests that only need the cube to move. A full-sized cube would keep both of the emulated
# processors busy, and make every command of the test slow.
CHEAP_SPIN = {"object.size": 0.25, "scene.shadow": "off", "display.max_fps": 5}

# llvmpipe's 8-bit texture filter rounds differently on ARM and on x86.
ACROSS_CPUS = 4


def same_picture(one, other, levels=2):
    """Within so many levels of 255, but for a few pixels that lie exactly on an edge."""
    return one.shape == other.shape and (np.abs(one - other).max(axis=2) > levels).sum() <= 8


def is_console(screen):
    """Grey text on black. kmspin's default background is neither."""
    return (screen == 0).all(axis=2).mean() > 0.6 and screen.max() > 100


@functools.cache
def build_packages():
    make("deb", f"BUILD={BUILD}")
    return BUILD


@functools.cache
def packages_of(commit):
    """The folder with an earlier commit's packages, which are built once and kept."""
    folder = CACHE / f"packages-{commit}"
    if not folder.is_dir():
        with checkout_of(commit) as source:
            make("deb", "ROOT_LIBS=/usr/lib/x86_64-linux-gnu", folder=source, env=DEBIANS_TOOLS)
            (source / "build").rename(folder)
    return folder


def built_package(name, commit=None):
    (package,) = (packages_of(commit) if commit else build_packages()).glob(f"{name}_*.deb")
    return package


def guest_files():
    return Path(subprocess.check_output([ROOT / "tests/guest/build-root.sh"], text=True).strip())


def paced_kernel():
    return Path(subprocess.check_output([ROOT / "tests/paced/build-kernel.sh"], text=True).strip())


def lasting_disk(folder):
    """A disk that keeps its changes from one boot to the next."""
    subprocess.run(["cp", "--sparse=always", guest_files() / "root.ext2", folder], check=True)
    return f"file={folder}/root.ext2,format=raw,if=virtio"


class Guest(Machine):
    def __init__(
        self,
        folder,
        device,
        kernel_arguments="",
        options=("-smp", "2"),
        disk=None,
        card=None,
        kernel=None,
    ):
        """card is the image of a second disk, /dev/vdb. kernel is a folder with another one."""
        root = guest_files()
        kernel = kernel or root
        self.share = folder / "share"  # /mnt in the guest
        self.share.mkdir(exist_ok=True)
        heads = range(2) if device == VIRTIO else []
        super().__init__(
            folder,
            [
                "qemu-system-x86_64",
                "-cpu",
                "Nehalem",
                "-m",
                "1536",
                "-vga",
                "none",
                *options,
                "-kernel",
                kernel / "vmlinuz",
                "-initrd",
                kernel / "initrd.img",
                "-append",
                f"root=/dev/vda rw quiet mitigations=off no_timer_check {SAME_ADDRESSES} "
                f"{kernel_arguments}",
                "-drive",
                disk or f"file={root}/root.ext2,format=raw,if=virtio,snapshot=on",
                *(["-drive", f"file={card},format=raw,if=virtio"] if card else []),
                "-device",
                device,
                "-device",
                "virtio-serial",
                "-chardev",
                f"socket,id=agent,path={folder}/agent,server=on,wait=off",
                "-device",
                "virtserialport,chardev=agent,name=org.qemu.guest_agent.0",
                "-virtfs",
                f"local,path={self.share},mount_tag=work,security_model=none",
                *(
                    word
                    for head in heads
                    for word in (
                        "-vnc",
                        f"unix:{folder}/vnc{head},display=gpu,head={head},id=v{head}",
                    )
                ),
            ],
        )
        self.agent = JsonChannel(folder / "agent")

    def shut_down(self):
        self.run("sync; mount -o remount,ro / || echo u >/proc/sysrq-trigger; sleep 1")
        self.cut_power()

    def wait_until_booted(self):
        self.run("systemctl is-system-running --wait; mountpoint /mnt")

    def try_run(self, script):
        pid = self.agent.call(
            "guest-exec",
            path="/bin/sh",
            arg=["-c", f"exec 2>&1; {script}"],
            **{"capture-output": True},
        )["pid"]
        deadline, pause = time.monotonic() + 600, 0.02
        while not (state := self.agent.call("guest-exec-status", pid=pid))["exited"]:
            assert time.monotonic() < deadline, f"gave up waiting for {script}"
            time.sleep(pause := min(pause * 1.5, 0.5))
        return state.get("exitcode", -1), base64.b64decode(state.get("out-data", "")).decode()

    def run(self, script, status=0):
        code, output = self.try_run(script)
        assert code == status, f"{script}: {output}"
        return output

    def install_build(self):
        """Also installs the libstdc++ that the build uses, as the guest's own may be too old."""
        for name in ("kmspin", "kmspin-video", "meddle.so"):
            shutil.copy(BUILD / name, self.share)
        copy_helper(self.share)
        libraries = subprocess.check_output(["ldd", BUILD / "kmspin-import-model.so"], text=True)
        shutil.copy(re.search(r"/\S*/libstdc\+\+\.so\.6", libraries)[0], self.share)
        self.run("cd /mnt; cp kmspin kmspin-import* kmspin-video /usr/bin && cp meddle.so /usr/lib")
        self.run("cp /mnt/libstdc++.so.6 /usr/local/lib && ldconfig")

    def load_vkms(self, has_overlays):
        """Replaces the graphics device, on the paced kernel. Its overlay planes take YUV."""
        shutil.copy(paced_kernel() / "vkms.ko", self.share)
        self.run("echo 0 | tee /sys/class/vtconsole/*/bind; rmmod bochs vkms; true")
        self.run(f"insmod /mnt/vkms.ko enable_overlay={int(has_overlays)}; udevadm settle")

    def install(self, *names, commit=None):
        for name in names:
            shutil.copy(built_package(name, commit), self.share / f"{name}.deb")
        files = " ".join(f"/mnt/{name}.deb" for name in names)
        return self.run(f"dpkg -i {files} </dev/null")

    def install_package(self):
        shutil.copy(BUILD / "meddle.so", self.share)
        self.run("cp /mnt/meddle.so /usr/lib")
        return self.install("kmspin-core", "kmspin", "kmspin-video")

    def open_page(self):
        """As its manual says."""
        self.run(
            "sed -i 's/^#password =/password = open sesame/' /etc/kmspin-remote.conf && "
            "mkdir -p /srv/kmspin && chown -R kmspin-remote /srv/kmspin /etc/kmspin && "
            "systemctl restart kmspin-remote"
        )
        self.ask_page("storage", "--retry 30 --retry-delay 1 --retry-connrefused 2>&-")

    def ask_page(self, path, more=""):
        return self.run(f"curl -fsSk -u 'me:open sesame' https://127.0.0.1/api/{path} {more}")

    def write(self, path, text):
        self.run(f"mkdir -p $(dirname {path}); printf %s {shlex.quote(text)} >{path}")

    def configure(self, settings):
        self.write(
            "/etc/kmspin/kmspin.conf",
            "".join(f"{key} = {value}\n" for key, value in settings.items()),
        )

    @contextlib.contextmanager
    def meddling(self, words):
        """The service, started again with these words for meddle.c."""
        self.run(f"systemctl set-environment 'MEDDLE={words}'; systemctl restart kmspin")
        try:
            yield
        finally:
            self.run("systemctl unset-environment MEDDLE; systemctl stop kmspin")

    @contextlib.contextmanager
    def touching(self, *ends):
        """Plugs in a touch panel, drags a finger as touch.c says, and lifts it at the end."""
        shutil.copy(BUILD / "touch", self.share / "finger")
        devices = f"ls -l /proc/{self.status()['pid']}/fd | grep -c input/event"
        before = self.try_run(devices)[1]
        finger = shlex.join(["/mnt/finger", *map(str, ends)])
        self.run(f"modprobe uinput; rm -f /tmp/touch-now; {finger} >&- 2>&- &")
        try:
            wait_for(lambda: self.try_run(devices)[1] != before, "the panel to be opened")
            self.run("touch /tmp/touch-now; sleep 1")
            yield
        finally:
            self.run("rm -f /tmp/touch-now; sleep 1; pkill -x finger")
        wait_for(lambda: self.try_run(devices)[1] == before, "the panel to be closed")

    def set_date(self, date):
        """The RTC's too: a clock that disagrees with that is not trusted."""
        self.run(f"date -u -s '{date}' && hwclock --utc --noadjfile --systohc")

    def force_connector(self, state, name="Virtual-1"):
        self.run(
            f"cd /sys/class/drm/card*-{name} && echo {state} >status && "
            "echo change >device/uevent"
        )

    def unbind(self):
        """Takes the driver off the graphics device. Returns the command that puts it back."""
        name, driver = self.run(
            """set -- /sys/class/drm/card*-Virtual-*; cd -P $1/device/device
            for inner in virtio?; do [ -d $inner ] && cd $inner; done
            basename $PWD; readlink -f driver"""
        ).split()
        self.run(f"echo {name} >{driver}/unbind")
        return f"echo {name} >{driver}/bind"

    def restore_connector_names(self, unit):
        """A graphics device that comes back before the kernel has freed the old one gets other
        numbers, such as card1 and Virtual-3. Nothing tells when the old device is freed."""

        def has_usual_names():
            if self.try_run("test -e /sys/class/drm/card0-Virtual-1")[0] == 0:
                return True
            self.run(f"systemctl stop {unit}")
            self.run(f"sleep 2; {self.unbind()}; systemctl start {unit}")
            return False

        wait_for(has_usual_names, "the usual names of the connectors", 120)

    def activity(self):
        """How often the main thread has woken, and how many frames it has shown."""
        status = self.status()
        switches = self.run(f"grep ^voluntary_ctxt /proc/{status['pid']}/status").split()[1]
        return int(switches), sum(display["frames"] for display in status["displays"])

    def copy_in(self, folder, to):
        shutil.copytree(folder, self.share / "incoming")
        self.run(f"mkdir -p {to} && cp -R /mnt/incoming/. {to} && chmod -R a+rX {to}")
        shutil.rmtree(self.share / "incoming")

    def start_by_hand(self, settings, *arguments, env=""):
        """Its messages go to /tmp/log, and its exit status to /tmp/status."""
        command = shlex.join(["kmspin", *as_arguments(settings), *arguments])
        self.run(f"rm -f /tmp/status; ({env} {command}; echo $? >/tmp/status) >/tmp/log 2>&1 &")

    def stop_by_hand(self, signal="TERM"):
        self.try_run(f"pkill -{signal} -x kmspin")
        return int(wait_for(lambda: self.try_run("cat /tmp/status 2>&-")[1], "kmspin to exit"))

    def main_pid(self, unit="kmspin"):
        return int(self.run(f"systemctl show -P MainPID {unit}"))

    def status(self):
        code, output = self.try_run("kmspin status --json")
        return json.loads(output) if code == 0 else {"state": "", "reason": "", "displays": []}

    def wait_for_state(self, state, reason=""):
        return wait_for(
            lambda: (now := self.status())["state"] == state and reason in now["reason"] and now,
            f"the state {state} {reason}",
        )

    def wait_for_picture(self, expected, below=0, **screen):
        """below leaves out so many rows at the top, where the notice may be."""
        wait_for(
            lambda: same_picture(self.screen(**screen)[below:], expected[below:]),
            "the expected picture",
        )

    def go_to_second_console(self):
        """An empty console shows only its cursor, so this writes on it."""
        self.run("echo This is the second console >/dev/tty2; timeout 20 chvt 2")

    def wait_for_console(self, seconds=60):
        wait_for(lambda: is_console(self.screen()), "the console", seconds)

    def wait_for_spin(self, size=(640, 480), seconds=90, **screen):
        """Three different frames of ours at this size."""
        seen = set()

        def look():
            frame = self.screen(**screen)
            if frame.shape[1::-1] == size and frame[0, 0].any() and np.ptp(frame) > 60:
                seen.add(frame.tobytes())
            return len(seen) >= 3

        wait_for(look, f"a spinning cube at {size}", seconds)
