"""One guest with the package installed, shared by the tests of the service."""
import time

import pytest

from guest import CHEAP_SPIN, VIRTIO, Guest

MEDDLING = """[Service]
Environment=LD_PRELOAD=meddle.so MEDDLE_ONCE=/run/kmspin
"""
LAST_WORDS = "journalctl -u kmspin -n 25 -o cat; kmspin status"


class SharedGuest:
    """Boots when it is first needed, and again after it has been discarded."""

    def __init__(self, folders):
        self.folders, self.guest = folders, None

    def get(self):
        if not self.guest:
            guest = self.guest = Guest(self.folders.mktemp("service"), VIRTIO)
            guest.wait_until_booted()
            guest.install_package()
            guest.write("/etc/systemd/system/kmspin.service.d/meddle.conf", MEDDLING)
            guest.run("systemctl daemon-reload")
            guest.plug(640, 480)
        return self.guest

    def discard(self):
        if self.guest:
            self.guest.cut_power()
        self.guest = None


@pytest.fixture(scope="session")
def shared_guest(tmp_path_factory):
    shared = SharedGuest(tmp_path_factory)
    yield shared
    shared.discard()


@pytest.fixture
def service(shared_guest, request):
    """The service with a small cube, spinning. Tests leave the hardware as they found it. A test
    that fails may not have done so, and the next test then gets a new guest."""
    failed_before = request.session.testsfailed

    def discard_after_failure():
        if request.session.testsfailed > failed_before:
            try:
                print(shared_guest.guest.try_run(LAST_WORDS)[1])
            finally:
                shared_guest.discard()

    request.addfinalizer(discard_after_failure)
    guest = shared_guest.get()
    guest.configure(CHEAP_SPIN)
    guest.run("rm -rf /srv/kmspin; systemctl start kmspin && kmspin display auto && kmspin reload")
    guest.wait_for_state("showing")
    guest.wait_for_spin()
    return guest


@pytest.fixture
def with_the_date_put_back(service):
    yield
    service.set_date(f"@{int(time.time())}")
