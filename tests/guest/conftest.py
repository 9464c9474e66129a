"""One guest with the package installed, shared by the tests of the service."""
import time

import pytest

from guest import VIRTIO, Guest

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
def service(service_guest):
    """The service with default settings, spinning. Tests leave the hardware as they found it."""
    guest = service_guest
    guest.run("rm -rf /srv/kmspin")
    guest.configure({"display.max_fps": 10})  # leaves the emulator time for the test itself
    guest.run("systemctl start kmspin")
    guest.wait_for_state("showing")
    guest.run("kmspin reload && kmspin display auto")
    guest.wait_for_spin()
    yield guest
    print(guest.try_run("journalctl -u kmspin -n 25 -o cat; kmspin status")[1])


@pytest.fixture
def with_the_date_put_back(service):
    yield
    service.set_date(f"@{int(time.time())}")
