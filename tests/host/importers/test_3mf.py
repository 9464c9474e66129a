"""3MF, with its colours."""
import pytest

from containers import model_xml, package_files, square_object, zipped
from pictures import BLUE, FOUR, RED, encoded, four_colours, is_near, quarters

WHITE = (255, 255, 255)
BASE = (
    '<basematerials id="5"><base name="a" displaycolor="#DC1E1E"/>'
    '<base name="b" displaycolor="#1e3cdc00"/></basematerials>'
)
GROUP = (
    '<m:colorgroup id="6"><m:color color="#1E3CDCFF"/><m:color color="#DC1E1EFF"/></m:colorgroup>'
)
LAYERS = '<m:multiproperties id="7" pids="5 6"><m:multi pindices="0 0"/></m:multiproperties>'
TEXTURE = (
    '<m:texture2d id="8" path="/3D/Textures/t.png"/><m:texture2dgroup id="9" texid="8">'
    + "".join(f'<m:tex2coord u="{u}" v="{v}"/>' for u, v in ((0, 0), (1, 0), (1, 1), (0, 1)))
    + "</m:texture2dgroup>"
)
TEXTURED = TEXTURE + square_object(
    "", 'pid="9" p1="0" p2="1" p3="2"', 'pid="9" p1="0" p2="2" p3="3"'
)
PICTURE = {"3D/Textures/t.png": encoded(four_colours(), "png")}
COLOURED = {
    "none": (square_object(), WHITE, WHITE),
    "the object's": (BASE + square_object('pid="5" pindex="1"'), BLUE, BLUE),
    "a triangle's": (BASE + square_object('pid="5" pindex="1"', 'p1="0"'), BLUE, RED),
    "two groups": (BASE + GROUP + square_object("", 'pid="5" p1="0"', 'pid="6" p1="0"'), BLUE, RED),
    "layers": (BASE + GROUP + LAYERS + square_object('pid="7" pindex="0"'), BLUE, BLUE),
    "a texture": (TEXTURED, FOUR[0], FOUR[3]),
}


def write(kmspin, *arguments, **options):
    return kmspin.write("a.3MF", zipped(package_files(*arguments, **options)))


@pytest.mark.parametrize("case", COLOURED)
def test_colours(kmspin, case):
    resources, top_left, bottom_right = COLOURED[case]
    name = write(kmspin, resources, more=PICTURE)
    assert is_near(quarters(kmspin.front(name))[::3], [top_left, bottom_right])
    assert "2 triangles" in kmspin.run("check", name).stdout


def test_a_colour_at_each_corner(kmspin):
    name = write(kmspin, GROUP + square_object('pid="6" pindex="0"', 'p1="0" p2="1" p3="0"'))
    frame = kmspin.front(name)
    assert is_near(frame[-1, -1], RED) and is_near(frame[0, 0], BLUE)


def test_components_in_other_parts_are_placed_and_a_slicers_marker_is_not(kmspin):
    def use(number, x, z):
        return (
            f'<component p:path="/3D/Objects/b.model" objectid="{number}"'
            f' transform="0 0 1 0 1 0 -1 0 0 {x} 0 {z}"/>'
        )

    other = model_xml(
        BASE
        + square_object('pid="5" pindex="0"', number=1)
        + square_object('pid="5" pindex="1"', number=2)
        + square_object('type="other"', number=3)
    )
    uses = use(1, -1, 1) + use(2, 1, -1) + use(3, 1, 1)
    name = write(
        kmspin,
        f'<object id="1"><components>{uses}</components></object>',
        '<item objectid="1" transform="-1 0 0 0 1 0 0 0 1 128 128 0"/>',
        {"3D/Objects/b.model": other, "Metadata/model_settings.config": "<config/>"},
    )
    assert is_near(quarters(kmspin.front(name)), [(0, 0, 0), RED, BLUE, (0, 0, 0)])
    assert "slicer's filaments" in kmspin.run("check", name).stdout


