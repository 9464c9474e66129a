"""A QEMU machine under software emulation, with no network: its screen, plugs and keys."""
import json
import socket
import struct
import subprocess
import time

from program import pixels, wait_for

# A kernel argument that turns off address space randomisation. QEMU can then reuse the code that it
# has translated for one process in the next, which halves the time that a program takes to start.
SAME_ADDRESSES = "norandmaps"


def connect(path):
    link = socket.socket(socket.AF_UNIX)
    wait_for(lambda: link.connect_ex(str(path)) == 0, path)
    link.settimeout(600)
    return link


class JsonChannel:
    """QMP, and the guest agent's protocol."""

    def __init__(self, path):
        self.link = connect(path)
        self.lines = self.link.makefile()

    def call(self, command, **arguments):
        self.link.sendall(json.dumps({"execute": command, "arguments": arguments}).encode())
        while True:
            reply = json.loads(self.lines.readline())
            assert "error" not in reply, reply
            if "return" in reply:
                return reply["return"]


class Machine:
    def __init__(self, folder, command):
        self.folder = folder
        (folder / "qmp").unlink(missing_ok=True)
        self.process = subprocess.Popen(
            [
                *command,
                "-accel",
                "tcg",
                "-nic",
                "none",
                "-display",
                "none",
                "-no-reboot",
                "-qmp",
                f"unix:{folder}/qmp,server,nowait",
                "-serial",
                f"file:{folder}/serial.log",
            ],
            stdin=subprocess.DEVNULL,
        )
        self.qmp = JsonChannel(folder / "qmp")
        self.qmp.call("qmp_capabilities")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.cut_power()

    def cut_power(self):
        self.process.kill()
        self.process.wait()

    def screen(self, head=0, device="gpu"):
        dump = self.folder / "screen.ppm"
        self.qmp.call("screendump", filename=str(dump), device=device, head=head)
        return pixels(dump)

    def press(self, *keys):
        self.qmp.call("send-key", keys=[{"type": "qcode", "data": key} for key in keys])

    def plug(self, width, height, head=0):
        """Asks for a desktop size as a VNC viewer would, which virtio-gpu reports as a hotplug."""
        with connect(self.folder / f"vnc{head}") as link, link.makefile("rb") as incoming:
            link.sendall(incoming.read(12))  # the protocol version
            incoming.read(incoming.read(1)[0])
            link.sendall(b"\x01")  # no authentication
            incoming.read(4)
            link.sendall(b"\x01")  # a shared session
            incoming.read(struct.unpack(">20xI", incoming.read(24))[0])
            link.sendall(struct.pack(">BxHi", 2, 1, -308))  # we know ExtendedDesktopSize
            link.sendall(
                struct.pack(">BxHHBxIHHHHI", 251, width, height, 1, 0, 0, 0, width, height, 0)
            )
            link.shutdown(socket.SHUT_WR)
            incoming.read()
        time.sleep(1.2)  # QEMU holds a new size back for a second

    def unplug(self, head=0):
        self.plug(0, 0, head)
