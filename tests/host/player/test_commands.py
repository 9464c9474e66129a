"""Exit statuses, messages and what is left on disk."""
import os
import re
import stat
import subprocess

import numpy as np
import pytest
from PIL import Image

from program import BUILD, ROOT, pixels
from reference import ramp_picture

NO_DEVICE = "--set=display.device=no-such-card"


def test_help_and_version_go_to_standard_output(kmspin):
    assert re.fullmatch(r"kmspin \d+\.\d+\.\d+\n", kmspin.run("--version").stdout)
    text = kmspin.run("render", "--help").stdout
    assert all(word in text for word in ("run", "render", "check", "displays", "--set"))


@pytest.mark.parametrize(
    "arguments, words",
    [
        (["rendr"], "neither a command nor a file"),
        (["render"], "needs OUT.png"),
        (["render", "a.png", "b", "c"], 'does not take "c"'),
        (["render", "a.png", "--size", "0x5"], "--size"),
        (["render", "a.png", "--size", "5"], "--size"),
        (["render", "a.png", "--time", "nan"], "--time"),
        (["bench", "--seconds", "9"], "does not take --seconds"),
        (["render", "a.png", "--frames", "3"], "does not take --frames"),
        (["--frames", "0"], "--frames"),
        (["--bogus"], "unknown option --bogus"),
        (["--set"], "needs a value"),
        (["--set", "object.spin"], "section.key=value"),
        (["--set", "camera.fov=0"], "from 1 to 170"),
        (["displays", "--set", "object.spn=1"], "nearest is object.spin"),
        (["-c", "gone.conf"], "gone.conf"),
        (["check", "-c", "."], "a folder"),
    ],
)
def test_bad_usage_exits_2_and_says_why(kmspin, arguments, words):
    done = kmspin.run(*arguments, status=2)
    assert words in done.stderr and not done.stdout


def test_render_is_silent_and_1280x720_by_default(kmspin):
    done = kmspin.run("render", "out.png")
    assert (done.stdout, done.stderr) == ("", "")
    assert pixels(kmspin.folder / "out.png").shape == (720, 1280, 3)


def test_a_file_from_notepad_renders_like_the_clean_settings(kmspin):
    kmspin.save("card/my logo.png", ramp_picture())
    kmspin.write(
        "card/k.conf",
        '\ufeff[Object]\r\n  Texture = "my logo.png"\r\n  YAW = 7,5 ; x\r\n'
        "  pitch = 50\r\n[light]\r\nColour = #FF8040 # warm\r\nposition = 1, 2, 3",
    )
    clean = {
        "object.texture": "card/my logo.png",
        "object.yaw": 7.5,
        "object.pitch": 10,
        "light.color": "#ff8040",
        "light.position": "1 2 3",
    }
    assert np.array_equal(
        kmspin.render({"object.pitch": 10}, "-c", "card/k.conf"), kmspin.render(clean)
    )


def test_mistakes_in_the_file_stop_check_and_render_but_not_run(kmspin):
    kmspin.write("k.conf", "[camera]\nfov = nan\n[object]\ntexture = gone.png\nspn = 1\n")
    said = kmspin.run("check", "-c", "k.conf", status=2).stderr
    assert "k.conf:2:" in said and "k.conf:5:" in said and "gone.png" in said
    kmspin.run("render", "out.png", "-c", "k.conf", status=2)
    assert not (kmspin.folder / "out.png").exists()
    said = kmspin.run("-c", "k.conf", "--no-wait", NO_DEVICE, status=1).stderr
    assert "k.conf:2:" in said and "no-such-card" in said


def test_with_no_display_frames_and_displays_exit_1(kmspin):
    assert "no-such-card" in kmspin.run("--frames", "1", NO_DEVICE, status=1).stderr
    assert '"cards": [' in kmspin.run("displays", "--json", NO_DEVICE, status=1).stdout


def test_run_exits_on_a_bad_picture_that_was_just_typed(kmspin):
    assert "gone.png" in kmspin.run("gone.png", NO_DEVICE, status=1).stderr


def test_render_never_writes_over_its_input(kmspin):
    kmspin.save("logo.png", ramp_picture())
    before = (kmspin.folder / "logo.png").read_bytes()
    kmspin.run("render", "logo.png", "./logo.png", status=2)
    assert (kmspin.folder / "logo.png").read_bytes() == before


