"""The owner's content, hours and visitors, on the running service."""
import contextlib
import shutil
import time

import numpy as np
import pytest
from PIL import Image

from clips import encode, number_in, numbered
from frames import FONTS
from guest import CHEAP_SPIN, same_picture
from models import bumpy_ball, cube_gltf, glb, mesh_gltf
from pictures import encoded, photo
from program import wait_for

STILL = {"object.spin": 0}
SIZE = (640, 480)


def plain(colour):
    return Image.new("RGB", (200, 200), colour)


def test_a_clip_plays_inside_the_services_sandbox(service, kmspin):
    encode(kmspin.folder / "card/a.mp4", numbered([5, 25], 160, 120), fps=1)
    service.copy_in(kmspin.folder / "card", "/srv/kmspin")
    for number in (25, 5):
        wait_for(lambda: number_in(service.screen()) == number, f"frame {number}", 120)
    assert service.status()["problems"] == []


def test_a_shader_has_its_trial_and_plays_inside_the_services_sandbox(service, kmspin):
    kmspin.write("card/a.frag", "void mainImage(out vec4 c, in vec2 p) { c = vec4(0, 1, 0, 1); }")
    service.copy_in(kmspin.folder / "card", "/srv/kmspin")
    wait_for(lambda: (service.screen()[200:] == (0, 255, 0)).all(), "the shader", 120)
    assert service.status()["problems"] == []
    assert service.run("find /var/cache/kmspin -name '*.shader'")


def test_copied_content_appears_with_no_restart_or_black_frame_and_a_broken_copy_does_not(
    service, kmspin
):
    pid = service.status()["pid"]
    service.configure(STILL)
    kmspin.save("card/a.jpg", photo(400, 300))
    kmspin.write("card/caption.txt", "Fish & <b>chips</b>")
    shutil.copy(f"{FONTS}/DejaVuSans.ttf", kmspin.folder / "card")  # the host's default may differ
    expected = kmspin.render(STILL, "card", size=SIZE)
    service.copy_in(kmspin.folder / "card", "/srv/kmspin")

    def has_changed():
        screen = service.screen()
        assert screen[0, 0].any() and np.ptp(screen) > 100
        return same_picture(screen, expected)

    wait_for(has_changed, "the new picture")

    kmspin.write("card/a.jpg", encoded(photo(900, 900), "jpeg")[:4000])
    service.copy_in(kmspin.folder / "card", "/srv/kmspin")
    wait_for(
        lambda: "a.jpg: the file is cut short" in str(service.status()["problems"]), "a problem"
    )
    service.wait_for_picture(expected)
    assert "cut short" in service.run("journalctl -u kmspin -p err")

    kmspin.save("card/a.jpg", plain("green"))
    service.copy_in(kmspin.folder / "card", "/srv/kmspin")
    service.wait_for_picture(kmspin.render(STILL, "card", size=SIZE))
    assert (service.status()["pid"], service.status()["problems"]) == (pid, [])


def test_content_on_a_disk_that_is_mounted_later_appears(service, kmspin):
    service.configure({**STILL, "content.path": "/media/stick"})
    service.run("mkdir -p /media/stick; kmspin reload", status=1)
    kmspin.save("card/a.png", plain("orange"))
    service.copy_in(kmspin.folder / "card", "/opt/stick")
    service.run("mount --bind /opt/stick /media/stick")
    service.wait_for_picture(kmspin.render(STILL, "card", size=SIZE))
    service.run("umount /media/stick")


def test_a_playlist_moves_on_by_itself_and_next_skips(service, kmspin):
    service.configure({**STILL, "content.seconds": 3000})
    for name, colour in (("1", "red"), ("2", "blue"), ("3", "yellow")):
        kmspin.save(f"card/{name}/a.png", plain(colour))
    kmspin.write("card/2/kmspin.conf", "content.seconds = 4\nscene.background = #402000")
    service.copy_in(kmspin.folder / "card", "/srv/kmspin")
    service.wait_for_picture(kmspin.render(STILL, "card/1", size=SIZE))
    expected = [kmspin.render(STILL, f"card/{name}", size=SIZE) for name in "23"]
    service.run("kmspin next")
    for picture in expected:
        service.wait_for_picture(picture)
    assert service.status()["content"]["item"] == 3


