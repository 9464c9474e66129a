"""The rules for names: settings files, captions, order and sidecars."""
import re
import shutil
import struct
import zlib

import numpy as np
import pytest

from containers import zipped
from frames import near, plain
from models import cube, cube_gltf, gltf_text, obj
from pictures import encoded
from program import wait_for
from remote import serving_page

COLOURS = {"menu": (0, 200, 0), "offer": (200, 0, 0)}
MENU, OFFER = (encoded(plain(colour), "png") for colour in COLOURS.values())
ENDED = "[schedule]\r\nuntil = 1 Jan 2020\r\n"
RUNNING = ENDED.replace("2020", "2090")
RTF = "{\\rtf1\\ansi{\\colortbl;}\n\\f0\\fs24 [schedule]\\\nuntil = 1 Jan 2020}"
MOVIE = b"\0\0\0\x14ftypqt  " + bytes(99)


def fill(kmspin, files):
    for name, content in files.items():
        kmspin.write(f"card/{name}", content)


def said(kmspin, *arguments, status=0):
    done = kmspin.run_as_owner("check", "card", *arguments, status=status)
    return done.stdout + done.stderr


def served(kmspin):
    """The service's status."""
    with kmspin.serving("card", as_owner=True):
        wait_for(lambda: kmspin.status()["content"]["state"] != "loading", "the content")
        return kmspin.loaded()


def shows_offer(kmspin):
    settings = {"object.spin": 0, "content.seconds": 10}
    frames = (kmspin.render(settings, "card", time=time, size=(64, 48)) for time in (1, 11, 21))
    return any(near(frame, COLOURS["offer"]).any() for frame in frames)


@pytest.mark.parametrize(
    "name",
    "kmspin.conf.txt.txt|KMSPIN 2.conf|kmspin (1).conf|kmspin.conf (1).txt|kmspin.txt|kmspin.ini"
    "|kmspin-2.cfg|kmspin conf.txt|kmspin,conf|kmspin.conf ".split("|"),
)
def test_settings_are_obeyed_and_edited_under_the_names_that_they_are_given(kmspin, name):
    fill(kmspin, {"a.png": MENU, "sale/a.png": OFFER, f"sale/{name}": ENDED})
    assert "until 2020-01-01 (over)" in said(kmspin)
    with serving_page(kmspin) as page:
        page.ask("PATCH", "settings/sale", {"schedule.until": "2090-01-01"})
    assert "until 2090-01-01 (playing now)" in said(kmspin)
    assert len(list(kmspin.folder.glob("card/sale/*"))) == 2


@pytest.mark.parametrize(
    "files, code, line",
    [
        ({"kmspin.conf": ENDED.encode("utf-16")}, "unreadable_settings", 0),
        ({"kmspin.conf": ENDED.encode("utf-16-be")}, "unreadable_settings", 0),
        ({"kmspin.conf": RTF}, "unreadable_settings", 0),
        ({"kmspin.conf": ENDED + "#" * 300000}, "unreadable_settings", 0),
        ({"kmspin.conf.rtf": RTF}, "ignored_settings", 0),
        ({"kmspin - Copy.conf": ENDED}, "ignored_settings", 0),
        ({"dates.rtf": RTF}, "ignored_settings", 0),
        ({"kmspin": ENDED}, "ignored_settings", 0),
        ({"kmspin.conf": "# mine\u2028until = 1 Jan 2020"}, "schedule", 1),
        ({"kmspin.conf": "[scene]\nexpires = 1/12/20"}, "schedule", 2),
        ({"kmspn.conf": ENDED}, "ignored_settings", 0),
        ({"dates.txt": ENDED.encode("utf-16")}, "ignored_settings", 0),
        ({"kmspin.conf": RUNNING, "kmspin.conf.txt": ENDED}, "ignored_settings", 0),
        ({"kmspin.conf": "until = 1 Jan 2020"}, "schedule", 1),
        ({"kmspin.conf": "[shedule]\nuntil = 1 Jan 2020"}, "schedule", 2),
        ({"kmspin.conf": "[dates]\nend = tomorrow"}, "schedule", 2),
        ({"kmspin.conf": "[when]\nmon-fri = 9-11"}, "schedule", 2),
        ({"kmspin.conf": "[scene]\nlast day = 1.1.2020"}, "schedule", 2),
        ({"kmspin.conf": "[object]\npause = 3\nUntill 1 Jan 20"}, "schedule", 3),
    ],
)
def test_a_folder_whose_dates_may_not_be_obeyed_is_withheld_and_reported(kmspin, files, code, line):
    fill(kmspin, {"sale/in/a.png": OFFER, **{f"sale/{n}": text for n, text in files.items()}})
    status = served(kmspin)
    (problem,) = status["problem_details"]
    path = f"card/sale/{list(files)[-1]}"
    assert (problem["code"], problem["path"], problem["line"]) == (code, path, line)
    assert status["problems"][0].endswith(problem["message"]) and "not shown" in problem["message"]
    assert status["content"]["state"] == "broken"
    assert "card/sale/in: never" in said(kmspin, status=2 if line else 1)


