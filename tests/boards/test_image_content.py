"""What CONTENT= puts on the drive, and what it refuses. The rest of an image is in tests/images."""
import os
import subprocess

import pytest

from pictures import photo
from program import ROOT


def add_content(kmspin, status=0, megabytes=128):
    (kmspin.folder / "work").mkdir()
    settings = {"CONTENT": "my shop", "CARD_MB": str(megabytes), "HOST_KMSPIN": str(kmspin.path)}
    done = subprocess.run(
        [ROOT / "board/image/add-content.sh", "work"],
        cwd=kmspin.folder,
        env={**kmspin.env, **settings, "PATH": os.environ["PATH"] + ":/usr/sbin", "LC_ALL": "C"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == status, done.stderr
    return done.stderr


def on_drive(kmspin, *command):
    command = [command[0], "-i", kmspin.folder / "work/drive.vfat", *command[1:]]
    return subprocess.check_output(command, env={**os.environ, "LC_ALL": "C.UTF-8"}).decode()


def test_the_content_and_its_settings_go_on_the_drive_and_hidden_files_do_not(kmspin):
    kmspin.save("my shop/1 Café 'ü' $HOME/写真.png", photo(8, 8))
    kmspin.save("my shop/art/logo.png", photo(8, 8))
    kmspin.write("my shop/.git/config", "a secret")
    kmspin.write("my shop/KMSPIN.CONF", "[display]\nrotate = 90\n[scene]\nlogo = art/logo.png")
    add_content(kmspin)
    names = on_drive(kmspin, "mdir", "-/", "-a", "-b", "::kmspin")
    assert "/1 Café 'ü' $HOME/写真.png" in names and ".git" not in names
    assert "rotate = 90" in on_drive(kmspin, "mtype", "::kmspin/kmspin.conf")


@pytest.mark.parametrize(
    "name, content, cause",
    [
        ("b.jpg", "cut", "my shop/b.jpg"),
        ("kmspin.conf", "[display]\nrotate = 45", "kmspin.conf:2"),
        ("kmspin.conf", "[scene]\nlogo = ../logo.png", "would not be on the card"),
        ("kmspin.conf", "[object]\ntop = FOLDER/my shop/a.png", "would not be on the card"),
        ("why?.png", None, "why?.png"),
        ("A.png", None, "letter case"),
    ],
)
def test_content_that_would_not_play_from_the_card_is_refused(kmspin, name, content, cause):
    kmspin.save("my shop/a.png", photo(8, 8))
    kmspin.save("logo.png", photo(8, 8))
    if content:
        kmspin.write(f"my shop/{name}", content.replace("FOLDER", str(kmspin.folder)))
    else:
        kmspin.save(f"my shop/{name}", photo(8, 8))
    assert cause in add_content(kmspin, status=1)
    assert not (kmspin.folder / "work/drive.vfat").exists()


def test_content_that_does_not_fit_is_told_what_would(kmspin):
    kmspin.save("my shop/a.png", photo(8, 8))
    assert "build with CARD_MB=" in add_content(kmspin, status=1, megabytes=100)