@pytest.mark.parametrize(
    "arguments, advice",
    [
        (["render", "latte.jpg"], "render preview.png latte.jpg"),
        (["render", "latte.jpg", "cake.png"], "render preview.png latte.jpg"),
        (["render", "link.png"], "render preview.png link.png"),
        (["render", "my shop", "out.gif"], 'render out.gif "my shop"'),
        (["screenshot", "latte.jpg"], "screenshot screen.png"),
        (["screenshot", "my shop/a.webp"], "screenshot screen.png"),
    ],
)
def test_a_file_of_another_format_is_never_replaced(kmspin, arguments, advice):
    names = ("latte.jpg", "cake.png", "my shop/a.webp")
    files = [kmspin.folder / kmspin.save(name, ramp_picture()) for name in names]
    (kmspin.folder / "link.png").symlink_to("latte.jpg")
    before = [file.read_bytes() for file in files]
    said = kmspin.run(*arguments, status=2).stderr
    assert "the first name is the file to write" in said and said.endswith(f"kmspin {advice}\n")
    assert [file.read_bytes() for file in files] == before


def test_render_writes_to_any_new_name_and_to_standard_output(kmspin):
    kmspin.run("render", "frame", "--size=8x8")
    assert pixels(kmspin.folder / "frame").shape == (8, 8, 3)
    command = [BUILD / "kmspin", "render", "/dev/stdout", "--size=8x8", "-c", "/dev/null"]
    piped = subprocess.check_output(command, env=kmspin.env)
    with open(kmspin.folder / "redirected", "wb") as file:
        subprocess.run(command, stdout=file, env=kmspin.env, check=True)
    assert piped.startswith(b"\x89PNG") and (kmspin.folder / "redirected").read_bytes() == piped


def test_render_writes_through_a_link_and_keeps_permissions(kmspin):
    target = kmspin.folder / kmspin.write("target.png", "old")
    target.chmod(0o640)
    (kmspin.folder / "link.png").symlink_to(target)
    kmspin.run("render", "link.png", "--size=8x8")
    assert pixels(target).shape == (8, 8, 3) and stat.S_IMODE(target.stat().st_mode) == 0o640
    assert "no/out.png" in kmspin.run("render", "no/out.png", "--size=8x8", status=1).stderr


def test_a_file_name_cannot_forge_a_log_line(kmspin):
    said = kmspin.run("check", os.fsdecode(b"%s%n\nkmspin: \x1b[2J\xff.png"), status=1).stderr
    assert said.count("\n") == 1 and "%s%n?kmspin: ?[2J?.png" in said


@pytest.mark.parametrize(
    "kind, path",
    [
        ("markdown", "docs/settings.md"),
        ("conf", "data/kmspin.conf"),
        ("scdoc", "data/kmspin.conf.5.scd"),
    ],
)
def test_the_reference_is_current(kind, path):
    made = subprocess.check_output([BUILD / "settings-doc", kind], text=True)
    assert made == (ROOT / path).read_text(), "run 'make docs'"


def test_the_example_file_with_every_line_uncommented_changes_nothing(kmspin):
    example = (ROOT / "data/kmspin.conf").read_text()
    kmspin.write("all/k.conf", re.sub(r"(?m)^#(\w)", r"\1", example))
    assert np.array_equal(kmspin.render({}, "-c", "all/k.conf"), kmspin.render())


def test_poster_says_why_it_shows_none(kmspin):
    said = kmspin.run("poster", "--set=display.device=/dev/dri/absent", status=1).stderr
    assert "no poster: cannot open /dev/dri/absent" in said


def test_render_goes_to_a_file_and_writes_into_a_descriptor_that_has_no_name(kmspin):
    kmspin.save("card/a.png", Image.new("RGB", (32, 18), "red"))
    kmspin.save("card/past/b.png", Image.new("RGB", (32, 18), "blue"))
    kmspin.write("card/past/kmspin.conf", "schedule.until = 2020-01-01")
    with open(os.memfd_create("frame"), "rb") as frame:
        arguments = [f"/dev/fd/{frame.fileno()}", "card", "--size=32x18", "--goto=b.png"]
        kmspin.run("render", *arguments, pass_fds=[frame.fileno()])
        assert Image.open(frame).getpixel((16, 9)) == (0, 0, 255)
    assert "nothing called" in kmspin.run("render", "x.png", "card", "--goto=c", status=1).stderr
    assert "one frame" in kmspin.run("render", "x.gif", "card", "--goto=a.png", status=2).stderr