def test_a_withheld_folder_is_not_drawn_and_the_page_says_so(kmspin):
    fill(kmspin, {"a.png": MENU, "sale/a.png": OFFER, "sale/kmspin.conf": RUNNING})
    fill(kmspin, {"sale/kmspin (1).conf": RUNNING, "sale/kmspin.conf.bak": ENDED})
    assert shows_offer(kmspin) and "it is a copy of kmspin.conf" in said(kmspin)
    fill(kmspin, {"sale/kmspin.conf": RUNNING.encode("utf-16")})
    assert not shows_offer(kmspin)
    with serving_page(kmspin) as page:
        assert page.ask("GET", "shows")[0]["when"].startswith("never")
        assert page.ask("GET", "settings/sale")["problem_details"][0]["path"] == "sale/kmspin.conf"
        assert "UTF-8" in page.ask("PATCH", "settings/sale", {"object.pause": 2}, status=409)


@pytest.mark.parametrize(
    "text", ["[object]\nfit = 2027", "[scene]\nbakground = #fff", "[scen]\nqr=a"]
)
def test_a_mistake_that_is_plainly_about_something_else_withholds_nothing(kmspin, text):
    fill(kmspin, {"sale/a.png": OFFER, "sale/kmspin.conf": text})
    status = served(kmspin)
    assert [problem["code"] for problem in status["problem_details"]] == ["setting"]
    assert status["content"]["state"] == "playing"


@pytest.mark.parametrize(
    "files, state",
    [
        ({"kmspin.conf": "[display]\nrotate = 90".encode("utf-16")}, "playing"),
        ({"kmspin.conf": "[schedule]\nmon = 9-5"}, "playing"),
        ({"kmspin.conf": "# main", "kmspin - Copy.conf": "[schedule]\n#until = 2020"}, "playing"),
        ({"kmspin.conf": ENDED.encode("utf-16")}, "broken"),
        ({"kmspin.conf": "[schedule]\n25 Dec 2027 = of"}, "playing"),
        ({"kmspin.conf": "[scene]\ncaption = Since 2019".encode("utf-16")}, "playing"),
        ({"kmspin.conf": "[schedule]\nvalid to = 1 Jan 2020"}, "broken"),
        ({"kmspin.conf": RTF}, "broken"),
        ({"kmspin.conf": "[shedule]\nuntil = 1 Jan 2020"}, "broken"),
        ({"kmspin.conf": "# main", "kmspin (1).conf": ENDED}, "broken"),
    ],
)
def test_a_fault_in_the_main_settings_withholds_the_show_only_if_it_has_dates(kmspin, files, state):
    fill(kmspin, {"a.png": OFFER, **files})
    status = served(kmspin)
    assert status["content"]["state"] == state and status["problems"]


def test_the_main_settings_last_day_ends_the_content_too(kmspin):
    fill(kmspin, {"a.png": OFFER, "kmspin.conf": ENDED + "timezone = Asia/Tokyo"})
    assert "card: Mon-Sun 00:00-24:00; until 2020-01-01 (over)" in said(kmspin)


