"""Writing test models: one cube in every format and encoding, and a scan-like ball of any size."""
import base64
import json
import struct

import numpy as np

from pictures import encoded
from reference import FACES

TYPES = {
    "int8": 5120,
    "uint8": 5121,
    "int16": 5122,
    "uint16": 5123,
    "uint32": 5125,
    "float32": 5126,
}


def cube():
    """Positions, normals, texture coordinates and triangles, mapped like the built-in cube."""
    corners = np.array([(0, 0), (0, 1), (1, 0), (1, 1)])
    positions = [
        np.add(normal, np.dot(2 * corner - 1, [right, down]))
        for normal, (_, right, down) in FACES.items()
        for corner in corners
    ]
    triangles = np.add.outer(4 * np.arange(6), [0, 1, 2, 2, 1, 3]).reshape(-1, 3)
    return (
        np.float32(positions),
        np.float32(np.repeat(list(FACES), 4, axis=0)),
        np.float32(np.tile(corners, (6, 1))),
        triangles,
    )


def grid_triangles(rows, columns):
    first = (np.arange(rows)[:, None] * (columns + 1) + np.arange(columns)).ravel()
    below = first + columns + 1
    return np.stack([first, below, first + 1, first + 1, below, below + 1], axis=1).reshape(-1, 3)


def bumpy_ball(rows):
    """4 * rows^2 triangles, with no normals."""
    down, around = np.meshgrid(
        np.linspace(0, np.pi, rows + 1), np.linspace(0, 2 * np.pi, 2 * rows + 1), indexing="ij"
    )
    radius = 1 + 0.12 * np.sin(5 * around) * np.sin(4 * down) + 0.02 * np.sin(23 * down)
    positions = radius[..., None] * np.stack(
        [np.sin(down) * np.sin(around), np.cos(down), np.sin(down) * np.cos(around)], axis=-1
    )
    return np.float32(positions.reshape(-1, 3).round(6)), grid_triangles(rows, 2 * rows)


class Gltf(dict):
    def __init__(self):
        super().__init__(
            asset={"version": "2.0"},
            scene=0,
            scenes=[{"nodes": [0]}],
            nodes=[{"mesh": 0}],
            meshes=[{"primitives": []}],
            accessors=[],
            bufferViews=[],
        )
        self.data = bytearray()

    @property
    def primitive(self):
        return self["meshes"][0]["primitives"][0]

    def view(self, data, **more):
        self["bufferViews"].append(
            {"buffer": 0, "byteOffset": len(self.data), "byteLength": len(data), **more}
        )
        self.data += data + bytes(-len(data) % 4)
        return len(self["bufferViews"]) - 1

    def accessor(self, array, **more):
        shape = (
            "SCALAR" if array.ndim == 1 else "MAT4" if array.ndim == 3 else f"VEC{array.shape[1]}"
        )
        self["accessors"].append(
            {
                "bufferView": self.view(array.tobytes()),
                "count": len(array),
                "componentType": TYPES[array.dtype.name],
                "type": shape,
                **more,
            }
        )
        return len(self["accessors"]) - 1

    def add(self, triangles, mode=4, material=None, **attributes):
        primitive = {
            "mode": mode,
            "indices": self.accessor(np.uint32(triangles).ravel()),
            "attributes": {name: self.accessor(data) for name, data in attributes.items()},
        }
        if material is not None:
            self.setdefault("materials", []).append(material)
            primitive["material"] = len(self["materials"]) - 1
        self["meshes"][0]["primitives"].append(primitive)
        return self


def mesh_gltf(positions, triangles):
    return Gltf().add(triangles, POSITION=positions)


def cube_gltf(texture=None, **material):
    """texture is a picture to embed, or a URI."""
    positions, normals, texels, triangles = cube()
    gltf = Gltf()
    if texture:
        gltf["images"] = [
            {"uri": texture}
            if isinstance(texture, str)
            else {"bufferView": gltf.view(encoded(texture, "png")), "mimeType": "image/png"}
        ]
        gltf.update(
            textures=[{"source": 0, "sampler": 0}], samplers=[{"wrapS": 33071, "wrapT": 33071}]
        )
        material.setdefault("pbrMetallicRoughness", {})["baseColorTexture"] = {"index": 0}
    return gltf.add(
        triangles, material=material or None, POSITION=positions, NORMAL=normals, TEXCOORD_0=texels
    )


def glb(gltf):
    text = json.dumps({**gltf, "buffers": [{"byteLength": len(gltf.data)}]}).encode()
    text += b" " * (-len(text) % 4)
    return (
        struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + len(gltf.data), len(text), b"JSON")
        + text
        + struct.pack("<I4s", len(gltf.data), b"BIN")
        + gltf.data
    )


def gltf_text(gltf, uri=None):
    uri = uri or "data:application/octet-stream;base64," + base64.b64encode(gltf.data).decode()
    return json.dumps({**gltf, "buffers": [{"byteLength": len(gltf.data), "uri": uri}]})


def rows(lead, array):
    return "".join(f"{lead}{' '.join(map(repr, row))}\n" for row in np.asarray(array).tolist())


def obj(positions, triangles, normals=None, texels=None, library=None):
    text = f"mtllib {library}\nusemtl paint\n" if library else ""
    text += rows("v ", positions)
    corner = "{0}"
    if normals is not None:
        text += rows("vn ", normals) + rows("vt ", texels * (1, -1) + (0, 1))
        corner = "{0}/{0}/{0}"
    return text + "".join(
        f"f {' '.join(corner.format(i + 1) for i in face)}\n" for face in triangles
    )


def stl(positions, triangles, binary):
    if binary:
        facets = np.zeros(len(triangles), "3<f4,(3,3)<f4,<u2")
        facets["f1"] = positions[triangles]
        return b"solid, but binary".ljust(80) + struct.pack("<I", len(facets)) + facets.tobytes()
    return (
        "solid s\n"
        + "".join(
            f"facet normal 0 0 0\nouter loop\n{rows('vertex ', positions[face])}endloop\nendfacet\n"
            for face in triangles
        )
        + "endsolid s\n"
    )


def ply(positions, triangles, encoding, colour=(255, 255, 255, 0)):
    kind, code = ("double", "f8") if positions.dtype == np.float64 else ("float", "f4")
    head = (
        f"ply\nformat {encoding} 1.0\nelement vertex {len(positions)}\n"
        + "".join(f"property {kind} {axis}\n" for axis in "xyz")
        + "".join(f"property uchar {name}\n" for name in ("red", "green", "blue", "alpha"))
        + f"element face {len(triangles)}\nproperty list uchar int vertex_indices\nend_header\n"
    )
    if encoding == "ascii":
        tint = " ".join(map(str, colour))
        return (
            head + rows("", positions).replace("\n", f" {tint}\n") + rows("3 ", triangles)
        ).encode()
    order = ">" if "big" in encoding else "<"
    vertices = np.zeros(len(positions), f"3{order}{code},4u1")
    vertices["f0"], vertices["f1"] = positions, colour
    faces = np.zeros(len(triangles), f"u1,3{order}i4")
    faces["f0"], faces["f1"] = 3, triangles
    return head.encode() + vertices.tobytes() + faces.tobytes()
