"""The owner's own environment: Radiance files, good and bad."""
import os
import random
import re

import numpy as np
import pytest

from environments import hdr, three_walls
from models import cube_gltf, glb

GOOD = hdr(three_walls)


def render(kmspin, environment):
    model = kmspin.write("a.glb", glb(cube_gltf(pbrMetallicRoughness={"roughnessFactor": 0.6})))
    return kmspin.render({"light.environment": environment}, model)


@pytest.mark.parametrize(
    "content",
    [
        hdr(three_walls, packed=False),
        hdr(three_walls, height=700),
        GOOD.replace(b"#?RADIANCE\n", b"#?RGBE\r\n# A comment\r\nGAMMA=1\r\n"),
    ],
    ids=["plain rows", "large", "another header"],
)
def test_one_environment_saved_in_other_ways_lights_alike(kmspin, content):
    expected = render(kmspin, kmspin.write("good.hdr", GOOD))
    assert np.abs(render(kmspin, kmspin.write("My Gallery.HDR", content)) - expected).max() <= 4
    assert np.abs(render(kmspin, "studio") - expected).max() > 50


def test_an_environment_that_is_replaced_is_not_hidden_by_the_cache(kmspin):
    red, blue = (render(kmspin, kmspin.write("a.hdr", hdr(c))) for c in ((1, 0, 0), (0, 0, 1)))
    assert red[120, 160].argmax() == 0 and blue[120, 160].argmax() == 2


@pytest.mark.parametrize(
    "content, words",
    [
        (None, "No such file"),
        (b"", "empty|not a Radiance"),
        (b"\x89PNG\r\n", "not a Radiance picture"),
        (GOOD[:-99], "cut short"),
        (GOOD.replace(b"rgbe", b"xyze"), "not RGB"),
        (GOOD.replace(b"-Y 64 +X 128", b"-Y 30000 +X 30000"), "150 megapixels"),
    ],
    ids=["missing", "empty", "png", "short", "xyz", "huge"],
)
def test_a_broken_environment_is_named_and_the_studio_lights_the_model(kmspin, content, words):
    if content is not None:
        kmspin.write("bad.hdr", content)
    assert (render(kmspin, "bad.hdr") == render(kmspin, "studio")).all()
    said = kmspin.run("check", "a.glb", "--set=light.environment=bad.hdr", status=1).stderr
    assert "bad.hdr" in said and re.search(words, said)


def test_fuzzed_environments_never_crash_the_reader(kmspin):
    chance = random.Random(1)
    count = int(os.environ.get("FUZZ_FILES", 40)) // 4
    for number in range(count):
        data = bytearray(hdr(three_walls, height=8, packed=number % 4 > 0))
        for _ in range(chance.randint(1, 4)):
            data[chance.randrange(len(data))] = chance.choice(b"\0\2\x80\x81\xff\n -9")
        kmspin.write(f"fuzz/{number}/environment.hdr", data)
        kmspin.write(f"fuzz/{number}/kmspin.conf", "light.environment = environment.hdr")
        kmspin.write(f"fuzz/{number}/a.glb", glb(cube_gltf()))
    done = kmspin.run("check", "fuzz", status=1, timeout=30 * count)
    assert "environment.hdr" in done.stderr
    assert not re.search("decoder (stopped|failed)|Sanitizer|runtime error", done.stderr)
