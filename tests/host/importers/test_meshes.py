"""OBJ, STL and PLY as exporters really write them."""
import struct

import numpy as np
import pytest
from PIL import Image

from pictures import BLUE, FOUR, GREEN, RED, YELLOW, four_colours, is_near, quarters

WHITE, BLACK = (255, 255, 255), (0, 0, 0)
CORNERS = ((-1, -1), (1, -1), (1, 1), (-1, 1))
POINTS = "".join(f"v {x} {y} 0\n" for x, y in CORNERS)
TEXELS = "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"
TEXTURED = f"mtllib m.mtl\n{POINTS}{TEXELS}usemtl a\nf 1/1 2/2 3/3 4/4\n"
HALVES = "v -1 -1 0\nv 0 -1 0\nv 0 1 0\nv -1 1 0\nv 1 -1 0\nv 1 1 0\n"


def shown(kmspin, name, content):
    """The colours of the model's four quarters, after checking that it has no problems."""
    kmspin.run("check", kmspin.write(name, content))
    return quarters(kmspin.front(name))


PLAIN_OBJ = {
    "wrapped": POINTS.replace(" 0\n", " \\\n 0\n") + "f 1 2\\\n3 \\ \n 4\n",
    "wrapped with CRLF": (POINTS + "f 1 2 \\\n 3 4\n").replace("\n", "\r\n"),
    "only CR": (POINTS + "f 1 2 3 4\n").replace("\n", "\r"),
    "comments": "# C:\\work\\\n" + POINTS.replace("\n", " # corner\n") + "f 1 2 3 4#face",
    "absent coordinates and normals": POINTS + "f 1/1/1 2/2/2 3/3/3 4/4/4\n",
    "counted from the end": "v 9 9 9\n" + POINTS + "vn 0 0 1\nf -4//-1 -3//-1 -2//-1 -1//-1\n",
    "faces first": "f 1 2 3 4\n" + POINTS,
    "weights, tabs and exponents": POINTS.replace(" 0\n", "\t+0e0\t1.0\n") + "\tf\t1 2 3 4 \n",
    "normals that are no numbers": POINTS + "vn -1.#IND00 nan 0\nf 1//1 2//1 3//1 4//1\n",
    "lines, points and groups": POINTS + "l 1 2\np 1\ng\ns off\nf 1 2\nf 1 2 3 4\n\0",
    "a material and no library": POINTS + "usemtl Default\nf 1 2 3 4\n",
}


@pytest.mark.parametrize("case", PLAIN_OBJ)
def test_an_obj_square(kmspin, case):
    assert is_near(shown(kmspin, "a.obj", PLAIN_OBJ[case]), WHITE)


@pytest.mark.parametrize("colour", ["0.863 0.118 0.118", "220 30 30", "0.863 0.118 0.118 1"])
def test_obj_colours_stay_on_their_own_vertices(kmspin, colour):
    right = "".join(f"v {x} {y} 0 {colour}\n" for x, y in ((0, -1), (1, -1), (1, 1), (0, 1)))
    text = f"o a\n{HALVES}f 1 2 3 4\no b\n{right}f 7 8 9 10\n"
    assert is_near(shown(kmspin, "a.obj", text), [WHITE, RED] * 2)


def test_zbrush_paint(kmspin):
    text = f"{POINTS}#MRGB ffdc1e1effdc1e1e\n#MRGB ffdc1e1effdc1e1e\nf 1 2 3 4\n"
    assert is_near(shown(kmspin, "a.obj", text), RED)


@pytest.mark.parametrize("start", range(6))
@pytest.mark.parametrize("step", [1, -1])
def test_a_concave_face_keeps_its_notch(kmspin, start, step):
    outline = np.roll([(-1, -1), (1, -1), (1, 0), (0, 0), (0, 1), (-1, 1)], start, axis=0)[::step]
    text = "".join(f"v {x} {y} 0\n" for x, y in outline) + "f 1 2 3 4 5 6\n"
    covered = kmspin.front(kmspin.write("a.obj", text)).any(axis=2)
    assert not covered[:63, 65:].any() and covered[65:].all() and covered[:, :63].all()


def test_a_face_with_a_bridged_hole(kmspin):
    inner = "".join(f"v {x / 2} {y / 2} 0\n" for x, y in CORNERS)
    frame = kmspin.front(kmspin.write("a.obj", f"{POINTS}{inner}f 1 2 3 4 1 5 8 7 6 5\n"))
    assert not frame[33:95, 33:95].any() and frame.any(axis=2).mean() == pytest.approx(
        0.75, abs=0.01
    )


