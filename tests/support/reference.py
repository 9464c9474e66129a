"""The picture as docs/lighting.md defines it: a ray cast in world space, in double precision.

It shares neither code nor method with the renderer, which rasterises in each face's own space.
"""
import numpy as np

MATERIALS = {"phong": (0.1, 0.9, 8), "blinn": (0.05, 0.3, 32)}

# For the face with each normal: its name, and its picture's right and down.
FACES = {
    (0, 0, 1): ("front", (1, 0, 0), (0, -1, 0)),
    (0, 0, -1): ("back", (-1, 0, 0), (0, -1, 0)),
    (1, 0, 0): ("right", (0, 0, -1), (0, -1, 0)),
    (-1, 0, 0): ("left", (0, 0, 1), (0, -1, 0)),
    (0, 1, 0): ("top", (1, 0, 0), (0, 0, 1)),
    (0, -1, 0): ("bottom", (1, 0, 0), (0, 0, -1)),
}


def ramp(u, v):
    """A picture that is linear, so that no choice of filter changes it, and has no symmetry."""
    return np.stack([0.2 + 0.7 * u, 0.9 - 0.6 * v, 0.3 + 0.2 * u + 0.4 * v], axis=-1)


def ramp_picture(side=256):
    centres = (np.arange(side) + 0.5) / side
    return np.rint(255 * ramp(*np.meshgrid(centres, centres)))


def patches(u, v):
    """Four flat colours, which an 8-bit texture filter reproduces exactly. NaN near their borders,
    where the choice of filter would matter."""
    colours = np.array([[(230, 60, 40), (50, 200, 90)], [(70, 90, 240), (200, 200, 200)]]) / 255
    near_border = np.minimum(np.abs(u - 0.5), np.abs(v - 0.5)) < 0.07
    return np.where(near_border[..., None], np.nan, colours[1 * (v > 0.5), 1 * (u > 0.5)])


def patches_picture(side=512):
    quarters = patches(*np.meshgrid([0.25, 0.75], [0.25, 0.75]))
    return np.rint(255 * quarters).repeat(side // 2, axis=0).repeat(side // 2, axis=1)


def _vector(text):
    return np.array([float(part) for part in text.split()])


def _colour(text):
    return np.array(list(bytes.fromhex(text[1:]))) / 255


def _unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def _dot(a, b):
    return np.sum(a * b, axis=-1, keepdims=True)


def _rays(eye, fov, width, height):
    forward = _unit(-eye)
    up = (0, 1, 0) if eye[0] or eye[2] else (0, 0, -np.sign(eye[1]))
    right = _unit(np.cross(forward, up))
    step = 2 * np.tan(np.radians(fov) / 2) / height
    x, y = np.meshgrid(np.arange(width) + 0.5 - width / 2, height / 2 - 0.5 - np.arange(height))
    return forward + step * (x[..., None] * right + y[..., None] * np.cross(right, forward))


def _pose(settings, time):
    yaw = np.radians(settings["object.yaw"] + settings.get("object.spin", 0) * time)
    pitch = np.radians(settings["object.pitch"])
    about_y = [[np.cos(yaw), 0, np.sin(yaw)], [0, 1, 0], [-np.sin(yaw), 0, np.cos(yaw)]]
    about_x = [[1, 0, 0], [0, np.cos(pitch), -np.sin(pitch)], [0, np.sin(pitch), np.cos(pitch)]]
    return np.array(about_x) @ np.array(about_y)


def _shade(settings, surface, normal, point, eye):
    shading = settings.get("material.shading", "blinn")
    ambient, specular, shininess = (
        settings.get(f"material.{name}", preset)
        for name, preset in zip(("ambient", "specular", "shininess"), MATERIALS[shading])
    )
    light = _unit(_vector(settings.get("light.position", "5 5 10")) - point)
    view = _unit(eye - point)
    facing = _dot(normal, light)
    if shading == "phong":
        aim = _dot(2 * facing * normal - light, view)
    else:
        aim = _dot(normal, _unit(light + view))
    highlight = specular * np.maximum(aim, 0) ** shininess * (facing > 0)
    tint = surface if shading == "phong" else 1
    lit = (
        surface * (ambient + settings.get("material.diffuse", 1) * np.maximum(facing, 0))
        + tint * highlight
    )
    return np.clip(_colour(settings.get("light.color", "#ffffff")) * lit, 0, 1)


def cast(settings, size, time=0, texture=None):
    """Returns the picture, from 0 to 255, and which face each pixel shows (0 for none)."""
    eye = _vector(settings["camera.position"])
    rays = _rays(eye, settings.get("camera.fov", 45), *size)
    pose = _pose(settings, time)
    picture = np.zeros(rays.shape) + _colour(settings["scene.background"])
    shown = np.zeros(rays.shape[:2], int)
    for number, (axis, (_, right, down)) in enumerate(FACES.items(), 1):
        normal = pose @ axis
        if eye @ normal <= 1:
            continue
        approach = np.minimum(rays @ normal, -1e-12)
        points = eye + rays * ((1 - eye @ normal) / approach)[..., None]
        u, v = (points @ (pose @ right) + 1) / 2, (points @ (pose @ down) + 1) / 2
        hit = (u >= 0) & (u <= 1) & (v >= 0) & (v <= 1)
        surface = _colour(settings.get("object.color", "#ffffff"))
        if texture:
            surface = surface * texture(u[hit], v[hit])
        picture[hit] = _shade(settings, surface, normal, points[hit], eye)
        shown[hit] = number
    return 255 * picture, shown


def away_from_edges(shown, distance=2):
    padded = np.pad(shown, distance, mode="edge")
    windows = np.lib.stride_tricks.sliding_window_view(padded, (2 * distance + 1,) * 2)
    return windows.min(axis=(2, 3)) == windows.max(axis=(2, 3))


def worst_error(frame, settings, time=0, texture=None):
    expected, shown = cast(settings, frame.shape[1::-1], time, texture)
    inner = away_from_edges(shown) & ~np.isnan(expected[..., 0])
    assert (inner & (shown > 0)).sum() > 500, "the cube must be in view"
    return np.abs(frame - expected)[inner].max()
