"""Writing test models that move."""
import numpy as np

from models import Gltf, cube, grid_triangles

POSITIONS, NORMALS, _, TRIANGLES = cube()
RED = {"pbrMetallicRoughness": {"baseColorFactor": [1, 0.1, 0.1, 1], "metallicFactor": 0}}


def animate(gltf, node, path, times, values, interpolation="LINEAR", name=None):
    gltf.setdefault("animations", []).append(
        {
            **({"name": name} if name else {}),
            "channels": [{"sampler": 0, "target": {"node": node, "path": path}}],
            "samplers": [
                {
                    "input": gltf.accessor(np.float32(times)),
                    "output": gltf.accessor(np.float32(values)),
                    "interpolation": interpolation,
                }
            ],
        }
    )
    return gltf


def staged(gltf):
    """Adds two specks that span -4 to 4, so that all such models get the same scale."""
    corners = np.float32([[4, 4, 4], [3.99, 4, 4], [4, 3.99, 4]])
    specks = {"attributes": {"POSITION": gltf.accessor(np.vstack([corners, -corners]))}}
    gltf["meshes"].append({"primitives": [specks]})
    gltf["scenes"][0]["nodes"].append(len(gltf["nodes"]))
    gltf["nodes"].append({"mesh": len(gltf["meshes"]) - 1})
    return gltf


def block(**node):
    gltf = Gltf().add(TRIANGLES, material=RED, POSITION=POSITIONS, NORMAL=NORMALS)
    gltf["nodes"][0].update(node)
    return staged(gltf)


def about_z(degrees):
    return [0, 0, np.sin(np.radians(degrees) / 2), np.cos(np.radians(degrees) / 2)]


def strip(rows, columns=1):
    """An upright sheet that faces the viewer, from -3 to 3."""
    y, x = np.meshgrid(
        np.linspace(3, -3, rows + 1), np.linspace(-0.5, 0.5, columns + 1), indexing="ij"
    )
    positions = np.float32(np.stack([x, y, 0 * x], axis=-1).reshape(-1, 3))
    return positions, grid_triangles(rows, columns)


def bent(positions, degrees):
    """Where arm() has its vertices: the upper half turns about the middle, with a soft elbow."""
    cosine, sine = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    share = np.clip(positions[:, 1:2] / 2 + 0.5, 0, 1)
    turned = positions @ np.float32([[cosine, sine, 0], [-sine, cosine, 0], [0, 0, 1]])
    return np.float32(positions + share * (turned - positions))


def arm(rows=12, columns=1, degrees=(0, 90), keys=2):
    """Each vertex names four joints, of which the last two are children of the one that turns."""
    positions, triangles = strip(rows, columns)
    share = np.clip(positions[:, 1:2] / 2 + 0.5, 0, 1)
    gltf = Gltf().add(
        triangles,
        material=RED,
        POSITION=positions,
        JOINTS_0=np.uint8(np.tile([0, 1, 2, 3], (len(positions), 1))),
        WEIGHTS_0=np.float32(np.hstack([1 - share, share / 2, share / 4, share / 4])),
    )
    gltf["nodes"] = [{"mesh": 0, "skin": 0}, {"children": [2]}, {"children": [3, 4]}, {}]
    gltf["nodes"].append({"translation": [0, 2, 0]})
    unbind = np.float32([np.eye(4)] * 4)
    unbind[3, 3, 1] = -2
    gltf["skins"] = [{"joints": [1, 2, 3, 4], "inverseBindMatrices": gltf.accessor(unbind)}]
    gltf["scenes"][0]["nodes"] = [0, 1]
    turns = [about_z(angle) for angle in np.linspace(*degrees, keys)]
    return staged(animate(gltf, 2, "rotation", np.linspace(0, 2, keys), turns, name="Wave"))


def swelling():
    """Two morph targets: one widens the block, and the other lifts it."""
    gltf = block()
    gltf.primitive["targets"] = [
        {"POSITION": gltf.accessor(np.float32(shift))}
        for shift in (POSITIONS * (2, 0, 0), 0 * POSITIONS + (0, 2, 0))
    ]
    return animate(gltf, 0, "weights", [0, 2], [0, 1, 1, 0])
