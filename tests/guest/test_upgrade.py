"""Upgrading a running system from the packages of an earlier release."""
import shutil

import pytest

from guest import VIRTIO, Guest
from pictures import photo

RELEASED = "82de793"
PACKAGES = ("kmspin-core", "kmspin", "kmspin-remote")
STILL = {"object.spin": 0}


@pytest.mark.release
def test_an_upgrade_keeps_the_settings_the_content_the_password_and_the_key(kmspin):
    kmspin.save("shop/a.jpg", photo(400, 300))
    # The photo has the screen's shape, so the upgrade takes it off the box, as the changelog says.
    on_box = kmspin.render({**STILL, "object.shape": "box"}, "shop", size=(640, 480))
    at_full_screen = kmspin.render(STILL, "shop", size=(640, 480))
    with Guest(kmspin.folder, VIRTIO) as guest:
        guest.wait_until_booted()
        guest.install(*PACKAGES, commit=RELEASED)
        guest.configure(STILL)
        guest.open_page()
        shutil.copy(kmspin.folder / "shop/a.jpg", guest.share)
        guest.ask_page("files/a.jpg", "-T /mnt/a.jpg")
        guest.run("systemctl start kmspin")
        guest.wait_for_picture(on_box)
        owned = "sha256sum /etc/kmspin/kmspin.conf /etc/kmspin-remote.conf /srv/kmspin/a.jpg; "
        owned += "sed '/BEGIN CERTIFICATE/,$d' /var/lib/kmspin/remote/key.pem | grep ."
        files, before = guest.run(owned), guest.status()
        old_version = guest.run("dpkg-query -W -f '${Version}' kmspin-core")

        guest.install(*PACKAGES)

        new_version = guest.run("dpkg-query -W -f '${Version}' kmspin-core")
        guest.run(f"dpkg --compare-versions {old_version} lt {new_version}")
        after = guest.wait_for_state("showing")
        assert after["pid"] != before["pid"] and after["version"] == new_version
        guest.wait_for_picture(at_full_screen)
        assert guest.run(owned) == files and guest.status()["problems"] == []
        guest.run("systemctl is-enabled kmspin")
        guest.ask_page("files/a.jpg", "-X DELETE --retry 30 --retry-delay 1 --retry-connrefused")
        guest.run("test -e /srv/kmspin/.kmspin-history/trash/1/a.jpg")