MAPPED = {
    "map_Kd t.png": FOUR,
    'MAP_KD  "t.png"  # the skin': FOUR,
    "map_Kd t.tga": FOUR,
    "map_Kd rle.tga": FOUR,
    "map_Kd my t.jpeg": FOUR,
    "map_Ka t.png": FOUR,
    "map_Kd -s 1 1 t.png": FOUR,
    "map_Kd -bm 1 -blendu on -mm 0 1 -t 0 0 0 -imfchan r -s 1 t.png": FOUR,
    "map_Kd -o 0.5 t.png": (GREEN, RED, YELLOW, BLUE),
    "map_Kd -o 0 0.5 0 t.png": (BLUE, YELLOW, RED, GREEN),
    "map_Kd -s 0.5 0.5 1 t.png": [BLUE] * 4,
    "map_Kd -s 3 1 -clamp on t.png": (GREEN, GREEN, YELLOW, YELLOW),
    "map_Kd t.png\nKe 1 1 1": FOUR,
    "Kd 0 0 0\nmap_Ke t.png": FOUR,
    "map_Kd -s 2 2 black.png\nKe 1 1 1\nmap_Ke -o 0 0.5 t.png": (BLUE, YELLOW, RED, GREEN),
    "map_Kd t.png\nmap_d grey mask.png": (RED, BLACK, BLUE, BLACK),
    "map_Kd t.png\nmap_d alpha mask.png": (RED, BLACK, BLUE, BLACK),
    "map_Kd t.png\nmap_d t.png": FOUR,
    "Kd 220 30 30\nmap_d grey mask.png": (RED, BLACK, RED, BLACK),
    "Kd 0,5": [(128, 128, 128)] * 4,
    "Kd 1 1 1\nd 0.5\nTr 0": [(128, 128, 128)] * 4,
}


@pytest.mark.parametrize("lines", MAPPED)
def test_what_an_mtl_says(kmspin, lines):
    for name in ("t.png", "t.tga"):
        kmspin.save(name, four_colours())
    kmspin.save("rle.tga", four_colours().convert("RGBA"), rle=True, orientation=1)
    kmspin.save("my_t.jpg", four_colours(), quality=98)
    kmspin.save("black.png", Image.new("RGB", (2, 2)))
    left = np.repeat([[255] * 8 + [0] * 8], 16, axis=0)
    kmspin.save("grey mask.png", left)
    kmspin.save("alpha mask.png", np.dstack([0 * left, left]))
    kmspin.write("m.mtl", f"newmtl a\n{lines}\n")
    assert is_near(shown(kmspin, "a.obj", TEXTURED), MAPPED[lines])


@pytest.mark.parametrize(
    "early, late",
    [
        ("mtllib one.mtl more/the other.mtl", ""),
        ("mtllib one.mtl\nmtllib more\\the other.mtl", ""),
        ("mtllib one.mtl", "mtllib more/the other.mtl"),
    ],
)
def test_several_libraries_each_with_their_own_textures(kmspin, early, late):
    kmspin.write("card/one.mtl", "newmtl Material #1\nmap_Kd t.png\n")
    kmspin.write("card/more/the other.mtl", "newmtl Material #2\nmap_Kd t.png\n")
    kmspin.save("card/t.png", Image.new("RGB", (2, 2), RED))
    kmspin.save("card/more/t.png", Image.new("RGB", (2, 2), BLUE))
    faces = "usemtl Material #1\nf 1/1 2/1 3/1 4/1\nusemtl material_#2\nf 2/1 5/1 6/1 3/1\n"
    text = f"{early}\n{HALVES}vt 0 0\n{faces}{late}\n"
    assert is_near(shown(kmspin, "card/a.obj", text), [RED, BLUE] * 2)
    assert is_near(quarters(kmspin.front("card")), [RED, BLUE] * 2)  # textures make no cube


@pytest.mark.parametrize(
    "model, library, words",
    [
        (TEXTURED.replace("m.mtl", "gone.mtl"), "", '"gone.mtl"'),
        (TEXTURED, "newmtl b\nnewmtl c\n", 'lacks the material "a"'),
        (TEXTURED, "newmtl a\nmap_Kd t.dds\n", "save it as PNG"),
        (TEXTURED.replace(TEXELS, ""), "newmtl a\nmap_Kd t.png\n", "no texture coordinates"),
        (TEXTURED + "surf 0 1 0 1 1 2 3 4\n", "newmtl a\n", "NURBS"),
    ],
)
def test_what_an_obj_has_to_go_without_is_named(kmspin, model, library, words):
    kmspin.write("m.mtl", library)
    kmspin.write("t.dds", b"DDS " + bytes(200))
    kmspin.save("t.png", four_colours())
    assert words in kmspin.problems(kmspin.write("a.obj", model))
    assert kmspin.front("a.obj").all()


