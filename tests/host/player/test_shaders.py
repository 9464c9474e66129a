"""Shaders that are moving pictures."""
import shutil
import signal
import subprocess

import numpy as np
import pytest

from containers import zipped
from frames import near, plain
from pictures import GREEN
from program import BUILD, FACE_ON, PLAIN_GLES2, ROOT, meddle, wait_for
from remote import playing, serving_page

SIZE = (96, 54)
YELLOW_INK = (255, 210, 74)
MONTH_S = 30 * 86400


def shader(body, before=""):
    return f"{before}\nvoid mainImage(out vec4 color, in vec2 at) {{\n{body}\n}}\n"


RED = shader("color = vec4(1, 0, 0.0 * iTime, 1);")
PLACE = shader("color = vec4(at / iResolution.xy, iTime / 10.0, 0.0);")
# Its green is the width at which it is drawn.
HEAVY = """float x = at.x + iTime;
for (int i = 0; i < %d; i++) x = sin(x * 1.1) + cos(x);
color = vec4(0.001 * x, iResolution.x / 2550.0, 0, 1);"""


def places(width, height):
    x, y = np.meshgrid((np.arange(width) + 0.5) / width, 1 - (np.arange(height) + 0.5) / height)
    return 255 * np.dstack([x, y, np.full_like(x, 0.4)])


def colour_of(kmspin, text, *arguments, **options):
    return kmspin.render({}, kmspin.write("a.frag", text), *arguments, size=SIZE, **options)[9, 9]


