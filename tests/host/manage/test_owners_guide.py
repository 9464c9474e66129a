"""Every example in docs/owners.md, taken from the guide itself and run as it says."""
import re
import shlex
import shutil
import subprocess
import textwrap

import numpy as np
import pytest
from PIL import Image

from models import cube, obj
from pictures import photo
from program import BUILD, ROOT, pixels

GUIDE = (ROOT / "docs/owners.md").read_text()
SECTIONS = dict(re.findall(r"(?ms)^## (.*?)\n(.*?)(?=^## |\Z)", GUIDE))
FONT = "/usr/share/fonts/truetype/dejavu/DejaVuSerif-Bold.ttf"


def examples(section):
    blocks = re.findall(r"(?m)(?:^    .*\n(?:\n(?=    ))?)+", SECTIONS[section])
    return [textwrap.dedent(block) for block in blocks]


def table(section):
    rows = [
        line.strip("| ").split(" | ")
        for line in SECTIONS[section].splitlines()
        if "| `" in line or " `." in line
    ]
    return [[cell.strip("`") for cell in row] for row in rows if len(row) > 1]


@pytest.fixture
def owner(kmspin):
    """The kmspin folder of a new card, with two photos."""
    kmspin.write(
        "kmspin/kmspin.conf", (ROOT / "data/kmspin.conf").read_text().replace("\n", "\r\n")
    )
    kmspin.save("kmspin/espresso.jpg", photo(300, 200))
    kmspin.save("kmspin/tea.jpg", photo(200, 300))
    return kmspin


def write_under(owner, heading, lines):
    path = owner.folder / "kmspin/kmspin.conf"
    assert f"\n{heading}\n" in path.read_text()
    owner.write(path, path.read_text().replace(f"\n{heading}\n", f"\n{heading}\n{lines}\n", 1))


def check(owner, *more):
    return owner.run_as_owner("check", "kmspin", *more).stdout


def frames(owner, *times):
    for time in times:
        owner.run_as_owner("render", "out.png", "kmspin", "--size=320x180", f"--time={time}")
        yield pixels(owner.folder / "out.png")


def test_no_example_is_without_a_test():
    assert {name: len(examples(name)) for name in SECTIONS if examples(name)} == {
        "Before the screen goes on the wall": 1,
        "Several shows": 1,
        "Showing a folder only at certain times": 3,
        "Opening hours": 1,
        "Trying it first": 1,
    }
    assert [len(table(name)) for name in ("Words and your brand", "Changing the look")] == [6, 11]


def test_the_lines_for_setup_conf(kmspin):
    text = (ROOT / "board/image/drive/setup.conf").read_text()
    for line in filter(None, examples("Before the screen goes on the wall")[0].splitlines()):
        text, count = re.subn(rf"(?m)^#{line.split()[0]} =.*$", line, text, count=1)
        assert count == 1
    kmspin.write("drive/setup.conf", text)
    (kmspin.folder / "run").mkdir()
    subprocess.run([BUILD / "kmspin-setup", "read", "drive", "run"], cwd=kmspin.folder, check=True)
    made = {path.name for path in (kmspin.folder / "run").iterdir()}
    assert {"remote", "sticks"} <= made and not (kmspin.folder / "run/problems").read_text()


@pytest.mark.parametrize("name", [row[0] for row in table("Words and your brand")])
def test_each_file_name_does_something(owner, name):
    owner.write("kmspin/tea.txt", "Tea")
    if "ttf" in name:
        owner.write("kmspin/espresso.txt", "Espresso")
    (before,) = frames(owner, 1)
    if "ttf" in name:
        shutil.copy(FONT, owner.folder / "kmspin")
    elif name.endswith(".txt"):
        owner.write(f"kmspin/{name}", "tea.jpg\r\n")
    else:
        owner.save(f"kmspin/{name}", Image.new("RGB", (40, 30), "orange"))
    assert check(owner) == "no problems found\n"
    assert not np.array_equal(*frames(owner, 1), before)


QR = re.search(r"write `(qr = .*?)` under `(.*?)`", GUIDE)


@pytest.mark.parametrize(
    "heading, line", [row[1:] for row in table("Changing the look")] + [(QR[2], QR[1])]
)
def test_each_setting_is_obeyed(owner, heading, line):
    owner.save("kmspin/later/a.jpg", photo(100, 100))
    owner.save("kmspin/tart.jpg", photo(300, 200).rotate(180))
    owner.write("kmspin/caption.txt", "Tea")
    if line.startswith("fit"):  # the row before it in the guide
        write_under(owner, "[scene]", "layout = full")
    before = list(frames(owner, 5, 13, 40))
    write_under(owner, heading, line)
    assert check(owner) == "no problems found\n"
    assert np.array_equal(list(frames(owner, 5, 13, 40)), before) == (line == "touch = off")


def test_several_shows(kmspin):
    first, second = re.findall(r"(?m)^  (.*?)/", examples("Several shows")[0])
    for number in range(4):
        kmspin.save(f"kmspin/{first}/{number}.jpg", photo(300, 200))
        kmspin.write(f"kmspin/{first}/{number}.txt", f"Landscape {number}")
    positions, _, _, triangles = cube()
    kmspin.write(f"kmspin/{second}/vase.obj", obj(positions, triangles, library="vase.mtl"))
    kmspin.write(f"kmspin/{second}/vase.mtl", "newmtl skin\nKd 1 0 0\n")
    kmspin.write(f"kmspin/{second}/vase.txt", "Vase")
    assert "left out" not in check(kmspin)
    red = [
        (frame[..., 0] > 2 * frame[..., 1] + 40).mean() > 0.05 for frame in frames(kmspin, 31, 58)
    ]
    assert red == [True, True]


def test_folders_at_certain_times_within_the_opening_hours(owner):
    for name, text in zip(
        ("breakfast", "lunch", "sale"), examples("Showing a folder only at certain times")
    ):
        owner.save(f"kmspin/{name}/a.jpg", photo(300, 200))
        owner.write(f"kmspin/{name}/kmspin.conf", text)
    heading, lines = examples("Opening hours")[0].split("\n", 1)
    write_under(owner, heading, lines)
    for date, playing, hours in (
        ("2027-02-27T10:30", ["breakfast"], "within"),
        ("2027-03-06T11:30", ["lunch"], "within"),
        ("2027-03-01T10:00", ["breakfast", "sale"], "within"),
        ("2027-03-14T10:00", ["sale"], "outside"),
        ("2027-03-15T15:00", [], "within"),
        ("2027-12-25T15:00", [], "outside"),
    ):
        said = check(owner, "--date", date)
        assert re.findall(r"kmspin/(\w+): .*playing now", said) == playing
        assert f"{hours} the opening hours" in said and "in Europe/Berlin" in said


@pytest.mark.parametrize("line", examples("Trying it first")[0].splitlines())
def test_trying_it_first(owner, line):
    write_under(owner, *examples("Opening hours")[0].split("\n", 1))
    write_under(owner, "[display]", "rotate = 90")
    words = shlex.split(line.replace("FOLDER", "kmspin"), comments=True)[1:]
    is_render = words[0] == "render"
    done = owner.run_as_owner(*words, *["--size=96x54"] * is_render)
    assert pixels(owner.folder / words[1]).std() > 10 if is_render else "no problems" in done.stdout