def test_a_shows_settings_count_though_they_are_a_hard_link_to_the_main_ones(kmspin):
    fill(kmspin, {"kmspin.conf": "schedule.daily = off", "1/a.zip": zipped({"a.png": OFFER})})
    (kmspin.folder / "card/1/kmspin.conf").hardlink_to(kmspin.folder / "card/kmspin.conf")
    (kmspin.folder / "card/b.zip").hardlink_to(kmspin.folder / "card/1/a.zip")
    assert "card/1/a.zip: never" in said(kmspin) and "card/b.zip: always" in said(kmspin)


def test_the_player_and_the_page_agree_on_the_main_settings(kmspin):
    fill(kmspin, {"a.png": MENU, "Kmspin.conf.TXT": "[input]\ntouch = off\n"})
    with serving_page(kmspin) as page:
        page.ask("PATCH", "settings", {"schedule.timezone": "Asia/Tokyo", "schedule.mon": "9-17"})
    assert "opening hours, in Asia/Tokyo" in said(kmspin) and served(kmspin)["problems"] == []


@pytest.mark.parametrize(
    "files, state",
    [
        ({"readme.txt": "Nothing yet"}, "empty"),
        ({"a.jpg": "cut"}, "broken"),
        ({"a.glb": "glTF"}, "broken"),
        ({"a.jpg": "cut", "b.png": MENU}, "playing"),
        ({"1/a.png": MENU, "1/kmspin.conf": "schedule.daily = off"}, "nothing_due"),
    ],
)
def test_the_status_says_whether_there_is_anything_to_play(kmspin, files, state):
    fill(kmspin, files)
    with kmspin.serving("--set=content.path=card"):
        kmspin.run("reload", status=None)  # which loads models, though no GPU has come
        wait_for(lambda: kmspin.status()["content"]["state"] == state, state, 20)


def test_check_warns_that_a_card_image_would_go_by_utc(kmspin):
    fill(kmspin, {"sale/a.png": OFFER, "sale/kmspin.conf": RUNNING})
    assert "go by UTC" in said(kmspin)
    fill(kmspin, {"kmspin.conf": "schedule.timezone = Europe/Berlin"})
    assert "go by UTC" not in said(kmspin)


def test_a_zone_has_to_be_a_zone(kmspin):
    assert (
        "not a time zone"
        in kmspin.run("check", "--set=schedule.timezone=zone.tab", status=2).stderr
    )


# ---- Captions and order ----


def test_a_text_that_fits_two_pictures_is_the_caption_of_neither(kmspin):
    fill(kmspin, {"image.jpg": MENU, "image.png": MENU})
    bare = kmspin.render({}, "card")
    fill(kmspin, {"image.txt": "Soup 4.50"})
    assert np.array_equal(kmspin.render({}, "card"), bare)
    assert "as in image.jpg.txt" in said(kmspin, status=1)
    fill(kmspin, {"image.png.txt": "Cake 3.00"})
    with serving_page(kmspin) as page:
        captions = [page.files()[name]["caption"] for name in ("image.jpg", "image.png")]
    assert captions == ["Soup 4.50", "Cake 3.00"]


def test_a_picture_named_kmspin_keeps_its_caption(kmspin):
    fill(kmspin, {"1/kmspin.png": MENU, "1/kmspin.txt": "Our logo"})
    with serving_page(kmspin) as page:
        assert page.files()["1/kmspin.png"]["caption"] == "Our logo"


def test_the_limit_of_a_caption_counts_characters(kmspin):
    label = "Выставка Έκθεση " * 127
    fill(kmspin, {"a.png": MENU})
    bare = kmspin.render({}, "card")
    with serving_page(kmspin) as page:
        page.ask("PUT", "captions/a.png", label)
        page.ask("PATCH", "settings", {"scene.caption": label})
        assert page.files()["a.png"]["caption"] == label.strip()
    assert "no problems" in said(kmspin) and not np.array_equal(kmspin.render({}, "card"), bare)
    fill(kmspin, {"a.txt": "Donors\n" + "A donor\n" * 200})
    assert '"Donors" is too long for the screen' in said(kmspin, status=1)
    fill(kmspin, {"a.txt": label * 2})
    assert "2047 characters" in said(kmspin, status=1)