def test_content_that_the_gpu_cannot_take_costs_neither_the_mode_nor_the_context(service, kmspin):
    service.configure({**STILL, "content.seconds": 3000})
    kmspin.write("card/1/big.glb", glb(mesh_gltf(*bumpy_ball(30))))
    kmspin.save("card/2/a.png", plain("red"))
    kmspin.write("card/3/masked.glb", glb(cube_gltf(photo(8, 8), alphaMode="MASK")))
    kmspin.write("card/4/fine.glb", glb(cube_gltf(photo(8, 8))))
    service.copy_in(kmspin.folder / "card", "/srv/kmspin")
    jagged = {**STILL, "display.antialias": "off"}
    with service.meddling("small-buffers no-masks no-edges"):
        service.wait_for_picture(kmspin.render(jagged, "card/2", size=SIZE), below=120)
        service.run("kmspin next")
        service.wait_for_picture(kmspin.render(jagged, "card/4", size=SIZE), below=120)
        status = service.status()
    assert status["recoveries"] == 0 and status["displays"][0]["width"] == 640
    assert "big.glb: the GPU cannot hold it" in str(status["problems"])
    assert "masked.glb: the GL driver refuses the pbr shader" in str(status["problems"])


def test_with_a_late_graphics_device_a_model_is_imported_once_and_the_first_frame_is_whole(
    service, kmspin
):
    kmspin.write("card/m.glb", glb(cube_gltf(photo(8, 8))))
    kmspin.write("card/caption.txt", "Vase")
    service.copy_in(kmspin.folder / "card", "/opt/late")
    service.run("systemctl stop kmspin")
    bind = service.unbind()
    try:
        env = "LD_PRELOAD=meddle.so MEDDLE=hardware CACHE_DIRECTORY=/dev/null/none"
        service.start_by_hand({**STILL, "display.antialias": "off"}, "/opt/late", "-v", env=env)
        service.wait_for_state("waiting")
        time.sleep(3)
    finally:
        service.run(bind)
    is_loading = service.wait_for_state("showing")["loading"]
    log = service.run("cat /tmp/log")
    assert service.stop_by_hand() == 0 and not is_loading
    service.restore_connector_names("kmspin")
    assert log.count("importing /opt/late/m.glb") == 1 and "importing the caption" in log


@contextlib.contextmanager
def cache_on_its_own_disk(service, megabytes, first=":"):
    service.run(
        f"systemctl stop kmspin; mount -t tmpfs -o size={megabytes}M none /var/cache/kmspin; "
        f"chown kmspin: /var/cache/kmspin; {first}; systemctl start kmspin"
    )
    try:
        yield
    finally:
        service.run("systemctl stop kmspin; umount /var/cache/kmspin")


@pytest.mark.release
def test_a_full_cache_disk_costs_nothing_but_time(service, kmspin):
    service.configure(STILL)
    kmspin.save("card/a.png", plain("purple"))
    service.copy_in(kmspin.folder / "card", "/srv/kmspin")
    with cache_on_its_own_disk(service, 4, "cat /dev/zero >/var/cache/kmspin/filler"):
        service.wait_for_picture(kmspin.render(STILL, "card", size=SIZE))
        assert "NRestarts=0" in service.run("systemctl show kmspin")
        assert service.status()["problems"] == []


@pytest.mark.release
def test_a_cache_partition_is_used_nearly_whole(service, kmspin):
    for number in range(8):
        kmspin.save(f"card/{number}.png", Image.new("RGB", (512, 512)))
    service.copy_in(kmspin.folder / "card", "/opt/many")
    with cache_on_its_own_disk(service, 10):
        service.run("CACHE_DIRECTORY=/var/cache/kmspin kmspin check --set object.size=1 /opt/many")
        assert 70 <= int(service.run("df --output=pcent /var/cache/kmspin").split()[1][:-1]) <= 97


def signal_is(service, state):
    wait_for(lambda: service.run("cat /sys/class/drm/card*-Virtual-1/dpms").strip() == state, state)


@pytest.mark.usefixtures("with_the_date_put_back")
def test_outside_the_hours_the_signal_is_off_and_clock_steps_and_overrides_are_followed(service):
    service.set_date("2027-07-05 15:59:00")
    service.configure(
        {"schedule.daily": "9am-6pm", "schedule.timezone": "europe/berlin", **CHEAP_SPIN}
    )
    service.run("kmspin reload; date -u -s '2027-07-05 15:59:57'")
    service.wait_for_state("off", "outside the opening hours")
    signal_is(service, "Off")
    (wakes, _), started = service.activity(), time.monotonic()
    time.sleep(4)
    assert service.activity()[0] - wakes <= (time.monotonic() - started) / 3 + 8
    service.run("kmspin display on")
    signal_is(service, "On")
    service.run("kmspin display auto")
    signal_is(service, "Off")
    service.run("date -u -s '2027-07-06 07:30:00'")
    signal_is(service, "On")
    service.wait_for_spin()


