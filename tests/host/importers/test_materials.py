"""Physically based materials, in environments that are simple enough to work the answer out."""
import numpy as np
import pytest

from animations import animate
from environments import hdr, shown, three_walls
from materials import ball, fully_mapped, layered, material, sheet, with_sun
from models import bumpy_ball, cube, cube_gltf, glb, grid_triangles, stl
from program import CLASSIC, PLAIN_GLES2, UNLIT, meddle

TEXELS = cube()[2]
FRONT = {
    "object.yaw": 0,
    "object.pitch": 0,
    "camera.position": "0 0 20",
    "camera.fov": 8,
    "scene.background": "#000000",
    "scene.shadow": "off",
}
RED, GREEN, BLUE = (shown(0.5 * row) for row in np.eye(3))


@pytest.fixture(params=["full", "lean"])
def draw(request, kmspin):
    """Returns a function that renders a model. The function's tolerance is in levels of 255."""

    def draw(gltf, environment=(1, 1, 1), settings=None, env=None):
        own = {
            "light.environment": kmspin.write("environment.hdr", hdr(environment)),
            "material.detail": request.param,
        }
        name = kmspin.write("a.glb", glb(gltf))
        return kmspin.render({**FRONT, **own, **(settings or {})}, name, size=(100, 100), env=env)

    draw.tolerance = {"full": 5, "lean": 12}[request.param]
    return draw


def lamp(toward):
    """A white light behind the viewer."""
    return 4.0 * (toward[..., 2:] > 0.75)


def gap(pixels, expected):
    return np.abs(pixels - expected).max()


@pytest.mark.parametrize("light", [(0.02, 0.05, 0.1), (0.5, 0.3, 0.1), (0.9, 0.6, 0.2), (6, 2, 1)])
def test_a_glow_in_the_dark_follows_the_tone_map(draw, light):
    strength = {"emissiveStrength": 8}
    source = material(emissiveFactor=list(np.divide(light, 8)), emissive_strength=strength)
    assert gap(draw(sheet(source), environment=(0, 0, 0))[50, 50], shown(light)) <= draw.tolerance


@pytest.mark.parametrize("exposure", [0.5, 1, 2])
def test_paint_in_an_even_light_shows_its_own_colour_and_a_little_white(draw, exposure):
    colour = np.array([0.35, 0.2, 0.1])
    frame = draw(sheet(material(colour, roughness=0.3)), settings={"light.exposure": exposure})
    assert gap(frame[50, 50], shown(exposure * (0.96 * colour + 0.04))) <= draw.tolerance


@pytest.mark.parametrize("roughness", [0, 0.3, 0.6, 1])
def test_white_metal_neither_gains_nor_loses_much_light(draw, roughness):
    frame = draw(ball(material(metal=1, roughness=roughness)), environment=(0.5, 0.5, 0.5))
    assert gap(frame[30:70, 30:70], shown([0.46] * 3)) <= draw.tolerance + 8


@pytest.mark.parametrize("yaw", [0, 77])
def test_a_mirror_ball_shows_the_environment_which_stays_still_as_it_turns(draw, yaw):
    frame = draw(ball(material(metal=1, roughness=0)), three_walls, {"object.yaw": yaw})
    for place, colour in {(50, 50): BLUE, (50, 75): RED, (25, 50): GREEN, (50, 25): 0}.items():
        assert gap(frame[place], colour) <= draw.tolerance


def test_roughness_spreads_a_reflection(draw):
    balls = [ball(material(metal=1, roughness=roughness)) for roughness in (0, 0.4, 0.7)]
    middle, beside = np.transpose([draw(one, three_walls)[50, (50, 30), 2] for one in balls])
    assert beside[0] < 5 < beside[1] < beside[2] - 10 and middle[2] < middle[0] - 25


def test_each_map_does_what_its_factor_does(draw):
    maps = {"baseColorTexture": {"index": 0}, "metallicRoughnessTexture": {"index": 1}}
    glow = {"emissiveFactor": [1, 1, 1], "emissiveTexture": {"index": 2}}
    colours = (231, 188, 124), (0, 73, 170), (89, 0, 63)
    mapped = ball(material(metal=1, maps=maps, **glow), *colours)
    plain = ball(material((0.8, 0.5, 0.2), 2 / 3, 2 / 7, emissiveFactor=[0.1, 0, 0.05]))
    assert gap(draw(mapped, three_walls), draw(plain, three_walls)) <= 3


