"""When the screen is on, and when each folder plays."""
import datetime
import zoneinfo

import pytest

from frames import near, plain
from program import wait_for

COLOURS = {"always": (200, 0, 0), "breakfast": (0, 200, 0), "sale": (0, 0, 200)}
SCHEDULES = {
    "always": "",
    "breakfast": "[Schedule]\r\nMon-Fri = 7-11am\r\n",
    "sale": "\ufeff[schedule]\nfrom = 1 Mar 2027\nuntil = 14.3.2027\n",
}


def shop(kmspin, *names):
    for name in names:
        kmspin.save(f"card/{name}/a.png", plain(COLOURS[name]))
        kmspin.write(f"card/{name}/kmspin.conf", SCHEDULES[name])


def playing(kmspin, *arguments):
    frames = [
        kmspin.render({"object.spin": 0}, "card", *arguments, time=time) for time in (0, 30, 60)
    ]
    return " ".join(name for name in COLOURS if any(near(f, COLOURS[name]).any() for f in frames))


@pytest.mark.parametrize(
    "date, expected",
    [
        ("2027-02-28T23:59", "always"),
        ("2027-03-01T00:00", "always sale"),
        ("1.3.2027 10:59", "always breakfast sale"),
        ("2027-03-06T10:00", "always sale"),
        ("2027-03-14T23:59", "always sale"),
        ("2027-03-15T07:00", "always breakfast"),
    ],
)
def test_render_shows_what_plays_at_a_date(kmspin, date, expected):
    shop(kmspin, *COLOURS)
    assert playing(kmspin, "--date", date) == expected


def test_with_no_date_it_is_now_in_the_schedules_zone(kmspin):
    shop(kmspin, "always", "sale")
    early, late = "Pacific/Kiritimati", "Etc/GMT+12"  # 26 hours apart
    today = datetime.datetime.now(zoneinfo.ZoneInfo(early)).date()
    kmspin.write("card/sale/kmspin.conf", f"schedule.from = {today}")
    assert playing(kmspin, f"--set=schedule.timezone={early}") == "always sale"
    assert playing(kmspin, f"--set=schedule.timezone={late}") == "always"


def test_a_sub_folder_plays_only_within_the_times_of_those_above_it(kmspin):
    shop(kmspin, *COLOURS)
    (kmspin.folder / "card/breakfast").rename(kmspin.folder / "card/sale/breakfast")
    assert playing(kmspin, "--date=2027-03-15T08:00") == "always"
    assert "breakfast" in playing(kmspin, "--date=2027-03-12T08:00")


def test_with_nothing_to_play_the_background_backdrop_and_logo_stay(kmspin):
    shop(kmspin, "sale")
    kmspin.write("card/caption.txt", "Half price")
    kmspin.write("card/kmspin.conf", "scene.background = #102030")
    assert near(kmspin.render({}, "card", "--date=2027-04-01"), (16, 32, 48), 0).all()
    kmspin.save("card/backdrop.png", plain("white"))
    kmspin.save("card/corner-logo.png", plain("black"))
    frame = kmspin.render({}, "card", "--date=2027-04-01")
    assert frame[:60, :80].min() == 0 and frame[60:].min() == 255


def test_check_lists_what_plays_when_and_reads_what_does_not_play_yet(kmspin):
    shop(kmspin, *COLOURS)
    assert kmspin.run("check", "card", "--date=2027-03-20").stdout == (
        "card/always: always (playing now)\n"
        "card/breakfast: Mon-Fri 07:00-11:00 (not now)\n"
        "card/sale: Mon-Sun 00:00-24:00; from 2027-03-01 until 2027-03-14 (over)\n"
        "no problems found\n"
    )
    kmspin.write("card/sale/b.webp", b"RIFF\0\1\0\0WEBPVP8 ")
    assert "sale/b.webp" in kmspin.run("check", "card", "--date=2027-01-01", status=1).stderr


