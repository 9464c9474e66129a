"""material.shader: the engineer's own lighting."""
import numpy as np
import pytest

from clips import encode, number_in, numbered
from frames import near
from pictures import photo
from program import FACE_ON, PLAIN_GLES2, ROOT, meddle, wait_for
from remote import playing

EXAMPLES = ROOT / "shaders_gles/examples"
STILL = {**FACE_ON, "object.spin": 0}
HEAD = "precision highp float;\n"


def plain_colour(colour):
    return f"{HEAD}void main() {{\n    gl_FragColor = vec4({colour}, 1.0);\n}}\n"


def lit_by(kmspin, text, settings=None, *arguments, **options):
    settings = {**STILL, "material.shader": kmspin.write("a.frag", text), **(settings or {})}
    return kmspin.render(settings, *arguments, size=(64, 64), **options)


@pytest.mark.parametrize("env", [{}, PLAIN_GLES2], ids=["gles3", "gles2"])
@pytest.mark.parametrize("shading, name", [("phong", "phong"), ("blinn", "blinn_phong")])
def test_the_textbook_shaders_draw_what_the_tuned_shaders_draw(kmspin, shading, name, env):
    tinted = {"light.color": "#ffe0c0", "object.color": "#c0ffff", "light.position": "-3 2 6"}
    tinted.update({"material.specular": 0.7, "material.diffuse": 0.6, "camera.position": "1 2 6"})
    for time, more in ((0, {}), (2, tinted), (9, {"object.texture": "none"})):
        settings = {"material.shading": shading, **more}
        tuned = kmspin.render(settings, time=time, env=env)
        settings["material.shader"] = EXAMPLES / f"textbook_{name}.frag"
        assert np.abs(kmspin.render(settings, time=time, env=env) - tuned).max() <= 1


def test_each_input_has_its_documented_value(kmspin):
    settings = {"light.position": "1 2 8", "material.shininess": 51, "material.ambient": 0.4}
    head = f"{HEAD}varying vec3 v_position, v_normal; varying vec2 v_texcoord;"
    head += "uniform vec3 u_light_position; uniform float u_shininess, u_ambient, u_time;\n"

    def shown(colour, **options):
        text = f"{head}void main() {{ gl_FragColor = vec4({colour}, 0.0); }}"
        return lit_by(kmspin, text, settings, **options)

    corners = (slice(0, None, 63),) * 2
    positions = [[(0, 255, 255), (255, 255, 255)], [(0, 0, 255), (255, 0, 255)]]
    assert np.abs(shown("v_position * 0.5 + 0.5")[corners] - positions).max() <= 4
    assert np.abs(shown("v_texcoord, v_normal.z")[corners][::-1] - positions).max() <= 4
    assert near(shown("u_light_position / 10.0"), (26, 51, 204), 1).all()
    found = shown("u_shininess / 255.0, u_ambient, u_time / 10.0", time=2)
    assert near(found, (51, 102, 51), 1).all()


def test_it_lights_a_clip_too(kmspin):
    clip = encode(kmspin.folder / "a.mp4", numbered(range(10), 72, 72))
    text = f"{HEAD}varying vec2 v_texcoord; uniform sampler2D u_picture;\n"
    text += "void main() { gl_FragColor = texture2D(u_picture, v_texcoord) * vec4(0, 1, 0, 1); }"
    frame = lit_by(kmspin, text, {}, clip, time=0.75)
    assert number_in(frame) == 7 and frame[32, 32, 0] == 0


def test_a_file_as_an_editor_on_windows_saves_it_gives_the_same_picture(kmspin):
    clean = "#version 100\n#define RED \\\n 1.0\n" + plain_colour("RED, 0.5, 0.0")
    typed = "\ufeff// Grüße\r\n" + clean.replace("\n", "\r\n").replace("    ", "\xa0\xa0")
    assert near(lit_by(kmspin, typed), (255, 128, 0), 1).all()


