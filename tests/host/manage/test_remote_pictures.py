"""kmspin-remote: previews, thumbnails, and the picture of what is on screen."""
import io
import shutil

import numpy as np
import pytest
from PIL import Image

from containers import filled, pdf, zipped
from models import cube, stl
from pictures import BLUE, FOUR, GREEN, RED, encoded, four_colours, is_near, photo, quarters
from program import BUILD, wait_for

SHADER = "void mainImage(out vec4 colour, in vec2 at) { colour = vec4(0., 0., 1., 1.); }"


def plain(colour, size=(320, 180)):
    return encoded(Image.new("RGB", size, colour), "png")


def get(board, path, query=""):
    picture = Image.open(io.BytesIO(board.remote.ask("GET", path, query=query)))
    return np.asarray(picture.convert("RGB")).astype(int)


def middle(frame):
    return frame[len(frame) // 2, frame.shape[1] // 2]


def test_a_preview_is_the_frame_that_the_screen_would_show_and_leaves_the_screen_alone(board):
    kmspin = board.kmspin
    kmspin.write("card/a.png", plain(RED))
    kmspin.write("card/kmspin.conf", "scene.background = #ffffff\nobject.pause = 3600\nwrong = 1")
    kmspin.write("card/sale/kmspin.conf", "schedule.until = 2020-01-01\nscene.qr = hello")
    kmspin.write("card/sale/1.png", plain(GREEN, (300, 300)))
    kmspin.save("card/sale/2.png", photo(400, 300))
    kmspin.write("card/sale/2.txt", "Half price")
    board.start_player()
    preview = get(board, "preview/sale/2.png")
    assert kmspin.status()["content"]["file"] == "card/a.png"
    shutil.copytree(board.card / "sale", kmspin.folder / "alone")
    kmspin.write("alone/kmspin.conf", "scene.qr = hello\nscene.background = #fff\nobject.pause = 3")
    assert np.abs(preview - kmspin.render({}, "alone", size=(960, 540), time=6)).mean() < 1.5
    board.remote.ask("PUT", "captions/sale/2.png", "A caption that is a good deal longer")
    assert np.abs(preview - get(board, "preview/sale/2.png")).max() > 100


def test_a_preview_goes_page_by_page_in_the_shape_of_the_screen(board):
    board.kmspin.write("card/menu.pdf", pdf([filled(colour) for colour in FOUR * 3]))
    board.kmspin.write("card/album.zip", zipped({"a.png": plain(GREEN), "b.png": plain(BLUE)}))
    board.kmspin.write("card/kmspin.conf", "display.rotate = 90")
    assert [board.remote.files()[name]["pages"] for name in ("menu.pdf", "album.zip")] == [12, 2]
    for query, colour in (("", RED), ("?page=2", GREEN), ("?page=11", BLUE)):
        frame = get(board, "preview/menu.pdf", query)
        assert frame.shape[:2] == (960, 540) and is_near(middle(frame), colour, 4)
    assert middle(get(board, "preview/album.zip", "?page=2")).argmax() == 2
    for page, status in (("13", 404), ("0", 400), ("x", 400)):
        board.remote.ask("GET", "preview/menu.pdf", status=status, query=f"?page={page}")
    board.remote.ask("GET", "preview/kmspin.conf", status=404)
    board.remote.ask("GET", "preview/../setup.conf", status=400)


def test_a_broken_file_has_no_preview_and_no_other_file_stands_in(board):
    board.kmspin.write("card/a.png", plain(RED))
    board.kmspin.write("card/b.stl", b"solid nothing")
    assert "no picture" in board.remote.ask("GET", "preview/b.stl", status=404)


def test_models_and_shaders_have_thumbnails_that_follow_their_settings(board):
    positions, _, _, triangles = cube()
    board.kmspin.write("card/tower.stl", stl(positions * (0.2, 0.2, 1), triangles, True))
    board.kmspin.write("card/blue.frag", SHADER)
    assert is_near(middle(get(board, "thumbnails/blue.frag")), (0, 0, 255), 4)

    def is_tall():
        rows, columns = np.nonzero(get(board, "thumbnails/tower.stl").min(axis=2) > 110)
        return np.ptp(rows) > np.ptp(columns)

    version = board.remote.files()["tower.stl"]["thumbnail"]
    assert is_tall()
    board.remote.ask("PATCH", "settings", {"object.up": "x"})
    assert not is_tall() and board.remote.files()["tower.stl"]["thumbnail"] != version


def test_thumbnails_survive_a_restart_a_move_the_trash_and_a_copy(board):
    kmspin = board.kmspin
    kmspin.write("card/sale/a.png", plain(RED))
    kmspin.write("card/b.frag", SHADER)
    before = [board.remote.ask("GET", f"thumbnails/{name}") for name in ("sale/a.png", "b.frag")]
    # From here on, nothing can be drawn or imported. Only folders can still be listed.
    kmspin.replace_helper('case "$*" in *" -- catalog "*) exec $real "$@";; esac; exit 1')
    kmspin.path.unlink()
    kmspin.remote = [shutil.copy(BUILD / "kmspin-remote", kmspin.folder / "bin")]
    board.start_page()
    board.remote.ask("POST", "move", {"from": "sale", "to": "offer"})
    assert before == [
        board.remote.ask("GET", f"thumbnails/{name}") for name in ("offer/a.png", "b.frag")
    ]
    number = board.remote.ask("DELETE", "files/offer")["undo"]
    assert board.remote.ask("GET", f"trash/{number}/thumbnail") == before[0]
    board.remote.ask("GET", f"trash/{number}/thumbnail", status=404, query="?number=2")
    kmspin.write("card/copy.png", plain(RED))  # as from a backup, with a new time
    assert board.remote.ask("GET", "thumbnails/copy.png") == before[0]


def test_a_thumbnail_that_is_cut_short_or_cannot_be_kept_is_made_again(board):
    board.kmspin.write("card/a.png", plain(RED))
    whole = board.remote.ask("GET", "thumbnails/a.png")
    shelf = board.kmspin.folder / "state/thumbnails"
    next(shelf.iterdir()).write_bytes(whole[:40])
    assert board.remote.ask("GET", "thumbnails/a.png") == whole
    shutil.rmtree(shelf)
    shelf.touch()
    for _ in range(2):
        assert board.remote.ask("GET", "thumbnails/a.png") == whole


@pytest.mark.parametrize("rotate", [0, 90, 180, 270])
def test_a_still_screen_is_shown_upright(board, rotate):
    board.kmspin.save("card/a.png", four_colours(180))
    look = "scene.layout = full\nobject.fit = stretch\n"
    board.kmspin.write("card/kmspin.conf", f"{look}display.rotate = {rotate}")
    board.start_player()
    size = (320, 180) if rotate % 180 else (180, 320)
    # A screenshot has the display's size, and a preview is larger.
    wait_for(lambda: get(board, "now").shape[:2] == size, "a screenshot")
    assert is_near(quarters(get(board, "now")), FOUR, 6)


def test_a_moving_screen_is_drawn_apart_and_the_show_can_be_steered(board):
    for name, colour in (("a", RED), ("b", GREEN), ("c/a", BLUE)):
        board.kmspin.write(f"card/{name}.png", plain(colour))
    board.kmspin.write("card/old/a.png", plain(RED))
    board.kmspin.write("card/old/kmspin.conf", "schedule.until = 2020-01-01")
    board.kmspin.write("card/c/kmspin.conf", "object.pause = 0\nscene.layout = showroom")
    board.kmspin.write("card/kmspin.conf", "object.pause = 600\ncontent.seconds = 1300")
    board.remote.ask("GET", "now", status=503)
    board.remote.ask("POST", "goto/a.png", status=503)
    board.start_player()

    def await_files(*names):
        def are_there():
            content = board.kmspin.status()["content"]
            return [content["file"], content["next_file"]] == [f"card/{name}" for name in names]

        wait_for(are_there, names)

    await_files("a.png", "b.png")
    board.remote.ask("POST", "next", query="?by=picture")
    await_files("b.png", "a.png")
    board.remote.ask("POST", "goto/c/a.png")
    await_files("c/a.png", "a.png")
    frame = get(board, "now")
    assert frame.shape[:2] == (540, 960) and middle(frame).argmax() == 2
    assert "is in the show now" in board.remote.ask("POST", "goto/old/a.png", status=409)


def test_an_empty_board_has_a_preview_although_its_settings_have_a_mistake(board):
    board.kmspin.write("card/kmspin.conf", "scene.background = #0000ff\nobject.pause = soon")
    assert get(board, "preview")[5, 5].argmax() == 2


def test_a_pdf_can_be_the_backdrop_and_a_damaged_font_cannot_be_shown(kmspin, remote):
    kmspin.write("card/backdrop.pdf", pdf([""]))
    kmspin.write("card/bad.ttf", "no font")
    rows = remote.files()
    assert rows["backdrop.pdf"]["kind"] == "backdrop"
    assert rows["bad.ttf"]["problem_code"] == "unplayable"
