"""A guest whose whole system is BusyBox, Mesa and kmspin, in an initramfs. It has no udev."""
import re
import shlex
import shutil
import subprocess
from pathlib import Path

from cross import BARE, make
from guest import VIRTIO, guest_files
from machine import SAME_ADDRESSES, Machine, connect

MESA_PACKAGES = ["libegl1", "libegl-mesa0", "libgbm1", "libgl1-mesa-dri"]
# Through a pipe, the shell is not interactive. BusyBox's cat would keep the pipe locked.
INITTAB = """::sysinit:/etc/init.d/rcS
ttyS0::respawn:/bin/sh -c 'stty raw -echo; echo ready; dd bs=4096 | sh'
"""
RC = """#!/bin/sh
mount -t devtmpfs dev /dev
mount -t proc proc /proc
mount -t sysfs sys /sys
syslogd -C
/etc/init.d/kmspin start
for module in /lib/modules/*; do insmod "$module"; done
"""


def output(*command, **options):
    return subprocess.check_output(command, text=True, stderr=subprocess.DEVNULL, **options)


def copy_into(root, path):
    (root / path[1:]).parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(path, root / path[1:])


def add_mesa(root):
    wanted = r"(?m)^/\S*(?:swrast_dri\.so|dri_gbm\.so|libEGL_mesa\.so\.0|egl_vendor\.d/\S+)$"
    files = re.findall(wanted, output("dpkg", "-L", *MESA_PACKAGES))
    programs = [root / "usr/bin/kmspin", *(path for path in files if ".so" in path)]
    needed = re.findall(r"(/\S+) \(0x", output("ldd", *programs, env={"PATH": "/usr/bin"}))
    for path in {*files, *needed}:
        copy_into(root, path)
    shutil.copy("/etc/ld.so.cache", root / "etc")  # a library may be outside the usual folders


def add_display_driver(root):
    """The modules' names put them in the order in which they are loaded."""
    disk = guest_files() / "root.ext2"

    def ask(request):
        return output("/sbin/debugfs", "-R", request, disk)

    folder = "/lib/modules/" + re.search(r"[^/]+-amd64", ask("ls -p /lib/modules"))[0]
    lines = re.findall(r"(?m)^\S+/virtio(?:_pci|-gpu)\.ko:.*", ask(f"cat {folder}/modules.dep"))
    paths = dict.fromkeys(reversed(" ".join(lines).replace(":", "").split()))
    (root / "lib/modules").mkdir(parents=True)
    for number, path in enumerate(paths):
        ask(f"dump {folder}/{path} {root}/lib/modules/{number:02}-{Path(path).name}")


def build_initramfs(folder, settings):
    root = folder / "root"
    options = [f"BUILD={folder}/build", f"DESTDIR={root}", "PREFIX=/usr", "CFLAGS=-O1"]
    make(*BARE, *options, "install", env={"PATH": "/usr/bin:/bin"})
    add_mesa(root)
    add_display_driver(root)
    for name in ("bin", "dev", "proc", "sys", "tmp"):
        (root / name).mkdir(exist_ok=True)
    shutil.copy(shutil.which("busybox"), root / "bin")
    for applet in {*output("busybox", "--list").split()} - {"busybox"}:
        (root / "bin" / applet).symlink_to("busybox")
    (root / "init").symlink_to("bin/busybox")
    (root / "etc/inittab").write_text(INITTAB)
    (root / "etc/init.d/rcS").write_text(RC)
    (root / "etc/init.d/rcS").chmod(0o755)
    (root / "etc/kmspin/kmspin.conf").write_text(settings)
    output("sh", "-c", "find . | cpio -o -H newc -R 0:0 >../initramfs", cwd=root)
    return folder / "initramfs"


class BareGuest(Machine):
    def __init__(self, folder, initramfs):
        arguments = f"console=ttyS1 quiet mitigations=off no_timer_check {SAME_ADDRESSES}"
        command = "qemu-system-x86_64 -cpu Nehalem -smp 2 -m 1024 -vga none -device".split()
        command += [VIRTIO, "-kernel", guest_files() / "vmlinuz", "-initrd", initramfs]
        command += ["-append", arguments, "-serial", f"unix:{folder}/shell,server,nowait"]
        super().__init__(folder, command)
        self.shell = connect(folder / "shell")
        self.shell.settimeout(60)
        self.lines = self.shell.makefile()
        while "ready" not in self.lines.readline():
            continue

    def run(self, script):
        """Returns what the script prints, whether or not it succeeds."""
        self.shell.sendall(f"sh -c {shlex.quote(script)} </dev/null 2>&1; echo @END\n".encode())
        text = ""
        while not text.endswith("@END\n"):
            text += self.lines.readline()
        return text.removesuffix("@END\n")

    def write(self, path, text):
        self.run(f"printf %s {shlex.quote(text)} >{path}")
