"""The service following its files, with no display."""
import os
import re
import time

from PIL import Image

from models import cube_gltf, glb, gltf_text
from pictures import encoded, photo
from program import wait_for

PICTURE = encoded(Image.new("L", (4, 4)), "png")


def test_the_service_notices_new_folders_settings_and_mended_files_by_itself(kmspin):
    kmspin.write("card/a.png", PICTURE)
    kmspin.write("k.conf", "content.path = card")
    with kmspin.serving("-c", "k.conf"):
        kmspin.write("card/new/deep/a.png", PICTURE)
        wait_for(lambda: kmspin.status()["content"]["items"] == 2, "the new item")
        kmspin.write("card/new/deep/a.png", "half")
        wait_for(lambda: kmspin.status()["content_problems"] > 0, "the problem")
        kmspin.write("card/new/deep/a.png", PICTURE)
        wait_for(lambda: not kmspin.status()["problems"], "the problem to go")
        os.replace(
            kmspin.folder / kmspin.write("saved", "camera.fov = 0"), kmspin.folder / "k.conf"
        )
        wait_for(lambda: kmspin.status()["settings_problems"] == 1, "the mistake")


def test_what_arrives_in_a_new_folder_while_it_is_being_loaded_is_not_lost(kmspin):
    kmspin.write("card/a.png", PICTURE)
    # The album's last folder comes just after the first listing that has seen the album.
    kmspin.replace_helper(
        """[ -d card/album ] && late=card/album/late; $real "$@" || exit
        [ -z "$late" -o -d "$late" ] || { mkdir $late; cp card/a.png $late; }"""
    )
    with kmspin.serving("--set=content.path=card"):
        kmspin.loaded()
        kmspin.write("card/album/a.png", PICTURE)
        wait_for(lambda: kmspin.status()["content"]["items"] == 3, "the last folder")


def test_a_file_that_is_still_being_written_is_not_called_broken(kmspin):
    kmspin.write("card/a.png", PICTURE)
    data = encoded(photo(600, 600), "jpeg")
    with kmspin.serving("--set=content.path=card"):
        kmspin.loaded()
        with open(kmspin.folder / "card/b.jpg", "wb", buffering=0) as file:
            for at in range(0, len(data), len(data) // 6):
                file.write(data[at : at + len(data) // 6])
                time.sleep(0.4)
        kmspin.write("card/more/a.png", PICTURE)
        wait_for(lambda: kmspin.status()["content"]["items"] == 2, "the end of the copy")
        assert kmspin.loaded()["problems"] == []
    assert "b.jpg" not in kmspin.log.read_text()


def test_killed_helpers_are_tried_again_and_the_file_is_not_blamed(kmspin):
    kmspin.write("card/a.png", PICTURE)
    kmspin.replace_helper('[ -e "kill-${subject##*/}" ] && kill -KILL $$; exec $real "$@"')
    for name in ("a.png", "card"):
        kmspin.write(f"kill-{name}", "")
        with kmspin.serving("--set=content.path=card"):
            (problem,) = wait_for(lambda: kmspin.status()["problems"], "the problem")
            assert name in problem and "damaged" not in problem
            (kmspin.folder / f"kill-{name}").unlink()
            wait_for(lambda: not kmspin.status()["problems"], "the retry")


def test_a_slow_import_for_the_next_item_does_not_delay_a_change_to_the_current_item(kmspin):
    kmspin.write("card/1/a.png", PICTURE)
    kmspin.write("card/2/slow.png", PICTURE)
    kmspin.replace_helper(
        'case $subject in *slow*) touch began; exec sleep 200; esac; exec $real "$@"'
    )
    with kmspin.serving("--set=content.path=card"):
        wait_for((kmspin.folder / "began").exists, "the slow import")
        kmspin.write("card/1/front.png", PICTURE)
        kmspin.run("reload")
        # The cache gets a.png as a spinning box's face, front.png, and then a.png at rest. The last
        # is out of sight, so the reload does not wait for it.
        wait_for(lambda: len(list(kmspin.cache.glob("*.flat"))) == 3, "the three imports")
    assert "limit" not in kmspin.log.read_text()


def test_with_no_display_next_moves_on_and_reload_returns(kmspin):
    for item in "12":
        kmspin.write(f"card/{item}/a.png", PICTURE)
    with kmspin.serving("--set=content.path=card"):
        kmspin.loaded()
        kmspin.run("next")
        wait_for(lambda: kmspin.status()["content"]["item"] == 2, "the next item")
        kmspin.run("reload")


def test_a_model_waits_for_the_gpu_unless_the_owner_asks_how_it_went(kmspin):
    kmspin.write("m.glb", glb(cube_gltf()))
    with kmspin.serving("m.glb", "--verbose"):
        time.sleep(1)
        assert kmspin.status()["loading"]
        assert not re.search("importing .*m.glb", kmspin.log.read_text())
        kmspin.run("reload")
        assert len(re.findall("importing .*m.glb", kmspin.log.read_text())) == 1


def test_a_models_texture_in_another_folder_is_watched(kmspin):
    kmspin.write("m/m.gltf", gltf_text(cube_gltf("maps/t.png")))
    kmspin.write("m/maps/t.png", PICTURE)
    with kmspin.serving("m/m.gltf"):
        kmspin.run("reload")
        kmspin.write("m/maps/t.png", "broken")
        wait_for(lambda: "t.png" in str(kmspin.status()["problems"]), "the problem")
        kmspin.write("m/maps/t.png", PICTURE)
        wait_for(lambda: not kmspin.status()["problems"], "the problem to go")


def test_thousands_of_problems_are_counted_and_logged_once(kmspin):
    kmspin.write("card/0.avi", "video")
    for number in range(1, 5000):
        os.link(kmspin.folder / "card/0.avi", kmspin.folder / f"card/{number}.avi")
    with kmspin.serving("--set=content.path=card"):
        wait_for(lambda: kmspin.loaded()["content_problems"] == 5000, "the count")
        kmspin.write("card/new/a.png", PICTURE)
        wait_for(lambda: kmspin.status()["content"]["items"] == 2, "the new item")
        wait_for(lambda: kmspin.loaded()["content_problems"] == 5000, "the count")
    assert kmspin.log.read_text().count(".avi") == 20
