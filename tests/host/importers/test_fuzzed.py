"""The real helper neither crashes nor hangs on a file that has been changed at random.

Each file costs the start of a process, so the deep search of our own parsers is left to
"make test-fuzz". That has stand-ins for the picture decoders and draws no SVG, so most of the files
here are pictures and SVGs. FUZZ_FILES raises the count.
"""
import itertools
import os
import random
import re
import subprocess

import numpy as np
import pytest

import test_3mf
import test_meshes
import test_model_formats as formats
import test_picture_formats as pictures
import test_svg
from animations import arm, swelling
from containers import heic_like, package_files, zipped
from materials import fully_mapped, layered
from models import Gltf, cube_gltf, gltf_text
from pictures import encoded, four_colours, photo
from program import ROOT

COUNT = int(os.environ.get("FUZZ_FILES", 40))
WORDS = [
    b"-1",
    b"0",
    b"4294967295",
    b"1e308",
    b"nan",
    b"\\\n",
    b"#",
    b"/",
    b"(",
    b"{",
    b"'",
    b"var(",
    b"..",
]


def mutated(data, chance):
    data = bytearray(data.encode() if isinstance(data, str) else data)
    for _ in range(chance.randint(1, 4)):
        at, way = chance.randrange(len(data)), chance.random()
        if way < 0.6:
            data[at] = chance.choice(b"\0\1\x80\xff\n -/0129e.")
        elif way < 0.85:
            data[at:at] = chance.choice(WORDS)
        else:
            data[at + 1 :] = data[chance.randrange(len(data)) :][: chance.randrange(400)]
    return bytes(data)


def mutated_xml(text, chance):
    """Only values and text change, so that it stays well formed and reaches what is ours."""

    def change(found):
        if chance.random() > 0.1:
            return found[0]
        value = re.sub(rb'[^ -~]|["<&]', b"", mutated(found[0], chance))
        return (chance.choice(WORDS) if chance.random() < 0.3 else value).decode()

    return re.sub(r'(?<==")(?!http|1.0")[^"]+|(?<=>)[^<]+', change, text)


def mutated_json(value, chance):
    if chance.random() < 0.025:
        return chance.choice(
            [None, -1, 0, 1, 2, 3, 5126, 2**31, 2**53, 1e300, 0.5, "", [], {}, [0]]
        )
    if isinstance(value, dict):
        return {key: mutated_json(inner, chance) for key, inner in value.items()}
    return [mutated_json(inner, chance) for inner in value] if isinstance(value, list) else value


def gltf_files(kmspin, chance):
    seeds = [formats.sparse(), formats.skinned(), formats.morphed(), formats.interleaved()]
    seeds += [
        formats.transformed(),
        cube_gltf(photo(4, 4)),
        arm(3),
        swelling(),
        fully_mapped(),
        layered(),
    ]
    for _ in range(COUNT):
        gltf, broken = chance.choice(seeds), Gltf()
        broken.update({key: mutated_json(value, chance) for key, value in gltf.items()})
        broken.data = gltf.data
        yield {"a.gltf": gltf_text(broken)}


def changed_bytes(kind, more=()):
    seeds = [data for name, data in formats.PLAIN.items() if name.lower().endswith(kind)] + list(
        more
    )
    return lambda kmspin, chance: (
        {f"a.{kind}": mutated(chance.choice(seeds), chance)} for _ in range(COUNT)
    )


def mtl_files(kmspin, chance):
    for _ in range(COUNT):
        library = "newmtl a\n" + "\n".join(chance.sample(list(test_meshes.MAPPED), 4))
        yield {
            "a.obj": test_meshes.TEXTURED,
            "m.mtl": mutated(library, chance),
            "t.png": test_svg.PNG,
        }


def polygon_files(kmspin, chance):
    for _ in range(COUNT):
        corners = " ".join(str(chance.randint(1, 25)) for _ in range(chance.randint(4, 60)))
        yield {"a.obj": "".join(f"v {x} {y} 0\n" for x, y in np.ndindex(5, 5)) + f"f {corners}\n"}


def package_3mf_files(kmspin, chance):
    for _ in range(COUNT):
        resources = chance.choice(list(test_3mf.COLOURED.values()))[0] + test_3mf.holder(2, 1)
        build = mutated_xml('<item objectid="2" transform="1 0 0 0 1 0 0 0 1 0 0 0"/>', chance)
        yield {
            "a.3mf": zipped(package_files(mutated_xml(resources, chance), build, test_3mf.PICTURE))
        }