@pytest.mark.parametrize("env", [{}, PLAIN_GLES2], ids=["gles3", "gles2"])
@pytest.mark.parametrize(
    "settings, content, size",
    [
        ({}, ["a.frag"], SIZE),
        ({"display.rotate": 90}, ["a.frag"], SIZE),
        ({"scene.backdrop": "a.frag", "object.size": 0.05, "scene.shadow": "off"}, [], SIZE),
        ({**FACE_ON, "object.spin": 0}, ["a.frag"], (128, 128)),
    ],
    ids=["full screen", "upright", "backdrop", "face"],
)
def test_the_origin_is_at_the_bottom_left_wherever_it_is(kmspin, settings, content, size, env):
    kmspin.write("a.frag", PLACE)
    frame = kmspin.render(settings, *content, size=size, time=4, env=env)
    frame = np.rot90(frame, settings.get("display.rotate", 0) // 90)
    is_right = np.abs(frame - places(*frame.shape[1::-1])).max(axis=2) <= 2
    assert is_right.mean() > (0.99 if "scene.backdrop" in settings else 0.999)


def test_it_needs_no_helper_when_it_is_shown_alone(kmspin):
    kmspin.replace_helper(None)
    assert list(colour_of(kmspin, RED)) == [255, 0, 0]


def test_it_takes_its_turn_among_pictures_also_from_a_zip(kmspin):
    kmspin.save("card/1.png", plain(GREEN, SIZE))
    kmspin.write("card/2.GLSL", RED)
    kmspin.write("card/more.zip", zipped({"3.frag": shader("color = vec4(0, 0, 1, 1);").encode()}))
    cuts = {"scene.transition": "cut", "object.pause": 2, "content.seconds": 5}
    found = [tuple(kmspin.render(cuts, "card", size=SIZE, time=t)[9, 9]) for t in (1, 3, 6)]
    assert found == [GREEN, (255, 0, 0), (0, 0, 255)]
    assert kmspin.run("check", "card").stdout == "no problems found\n"


def test_it_has_glsl_es_3_where_the_gpu_has_it_and_says_so_where_not(kmspin):
    text = shader("int bits = 5 & 4;\ncolor = vec4(float(bits) / 4.0, 0, 0, 1);")
    assert list(colour_of(kmspin, text)) == [255, 0, 0]
    kmspin.env["CACHE_DIRECTORY"] += "2"
    said = kmspin.problems("a.frag", env=PLAIN_GLES2)
    assert "a.frag:3: " in said and "only GLSL ES 1.00" in said


@pytest.mark.parametrize(
    "text",
    [
        shader("color += vec4(1, 0, 0, 0);"),
        shader("color = vec4(gl_FragCoord.xy == at, dFdy(at.y) < 0.0, 0, 1);"),
        shader("color = vec4(round(), 0, 0, 1);", "float round() { return 1.0; }"),
        "#version 330\nuniform float iTime;\nuniform sampler2D iChannel0;\n"
        + RED
        + "void main() { mainImage(gl_FragColor, gl_FragCoord.xy); }",
    ],
    ids=["no first value", "window coordinates", "a name of 3.00", "ported"],
)
def test_habits_of_other_players_work(kmspin, text):
    assert list(colour_of(kmspin, text)) == [255, 0, 0]


def test_the_date_and_the_frame(kmspin):
    text = shader("color = vec4(iDate.y * 10.0 + iDate.z, iDate.w / 600.0, iFrame, 255) / 255.0;")
    assert list(colour_of(kmspin, text, "--date=2027-03-05T10:00", time=2)) == [25, 60, 120]


@pytest.mark.parametrize("words, most_s", [("", 7101), ("half-floats", 27)])
def test_its_time_stays_smooth_after_a_month(kmspin, words, most_s):
    """Red goes round once a second. Blue shows whether the time is small enough to count it."""
    body = f"color = vec4(fract(iTime), 0.5 + 0.5 * sin(0.37 * iTime), iTime < {most_s}.0, 1);"

    def at(time):
        return colour_of(kmspin, shader(body), time=f"{time:.4f}", env=meddle(words))

    period = 25.133 if words else 7100
    start = MONTH_S // period * period
    steps = np.array([at(start + 5.1 + frame / 60) for frame in range(4)])
    assert np.abs(np.diff(steps[:, 0]) - 255 / 60).max() < 1.1 and steps[:, 2].all()
    greens = [at(start + time)[1] for time in (-0.01, 0.01, 0.5, 1.1)]
    assert abs(greens[1] - greens[0]) <= 2 and np.abs(np.diff(greens)).max() < 100


@pytest.mark.parametrize(
    "text, expected",
    [
        (shader("color = oops;"), "a.frag:3: `oops' undeclared"),
        (shader("color = texture(iChannel0, at);"), "a.frag:3: it reads an iChannel"),
        ("vec2 mainSound(int n, float t) { return vec2(0); }", "sound"),
        (shader("color = vec4(iSampleRate);"), "a.frag:3: it reads iSampleRate"),
        ("float hash(float x) { return x; }", "Common tab"),
        ("void main() {}", "material.shader"),
        (shader(HEAVY % 60000 + HEAVY.replace("float x =", "x +=") % 60000), "loop that does not"),
    ],
    ids=range(7),
)
def test_what_cannot_run_is_named_and_costs_only_itself(kmspin, text, expected):
    kmspin.write("card/a.frag", text)
    kmspin.save("card/b.png", plain(GREEN, SIZE))
    assert expected in kmspin.problems("card")
    assert near(kmspin.render({}, "card", size=SIZE), GREEN, 0).all()


def test_a_shader_that_starts_with_a_mistake_waits_for_its_author(kmspin):
    kmspin.write("a.frag", shader("color = texture(iChannel0, at);"))
    assert "cannot open" in kmspin.run("missing.frag", status=1).stderr
    with playing(kmspin, "a.frag", display="320x180"):
        wait_for(lambda: near(kmspin.screenshot(), YELLOW_INK, 0).any(), "the message")
        assert not near(kmspin.screenshot()[:120], YELLOW_INK, 0).any()
        kmspin.write("a.frag", RED)
        wait_for(lambda: near(kmspin.screenshot(), (255, 0, 0), 0).all(), "the shader")
    assert "end its name in .frag" in kmspin.problems(kmspin.write("b.fs", RED))


def test_a_heavy_shader_is_drawn_smaller_unless_the_quality_is_full(kmspin):
    kmspin.write("card/a.frag", shader(HEAVY % 10))
    kmspin.env.update(meddle(""), MEDDLE_SLOWER="20")
    widths = []
    for quality in ("auto", "full"):
        with playing(kmspin, f"--set=display.quality={quality}", display="1280x720"):
            widths.append(10 * kmspin.screenshot()[9, 9, 1])
            assert kmspin.status()["moving"]
    assert 90 <= widths[0] < 1000 and widths[1] == 1280


def test_the_screen_rests_unless_a_shader_that_uses_the_time_is_in_view(kmspin):
    kmspin.save("card/1.png", plain(GREEN, SIZE))
    kmspin.write("card/2.frag", RED)
    kmspin.write("card/3.frag", shader("color = vec4(0, 0, 1, 1);"))
    with playing(kmspin, "--set=scene.transition=cut", "--set=object.pause=999", display="96x54"):
        for name, colour in (("1", GREEN), ("2", (255, 0, 0)), ("3", (0, 0, 255))):
            kmspin.run("goto", name)
            wait_for(lambda: near(kmspin.screenshot(), colour, 0).all(), name)
            wait_for(lambda: kmspin.status()["moving"] == (name == "2"), f"the motion of {name}")


def test_a_shader_that_resets_the_gpu_twice_is_left_out_until_it_changes(kmspin):
    kmspin.write("card/a.frag", RED)
    kmspin.env.update(meddle(""), MEDDLE_ONCE=str(kmspin.folder))
    with playing(kmspin, display="96x54"):
        for resets in (1, 2):
            assert not kmspin.status()["problems"] and kmspin.screenshot()[9, 9, 0] == 255
            kmspin.write("lose-context", "")
            wait_for(lambda: kmspin.status()["recoveries"] == resets, "the reset")
            wait_for(lambda: kmspin.run("screenshot", "a.png", status=None).returncode == 0, "GL")
        wait_for(lambda: "resets the GPU" in str(kmspin.status()["problems"]), "the problem")
        kmspin.write("card/a.frag", RED + "\n")
        wait_for(lambda: near(kmspin.screenshot(), (255, 0, 0), 0).all(), "the shader")


def test_a_shader_is_left_out_if_a_gpu_that_reports_no_resets_crawls_with_it(kmspin):
    kmspin.write("card/a.frag", RED)
    kmspin.env.update(meddle("hardware,crawl"))
    with playing(kmspin, "--set=display.mode=640x480@60", display="96x54"):
        wait_for(lambda: "resets the GPU" in str(kmspin.status()["problems"]), "the problem")


@pytest.mark.parametrize("cache", [".cache", "/dev/null"])
def test_a_shader_that_hangs_the_player_causes_no_restart_loop(kmspin, cache):
    kmspin.env["CACHE_DIRECTORY"] = str(kmspin.folder / cache)
    kmspin.write("card/a.frag", RED)
    kmspin.env.update(meddle(""), MEDDLE_ONCE=str(kmspin.folder), SIMULATED_DISPLAY="96x54")
    command = [BUILD / "kmspin-simulated", "-c", "/dev/null", "--set=display.mode=96x54", "card"]
    for number in (signal.SIGALRM, signal.SIGABRT):  # its own alarm, and systemd's watchdog
        with subprocess.Popen(command, cwd=kmspin.folder, env=kmspin.env) as player:
            wait_for(lambda: kmspin.status().get("moving"), "the shader")
            hang = kmspin.folder / kmspin.write("long-frame", "")
            wait_for(lambda: not hang.exists(), "the hang")
            player.send_signal(number)
        assert player.returncode == -number
    with playing(kmspin, display="96x54") as status:
        assert "hangs" in str(status["problems"]) and status["state"] == "showing"


def test_the_page_takes_a_shader_and_lists_its_mistake(kmspin):
    kmspin.write("card/a.frag", RED)
    with playing(kmspin, display="96x54"), serving_page(kmspin) as remote:
        assert "problem" not in remote.files()["a.frag"]
        remote.ask("PUT", "files/a.frag", shader("color = oops;").encode())
        wait_for(lambda: remote.files()["a.frag"].get("problem_line") == 3, "the problem")
        assert near(kmspin.screenshot()[20:], (255, 0, 0), 0).all()  # below the page's address


@pytest.mark.parametrize("name", ["aurora", "pool", "silk"])
def test_the_examples_move_and_look_the_same_in_both_versions(kmspin, name):
    shutil.copy(ROOT / f"shaders_gles/examples/{name}.frag", kmspin.folder / "a.frag")
    first, later = (kmspin.render({}, "a.frag", size=SIZE, time=time) for time in (0, 3))
    assert np.abs(first - later).mean() > 1
    assert np.abs(kmspin.render({}, "a.frag", size=SIZE, env=PLAIN_GLES2) - first).max() <= 2
