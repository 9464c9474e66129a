"""Each module boots its own guest, whose clock counts instructions, so that the host's load plays
no part. A module gives QEMU's -icount options in ICOUNT, and any kernel arguments in KERNEL."""
import pytest

from guest import BOCHS, Guest, paced_kernel


@pytest.fixture(scope="module")
def booted(request, tmp_path_factory):
    folder, module = tmp_path_factory.mktemp("paced"), request.module
    options = ("-smp", "1", "-icount", module.ICOUNT)
    with Guest(folder, BOCHS, module.KERNEL, options, kernel=paced_kernel()) as guest:
        guest.wait_until_booted()
        guest.install_build()
        yield guest


@pytest.fixture
def guest(booted):
    yield booted
    print(booted.try_run("cat /tmp/log; kmspin status")[1])
    booted.try_run(
        "pkill -KILL -x kmspin; while pgrep -x kmspin; do sleep 0.1; done; "
        "rm -rf /srv/show /tmp/busy /tmp/flips /tmp/sounds"
    )
