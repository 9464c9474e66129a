"""Test patterns, the HUD, the burn-in, and reports for test labs."""
import json
import re
import signal
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest

from frames import box_of, near
from program import BUILD, PLAIN_GLES2, meddle, wait_for
from remote import playing

SIZE = (768, 432)


def pattern(kmspin, name, size=SIZE, settings=None, **options):
    return kmspin.render({"scene.pattern": name, **(settings or {})}, size=size, **options)


def test_bars_have_pure_colours_and_the_steps_next_to_black_and_white(kmspin):
    frame = pattern(kmspin, "bars")[:, 4::96]
    colours = [[1, 1, 1], [1, 1, 0], [0, 1, 1], [0, 1, 0], [1, 0, 1], [1, 0, 0], [0, 0, 1], [0] * 3]
    steps = np.array([0, 4, 8, 12, 16, 20, 24, 32])[:, None]
    assert (frame[:100] == 255 * np.array(colours)).all()
    assert (frame[300] == steps).all() and (frame[370] == 255 - steps).all()


def test_each_ramp_has_every_level_for_equally_long(kmspin):
    levels = np.arange(768)[:, None] // 3
    rows = pattern(kmspin, "ramp")[50::108]
    assert (rows == [levels * channels for channels in ([1, 1, 1], *np.eye(3))]).all()


@pytest.mark.parametrize("size, env", [((1920, 1080), {}), ((1366, 768), PLAIN_GLES2)])
def test_pixels_are_exact_whatever_the_margin(kmspin, size, env):
    frame = pattern(kmspin, "pixels", size, {"display.margin": 5}, env=env)[..., 0]
    y, x = np.indices(frame.shape)
    right, lower = x >= size[0] // 2, y >= size[1] // 2
    expected = 255 * (np.where(right == lower, x, np.where(right, y, x + y)) % 2 == 0)
    left, top, right, bottom = box_of(frame != expected)  # the title
    assert (right - left) * (bottom - top) < 0.02 * frame.size and left < size[0] / 2 < right


def test_geometry_marks_the_edge_and_each_margin_and_follows_the_rotation(kmspin):
    frame = pattern(kmspin, "geometry", (800, 400))
    assert (frame[[0, -1]] == 255).all() and (frame[:, [0, -1]] == 255).all()
    assert list(np.flatnonzero(near(frame[:200, 300:301], (255, 255, 0), 0))) == [4, 8, 12, 16, 20]
    turned = np.rot90(pattern(kmspin, "geometry", (400, 800), {"display.rotate": 90}))
    assert (turned[:170] == frame[:170]).all()


def test_the_bar_moves_by_equal_steps(kmspin):
    boxes = [box_of(pattern(kmspin, "motion", time=n / 60)[:9, :, 0] == 255) for n in (7, 8, 9)]
    assert [box[0] for box in boxes] == [21, 24, 27]


def test_a_pattern_names_its_screen_and_stands_still_until_the_setting_goes(kmspin):
    kmspin.write("card/kmspin.conf", "")
    with playing(kmspin, "-c", kmspin.write("a.conf", "scene.pattern=ramp"), display="768x432"):
        left, top, right, bottom = box_of((kmspin.screenshot() != pattern(kmspin, "ramp")).any(2))
        assert right - left == 2 * (6 * len("HDMI-A-1 768x432@10") + 3) and bottom - top <= 24
        assert not kmspin.status()["moving"]
        kmspin.write("a.conf", "")
        wait_for(lambda: tuple(kmspin.screenshot()[0, 0]) == (0x25, 0x2C, 0x3E), "the show")


def sysfs(kmspin, files):
    for name, value in files.items():
        kmspin.write(f"sys/{name}", f"{value}\n")
    kmspin.env["KMSPIN_SYSFS"] = str(kmspin.folder / "sys")


