"""kmspin-remote: schedules, the states of shows, and the week."""
import datetime
import random

import pytest
from PIL import Image

from cafe import MONDAY
from pictures import encoded

RED = encoded(Image.new("RGB", (64, 64), "red"), "png")
ALL_DAY = ["00:00-24:00"]
TYPED = """# Mine
[Schedule]
Mon\u2013Fri = 7am-11am  # breakfast
sat = 12pm-11am
from = 1 Mar 2027
until = 14.3.2027
24 Dec 2027 \u2013 2 Jan 2028 = 10-14, 6pm-2am
8 Mar 2027 = closed
exclusive = on
"""


def write_show(board, name, schedule=None):
    board.kmspin.write(f"card/{name}/a.png", RED)
    if schedule:
        board.kmspin.write(f"card/{name}/kmspin.conf", f"[schedule]\n{schedule}\n")


def test_a_typed_schedule_is_given_in_one_form_and_survives_a_save(board):
    write_show(board, "sale")
    path = board.kmspin.folder / board.kmspin.write("card/sale/kmspin.conf", TYPED)
    schedule = board.remote.ask("GET", "settings/sale")["schedule"]
    assert schedule == {
        "days": 5 * [["07:00-11:00"]] + [["12:00-11:00"], []],
        "dates": [
            {"first": "2027-12-24", "last": "2028-01-02", "hours": ["10:00-14:00", "18:00-02:00"]},
            {"first": "2027-03-08", "last": "2027-03-08", "hours": []},
        ],
        "from": "2027-03-01",
        "until": "2027-03-14",
        "exclusive": True,
    }
    board.remote.ask("PUT", "schedule/sale", schedule)
    assert path.read_text() == TYPED
    board.remote.ask("PUT", "schedule/sale", {**schedule, "until": "2027-03-21"})
    assert path.read_text() == TYPED.replace("14.3.2027", "2027-03-21")
    days = [[], *schedule["days"][1:]]
    saved = board.remote.ask("PUT", "schedule/sale", {**schedule, "days": days})
    assert saved["schedule"]["days"] == days
    keys = saved["keys"]
    dashed = next(key for key in keys if "2028" in key)
    left = board.remote.ask("PATCH", "settings/sale", {dashed: ""})["schedule"]["dates"]
    assert left == schedule["dates"][1:]


def random_schedule(dice):
    def clock(minute):
        return f"{minute // 60:02}:{minute % 60:02}"

    def hours():
        pairs = [dice.sample(range(0, 1440, 30), 2) for _ in range(dice.choice((0, 1, 1, 3)))]
        return [f"{clock(start)}-{clock(end or 1440)}" for start, end in pairs]

    kinds = [hours(), hours(), ALL_DAY, []]
    days = sorted(dice.sample(range(1, 28), dice.choice((0, 0, 2, 6))))
    return {
        "days": [dice.choice(kinds[dice.choice((0, 2)):]) for _ in range(7)],
        "dates": [
            {"first": f"2027-03-{first:02}", "last": f"2027-03-{last:02}", "hours": hours()}
            for first, last in zip(days[::2], days[1::2])
        ],
        "from": dice.choice(("", "2027-02-01", "2027-03-05")),
        "until": dice.choice(("", "2027-03-05", "2028-01-01")),
        "exclusive": dice.random() < 0.3,
    }


@pytest.mark.parametrize("folder", ["", "/sale"])
def test_any_schedule_reads_back_as_it_was_saved(board, folder):
    write_show(board, "sale")
    board.kmspin.write(f"card{folder}/kmspin.conf", TYPED + "[scene]\nqr = x\n")
    dice = random.Random(1)
    for _ in range(60):
        schedule = random_schedule(dice)
        saved = board.remote.ask("PUT", f"schedule{folder}", schedule)
        assert (saved["schedule"], saved["problems"]) == (schedule, [])
        assert saved["keys"]["scene.qr"] == "x"


def test_a_save_mends_mistakes_and_brings_none(board):
    write_show(board, "sale", "mon = 9-5\ntill = 1 Mar 2027\nfrom = 2027-03-09\nuntil = 2027-03-02")
    show = board.remote.ask("GET", "shows")[0]
    assert show["state"] == "withheld"
    good = {**show["schedule"], "from": ""}
    for change in (
        {"days": [["9-5"]] * 7},
        {"days": [ALL_DAY] * 6},
        {"days": [["09:00-10:00\n[scene]"]] * 7},
        {"from": "2027-03-09", "until": "2027-03-02"},
        {"dates": [{"first": "2027-02-30", "last": "2027-03-01", "hours": []}]},
    ):
        board.remote.ask("PUT", "schedule/sale", {**good, **change}, 400)
    assert board.remote.ask("PUT", "schedule/sale", good)["problems"] == []
    assert board.remote.ask("GET", "shows")[0]["state"] == "due"


def test_the_states_and_the_week_follow_the_boards_zone_and_agree_with_the_player(board):
    hours = "[schedule]\ntimezone = Asia/Tokyo\nmon-sat = 8am-2am\nsun = off\n"
    board.kmspin.write("card/kmspin.conf", hours)
    for name, schedule in {
        "always": None,
        "future": "from = 2027-03-06",
        "late": "daily = 18:00-02:00\nuntil = 2027-03-01",
        "lunch": "mon, wed = 12-14\nexclusive = on",
        "past": "until = 2027-02-28",
        "past/inner": None,
    }.items():
        write_show(board, name, schedule)
    board.kmspin.write("card/hollow/kmspin.conf", "[schedule]\nexclusive = on\n")
    board.set_time(0, "03:30")
    board.start_player()
    assert {show["path"]: show["state"] for show in board.remote.ask("GET", "shows")} == {
        "always": "displaced",
        "future": "waiting",
        "hollow": "due",
        "late": "waiting",
        "lunch": "due",
        "past": "over",
        "past/inner": "over",
    }
    assert board.kmspin.status()["content"]["file"] == "card/lunch/a.png"
    week = board.remote.ask("GET", "week")
    clock = {"date": "2027-03-01", "minute": 750, "timezone": "Asia/Tokyo", "trusted": True}
    assert week["clock"] == clock

    def in_hours(periods):
        return [(period["start"] / 60, period["end"] / 60) for period in periods]

    shows = {show["path"]: in_hours(show["periods"]) for show in week["shows"]}
    assert in_hours(week["screen"]) == [(24 * day + 8, 24 * day + 26) for day in range(6)]
    assert shows["always"][:3] == [(8, 12), (14, 26), (32, 50)]
    assert (shows["lunch"], shows["late"]) == ([(12, 14), (60, 62)], [(18, 26)])
    assert (shows["future"], shows["past/inner"]) == ([(120, 122), (128, 146)], [])
    later = (MONDAY + datetime.timedelta(days=13)).date()
    assert board.remote.ask("GET", "week", query=f"?from={later}")["screen"][0]["end"] == 120
    board.remote.ask("GET", "week", status=400, query="?from=soon")
