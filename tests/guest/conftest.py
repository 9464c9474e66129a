"""One guest with the package installed, shared by the tests of the service."""
import time

import pytest

from guest import CHEAP_SPIN, VIRTIO, Guest

MEDDLING = """[Service]
Environment=LD_PRELOAD=meddle.so MEDDLE_ONCE=/run/kmspin
"""


@pytest.fixture(scope="session")
def service_guest(tmp_path_factory):
    with Guest(tmp_path_factory.mktemp("service"), VIRTIO) as guest:
        guest.wait_until_booted()
        guest.install_package()
        guest.write("/etc/systemd/system/kmspin.service.d/meddle.conf", MEDDLING)
        guest.run("systemctl daemon-reload")
        guest.plug(640, 480)
        yield guest


@pytest.fixture
def service(service_guest, request):
    """The service with a small cube, spinning. Tests leave the hardware as they found it."""
    guest = service_guest
    failed_before = request.session.testsfailed
    guest.configure(CHEAP_SPIN)
    guest.run("rm -rf /srv/kmspin; systemctl start kmspin && kmspin display auto && kmspin reload")
    guest.wait_for_state("showing")
    guest.wait_for_spin()
    yield guest
    if request.session.testsfailed > failed_before:
        print(guest.try_run("journalctl -u kmspin -n 25 -o cat; kmspin status")[1])
        guest.try_run("timeout 20 chvt 1")  # or every later test would fail too


@pytest.fixture
def with_the_date_put_back(service):
    yield
    service.set_date(f"@{int(time.time())}")