ZONE, COOLER = "class/thermal/thermal_zone0", "class/thermal/cooling_device"
HEALTHY = {
    f"{ZONE}/temp": 48200,
    f"{ZONE}/trip_point_0_type": "passive",
    f"{ZONE}/trip_point_0_temp": 50000,
    f"{ZONE}/trip_point_1_type": "critical",
    f"{ZONE}/trip_point_1_temp": 110000,
    f"{COOLER}0/type": "pwm-fan",
    f"{COOLER}0/cur_state": 3,
    f"{COOLER}1/type": "cpufreq-cpu0",
    f"{COOLER}1/cur_state": 0,
}


def test_the_hud_graphs_frames_marks_a_late_frame_and_follows_the_temperature(kmspin):
    def hud():
        return kmspin.screenshot()[:68, -210:]

    kmspin.write("card/kmspin.conf", "")
    sysfs(kmspin, HEALTHY)
    kmspin.env.update(meddle(""), MEDDLE_ONCE=str(kmspin.folder))
    with playing(kmspin, "--set=display.hud=on", display="320x180"):
        wait_for(lambda: near(hud(), (0x40, 0xC8, 0x60), 0).sum() > 40, "bars for frames on time")
        kmspin.write("hiccup", "")
        wait_for(lambda: near(hud(), (0xFF, 0x48, 0x38), 0)[47].any(), "a tall red bar")

    def panel(temperature):
        sysfs(kmspin, {f"{ZONE}/temp": temperature})
        return kmspin.render({"display.hud": "on"})

    assert box_of((panel(48200) != panel(71000)).any(axis=2))[1] in range(36, 47)


def burn_in(kmspin, *arguments, words="", seconds=2, status=None, display=""):
    kmspin.path = BUILD / "kmspin-simulated"
    arguments += (f"--set=display.mode={display}",) if display else ()
    env = {**meddle(words), "MEDDLE_ONCE": str(kmspin.folder), "SIMULATED_DISPLAY": display}
    env["ASAN_OPTIONS"] = kmspin.env["ASAN_OPTIONS"] + ":quarantine_size_mb=0"  # or memory grows
    return kmspin.run("burn-in", f"--seconds={seconds}", *arguments, env=env, status=status)


def results_of(done):
    report = json.loads(done.stdout)
    assert report["passed"] == (done.returncode == 0)
    return {row["name"]: row["result"] for row in report["checks"]}


def test_a_healthy_board_passes_the_burn_in_with_progress(kmspin):
    sysfs(kmspin, HEALTHY)
    done = burn_in(kmspin, status=0)
    assert done.stdout.endswith("\nPASS\n") and re.search(r"(?m)^flips +skip", done.stdout)
    assert len(re.findall(r"burn-in: \d of 2 s.*48.2 C", done.stderr)) >= 2


PI = {"class/hwmon/hwmon1/name": "rpi_volt"}
FAULTS = {
    "a wrong pixel": ("pixels", "one-bad-frame", {}),
    "heat": ("temperature", "", {f"{ZONE}/temp": 101000}),
    "heat in a zone with no limit": ("temperature", "", {f"{ZONE[:-1]}1/temp": 120000}),
    "a slowed processor": ("throttling", "", {f"{COOLER}1/cur_state": 1}),
    "a hot Pi": ("throttling", "", {**PI, f"{ZONE}/temp": 81000}),
    "a weak supply": ("throttling", "", {**PI, "class/hwmon/hwmon1/in0_lcrit_alarm": 1}),
    "a leak": ("memory", "leak", {}),
}


@pytest.mark.parametrize("case", FAULTS)
def test_the_burn_in_fails_on_each_kind_of_fault_and_on_no_other(kmspin, case):
    check, words, files = FAULTS[case]
    sysfs(kmspin, {**HEALTHY, **files})
    results = results_of(burn_in(kmspin, "--json", words=words, seconds=3 if words else 0.3))
    assert [name for name, result in results.items() if result == "fail"] == [check]