def test_a_restart_outside_the_hours_leaves_the_screen_dark_and_a_stop_does_not(service):
    service.configure({"schedule.daily": "off", **CHEAP_SPIN})
    service.wait_for_state("off")
    signal_is(service, "Off")
    seen = service.run(
        "(systemctl restart kmspin; sleep 2; touch /tmp/restarted) & "
        "until rm /tmp/restarted 2>&-; do cat /sys/class/drm/card*-Virtual-1/dpms; done | uniq"
    )
    assert seen == "Off\n" and service.wait_for_state("off")["recoveries"] == 0
    service.run("systemctl kill -s KILL kmspin")
    wait_for(lambda: service.status().get("recoveries"), "a crash still to count as one")
    service.wait_for_state("off")
    assert "Cannot store more" not in service.run("journalctl -u kmspin")
    service.run("systemctl stop kmspin")
    signal_is(service, "On")
    service.wait_for_console()


@pytest.mark.usefixtures("with_the_date_put_back")
def test_an_rtc_does_not_vouch_for_a_clock_that_disagrees_with_it(service):
    service.configure({"schedule.daily": "off", **CHEAP_SPIN})
    service.run("date -s '-3 days' && systemctl restart kmspin")
    assert "no RTC agrees" in service.wait_for_state("showing")["schedule"]
    service.run("date -s '+3 days'")
    service.wait_for_state("off")


def test_with_a_clock_that_cannot_be_trusted_the_screen_stays_on(service):
    service.configure({"schedule.daily": "off", **CHEAP_SPIN})
    service.run("mount -t tmpfs none /sys/class/rtc && systemctl restart kmspin")
    try:
        assert "cannot be trusted" in service.wait_for_state("showing")["schedule"]
    finally:
        service.run("umount /sys/class/rtc && systemctl restart kmspin")
    service.wait_for_state("off")
    service.configure({})


def test_a_drag_on_a_panel_that_was_just_plugged_in_turns_the_cube_for_a_while(service, kmspin):
    turned = {**STILL, "display.rotate": 90, "object.yaw": 0, "object.pitch": 0}
    service.configure({**turned, "display.quality": "full"})
    at_rest = kmspin.render(turned, size=SIZE)
    service.wait_for_picture(at_rest)
    # Down the panel is to the viewer's right. A quarter of its height is 45 degrees.
    with service.touching(500, 300, 500, 550):
        service.wait_for_picture(kmspin.render({**turned, "object.yaw": 45}, size=SIZE))
    service.wait_for_picture(at_rest)


def test_the_page_changes_the_picture_from_its_sandbox_once_it_has_a_password(service, kmspin):
    service.configure({"display.max_fps": 1})
    service.install("kmspin-remote")
    assert service.run("stat -c %a /etc/kmspin-remote.conf") == "600\n"
    assert "nothing listens" in wait_for(
        lambda: service.run("journalctl -u kmspin-remote -o cat | grep listens; true"), "its word"
    )
    assert service.try_run("curl -k https://127.0.0.1")[0] == 7
    service.open_page()
    kmspin.save("card/a.png", plain("red"))
    shutil.copy(kmspin.folder / "card/a.png", service.share)
    service.ask_page("settings", "-X PATCH -d '{\"object.spin\": 0}'")
    service.ask_page("files/a.png", "-T /mnt/a.png")
    service.wait_for_picture(kmspin.render(STILL, "card", size=SIZE))
    assert service.ask_page("thumbnails/a.png", "| head -c 4") == "RIFF"
    assert service.ask_page("preview/a.png", "| head -c 4") == "RIFF"
    assert service.run("curl -s -w %{redirect_url} http://127.0.0.1") == "https://127.0.0.1/"

    # In the sandbox, the content, the settings and the state are three mounts.
    service.ask_page("content.zip", "-o /tmp/kmspin.zip")
    service.ask_page("files/a.png", "-X DELETE")
    service.ask_page("settings", "-X PATCH -d '{\"object.spin\": 20}'")
    service.run("test -e /srv/kmspin/.kmspin-history/trash/1/a.png")
    service.ask_page("restore", "-X POST -T /tmp/kmspin.zip")
    service.wait_for_picture(kmspin.render(STILL, "card", size=SIZE))
    encode(service.share / "b.mp4", numbered([5, 25]))
    service.ask_page("files/b.mp4", "-T /mnt/b.mp4")
    thumbnail = service.ask_page("thumbnails/b.mp4", "| head -c 4")
    service.run("dpkg --purge kmspin-remote && test -e /srv/kmspin/a.png")
    service.run("test ! -e /etc/kmspin-remote.conf")
    assert thumbnail == "RIFF"
