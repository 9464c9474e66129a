"""Writing test models with glTF's materials."""
import numpy as np
from PIL import Image

from models import Gltf, cube, grid_triangles
from pictures import encoded

POSITIONS, NORMALS, TEXELS, TRIANGLES = cube()


def material(colour=(1, 1, 1), metal=0, roughness=1, maps=None, **more):
    """Any other dict argument, except a texture, becomes the KHR_materials extension so named."""
    names = [key for key in more if isinstance(more[key], dict) and "index" not in more[key]]
    extensions = {f"KHR_materials_{name}": more.pop(name) for name in names}
    surface = {"baseColorFactor": [*colour, 1], "metallicFactor": metal, **(maps or {})}
    return {
        "pbrMetallicRoughness": {**surface, "roughnessFactor": roughness},
        "extensions": extensions,
        **more,
    }


def with_textures(gltf, colours):
    for number, colour in enumerate(colours):
        picture = encoded(Image.new("RGBA", (4, 4), colour), "png")
        gltf.setdefault("images", []).append({"bufferView": gltf.view(picture)})
        gltf.setdefault("textures", []).append({"source": number})
    return gltf


def sheet(source, *colours, gltf=None, depth=0, **attributes):
    attributes = {"NORMAL": NORMALS[:4], "TEXCOORD_0": TEXELS[:4], **attributes}
    corners = POSITIONS[:4] + np.float32([0, 0, depth])
    gltf = (gltf or Gltf()).add(TRIANGLES[:2], material=source, POSITION=corners, **attributes)
    return with_textures(gltf, colours)


def ball(source, *colours, rows=32):
    down, around = np.meshgrid(
        np.linspace(0, np.pi, rows + 1), np.linspace(0, 2 * np.pi, 2 * rows + 1), indexing="ij"
    )
    ring = np.sin(down)
    points = np.float32([ring * np.sin(around), np.cos(down), ring * np.cos(around)])
    points = points.reshape(3, -1).T.round(6) + np.float32(0)
    gltf = Gltf().add(
        grid_triangles(rows, 2 * rows),
        material=source,
        POSITION=points,
        NORMAL=points,
        TEXCOORD_0=np.float32([around, down]).reshape(2, -1).T.copy(),
    )
    return with_textures(gltf, colours)


def fully_mapped(rows=32, **more):
    maps = {"baseColorTexture": {"index": 0}, "metallicRoughnessTexture": {"index": 1}}
    source = material(
        metal=1,
        maps=maps,
        occlusionTexture={"index": 1},
        normalTexture={"index": 2},
        emissiveTexture={"index": 3},
        emissiveFactor=[1, 1, 1],
        **more,
    )
    return ball(source, (231, 188, 124), (200, 80, 170), (150, 110, 250), (40, 0, 60), rows=rows)


LAYERS = {
    "sheen": {"sheenColorFactor": [0, 0.2, 1], "sheenRoughnessFactor": 0.6},
    "clearcoat": {"clearcoatFactor": 1},
    "specular": {"specularColorFactor": [1, 0.5, 0.2]},
    "transmission": {"transmissionFactor": 0.7},
}


def with_sun(gltf):
    lights = [{"type": "directional", "intensity": 100_000}]
    gltf["extensions"] = {"KHR_lights_punctual": {"lights": lights}}
    gltf["nodes"][0]["extensions"] = {"KHR_lights_punctual": {"light": 0}}
    return gltf


def layered():
    """A material with every feature that kmspin supports."""
    apart = {"index": 1, "extensions": {"KHR_texture_transform": {"scale": [2, 3]}}}
    gltf = fully_mapped(
        sheen={**LAYERS["sheen"], "sheenColorTexture": {"index": 0}},
        clearcoat={**LAYERS["clearcoat"], "clearcoatTexture": {"index": 1}},
        specular=LAYERS["specular"],
        transmission=LAYERS["transmission"],
        doubleSided=True,
        alphaMode="MASK",
    )
    gltf["materials"][0]["occlusionTexture"] = apart
    gltf.primitive["attributes"]["COLOR_0"] = gltf.accessor(np.full((33 * 65, 3), 0.9, "f4"))
    return with_sun(gltf)