def test_the_burn_in_fails_on_a_reset_and_on_missed_flips(kmspin):
    kmspin.write("lose-context", "")
    results = results_of(burn_in(kmspin, "--json", words="slow", seconds=1, display="64x36"))
    assert [name for name, result in results.items() if result == "fail"] == ["flips", "resets"]


@pytest.mark.parametrize("signals", [[signal.SIGINT, signal.SIGTERM], [signal.SIGHUP]], ids=str)
@pytest.mark.parametrize("name", ["burn-in", "selftest"])
def test_an_interrupted_run_still_reports_and_does_not_pass(kmspin, name, signals):
    kmspin.path = BUILD / "kmspin-simulated"
    env = {**kmspin.env, **meddle(""), "MEDDLE_HOLD_EGL": str(hold := kmspin.folder / "hold")}
    hold.touch()
    command = ["env", "--default-signal", *kmspin.command(name, "--format=tap")]  # despite nohup
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout.readline() == "TAP version 13\n"
        for number in signals:
            process.send_signal(number)
        hold.unlink()
        assert re.search(r"(?s)interrupted.*ok 7 .*# FAIL\n$", process.stdout.read())
    assert process.returncode == 1


def test_a_display_or_a_mode_that_is_asked_for_has_to_be_there(kmspin):
    for setting in ("display.connector=HDMI-A-2", "display.device=none", "display.mode=800x600"):
        kmspin.path, env = BUILD / "kmspin-simulated", {"SIMULATED_DISPLAY": "96x54"}
        for name, check in (("burn-in", "run"), ("selftest", "kms")):
            done = kmspin.run(name, "--json", f"--set={setting}", env=env, status=1)
            assert results_of(done)[check] != "pass"
            assert name == "selftest" or results_of(done)["resets"] == "skip"


def test_a_burn_in_that_is_interrupted_at_once_judges_only_what_it_has_measured(kmspin):
    command = [BUILD / "kmspin-simulated", "burn-in", "-c", "/dev/null", "--set=display.mode=96x54"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    kmspin.env["SIMULATED_DISPLAY"] = "96x54"
    with subprocess.Popen(command, env=kmspin.env, **pipes) as run:
        assert "finding the load" in run.stderr.readline()
        run.send_signal(signal.SIGINT)
        report = run.stdout.read()
    assert "in 0 frames" not in report and " 0.0 MB" not in report and "run to its end" in report


@pytest.mark.parametrize("command", [["selftest"], ["burn-in", "--seconds=0.3"]], ids=str)
def test_tap_and_junit_say_what_json_says(kmspin, command):
    sysfs(kmspin, {f"{COOLER}0/type": '<a href="&">', f"{COOLER}0/cur_state": 1})
    kmspin.path = BUILD / "kmspin-simulated"
    json_text, tap, junit = (
        kmspin.run(*command, f"--format={name}", status=1).stdout
        for name in ("json", "tap", "JUnit")
    )
    rows = json.loads(json_text)["checks"]
    expected = [(row["name"], row["result"]) for row in rows]
    assert {"pass", "fail", "skip"} == {result for _, result in expected}

    assert tap.startswith(f"TAP version 13\n1..{len(rows)}\n")
    lines = re.findall(r"(?m)^(not )?ok (\d+) - (\S+)( # SKIP )?", tap)
    assert [int(line[1]) for line in lines] == list(range(1, len(rows) + 1))
    found = [(name, "fail" if no else "skip" if skip else "pass") for no, _, name, skip in lines]
    assert found == expected

    suite = ElementTree.fromstring(junit).find("testsuite")
    words = {"failure": "fail", "skipped": "skip", "system-out": "pass"}
    assert [(case.get("name"), words[case[0].tag]) for case in suite] == expected
    failures = [row["detail"] for row in rows if row["result"] == "fail"]
    assert [one.get("message") for one in suite.iter("failure")] == failures
    assert (int(suite.get("tests")), int(suite.get("failures"))) == (len(rows), len(failures))
