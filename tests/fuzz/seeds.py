"""Each fuzz target's first inputs, and the source files whose strings make up its dictionary."""
import json
import random
import re
import struct
import subprocess

import test_3mf
import test_meshes
import test_model_formats as formats
import test_svg
from animations import animate, arm, block, swelling
from containers import box, package_files, pdf, zipped
from environments import hdr, three_walls
from materials import LAYERS, fully_mapped, with_sun
from models import cube_gltf, glb, gltf_text
from pictures import photo
from program import ROOT
from test_fuzzed import mutated_json

# The harness makes a picture up from any bytes.
PICTURE = b"\x89PNG\r\n\x1a\n"
SCHEDULE = (
    "[schedule]\ntimezone = Europe/Berlin\nhours = 9:00-12:00, 22:00-02:00\nsun = off\n"
    "mon-fri = 7am to 5pm\nfrom = 2027-01-01\nuntil = 1 Dec 2027\n2027-12-24..2027-12-26 = off\n"
)


def as_bytes(data):
    return data.encode() if isinstance(data, str) else bytes(data)


def joined(files):
    """Several files as one input, in the form that imports.c reads."""
    return b"\n@@@@".join(as_bytes(name) + b"\n" + as_bytes(data) for name, data in files.items())


def models(ending, more=()):
    """With a three-letter ending, the name takes 8 bytes, which keeps 32-bit words aligned."""
    plain = [data for name, data in formats.PLAIN.items() if name.lower().endswith(ending)]
    return [joined({f"one{ending}": data}) for data in [*plain, *more]]


def obj_seeds(scratch):
    grid = "".join(f"v {x} {y} 0 1 0 0\n" for x in range(3) for y in range(3))
    polygon = f"{grid}#MRGB ffdc1e1effdc1e1e\nf 1 7 8 5 6 3\n"
    shiny = "Ks 1 1 1\nNs 9\nPr 0.5\nPm 1\nillum 2\nbump -bm 2 t.png\nmap_Pr t.png\nnorm t.png"
    return models(".obj", [polygon, *test_meshes.PLAIN_OBJ.values()]) + [
        joined({"a.obj": test_meshes.TEXTURED, "m.mtl": f"newmtl a\n{lines}\n", "t.png": PICTURE})
        for lines in [shiny, *test_meshes.MAPPED]
    ]


def ply_seeds(scratch):
    cases = [case[0] for case in test_meshes.PLY.values()]
    return models(".ply", [test_meshes.ply(c, e) for c in cases for e in test_meshes.ENCODINGS])


def stl_seeds(scratch):
    return models(".stl", [case[0] for case in test_meshes.STL.values()])


def scenes():
    glossy = {"diffuseTexture": {"index": 0}, "specularGlossinessTexture": {"index": 0}}
    return [
        *(make() for make in (formats.sparse, formats.skinned, formats.morphed, swelling)),
        *(make() for make in (formats.interleaved, formats.transformed, formats.quantized)),
        arm(3),
        animate(block(), 0, "scale", [0, 2], 6 * [[1, 2, 1]], "CUBICSPLINE"),
        with_sun(fully_mapped(rows=2, **LAYERS, alphaMode="MASK")),
        cube_gltf(photo(2, 2), extensions={"KHR_materials_pbrSpecularGlossiness": glossy}),
    ]


def gltf_seeds(scratch):
    """libFuzzer seldom changes a JSON value's type, so each run brings new seeds that do."""
    texts = [gltf_text(scene) for scene in scenes()]
    mutants = [json.dumps(mutated_json(json.loads(text), random)) for text in 20 * texts]
    return models(".gltf", texts + mutants)


def glb_seeds(scratch):
    packed = []
    for flag in ("-c", "-cc"):
        (scratch / "a.glb").write_bytes(glb(arm(3)))
        subprocess.run(["gltfpack", "-i", "a.glb", "-o", "b.glb", flag], cwd=scratch, check=True)
        packed.append((scratch / "b.glb").read_bytes())
    apart = {"a.gltf": gltf_text(cube_gltf("T%20t.png"), "a.bin"), "a.bin": cube_gltf().data}
    return [
        *models(".glb", [*map(glb, scenes()), *packed]),
        joined({**apart, "textures/t_t.png": PICTURE}),
    ]


def package_3mf_seeds(scratch):
    build = '<item objectid="2" transform="1 0 0 0 1 0 0 0 1 0 0 0"/>'
    pictures = dict.fromkeys(test_3mf.PICTURE, PICTURE)
    return [
        joined(package_files(case[0] + test_3mf.holder(2, 1), build, pictures))
        for case in test_3mf.COLOURED.values()
    ]