def test_check_does_not_say_that_a_folder_of_broken_files_is_playing(kmspin):
    shop(kmspin, "always")
    kmspin.write("card/lunch/a.png", b"")
    kmspin.write("card/lunch/kmspin.conf", "[schedule]\ndaily = 11-15\nexclusive = on")
    said = kmspin.run("check", "card", "--date=2027-03-01T12:00", status=1).stdout.splitlines()
    assert "(playing now)" in said[0] and "(due, but it cannot be shown)" in said[1]


def test_an_ambiguous_date_is_refused_with_its_place_and_a_way_out(kmspin):
    shop(kmspin, "sale")
    kmspin.write("card/sale/kmspin.conf", "[schedule]\nuntil = 03/04/2027")
    for arguments in (["card"], ["--date=03/04/2027"], ["--set=schedule.03/04/2027=off"]):
        said = kmspin.run("check", *arguments, status=2).stderr
        assert "ambiguous" in said and "2027-03-01" in said
    assert "card/sale/kmspin.conf:2" in kmspin.run("check", "card", status=2).stderr


def test_check_prints_the_opening_hours(kmspin):
    kmspin.write(
        "k.conf",
        "[schedule]\nmon–fri = 9am – 6pm\nSaturday = 20:00-02:00\nsun = off\n25 Dec 2027 = closed",
    )
    said = kmspin.run("check", "-c", "k.conf", "--date=2027-12-25T21:00").stdout
    assert "Fri 09:00-18:00\n  Sat 20:00-02:00 (next day)\n  Sun off\n  2027-12-25 off\n" in said
    assert "outside the opening hours" in said
    assert not kmspin.render({}, "-c", "k.conf", "--date=2027-12-25T21:00").any()
    assert kmspin.render({}, "-c", "k.conf", "--date=2027-12-18T21:00").any()


@pytest.mark.parametrize("key, date", [("until", "2027-03-01"), ("from", "2027-01-01")])
def test_a_date_in_the_main_settings_is_named_as_the_cause(kmspin, key, date):
    kmspin.save("card/a.png", plain("red"))
    kmspin.write("card/kmspin.conf", f"[schedule]\n{key} = 14 Feb 2027")
    for command in (["check"], ["render", "out.png", "--size=8x8"]):
        said = kmspin.run_as_owner(*command, "card", f"--date={date}").stderr
        assert f"2027-02-14, because of '{key}'" in said
        assert "because" not in kmspin.run_as_owner(*command, "card", "--date=2027-02-14").stderr


def test_check_and_render_explain_what_would_surprise_an_owner(kmspin):
    def said(*arguments, status=0):
        done = kmspin.run_as_owner(*arguments, "--date=2027-04-01T10:00", status=status)
        return done.stdout + done.stderr

    top, render = "drive/kmspin", ["render", "--size=8x8"]
    kmspin.save(f"{top}/sale/a.png", plain("red"))
    kmspin.write(f"{top}/sale/kmspin.conf", "[schedule]\nuntil = 14 Mar 2027")
    kmspin.write(f"{top}/kmspin.conf", "[schedule]\nmon-sat = 9-17")
    assert "write sun = off" in said("check", top) and "sat = off" not in said("check", top)
    assert "nothing is due" in said("check", top)
    assert "nothing is due" in said(*render, "out.png", top)
    assert "holds a kmspin folder" in said("check", "drive")
    assert "was read as opening hours" in said("check", f"{top}/sale")
    assert "will be shown too" in said(*render, f"{top}/out.png", top)
    kmspin.write(f"{top}/kmspin.conf", "[schedule]\ntill = 14 Mar 2027")
    assert "nothing plays until" in said("check", top, status=2)
    assert "out.png was not written" in said(*render, "out.png", top, status=2)


def test_the_service_follows_a_lone_pictures_caption(kmspin):
    with kmspin.serving(kmspin.save("a.png", plain("red"))):
        kmspin.loaded()
        kmspin.write("a.txt", "Café".encode("cp1252"))
        wait_for(lambda: "a.txt" in str(kmspin.status()["problems"]), "the caption to be read")