@pytest.mark.parametrize("strength, share", [(1, 0.4), (0.5, 0.7)])
def test_occlusion_keeps_light_out(draw, strength, share):
    source = material((0.5, 0.5, 0.5), occlusionTexture={"index": 0, "strength": strength})
    assert gap(draw(sheet(source, (102, 0, 0)))[50, 50], shown([0.5 * share] * 3)) <= draw.tolerance


@pytest.mark.parametrize(
    "attributes, texel, expected",
    [
        ({}, (218, 128, 218), RED),
        ({}, (128, 218, 218), GREEN),
        ({"TEXCOORD_0": TEXELS[:4] * np.float32([-1, 1])}, (37, 128, 218), RED),
        ({"TEXCOORD_0": TEXELS[:4] * np.float32([-1, 1])}, (128, 218, 218), GREEN),
        ({"TANGENT": np.float32([[0, 1, 0, 1]] * 4)}, (218, 128, 218), GREEN),
        ({"TANGENT": np.float32([[0, 1, 0, -1]] * 4)}, (128, 218, 218), RED),
        ({}, (173, 128, 173), RED),  # too short, as a map that was scaled down is
    ],
)
def test_a_normal_map_tilts_a_mirror(draw, attributes, texel, expected):
    source = material(metal=1, roughness=0, normalTexture={"index": 0})
    frame = draw(sheet(source, texel, **attributes), three_walls)
    assert gap(frame[50, 50], expected) <= draw.tolerance


@pytest.mark.parametrize(
    "diffuse, specular, metal", [((0.6, 0.2, 0.1), [0.04] * 3, 0), ((0, 0, 0), (0.6, 0.2, 0.1), 1)]
)
def test_specular_and_glossiness_match_metal_and_roughness(draw, diffuse, specular, metal):
    factors = {"diffuseFactor": [*diffuse, 1], "specularFactor": specular, "glossinessFactor": 0.7}
    expected = draw(ball(material((0.6, 0.2, 0.1), metal, 0.3)), three_walls)
    assert gap(draw(ball(material(pbrSpecularGlossiness=factors)), three_walls), expected) <= 3


def test_sheen_colours_black_cloth_and_most_at_its_rim(draw):
    sheen = {"sheenColorFactor": [0, 0, 1], "sheenRoughnessFactor": 0.6}
    blue = draw(ball(material((0, 0, 0), sheen=sheen)))[50, (50, 83)] @ (-1, 0, 1)
    assert 30 < blue[0] < blue[1] - 40


def test_a_clear_coat_reflects_over_rough_paint_and_specular_sets_how_much_paint_does(draw):
    def centre(**more):
        return draw(ball(material((0, 0, 0), **more)), lamp)[50, 50]

    mirrored = shown([0.16] * 3)
    assert centre()[2] < 70
    assert gap(centre(clearcoat={"clearcoatFactor": 1})[2], mirrored[2]) < 2 * draw.tolerance
    assert centre(roughness=0, specular={"specularFactor": 0}).max() < 5
    assert centre(roughness=0, specular={"specularColorFactor": [1, 1, 0.1]})[2] < 0.6 * (
        centre(roughness=0)[2]
    )


def test_the_files_sun_turns_with_it_and_never_bleaches_it(draw):
    gltf = with_sun(ball(material((0.5, 0.5, 0.5))))
    front, back = (draw(gltf, (0, 0, 0), {"object.yaw": yaw})[50, 50] for yaw in (0, 180))
    assert gap(front, shown([0.51] * 3)) <= draw.tolerance and back.max() < 3


@pytest.mark.parametrize("shading", [{}, UNLIT], ids=["pbr", "classic"])
@pytest.mark.parametrize(
    "tint",
    [
        {"colour": (1, 0.25, 0)},
        {
            "volume": {
                "thicknessFactor": 2,
                "attenuationDistance": 1,
                "attenuationColor": [1, 0.5, 0],
            }
        },
    ],
)
def test_glass_shows_what_is_behind_it_tinted(draw, shading, tint):
    gltf = sheet(material(roughness=0, transmission={"transmissionFactor": 1}, **tint))
    sheet(material((0.6, 0.6, 0.6), unlit={}), gltf=gltf, depth=-0.5)
    assert gap(draw(gltf, (0, 0, 0), shading)[50, 50], (195, 98, 0)) <= 6


def test_glass_reflects_too(draw):
    gltf = sheet(material(roughness=0, transmission={"transmissionFactor": 1}))
    assert draw(gltf, lamp)[50, 50, 2] > 80


