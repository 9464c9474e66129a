"""Every command, request and picture format, on a small input and on a large input.

The figures are processor time. Imports run at low priority, so their wall time would mostly
measure the machine's other work."""
import os
import resource
import shutil
import subprocess
from pathlib import Path

from PIL import Image

from pictures import encoded
from program import Program
from remote import playing, serving_page
from shop import Shop
from table import row

PHONE_PHOTO = "/usr/share/forensics-samples/original-files/pic2/IMG_20191224_234846.jpg"
SMALL, LARGE = 300, 3000  # files
FILES_IN_A_SHOW = 30


def ended_children_s():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def running_s(pid):
    """With the child processes that it has waited for."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")


def processor_s(work, *servers):
    def so_far():
        return ended_children_s() + sum(map(running_s, servers))

    before = so_far()
    work()
    return so_far() - before


def write_content(kmspin, count, folder="card"):
    """Half of the files are in the main show, and the rest are in shows with schedules."""
    picture = encoded(Image.open(PHONE_PHOTO).reduce(32), "jpeg")
    for number in range(count):
        show = f"Show {number // FILES_IN_A_SHOW}/" if number >= count // 2 else ""
        name = f"{folder}/{show}IMG_{number}"
        if number % 10 == 9:
            kmspin.write(f"{folder}/{show}IMG_{number - 1}.txt", f"Caption {number}")
        elif show and number % FILES_IN_A_SHOW == 0:
            kmspin.write(f"{folder}/{show}kmspin.conf", "[schedule]\nmon-sat = 0-24\nsun = 0-23")
        else:
            kmspin.write(f"{name}.jpg", picture + number.to_bytes(4))
    kmspin.write(f"{folder}/kmspin.conf", "object.pause = 3600\ncontent.seconds = 7200")


def compare(measure, folder):
    """measure gives the seconds that each of its jobs takes."""
    costs = []
    for count in (SMALL, LARGE):
        (folder / str(count)).mkdir()
        costs.append(dict(measure(Program(folder / str(count)), count)))
    for what, large in costs[1].items():
        row(what, large, "s", max(costs[0][what], 0.01), f"with {SMALL} files", LARGE / SMALL * 1.2)


def run_commands(kmspin, count):
    write_content(kmspin, count)
    for what, words in {
        "render, with an empty cache": "render a.png card",
        "render": "render a.png card",
        "render --time 1000000": "render a.png card --time=1000000",
        "render, as a WebP of 2 seconds": "render a.webp card --seconds=2",
        "check, with an empty cache": "check card",
        "check": "check card",
    }.items():
        yield what, processor_s(lambda: kmspin.run(*words.split(), timeout=3600))
    with playing(kmspin) as status:
        yield "run, until all has loaded", running_s(status["pid"])
        last = f"goto IMG_{count // 2 - 2}.jpg"
        for words in ("status", "report", "screenshot a.png", "reload", "next", "previous", last):

            def ask():
                kmspin.run(*words.split())
                kmspin.loaded()

            yield words.split()[0], processor_s(ask, status["pid"])


def commands(folder):
    compare(run_commands, folder)


def send_requests(kmspin, count):
    write_content(kmspin, count)
    picture = (kmspin.folder / "card/IMG_0.jpg").read_bytes()
    names = sorted(path.name for path in kmspin.folder.glob("card/*.jpg"))
    with playing(kmspin, "-c", "card/kmspin.conf") as status, serving_page(kmspin) as page:
        yield "the first check of every file", processor_s(
            lambda: page.files(3600), page.process.pid
        )
        reads = "status now files shows week settings storage history trash content.zip"
        for request in (
            *(("GET", path) for path in reads.split()),
            *(("GET", f"{kind}/IMG_7.jpg") for kind in ("files", "thumbnails", "preview")),
            ("POST", "goto/IMG_7.jpg"),
            ("PUT", "files/new.jpg", picture),
            ("PUT", "captions/new.jpg", "New"),
            ("PUT", "order", names),
            ("PATCH", "order", {"names": names[-2:], "before": names[0]}),
            ("PATCH", "settings", {"scene.transition": "fade"}),
            ("PUT", "shows/New"),
            ("POST", "move", {"from": "IMG_1.jpg", "to": "New/IMG_1.jpg"}),
            ("DELETE", "files/IMG_2.jpg"),
            ("DELETE", "trash"),
            ("POST", "restore", page.ask("GET", "content.zip")),
            ("POST", "bring-back"),
        ):
            kmspin.loaded()

            def ask():
                page.ask(*request)
                if request[0] != "GET":
                    page.files(3600)  # as the page does

            yield " ".join(request[:2]), processor_s(ask, page.process.pid, status["pid"])


def requests(folder):
    compare(send_requests, folder)


def deliver(kmspin, count):
    shop = Shop(kmspin)
    shop.env = kmspin.env
    write_content(kmspin, count)
    write_content(kmspin, count - 1, "stick/KMSPIN")
    yield "the first boot", processor_s(shop.boot)
    yield "a later boot", processor_s(shop.boot)
    yield "a stick", processor_s(shop.plug)
    yield "the same stick again", processor_s(shop.plug)


def deliveries(folder):
    compare(deliver, folder)


def imports(folder):
    kmspin = Program(folder)

    def least_s(command):
        def run():
            shutil.rmtree(kmspin.cache, ignore_errors=True)
            subprocess.run(command, cwd=folder, env=kmspin.env, check=True, capture_output=True)

        return min(processor_s(run) for _ in range(3))

    for what, width_px in (("1.5", 1400), ("12", 4000)):
        for kind in "jpg png webp heic avif jxl tif gif".split():
            name = f"photo.{kind}"
            make = ["vips", "thumbnail", PHONE_PHOTO, name, str(width_px)]
            subprocess.run(make, cwd=folder, check=True, capture_output=True)
            peer = least_s(["vipsthumbnail", name, "--size", "1024x1024!", "-o", "small.v"])
            ours = least_s(kmspin.command("check", name))
            row(f"{kind}, {what} megapixels", ours, "s", peer, "vipsthumbnail", 0.5)