def test_an_mtl_bump_map_bends_the_light_only_if_it_holds_normals(kmspin):
    def lit(colour):
        kmspin.save("n.png", Image.new("RGB", (8, 8), colour))
        return kmspin.render({"object.yaw": 0, "object.pitch": 0}, "a.obj")[120, 160]

    kmspin.write("a.obj", TEXTURED)
    kmspin.write("m.mtl", "newmtl a\nKd 0.5\nmap_Bump -bm 1.0 n.png\nmap_Ks n.png\n")
    flat = lit((128, 128, 255))
    assert not is_near(lit((128, 30, 210)), flat, 8) and is_near(lit((30, 30, 30)), flat)
    said = kmspin.run("check", "a.obj").stdout
    assert "a bump map that holds heights" in said and 'the map "n.png"' in said


CODES = {
    "char": "b",
    "uchar": "B",
    "short": "h",
    "ushort": "H",
    "int": "i",
    "float": "f",
    "double": "d",
}
ENCODINGS = {"ascii": "", "binary_little_endian": "<", "binary_big_endian": ">"}
XYZ = ["float x", "float y", "float z"]
INDICES = "list uchar int vertex_indices"
SQUARE = [(x, y, 0) for x, y in CORNERS]
TWO_TRIANGLES = ([0, 1, 2], [0, 2, 3])


def ply(elements, encoding="binary_little_endian", comments=(), newline="\n"):
    """Each element is its name, its properties and its rows."""
    head, body = ["ply", f"format {encoding} 1.0", *comments], b""
    for name, properties, rows in elements:
        head += [f"element {name} {len(rows)}", "comment", *(f"property {p}" for p in properties)]
        for row in rows:
            values = []
            for (*types, _), value in zip(map(str.split, properties), row):
                if types[0] == "list":
                    values += [(types[1], len(value)), *((types[2], each) for each in value)]
                else:
                    values.append((types[0], value))
            if encoding == "ascii":
                body += (" ".join(str(value) for _, value in values) + newline).encode()
            else:
                body += b"".join(struct.pack(ENCODINGS[encoding] + CODES[k], v) for k, v in values)
    return newline.join([*head, "end_header", ""]).encode() + body


def rgb(kind, prefix=""):
    return [f"{kind} {prefix}{name}" for name in ("red", "green", "blue")]


def coloured(properties, colour):
    return ("vertex", XYZ + properties, [point + tuple(colour) for point in SQUARE])


QUAD = ("face", [INDICES], [([0, 1, 2, 3],)])
PLAIN = ("vertex", XYZ, SQUARE)
FACE_COLOURS = (
    "face",
    [INDICES, *rgb("uchar")],
    [(TWO_TRIANGLES[0], *RED), (TWO_TRIANGLES[1], *BLUE)],
)
PLY = {
    "bytes": ([coloured(rgb("uchar"), RED), QUAD], RED, RED),
    "shorts": ([coloured(rgb("ushort"), np.multiply(RED, 257)), QUAD], RED, RED),
    "floats": ([coloured(rgb("float", "diffuse_"), np.divide(RED, 255)), QUAD], RED, RED),
    "floats to 255": ([coloured(rgb("double"), RED), QUAD], RED, RED),
    "face colours": ([PLAIN, FACE_COLOURS], BLUE, RED),
    "face colours beside grey vertices": (
        [coloured(rgb("uchar"), [192] * 3), FACE_COLOURS],
        BLUE,
        RED,
    ),
    "faces first": ([FACE_COLOURS, PLAIN], BLUE, RED),
    "strips": (
        [PLAIN, ("tristrips", ["list int int vertex_indices"], [([1, 2, 0, -1, 0, 2, 3],)])],
        WHITE,
        WHITE,
    ),
    "more than is needed": (
        [
            ("camera", ["list short double view", "char a"], [([1, 2], -3)]),
            coloured([f"float extra{number}" for number in range(40)], [7] * 40),
            QUAD,
            ("edge", ["int vertex1", "int vertex2", *rgb("uchar")], [(0, 1, *RED)]),
        ],
        WHITE,
        WHITE,
    ),
}


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("case", PLY)
def test_a_ply_square(kmspin, case, encoding):
    elements, top_left, bottom_right = PLY[case]
    frame = kmspin.front(kmspin.write("a.ply", ply(elements, encoding)))
    assert is_near(quarters(frame)[::3], [top_left, bottom_right])


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("first_byte", [0x0A, 0x0D, 0x20])
def test_a_binary_ply_may_start_with_any_byte(kmspin, first_byte, newline):
    vertices = ("vertex", ["uchar flags", *XYZ], [(first_byte, *point) for point in SQUARE])
    assert kmspin.front(kmspin.write("a.ply", ply([vertices, QUAD], newline=newline))).min() == 255