def test_a_classic_shading_glows(kmspin):
    name = kmspin.write("a.glb", glb(sheet(material((0, 0, 0), emissiveFactor=[0.5, 0, 0]))))
    assert gap(kmspin.render({**FRONT, **CLASSIC}, name)[120, 160], (188, 0, 0)) <= 1


def test_instances_are_drawn_as_nodes_would_be(draw):
    poses = {
        "translation": [[-3, 0, 0], [2, 1, 0]],
        "rotation": [[0, 0.6, 0, 0.8], [0, 0, 0, 1]],
        "scale": [[1, 2, 1], [-1, 1, 1]],
    }
    nodes, instances = (cube_gltf(**material((0.6, 0.3, 0.1))) for _ in range(2))
    nodes["nodes"] = [{"mesh": 0, **{key: poses[key][i] for key in poses}} for i in (0, 1)]
    nodes["scenes"][0]["nodes"] = [0, 1]
    lists = {key.upper(): instances.accessor(np.float32(poses[key])) for key in poses}
    instances["nodes"][0]["extensions"] = {"EXT_mesh_gpu_instancing": {"attributes": lists}}
    instances["extensionsRequired"] = ["EXT_mesh_gpu_instancing"]
    expected = draw(nodes, three_walls)
    assert expected.max() > 50 and gap(draw(instances, three_walls), expected) <= 1


def test_an_extension_that_only_refines_is_named_and_is_no_problem(kmspin):
    gltf = cube_gltf(**material(iridescence={"iridescenceFactor": 1}))
    gltf["extensionsUsed"] = gltf["extensionsRequired"] = ["KHR_materials_iridescence"]
    said = kmspin.run("check", kmspin.write("a.glb", glb(gltf))).stdout
    assert said.count("left out: KHR_materials_iridescence") == 1 and "no problems" in said


@pytest.mark.parametrize("env", [meddle("mediump"), PLAIN_GLES2], ids=["16 bits", "GLES 2.0"])
@pytest.mark.parametrize("model", [fully_mapped, layered])
def test_a_small_gpu_draws_the_same(draw, env, model):
    studio = {"light.environment": "studio"}
    expected = draw(model(), settings=studio)
    gaps = np.abs(draw(model(), settings=studio, env=env) - expected)
    assert expected.max() > 150 and gaps.mean() < 0.5 and gaps.max() <= 12


def test_a_bare_model_is_clay_with_ambient_occlusion_and_a_shadow(kmspin):
    z, x = np.meshgrid(*[np.linspace(-1, 1, 61)] * 2, indexing="ij")
    floor = np.stack([x, -z, np.where(np.hypot(x, z) < 0.2, -0.6, 0)], axis=-1)
    pit = kmspin.write("pit.stl", stl(np.float32(floor.reshape(-1, 3)), grid_triangles(60, 60), 1))
    frame = kmspin.render({**FRONT, "object.up": "y"}, pit)
    assert frame[120, 160].sum() < 0.7 * frame[120, 220].sum()

    name = kmspin.write("a.stl", stl(*bumpy_ball(30), True))
    white = {"scene.background": "#ffffff", "camera.position": "0 0 4"}
    plain, frame = kmspin.render({**white, "scene.shadow": "off"}, name), kmspin.render(white, name)
    body = plain[90:150, 130:190]
    assert body.max() < 240 and body.mean() > 130 and body.std() > 10
    assert (frame - plain)[160:].min() < -15 and not (frame - plain)[:100].any()


@pytest.mark.parametrize("animation", ["auto", "off"])
def test_a_shadow_shows_round_a_model_that_covers_all_its_ground(kmspin, animation):
    gltf = cube_gltf(**material((1, 0, 0), unlit={}))
    name = kmspin.write("a.glb", glb(animate(gltf, 0, "translation", [0, 1], np.eye(3)[1:] / 20)))
    settings = {"scene.background": "#ffffff", "object.animation": animation}
    red, green, _ = np.moveaxis(kmspin.render(settings, name), 2, 0)
    assert ((red == green) & (red < 225)).sum() > 500


@pytest.mark.parametrize("antialias, least, most", [("auto", 100, 9999), ("off", 0, 0)])
def test_a_models_edges_are_smooth_in_a_render(kmspin, antialias, least, most):
    name = kmspin.write("a.glb", glb(ball(material(unlit={}))))
    frame = kmspin.render({**FRONT, "display.antialias": antialias}, name)[..., 0]
    assert least <= ((frame > 0) & (frame < 255)).sum() <= most