FOLDERS = [
    {
        "a/2 café.png": PICTURE,
        "a/10.png": PICTURE + b"..",
        "a/front.png": PICTURE + b".",
        "a/10.txt": "\ufeffEspresso \r\n 2,50 €\n",
        "a/caption.txt": "Menu",
        "a/kmspin-order.txt": "10.png\nmissing.png\n",
        "a/kmspin.conf": "[scene]\nlogo = ../mark.svg\n" + SCHEDULE,
        "mark.svg": "<svg/>",
        "menu.pdf": "%PDF-1.4",
    },
    {
        "a.obj": test_meshes.TEXTURED,
        "m.mtl": "newmtl a\nmap_Kd t.png\n",
        "b.gltf": json.dumps({"images": [{"uri": "t.png"}], "buffers": [{"uri": "b.bin"}]}),
        "c.ply": "ply\nformat ascii 1.0\ncomment TextureFile t.png\nend_header\n",
        "d.fbx": "C:\\work\\t.png",
        "t.png": PICTURE,
    },
]


def zip_seeds(scratch):
    inner = zipped({"d/../e.png": PICTURE, "f\\g.png": PICTURE}, 0)
    plain = zipped({"a/b.png": PICTURE, "a/b.txt": "Hi", "c.zip": inner}, 0)
    records_64 = b"PK\6\6" + bytes(52) + b"PK\6\7" + bytes(16)
    return [plain, plain.replace(b"a/b", b"\x95\\b"), plain[:-22] + records_64 + plain[-22:]]


def svg_seeds(scratch):
    css = "<style>:root{--a:red} g .b,#c{fill:var(--a,blue);font:9px A} @media x{a{b:c}}</style>"
    pieces = [
        f'{css}<g><text class="b" y="9">a</text></g><image href="in.svg"/>',
        *test_svg.NAMED.values(),
        *test_svg.DRAWN_OR_NAMED.values(),
    ]
    root = 'viewBox="0 0 99 99" style="background:red"'
    return [*test_svg.FOUR_COLOURS.values(), *(test_svg.svg(piece, root) for piece in pieces)]


def pdf_seeds(scratch):
    keys = ["/TrimBox[9 9 90 90]", "/CropBox[0 0 99 99]/Resources<<>>/TrimBox[9 9 90 90]"]
    return [pdf(["", ""], page_keys=keys, is_packed=is_packed) for is_packed in (False, True)]


def heif_seeds(scratch):
    links = box(b"iref", bytes(4), box(b"auxl", struct.pack(">4H", 2, 2, 1, 3)))
    head = box(b"ftyp", b"heic") + box(
        b"meta", bytes(4), links, box(b"auxC", b":auxiliary:alpha\0")
    )
    return [head + box(b"mdat", b"1"), head + box(b"mdat", bytes(4200))]


def settings_seeds(scratch):
    """Each section of the reference file, with its defaults set."""
    text = (ROOT / "data/kmspin.conf").read_text()
    lines = re.findall(r"^#?(\[.*|\w.*=.*)$", text, re.MULTILINE)
    return [
        *re.split(r"\n(?=\[)", "\n".join(lines)),
        SCHEDULE,
        "\ufeff[display HDMI-A-1]\r\nmode = 1920×1080@59,94 ; a\r\nscene.caption = “a # b”\r\n",
        "[network]\nwifi = Shop\ncountry = de\n[remote]\npassword = 12345678\nusb = any\n",
    ]


def flat_seeds(scratch):
    """run.py adds what the helper makes of the other targets' seeds."""
    picture = struct.pack("3I", 2, 2, 2) + bytes(72 + 4 * 5)
    poster = struct.pack("Q6HI", 0, 8, 8, 1, 1, 2, 2, 0) + bytes(4 * 4)
    return [picture, poster]


NAMES = "2.jpg/10.JPG/10.txt/a.heic/a.mov/a.cr2/a.jpg.txt/é.glb/kmspin.conf.txt/kmspin-order.txt"
TARGETS = {
    "gltf": (gltf_seeds, "import/model/gltf/*.c"),
    "glb": (glb_seeds, "import/model/gltf/*.c"),
    "obj": (obj_seeds, "import/model/mesh/[om]*.c"),
    "ply": (ply_seeds, "import/model/mesh/ply*.c"),
    "stl": (stl_seeds, "import/model/mesh/stl*.c"),
    "3mf": (package_3mf_seeds, "import/model/mesh/3mf*.c"),
    "svg": (svg_seeds, "import/picture/svg/*.c"),
    "folder": (lambda scratch: map(joined, FOLDERS), "common/content/*.c"),
    "zip": (zip_seeds, "import/files/*.c"),
    "radiance": (
        lambda scratch: [hdr(three_walls, 8), hdr(three_walls, 2, packed=False)],
        "import/environment/*.c",
    ),
    "heif": (heif_seeds, "import/picture/formats/heif*.c"),
    "pdf": (pdf_seeds, "import/picture/formats/pdf_trim.c"),
    "settings": (settings_seeds, "common/settings/*.c"),
    "ini-editor": (
        lambda scratch: [f"Aa # b\n{text}" for text in settings_seeds(scratch)],
        "common/settings/*.c",
    ),
    "names": (lambda scratch: [f"{NAMES}\n10.jpg\r\né.glb\ngone.png\n"], "common/content/*.c"),
    "flat": (flat_seeds, "common/flat/*.c"),
}