@pytest.mark.parametrize(
    "caption", ['"Best in town" #1 cafe', "'a'", "\"a\" ; 'b' # c", "“a”", "a # b", "= [x]"]
)
@pytest.mark.parametrize("before", ["", '[scene]\ncaption = "old" # mine\n'])
def test_a_setting_reads_back_and_shows_as_it_was_sent(kmspin, caption, before):
    fill(kmspin, {"a.png": MENU, "kmspin.conf": before})
    with serving_page(kmspin) as page:
        keys = page.ask("PATCH", "settings", {"scene.caption": caption})["keys"]
    assert keys == {"scene.caption": caption}
    by_setting = kmspin.render({}, "card")
    fill(kmspin, {"kmspin.conf": "", "caption.txt": caption})
    assert np.array_equal(kmspin.render({}, "card"), by_setting)


def test_a_line_of_the_order_that_matches_nothing_is_reported(kmspin):
    fill(kmspin, {"a.png": MENU, "b.txt": "B", "kmspin-order.txt": "A\r\n\r\n?away.png\r\nb\r\n"})
    (problem,) = served(kmspin)["problem_details"]
    assert (problem["code"], problem["line"]) == ("order", 4) and '"b"' in problem["message"]


# ---- What is left out ----


@pytest.mark.parametrize(
    "path", ["~Sale~/a.png", "spare.part/a.png", "old.tmp/a.png", "Maps/a.png", "materials/a.png"]
)
def test_folders_are_not_taken_for_litter_or_textures(kmspin, path):
    fill(kmspin, {"a.png": MENU, path: OFFER, "Source/notes.txt": "Mine", "Source/b.docx.bak": ""})
    assert shows_offer(kmspin)
    with serving_page(kmspin) as page:
        assert page.ask("GET", f"files/{path}") == OFFER and path in page.files()


def test_whatever_is_left_out_is_a_sidecar_or_is_named(kmspin):
    named = "expresso.txt LICENSE backdrop.jpg lone.json old.bak/a.png b.jpg.part ~c.png".split()
    silent = "a.txt a.png.json a.xmp .hidden Thumbs.db ~$menu.docx".split()
    fill(kmspin, {"a.png": MENU, "backdrop.png": MENU, **dict.fromkeys(named + silent, "a")})
    lines = [line.split(": left out, as ")[0] for line in said(kmspin).splitlines()[:-1]]
    assert sorted(lines) == sorted(f"card/{name.split('/')[0]}" for name in named)
    with serving_page(kmspin) as page:
        assert "caption of no picture" in page.files()["expresso.txt"]["left_out"]


@pytest.mark.parametrize("by_setting", [False, True])
def test_pictures_that_four_named_sides_keep_out_of_view_are_reported(kmspin, by_setting):
    sides = ["front", "right", "back", "left"]
    fill(kmspin, {f"{'my ' * by_setting}{side}.png": MENU for side in sides})
    if by_setting:
        fill(kmspin, {"kmspin.conf": "".join(f"object.{s} = my {s}.png\n" for s in sides)})
    assert "no problems" in said(kmspin)
    fill(kmspin, {"soup.png": OFFER})
    assert "card/soup.png: it never faces the viewer" in said(kmspin, status=1)
    assert "no problems" in said(kmspin, "--set=material.shading=blinn")


@pytest.mark.parametrize(
    "files",
    [
        {"chair.mtl": "newmtl skin\nmap_Kd wood.png\n", "wood.png": OFFER},
        {"scene.bin": "buffer", "textures/wood.png": OFFER},
    ],
)
def test_the_texture_of_a_model_that_has_gone_does_not_play(kmspin, files):
    fill(kmspin, {"a.png": MENU, **files})
    assert not shows_offer(kmspin) and "texture" in said(kmspin)


@pytest.mark.parametrize(
    "photo, other",
    [
        ("PXL_1.MP.jpg", "PXL_1.MP"),
        ("IMG_0001.JPG", "IMG_0001_HEVC.MOV"),
        ("PXL_1.RAW-01.MP.COVER.jpg", "PXL_1.RAW-02.ORIGINAL.dng"),
    ],
)
def test_a_phones_sidecars_are_no_problem_while_their_photo_is_there(kmspin, photo, other):
    fill(kmspin, {"a.png": MENU, photo: MENU, other: MOVIE})
    assert "no problems" in said(kmspin)
    (kmspin.folder / "card" / photo).unlink()
    assert other in said(kmspin, status=1)