MISTAKES = {
    "a typing mistake": ("/* two\nlines */\n" + plain_colour("oops"), ":5: `oops' undeclared"),
    "a missing brace": (plain_colour("1.0, 0.0, 0.0")[:-2] + "\n\n", ":3: syntax error at the end"),
    "a desktop shader": (
        "// mine\n#version 330 core\nout vec4 c;\nvoid main() { c = vec4(1); }",
        ":2: #version 330 is desktop GLSL; for GLSL ES 1.00, remove the #version line, write vary",
    ),
    "a wrong type": (
        f"{HEAD}uniform vec4 u_color;\nvoid main() {{ gl_FragColor = u_color; }}",
        ":2: `u_color' has another type; declare it as uniform vec3",
    ),
    "an unknown input": (
        f"{HEAD}varying vec2 v_uv;\nvoid main() {{ gl_FragColor = v_uv.xyxy; }}",
        ":2: fragment shader ",
    ),
    "a uniform that nothing sets": (
        f"{HEAD}uniform vec4 lightPos;\nvoid main() {{ gl_FragColor = lightPos; }}",
        ":2: nothing sets the uniform `lightPos'",
    ),
    "a whole number": (
        plain_colour("vec3(pow(0.5, 200))"),
        ":3: no matching function for call to `pow(float, int)'; write 1.0 for 1",
    ),
    "far too heavy": (
        "void main() { float a = 0.; for (int i = 0; i < 200; i++) for (int j = 0; j < 200; j++)"
        "a += sin(a + gl_FragCoord.x * float(i)) * cos(float(j)); gl_FragColor = vec4(a); }",
        ": it hangs, crashes or resets the GPU, or is far too heavy",
    ),
    "empty": ("\r\n", ": it is empty"),
    "a moving picture": ("void mainImage(out vec4 c, in vec2 p) {}", ": it has a mainImage()"),
    "UTF-16": (plain_colour("1.0, 0.0, 0.0").encode("utf-16"), ": it is not plain text"),
    "too large": (" " * 300_000, ": it is over the limit of 256 kB"),
}


@pytest.mark.parametrize("case", MISTAKES)
def test_check_gives_the_file_the_line_and_the_message(kmspin, case):
    text, expected = MISTAKES[case]
    setting = f"--set=material.shader={kmspin.write('a.frag', text)}"
    assert f"a.frag{expected}" in kmspin.problems(setting)
    assert f"a.frag{expected}" in kmspin.run("render", "a.png", setting, status=1).stderr


def test_saving_changes_the_screen_and_a_mistake_keeps_the_last_good_picture(kmspin):
    def middle_and_foot():
        frame = kmspin.screenshot()
        return tuple(frame[90, 160]), near(frame[-40:], (255, 210, 74), 0).any()

    kmspin.save("card/a.png", photo(8, 8))
    kmspin.write("card/kmspin.conf", "material.shader = my.frag\nobject.spin = 0\n")
    kmspin.write("card/my.frag", plain_colour("1.0, 0.0, 0.0"))
    with playing(kmspin, display="320x180") as status:
        assert status["problems"] == [] and middle_and_foot() == ((255, 0, 0), False)
        kmspin.write("card/my.frag", plain_colour("oops"))
        wait_for(lambda: middle_and_foot() == ((255, 0, 0), True), "the message")
        (problem,) = wait_for(lambda: kmspin.status()["problem_details"], "the problem")
        assert (problem["path"], problem["line"]) == ("card/my.frag", 3)
        kmspin.write("card/new", plain_colour("0.0, 1.0, 0.0"))
        (kmspin.folder / "card/new").rename(kmspin.folder / "card/my.frag")
        wait_for(lambda: middle_and_foot() == ((0, 255, 0), False), "the new colour")
        wait_for(lambda: not kmspin.status()["problems"], "the problem to go")
        assert not kmspin.status()["moving"]


def test_a_folders_settings_may_not_name_a_shader_outside_the_content(kmspin):
    kmspin.write("outside.frag", plain_colour("1.0, 0.0, 0.0"))
    kmspin.save("card/show/a.png", photo(8, 8))
    kmspin.write("card/show/kmspin.conf", "material.shader = ../../outside.frag")
    assert "outside the content folder" in kmspin.problems("card")


def test_a_shader_that_crashes_the_compiler_costs_only_itself(kmspin):
    name = kmspin.write("a.frag", "void crash_the_compiler() {}\n" + plain_colour("vec3(1.0)"))
    assert "crashes" in kmspin.problems(f"--set=material.shader={name}", env=meddle(""))