@pytest.mark.parametrize("names", [("s", "t"), ("u", "v"), ("texture_u", "texture_v")])
def test_ply_coordinates_on_vertices(kmspin, names):
    kmspin.save("my t.png", four_colours())
    rows = [(x, y, 0, (x + 1) / 2, (y + 1) / 2, 9, 9, 9) for x, y in CORNERS]
    vertices = ("vertex", XYZ + [f"float {name}" for name in names] + rgb("uchar"), rows)
    data = ply([vertices, QUAD], comments=["comment TextureFile  my t.png "])
    assert is_near(shown(kmspin, "a.ply", data), FOUR)


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("second_texture, expected", [(0, YELLOW), (1, GREEN)])
def test_ply_coordinates_on_corners_keep_their_seam(kmspin, encoding, second_texture, expected):
    kmspin.save("card/0.png", four_colours())
    kmspin.save("card/1.png", Image.new("RGB", (2, 2), GREEN))
    rows = [
        (TWO_TRIANGLES[0], [0.25, 0.75] * 3, 0),
        (TWO_TRIANGLES[1], [0.75, 0.25] * 3, second_texture),
    ]
    faces = ("face", [INDICES, "list uchar float texcoord", "int texnumber"], rows)
    comments = ["comment TextureFile 0.png", "comment TextureFile 1.png"]
    kmspin.write("card/a.ply", ply([PLAIN, faces], encoding, comments))
    frame = kmspin.front("card")
    assert is_near(frame[:60, :60], expected) and is_near(frame[68:, 68:], RED)


def test_a_gaussian_splat_is_called_that(kmspin):
    data = ply([coloured(["float f_dc_0"], [1])])
    assert "Gaussian splat" in kmspin.problems(kmspin.write("a.ply", data))


def text_stl(head="solid a", tail="endsolid a", gap="\n"):
    facets = [
        ["facet normal 0 0 0", "outer loop"]
        + [f"vertex {CORNERS[i][0]} 0 {CORNERS[i][1]}" for i in triangle]
        + ["endloop", "endfacet"]
        for triangle in TWO_TRIANGLES
    ]
    return "\n".join([head, *(gap.join(facet) for facet in facets), tail])


def binary_stl(title, attributes, count=2):
    facets = b"".join(
        struct.pack(
            "<12fH", 0, 0, 0, *(v for i in face for v in (CORNERS[i][0], 0, CORNERS[i][1])), bits
        )
        for face, bits in zip(TWO_TRIANGLES, attributes)
    )
    return title.ljust(80) + struct.pack("<I", count) + facets


MAGICS = b"COLOR=\xdc\x1e\x1e\xff"
STL = {
    "capitals": (text_stl().upper(), WHITE, WHITE),
    "end solid": ("\ufeff" + text_stl(" Solid vertex 1", "end solid"), WHITE, WHITE),
    "a facet to a line": (text_stl(gap=" "), WHITE, WHITE),
    "two solids": (
        text_stl().replace("endfacet\nfacet", "endfacet\nendsolid\nsolid b\nfacet"),
        WHITE,
        WHITE,
    ),
    "no count": (binary_stl(b"", [0, 0], count=0), WHITE, WHITE),
    "bytes after the end": (binary_stl(b"solid", [0x2020, 0x2020]) + b"\r\n", WHITE, WHITE),
    "the default of Magics": (binary_stl(MAGICS, [0x8000, 0x8000]), RED, RED),
    "the default of Magics, unflagged": (binary_stl(MAGICS, [0, 0]), RED, RED),
    "Magics": (binary_stl(MAGICS, [0x7C00, 0x8000]), RED, (0, 0, 255)),
    "VisCAM": (binary_stl(b"", [0xFC00, 0x801F]), (0, 0, 255), (255, 0, 0)),
}


@pytest.mark.parametrize("case", STL)
def test_an_stl_square(kmspin, case):
    data, top_left, bottom_right = STL[case]
    assert is_near(shown(kmspin, "a.stl", data)[::3], [top_left, bottom_right])


@pytest.mark.parametrize(
    "name, content, words",
    [
        ("a.obj", POINTS + "v 1 two 3\nf 1 2 3\n", "damaged (line 5"),
        ("a.obj", (POINTS + "f 1 2 3\n").encode("utf-16"), "UTF-16"),
        ("a.obj", POINTS + "surf 0 1 0 1 1 2 3 4\n", "NURBS"),
        ("a.stl", "<html>Please sign in</html>\n", "not an STL"),
        ("a.stl", text_stl() + "\n" + text_stl(tail=""), "cut short"),
        ("a.glb", "<html>Please sign in</html>\n", "not a glTF"),
        ("a.ply", "<html>Please sign in</html>\n", "not a PLY"),
        ("a.ply", b"ply\nformat ascii 1.0\nelement face 10000001\nend_header\n", "10 million"),
    ],
)
def test_a_refusal_tells_the_truth(kmspin, name, content, words):
    said = kmspin.problems(kmspin.write(name, content))
    assert words in said and ("damaged" in said) == ("damaged" in words)