@pytest.mark.parametrize(
    "edit, more, plays",
    [
        ("IMG_0001-edited.png", {"IMG_0001.png.supplemental-metadata.json": "{}"}, False),
        ("IMG_0001-bearbeitet.png", {"IMG_0001.png.json": "{}"}, False),
        ("IMG_E0001.png", {}, False),
        ("IMG_0001-edited.png", {}, True),
    ],
)
def test_an_exports_unedited_photo_gives_way_to_the_edited_one(kmspin, edit, more, plays):
    fill(kmspin, {"IMG_0001.png": OFFER, edit: MENU, **more})
    assert shows_offer(kmspin) == plays and "card/IMG_0001.png: " in said(kmspin)


# ---- Zips from Windows ----


def zipped_in(code_page, files):
    """Makes a zip with names in a legacy code page, which Python's zipfile does not write."""
    body = directory = b""
    for name, data in files.items():
        raw, data = name.encode(code_page), data.encode() if isinstance(data, str) else data
        fields = struct.pack(
            "<5H3I2H", 10, 0, 0, 0, 33, zlib.crc32(data), *[len(data)] * 2, len(raw), 0
        )
        directory += b"PK\1\2\x14\0" + fields + struct.pack("<3H2I", 0, 0, 0, 0, len(body)) + raw
        body += b"PK\3\4" + fields + raw + data
    counts = struct.pack("<4H2IH", 0, 0, len(files), len(files), len(directory), len(body), 0)
    return body + directory + b"PK\5\6" + counts


@pytest.mark.parametrize(
    "code_page, names",
    [
        ("cp932", ["写真/ソーダ.png", "写真/料金表.png", "写真/予定表.png"]),
        ("cp932", ["ソーダ.png", "料金表.png", "予定表.png"]),
        ("cp866", ["Мен\\a.png", "Мен\\b.png", "Мен\\чай.png"]),
    ],
)
def test_half_a_letter_is_not_taken_for_a_backslash(kmspin, code_page, names):
    fill(kmspin, {"a.zip": zipped_in(code_page, dict.fromkeys(names, MENU))})
    assert served(kmspin)["content"]["items"] == 1
    assert "no problems" in said(kmspin)
    shutil.rmtree(kmspin.cache)
    assert len(set(re.findall(r"importing (.*png)", said(kmspin, "-v")))) == 3


def test_a_name_that_a_code_page_hides_is_reported_with_the_cure(kmspin):
    positions, _, texels, triangles = cube()
    files = {
        "箱/box.obj": obj(positions, triangles, texels=texels, library="box.mtl"),
        "箱/box.mtl": "newmtl skin\nmap_Kd 木目.png\n",
        "箱/木目.png": OFFER,
        "箱2/box.gltf": gltf_text(cube_gltf("木目.png")),
        "箱2/木目.png": OFFER,
        "写真/茶.png": MENU,
        "写真/kmspin-order.txt": "茶.png",
    }
    fill(kmspin, {"a.zip": zipped_in("cp932", files)})
    assert said(kmspin, status=1).count("not in UTF-8") == 3
    assert served(kmspin)["content"]["items"] == 3


@pytest.mark.parametrize(
    "name, status, words",
    [
        ("takeout-motion-photo.zip", 0, "no problems"),
        ("live-photo-hevc-suffix", 0, "no problems"),
        ("pixel-raw-pair", 0, "no problems"),
        ("takeout-edited.zip", 0, "IMG_1-edited.JPG plays in its place"),
        ("zip-cp932-album.zip", 0, "no problems"),
        ("zip-cp932-texture.zip", 1, "not in UTF-8"),
        ("zip-cp866-order.zip", 1, "not in UTF-8"),
        ("guide-opening-hours/kmspin", 0, "opening hours, in "),
    ],
)
def test_public_exports(kmspin, samples, name, status, words):
    done = kmspin.run_as_owner("check", samples / "exports" / name, status=status)
    assert words in done.stdout + done.stderr
