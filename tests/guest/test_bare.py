"""A system with only BusyBox, Mesa and kmspin, and the bring-up instruments on its real KMS."""
import json
import re

import pytest

from bare import BareGuest, build_initramfs
from frames import box_of, near
from guest import same_picture
from program import ROOT, wait_for

pytestmark = pytest.mark.release

STILL = {"material.shading": "phong", "object.spin": 0}
SIZE = (640, 480)
EXAMPLE = "/usr/share/kmspin/shaders/textbook_phong.frag"


def as_text(settings):
    return "".join(f"{key} = {value}\n" for key, value in settings.items())


@pytest.fixture(scope="module")
def booted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bare")
    with BareGuest(folder, build_initramfs(folder, as_text(STILL))) as guest:
        yield guest


@pytest.fixture
def guest(booted):
    yield booted
    print(booted.run("logread | tail -20"))


def configure(guest, settings):
    guest.write("/etc/kmspin/kmspin.conf", as_text(settings))


def wait_for_picture(guest, expected):
    wait_for(lambda: same_picture(guest.screen(), expected), "the picture", 120)


def pid_once_showing(guest):
    def status():
        text = guest.run("/etc/init.d/kmspin status >/dev/null && kmspin status --json")
        return text.startswith("{") and (now := json.loads(text))["state"] == "showing" and now

    return wait_for(status, "a picture", 120)["pid"]


def test_it_boots_into_the_cube_and_comes_back_from_a_crash_and_a_lost_device(guest, kmspin):
    cube = kmspin.render(STILL, size=SIZE)
    wait_for_picture(guest, cube)
    assert not guest.run("find / -xdev | grep -E 'udev|systemd|libinput|share/man|kmspin-import'")
    first = pid_once_showing(guest)
    guest.run(f"kill -SEGV {first}")
    second = wait_for(lambda: (pid := pid_once_showing(guest)) != first and pid, "a new process")
    wait_for_picture(guest, cube)
    assert "ended with status 139" in guest.run("logread")

    driver = "cd /sys/bus/virtio/drivers/virtio_gpu; echo virtio0"
    guest.run(f"{driver} >unbind")
    wait_for(lambda: "waiting" in guest.run("kmspin status"), "the device to go")
    configure(guest, {**STILL, "scene.background": "#800000"})
    guest.run(f"sleep 2; {driver} >bind")
    wait_for_picture(guest, kmspin.render({**STILL, "scene.background": "#800000"}, size=SIZE))
    assert pid_once_showing(guest) == second


def test_the_lesson_goes_from_ambient_light_to_a_mistake_and_on_to_the_whole_formula(guest, kmspin):
    lesson = (ROOT / "docs/lesson.md").read_text()
    guest.run(f"cp {EXAMPLE} /tmp/my.frag")
    configure(guest, {**STILL, "material.shader": "/tmp/my.frag"})
    lines = re.findall(r"(?m)^ +(color \+= .*;)$", lesson)
    for line in lines:
        assert guest.run(f"grep -cF '{line}' /tmp/my.frag") == "1\n"
    guest.run("sed -i 's|color +=|// &|' /tmp/my.frag")
    ambient = kmspin.render({**STILL, "material.diffuse": 0, "material.specular": 0}, size=SIZE)
    wait_for_picture(guest, ambient)
    guest.run("sed -i 's|// color +=.*diffuse.*|color += oops;|' /tmp/my.frag")
    wait_for(lambda: near(guest.screen()[-60:], (255, 210, 74), 0).any(), "the message")
    assert same_picture(guest.screen()[:-60], ambient[:-60]) and len(lines) == 2
    guest.run(f"cp {EXAMPLE} /tmp/my.frag")
    wait_for_picture(guest, kmspin.render(STILL, size=SIZE))


def test_a_pattern_is_exact_on_the_display_and_a_shader_plays_under_the_hud(guest, kmspin):
    configure(guest, {"scene.pattern": "pixels"})
    expected = kmspin.render({"scene.pattern": "pixels"}, size=SIZE)
    wait_for(lambda: (guest.screen()[:200] == expected[:200]).all(), "the pattern")
    _, top, _, bottom = box_of((guest.screen() != expected).any(axis=2))
    assert bottom - top <= 24  # only the title differs

    configure(guest, {"content.path": "/usr/share/kmspin/shaders/pool.frag", "display.hud": "on"})
    wait_for(lambda: near(guest.screen()[47:65, -210:], (16, 18, 22), 0).mean() < 0.99, "the graph")
    water = wait_for(lambda: (now := guest.screen()[100:])[..., 2].min() > 100 and [now], "water")
    wait_for(lambda: (guest.screen()[100:] != water[0]).any(), "the water to move")


def test_the_script_stops_it_and_the_burn_in_then_has_the_display(guest):
    configure(guest, {})
    refused = guest.run("kmspin burn-in --seconds=1")
    assert re.search(r"(?m)^run +fail .*another program", refused), refused
    assert not guest.run("/etc/init.d/kmspin stop; pidof kmspin")
    assert re.search(r"Virtual-1.*640x480", guest.run("kmspin displays"), re.DOTALL)
    selftest = guest.run("kmspin selftest --format=tap")
    assert re.search(r"(?m)^ok \d+ - pixels", selftest), selftest
    report = guest.run("kmspin burn-in --seconds=3 --set=display.max_fps=2 --format=tap")
    assert re.search(r"(?s)\nok 1 - run.*Virtual-1 640x480.*\nok 2 - pixels", report), report
    guest.run("cd /etc/init.d; sh kmspin start; /etc/init.d/kmspin start")
    pid_once_showing(guest)
    assert guest.run("ps | grep -c '[k]mspin run'") == "1\n"
    guest.run("kill -9 $(ps | awk '/[k]mspin supervise/ {print $1; exit}')")
    assert not guest.run("/etc/init.d/kmspin stop; pidof kmspin")