def test_a_relationship_inside_a_model_part_is_ignored(kmspin):
    """The sanitized build also checks that the relationship's target is not leaked."""
    stray = '<Relationship Target="/3D/other.model" Type="http://example.org/3dmodel"/>'
    assert "2 triangles" in kmspin.run("check", write(kmspin, stray + square_object())).stdout


def holder(number, inner, copies=1):
    uses = f'<component objectid="{inner}"/>' * copies
    return f'<object id="{number}"><components>{uses}</components></object>'


@pytest.mark.parametrize(
    "resources, words",
    [
        (holder(1, 2) + holder(2, 1), "contains itself"),
        (holder(1, 2), "object is missing"),
        (
            "".join(holder(n, n + 1, 10) for n in range(1, 30)) + square_object(number=30),
            "10 million",
        ),
        (square_object().replace('v3="3"', 'v3="4"'), "out of range"),
        (square_object() + "<", "damaged (line 1"),
        (TEXTURED, "/3D/Textures/t.png"),
    ],
    ids=range(6),
)
def test_what_is_wrong_is_named(kmspin, resources, words):
    assert words in kmspin.problems(write(kmspin, resources))


def test_plain_colours_get_ambient_occlusion(kmspin):
    def brightness(cover):
        name = write(
            kmspin, BASE + square_object('pid="5" pindex="0"'), '<item objectid="1"/>' + cover
        )
        return kmspin.render(
            {"object.yaw": 0, "object.pitch": 0, "camera.position": "0 0 6"}, name
        )[120, 160, 0]

    def tunnel(walls):
        """Side walls in front of the square and behind it, at this distance from its middle."""
        return "".join(
            f'<item objectid="1" transform="0 1 0 1 0 0 0 0 1 {x * walls} {y} 0"/>'
            for x in (-1, 1)
            for y in (-1, 1)
        )

    assert brightness(tunnel(1)) < brightness(tunnel(1.99)) - 5


def project(kmspin, resources, build, name, config):
    files = package_files(
        resources, build, {f"Metadata/{name}.config": f"<config>{config}</config>"}
    )
    return kmspin.write("a.3mf", zipped(files))


def test_a_prusa_projects_support_blocker_is_left_out(kmspin):
    volumes = "".join(
        f'<volume firstid="{number}" lastid="{number}">'
        f'<metadata type="volume" key="volume_type" value="{kind}"/></volume>'
        for number, kind in enumerate(("ModelPart", "SupportBlocker"))
    )
    config = f'<object id="1">{volumes}</object>'
    name = project(kmspin, square_object(), '<item objectid="1"/>', "Slic3r_PE_model", config)
    frame = kmspin.front(name)
    assert frame[100, 100].min() > 100 and not frame[28, 28].any()


def test_a_bambu_project_shows_one_plate_and_names_its_negative_part(kmspin):
    far = 'transform="1 0 0 0 1 0 0 0 1 300 0 0"'
    parts = f'<components><component objectid="1"/><component objectid="2" {far}/></components>'
    resources = square_object() + square_object(number=2) + f'<object id="3">{parts}</object>'
    config = '<object id="3"><part id="1" subtype="normal_part"/>'
    config += '<part id="2" subtype="negative_part"/></object><plate/>' + "".join(
        '<plate><model_instance><metadata key="object_id" value="3"/>'
        f'<metadata key="instance_id" value="{number}"/></model_instance></plate>'
        for number in (1, 0)
    )
    build = f'<item objectid="3" {far}/><item objectid="3"/>'
    name = project(kmspin, resources, build, "model_settings", config)
    assert kmspin.front(name)[4:-4, 4:-4].min() > 100
    done = kmspin.run("check", name, status=1)
    assert "first of its 2 build plates" in done.stdout and "negative part" in done.stderr


def test_a_sliced_project_gets_the_advice_for_gcode(kmspin):
    assert "printer's instructions" in kmspin.problems(project(kmspin, "", "", "slice_info", ""))