def svg_files(kmspin, chance):
    css = "<style>:root{--a:red} g .b,#c{fill:var(--a,blue);font:9px A} @media x{a{b:c}}</style>"
    pieces = [
        *test_svg.NAMED.values(),
        *test_svg.DRAWN_OR_NAMED.values(),
        test_svg.image(test_svg.PNG),
    ]
    for _ in range(COUNT):
        body = css + '<g><text class="b" y="9">a</text></g>' + "".join(chance.sample(pieces, 4))
        yield {
            "a.svg": mutated_xml(
                test_svg.svg(body, 'viewBox="0 0 99 99" style="background:red"'), chance
            )
        }


def zip_files(kmspin, chance):
    seed = zipped(
        {
            "a/b.png": test_svg.PNG,
            "a/b.txt": "Hi",
            "c.zip": zipped({"d/../e.png": test_svg.PNG}, 0),
        },
        0,
    )
    for _ in range(COUNT):
        yield {"a.zip": seed[:-250] + mutated(seed[-250:], chance)}


def picture_files(kmspin, chance):
    name = kmspin.save("in.png", four_colours())
    subprocess.run(
        ["heif-enc", "-o", "in.heic", name], cwd=kmspin.folder, check=True, capture_output=True
    )
    heic = heic_like((kmspin.folder / "in.heic").read_bytes(), shared_map=b"urn:gain")
    seeds = [
        heic,
        *pictures.TIFFS.values(),
        *(encoded(photo(9, 9), kind) for kind in ("gif", "tga", "jpeg")),
    ]
    for _ in range(COUNT):
        seed = chance.choice(seeds[:1] + seeds[-3:] if chance.random() < 0.5 else seeds)
        kept = max(len(seed) - 200, 0) if seed.startswith(b"II") else 0  # a TIFF's fields come last
        yield {"a.picture": seed[:kept] + mutated(seed[kept:], chance)}


PLY_SEEDS = [
    test_meshes.ply(case[0], code)
    for case in test_meshes.PLY.values()
    for code in test_meshes.ENCODINGS
]
OTHER_MAKERS = [
    changed_bytes("glb"),
    changed_bytes("obj", test_meshes.PLAIN_OBJ.values()),
    changed_bytes("stl", [case[0] for case in test_meshes.STL.values()]),
    changed_bytes("ply", PLY_SEEDS),
    mtl_files,
    polygon_files,
    package_3mf_files,
    zip_files,
]


def other_files(kmspin, chance):
    for make in OTHER_MAKERS:
        yield from itertools.islice(make(kmspin, chance), COUNT // len(OTHER_MAKERS))


MAKERS = {"pictures": picture_files, "svg": svg_files, "gltf": gltf_files, "others": other_files}


@pytest.mark.random
@pytest.mark.parametrize("kind", MAKERS)
def test_fuzzed_files_never_crash_the_helper(kmspin, kind):
    for number, files in enumerate(MAKERS[kind](kmspin, random.Random(kind))):
        for name, data in files.items():
            kmspin.write(f"fuzz/{number}/{name}", data)
    kmspin.write("fuzz/empty.png", "")
    # Only whole stacks, which are slow, let leaks.supp tell cairo's leak from one of ours.
    kmspin.replace_helper(
        '$real "$@"; status=$?\n'
        'again="env ASAN_OPTIONS=$ASAN_OPTIONS:fast_unwind_on_malloc=0 $real"\n'
        '[ $status != 99 ] || { $again "$@" >/dev/null; status=$?; }\n'
        'case $status in 0 | 1 | 75) ;; *) echo "$subject $status" >>crashes ;; esac; exit $status'
    )
    said = kmspin.problems("fuzz", timeout=30 * COUNT)
    crashes = kmspin.folder / "crashes"
    assert not crashes.exists(), crashes.read_text()
    assert "within the limit" not in said
    assert len(list(kmspin.cache.glob("*.flat"))) > 2, "no changed file got as far as being shown"


def test_each_coverage_guided_target_has_seeds_and_a_dictionary(monkeypatch, tmp_path):
    """The seeds borrow from these tests, and "make test-fuzz" runs only before a release."""
    monkeypatch.syspath_prepend(ROOT / "tests/fuzz")
    from seeds import TARGETS

    in_harness = re.findall(r'{"([\w-]+)", fuzz_', (ROOT / "tests/fuzz/main.c").read_text())
    assert sorted(TARGETS) == sorted(in_harness)
    for make_seeds, sources in TARGETS.values():
        assert list(make_seeds(tmp_path)) and list((ROOT / "src").glob(sources))
