"""What has to be installed or downloaded."""
import re

from cross import make
from guest import built_package
from images import output
from program import BUILD
from table import row

SYSTEM = ["?priority(required)", "apt", "systemd-sysv", "udev"]
MESA = ["libgl1-mesa-dri", "libegl1", "libgles2", "libgbm1"]


def installed_kb(*wanted):
    """The size of each package that apt would put on an empty disk, recommended packages too."""
    plan = output(
        *("apt-get", "--simulate", "-oDir::State::status=/dev/null", "--install-recommends"),
        *("install", *wanted),
    )
    names = re.findall(r"(?m)^Inst (?!kmspin)(\S+)", plan)
    records = output("apt-cache", "--no-all-versions", "show", *names)
    records += "".join(output("dpkg-deb", "-f", deb) for deb in wanted if str(deb).endswith(".deb"))
    sizes = re.findall(r"(?ms)^Package: (\S+).*?^Installed-Size: (\d+)", records)
    return {name: int(size) for name, size in sizes}


def footprint(_):
    core, whole = built_package("kmspin-core"), built_package("kmspin")
    video = built_package("kmspin-video")
    before, wanted = installed_kb(*SYSTEM), SYSTEM
    for what, more, most in (
        ("Mesa, on a base system", MESA, None),
        ("kmspin-core, beyond Mesa", [core], 2),
        ("kmspin, beyond kmspin-core", [whole], None),
        ("kmspin-video, beyond kmspin", [video], None),
    ):
        wanted = [*wanted, *more]
        after = installed_kb(*wanted)
        added = after.keys() - before.keys()
        row(f"{what}: {len(added)} packages", sum(map(after.get, added)) / 1024, "MB", at_most=most)
        before = after


def download(_):
    make("image", "BOARD=rpi4")
    size = (BUILD / "rpi4/kmspin.img.xz").stat().st_size
    row("the rpi4 image, compressed", size / (1 << 20), "MB", at_most=300)
